"""E-mails. The text of one is its subject line, then its decoded body."""

import email
import email.policy
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from email.message import EmailMessage

from whytopic.errors import InputError
from whytopic.io import limits
from whytopic.io.files import File, decode
from whytopic.io.readers import records
from whytopic.io.readers.markup import visible_text
from whytopic.io.readers.records import Record
from whytopic.io.source import Source

_HEADER_BLOCK = re.compile(rb"(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*)+")
_USUAL_HEADER = re.compile(rb"(?im)^(from|subject|date|received|message-id):")


def looks_like_mail(start: bytes) -> bool:
    block = _HEADER_BLOCK.match(start)
    return block is not None and len(set(_USUAL_HEADER.findall(block[0]))) >= 2


def read_mbox(file: File) -> Source:
    def messages() -> Iterator[Record]:
        with closing(mailbox.mbox(file.unpacked_path, create=False)) as box:
            for number, key in enumerate(box.iterkeys(), 1):
                yield parse(box.get_bytes(key), f"Message {number} of {file.name}")

    return replace(records.read(records.Spool(messages()), file.name), is_email=True)


def parse(raw: bytes, name: str) -> Record:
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
