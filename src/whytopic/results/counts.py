"""Count each topic's texts. A text counts once for each of its topics.

Shares are of the answers: the texts that are neither blank nor a non-answer.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.results.checked_sample import CheckedSample
from whytopic.results.codebook import NO_TOPIC, Codebook
from whytopic.results.intervals import Estimates, exact, ratio, tail_of
from whytopic.results.long_texts import passage_marks
from whytopic.results.sums import Sums
from whytopic.results.table import Results
from whytopic.text.tokenizer import BLANK, NON_ANSWER

NO_ANSWER = BLANK, NON_ANSWER  # the reasons for which a skipped text is left out of shares
TAIL = tail_of(0.95)

_MOST_CELLS = 5_000_000


def is_answer(results: Results) -> Array:
    return ~results.by_text["skipped"].is_in(NO_ANSWER).fill_null(False).to_numpy()


def without_topic(results: Results) -> Results:
    """The results with one topic, which the texts that had none have."""
    has_none = pl.col("topic") == NO_TOPIC
    table = results.by_text.with_columns(topic=pl.when(has_none).then(0).otherwise(NO_TOPIC))
    variables = results.variables.drop("checked", strict=False)
    if "parts" in variables.columns:
        rest = (1 - pl.col("parts").list.sum()).clip(0)
        variables = variables.with_columns(
            parts=pl.when(rest.is_not_null()).then(pl.concat_list(rest))
        )
    return Results(Codebook({0: f"no {results.codebook.noun}"}), table, variables)


def topic_counts(results: Results) -> pl.DataFrame:
    """A row for each topic, largest first: topic, name, count, and share of the answers."""
    return Crosstab.whole(results).ranked().select("topic", "name", "count", "share")


@dataclass(frozen=True, eq=False)
class Crosstab:
    """A contingency table of keys, such as periods or groups, by topics."""

    keys: pl.Series
    names: dict[int, str]  # of the topics, by id
    counts: Array  # keys by topics
    totals: Array  # each key's answers, those with no topic too
    responses: Array  # the same, with the passages of one text as one
    unanswered: Array  # each key's blanks and non-answers
    sums: Sums
    corrected: Estimates | None  # the true shares, where some rows are checked

    @classmethod
    def of(
        cls,
        results: Results,
        column: pl.Series,
        keys: pl.Series,
        *,
        by_passage: bool = False,
        tail: float = TAIL,
    ) -> Self:
        """Count the texts whose value in `column` is one of the `keys`.

        With `by_passage`, a long text adds to each topic's share by its part on that topic.
        """
        names, size = results.codebook.names, len(keys) + 1  # the last cell has the other texts
        if len(keys) * len(names) > _MOST_CELLS:
            raise InputError(
                f"There are {len(keys):,} {keys.name}s, too many to compare. Use broader ones."
            )
        numbered = keys.cast(column.dtype).to_frame("key").with_row_index("number")
        joined = column.to_frame("key").join(
            numbered, "key", "left", nulls_equal=True, maintain_order="left"
        )
        numbers = joined["number"].fill_null(len(keys)).to_numpy().astype(np.int64)
        answered, (rows, topics) = is_answer(results), results.pairs()
        cells = np.where(answered, numbers, len(keys))
        counts = np.bincount(cells[rows] * len(names) + topics, None, size * len(names))
        marks = csr_array((np.ones(len(rows)), (rows, topics)), (len(results), len(names)))
        pieces, corrected = np.ones(len(results)), None
        if by_passage:
            marks, pieces = passage_marks(results, marks)
        elif "checked" in results.variables.columns:
            sample = CheckedSample.of(results, np.where(answered, numbers, -1), size)
            corrected = Estimates(*(figure[:-1] for figure in sample.shares(tail)))
        return cls(
            keys,
            names,
            counts.reshape(size, -1)[:-1],
            np.bincount(cells, None, size)[:-1],
            np.bincount(cells[_starts_text(results)], None, size)[:-1],
            np.bincount(numbers[~answered], None, size)[:-1],
            Sums.of(results, cells, size, marks, pieces).map(lambda sums: sums[:-1]),
            corrected,
        )

    @classmethod
    def whole(cls, results: Results, tail: float = TAIL) -> Self:
        """All the texts under one key."""
        zeros = pl.repeat(0, len(results), eager=True)
        return cls.of(results, zeros, pl.Series("all", [0]), tail=tail)

    def regrouped(self, keys: pl.Series, function: Callable[[Array], Array]) -> Self:
        """The table for other keys, whose rows the function makes by taking or adding these."""
        sums, corrected = self.sums.map(function), None
        if self.corrected:
            totals = (function(self.sums.weight * figure) for figure in self.corrected)
            corrected = Estimates(*(ratio(total, sums.weight) for total in totals))
        names = "counts", "totals", "responses", "unanswered"
        counted: dict[str, Any] = {name: function(getattr(self, name)) for name in names}
        return replace(self, keys=keys, sums=sums, corrected=corrected, **counted)

    @property
    def shares(self) -> Array:
        """The model's own, weighted where the results have weights."""
        return self.sums.shares

    @property
    def design_effects(self) -> Array:
        """By how much each count overstates the evidence, through weights or passages."""
        return ratio(self.totals[:, None], self.sums.sizes(TAIL), 1)

    @property
    def response_rates(self) -> Array:
        return ratio(self.responses, self.responses + self.unanswered)

    def counted(self) -> Estimates:
        """`shares`, with 95% intervals for the population that the texts are a sample of."""
        return exact(self.shares, self.sums.sizes(TAIL), TAIL)

    def quoted(self) -> Estimates:
        """The shares to show, with 95% intervals: corrected ones, where there are any."""
        own = self.counted()
        if not self.corrected:
            return own
        pairs = zip(own, self.corrected, strict=True)
        return Estimates(*(np.where(np.isnan(better), plain, better) for plain, better in pairs))

    def long(self) -> pl.DataFrame:
        """A row for every key and topic, so that a topic that is absent shows as 0."""
        topics = pl.DataFrame({"topic": list(self.names), "name": list(self.names.values())})
        cells = self.keys.to_frame().join(topics, how="cross", maintain_order="left_right")
        return cells.with_columns(count=self.counts.ravel(), share=self.shares.ravel())

    def ranked(self) -> pl.DataFrame:
        """The topics of a `whole` table, largest first, with any corrected share and interval."""
        added = zip(("estimate", "low", "high"), self.corrected or (), strict=False)
        table = self.long().with_columns(column_of(*pair) for pair in added)
        return table.drop("all").sort("share", "count", descending=True, maintain_order=True)


def _starts_text(results: Results) -> Array | slice:
    if "source" not in results.variables.columns:
        return slice(None)
    texts = results.variables.select(pl.col("^(source|question)$")).to_struct()
    return texts.is_first_distinct().to_numpy()


def column_of(name: str, cells: Array) -> pl.Series:
    """An array of keys by topics, in the order of `Crosstab.long`."""
    return pl.Series(name, cells.ravel(), nan_to_null=True)
