"""Readers for texts that are not in a table: lines, and documents of any kind."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from whytopic.errors import InputError, warn
from whytopic.io import limits
from whytopic.io.columns import listed
from whytopic.io.files import File
from whytopic.io.options import HTML_EXTENSIONS, extension_of
from whytopic.io.readers import mail, office, records, transcripts
from whytopic.io.readers.pages import visible_text
from whytopic.io.readers.records import Record
from whytopic.io.table import FileStyle, Source, in_batches

_PDF = b"%PDF-"


def read(files: Iterable[File], name: str, all_mail: bool = False) -> Source:
    mail_count, doubt, scans = 0, None, []

    def rows() -> Iterator[Record]:
        nonlocal mail_count, doubt
        for file in files:
            extension = extension_of(Path(file.name))
            if all_mail or extension == ".eml" or mail.looks_like_mail(file.start(4096)):
                mail_count += 1
                raw = file.start(limits.MAX_TEXT_CHARACTERS + 1)
                yield {"file": file.name, **mail.parse(raw, file.name)}
                continue
            text = _text(file, extension)
            doubt = doubt or file.encoding_doubt
            if not text and file.start(5) == _PDF:
                scans.append(file.name)
            is_transcript = transcripts.TRANSCRIPT_START.match(text)
            for row in transcripts.cues(text, file.name) if is_transcript else [{"text": text}]:
                yield {"file": file.name, **row}

    source = records.read(records.Spool(rows()), name)
    if scans:
        message = f"There is no text in {listed(scans, most=3)}. A scanned PDF needs OCR first."
        if len(scans) == source.count:
            raise InputError(message)
        warn(message)
    is_email = 2 * mail_count > source.count
    return replace(source, is_email=is_email, encoding_doubt=doubt, text_column="text")


def _text(file: File, extension: str) -> str:
    if extension == ".pdf" or file.start(5) == _PDF:
        return office.pdf_text(file)
    if extension == ".docx" or file.start(4) == b"PK\x03\x04":
        return office.word_text(file)
    text = file.text(limits.MAX_TEXT_CHARACTERS, "Split it up")
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    has_tags = text[:14].lower().startswith(("<!doctype html", "<html"))
    return visible_text(text) if has_tags or extension in HTML_EXTENSIONS else text


def read_lines(file: File) -> Source:
    def texts() -> Iterator[str]:
        return filter(None, map(str.strip, file.lines()))

    def batches() -> Iterator[pl.DataFrame]:
        for batch in in_batches(texts(), len):
            yield pl.DataFrame({"text": batch}, {"text": pl.String})

    style = FileStyle(byte_order_mark=file.is_from_windows)
    return Source(["text"], sum(1 for _ in texts()), batches, style)
