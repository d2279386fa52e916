"""The results for a stream of texts, and as many of the texts as a report needs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import polars as pl

from whytopic import progress
from whytopic.coding import Coding
from whytopic.predictor import Predictor
from whytopic.results.axes import as_variable
from whytopic.results.sample import Rows, Sample
from whytopic.results.table import Results


class Gathered:
    """Every row's results, and a stratified sample of the texts. Read it once all are added."""

    def __init__(self, model: Predictor, file_rows: Callable[[], Sequence[int]] | None = None):
        self.model = model
        self.file_rows = file_rows  # `Table.file_rows`
        self.total = 0
        self._parts: list[Results] = []
        self._sample = Sample()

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
    def sampled(self) -> Rows:
        return self._sample.rows()

    @cached_property
    def texts(self) -> dict[int, str]:
        """The sampled texts, by row."""
        return dict(zip(self.sampled.numbers.tolist(), self.sampled.texts, strict=True))

    @cached_property
    def ids(self) -> dict[int, str | None]:
        """Those of the same rows, where the texts have ids."""
        return dict(zip(self.texts, self.sampled.ids or (), strict=False))

    @property
    def sample(self) -> Results:
        """The results for `texts`, in their order."""
        return self.sampled.results

    def add_batch(self, coding: Coding, batch: pl.DataFrame, results: Results) -> None:
        column = coding.axes and coding.axes.id_column
        ids = as_variable("id", batch[column]) if column else None
        self.add(coding.table.text_series(batch), results, ids)

    def add(self, texts: pl.Series | list[str], results: Results, ids: pl.Series | None) -> None:
        """Take the next rows."""
        self._sample.add(Rows.of(self.total, texts, results, ids))
        self._parts.append(replace(results, ranking=None))
        self.total += len(results)
