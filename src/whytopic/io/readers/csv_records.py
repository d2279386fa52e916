"""CSV records, which Polars parses. It misreads what is not RFC 4180, so that is mended first."""

import re
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from whytopic.arrays import Array

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
_STAND_IN = "\x1f"  # for a delimiter of several bytes, which Polars does not take


class Dialect(NamedTuple):
    delimiter: str
    is_padded: bool = False  # spaces follow each delimiter
    is_quoted: bool = True


class Records:
    """The whole records in some lines. What follows them, with an open quote, is the `rest`."""

    def __init__(self, dialect: Dialect, width: int, *lines: bytes, is_sound: bool = False) -> None:
        self.dialect, self.is_sound, self.rest = dialect, is_sound, b""
        self.broken_line = 0  # the first whose quote closes before its cell ends
        self._separator = dialect.delimiter if dialect.delimiter.isascii() else _STAND_IN
        names = self._separator.join(map(str, range(width)))  # or "x^" is taken for zlib's mark
        self.content = b"".join([names.encode(), b"\n", *lines])
        if self._separator != dialect.delimiter:
            self.content = self.content.replace(dialect.delimiter.encode(), _STAND_IN.encode())
        if not is_sound:
            self._quotes = self._offsets(_QUOTE)
            if not (is_regular := dialect == Dialect(dialect.delimiter) and self._is_regular()):
                self._mend()
                self._quotes = self._offsets(_QUOTE)
            self.rest = self.content[self.starts[-1] :]
            self.is_sound = is_regular and not self.rest

    @cached_property
    def starts(self) -> Array:
        """Each record's offset, and then the end of the last."""
        return self._unquoted(self.line_feeds) + 1

    @cached_property
    def line_feeds(self) -> Array:
        return self._offsets(_LINE_FEED)

    @cached_property
    def widths(self) -> Array:
        """Each record's number of cells. An empty line has none."""
        is_filled = ~np.isin(self.data[self.starts[:-1]], [_LINE_FEED, _RETURN])
        separators = self._unquoted(self._offsets(ord(self._separator)))
        return np.asarray(np.diff(separators.searchsorted(self.starts)) + is_filled)

    @property
    def data(self) -> Array:
        return np.frombuffer(self.content, np.uint8)

    def frame(self) -> pl.DataFrame:
        """A row for each record, cut or padded to the width."""
        return self._parsed(self.content.removesuffix(self.rest))

    def rows(self, chosen: Array | slice = slice(None)) -> list[list[str]]:
        """Some records, each with the cells that it has. They are parsed as one long column."""
        spans = map(slice, self.starts[:-1][chosen].tolist(), self.starts[1:][chosen].tolist())
        lines = bytearray().join([b"0\n", *map(self.content.__getitem__, spans)])
        data = np.frombuffer(lines, np.uint8)
        is_quoted = np.logical_xor.accumulate(data == _QUOTE)
        data[(data == ord(self._separator)) & ~is_quoted] = _LINE_FEED
        cells = iter(self._parsed(bytes(lines)).to_series().fill_null("").to_list())
        return [list(islice(cells, n or 1))[:n] for n in self.widths[chosen].tolist()]

    def _parsed(self, content: bytes) -> pl.DataFrame:
        separator, delimiter = self._separator, self.dialect.delimiter
        frame = pl.read_csv(
            content, separator=separator, infer_schema=False, truncate_ragged_lines=True
        )
        restored = pl.all().str.replace_all(_STAND_IN, delimiter)
        return frame if separator == delimiter else frame.select(restored)

    def _offsets(self, byte: int) -> Array:
        return np.flatnonzero(self.data == byte) if byte in self.content else np.empty(0, int)

    def _unquoted(self, offsets: Array) -> Array:
        return np.asarray(offsets[self._quotes.searchsorted(offsets) % 2 == 0])

    def _is_regular(self) -> bool:
        """Whether quotes only enclose whole cells, and no line ends in a lone carriage return."""
        edges = [_QUOTE, _LINE_FEED, _RETURN, ord(self._separator)]
        beside = self.data[np.append(self._quotes[::2] - 1, self._quotes[1::2] + 1)]
        after_returns = self.data.take(self._unquoted(self._offsets(_RETURN)) + 1, mode="clip")
        return bool(np.isin(beside, edges).all() and (after_returns == _LINE_FEED).all())

    def _mend(self) -> None:
        """Quote each cell that has a stray quote, drop padding, and end each record in a feed."""
        between, (_, is_padded, is_quoted) = re.escape(self._separator), self.dialect
        opened = '"[^"]*(?:""[^"]*)*' if is_quoted else "(?!)"
        sound = rf'(?:{"(?! )" * is_padded}(?:{opened}"|[^"{between}\r\n]*)(?:{between}|\r?\n))'
        cell = rf'{" *" * is_padded}(?:({opened}(?:"|\Z))|([^{between}\r\n]*))'

        def mended(match: re.Match[bytes]) -> bytes:
            before, kept, plain, end = match.groups(b"")
            if is_quoted and plain.startswith(b'"') and not self.broken_line:
                self.broken_line = len(self.content[: match.start(3) + 1].splitlines()) - 1
            if b'"' in plain:
                plain = b'"%s"' % plain.replace(b'"', b'""')
            return before + kept + plain + (b"\n" if end == b"\r" else end)

        pattern = rf"({sound}{{,99}}){cell}({between}|\r\n?|\n|\Z)"  # sound cells need no call
        self.content = re.sub(pattern.encode(), mended, self.content)
