"""The results for a stream of texts, and as many of the texts as a report needs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, islice
from typing import Self

import numpy as np
import polars as pl

from whytopic import progress
from whytopic.coding import Coding
from whytopic.io.limits import SAMPLE_BYTES
from whytopic.predictor import Predictor
from whytopic.results.axes import as_variable
from whytopic.results.known import MODEL
from whytopic.results.sides import SENTIMENTS
from whytopic.results.table import Results

MOST_TEXTS = 5_000
_OF_EACH_TOPIC = 5  # in the sample, however small the topic is


class Gathered:
    """Every row's results, and a stratified sample of the texts. Read it once all are added."""

    def __init__(self, model: Predictor, file_rows: Callable[[], Sequence[int]] | None = None):
        self.model = model
        self.file_rows = file_rows  # `Table.file_rows`
        self.total = 0
        self.texts: dict[int, str] = {}  # by row; any number of the first is a fair sample too
        self.ids: dict[int, str | None] = {}  # of the same rows, where the texts have ids
        self._parts: list[Results] = []
        self._lines = pl.DataFrame()  # a line for each topic of each sampled row
        self._random = np.random.default_rng(0)

    @classmethod
    def of(cls, coding: Coding) -> Self:
        """Go through a whole table."""
        gathered = cls(coding.model, coding.table.file_rows)
        for batch, results in coding.batches():
            progress.report("Counting the texts", gathered.total, coding.table.count())
            gathered.add_batch(coding, batch, results)
        return gathered

    @cached_property
    def results(self) -> Results:
        return Results.concat(self._parts)

    @cached_property
    def sample(self) -> Results:
        """The results for `texts`, in their order."""
        return self.results.take(list(self.texts))

    def add_batch(self, coding: Coding, batch: pl.DataFrame, results: Results) -> None:
        column = coding.axes and coding.axes.id_column
        ids = as_variable("id", batch[column]) if column else None
        self.add(coding.table.text_series(batch), results, ids)

    def add(self, texts: pl.Series | list[str], results: Results, ids: pl.Series | None) -> None:
        """Take the next rows."""
        first, keys = self.total, self._random.random(len(results))
        lines = results.by_topic.select(
            "row", topic=_strata(results), is_own=pl.col("decided_by") == MODEL
        )
        lines = lines.with_columns(pl.col("row") + first, key=keys[lines["row"].to_numpy()])
        self._lines = _stratified_sample(self._lines, self._with_a_chance(lines))
        rows = self._lines["row"].unique(maintain_order=True).to_list()
        kept = [self.texts[row] if row < first else texts[row - first] or "" for row in rows]
        fitting = sum(start < SAMPLE_BYTES for start in accumulate(map(len, kept), initial=0))
        self.texts = dict(islice(zip(rows, kept, strict=True), fitting))
        self._lines = self._lines.filter(pl.col("row").is_in(list(self.texts)))
        if ids is not None:
            self.ids = {at: self.ids[at] if at < first else ids[at - first] for at in self.texts}
        self._parts.append(replace(results, ranking=None))
        self.total += len(results)

    def _with_a_chance(self, lines: pl.DataFrame) -> pl.DataFrame:
        """The new rows that may displace one of a full sample. Sorting all of them is slow."""
        if len(self.texts) < MOST_TEXTS:
            return lines
        last = pl.col("key").bottom_k(_OF_EACH_TOPIC).max()
        full = (
            self._lines.group_by("topic")
            .agg(last, pl.len())
            .filter(pl.col("len") >= _OF_EACH_TOPIC)
        )
        limit = pl.col("topic").replace_strict(full["topic"], full["key"], default=1.0)
        may_enter = ~pl.col("is_own") | (pl.col("key") < limit.clip(self._lines["key"][-1]))
        return lines.join(lines.filter(may_enter), "row", "semi", maintain_order="left")


def _strata(results: Results) -> pl.Expr:
    """With sentiment, each topic has a few texts of each, so that a rare complaint has quotes."""
    if "sentiment" not in results.table.columns:
        return pl.col("topic")
    return pl.col("topic") * len(SENTIMENTS) + pl.col("sentiment").to_physical().fill_null(0)


def _stratified_sample(*parts: pl.DataFrame) -> pl.DataFrame:
    """The given answers, then a few texts of each topic, then the rest at random."""
    lines = pl.concat(part for part in parts if part.width).sort("key", maintain_order=True)
    ranked = lines.with_columns(rank=pl.int_range(pl.len()).over("topic"))
    firsts = ranked.filter(pl.col("rank") < _OF_EACH_TOPIC).group_by("row").agg(pl.min("rank"))
    rank = pl.col("row").replace_strict(firsts["row"], firsts["rank"], default=_OF_EACH_TOPIC)
    lines = lines.sort("is_own", rank, maintain_order=True)
    return lines.filter(pl.col("row").rle_id() < MOST_TEXTS)
