"""One sheet of an xlsx workbook. Cells keep their types, and formulas give their saved values."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from whytopic.io import limits
from whytopic.io.files import File, reporting_damage
from whytopic.io.options import ReadOptions
from whytopic.io.readers import header, office, records, sheets
from whytopic.io.readers.records import Record
from whytopic.io.readers.survey import Header
from whytopic.io.table import FileStyle, Source

Merged = dict[tuple[int, int], int]  # a cell's last row, by its first row and its column's index
_LAST_ROW = 1_048_576
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f]|005F|FFF[EF])_")  # what XML cannot hold, and "_" itself
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")


def read(file: File, options: ReadOptions) -> Source:
    with (
        reporting_damage(file.name, "an xlsx workbook"),
        office.open_package(file) as stream,
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and charts
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        previews = {sheet: _preview(sheet, options) for sheet in book.worksheets}
        sheet = sheets.choose(previews, options, file.name)
        found = header.read_header(previews[sheet], options, file.name)
        merged = {} if options.is_literal else _merged_down(sheet)
        return _read_sheet(sheet, found, merged, file.name)


def _preview(sheet: Any, options: ReadOptions) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs record too few rows there
    rows = sheet.iter_rows(values_only=True)
    return [
        ["" if cell is None else str(_value(cell)) for cell in row]
        for row in islice(rows, header.ROWS_TO_JUDGE + (options.header_row or 0))
    ]


def _read_sheet(sheet: Any, found: Header, merged: Merged, name: str) -> Source:
    names, aliases = header.column_names(found, limits.MAX_COLUMNS)
    used = {n for n, title in enumerate(found.titles) if title.strip()}
    number_formats: dict[str, str] = {}
    numbers: list[int] = []

    def rows() -> Iterator[Record]:
        held, above = {}, dict[int, Any]()
        for number, cells in islice(enumerate(sheet.iter_rows(), 1), found.last_row, _LAST_ROW):
            filled = {n: cell for n, cell in enumerate(cells) if cell.value not in (None, "")}
            for n, cell in filled.items():
                if cell.data_type in "nd" and names[n] not in number_formats:
                    number_formats[names[n]] = cell.number_format
                if (number, n) in merged:
                    held[n] = cell, merged[number, n]
            filled |= {n: cell for n, (cell, last_row) in held.items() if number <= last_row}
            # A row of the very same cells is only the lower part of a merged row.
            if any(str(cell.value).strip() for cell in filled.values()) and filled != above:
                used.update(above := filled)
                numbers.append(number)
                yield {names[n]: _value(cell.value) for n, cell in filled.items()}

    spool = records.Spool(rows())
    source = records.read(spool, name, [names[n] for n in sorted(used)])
    style = FileStyle(byte_order_mark=True, number_formats=number_formats)
    return replace(source, style=style, file_rows=numbers.copy, aliases=aliases)


def _merged_down(sheet: Any) -> Merged:
    ranges: list[Any] = []
    with sheet._get_source() as xml:  # openpyxl lists them only for a sheet that is all in memory
        block = b""
        while more := xml.read(limits.BATCH_BYTES):
            block = block[-100:] + more
            ranges += [range_boundaries(cells.decode()) for cells in _MERGED.findall(block)]
    return {(top, left - 1): bottom for left, top, _, bottom in ranges}


def _value(value: Any) -> Any:
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    return value
