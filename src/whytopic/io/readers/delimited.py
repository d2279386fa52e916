"""CSV and TSV. Every cell is read as the string that it is."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import polars as pl

from whytopic.errors import InputError
from whytopic.io import limits
from whytopic.io.columns import name_key
from whytopic.io.files import File
from whytopic.io.options import ReadOptions
from whytopic.io.readers import header
from whytopic.io.readers.csv_records import Dialect, Records
from whytopic.io.readers.csv_rows import Body, BrokenQuotesError
from whytopic.io.table import FileStyle, Source
from whytopic.io.values import unescape_formulas

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)
_CODE_FENCE = re.compile(r"```\w*\s*")  # around a table copied from a chat or a wiki
_CHARACTERS_TO_JUDGE = 200_000


def read(file: File, options: ReadOptions, usual_delimiter: str) -> Source:
    lines = _first_lines(file, options)
    dialect = _find_dialect(lines, options, usual_delimiter)
    try:
        return _read(file, lines, dialect, options)
    except BrokenQuotesError:
        # Many programs write TSV without quoting, and then every line has the same number of tabs.
        tabs = {line.count("\t") for line in file.lines() if line.strip()}
        if dialect.delimiter != "\t" or len(tabs) > 1:
            raise
    return _read(file, lines, dialect._replace(is_quoted=False), options)


def looks_like_table(file: File, options: ReadOptions) -> bool:
    """Whether a file that might hold one text a line has columns with names."""
    if options.delimiter or options.header_row is not None:
        return True
    lines = _first_lines(file, options)
    dialect = _find_dialect(lines, options, ",")
    rows = [row for row in _preview(dialect, lines) if header.extent(row)]
    if len(rows) < 2:
        return False
    named = header.row_naming_texts(rows, options)
    if len(rows[named or 0]) == 1:
        return name_key(rows[0][0]) in {"text", *map(name_key, options.text_columns)}
    width, share = _usual_width(rows[named or 0 :])
    if dialect.is_padded or width != len(rows[named or 0]):
        return False
    return share > 0.5 if named is not None else share > 0.9 and header.are_names(rows[0])


def _read(file: File, lines: list[str], dialect: Dialect, options: ReadOptions) -> Source:
    preview = _preview(dialect, lines)
    found = header.read_header(preview, options, file.name)
    if found.last_row > len(preview) or not any(preview):
        return Source([], 0, lambda: iter(()))
    width = len(found.titles) or max(map(len, preview))
    limits.check_column_count(file.name, width)
    titles = unescape_formulas(pl.Series(found.titles, dtype=pl.String)).to_list()
    names, aliases = header.column_names(found._replace(titles=titles), width)
    body = Body(file, dialect, found.last_row, width)
    empty = {n for n in range(width) if n >= len(titles) or not titles[n].strip()}
    for frame in body.frames() if empty else ():
        if not (empty := {n for n in empty if not (frame[:, n] != "").any()}):
            break
    kept = [n for n in range(width) if n not in empty]

    def batches() -> Iterator[pl.DataFrame]:
        for frame in body.frames():
            cells = pl.DataFrame({names[n]: _cells(frame[:, n]) for n in kept})
            yield from cells.iter_slices(limits.BATCH_ROWS)

    columns, style = [names[n] for n in kept], _style(file, lines, dialect)
    return Source(columns, body.count, batches, style, file_rows=body.numbers, aliases=aliases)


def _cells(column: pl.Series) -> pl.Series:
    is_empty = column == ""
    return unescape_formulas(column.set(is_empty, None) if is_empty.any() else column)


def _preview(dialect: Dialect, lines: list[str]) -> list[list[str]]:
    """The first rows, with an empty one for Excel's delimiter hint or a code fence."""
    if lines and (_EXCEL_HINT.fullmatch(lines[0]) or _CODE_FENCE.fullmatch(lines[0])):
        lines = ["\n", *lines[1:]]
    records = Records(dialect, 1, "".join(lines).encode())
    cut_short = Records(dialect, 1, records.rest, b'"\n').rows() if records.rest else []
    return records.rows() + cut_short


def _first_lines(file: File, options: ReadOptions) -> list[str]:
    lines, size = [], 0
    for line in islice(file.lines(), header.ROWS_TO_JUDGE + (options.header_row or 0)):
        lines.append(line[:_CHARACTERS_TO_JUDGE])
        lines[-1] += "\n" * (lines[-1][-1] not in "\r\n")
        size += len(line)
        if size > _CHARACTERS_TO_JUDGE and len(lines) > (options.header_row or 0) + 4:
            break
    return lines


def _find_dialect(lines: list[str], options: ReadOptions, usual: str) -> Dialect:
    """The dialect under which the text column has a name and the rows are most alike."""

    def score(dialect: Dialect) -> tuple[bool, float, bool, int]:
        rows = _preview(dialect, lines)
        named = header.row_naming_texts(rows, options)
        width, share = _usual_width(rows)
        splits_header = named is not None and len(rows[named]) > 1
        if named is not None and not splits_header:  # a single column, or a title
            width, share = (width, share) if share > 0.9 and width > 2 else (1, 0)
        fit = share if width > 1 and share > 0.5 else 0
        return splits_header, round(fit, 1), dialect.delimiter == usual, width

    hint = _EXCEL_HINT.fullmatch(lines[0]) if lines else None
    delimiters = options.delimiter or (hint[1] if hint else _DELIMITERS)
    dialect = max(map(Dialect, delimiters), key=score)
    rows = _preview(dialect, lines)
    is_padded = any(cell[:1] == " " for row in rows[:1] for cell in row)
    with suppress(InputError, IndexError):  # a doubtful header is reported when it is read
        titles = rows[max(header.find_header(rows, options, "") - 1, 0)][1:]
        is_padded = bool(titles) and all(title[:1] == " " for title in titles)
    return dialect._replace(is_padded=is_padded)


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The most common number of cells, and the share of the rows that have it."""
    widths = Counter(len(row) for row in rows if row)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    return width, count / max(widths.total(), 1)


def _style(file: File, lines: list[str], dialect: Dialect) -> FileStyle:
    # Excel uses semicolons where the decimal mark is a comma, and there reads 0.853 as 853.
    decimal_points = re.search(r"(?m)(^|;)-?\d+\.(\d\d?|\d{4,})(;|\r?$)", "".join(lines))
    return FileStyle(
        delimiter=dialect.delimiter if dialect.delimiter in ";|" else ",",
        byte_order_mark=file.is_from_windows,
        decimal_comma=dialect.delimiter == ";" and not decimal_points,
        line_end="\r\n" if lines and lines[0].endswith("\r\n") else "\n",
    )
