"""CSV and TSV. Every cell is read as the string that it is."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import polars as pl

from whytopic.errors import InputError
from whytopic.io import limits
from whytopic.io.columns import name_key
from whytopic.io.files import File
from whytopic.io.options import ReadOptions
from whytopic.io.readers import header
from whytopic.io.table import FileStyle, Source, in_batches
from whytopic.io.values import unescape_formulas

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)
_CODE_FENCE = re.compile(r"```\w*\s*")  # around a table copied from a chat or a wiki
_CHARACTERS_TO_JUDGE = 200_000
_BYTES_PER_CELL = 60


@dataclass(frozen=True)
class _Dialect:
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

    def preview(self, lines: list[str]) -> list[list[str]]:
        """The first rows, with an empty one for Excel's delimiter hint or a code fence."""
        if lines and (_EXCEL_HINT.fullmatch(lines[0]) or _CODE_FENCE.fullmatch(lines[0])):
            lines = ["\n", *lines[1:]]
        return list(self.parse(lines, strict=False))


class _BrokenQuotesError(InputError):
    pass


def read(file: File, options: ReadOptions, usual_delimiter: str) -> Source:
    lines = _first_lines(file, options)
    dialect = _find_dialect(lines, options, usual_delimiter)
    try:
        return _read(file, lines, dialect, options)
    except _BrokenQuotesError:
        # Many programs write TSV without quoting, and then every line has the same number of tabs.
        tabs = {line.count("\t") for line in file.lines() if line.strip()}
        if dialect.delimiter != "\t" or len(tabs) > 1:
            raise
    return _read(file, lines, replace(dialect, quoted=False), options)


def looks_like_table(file: File, options: ReadOptions) -> bool:
    """Whether a file that might hold one text a line has columns with names."""
    if options.delimiter or options.header_row is not None:
        return True
    lines = _first_lines(file, options)
    dialect = _find_dialect(lines, options, ",")
    rows = [row for row in dialect.preview(lines) if header.extent(row)]
    if len(rows) < 2:
        return False
    named = header.row_naming_texts(rows, options)
    if len(rows[named or 0]) == 1:
        return name_key(rows[0][0]) in {"text", *map(name_key, options.text_columns)}
    width, share = _usual_width(rows[named or 0 :])
    if named is not None and not dialect.padded:
        return width == len(rows[named]) and share > 0.5
    return (
        share > 0.9 and width == len(rows[0]) and not dialect.padded and header.are_names(rows[0])
    )


def _read(file: File, lines: list[str], dialect: _Dialect, options: ReadOptions) -> Source:
    preview = dialect.preview(lines)
    header_row = header.find_header(preview, options, file.name)
    if header_row > len(preview):
        return Source([], 0, lambda: iter(()))
    titles = preview[header_row - 1] if header_row else []
    width = len(titles) or max(map(len, preview), default=0)
    limits.check_column_count(file.name, width)
    titles = _series(titles).to_list()
    names = header.column_names(titles, width)

    def rows() -> Iterator[list[str]]:
        return _rows(file, dialect, header_row, width)

    unused = {n for n in range(width) if n >= len(titles) or not titles[n].strip()}
    count = 0
    for row in rows():
        count += 1
        if unused:
            unused = {n for n in unused if not row[n]}
    kept = [n for n in range(width) if n not in unused]

    def batches() -> Iterator[pl.DataFrame]:
        for batch in in_batches(rows(), lambda row: sum(map(len, row)) + width * _BYTES_PER_CELL):
            yield pl.DataFrame({names[n]: _series([row[n] or None for row in batch]) for n in kept})

    return Source([names[n] for n in kept], count, batches, _style(file, lines, dialect))


def _series(cells: Sequence[str | None]) -> pl.Series:
    return unescape_formulas(pl.Series(cells, dtype=pl.String))


def _rows(file: File, dialect: _Dialect, header_row: int, width: int) -> Iterator[list[str]]:
    """The rows below the header that hold something, each with `width` cells."""
    reader = dialect.parse(file.lines())
    line = 0
    try:
        for _ in islice(reader, header_row):
            line = reader.line_num
        for row in reader:
            start, line = line + 1, reader.line_num
            if not (row and (row[0].strip() or header.extent(row))):
                if width == 1 and row == [""]:  # written as "", so a row whose text is missing
                    yield row
            elif len(row) == 1 and row[0].strip() == "```":
                continue
            elif len(row) == width:
                yield row
            elif len(row) < width or header.extent(row) <= width:
                yield row[:width] + [""] * (width - len(row))
            elif width == 1:  # with one column, a delimiter can only be part of the text
                yield [dialect.delimiter.join(row)]
            else:
                raise InputError(
                    f"Line {start} of {file.name} has {header.extent(row)} cells for {width} "
                    f"columns. Put quotes around texts that contain {dialect.delimiter!r}, or "
                    "set --delimiter or --header-row."
                )
    except csv.Error as error:
        raise _BrokenQuotesError(
            f"Line {line + 1} of {file.name} has a quote that is not closed where its cell ends "
            f"({error}). Double the quotes inside texts, or pass --format text for one text a line."
        ) from error


def _first_lines(file: File, options: ReadOptions) -> list[str]:
    lines, size = [], 0
    for line in islice(file.lines(), header.ROWS_TO_JUDGE + (options.header_row or 0)):
        lines.append(line[:_CHARACTERS_TO_JUDGE])
        size += len(line)
        if size > _CHARACTERS_TO_JUDGE and len(lines) > (options.header_row or 0):
            break
    return lines


def _find_dialect(lines: list[str], options: ReadOptions, usual: str) -> _Dialect:
    """The dialect under which the text column has a name and the rows are most alike."""

    def score(dialect: _Dialect) -> tuple[bool, float, bool, int]:
        rows = dialect.preview(lines)
        named = header.row_naming_texts(rows, options)
        width, share = _usual_width(rows)
        splits_header = named is not None and len(rows[named]) > 1
        if named is not None and not splits_header:  # a single column, or a title
            width, share = (width, share) if share > 0.9 and width > 2 else (1, 0)
        fit = share if width > 1 and share > 0.5 else 0
        return splits_header, round(fit, 1), dialect.delimiter == usual, width

    hint = _EXCEL_HINT.fullmatch(lines[0]) if lines else None
    delimiters = options.delimiter or (hint[1] if hint else _DELIMITERS)
    dialect = max(map(_Dialect, delimiters), key=score)
    rows = dialect.preview(lines)
    with suppress(InputError, IndexError):  # a doubtful header is reported when it is read
        titles = rows[max(header.find_header(rows, options, "") - 1, 0)][1:]
        return replace(dialect, padded=bool(titles) and all(t[:1] == " " for t in titles))
    return replace(dialect, padded=any(cell[:1] == " " for row in rows[:1] for cell in row))


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The most common number of cells, and the share of the rows that have it."""
    widths = Counter(len(row) for row in rows if row)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    return width, count / max(widths.total(), 1)


def _style(file: File, lines: list[str], dialect: _Dialect) -> FileStyle:
    # Excel uses semicolons where the decimal mark is a comma, and there reads 0.853 as 853.
    decimal_points = re.search(r"(?m)(^|;)-?\d+\.(\d\d?|\d{4,})(;|\r?$)", "".join(lines))
    return FileStyle(
        delimiter=dialect.delimiter if dialect.delimiter in ";|" else ",",
        byte_order_mark=file.is_from_windows,
        decimal_comma=dialect.delimiter == ";" and not decimal_points,
        line_end="\r\n" if lines and lines[0].endswith("\r\n") else "\n",
    )
