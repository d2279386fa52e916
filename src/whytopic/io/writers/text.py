"""CSV, TSV, JSON Lines and JSON, always in UTF-8."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import polars as pl

from whytopic.io.formulas import guard
from whytopic.io.source import Style
from whytopic.io.values import map_columns, to_json
from whytopic.io.writers.cells import Write, as_json, flat, without_objects


@contextmanager
def delimited(stream: BinaryIO, style: Style) -> Iterator[Write]:
    started = False

    def write_rows(frame: pl.DataFrame) -> None:
        rows = map_columns(frame, guard).write_csv(
            include_header=False,
            separator=style.delimiter,
            line_terminator=style.line_end,
            decimal_comma=style.decimal_comma,
        )
        stream.write(rows.encode())

    def write(frame: pl.DataFrame) -> None:
        nonlocal started
        if not started:
            stream.write(codecs.BOM_UTF8 if style.byte_order_mark else b"")
            write_rows(pl.DataFrame({name: [name] for name in frame.columns}))
            started = True
        write_rows(map_columns(frame, _for_csv))

    yield write


@contextmanager
def json_lines(stream: BinaryIO) -> Iterator[Write]:
    def write(frame: pl.DataFrame) -> None:
        if frame.height:
            _write_all(stream, _objects(frame, between="\n") + "\n")
            stream.flush()

    yield write


@contextmanager
def json_list(stream: BinaryIO) -> Iterator[Write]:
    lead = "\n"

    def write(frame: pl.DataFrame) -> None:
        nonlocal lead
        if frame.height:
            _write_all(stream, lead + _objects(frame, between=",\n"))
            lead = ",\n"

    stream.write(b"[")
    yield write
    stream.write(b"\n]\n")


def _write_all(stream: BinaryIO, text: str) -> None:
    remaining = memoryview(text.encode())
    while remaining:  # an unbuffered pipe may take only a part
        remaining = remaining[stream.write(remaining) :]


def _objects(frame: pl.DataFrame, between: str) -> str:
    members = [pl.lit(to_json(c.name) + ":") + pl.lit(c) for c in map_columns(frame, as_json)]
    objects = "{" + pl.concat_str(members, separator=",") + "}"
    return str(pl.select(objects.str.join(between)).item())


def _for_csv(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Duration:
        return column.dt.to_string("iso")
    if column.dtype == pl.Time:
        return column.dt.to_string("%H:%M:%S%.f")
    if isinstance(column.dtype, pl.Datetime):
        return column.dt.to_string("%Y-%m-%d %H:%M:%S%.f" + "%:z" * bool(column.dtype.time_zone))
    return flat(without_objects(column))
