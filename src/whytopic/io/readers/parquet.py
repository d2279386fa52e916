"""A Parquet file, or a folder of them such as Spark and Ray write."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from whytopic.errors import InputError, require
from whytopic.io import limits
from whytopic.io.files import File, reporting_damage
from whytopic.io.table import Source
from whytopic.io.values import to_text

_FIRST_READ_ROWS = 100
_READ_BYTES = 32_000_000
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class FileSlice:
    """A range of one file's rows. It pickles small, so it can be sent to a worker."""

    name: str
    path: Path
    partitions: dict[str, str | None]  # the columns that the names of its folders add
    rows: range
    layout: pl.DataFrame  # no rows, but the whole table's columns
    schema: pl.Schema | None  # to read the file with; None if only PyArrow can read it

    def batches(self) -> Iterator[pl.DataFrame]:
        added = [pl.lit(value, pl.String).alias(key) for key, value in self.partitions.items()]
        with reporting_damage(self.name, "a Parquet file"):
            if self.schema is None:
                parts = _arrow_slices(self.path, self.rows)
            else:
                parts = _slices(_scan(self.path, self.schema), self.rows)
            for batch in parts:
                yield pl.concat([self.layout, batch.with_columns(added)], how="diagonal_relaxed")


@dataclass(frozen=True)
class ParquetSource(Source):
    """A source whose files can also be read separately, in any order."""

    files: Sequence[FileSlice] = ()
    owner: File | None = None  # of any temporary copy, which lasts as long as it does


def read_file(file: File) -> Source:
    return replace(_joined([_whole(file.name, file.unpacked_path)], file.name), owner=file)


def read_folder(folder: Path, paths: Sequence[Path]) -> Source:
    files = [_whole(str(path), path, path.relative_to(folder).parent.parts) for path in paths]
    return _joined(files, str(folder))


def _whole(name: str, path: Path, folders: Sequence[str] = ()) -> FileSlice:
    with reporting_damage(name, "a Parquet file"):
        if (schema := _schema(path)) is not None:
            stored, count = schema, _scan(path).select(pl.len()).collect().item()
        else:
            file = _open_in_arrow(path)
            stored = _from_arrow(file.schema_arrow.empty_table()).schema
            count = file.metadata.num_rows
    # Folders named like year=2024 hold a column that is not in the files.
    partitions = {
        key: None if value == _NULL_PARTITION else unquote(value)
        for key, equals, value in (folder.partition("=") for folder in folders)
        if equals and key not in stored
    }
    layout = pl.DataFrame(schema={**stored, **dict.fromkeys(partitions, pl.String())})
    return FileSlice(name, path.absolute(), partitions, range(count), layout, schema)


def _schema(path: Path) -> pl.Schema | None:
    """The types to read a file with, or None if it has decimals that are too wide for Polars."""
    try:
        schema = _scan(path).collect_schema()
        for position, (name, dtype) in enumerate(schema.items()):
            cells = _scan(path).select(pl.nth(position).alias("cells"))
            if "Decimal" in str(dtype):
                cells.head(1).collect()
            elif "'ns'" in str(dtype) and _overflows(cells):
                schema[name] = _in_microseconds(dtype)
    except pl.exceptions.PolarsError as error:
        if re.search("precision must be|decode Decimal", str(error)):
            return None
        raise
    return schema


def _overflows(cells: pl.LazyFrame) -> bool:
    """Polars reads INT96 as nanoseconds, whose last value stands for dates such as 9999-12-31."""
    numbers = pl.struct(pl.col("cells").to_physical()).struct.json_encode()  # at any depth
    return bool(cells.select(numbers.str.contains(str(2**63 - 1)).any()).collect().item())


def _in_microseconds(dtype: Any) -> Any:
    if isinstance(dtype, pl.List):
        return pl.List(_in_microseconds(dtype.inner))
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _in_microseconds(field.dtype) for field in dtype.fields})
    return pl.Datetime("us") if dtype == pl.Datetime("ns") else dtype


def _scan(path: Path, schema: pl.Schema | None = None) -> pl.LazyFrame:
    return pl.scan_parquet(path, schema=schema, glob=False, hive_partitioning=False)


def _open_in_arrow(path: Path) -> Any:
    return require("pyarrow.parquet", "arrow").ParquetFile(path, coerce_int96_timestamp_unit="us")


def _arrow_slices(path: Path, wanted: range) -> Iterator[pl.DataFrame]:
    start = 0
    for batch in _open_in_arrow(path).iter_batches(1000):
        if part := batch[max(wanted.start - start, 0) : max(wanted.stop - start, 0)]:
            yield _from_arrow(part)
        start += len(batch)


def _from_arrow(rows: Any) -> pl.DataFrame:
    """Arrow's rows, with the widest decimals as text."""
    columns = dict(zip(rows.column_names, rows.columns, strict=True))
    for name, cells in columns.items():
        if "decimal256" in str(cells.type):
            columns[name] = pl.Series(list(map(to_text, cells.to_pylist())), dtype=pl.String)
    return pl.DataFrame(columns)


def _joined(files: list[FileSlice], name: str) -> ParquetSource:
    try:
        layout = pl.concat([file.layout for file in files], how="diagonal_relaxed")
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f"The files in {name} give a column types that do not mix. Pass them one at a time."
        ) from error
    limits.check_column_count(name, layout.width)
    files = [replace(file, layout=layout) for file in files]

    def batches() -> Iterator[pl.DataFrame]:
        for file in files:
            yield from file.batches()

    count = sum(len(file.rows) for file in files)
    return ParquetSource(layout.columns, count, batches, files=files)


def _slices(scan: pl.LazyFrame, wanted: range) -> Iterator[pl.DataFrame]:
    """Read on demand, sizing each slice by the rows before it."""
    start, rows = wanted.start, _FIRST_READ_ROWS
    while start < wanted.stop:
        part = scan.slice(start, min(rows, wanted.stop - start)).collect()
        start += rows
        row_bytes = int(part.estimated_size()) // max(part.height, 1) + 16 * part.width
        rows = max(_READ_BYTES // row_bytes, 1)
        yield from part.iter_slices(max(min(limits.BATCH_ROWS, limits.BATCH_BYTES // row_bytes), 1))
