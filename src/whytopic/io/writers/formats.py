"""Writers for CSV, TSV, JSON Lines, JSON (all UTF-8) and Parquet, and their cell conversions."""

import codecs
import io
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import polars as pl

from whytopic.errors import InputError
from whytopic.io.table import FileStyle
from whytopic.io.values import escape_formulas, map_columns, simplified, to_json, to_text

Write = Callable[[pl.DataFrame], None]


@contextmanager
def delimited(stream: BinaryIO, style: FileStyle) -> Iterator[Write]:
    started = False

    def write_rows(frame: pl.DataFrame) -> None:
        rows = io.BytesIO()  # given the file, Polars would hide the cause of a failed write
        map_columns(frame, escape_formulas).write_csv(
            rows,
            include_header=False,
            separator=style.delimiter,
            line_terminator=style.line_end,
            decimal_comma=style.decimal_comma,
        )
        stream.write(rows.getbuffer())

    def write(frame: pl.DataFrame) -> None:
        nonlocal started
        if not started:
            stream.write(codecs.BOM_UTF8 if style.byte_order_mark else b"")
            write_rows(pl.DataFrame({name: [name] for name in frame.columns}))
            started = True
        write_rows(map_columns(frame, _for_csv))

    yield write


@contextmanager
def json_rows(stream: BinaryIO, as_list: bool = False) -> Iterator[Write]:
    """JSON Lines, or a list with an object on each line."""
    lead, between = ("\n", ",\n") if as_list else ("", "\n")

    def write(frame: pl.DataFrame) -> None:
        nonlocal lead
        if frame.height:
            _write_all(stream, lead + _objects(frame, between) + ("" if as_list else "\n"))
            stream.flush()
            lead = between if as_list else ""

    _write_all(stream, "[" if as_list else "")
    yield write
    _write_all(stream, "\n]\n" if as_list else "")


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


@contextmanager
def parquet(stream: BinaryIO, scratch: Path) -> Iterator[Write]:
    """Write Parquet. Batches wait on disk, since Polars cannot append to a file."""
    with tempfile.TemporaryDirectory(prefix=".whytopic-", dir=scratch) as folder:
        parts: dict[Path, int] = {}  # with their numbers of rows

        def write(frame: pl.DataFrame) -> None:
            content = io.BytesIO()
            map_columns(frame, without_objects).write_parquet(content, compression="lz4")
            parts[part := Path(folder, f"{len(parts)}.parquet")] = frame.height
            part.write_bytes(content.getbuffer())

        yield write
        scans = [pl.scan_parquet(part, glob=False, hive_partitioning=False) for part in parts]
        try:
            whole = pl.concat([pl.LazyFrame(), *scans], how="diagonal_relaxed", parallel=False)
            whole.sink_parquet(stream, row_group_size=max([1, *parts.values()]))
        except (pl.exceptions.PolarsError, OSError) as error:
            raise InputError(
                f"Cannot write the Parquet file ({str(error).splitlines()[0]}). "
                "Check that the disk has room."
            ) from error


def without_objects(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Object:
        return pl.Series([to_text(value) for value in column.to_list()], dtype=pl.String)
    return column


def flat(column: pl.Series) -> pl.Series:
    """A column for a grid of cells."""
    if column.dtype.is_nested() or column.dtype == pl.Map:
        return as_json(column).set(column.is_null(), None)
    if column.dtype in (pl.Categorical, pl.Enum, pl.Null):
        return column.cast(pl.String)
    if column.dtype == pl.Binary:
        return pl.Series([v if v is None else simplified(v) for v in column], dtype=pl.String)
    if isinstance(column.dtype, pl.BaseExtension):
        return flat(column.ext.storage())
    return column


def as_json(column: pl.Series) -> pl.Series:
    """Each value's JSON spelling."""
    if column.dtype == pl.Object or re.search(r"Binary|Map\(|Extension\(", str(column.dtype)):
        return pl.Series([to_json(value) for value in column.to_list()], dtype=pl.String)
    objects = column.to_frame("v").to_struct().struct.json_encode()
    return objects.str.strip_prefix('{"v":').str.strip_suffix("}")
