"""A file's bytes and lines, whether it is on disk, gzipped or piped in."""

import codecs
import gzip
import io
import re
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, BinaryIO, cast

from charset_normalizer import from_bytes

from whytopic.errors import InputError, Message, Option
from whytopic.io import limits

_BLOCK = 1 << 16
_GIBBERISH = 0.95  # Russian or Chinese scores above this when it is read as Windows-1252
# What mail clients and browsers take these labels to mean (the WHATWG Encoding Standard).
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
}


class File:
    """Input that can be read many times. Temporary copies last as long as this object."""

    def __init__(self, origin: Path | BinaryIO, name: str, encoding: str | None = None) -> None:
        self.name = name
        self._stated_encoding = encoding
        self.path = origin if isinstance(origin, Path) else self._spool(origin)
        with self.path.open("rb") as stream:
            self._gzipped = stream.read(2) == b"\x1f\x8b"
        if self._gzipped:
            self._check_gzip()

    def open(self) -> BinaryIO:
        return cast(BinaryIO, gzip.open(self.path)) if self._gzipped else self.path.open("rb")

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @cached_property
    def unpacked_path(self) -> Path:
        """The content as a plain file, for formats that are not read from start to end."""
        if not self._gzipped:
            return self.path
        with self.open() as stream:
            return self._spool(stream)

    def members(self) -> list[str]:
        """The names in a zip archive, such as an Office file, whose size is safe to unpack."""
        try:
            with zipfile.ZipFile(self.unpacked_path) as archive:
                members = archive.infolist()
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError(
                f"{self.name} is damaged, or is not an Office file. Copy or save it again."
            ) from error
        unpacked = sum(member.file_size for member in members)
        limits.check_unpacked_size(self.name, self.unpacked_path.stat().st_size, unpacked)
        if unpacked > limits.MAX_ARCHIVE_BYTES:
            raise InputError(
                f"{self.name} unpacks to over {limits.MAX_ARCHIVE_BYTES:,} bytes. Save it as CSV."
            )
        return [member.filename for member in members]

    @cached_property
    def encoding(self) -> str:
        if self._stated_encoding:
            return codecs.lookup(self._stated_encoding).name
        if encoding := _encoding_of(self._telling_block()):
            return encoding
        raise self._undecodable("UTF-8, UTF-16 or Windows-1252")

    @property
    def encoding_doubt(self) -> str | None:
        """A message, if the file was read as Windows-1252. Other code pages look the same."""
        if self._stated_encoding or vars(self).get("encoding") != "cp1252":
            return None
        words = re.findall(r"\w*[^\0-\x7f]\w*", self._telling_block().decode("cp1252", "replace"))
        shown = ", ".join(repr(word[:30]) for word in list(dict.fromkeys(words))[:3])
        return Message(
            f"{self.name} is not UTF-8, and was read as Windows-1252, which gives {shown}. Pass ",
            Option("encoding", "cp1252"),
            " if that is right, or else its own, such as cp1250 or cp1251.",
        )

    @property
    def is_from_windows(self) -> bool:
        """Whether it was saved by a program that needs a byte-order mark to recognise UTF-8."""
        return self.encoding != "utf-8" or self.start(3) == codecs.BOM_UTF8

    def open_text(self, stream: BinaryIO | None = None) -> io.TextIOWrapper:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(stream or self.open(), encoding, newline="")

    def open_utf8(self, skip_lines: int) -> BinaryIO:
        """The content in UTF-8, from the start of a line."""
        skipped = "".join(islice(self.lines(), skip_lines)).encode()
        stream = self.open()
        if self.encoding != "utf-8":
            stream = cast(BinaryIO, io.BufferedReader(_Recoded(self.open_text(stream))))
        elif self.start(3) == codecs.BOM_UTF8:
            stream.read(3)
        stream.read(len(skipped))
        return stream

    def lines(self) -> Iterator[str]:
        """Every line, with its ending."""
        limit = limits.MAX_TEXT_CHARACTERS
        with self.open_text() as stream:
            try:
                while line := stream.readline(limit + 1):
                    if len(line) > limit:
                        raise self._too_long("a line of over", limit, "Split it up")
                    yield line
            except UnicodeError:
                raise self._undecodable(self.encoding) from None

    def text(self, limit: int, remedy: str) -> str:
        with self.open_text() as stream:
            try:
                text = stream.read(limit + 1)
            except UnicodeError:
                raise self._undecodable(self.encoding) from None
        if len(text) > limit:
            raise self._too_long("over", limit, remedy)
        return text

    def _too_long(self, what: str, limit: int, remedy: str) -> InputError:
        return InputError(f"{self.name} has {what} {limit:,} characters. {remedy}.")

    def _undecodable(self, encoding: str) -> InputError:
        return InputError(
            f"{self.name} is not {encoding} text throughout. Name its encoding with ",
            Option("encoding"),
            ", or save it as UTF-8.",
        )

    def _telling_block(self) -> bytes:
        """The first block that is not ASCII, since the file may be too large to judge whole."""
        with self.open() as stream:
            block = stream.read(_BLOCK)
            if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                return block[:2]  # the mark tells all
            while block.isascii() and (following := stream.read(_BLOCK)):
                block = following
            rest_of_character = takewhile(lambda byte: 0x80 <= byte < 0xC0, stream.read(3))
            return block + bytes(rest_of_character)

    def _check_gzip(self) -> None:
        packed, unpacked = self.path.stat().st_size, 0
        try:
            with self.open() as stream:
                while block := stream.read(1 << 20):
                    unpacked += len(block)
                    limits.check_unpacked_size(self.name, packed, unpacked)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(
                f"{self.name} is a damaged or incomplete gzip file. Copy or export it again."
            ) from error

    def _spool(self, stream: BinaryIO) -> Path:
        folder = tempfile.mkdtemp(prefix="whytopic-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        path = Path(folder, "input")
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        return path


class _Recoded(io.RawIOBase):
    """A text stream as UTF-8. Unlike `codecs.EncodedFile`, it gives no more than is asked for."""

    def __init__(self, text: io.TextIOWrapper) -> None:
        self._text, self._rest = text, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = self._rest or self._text.read(len(buffer)).encode()
        size = min(len(buffer), len(content))
        buffer[:size], self._rest = content[:size], content[size:]
        return size

    def close(self) -> None:
        self._text.close()


def decode(content: bytes, declared: str | None = None) -> str:
    """Decode one text, such as part of an e-mail, replacing any bad bytes."""
    with suppress(LookupError, ValueError):
        label = codecs.lookup(declared or "utf-8").name
        return content.decode(_SUPERSETS.get(label, label))
    return content.decode(_encoding_of(content) or "utf-8", errors="replace")


def _encoding_of(content: bytes) -> str | None:
    matches = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=100,  # people's texts are full of emoji, code and symbols
        preemptive_behaviour=False,  # a "charset=" inside a text says nothing of the file
    )
    # Valid UTF-8 is no accident, however odd its characters look to the library's ranking.
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return "utf-8"
    best = matches.best()
    return codecs.lookup(best.encoding).name if best and best.chaos < _GIBBERISH else None
