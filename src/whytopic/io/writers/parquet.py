"""Parquet. Batches wait on disk until the types of all of them are known."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import polars as pl

from whytopic.errors import InputError
from whytopic.io.values import map_columns
from whytopic.io.writers.cells import Write, without_objects


@contextmanager
def parquet(stream: BinaryIO, scratch: Path) -> Iterator[Write]:
    with tempfile.TemporaryDirectory(prefix=".whytopic-", dir=scratch) as folder:
        parts: list[Path] = []
        empty, most_rows = pl.DataFrame(), 1

        def write(frame: pl.DataFrame) -> None:
            nonlocal empty, most_rows
            frame = map_columns(frame, without_objects)
            empty = pl.concat([empty, frame.clear()], how="diagonal_relaxed")
            most_rows = max(most_rows, frame.height)
            content = io.BytesIO()
            frame.write_parquet(content, compression="lz4")
            parts.append(Path(folder, f"{len(parts)}.parquet"))
            parts[-1].write_bytes(content.getbuffer())

        yield write
        scans = [pl.scan_parquet(part, glob=False, hive_partitioning=False) for part in parts]
        try:
            whole = pl.concat([empty.lazy(), *scans], how="diagonal_relaxed", parallel=False)
            whole.sink_parquet(stream, row_group_size=most_rows)
        except (pl.exceptions.PolarsError, OSError) as error:
            raise InputError(
                f"Cannot write the Parquet file ({str(error).splitlines()[0]}). "
                "Check that the disk has room."
            ) from error
