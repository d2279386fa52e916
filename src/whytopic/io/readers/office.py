"""Office Open XML packages, and the text of Word and PDF documents."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from whytopic.errors import InputError, WhytopicError, require
from whytopic.io.files import File

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Text boxes are stored twice, and tracked changes keep what was moved or deleted.
_SHOWN_RUNS = (
    ".//w:r[not(ancestor::*[local-name()='Fallback'] or ancestor::w:moveFrom or ancestor::w:del)]"
)


@contextmanager
def reporting_damage(file: File, kind: str) -> Iterator[None]:
    """These libraries pass on whatever their zip, XML and stream parsers raise."""
    try:
        yield
    except Exception as error:
        if isinstance(error, WhytopicError) or (isinstance(error, OSError) and error.errno):
            raise
        raise InputError(
            f"{file.name} is damaged, is protected by a password, or is not {kind}. Save it again."
        ) from error


def open_package(file: File) -> BinaryIO:
    """The file in the transitional namespaces, which alone our libraries know."""
    names = file.members()
    with zipfile.ZipFile(file.unpacked_path) as package:
        if not _STRICT.search(package.read("_rels/.rels")):
            return file.unpacked_path.open("rb")
        converted = io.BytesIO()
        with zipfile.ZipFile(converted, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for name in names:
                content = _STRICT.sub(
                    rb"http://schemas.openxmlformats.org/\1/2006/", package.read(name)
                )
                copy.writestr(name, content)
    return converted


def word_text(file: File) -> str:
    """A line for each paragraph, in tables too, with tracked changes accepted."""
    docx = require("docx", "documents")
    with reporting_damage(file, "a Word document"), open_package(file) as stream:
        paragraphs: dict[object, str] = {}
        for run in docx.Document(stream).element.body.xpath(_SHOWN_RUNS):
            paragraph = next(run.iterancestors(f"{_WORD}p"), None)
            paragraphs[paragraph] = paragraphs.get(paragraph, "") + run.text
    return "\n".join(filter(str.strip, paragraphs.values()))


def pdf_text(file: File) -> str:
    """The text layer of each page. A scan has none."""
    pypdf = require("pypdf", "documents")
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it logs each flaw that it mends
    with reporting_damage(file, "a PDF file"), file.unpacked_path.open("rb") as stream:
        return "\n\n".join(page.extract_text() for page in pypdf.PdfReader(stream).pages).strip()
