"""E-mail and mbox files. A message's text is its subject line, then what a client shows."""

import email
import email.policy
import mailbox
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from email.message import EmailMessage
from typing import Any

from whytopic.errors import InputError
from whytopic.io import limits
from whytopic.io.files import File, decode, reporting_damage
from whytopic.io.readers import records
from whytopic.io.readers.pages import visible_text
from whytopic.io.readers.records import Record
from whytopic.io.table import Source

_HEADER_BLOCK = re.compile(rb"(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*)+")
_USUAL_HEADER = re.compile(rb"(?im)^(from|subject|date|received|message-id):")
_ESCAPED_FROM = re.compile(rb"(?m)^>(>*From )")


def looks_like_mail(start: bytes) -> bool:
    block = _HEADER_BLOCK.match(start)
    return block is not None and len(set(_USUAL_HEADER.findall(block[0]))) >= 2


def read_mbox(file: File) -> Source:
    def messages() -> Iterator[Record]:
        with closing(mailbox.mbox(file.unpacked_path, create=False)) as box:
            for number, key in enumerate(box.iterkeys(), 1):
                raw = _ESCAPED_FROM.sub(rb"\1", box.get_bytes(key))
                yield parse(raw, f"Message {number} of {file.name}")

    source = records.read(records.Spool(messages()), file.name)
    return replace(source, is_email=True, text_column="text")


def parse(raw: bytes, name: str) -> Record:
    from ftfy.fixes import fix_c1_controls

    if len(raw) > limits.MAX_TEXT_CHARACTERS:
        raise InputError(f"{name} has over {limits.MAX_TEXT_CHARACTERS:,} bytes. Leave it out.")
    with reporting_damage(name, "a well-formed e-mail"):
        message = email.message_from_bytes(raw.removeprefix(BOM_UTF8), policy=email.policy.default)
        body = _body(message)
    fields = {field: _field(message, field) for field in ("from", "to", "date", "subject")}
    fields["text"] = "\n\n".join(filter(None, (fields["subject"], body)))
    # Clients declare Latin-1 and send Windows-1252, whose quotes are control characters there.
    return {field: value and fix_c1_controls(value) for field, value in fields.items()}


def _field(message: EmailMessage, field: str) -> str | None:
    """A header as decoded text. Addresses are not parsed, since so many are malformed."""
    raw = next((value for key, value in message.raw_items() if key.lower() == field), None)
    if raw is None:
        return None
    unfolded = " ".join(decode(raw.encode(errors="surrogateescape")).split())
    return str(email.policy.default.header_factory("subject", unfolded))


def _body(part: Any) -> str:
    """Every inline text, in order. Of alternatives, the plain text is taken if it has any."""
    if part.is_multipart():
        inline = [child for child in part.get_payload() if not child.is_attachment()]
        if part.get_content_subtype() == "alternative":
            inline.sort(key=lambda child: child.get_content_type() != "text/plain")
            return next(filter(None, map(_body, inline)), "")
        return "\n\n".join(filter(None, map(_body, inline)))
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    text = decode(part.get_payload(decode=True) or b"", part.get_content_charset())
    text = re.sub(r"\r\n?", "\n", text)
    if part.get_content_subtype() == "html":
        return visible_text(text)
    if str(part.get_param("format")).lower() == "flowed":  # RFC 3676
        is_cut_in_words = str(part.get_param("delsp")).lower() == "yes"
        text = re.sub(r"(?m)^ ", "", text)
        text = re.sub(r"(?m)(?<!^--) \n(?=[^>\n])", "" if is_cut_in_words else " ", text)
    return text.strip()
