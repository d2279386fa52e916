"""A bounded, stratified sample of texts with their results, for examples and quotes."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.io.limits import SAMPLE_BYTES
from whytopic.results.known import MODEL
from whytopic.results.sides import SENTIMENTS
from whytopic.results.table import Results

MOST_TEXTS = 5_000
_OF_EACH_TOPIC = 5  # in the sample, however small the topic is

Cells = pl.Series | Sequence[Any]


class Rows(NamedTuple):
    """Some of a table's rows."""

    numbers: Array  # their indices in the table
    keys: Array  # random; the lowest are sampled
    texts: Cells
    ids: Cells | None
    results: Results

    @classmethod
    def of(cls, first_row: int, texts: Cells, results: Results, ids: Cells | None = None) -> Self:
        """Consecutive rows. A row has the same key however the table is cut up."""
        keys = np.random.Generator(np.random.PCG64(0).advance(first_row)).random(len(results))
        return cls(first_row + np.arange(len(results)), keys, texts, ids, results)

    @classmethod
    def joining(cls, parts: Sequence["Rows"]) -> Self:
        numbers, keys, texts, ids, results = zip(*parts, strict=True)
        cells = [*chain(*texts)], None if ids[0] is None else [*chain(*ids)]
        return cls(np.concatenate(numbers), np.concatenate(keys), *cells, Results.concat(results))

    def take(self, at: Array) -> "Rows":
        """The cells become Python strings, since a column's would keep its batch in memory."""

        def taken(cells: Cells) -> list[Any]:
            return cells[at].to_list() if isinstance(cells, pl.Series) else [cells[n] for n in at]

        texts = [text or "" for text in taken(self.texts)]
        ids = None if self.ids is None else taken(self.ids)
        return Rows(self.numbers[at], self.keys[at], texts, ids, self.results.take(at))

    def lines(self) -> pl.DataFrame:
        """A line for each topic of each row.

        With sentiment, each of a topic's is a stratum, so that a rare complaint has quotes.
        """
        lines, stratum = self.results.by_topic, pl.col("topic")
        if "sentiment" in lines.columns:
            stratum = stratum * len(SENTIMENTS) + pl.col("sentiment").to_physical().fill_null(0)
        key = pl.Series(self.keys[lines["row"].to_numpy()])
        return lines.select("row", stratum=stratum, is_own=pl.col("decided_by") == MODEL, key=key)


class Sample:
    """The given answers, then a few texts of each topic, then the rest at random.

    It is the same in whatever order the rows come, and when samples of a table's parts are added.
    """

    def __init__(self, *parts: Rows) -> None:
        self._parts = list(parts)
        self._limits: dict[int, float] = {}  # by stratum, the keys that can no longer enter

    def add(self, rows: Rows) -> None:
        limit = pl.col("stratum").replace_strict(self._limits, default=1.0, return_dtype=pl.Float64)
        entering = rows.lines().filter(~pl.col("is_own") | (pl.col("key") < limit))
        self._parts.append(rows.take(np.unique(entering["row"].to_numpy())))
        texts = [*chain(*(part.texts for part in self._parts))]
        if len(texts) > 2 * MOST_TEXTS or sum(map(len, texts)) > 2 * SAMPLE_BYTES:
            self.rows()

    def absorb(self, other: "Sample") -> None:
        for rows in other._parts:
            self.add(rows)

    def rows(self) -> Rows:
        """The sample so far. Any number of its first rows is a fair sample too."""
        rows = Rows.joining(self._parts)
        lines = rows.lines().sort("key", maintain_order=True)
        ranked = lines.with_columns(rank=pl.int_range(pl.len()).over("stratum"))
        rank = pl.col("rank").min().over("row").clip(upper_bound=_OF_EACH_TOPIC)
        order = ranked.sort("is_own", rank, maintain_order=True)["row"]
        at = order.unique(maintain_order=True).to_numpy()[:MOST_TEXTS]
        if len(at) == MOST_TEXTS:
            lasts = ranked.filter(rank=_OF_EACH_TOPIC - 1)
            self._limits = dict(
                lasts.select("stratum", pl.col("key").clip(rows.keys[at[-1]])).rows()
            )
        starts = accumulate((len(rows.texts[row]) for row in at), initial=0)
        self._parts = [rows.take(at[: sum(start < SAMPLE_BYTES for start in starts)])]
        return self._parts[0]
