"""Office Open XML packages, and the text of Word and PDF documents."""

import io
import logging
import re
import zipfile
from typing import Any, BinaryIO

from whytopic.errors import require
from whytopic.io import limits
from whytopic.io.files import File, reporting_damage

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Text boxes are stored twice, and tracked changes keep what was moved or deleted.
_SHOWN_RUNS = (
    f".//{_WORD}r[not(ancestor::*[local-name()='Fallback'] "
    f"or ancestor::{_WORD}moveFrom or ancestor::{_WORD}del)]"
)
_TEXT = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_BROKEN_WORD = re.compile(r"\b([^\W\d]+) ?[-\xad‐] ?\n+(?!(?:and|or|und|oder)\b)([^\W\d]+)")


def open_package(file: File) -> BinaryIO:
    """The file in the transitional namespaces, which alone our libraries know."""
    converted, usual = io.BytesIO(), rb"http://schemas.openxmlformats.org/\1/2006/"
    names = file.members()
    with zipfile.ZipFile(file.unpacked_path) as package:
        if not _STRICT.search(package.read("_rels/.rels")):
            return file.unpacked_path.open("rb")
        with zipfile.ZipFile(converted, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for name in names:
                copy.writestr(name, _STRICT.sub(usual, package.read(name)))
    return converted


def word_text(file: File) -> str:
    """A line for each paragraph, in tables too, and then for its notes. Changes are accepted."""
    docx = require("docx", "documents")
    size = sum(size for name, size in file.members().items() if name.endswith(".xml"))
    limits.check_unpacked(file.name, file.size, size, limits.WORD_XML)
    with reporting_damage(file.name, "a Word document"), open_package(file) as stream:
        document = docx.Document(stream)
        notes = {
            (f"{note.tag}Reference", note.get(f"{_WORD}id")): note
            for link in document.part.rels.values()
            if link.reltype.endswith(("/footnotes", "/endnotes"))
            for note in docx.oxml.parse_xml(link.target_part.blob)
        }
        styles = {style.styleId: style for style in document.styles.element.style_lst}
        return _shown_text(document.element.body, notes, styles)


def _shown_text(part: Any, notes: dict[tuple[str, str], Any], styles: dict[str, Any]) -> str:
    paragraphs: dict[object, list[str]] = {}
    for run in require("lxml.etree", "documents").ETXPath(_SHOWN_RUNS)(part):
        paragraph = next(run.iterancestors(f"{_WORD}p"), None)
        # The run's own format decides, or else its style, its paragraph's, or their bases.
        formats = [run]
        for style in styles.get(run.style), styles.get(getattr(paragraph, "style", "")):
            while style is not None and style not in formats:
                formats.append(style)
                style = styles.get(style.basedOn_val)
        marks = (mark.val for x in formats for mark in x.iterfind(f"{_WORD}rPr/{_WORD}vanish"))
        for item in () if next(marks, False) else run:
            tag = str(item.tag).removeprefix(_WORD)
            text = item.text or "" if tag == "t" else _TEXT.get(tag, "")
            paragraphs.setdefault(paragraph, []).append(text)
            if (note := notes.get((item.tag, item.get(f"{_WORD}id")))) is not None:
                paragraphs[note] = [_shown_text(note, {}, styles)]
    return "\n".join(filter(None, ("".join(texts).strip() for texts in paragraphs.values())))


def pdf_text(file: File) -> str:
    """The text layer of each page, with the words that line ends broke joined. A scan has none."""
    pypdf = require("pypdf", "documents")
    require("cryptography", "documents")  # for a file that has only an owner's password
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it logs each flaw that it mends
    with reporting_damage(file.name, "a PDF file that opens without a password"):
        pages = pypdf.PdfReader(file.unpacked_path).pages
        text = "\n\n".join(page.extract_text() for page in pages).strip()
    words = set(re.findall(r"\w+", _BROKEN_WORD.sub(" ", text).casefold()))

    def joined(match: re.Match[str]) -> str:
        """The hyphen stays in "anti-American", and between parts that stand alone elsewhere."""
        first, second = (part.casefold() for part in match.groups())
        is_compound = match[2].istitle() or words >= {first, second}
        return ("-" if is_compound and first + second not in words else "").join(match.groups())

    return _BROKEN_WORD.sub(joined, text).replace("\xad", "-")  # within a line, it is printed
