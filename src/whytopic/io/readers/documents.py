"""Files that are one text each: plain text, Markdown, HTML and e-mail."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from whytopic.io import formats, limits
from whytopic.io.files import File
from whytopic.io.readers import mail, records
from whytopic.io.readers.markup import visible_text
from whytopic.io.readers.records import Record
from whytopic.io.source import Source


def read(files: Iterable[File], name: str, all_mail: bool = False) -> Source:
    mail_count = 0

    def rows() -> Iterator[Record]:
        nonlocal mail_count
        for file in files:
            extension = formats.extension(Path(file.name))
            if all_mail or extension == ".eml" or mail.looks_like_mail(file.start(4096)):
                mail_count += 1
                raw = file.start(limits.MAX_TEXT_CHARACTERS + 1)
                yield {"file": file.name, **mail.parse(raw, file.name)}
            else:
                yield {"file": file.name, "text": _text(file, extension)}

    source = records.read(records.Spool(rows()), name)
    return replace(source, is_email=2 * mail_count > source.count)


def _text(file: File, extension: str) -> str:
    text = file.text(limits.MAX_TEXT_CHARACTERS, "Split it up")
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    is_html = extension in formats.HTML or text[:14].lower().startswith(("<!doctype html", "<html"))
    return visible_text(text) if is_html else text
