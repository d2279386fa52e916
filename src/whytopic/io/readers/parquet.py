"""A Parquet file, or a folder of them such as Spark and Ray write."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from whytopic.errors import InputError
from whytopic.io import limits
from whytopic.io.files import File
from whytopic.io.table import Source

_FIRST_READ_ROWS = 1000
_READ_BYTES = 32_000_000


@dataclass(frozen=True)
class FileSlice:
    """A range of one file's rows. It pickles small, so it can be sent to a worker."""

    name: str
    path: Path
    partitions: dict[str, str]  # the columns that the names of its folders add
    rows: range
    layout: pl.DataFrame  # no rows, but the whole table's columns

    def batches(self) -> Iterator[pl.DataFrame]:
        with _reporting_damage(self.name):
            for batch in _slices(_scan(self.path, self.partitions), self.rows):
                yield pl.concat([self.layout, batch], how="diagonal_relaxed")


@dataclass(frozen=True)
class ParquetSource(Source):
    """A source whose files can also be read separately, in any order."""

    files: Sequence[FileSlice] = ()


def read_file(file: File) -> Source:
    source = _joined([_whole(file.name, file.unpacked_path)], file.name)

    def batches(keep_alive: File = file) -> Iterator[pl.DataFrame]:  # it owns any temporary copy
        yield from source.batches()

    return replace(source, batches=batches)


def read_folder(folder: Path, paths: Sequence[Path]) -> Source:
    files = [_whole(str(path), path, path.relative_to(folder).parent.parts) for path in paths]
    return _joined(files, str(folder))


def _whole(name: str, path: Path, folders: Sequence[str] = ()) -> FileSlice:
    with _reporting_damage(name):
        scan = _scan(path, {})
        stored, count = scan.collect_schema(), scan.select(pl.len()).collect().item()
    # Folders named like year=2024 hold a column that is not in the files.
    partitions = {
        key: unquote(value)
        for key, equals, value in (folder.partition("=") for folder in folders)
        if equals and key not in stored
    }
    layout = pl.DataFrame(schema={**stored, **dict.fromkeys(partitions, pl.String())})
    return FileSlice(name, path.absolute(), partitions, range(count), layout)


def _scan(path: Path, partitions: dict[str, str]) -> pl.LazyFrame:
    scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    return scan.with_columns(pl.lit(value).alias(key) for key, value in partitions.items())


def _joined(files: list[FileSlice], name: str) -> Source:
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


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(
            f"{name} is damaged or is not a Parquet file. Export it again, or pass --format."
        ) from error
