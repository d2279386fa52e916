"""Count each topic's texts. A text counts once for each of its topics, and shares are of texts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.results.table import Results

_MOST_CELLS = 5_000_000


def topic_counts(results: Results) -> pl.DataFrame:
    """A row for each topic, largest first: topic, name, count, and share of all the texts."""
    table = Crosstab.of(results, pl.repeat(0, len(results), eager=True), pl.Series("all", [0]))
    return table.long().drop("all").sort("count", descending=True, maintain_order=True)


@dataclass(frozen=True, eq=False)
class Crosstab:
    """A contingency table of keys, such as periods or groups, by topics."""

    keys: pl.Series
    names: dict[int, str]  # of the topics, by id
    counts: Array  # keys by topics
    totals: Array  # each key's texts, those with no topic too
    design_effects: Array | float = 1.0  # by which each topic's texts overstate the evidence

    @classmethod
    def of(cls, results: Results, column: pl.Series, keys: pl.Series) -> Self:
        """Count the texts whose value in `column` is one of the `keys`."""
        names = results.codebook.names
        if len(keys) * len(names) > _MOST_CELLS:
            raise InputError(
                f"There are {len(keys):,} {keys.name}s, too many to compare. Use broader ones."
            )
        numbered = keys.cast(column.dtype).to_frame("key").with_row_index("number")
        joined = column.to_frame("key").join(
            numbered, "key", "left", nulls_equal=True, maintain_order="left"
        )
        numbers = joined["number"].fill_null(len(keys)).to_numpy().astype(np.int64)
        rows, topics = results.pairs()
        cells = np.bincount(numbers[rows] * len(names) + topics, None, (len(keys) + 1) * len(names))
        totals = np.bincount(numbers, None, len(keys) + 1)
        table = cls(keys, names, cells.reshape(-1, len(names))[:-1], totals[:-1])
        return table._clustered(results) if "source" in results.variables.columns else table

    @property
    def shares(self) -> Array:
        return np.asarray(self.counts / np.maximum(self.totals, 1)[:, None])

    def _clustered(self, results: Results) -> Self:
        """This table with design effects (Kish), for rows that are passages of `source` texts.

        One long text on a subject is a single observation, however many passages it has.
        """
        sources = results.variables["source"].rank("dense").to_numpy().astype(np.int64) - 1
        passages, topics = results.pairs()
        sizes, shape = np.bincount(sources), (sources.max() + 1, len(self.names))
        counts = csr_array((np.ones(len(topics)), (sources[passages], topics)), shape)
        shares = counts.sum(axis=0) / len(results)
        squares = counts.power(2).sum(axis=0) - 2 * shares * (sizes @ counts)
        squares += shares**2 * (sizes @ sizes)
        effects = squares / np.maximum(len(results) * shares * (1 - shares), 1e-9)
        return replace(self, design_effects=np.maximum(effects, 1))

    def long(self) -> pl.DataFrame:
        """A row for every key and topic, so that a topic that is absent shows as 0."""
        topics = pl.DataFrame({"topic": list(self.names), "name": list(self.names.values())})
        cells = self.keys.to_frame().join(topics, how="cross", maintain_order="left_right")
        return cells.with_columns(count=self.counts.ravel(), share=self.shares.ravel())
