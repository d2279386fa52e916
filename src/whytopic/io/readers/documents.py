"""Readers for texts that are not in a table: lines, documents, HTML and e-mail.

An e-mail's text is its subject line, then its decoded body.
"""

import email
import email.policy
import mailbox
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from email.message import EmailMessage
from html.parser import HTMLParser
from pathlib import Path

import polars as pl

from whytopic.errors import InputError
from whytopic.io import limits
from whytopic.io.files import File, decode
from whytopic.io.options import HTML_EXTENSIONS, extension_of
from whytopic.io.readers import records
from whytopic.io.readers.records import Record
from whytopic.io.table import FileStyle, Source, in_batches

_HEADER_BLOCK = re.compile(rb"(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*)+")
_USUAL_HEADER = re.compile(rb"(?im)^(from|subject|date|received|message-id):")
_HIDDEN = frozenset({"script", "style", "template", "noscript", "svg", "nav"})
_BLOCKS = re.compile(
    "p|div|br|hr|h[1-6]|li|ul|ol|d[dlt]|t[dhr]|table|caption|title|pre|blockquote|section|article"
    "|header|footer|aside|main|figure|figcaption|address|option|button|summary|body"
)


def read(files: Iterable[File], name: str, all_mail: bool = False) -> Source:
    mail_count = 0

    def rows() -> Iterator[Record]:
        nonlocal mail_count
        for file in files:
            extension = extension_of(Path(file.name))
            if all_mail or extension == ".eml" or looks_like_mail(file.start(4096)):
                mail_count += 1
                raw = file.start(limits.MAX_TEXT_CHARACTERS + 1)
                yield {"file": file.name, **_parse_mail(raw, file.name)}
            else:
                yield {"file": file.name, "text": _text(file, extension)}

    source = records.read(records.Spool(rows()), name)
    return replace(source, is_email=2 * mail_count > source.count)


def _text(file: File, extension: str) -> str:
    text = file.text(limits.MAX_TEXT_CHARACTERS, "Split it up")
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    is_html = extension in HTML_EXTENSIONS or text[:14].lower().startswith(
        ("<!doctype html", "<html")
    )
    return visible_text(text) if is_html else text


def read_lines(file: File) -> Source:
    def texts() -> Iterator[str]:
        return filter(None, map(str.strip, file.lines()))

    def batches() -> Iterator[pl.DataFrame]:
        for batch in in_batches(texts(), len):
            yield pl.DataFrame({"text": batch}, {"text": pl.String})

    style = FileStyle(byte_order_mark=file.is_from_windows)
    return Source(["text"], sum(1 for _ in texts()), batches, style)


def looks_like_mail(start: bytes) -> bool:
    block = _HEADER_BLOCK.match(start)
    return block is not None and len(set(_USUAL_HEADER.findall(block[0]))) >= 2


def read_mbox(file: File) -> Source:
    def messages() -> Iterator[Record]:
        with closing(mailbox.mbox(file.unpacked_path, create=False)) as box:
            for number, key in enumerate(box.iterkeys(), 1):
                yield _parse_mail(box.get_bytes(key), f"Message {number} of {file.name}")

    return replace(records.read(records.Spool(messages()), file.name), is_email=True)


def _parse_mail(raw: bytes, name: str) -> Record:
    if len(raw) > limits.MAX_TEXT_CHARACTERS:
        raise InputError(f"{name} has over {limits.MAX_TEXT_CHARACTERS:,} bytes. Leave it out.")
    try:
        message = email.message_from_bytes(
            raw.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default
        )
        body = _body(message)
    except (RecursionError, IndexError, ValueError, AttributeError) as error:
        raise InputError(f"{name} is not a well-formed e-mail. Leave it out.") from error
    fields = {field: _field(message, field) for field in ("from", "to", "date", "subject")}
    return {**fields, "text": "\n\n".join(filter(None, (fields["subject"], body)))}


def _field(message: EmailMessage, field: str) -> str | None:
    """A header as decoded text. Addresses are not parsed, since so many are malformed."""
    raw = next((value for key, value in message.raw_items() if key.lower() == field), None)
    if raw is None:
        return None
    unfolded = " ".join(decode(raw.encode(errors="surrogateescape")).split())
    return str(email.policy.default.header_factory("subject", unfolded))


def _body(message: EmailMessage) -> str:
    for kind in ("plain", "html"):
        part = message.get_body((kind,))
        payload = part.get_payload(decode=True) if part is not None else None
        if part is not None and isinstance(payload, bytes) and payload.strip():
            text = decode(payload, part.get_content_charset())
            text = re.sub(r"\r\n?", "\n", text)
            return visible_text(text) if kind == "html" else text.strip()
    return ""


def visible_text(html: str) -> str:
    """A line for each paragraph, heading or cell."""
    page = _Page()
    page.feed(html.replace("<![", "<!"))  # Word's <![if ...]> sections stop Python's parser
    page.close()
    lines = (" ".join(line.split()) for line in "".join(page.parts).split("\n"))
    return "\n".join(filter(None, lines))


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._hidden_depth = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden_depth += tag in _HIDDEN
        self._end_line_at(tag)

    def handle_endtag(self, tag: str) -> None:
        self._hidden_depth = max(self._hidden_depth - (tag in _HIDDEN), 0)
        self._end_line_at(tag)

    def handle_data(self, data: str) -> None:
        if not self._hidden_depth:
            self.parts.append(data.replace("\n", " "))

    def _end_line_at(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag):
            self.parts.append("\n")
