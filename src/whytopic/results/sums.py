"""The sums from which shares and their precision follow, with weights and with passages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.results.intervals import ratio
from whytopic.results.table import Results


@dataclass(frozen=True, eq=False)
class Sums:
    """Weighted sums, with a row for each cell of texts. Those of several cells add up.

    A source is one independent observation: a text with all its passages, or a respondent.
    """

    hits: Array  # cells by topics
    weight: Array  # a column, as are the next two
    row_squares: Array  # of each row's weight
    source_squares: Array  # of each source's weight
    hit_squares: Array  # of each source's hits
    products: Array  # of each source's hits and its weight

    @classmethod
    def of(cls, results: Results, cells: Array, size: int, marks: csr_array, pieces: Array) -> Self:
        """`cells` has a number below `size` for each row, and `marks` is rows by topics.

        `pieces` says how many passages each row's marks are the mean of.
        """
        weights, rows = weights_of(results), np.arange(len(cells))
        hits, source_weights, source_cells = marks * weights[:, None], weights, cells
        if "source" in results.variables.columns:
            keys = results.variables.select("source", cell=cells).to_struct()
            sources = keys.rank("dense").to_numpy().astype(np.int64) - 1
            members = csr_array((np.ones(len(rows)), (sources, rows)))
            hits, source_weights = members @ hits, members @ weights
            source_cells = np.zeros(len(source_weights), int)
            source_cells[sources] = cells
        hits = hits.tocoo()
        at, width = source_cells[hits.row] * marks.shape[1] + hits.col, marks.shape[1]

        def by_topic(values: Array) -> Array:
            return np.bincount(at, values, size * width).reshape(size, width)

        return cls(
            by_topic(hits.data),
            np.bincount(cells, weights, size)[:, None],
            np.bincount(cells, weights**2 / pieces, size)[:, None],
            np.bincount(source_cells, source_weights**2, size)[:, None],
            by_topic(hits.data**2),
            by_topic(hits.data * source_weights[hits.row]),
        )

    def map(self, function: Callable[[Array], Array]) -> Self:
        """The sums for other cells, which the function makes by taking or adding rows."""
        return type(self)(*map(function, vars(self).values()))

    @property
    def shares(self) -> Array:
        return ratio(self.hits, self.weight).clip(0, 1)

    def sizes(self, tail: float) -> Array:
        """Each share's effective sample size, from its own cell's clustered variance.

        A few sources may agree by chance. So a topic's design effect is no less than the mean of
        all topics', and what passages add counts for less the fewer the sources are (Korn and
        Graubard 1998).
        """
        shares, squared = self.shares, self.weight**2
        spread = shares * (1 - shares)
        residuals = self.hit_squares - 2 * shares * self.products + shares**2 * self.source_squares
        variance = ratio(residuals, squared)
        rows, sources = ratio(squared, self.row_squares), ratio(squared, self.source_squares)
        usual = ratio(spread.sum(axis=1)[:, None], variance.sum(axis=1)[:, None], sources)
        sizes = np.minimum(ratio(spread, variance, np.inf), np.minimum(usual, rows))
        freedom = np.maximum(sources - 1, 0.1)
        trust = (ndtri(tail) / stdtrit(freedom, tail)) ** 2 * ratio(freedom, sources)
        return np.asarray(sizes - np.maximum(sizes - sources, 0) * (1 - trust))


def weights_of(results: Results) -> Array:
    """Each text's survey weight, scaled to a mean of 1."""
    weights = results.variables.get_column("weight", default=None)
    if weights is None:
        return np.ones(len(results))
    values = weights.cast(pl.Float64).to_numpy()
    if len(values) and not values.any():
        raise InputError("All the weights are 0 or blank. Check the column of weights.")
    return np.asarray(values / values.mean())
