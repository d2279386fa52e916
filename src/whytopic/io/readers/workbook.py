"""One sheet of an xlsx workbook. Cells keep their types, and formulas give their saved values."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from typing import Any

import openpyxl

from whytopic.errors import InputError, Option
from whytopic.io import limits
from whytopic.io.columns import listed, name_key
from whytopic.io.files import File
from whytopic.io.options import ReadOptions
from whytopic.io.readers import header, office, records
from whytopic.io.readers.records import Record
from whytopic.io.table import FileStyle, Source

_LAST_ROW = 1_048_576
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005F|FFF[EF])_")  # what XML cannot hold, and "_" itself


def read(file: File, options: ReadOptions) -> Source:
    with (
        office.reporting_damage(file, "an xlsx workbook"),
        office.open_package(file) as stream,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and charts
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        return _read_sheet(_choose_sheet(book.worksheets, options, file.name), options, file.name)


def _choose_sheet(sheets: list[Any], options: ReadOptions, name: str) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record too few rows there
    titles = listed(sheet.title for sheet in sheets)
    if options.sheet is not None:
        wanted = str(options.sheet)
        matches = (
            [sheet for sheet in sheets if sheet.title == options.sheet]
            or [sheet for sheet in sheets if name_key(sheet.title) == name_key(wanted)]
            or [sheet for number, sheet in enumerate(sheets, 1) if str(number) == wanted]
        )
        if not matches:
            raise InputError(
                f"{name} has no sheet {wanted!r}. Give ", Option("sheet"), f" one of {titles}."
            )
        return matches[0]
    previews = {
        sheet: _preview(sheet, options) for sheet in sheets if sheet.sheet_state == "visible"
    }
    filled = [sheet for sheet, rows in previews.items() if any(map(header.extent, rows))]
    named = [s for s in filled if header.row_naming_texts(previews[s], options) is not None]
    tables = [sheet for sheet in filled if _is_table(previews[sheet])]
    suspects = named or tables or filled or sheets[:1]
    if len(suspects) > 1:
        raise InputError(
            f"{name} has several sheets of data. Choose one with ", Option("sheet"), f": {titles}."
        )
    return suspects[0]


def _is_table(rows: list[list[str]]) -> bool:
    """Whether a sheet holds a table, as opposed to a few lines of notes."""
    widths = [sum(map(bool, row)) for row in rows if any(row)]
    return len(widths) > 10 or sum(width > 1 for width in widths) > 1


def _preview(sheet: Any, options: ReadOptions) -> list[list[str]]:
    rows = sheet.iter_rows(values_only=True)
    return [
        ["" if cell is None else str(_value(cell)) for cell in row]
        for row in islice(rows, header.ROWS_TO_JUDGE + (options.header_row or 0))
    ]


def _read_sheet(sheet: Any, options: ReadOptions, name: str) -> Source:
    preview = _preview(sheet, options)
    header_row = header.find_header(preview, options, name)
    header.warn_if_unsure(preview, header_row if preview[header_row:] else 0, options, name)
    titles = preview[header_row - 1] if 0 < header_row <= len(preview) else []
    names = header.column_names(titles, limits.MAX_COLUMNS)
    used = {n for n, title in enumerate(titles) if title.strip()}
    number_formats: dict[str, str] = {}
    numbers: list[int] = []

    def rows() -> Iterator[Record]:
        for number, cells in islice(enumerate(sheet.iter_rows(), 1), header_row, _LAST_ROW):
            filled = {n: cell for n, cell in enumerate(cells) if cell.value not in (None, "")}
            for n, cell in filled.items():
                if cell.data_type in "nd" and names[n] not in number_formats:
                    number_formats[names[n]] = cell.number_format
            if any(str(cell.value).strip() for cell in filled.values()):
                used.update(filled)
                numbers.append(number)
                yield {names[n]: _value(cell.value) for n, cell in filled.items()}

    spool = records.Spool(rows())
    source = records.read(spool, name, [names[n] for n in sorted(used)])
    style = FileStyle(byte_order_mark=True, number_formats=number_formats)
    return replace(source, style=style, file_rows=numbers.copy)


def _value(value: Any) -> Any:
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    return value
