"""Samples of a table's rows, bounded by bytes, that do not depend on how it is cut into batches."""

import io
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.io import limits
from whytopic.io.columns import text_series
from whytopic.io.values import map_columns

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # multiples of it spread evenly (Fibonacci hashing)
_TEXT_TYPES = (pl.String, pl.Object, pl.Binary, pl.Categorical, pl.List(pl.String))


class Drawn(NamedTuple):
    frame: pl.DataFrame
    rows: Array  # their indices in the table
    sizes: Array  # the bytes of their texts

    @property
    def priorities(self) -> Array:
        return self.rows.astype(np.uint64) * _GOLDEN_RATIO

    def take(self, at: Array) -> "Drawn":
        return Drawn(_detached(self.frame[at]), self.rows[at], self.sizes[at])


def stratified_rows(count: int, size: int, seed: int) -> Array:
    """One random index from each of `size` equal blocks."""
    size = min(size, count)
    edges = np.arange(size + 1) * count // max(size, 1)
    return np.asarray(np.random.default_rng(seed).integers(edges[:-1], edges[1:]))


def draw(batches: Iterable[pl.DataFrame], rows: Array, start: int = 0) -> Iterator[Drawn]:
    """The rows at these ascending indices. The first batch starts at the index `start`."""
    for batch in batches:
        first, last = np.searchsorted(rows, [start, start + batch.height])
        frame = batch[rows[first:last] - start]
        yield Drawn(frame, rows[first:last], _sizes(frame))
        start += batch.height


def within_budget(parts: Iterable[Drawn]) -> Drawn:
    """The rows in order. Where they hold too much text, an even choice of those that fit.

    Each index has a fixed priority, and rows are kept by priority up to the first that overflows.
    That one stays too, so that the rows kept from any part include those kept from the whole.
    """
    held: list[Drawn] = []
    size, last_priority = 0, np.iinfo(np.uint64).max
    for part in parts:
        held.append(part.take(np.flatnonzero(part.priorities <= last_priority)))
        size += held[-1].sizes.sum()
        if size > 1.5 * limits.SAMPLE_BYTES:
            held = [_trimmed(held)]
            size, last_priority = held[0].sizes.sum(), held[0].priorities.max()
    return _trimmed(held)


def _trimmed(parts: list[Drawn]) -> Drawn:
    frames, rows, sizes = zip(*parts, strict=True)
    whole = Drawn(pl.concat(frames), np.concatenate(rows), np.concatenate(sizes))
    order = np.argsort(whole.priorities)
    kept = order[: np.searchsorted(whole.sizes[order].cumsum(), limits.SAMPLE_BYTES) + 1]
    return whole.take(kept[np.argsort(whole.rows[kept])])


def _sizes(frame: pl.DataFrame) -> Array:
    sizes = np.zeros(frame.height, np.int64)
    for column in frame:
        if column.dtype in _TEXT_TYPES:
            sizes += text_series(column).str.len_bytes().fill_null(0).to_numpy()
    return sizes


def _detached(rows: pl.DataFrame) -> pl.DataFrame:
    """Copy rows, since strings taken from a batch would keep all of it in memory."""

    def copy(column: pl.Series) -> pl.Series:
        if column.dtype == pl.Object:
            return column
        return pl.DataFrame.deserialize(io.BytesIO(column.to_frame().serialize())).to_series()

    return map_columns(rows, copy)
