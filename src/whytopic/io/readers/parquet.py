"""A Parquet file, or a folder of them such as Spark and Ray write."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import polars as pl

from whytopic.errors import InputError
from whytopic.io import limits
from whytopic.io.files import File
from whytopic.io.source import Source

_FIRST_READ_ROWS = 1000
_READ_BYTES = 32_000_000


def read_file(file: File) -> Source:
    source = _read({file.name: _scan(file.unpacked_path)}, file.name)

    def batches(keep_alive: File = file) -> Iterator[pl.DataFrame]:  # it owns any temporary copy
        yield from source.batches()

    return replace(source, batches=batches)


def read_folder(folder: Path, paths: Sequence[Path]) -> Source:
    scans = {}
    for path in paths:
        # Folders named like year=2024 hold a column that is not in the files.
        partitions = (part.partition("=") for part in path.relative_to(folder).parent.parts)
        with _reporting_damage(str(path)):
            stored = _scan(path).collect_schema()
        scans[str(path)] = _scan(path).with_columns(
            pl.lit(unquote(value)).alias(key)
            for key, equals, value in partitions
            if equals and key not in stored
        )
    return _read(scans, str(folder))


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False, hive_partitioning=False)


def _read(scans: dict[str, pl.LazyFrame], name: str) -> Source:
    counts, empties = {}, []
    for member, scan in scans.items():
        with _reporting_damage(member):
            counts[member] = scan.select(pl.len()).collect().item()
            empties.append(pl.DataFrame(schema=scan.collect_schema()))
    try:
        empty = pl.concat(empties, how="diagonal_relaxed")
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f"The files in {name} give a column types that do not mix. Pass them one at a time."
        ) from error
    limits.check_column_count(name, empty.width)

    def batches() -> Iterator[pl.DataFrame]:
        for member, scan in scans.items():
            with _reporting_damage(member):
                for batch in _slices(scan, counts[member]):
                    yield pl.concat([empty, batch], how="diagonal_relaxed")

    return Source(empty.columns, sum(counts.values()), batches)


def _slices(scan: pl.LazyFrame, count: int) -> Iterator[pl.DataFrame]:
    """Read on demand, sizing each slice by the rows before it."""
    start, rows = 0, _FIRST_READ_ROWS
    while start < count:
        part = scan.slice(start, rows).collect()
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
