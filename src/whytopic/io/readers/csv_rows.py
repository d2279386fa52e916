"""The rows below the header of a CSV file, with a check for merged and split rows."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from whytopic.errors import InputError, Option, warn
from whytopic.io import limits
from whytopic.io.files import File
from whytopic.io.readers.csv_records import Dialect, Records
from whytopic.io.readers.header import extent
from whytopic.parallel import prefetched

# The bytes of spaces, of empty cells and of code fences.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_BLANK_BYTES = f'{_SPACES}"`'.encode()


class BrokenQuotesError(InputError):
    pass


class Body:
    def __init__(self, file: File, dialect: Dialect, header_rows: int, width: int) -> None:
        self.file, self.dialect, self.width = file, dialect, width
        self.size, self.left_out = 0, list(range(header_rows))  # blank records are left out too
        self._sound_blocks: set[int] = set()  # which later passes need not scan
        self._check(header_rows)
        self.count = self.size - len(self.left_out)

    def numbers(self) -> Sequence[int]:
        """Each row's, among all the records. A range, where none is missing, takes no memory."""
        if self.left_out == list(range(len(self.left_out))):
            return range(len(self.left_out) + 1, self.size + 1)
        return np.delete(np.arange(1, self.size + 1), self.left_out).data

    def frames(self) -> Iterator[pl.DataFrame]:
        """The rows that hold something, with a string column for each cell."""
        first, left_out = 0, np.array(self.left_out, int)
        for number, records in enumerate(self._blocks()):
            frame = records.frame()
            is_checked = self.width > 1 or number in self._sound_blocks
            if not is_checked and (records.widths > 1).any():  # delimiters in a lone column's texts
                rows = (row if extent(row) > 1 else row[:1] for row in records.rows())
                texts = list(map(self.dialect.delimiter.join, rows))
                frame = pl.DataFrame({"0": texts}, {"0": pl.String})
            own = left_out[slice(*left_out.searchsorted([first, first + len(frame)]))] - first
            first += len(frame)
            yield frame[np.delete(np.arange(len(frame)), own)] if len(own) else frame

    def _blocks(self) -> Iterator[Records]:
        rest = b""
        for number, lines in enumerate(self.file.blocks()):
            is_sound = number in self._sound_blocks
            yield (records := Records(self.dialect, self.width, rest, *lines, is_sound=is_sound))
            if len(rest := records.rest) > limits.MAX_TEXT_CHARACTERS:
                break

    def _doubtful_rows(self) -> Iterator[tuple[int, int, list[str]]]:
        """The number, line and cells of each row that may be amiss, and of its neighbours."""
        lines_above, rest = 0, b""
        is_blank = np.isin(np.arange(256), [*_BLANK_BYTES, *self.dialect.delimiter.encode()])
        for number, records in enumerate(prefetched(self._blocks())):
            self.file.check_utf8(records.content)
            if line := records.broken_line:
                raise self._broken_quote(lines_above + line, "is not closed where its cell ends")
            starts, widths, rest = records.starts, records.widths, records.rest
            lines = lines_above + records.line_feeds.searchsorted(starts)
            is_amiss = (widths != self.width) | (np.diff(lines) > 1) & self._all_merged
            at = np.flatnonzero(is_blank[records.data[starts[:-1]]])
            probes = starts[at] + np.diff(starts)[at] * np.arange(8)[:, None] // 8
            is_amiss[at] |= is_blank[records.data[probes]].all(axis=0)
            marks = np.r_[True, is_amiss, True]
            at = np.flatnonzero(marks[:-2] | is_amiss | marks[2:])
            yield from zip((self.size + at).tolist(), lines[at], records.rows(at), strict=True)
            self.size, lines_above = self.size + len(widths), lines[-1] - 1
            if records.is_sound and (self.width > 1 or (widths <= 1).all()):
                self._sound_blocks.add(number)
        if rest:
            raise self._broken_quote(lines_above + 1, "is not closed where its cell ends")

    def _check(self, header_rows: int) -> None:
        width, delimiter, above = self.width, self.dialect.delimiter, list[str]()
        lone_line = 0  # the first line of one cell that no row has followed, as in a footer
        # One record of several lines that is not merged rows shows that texts are quoted.
        merged_line, self._all_merged = 0, True
        for number, line, row in self._doubtful_rows():
            if number < header_rows:
                continue
            if self._is_blank(row):
                self.left_out.append(number)
                continue
            if self._all_merged and "\n" in "".join(row):
                merged_line, self._all_merged = merged_line or line, self._looks_merged(row)
            continues = above and len(above) + len(row) < 2 * width and _could_continue(above, row)
            above = above + row[1:] if continues else row
            lone_line = lone_line or (line if continues and len(above) == width else 0)
            if lone_line and len(row) > 1:
                raise InputError(self._too_few_cells(lone_line))
            if extent(row) > width > 1:
                place = f"Line {line} of {self.file.name} has {extent(row)} cells"
                cause = f"{place} for {width} columns. Quote the texts that contain {delimiter!r}"
                options = Option("delimiter"), " or ", Option("header_row")
                raise InputError(cause, ", or set ", *options, ".")
        if merged_line and self._all_merged:
            raise self._broken_quote(merged_line, "takes in the rows below")
        if lone_line:
            warn(self._too_few_cells(lone_line), " It was read as a footer, in a row of its own.")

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


def _could_continue(above: list[str], row: list[str]) -> bool:
    """Whether a short row may be the rest of a text, as opposed to a comment or the next id."""
    first, first_above = (re.sub(r"\d+", "0", cells[0]) for cells in (row, above))
    is_after_words = len(row) == 1 or any(map(str.isalpha, above[-1]))
    return first != first_above and is_after_words and not first.startswith("# ")
