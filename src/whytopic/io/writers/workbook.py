"""An xlsx workbook. Strings are stored as strings, so none is run as a formula."""

import io
import math
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import DuplicateWorksheetName, FileCreateError, InvalidWorksheetName

from whytopic.errors import InputError
from whytopic.io.limits import MAX_COLUMNS
from whytopic.io.table import Table
from whytopic.io.values import map_columns, to_text
from whytopic.io.writers.formats import Write, flat, without_objects

MAX_ROWS = 1_048_575  # below the header
MAX_CELL_CHARACTERS = 32_767
_MAX_DIGITS = 15
_TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_SHARE_COLUMN = re.compile(
    r"(?s:.*: |corrected_)?(share|net|estimate|others|before|after|change|difference|low|high)"
    r"(_within)?"
)
_REMEDY = "Write .csv, .jsonl or .parquet instead."


def check_fit(table: Table) -> None:
    """Refuse, before the long work, a table that a sheet cannot hold."""
    _check_size(table.count(), len(table.columns))
    rows_above = 0
    for batch in table.batches():
        _check_cells(batch, rows_above)
        rows_above += batch.height


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise InputError(
            f"A sheet holds at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns. {_REMEDY}"
        )


def _check_cells(frame: pl.DataFrame, rows_above: int) -> None:
    for column in map_columns(frame, lambda column: flat(without_objects(column))):
        if column.dtype == pl.String:
            cells = column.alias("cells").str  # Excel counts in UTF-16, where an emoji is two
            lengths = cells.len_chars() + cells.count_matches("[\U00010000-\U0010ffff]")
            too_long = (lengths > MAX_CELL_CHARACTERS).arg_true()
            if len(too_long):
                raise InputError(
                    f"{column.name!r} in row {rows_above + too_long[0] + 1} has more than the "
                    f"{MAX_CELL_CHARACTERS:,} characters that an xlsx cell holds (an emoji "
                    f"counts as two). {_REMEDY}"
                )


@contextmanager
def workbook(
    stream: BinaryIO, number_formats: Mapping[str, str], tables: Mapping[str, pl.DataFrame]
) -> Iterator[Write]:
    """A sheet of any rows, then one for each of the `tables` there when the block ends."""
    with tempfile.TemporaryDirectory(prefix="whytopic-") as folder, ExitStack() as stack:
        settings = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        packed = io.BytesIO()  # zipfile seeks, which a gzip stream cannot
        book = xlsxwriter.Workbook(packed, settings)
        rows = cache(lambda: stack.enter_context(closing(_Sheet(book, None, number_formats))))
        try:
            yield lambda frame: rows().write(frame)
            for title, table in tables.items():
                shares = dict.fromkeys(filter(_SHARE_COLUMN.fullmatch, table.columns), "0.0%")
                sheet = stack.enter_context(closing(_Sheet(book, title, shares)))
                sheet.write(table)
                sheet.fit(table)
            book.close()
            stream.write(packed.getbuffer())
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError inside it
        except (DuplicateWorksheetName, InvalidWorksheetName) as error:
            raise InputError(f"{error} Give the table another title.") from error


class _Sheet:
    def __init__(self, book: Any, title: str | None, number_formats: Mapping[str, str]) -> None:
        self._sheet = book.add_worksheet(title)
        self._sheet.freeze_panes(1, 0)
        self._bold = book.add_format({"bold": True})
        self._format = cache(lambda code: code and book.add_format({"num_format": code}))
        self._number_formats = number_formats
        self._rows = 0

    def write(self, frame: pl.DataFrame) -> None:
        _check_size(self._rows + frame.height, frame.width)
        _check_cells(frame, self._rows)
        if not self._rows:
            self._sheet.set_column(0, frame.width - 1, 20)  # a date needs room to show at all
            for position, name in enumerate(frame.columns):
                self._write_text(0, position, name, self._bold)
        codes = [self._number_formats.get(name) for name in frame.columns]
        columns = [column.to_list() for column in map_columns(frame, _for_sheet)]
        for row in zip(*columns, strict=True):
            self._rows += 1
            for position, value in enumerate(row):
                if value is not None:
                    self._write_cell(position, value, codes[position])

    def fit(self, frame: pl.DataFrame) -> None:
        """Make each column as wide as its texts."""
        for position, column in enumerate(frame):
            texts = column.drop_nulls().head(1000) if column.dtype == pl.String else ()
            widest = max(map(len, [column.name, *texts]))
            self._sheet.set_column(position, position, min(max(widest + 2, 12), 60))

    def close(self) -> None:
        self._sheet.row_data_fh.close()

    def _write_cell(self, position: int, value: Any, code: str | None) -> None:
        is_time_code = code is not None and any(mark in code.lower() for mark in ("yy", "mm", "h:"))
        if isinstance(value, bool):
            self._sheet.write_boolean(self._rows, position, value)
        elif _fits_a_number_cell(value):
            style = self._format(None if is_time_code else code)
            self._sheet.write_number(self._rows, position, float(value), style)
        elif _fits_a_date_cell(value):
            style = self._format(code if is_time_code else _TIME_FORMATS[type(value)])
            self._sheet.write_datetime(self._rows, position, value, style)
        elif value == value:  # NaN is an empty cell
            self._write_text(self._rows, position, to_text(value) or "")

    def _write_text(self, row: int, position: int, text: str, style: Any = None) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy it as XML
            self._sheet.write_rich_string(row, position, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(row, position, text, style)


def _for_sheet(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Float32:  # widened directly, 0.1 would show as 0.100000001490116
        column = column.cast(pl.String).cast(pl.Float64)
    return flat(column)


def _fits_a_number_cell(value: Any) -> bool:
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= _MAX_DIGITS
    return isinstance(value, float) and math.isfinite(value)


def _fits_a_date_cell(value: Any) -> bool:
    """A workbook has no time zones, and no dates before 1900."""
    return (
        type(value) in _TIME_FORMATS
        and getattr(value, "tzinfo", None) is None
        and getattr(value, "year", 1901) > 1900
    )
