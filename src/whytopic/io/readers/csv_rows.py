"""The rows below the header of a CSV or TSV file.

A quick scan checks that a file keeps strictly to RFC 4180, and cuts it into blocks for Polars to
parse. Polars would pass over the faults of any other file in silence, so those go through Python's
`csv`, which is slower but can name the line.
"""

import csv
import re
import warnings
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from string import punctuation
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.compiled import no_refcount
from whytopic.errors import InputError, Option, WhytopicWarning
from whytopic.io import limits
from whytopic.io.files import File
from whytopic.io.readers.header import extent
from whytopic.io.table import in_batches

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
_ENDS_CELL = np.isin(np.arange(256), [_QUOTE, _LINE_FEED, _RETURN])
_IS_VISIBLE = np.isin(np.arange(256), list(set(range(33, 127)) - set(b'"`')))
_ONE = np.uint64(1)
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


class _NotStrictError(Exception):
    pass


@dataclass
class Survey:
    """What a check of every row found."""

    empty_columns: set[int]  # among those that were asked about
    rows: int = 0
    # Whether every record of several lines looks like rows that a stray quote has merged. One that
    # does not shows that the file's writer quotes its texts.
    all_merged: bool | None = None

    def add(self, frame: pl.DataFrame, delimiter: str) -> None:
        self.rows += frame.height
        self.empty_columns = {n for n in self.empty_columns if not (frame[:, n] != "").any()}
        if self.all_merged is not False:
            long = frame.filter(pl.any_horizontal(pl.all().str.contains("\n", literal=True)))
            if long.height:
                self.all_merged = all(_looks_merged(row, delimiter) for row in long.iter_rows())


class _Block(NamedTuple):
    """Whole records."""

    size: int
    records: int
    may_have_blanks: bool
    has_line_breaks: bool  # within a cell


@dataclass
class Body:
    """A file's records below its header. Frames have a string column for each of `width` cells."""

    file: File
    dialect: Dialect
    header_row: int
    width: int
    _blocks: list[_Block] | None = None  # of a file that `survey` found strict

    def survey(self, columns: set[int]) -> Survey:
        """Check every row, and choose the parser for `frames`."""
        survey = Survey(columns)
        try:
            blocks = []
            for content, block in self._scan():
                blocks.append(block)
                is_plain = not (block.may_have_blanks or survey.empty_columns)
                if is_plain and not (block.has_line_breaks and survey.all_merged is not False):
                    survey.rows += block.records
                else:
                    survey.add(self._parse(content, block), self.dialect.delimiter)
            self._blocks = blocks
        except (_NotStrictError, UnicodeError):
            survey = Survey(columns)
            for frame in self._lenient_frames():
                survey.add(frame, self.dialect.delimiter)
        if survey.all_merged:
            line = next(line for _, line, row in self._records() if "\n" in "".join(row))
            raise self._broken_quote(line, "it takes in the rows below")
        return survey

    def frames(self) -> Iterator[pl.DataFrame]:
        if self._blocks is None:
            yield from self._lenient_frames()
            return
        with self.file.open_utf8(self._header_lines()) as stream:
            for block in self._blocks:
                frame = self._parse(stream.read(block.size), block)
                yield from frame.iter_slices(limits.BATCH_ROWS)

    def _lenient_frames(self) -> Iterator[pl.DataFrame]:
        def size(row: list[str]) -> int:
            return sum(map(len, row)) + self.width * _BYTES_PER_CELL

        for batch in in_batches(self._padded_rows(), size):
            columns = enumerate(zip(*batch, strict=True))
            yield pl.DataFrame({str(n): pl.Series(cells, dtype=pl.String) for n, cells in columns})

    def row_numbers(self) -> Sequence[int]:
        """Each record's number among all those of the file, from 1."""
        if self._blocks is not None and not any(block.may_have_blanks for block in self._blocks):
            first = self.header_row + 1
            return range(first, first + sum(block.records for block in self._blocks))
        return array("q", (number + 1 for number, _, _ in self._records()))

    def _scan(self) -> Iterator[tuple[memoryview, _Block]]:
        delimiter, rest = self.dialect.delimiter, b""
        if self.dialect != Dialect(delimiter) or delimiter not in "\t" + punctuation:
            raise _NotStrictError
        with self.file.open_utf8(self._header_lines()) as stream:
            while (more := stream.read(limits.BATCH_BYTES)) or rest:
                content = rest + (more or b"\n")
                data = np.frombuffer(content, np.uint8)
                block = _Block(*_scan_records(data, ord(delimiter), self.width))
                records, rest = memoryview(content)[: block.size], content[block.size :]
                if block.size < 0 or len(rest) > (limits.MAX_TEXT_CHARACTERS if more else 0):
                    raise _NotStrictError
                if data.max() > 127:
                    str(records, "utf-8")  # only to check it
                yield records, block

    def _parse(self, content: bytes | memoryview, block: _Block) -> pl.DataFrame:
        schema = dict.fromkeys(map(str, range(self.width)), pl.String())
        names = self.dialect.delimiter.join(schema) + "\n"  # or Polars takes "x^" for zlib's mark
        source = names.encode() + content
        frame = pl.read_csv(source, separator=self.dialect.delimiter, schema=schema)
        return _without_blank_rows(frame) if block.may_have_blanks else frame

    def _header_lines(self) -> int:
        reader = self.dialect.parse(self.file.lines())
        try:
            list(islice(reader, self.header_row))
        except csv.Error as error:
            raise _NotStrictError from error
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
                    f"columns. Put quotes around texts that contain {delimiter!r}, or set ",
                    Option("delimiter"),
                    " or ",
                    Option("header_row"),
                    ".",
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
            f"({cause}). Double the quotes inside texts, or pass ",
            Option("format", "text"),
            " for one text a line.",
        )


def _could_continue(above: list[str], row: list[str]) -> bool:
    """Whether a short row may be the rest of a text, as opposed to a comment or the next id."""
    first, first_above = (re.sub(r"\d+", "0", cells[0]) for cells in (row, above))
    is_after_words = len(row) == 1 or any(map(str.isalpha, above[-1]))
    return first != first_above and is_after_words and not first.startswith("# ")


def _looks_merged(row: tuple[str | None, ...], delimiter: str) -> bool:
    """Whether each line of a record would be a whole row, were its quotes only text."""
    lines = delimiter.join(cell or "" for cell in row).split("\n")
    between_cells = re.escape(delimiter) + "(?! )" * (delimiter in ",;")  # prose has a space there
    counts = [len(re.findall(between_cells, line)) for line in lines if line.strip()]
    return len(counts) > 1 and set(counts) == {len(row) - 1} != {0}


@no_refcount
def _scan_records(data: Array, delimiter: int, width: int) -> tuple[int, int, bool, bool]:
    """The fields of the `_Block` that the data start with. Its size is -1 if it is not strict."""
    end = np.uint64(len(data))
    at = start = np.uint64(0)
    records, cells, is_filled, may_have_blanks, has_line_breaks = 0, 1, False, False, False
    while at + _ONE < end or (at < end and data[at] == _LINE_FEED):
        if data[at] == _QUOTE:
            is_filled |= _IS_VISIBLE[data[at + _ONE]]
            while at < end and data[at] == _QUOTE:  # a doubled quote closes and opens again
                at += _ONE
                while at < end and data[at] != _QUOTE:
                    has_line_breaks |= data[at] == _LINE_FEED
                    at += _ONE
                at += _ONE
        else:
            is_filled |= _IS_VISIBLE[data[at]] & (data[at] != delimiter)
            while at < end and data[at] != delimiter and not _ENDS_CELL[data[at]]:
                at += _ONE
        is_after_return = at < end and data[at] == _RETURN
        at += np.uint64(is_after_return)
        if at >= end:
            break
        if data[at] == delimiter and not is_after_return:
            cells += 1
        elif data[at] == _LINE_FEED and (cells == width or at - start == is_after_return):
            may_have_blanks |= not is_filled
            records, cells, is_filled, start = records + 1, 1, False, at + _ONE
        else:
            return -1, 0, False, False
        at += _ONE
    return int(np.int64(start)), records, may_have_blanks, has_line_breaks


def _without_blank_rows(frame: pl.DataFrame) -> pl.DataFrame:
    is_filled = pl.all().str.contains(r"[^\s\x1c-\x1f]")
    if frame.width == 1:
        is_filled = (is_filled | (pl.all() == "")) & (pl.all().str.strip_chars() != "```")
    return frame.filter(pl.any_horizontal(is_filled))
