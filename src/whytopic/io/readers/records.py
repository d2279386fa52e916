"""Rows that arrive as dictionaries of Python values, whose keys and types may differ."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import polars as pl

from whytopic.io import limits
from whytopic.io.files import temporary_path
from whytopic.io.table import Source, in_batches
from whytopic.io.values import kinds_of, to_series, type_for, without_surrogates

Record = dict[str, Any]
_BYTES_PER_CELL = 100
_MOST_CELLS = 2_000_000


def read(
    batches: Callable[[], Iterable[list[Record]]], name: str, keys: Iterable[str] = ()
) -> Source:
    """Go through the records once to learn every column and its type. `keys` come first."""
    kinds: dict[str, set[object]] = {key: set() for key in keys}
    count = 0
    for batch in batches():
        count += len(batch)
        present = dict.fromkeys(chain.from_iterable(batch))
        limits.check_column_count(name, len(kinds.keys() | present.keys()))
        for key in present:
            kinds.setdefault(key, set()).update(kinds_of([record.get(key) for record in batch]))
    types = {key: type_for(found) for key, found in kinds.items()}
    step = max(_MOST_CELLS // max(len(types), 1), 1)  # sparse records grow when filled out

    def frames() -> Iterator[pl.DataFrame]:
        for part in (b[at : at + step] for b in batches() for at in range(0, len(b), step)):
            columns = (to_series(k, [r.get(k) for r in part], dtype) for k, dtype in types.items())
            yield pl.DataFrame({column.name: column for column in columns})

    return Source(list(map(without_surrogates, types)), count, frames)


class Spool:
    """Records that are slow to parse, kept in a private temporary file for later passes."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._path = temporary_path(self)
        with self._path.open("wb") as stream:
            for batch in in_batches(records, size_of):
                pickle.dump(batch, stream)

    def __call__(self) -> Iterator[list[Record]]:
        with self._path.open("rb") as stream:
            while stream.peek(1):
                yield pickle.load(stream)


def size_of(record: Record) -> int:
    return sum(len(v) for v in record.values() if type(v) is str) + len(record) * _BYTES_PER_CELL
