import gzip
import io
import json
import re
import zipfile
from datetime import date, datetime
from email.message import EmailMessage

import docx
import polars as pl
import pytest

from whytopic.errors import InputError, WhytopicWarning
from whytopic.io import limits
from whytopic.io.reading import open_table
from whytopic.io.sampling import draw, hashed, rows_by_text, within_budget

TEXTS = ["The parcel came late, again", "The staff were très kind"]
ROWS = [{"id": n, "text": text} for n, text in enumerate(TEXTS)]
SHEET = [["id", "Text"], *([n, text] for n, text in enumerate(TEXTS))]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
MAIL = (
    b"From: a@example.org\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\n closed\r\n"
    b"Date: Tue, 5 Mar 2024 10:00:00 +0100\r\nContent-Type: text/plain; charset=iso-8859-1\r\n"
    b"Content-Transfer-Encoding: quoted-printable\r\n\r\nIt is ferm=E9 to=\r\nday.\r\n"
)
MAIL_TEXT = "Café closed\n\nIt is fermé today."


def zip_of(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def parquet_of(rows):
    stream = io.BytesIO()
    pl.DataFrame(rows).write_parquet(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "document",
    [
        ROWS,
        TEXTS,
        {"message": "ok", "tags": ["a"], "data": {"items": ROWS}},
        {"id": [0, 1], "text": TEXTS},
        {"id": {"0": 0, "1": 1}, "text": dict(zip("01", TEXTS, strict=True))},
        {"columns": ["id", "text"], "data": SHEET[1:]},
        {"doc1": TEXTS[0], "doc2": TEXTS[1]},
        {"a": ROWS[0], "b": ROWS[1]},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_shapes(save, texts, document, indent):
    assert texts(save("a.json", json.dumps(document, indent=indent))) == TEXTS


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        json.dumps(ROWS, indent=1),
        "\n\n".join(TEXTS),
        "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(TEXTS)),
        "text\n" + "".join(f'"{text}"\n' for text in TEXTS),
        parquet_of(ROWS),
        gzip.compress(parquet_of(ROWS)),
        gzip.compress(LINES.encode()),
    ],
    ids=range(8),
)
def test_standard_input_is_recognised_and_can_be_read_twice(monkeypatch, content):
    piped = content.encode() if isinstance(content, str) else content
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    table = open_table("-")
    assert table.texts(table.read()) == table.texts(table.read()) == TEXTS


@pytest.mark.parametrize(
    "lines",
    [
        ["Hello, world", "Thanks, bye"],
        ["[1] is a citation", '"Quoted" start'],
        ["Feedback", "It was fine"],
        ["Thanks, comments", "It was fine, really"],
    ],
)
def test_lines_of_text_are_not_taken_for_a_table(save, texts, lines):
    assert texts(save("a.txt", "\n".join(lines))) == lines


def test_a_single_json_line_is_one_row(save, texts):
    assert texts(save("a.jsonl", json.dumps({"note": TEXTS[0], "replies": ROWS}))) == TEXTS[:1]


def test_half_an_emoji_is_replaced(save, texts):
    assert texts(save("a.jsonl", '{"text": "cut \\ud83d"}\n{"text": null}')) == ["cut \ufffd", None]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": SHEET},
        {"Read me": [["Exported today"]], "Data": SHEET},
        {"Data": [["Report"], [], *([None, *row] for row in SHEET)]},
        {"Data": [SHEET[0], SHEET[1], [], SHEET[2]]},
    ],
)
def test_workbooks(save, texts, sheets):
    path = save("a.xlsx", sheets)
    assert (open_table(path).columns, texts(path)) == (["id", "Text"], TEXTS)


def test_one_of_several_sheets_is_chosen_by_name_or_number(save, texts):
    path = save("a.xlsx", {"May": SHEET[:2], "June": SHEET})
    assert texts(path, sheet="june") == texts(path, sheet="2") == TEXTS
    with pytest.raises(InputError, match="`sheet='May'`, `sheet='June'`"):
        texts(path)


def test_a_workbook_column_may_mix_days_and_moments(save):
    path = save(
        "a.xlsx", {"S": [["text", "at"], ["a", date(2024, 1, 2)], ["b", datetime(2024, 1, 3, 9)]]}
    )
    assert open_table(path).read()["at"].to_list() == [
        datetime(2024, 1, 2),
        datetime(2024, 1, 3, 9),
    ]


def test_a_folder_of_documents(save, tmp_path):
    save("in/10.txt", "Two\r\nlines, café".encode("cp1252"))
    save("in/2.md", "# Title")
    save("in/web/a.HTML", "<style>p{}</style><p>Fish &amp;\n<b>ch</b>ips<p>Peas<script>x</script>")
    save("in/.DS_Store", b"\0")
    save("in/logo.png", b"\x89PNG\0")
    with pytest.warns(WhytopicWarning) as caught:
        table = open_table(tmp_path / "in")
    assert "logo.png" in str(caught[0].message)
    assert "10.txt is not UTF-8" in str(caught[1].message)
    assert not table.is_email
    assert table.read().rows() == [
        ("2.md", "# Title"),
        ("10.txt", "Two\nlines, café"),
        ("web/a.HTML", "Fish & chips\nPeas"),
    ]


def test_mail_gives_its_subject_and_decoded_body(save, texts, tmp_path):
    save("in/1.eml", MAIL)
    save("in/2", "From: b\nSubject: Olé\nContent-Type: text/html\n\n<p>Niño</p>".encode("cp1252"))
    box = save("a.mbox", (b"From a Tue Mar  5 10:00:00 2024\n" + MAIL + b"\n") * 2)
    assert texts(tmp_path / "in") == [MAIL_TEXT, "Olé\n\nNiño"]
    assert texts(box) == [MAIL_TEXT] * 2
    assert all(open_table(path).is_email for path in (box, tmp_path / "in", tmp_path / "in/1.eml"))


def test_mail_is_what_a_client_shows(save, texts):
    message = EmailMessage()
    message["Subject"] = "Photo"
    message.set_content("Before")
    message.add_attachment(b"GIF89a", "image", "gif", disposition="inline")
    message.add_attachment("After", disposition="inline")
    message.add_attachment("Attached", filename="log.txt")
    assert texts(save("a.eml", bytes(message))) == ["Photo\n\nBefore\n\nAfter"]

    mislabelled = MAIL.replace(b"ferm=E9", b"=93shut=94").replace(
        b"utf-8?q?Caf=C3=A9", b"ISO-8859-1?q?=805"
    )
    assert texts(save("b.eml", mislabelled)) == ["€5 closed\n\nIt is “shut” today."]
    flowed = b"Content-Type: text/plain; format=flowed\n\nOne \nline\n-- \nAnn"
    assert texts(save("c.eml", flowed)) == ["One line\n-- \nAnn"]
    box = b"From a Tue Mar  5 10:00:00 2024\nFrom: a\nDate: b\n\n>From here\n>>From there\n"
    assert texts(save("d.mbox", box)) == ["From here\n>From there"]


def test_word_and_pdf_files(save, texts, tmp_path):
    from matplotlib.figure import Figure

    document = docx.Document()
    paragraph = document.add_paragraph("The parcel ")
    for change, word in ("del", "early"), ("ins", "came late"):
        run = paragraph.add_run(word)._r
        paragraph._p.append(mark := docx.oxml.OxmlElement(f"w:{change}"))
        mark.append(run)
    document.add_table(1, 1).cell(0, 0).text = "très"
    document.save(save("in/a.docx", ""))
    save("in/~$a.docx", b"\0lock")
    page = Figure()
    page.savefig(tmp_path / "in/scan.pdf")
    page.text(0, 0.5, "The rocket reached orbit")
    page.savefig(tmp_path / "in/b.pdf")
    with pytest.warns(WhytopicWarning, match="no text in 'scan.pdf'"):
        assert texts(tmp_path / "in") == [
            "The parcel came late\ntrès",
            "The rocket reached orbit",
            None,
        ]
    assert texts(tmp_path / "in/a.docx") == texts(as_strict(tmp_path / "in/a.docx"))
    with pytest.raises(InputError, match="OCR"):
        open_table(tmp_path / "in/scan.pdf")


def as_strict(path):
    usual = rb"http://schemas.openxmlformats.org/(\w+ml|officeDocument)/2006/"
    with zipfile.ZipFile(path) as package:
        members = {name: package.read(name) for name in package.namelist()}
    strict = {n: re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", c) for n, c in members.items()}
    assert strict != members
    path.write_bytes(zip_of(strict))
    return path


def test_a_strict_workbook(save, texts):
    assert texts(as_strict(save("a.xlsx", {"Data": SHEET}))) == TEXTS


def test_a_folder_of_parquet_files_with_partitions_and_a_new_column(save, tmp_path):
    save("in[1]/shop=007/part-2.parquet", parquet_of(ROWS[:1]))
    save("in[1]/shop=007/part-10.parquet", parquet_of([{"stars": 5, **ROWS[1]}]))
    save("in[1]/shop=__HIVE_DEFAULT_PARTITION__/part-1.parquet", parquet_of(ROWS[:1]))
    save("in[1]/_SUCCESS", "")
    assert open_table(tmp_path / "in[1]").read().rows() == [
        (0, TEXTS[0], "007", None),
        (1, TEXTS[1], "007", 5),
        (0, TEXTS[0], None, None),
    ]


def test_a_sample_is_the_same_in_any_format_and_batch_size(save, monkeypatch):
    rows = [{"text": str(n), "extra": [n]} for n in range(3000)]
    paths = [
        save("a.txt", "\n".join(row["text"] for row in rows)),
        save("a.json", json.dumps(rows)),
        save("a.parquet", parquet_of(rows)),
    ]
    expected = open_table(paths[0]).sample(30, seed=1)["text"].to_list()
    assert len(expected) == 30
    assert expected == sorted(expected, key=int)
    assert {int(text) // 1000 for text in expected} == {0, 1, 2}
    monkeypatch.setattr(limits, "BATCH_ROWS", 70)
    for table in map(open_table, paths):
        assert max(batch.height for batch in table.batches()) == 70
        assert table.sample(30, seed=1)["text"].to_list() == expected
        assert table.sample(30, seed=2)["text"].to_list() != expected
        assert table.sample(3000, seed=1).height == 3000


def test_a_sample_of_long_texts_is_bounded_by_bytes_however_it_is_gathered(save, monkeypatch):
    monkeypatch.setattr(limits, "SAMPLE_BYTES", 5000)
    table = open_table(save("a.txt", "\n".join(f"{n:0{50 + n % 100}}" for n in range(1000))))
    expected = table.sample(1000)
    assert 5000 <= expected["text"].str.len_bytes().sum() < 5150
    assert {int(text) // 100 for text in expected["text"]} == set(range(10))
    monkeypatch.setattr(limits, "BATCH_ROWS", 70)
    assert table.sample(1000).equals(expected)
    wanted = rows_by_text(hashed([table.read()["text"]], 1000), 1000, 0)
    halves = (draw([table.read()[n : n + 500]], wanted, n) for n in (500, 0))
    assert within_budget(map(within_budget, halves)).frame.equals(expected)


def test_long_texts_make_short_batches(save, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_BYTES", 10_000)
    table = open_table(save("a.csv", "text\n" + ("word " * 1000 + "\n") * 10))
    assert [batch.height for batch in table.batches()] == [2] * 5


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", LINES + '{"text": "cut', "Line 3 .* not valid JSON"),
        ("a.jsonl", LINES + "[" * 100_000, "over 100 deep"),
        ("a.json", '{"text": ' + "[" * 101 + "]" * 101 + "}", "over 100 deep"),
        ("a.json", json.dumps({"train": ROWS, "test": ROWS}), "several lists"),
        ("a.json", json.dumps([{str(n): 1} for n in range(17_000)]), "16,384 columns"),
        ("a.parquet", parquet_of(ROWS)[:-20], "damaged"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.xyz", "some words", "`format`"),
        ("a.pdf", "%PDF-1.7", "damaged"),
        ("a.docx", "some words", "damaged"),
        ("a.zip", zip_of({"a.csv": "text"}), "zip archive. Unpack it"),
        ("a.whytopic", zip_of({"model.json": "{}"}), "saved model.* `model`"),
    ],
    ids=range(12),
)
def test_refusals(save, name, content, message):
    with pytest.raises(InputError, match=message):
        open_table(save(name, content))


def test_a_missing_file_and_a_missing_column(save, texts, tmp_path):
    with pytest.raises(InputError, match="no file"):
        open_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match=r"no column 'body'.*'id', 'text'"):
        texts(save("a.jsonl", LINES), text_columns=("body",))


def test_size_limits(save, tmp_path, monkeypatch):
    for kind in ("GZIP", "OFFICE"):
        monkeypatch.setattr(limits, kind, (1000, *getattr(limits, kind)[1:]))
    monkeypatch.setattr(limits, "MAX_TEXT_CHARACTERS", 1000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 1_000_000)
    for path in (tmp_path / "a.xlsx", save("a.txt.gz", gzip.compress(b"\n" * 1_000_000))):
        with pytest.raises(InputError, match="unpacks to 1 MB or more"):
            open_table(path)
    with pytest.raises(InputError, match="line of over 1,000 characters"):
        open_table(save("a.txt", "x" * 1001))
