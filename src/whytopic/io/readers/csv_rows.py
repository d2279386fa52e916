"""The rows below the header of a CSV or TSV file.

Polars parses a file that keeps strictly to RFC 4180. It would pass over the faults of any other in
silence, so those go through Python's `csv`, which is slower but can name the line.
"""

import csv
import re
import warnings
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from string import punctuation
from typing import Any

import numpy as np
import polars as pl

from whytopic.errors import InputError, WhytopicWarning
from whytopic.io import limits
from whytopic.io.files import File
from whytopic.io.readers.header import extent
from whytopic.io.table import in_batches

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
_BYTES_PER_CELL = 60


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    padded: bool = False  # a space follows each delimiter
    quoted: bool = True

    def parse(self, lines: Iterable[str], strict: bool = True) -> Any:
        csv.field_size_limit(limits.MAX_TEXT_CHARACTERS)
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            skipinitialspace=self.padded,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            strict=strict,
        )


class BrokenQuotesError(InputError):
    pass


class NotStrictError(Exception):
    """The file is not one for `Body.strict_frames`."""


@dataclass(frozen=True)
class Body:
    """A file's records below its header. Frames have a string column for each of `width` cells."""

    file: File
    dialect: Dialect
    header_row: int
    width: int
    _block_sizes: list[int] = field(default_factory=list)  # once all blocks have been checked

    def strict_frames(self) -> Iterator[pl.DataFrame]:
        delimiter = self.dialect.delimiter
        if self.dialect != Dialect(delimiter) or delimiter not in "\t" + punctuation:
            raise NotStrictError
        schema = dict.fromkeys(map(str, range(self.width)), pl.String())
        try:
            for block in self._blocks(delimiter.join(schema).encode() + b"\n"):
                frame = pl.read_csv(block, separator=delimiter, schema=schema)
                yield from _without_blank_rows(frame).iter_slices(limits.BATCH_ROWS)
        except (pl.exceptions.PolarsError, UnicodeError) as error:
            raise NotStrictError from error

    def lenient_frames(self) -> Iterator[pl.DataFrame]:
        def size(row: list[str]) -> int:
            return sum(map(len, row)) + self.width * _BYTES_PER_CELL

        for batch in in_batches(self._padded_rows(), size):
            columns = enumerate(zip(*batch, strict=True))
            yield pl.DataFrame({str(n): pl.Series(cells, dtype=pl.String) for n, cells in columns})

    def row_numbers(self) -> Sequence[int]:
        """Each record's number among all those of the file, from 1."""
        return array("q", (number + 1 for number, _, _ in self._records()))

    def looks_merged(self, row: Iterable[str | None]) -> bool:
        """Whether each line of a record would be a whole row, were its quotes only text."""
        delimiter = self.dialect.delimiter
        lines = delimiter.join(cell or "" for cell in row).split("\n")
        # In prose, a space follows a comma or a semicolon.
        between_cells = re.compile(re.escape(delimiter) + "(?! )" * (delimiter in ",;"))
        counts = [len(between_cells.findall(line)) for line in lines if line.strip()]
        return len(counts) > 1 and set(counts) == {self.width - 1} != {0}

    def stray_quote(self) -> BrokenQuotesError:
        line = next(line for _, line, row in self._records() if "\n" in "".join(row))
        return self._broken_quote(line, "it takes in the rows below")

    def _blocks(self, names: bytes) -> Iterator[bytes]:
        """Whole records, below a line of `names`, since Polars takes some starts for gzip's."""
        with self.file.open_utf8(skip_lines=self._header_lines()) as stream:
            if self._block_sizes:
                yield from (names + stream.read(size) for size in self._block_sizes)
                return
            sizes, rest = [], b""
            while (more := stream.read(limits.BATCH_BYTES)) or rest:
                block = b"".join((names, rest, more or b"\n"))
                end = _end_of_records(block, ord(self.dialect.delimiter), self.width)
                rest = block[end:]
                if len(rest) > (limits.MAX_TEXT_CHARACTERS if more else 0):
                    raise NotStrictError
                sizes.append(end - len(names))
                yield block[:end]
        self._block_sizes[:] = sizes

    def _header_lines(self) -> int:
        reader = self.dialect.parse(self.file.lines())
        try:
            list(islice(reader, self.header_row))
        except csv.Error as error:
            raise NotStrictError from error
        return int(reader.line_num)

    def _records(self) -> Iterator[tuple[int, int, list[str]]]:
        """The records that hold something, each with its index and the number of its first line."""
        reader, line = self.dialect.parse(self.file.lines()), 1
        try:
            for number, row in enumerate(reader):
                is_missing_text = self.width == 1 and row == [""]  # written as ""
                is_filled = row and (row[0].strip() or extent(row))
                is_fence = len(row) == 1 and row[0].strip() == "```"
                if number >= self.header_row and (is_filled or is_missing_text) and not is_fence:
                    yield number, line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise self._broken_quote(line, str(error)) from error

    def _padded_rows(self) -> Iterator[list[str]]:
        width, delimiter = self.width, self.dialect.delimiter
        above: list[str] = []
        lone_line = 0  # the first line of one cell that no row has followed, as in a footer
        for _, line, row in self._records():
            if lone_line and len(row) > 1:
                raise self._broken_line(lone_line)
            if above and len(above) + len(row) < 2 * width and _could_continue(above, row):
                above = above + row[1:]
                if len(above) == width and len(row) > 1:
                    raise self._broken_line(line)
                lone_line = lone_line or line * (len(above) == width)
            else:
                above = row
            if len(row) == width:
                yield row
            elif extent(row) <= width:
                yield row[:width] + [""] * (width - len(row))
            elif width == 1:  # with one column, a delimiter can only be part of the text
                yield [delimiter.join(row)]
            else:
                raise InputError(
                    f"Line {line} of {self.file.name} has {extent(row)} cells for {width} "
                    f"columns. Put quotes around texts that contain {delimiter!r}, or "
                    "set --delimiter or --header-row."
                )
        if lone_line:
            message = (
                f"{self._broken_line(lone_line)} It was read as a footer, in a row of its own."
            )
            warnings.warn(message, WhytopicWarning, stacklevel=2)

    def _broken_line(self, line: int) -> InputError:
        return InputError(
            f"Line {line} of {self.file.name} has too few cells, and may be the rest of the row "
            f"above or below. Put quotes around texts with line breaks, or give each row its "
            f"{self.width} cells."
        )

    def _broken_quote(self, line: int, cause: str) -> BrokenQuotesError:
        return BrokenQuotesError(
            f"Line {line} of {self.file.name} has a quote that is not closed where its cell ends "
            f"({cause}). Double the quotes inside texts, or pass --format text for one text a line."
        )


def _could_continue(above: list[str], row: list[str]) -> bool:
    """Whether a short row may be the rest of a text, as opposed to a comment or the next id."""
    first, first_above = (re.sub(r"\d+", "0", cells[0]) for cells in (row, above))
    is_after_words = len(row) == 1 or any(map(str.isalpha, above[-1]))
    return first != first_above and is_after_words and not first.startswith("# ")


def _end_of_records(block: bytes, delimiter: int, width: int) -> int:
    """The offset past the last whole record, after a check that all before it are strict."""
    data = np.frombuffer(block, np.uint8)
    is_mark = data <= _RETURN
    is_mark |= data == _QUOTE
    is_mark |= data == delimiter
    places = np.flatnonzero(is_mark)
    marks = data[places]
    is_quoted = np.logical_xor.accumulate(marks == _QUOTE)
    ends = places[(marks == _LINE_FEED) & ~is_quoted]

    def where(mark: int, quoted: bool) -> Any:
        return places[(marks == mark) & (is_quoted == quoted) & (places < ends[-1])]

    cells = 1 + np.diff(where(delimiter, False).searchsorted(ends))
    is_blank = np.diff(ends) == 1 + (data[ends[1:] - 1] == _RETURN)
    if not (
        np.isin(data[where(_QUOTE, True) - 1], (delimiter, _LINE_FEED, _QUOTE)).all()
        and np.isin(data[where(_QUOTE, False) + 1], (delimiter, _LINE_FEED, _RETURN, _QUOTE)).all()
        and (data[where(_RETURN, False) + 1] == _LINE_FEED).all()
        and ((cells == width) | is_blank).all()
    ):
        raise NotStrictError
    return int(ends[-1]) + 1


def _without_blank_rows(frame: pl.DataFrame) -> pl.DataFrame:
    is_filled = pl.all().str.contains(r"[^\s\x1c-\x1f]")
    if frame.width == 1:
        is_filled = (is_filled | (pl.all() == "")) & (pl.all().str.strip_chars() != "```")
    elif frame.to_series().str.contains(r"^[!-~]").fill_null(False).all():  # the usual case
        return frame
    return frame.filter(pl.any_horizontal(is_filled))
