"""A file's bytes and lines, whether it is on disk, gzipped or piped in."""

import codecs
import gzip
import io
import re
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, BinaryIO, cast

import polars as pl
from polars.exceptions import PanicException

from whytopic.errors import InputError, Message, Option, WhytopicError
from whytopic.io import limits

_BLOCK = 1 << 16
# Unicode, and Windows' code pages. Among all that it knows, a detector errs on short files.
_ENCODINGS = ["utf-8", "utf-16", "cp874", "cp932", "cp949", "gb18030", "big5"]
_ENCODINGS += [f"cp{number}" for number in range(1250, 1258)]


class File:
    """Input that can be read many times. Temporary copies last as long as this object."""

    def __init__(self, origin: Path | BinaryIO, name: str, encoding: str | None = None) -> None:
        self.name = name
        self._stated_encoding = encoding
        self.path = origin if isinstance(origin, Path) else self._spool(origin)
        self.size = self.path.stat().st_size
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

    def members(self) -> dict[str, int]:
        """The names and sizes in a zip archive, such as an Office file, that is safe to unpack."""
        with (
            reporting_damage(self.name, "an Office file"),
            zipfile.ZipFile(self.unpacked_path) as file,
        ):
            sizes = {member.filename: member.file_size for member in file.infolist()}
        limits.check_unpacked(self.name, self.size, sum(sizes.values()), limits.OFFICE)
        return sizes

    @cached_property
    def encoding(self) -> str:
        return codecs.lookup(self._stated_encoding or _encoding_of(self._sample())).name

    @property
    def encoding_doubt(self) -> str | None:
        """A message, if the file was read in a code page that was detected."""
        if self._stated_encoding or vars(self).get("encoding", "utf").startswith("utf"):
            return None
        words = re.findall(r"\w*[^\0-\x7f]\w*", self._sample().decode(self.encoding, "replace"))
        shown = ", ".join(repr(word[:30]) for word in list(dict.fromkeys(words))[:3])
        name = self.encoding.replace("cp12", "Windows-12")
        return Message(
            f"{self.name} is not UTF-8, and was read as {name}, which gives {shown}. Pass ",
            Option("encoding", self.encoding),
            " if that is right, or else its own.",
        )

    @property
    def is_from_windows(self) -> bool:
        """Whether it was saved by a program that needs a byte-order mark to recognise UTF-8."""
        return self.encoding != "utf-8" or self.start(3) == codecs.BOM_UTF8

    def lines(self, limit: int | None = None) -> Iterator[str]:
        """Every line, with its ending."""
        with self._open_text() as stream:
            yield from iter(partial(self._line, stream, limit), "")

    def blocks(self) -> Iterator[tuple[bytes, bytes]]:
        """A batch of whole lines at a time, in UTF-8, as two parts that the caller joins."""
        is_raw = self.encoding == "utf-8" and b"\n" in self.start(_BLOCK)
        stream: Any
        with self.open() if is_raw else self._open_text() as stream:
            stream.read(3 * (is_raw and self.start(3) == codecs.BOM_UTF8))
            while start := stream.read(limits.BATCH_BYTES):
                line = self._line(stream)
                start, line = (start, line) if is_raw else (start.encode(), line.encode())
                yield start, line + b"\n" * (not (line or start).endswith((b"\r", b"\n")))

    def check_utf8(self, content: bytes) -> None:
        try:
            content.isascii() or pl.Series([content]).cast(pl.String)  # faster than `decode`
        except pl.exceptions.ComputeError:
            raise self._not_text() from None

    def text(self, limit: int, remedy: str) -> str:
        with self._open_text() as stream:
            text = stream.read(limit + 1)
        if len(text) > limit:
            raise InputError(f"{self.name} has over {limit:,} characters. {remedy}.")
        return text

    @contextmanager
    def _open_text(self) -> Iterator[io.TextIOWrapper]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with io.TextIOWrapper(self.open(), encoding, newline="") as stream:
                yield stream
        except UnicodeError:
            raise self._not_text() from None

    def _not_text(self) -> InputError:
        cause = f"{self.name} is not {self.encoding} text throughout. Name its encoding with "
        return InputError(cause, Option("encoding"), ", or save it as UTF-8.")

    def _line(self, stream: Any, limit: int | None = None) -> Any:
        limit = limit or limits.MAX_TEXT_CHARACTERS
        if len(line := stream.readline(limit + 1)) > limit:
            raise InputError(f"{self.name} has a line of over {limit:,} characters. Split it up.")
        return line

    def _sample(self) -> bytes:
        """The first block that is not ASCII, since the file may be too large to judge whole."""
        with self.open() as stream:
            blocks = iter(partial(stream.read, _BLOCK), b"")
            return next((block for block in blocks if not block.isascii()), b"") + stream.read(4)

    def _check_gzip(self) -> None:
        unpacked = 0
        with reporting_damage(self.name, "a whole gzip file"), self.open() as stream:
            while block := stream.read(1 << 20):
                unpacked += len(block)
                limits.check_unpacked(self.name, self.size, unpacked, limits.GZIP)

    def _spool(self, stream: BinaryIO) -> Path:
        with (path := temporary_path(self)).open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        return path


@contextmanager
def reporting_damage(name: str, kind: str) -> Iterator[None]:
    """Libraries pass on whatever their zip, XML and stream parsers raise."""
    try:
        yield
    except (Exception, PanicException) as error:
        if isinstance(error, WhytopicError | Warning | MemoryError) or getattr(
            error, "errno", None
        ):
            raise
        raise InputError(f"{name} is damaged, or is not {kind}. Save it again.") from error


def temporary_path(owner: object) -> Path:
    """A place for a private file that lasts as long as `owner`."""
    folder = tempfile.mkdtemp(prefix="whytopic-")
    weakref.finalize(owner, shutil.rmtree, folder, ignore_errors=True)
    return Path(folder, "input")


def decode(content: bytes, declared: str | None = None) -> str:
    """Decode one text, such as part of an e-mail, replacing any bad bytes."""
    with suppress(LookupError, ValueError):
        return content.decode(declared or "utf-8")
    return content.decode(_encoding_of(content), errors="replace")


def _encoding_of(sample: bytes) -> str:
    with suppress(UnicodeError):  # the detector takes 0.1 s to load, which UTF-8 is spared
        codecs.getincrementaldecoder("utf-8")().decode(sample, final=len(sample) < _BLOCK)
        return "utf-8"
    import chardet

    return chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "cp1252"
