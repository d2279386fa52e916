"""Apply a weight table to texts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import no_refcount
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored
from whytopic.text.tokenizer import Counts, Tokenizer

R = TypeVar("R")

_DAMPED = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)
_TEXTS_WORTH_A_HEAD = 500  # fewer are quicker with only the rows that they need


class Scores(NamedTuple):
    raw: Array  # texts by topics, or by columns before each topic takes its best
    has_evidence: Array  # for each text, whether any of its concepts has a weight


class Parts(NamedTuple):
    """One text's scores, taken apart."""

    concepts: Array
    contributions: Array  # concepts by columns
    columns: Array  # the score of each column
    scores: Scores


@stored("scorer", tokenizer="reader")
@dataclass(frozen=True, eq=False, repr=False)
class Scorer:
    tokenizer: Tokenizer
    table: WeightTable

    def __post_init__(self) -> None:
        if len(self.tokenizer.lexicon) != len(self.table):
            raise ValueError("its vocabulary and its weights differ in size")

    def map(self, finish: Callable[[Scores], R], texts: list[str]) -> list[R]:
        """Score chunk by chunk, keeping only what `finish` makes of each chunk's scores."""
        head = self._head(texts)

        def score(counts: Counts) -> R:
            columns, has_evidence = self._columns(self._values(counts), head)
            return finish(Scores(self.table.by_topic(columns), has_evidence))

        return self.tokenizer.map_counts(score, texts)

    def scores(self, texts: list[str]) -> Scores:
        chunks = self.map(lambda scores: scores, texts)
        return Scores(*(np.concatenate(part) for part in zip(*chunks, strict=True)))

    def best(self, texts: list[str]) -> Array:
        """Each text's best topic, or -1 where it has no evidence."""
        return np.concatenate(
            self.map(lambda scores: np.where(scores.has_evidence, scores.raw.argmax(1), -1), texts)
        )

    def strongest(self, texts: list[str], count: int) -> list[list[str]]:
        """For each text, the terms that add most to its best column."""
        terms, head = self.tokenizer.lexicon.terms, self._head(texts)

        def find(counts: Counts) -> list[list[str]]:
            values = self._values(counts)
            owners = np.repeat(np.arange(len(values.rows) - 1), np.diff(values.rows))
            columns = self._columns(values, head).raw.argmax(axis=1)[owners]
            concepts, places = np.unique(values.concepts, return_inverse=True)
            amounts = values.counts * self.table.rows(concepts)[places, columns]
            order = np.lexsort((-amounts, owners))
            places_in_text = np.arange(len(order)) - values.rows[owners]
            order = order[(places_in_text < count) & (amounts[order] > 0)]
            found: list[list[str]] = [[] for _ in values.rows[1:]]
            for owner, concept in zip(
                owners[order].tolist(), values.concepts[order].tolist(), strict=True
            ):
                found[owner].append(terms[concept])
            return found

        return [words for chunk in self.tokenizer.map_counts(find, texts) for words in chunk]

    def decompose(self, text: str) -> Parts:
        values = self._values(self.tokenizer.counts([text]))
        columns, has_evidence = self._columns(values, None)
        weights = self.table.rows(values.concepts).astype(np.float64)
        contributions = self.table.scale(values) * values.counts[:, None] * weights
        scores = Scores(self.table.by_topic(columns), has_evidence)
        return Parts(values.concepts, contributions, columns[0], scores)

    def _head(self, texts: list[str]) -> Array | None:
        return self.table.head if len(texts) >= _TEXTS_WORTH_A_HEAD else None

    def _values(self, counts: Counts) -> Counts:
        if self.table.sublinear:
            _damp(counts.counts)
        return counts

    def _columns(self, values: Counts, head: Array | None) -> Scores:
        table = self.table
        head = np.empty((0, len(table.column_topics)), np.float32) if head is None else head
        tail, places = head[:0], values
        if len(head) < len(table):
            beyond = values.concepts >= len(head)
            concepts, tail_rows = np.unique(values.concepts[beyond], return_inverse=True)
            tail, places = table.rows(concepts), values._replace(concepts=values.concepts.copy())
            places.concepts[beyond] = len(head) + tail_rows
        sums = np.zeros((len(values.rows) - 1, len(table.column_topics)), np.float32)
        scores = Scores(sums, np.zeros(len(sums), np.bool_))
        _score(places, head, tail, table.scale(values), table.baseline, scores)
        return scores


def sublinear(counts: Array) -> Array:
    damped: Array = counts.astype(np.float32)
    _damp(damped)
    return damped


@no_refcount
def _damp(counts: Array) -> None:
    """Turn each count into 1 + log(count)."""
    for entry, count in enumerate(counts):
        small = np.uint32(count)
        counts[entry] = _DAMPED[small] if small < len(_DAMPED) else 1 + np.log(count)


@no_refcount
def _score(
    values: Counts, head: Array, tail: Array, scales: Array, baseline: Array, out: Scores
) -> None:
    sums, has_evidence = out
    _add_rows(values, head, tail, sums)
    for text in range(len(sums)):
        for column in range(len(baseline)):
            has_evidence[text] |= sums[text, column] != 0
            scale = scales[text, min(column, scales.shape[1] - 1)]
            sums[text, column] = sums[text, column] * scale + baseline[column]


@no_refcount
def _add_rows(values: Counts, head: Array, tail: Array, sums: Array) -> None:
    for text in range(len(sums)):
        total = sums[text]
        for entry in range(np.uint64(values.rows[text]), np.uint64(values.rows[text + 1])):
            row, value = np.uint32(values.concepts[entry]), values.counts[entry]
            weights = head[row] if row < len(head) else tail[row - len(head)]
            for column in range(len(total)):
                total[column] += value * weights[column]
