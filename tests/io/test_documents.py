"""What a reader sees in Word and PDF files."""

import zipfile

import docx
import pypdf
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_BREAK
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.figure import Figure

from whytopic.errors import InputError
from whytopic.io.reading import open_table


@pytest.fixture
def pdf(tmp_path):
    def pdf(text, **passwords):
        page = Figure()
        page.text(0, 0.5, text)
        page.savefig(tmp_path / "a.pdf")
        if passwords:
            writer = pypdf.PdfWriter(clone_from=tmp_path / "a.pdf")
            writer.encrypt(**passwords, algorithm="AES-256")
            writer.write(tmp_path / "a.pdf")
        return tmp_path / "a.pdf"

    return pdf


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("the parlia-\nment held an elec-\ntion", "the parliament held an election"),
        ("die Regie-\nrung", "die Regierung"),
        ("anti-\nAmerican", "anti-American"),
        ("a long term, a long-\nterm plan", "a long term, a long-term plan"),
        ("pre-\nand post-school", "pre-\nand post-school"),
        ("in 2020-\n2024", "in 2020-\n2024"),
    ],
)
def test_a_word_that_a_line_end_broke_is_joined(pdf, texts, printed, expected):
    assert texts(pdf(printed)) == [expected]


def test_an_owners_password_is_not_needed(pdf, texts):
    assert texts(pdf("The rocket", user_password="", owner_password="x")) == ["The rocket"]
    with pytest.raises(InputError, match="password"):
        texts(pdf("The rocket", user_password="y", owner_password="x"))


def test_breaks_part_words_and_hidden_text_is_not_read(tmp_path, texts):
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Below", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[
        "Aside"
    ]
    paragraph = document.add_paragraph()
    for word, kind in ("foot", WD_BREAK.PAGE), ("ball", WD_BREAK.COLUMN):
        paragraph.add_run(word).add_break(kind)
    paragraph.add_run("salary").font.hidden = True
    paragraph.add_run("bonus", "Secret")
    paragraph.add_run("match").font.hidden = False
    document.add_paragraph("pension", "Below")
    document.styles.element.append(parse_xml(f'<w:style {nsdecls("w")} w:styleId="NoType"/>'))
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["foot\nball\nmatch"]


@pytest.mark.parametrize("note", ["footnote", "endnote"])
def test_a_note_follows_its_paragraph(tmp_path, texts, note):
    document = docx.Document()
    reference = parse_xml(f'<w:{note}Reference {nsdecls("w")} w:id="2"/>')
    document.add_paragraph().add_run("The vote")._r.append(reference)
    document.paragraphs[0].add_run(" was close")
    document.add_paragraph("It passed")
    notes = "".join(
        f'<w:{note} w:id="{n}"><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:{note}>'
        for n, text in [(1, "Cited nowhere"), (2, "In the senate")]
    )
    content = f"<w:{note}s {nsdecls('w')}>{notes}</w:{note}s>".encode()
    kind = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{note}s+xml"
    document.part.relate_to(
        Part(PackURI(f"/word/{note}s.xml"), kind, content, document.part.package),
        f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{note}s",
    )
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["The vote was close\nIn the senate\nIt passed"]


def test_a_word_file_that_swells_is_refused_for_its_size(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", b"<w:p/>" * 5_000_000)
    with pytest.raises(InputError, match="unpacks to 30 MB or more, which is too large"):
        open_table(tmp_path / "a.docx")
