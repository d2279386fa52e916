"""Samples of a table's rows, bounded by bytes, that do not depend on how it is cut into batches."""

import io
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.drawing import Draw, draw_by_hash
from whytopic.io import limits
from whytopic.io.columns import text_series
from whytopic.io.values import map_columns

_MOST_HASHES = 4_000_000  # that are held at once
_TEXT_TYPES = (pl.String, pl.Object, pl.Binary, pl.Categorical, pl.List(pl.String))


class Drawn(NamedTuple):
    frame: pl.DataFrame
    rows: Array  # their indices in the table
    priorities: Array
    sizes: Array  # the bytes of their texts

    def take(self, at: Array) -> "Drawn":
        return Drawn(map_columns(self.frame[at], _copied), *(column[at] for column in self[1:]))


def hashed(columns: Iterable[pl.Series], count: int, start: int = 0) -> pl.DataFrame:
    """The `row` and `hash` of batches of texts. Of a very long table, only the lowest are kept."""
    highest, parts = min(2**64 * _MOST_HASHES // max(count, 1), 2**64 - 1), []
    for texts in columns:
        part = texts.fill_null("").hash().to_frame("hash").with_row_index("row", start)
        parts.append(part.filter(pl.col("hash") <= highest))
        start += len(texts)
    return pl.concat(parts)


def rows_by_text(hashes: pl.DataFrame, size: int, seed: int) -> Draw:
    """Ascending indices of rows whose texts are the same ones in any order of the table."""
    drawn = draw_by_hash(hashes["hash"].to_numpy(), size, seed)
    rows = hashes["row"].to_numpy()[drawn.rows].astype(np.int64)
    return Draw(rows, drawn.priorities).take(np.argsort(rows))


def draw(batches: Iterable[pl.DataFrame], wanted: Draw, start: int = 0) -> Iterator[Drawn]:
    """The rows at these ascending indices. The first batch starts at the index `start`."""
    for batch in batches:
        own = wanted.take(slice(*np.searchsorted(wanted.rows, [start, start + batch.height])))
        frame = batch[own.rows - start]
        yield Drawn(frame, *own, _sizes(frame))
        start += batch.height


def within_budget(parts: Iterable[Drawn]) -> Drawn:
    """The rows in order. Where they hold too much text, an even choice of those that fit.

    Rows are kept by priority up to the first that overflows. That one stays too, so that the rows
    kept from any part include those kept from the whole.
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
    frames, *columns = zip(*parts, strict=True)
    whole = Drawn(pl.concat(frames), *map(np.concatenate, columns))
    order = np.argsort(whole.priorities)
    kept = order[: np.searchsorted(whole.sizes[order].cumsum(), limits.SAMPLE_BYTES) + 1]
    return whole.take(kept[np.argsort(whole.rows[kept])])


def _sizes(frame: pl.DataFrame) -> Array:
    sizes = np.zeros(frame.height, np.int64)
    for column in frame:
        if column.dtype in _TEXT_TYPES:
            sizes += text_series(column).str.len_bytes().fill_null(0).to_numpy()
    return sizes


def _copied(column: pl.Series) -> pl.Series:
    """Strings that are only taken from a batch would keep all of it in memory."""
    if column.dtype == pl.Object:
        return column
    return pl.DataFrame.deserialize(io.BytesIO(column.to_frame().serialize())).to_series()
