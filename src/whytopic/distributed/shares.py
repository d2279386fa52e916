"""A table cut into shares, each a few seconds' work for one core."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from whytopic.errors import InputError
from whytopic.io.readers.parquet import Stretch
from whytopic.parallel import slices

SHARE_BYTES = 32_000_000  # on disk
SHARE_ROWS = 500_000


@dataclass(frozen=True)
class Share:
    rows: range  # in the whole table
    stretches: tuple[Stretch, ...]

    def batches(self) -> Iterator[pl.DataFrame]:
        for stretch in self.stretches:
            check_visible(stretch.path)
            yield from stretch.batches()


def divide(files: Iterable[Stretch]) -> list[Share]:
    """Cut large files and join small ones. Every row is in one share, and the order is kept."""
    groups: list[list[Stretch]] = []
    room = 0.0
    for file in files:
        if not file.rows:
            continue
        load = max(file.path.stat().st_size / SHARE_BYTES, len(file.rows) / SHARE_ROWS)
        parts = slices(len(file.rows), -(-len(file.rows) // (int(load) + 1)))
        for part in parts:
            if room < load / len(parts):
                groups.append([])
                room = 1
            groups[-1].append(replace(file, rows=file.rows[part]))
            room -= load / len(parts)
    shares, start = [], 0
    for group in groups:
        stop = start + sum(len(stretch.rows) for stretch in group)
        shares.append(Share(range(start, stop), tuple(group)))
        start = stop
    return shares


def check_visible(path: Path) -> None:
    if not path.exists():
        raise InputError(
            f"A Ray worker cannot see {path}. Keep the input and the output on storage that "
            "every machine mounts at the same path."
        )
