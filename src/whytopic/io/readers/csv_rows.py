"""The rows below the header of a CSV file, which Polars parses.

Polars passes over faults in silence, so it gets only what keeps to RFC 4180. Any other file is
first checked for merged and split rows, and copied in that form.
"""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.errors import InputError, Option, warn
from whytopic.io import limits
from whytopic.io.files import File, temporary_path
from whytopic.io.readers.header import extent

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
# The first bytes of spaces, of empty cells and of code fences.
_MAY_BE_BLANK = np.isin(np.arange(256), [*range(33), *b'",;|`\xc2\xe1\xe2\xe3'])


class BrokenQuotesError(InputError):
    pass


class Dialect(NamedTuple):
    delimiter: str
    skipinitialspace: bool = False
    quoting: Any = csv.QUOTE_MINIMAL

    def split(self, lines: Iterable[str], strict: bool = True) -> Any:
        csv.field_size_limit(limits.MAX_TEXT_CHARACTERS)
        return csv.reader(lines, strict=strict, **self._asdict())


@dataclass
class Body:
    file: File
    dialect: Dialect
    header_rows: int
    width: int
    count: int = 0

    def __post_init__(self) -> None:
        is_usual = self.dialect in map(Dialect, ",;\t|") and self.file.encoding == "utf-8"
        with suppress(UnicodeError):  # which the copying reports
            if is_usual and self._count_if_regular():
                return
        self.count, path = 0, temporary_path(self)
        with path.open("w", encoding="utf-8", newline="") as copy:
            csv.writer(copy).writerows(self._checked_rows())
        self.file, self.dialect = File(path, self.file.name, "utf-8"), Dialect(",")

    def frames(self) -> Iterator[pl.DataFrame]:
        """The rows that hold something: a string column for each cell, and then `row`."""
        number, delimiter = 1, self.dialect.delimiter
        names = delimiter.join(map(str, range(self.width))).encode()  # or "x^" is taken for zlib
        for block in self._blocks():
            frame = pl.read_csv(names + block, separator=delimiter, infer_schema=False)
            row = pl.int_range(number, number := number + frame.height).alias("row")
            is_kept = pl.any_horizontal(pl.all().is_not_null()) & (row > self.header_rows)
            yield frame.with_columns(pl.when(is_kept).then(row)).drop_nulls("row")

    def _blocks(self) -> Iterator[bytes]:
        """Whole records, after a line feed. Regular ones have an even count of quotes."""
        with self.file.open() as stream:
            stream.seek(3 * (self.file.start(3) == codecs.BOM_UTF8))
            while start := stream.read(limits.BATCH_BYTES):
                parts, room = [b"\n", start], limits.MAX_TEXT_CHARACTERS
                quotes = np.count_nonzero(np.frombuffer(start, np.uint8) == _QUOTE)
                while line := stream.readline(room):
                    parts.append(line)
                    room, quotes = room - len(line), quotes + line.count(_QUOTE)
                    if not quotes % 2:
                        break
                yield b"".join(parts)

    def _count_if_regular(self) -> bool:
        """Count the rows. Stop at a stray quote, or at a row that is ragged, blank or merged."""
        above, has_long_record = 0, False
        for block in self._blocks():
            data = np.frombuffer(block if block[-1] == _LINE_FEED else block + b"\n", np.uint8)
            if (found := _line_feeds(data, ord(self.dialect.delimiter), self.width)) is None:
                return False
            block.decode()  # raises on bad bytes
            (ends, within_cells), starts = found, found[0][:-1] + 1
            is_filled = ~np.isin(data[starts], [_LINE_FEED, _RETURN])
            first_bytes = data[starts + (data[starts] == _QUOTE)]
            doubtful = np.flatnonzero(is_filled & _MAY_BE_BLANK[first_bytes])
            # One record of several lines that is not merged rows shows that texts are quoted.
            long = ends.searchsorted(within_cells[: 1 - has_long_record]) - 1
            for test, records in (self._is_blank, doubtful), (self._looks_merged, long):
                lines = (block[starts[n] : ends[n + 1]].decode() for n in records)
                if any(map(test, self.dialect.split(lines))):
                    return False
            self.count += int(is_filled[max(self.header_rows - above, 0) :].sum())
            above, has_long_record = above + len(starts), has_long_record or len(long) > 0
        return True

    def _checked_rows(self) -> Iterator[list[str]]:
        """Each record with `width` cells, or with none if it is blank or in the header."""
        width, delimiter, above = self.width, self.dialect.delimiter, list[str]()
        lone_line = 0  # the first line of one cell that no row has followed, as in a footer
        merged_line, all_merged = 0, True
        for number, (line, row) in enumerate(self._records()):
            if number < self.header_rows or self._is_blank(row):
                yield []
                continue
            self.count += 1
            if all_merged and "\n" in "".join(row):
                merged_line, all_merged = merged_line or line, self._looks_merged(row)
            continues = above and len(above) + len(row) < 2 * width and _could_continue(above, row)
            above = above + row[1:] if continues else row
            lone_line = lone_line or (line if continues and len(above) == width else 0)
            if lone_line and len(row) > 1:
                raise InputError(self._too_few_cells(lone_line))
            if len(row) <= width or extent(row) <= width:
                yield row[:width] + [""] * (width - len(row))
            elif width == 1:  # with one column, a delimiter can only be part of the text
                yield [delimiter.join(row)]
            else:
                place = f"Line {line} of {self.file.name} has {extent(row)} cells"
                cause = f"{place} for {width} columns. Quote the texts that contain {delimiter!r}"
                options = Option("delimiter"), " or ", Option("header_row")
                raise InputError(cause, ", or set ", *options, ".")
        if merged_line and all_merged:
            raise self._broken_quote(merged_line, "takes in the rows below")
        if lone_line:
            warn(self._too_few_cells(lone_line), " It was read as a footer, in a row of its own.")

    def _records(self) -> Iterator[tuple[int, list[str]]]:
        reader, line = self.dialect.split(self.file.lines()), 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise self._broken_quote(line, "is not closed where its cell ends") from error

    def _is_blank(self, row: list[str]) -> bool:
        is_missing_text = self.width == 1 and row == [""]  # written as ""
        return "".join(row).strip() in ("", "```") and not is_missing_text

    def _looks_merged(self, row: list[str]) -> bool:
        """Whether each line of a record would be a whole row, were its quotes only text."""
        delimiter = self.dialect.delimiter
        lines = delimiter.join(row).split("\n")
        between_cells = re.escape(delimiter) + "(?! )" * (delimiter in ",;")  # prose has a space
        counts = [len(re.findall(between_cells, line)) for line in lines if line.strip()]
        return len(counts) > 1 and set(counts) == {self.width - 1} != {0}

    def _too_few_cells(self, line: int) -> str:
        return (
            f"Line {line} of {self.file.name} has too few cells, and may be the rest of the row "
            "above or below. Put quotes around texts with line breaks, or give each row its "
            f"{self.width} cells."
        )

    def _broken_quote(self, line: int, fault: str) -> BrokenQuotesError:
        cause = f"Line {line} of {self.file.name} has a quote that {fault}. "
        remedy = "Double the quotes inside texts, or pass ", Option("format", "text")
        return BrokenQuotesError(cause, *remedy, " for one text a line.")


def _line_feeds(data: Array, delimiter: int, width: int) -> tuple[Array, Array] | None:
    """The offsets of those between records, and of those within cells. None unless RFC 4180."""
    is_break = (data == _LINE_FEED) | (data == _RETURN)
    at = np.flatnonzero(is_break | (data == _QUOTE) | (data == delimiter))
    marks = data[at]
    is_quoted = np.logical_xor.accumulate(marks == _QUOTE)
    # A cell's opening quote must touch the mark before it, and its closing quote the next.
    must_touch = (is_quoted[1:] | (marks[:-1] == _QUOTE)) & ~is_quoted[:-1]
    ends, returns, delimiters = (at[~is_quoted & (marks == x)] for x in (*b"\n\r", delimiter))
    is_filled = ~is_break[ends[:-1] + 1]
    is_regular = (
        not is_quoted[-1]
        and (np.diff(at)[must_touch] == 1).all()
        and (data[returns + 1] == _LINE_FEED).all()
        and (np.diff(delimiters.searchsorted(ends))[is_filled] == width - 1).all()
        and len(data) <= limits.MAX_TEXT_CHARACTERS
    )
    return (ends, at[is_quoted & (marks == _LINE_FEED)]) if is_regular else None


def _could_continue(above: list[str], row: list[str]) -> bool:
    """Whether a short row may be the rest of a text, as opposed to a comment or the next id."""
    first, first_above = (re.sub(r"\d+", "0", cells[0]) for cells in (row, above))
    is_after_words = len(row) == 1 or any(map(str.isalpha, above[-1]))
    return first != first_above and is_after_words and not first.startswith("# ")
