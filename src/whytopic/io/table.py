"""A table of texts on disk, read a batch at a time."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from whytopic.io.columns import choose_text_column, find_column, texts_in
from whytopic.io.source import Source
from whytopic.io.values import map_columns

_ROWS_TO_JUDGE = 2000


class Table:
    """The rows of a file or folder. Every batch has the same columns and types.

    Cells of CSV and text files are strings, so that 007 stays 007. A JSON or workbook column of
    nested or mixed values is a `pl.Object` column; `strings` reads any column as text.
    """

    def __init__(
        self,
        name: str,
        source: Source,
        text_columns: Sequence[str] = (),
        files: Sequence[os.stat_result] = (),
    ) -> None:
        self.name = name
        self.columns = source.columns
        self.is_email = source.is_email
        self.style = source.style
        self._source = source
        self._files = {(file.st_dev, file.st_ino) for file in files}
        self._named_text_columns = [self.column(name) for name in text_columns]

    @cached_property
    def text_columns(self) -> list[str]:
        """The columns that the user named, or else the one that plainly holds the texts."""
        return self._named_text_columns or [
            choose_text_column(next(self.batches()).head(_ROWS_TO_JUDGE), self.name)
        ]

    def column(self, name: str) -> str:
        """A column's real name, from its name in any case."""
        return find_column(name, self.columns, self.name)

    def count(self) -> int:
        return self._source.count

    def batches(self) -> Iterator[pl.DataFrame]:
        """Every row, in order, in bounded memory. Each call starts again."""
        return self._source.batches()

    def read(self) -> pl.DataFrame:
        return pl.concat(self.batches())

    def sample(self, n: int, seed: int = 0) -> pl.DataFrame:
        """One random row from each of `n` equal stretches of the file, in file order."""
        size = min(n, self.count())
        edges = np.arange(size + 1) * self.count() // max(size, 1)
        return self._pick(np.random.default_rng(seed).integers(edges[:-1], edges[1:]))

    def strings(self, batch: pl.DataFrame, column: str) -> list[str | None]:
        """One column's cells as text, whatever their type."""
        return texts_in(batch.get_column(self.column(column)))

    def texts(self, batch: pl.DataFrame) -> list[str | None]:
        """Each row's text, or None where it is empty. Several columns give a line each."""
        columns = [self.strings(batch, name) for name in self.text_columns]
        if len(columns) == 1:
            return [text or None for text in columns[0]]
        return ["\n".join(filter(None, parts)) or None for parts in zip(*columns, strict=True)]

    def is_read_from(self, path: Path) -> bool:
        """Whether `path` is one of this table's files, under any name."""
        try:
            file = path.expanduser().stat()
        except OSError:
            return False
        return (file.st_dev, file.st_ino) in self._files

    def _pick(self, rows: NDArray[np.int64]) -> pl.DataFrame:
        return self.read() if len(rows) == self.count() else picked(self.batches(), rows)


def picked(batches: Iterable[pl.DataFrame], rows: NDArray[np.int64]) -> pl.DataFrame:
    """The rows with these numbers, which ascend and count from the first batch."""
    parts, start = [], 0
    for batch in batches:
        first, last = np.searchsorted(rows, [start, start + batch.height])
        parts.append(_detached(batch[rows[first:last] - start]))
        start += batch.height
    return pl.concat(parts)


def _detached(rows: pl.DataFrame) -> pl.DataFrame:
    """A copy. Strings picked from a batch point into it, and would keep all of it in memory."""

    def copy(column: pl.Series) -> pl.Series:
        if column.dtype == pl.Object:
            return column
        return pl.DataFrame.deserialize(io.BytesIO(column.to_frame().serialize())).to_series()

    return map_columns(rows, copy)
