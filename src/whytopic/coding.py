"""`Coding`: a table's rows through a model, batch by batch. Every front does it this way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import polars as pl

from whytopic.io.table import Table
from whytopic.predictor import Predictor
from whytopic.results.axes import Axes
from whytopic.results.cells import Ids
from whytopic.results.codebook import Codebook
from whytopic.results.columns import Added, Columns
from whytopic.results.correction import with_checked
from whytopic.results.known import USER, KnownAnswers
from whytopic.results.long_texts import with_parts
from whytopic.results.sample import Rows, Sample
from whytopic.results.sentiment_counts import side_counts
from whytopic.results.sentiments import with_checked_sides
from whytopic.results.table import Results
from whytopic.results.totals import Totals
from whytopic.text.corpus import as_sequence
from whytopic.text.shared import shared

if TYPE_CHECKING:
    from whytopic.opinion.opinions import Opinions


@dataclass(frozen=True, eq=False)
class Coding:
    """All that decides a table's results, and the columns that are written for them."""

    model: Predictor
    table: Table
    columns: Columns = field(default_factory=Columns)
    known: KnownAnswers = field(default_factory=KnownAnswers)
    remembers: bool = True  # whether the model's own examples count as known too
    axes: Axes | None = None  # the columns that the results keep as variables
    checked: Mapping[int, Ids] | None = None  # the true topics of a random sample, by row
    codebook: Codebook | None = None  # a front's own ids for the model's topics
    opinions: "Opinions | None" = None  # how sentiment is read, if it is wanted
    checked_sides: Mapping[str, Mapping[int, Ids]] | None = None  # as `checked`, for each side

    def batches(self) -> Iterator[tuple[pl.DataFrame, Results]]:
        """Every batch of the table, with its results."""
        first_row = 0
        for batch in self.table.batches():
            yield batch, self.results(batch, first_row)
            first_row += len(batch)

    def results(self, batch: pl.DataFrame, first_row: int = 0) -> Results:
        texts = self.table.text_series(batch)
        read = shared(as_sequence(texts)) if self.opinions else texts
        results = self.model._predicted(read, self.columns.ranks)
        is_needed = self.remembers or self.checked is not None
        remembered = self.model._remembered(texts) if is_needed else {}
        examples = [row for row, given in remembered.items() if given.by == USER]
        if self.remembers:
            results = results.with_answers(remembered)
        if self.codebook:
            results = results.renumbered(self.codebook)
        if self.known:
            results = results.with_answers(self.known.of(texts.to_list(), first_row))
        if self.axes:
            results = results.with_variables(**self.axes.variables(batch))
            if self.axes.time_column:
                results = with_parts(results, texts, self.model.shares)
        if column := self.table.source.question_column:
            results = results.with_variables(question=batch[column])
        if self.opinions:
            results = self.opinions.added(self.model, results, read)
        if self.checked is not None:
            rows = range(first_row, first_row + len(batch))
            results = with_checked(results, list(map(self.checked.get, rows)), examples)
            if self.checked_sides:
                results = with_checked_sides(results, self.checked_sides, rows)
        return results

    def added(self, batch: pl.DataFrame, results: Results) -> Added:
        """The columns to write beside a batch. Every batch gets the same ones."""
        may_be_given = bool(self.known) or (self.remembers and self.model._has_examples)
        may_be_given |= bool(self.opinions and self.opinions.given)
        columns = replace(self.columns, decided_by=self.columns.decided_by or may_be_given)
        return columns.of(results, self.model.model.scorer, self.table.text_series(batch))

    def answer(self, batch: pl.DataFrame, first_row: int = 0) -> tuple[Added, Totals]:
        """What a worker that keeps no results hands back for a batch."""
        results = self.results(batch, first_row)
        return self.added(batch, results), self.totals(batch, results, first_row)

    def totals(self, batch: pl.DataFrame, results: Results, first_row: int) -> Totals:
        """Without axes, no row's results are kept, so sentiment is counted and sampled here."""
        if self.axes or not self.opinions:
            return Totals.of(results)
        rows = Rows.of(first_row, self.table.text_series(batch), results)
        return replace(Totals.of(results), sides=side_counts(results), sample=Sample(rows))
