"""The one scorer: a tokenizer and a weight table, applied to texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import no_refcount
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored
from whytopic.text.tokenizer import Counts, Tokenizer

R = TypeVar("R")

_SUBLINEAR = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)
_MIN_TEXTS_FOR_HEAD = 500  # fewer are quicker with only the rows that they need


@dataclass(frozen=True, eq=False)
class Scores:
    raw: Array  # texts by topics
    has_evidence: Array  # for each text, whether any of its concepts has a weight
    tf: Counts  # f(count), which the scores were computed from

    @cached_property
    def best(self) -> Array:
        """Each text's best topic, or -1 where it has no evidence."""
        return np.where(self.has_evidence, self.raw.argmax(axis=1), -1)


class Decomposition(NamedTuple):
    """One text's scores, as a contribution from each of its concepts."""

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

    def map(self, finish: Callable[[Scores], R], texts: Sequence[str]) -> list[R]:
        """Score chunk by chunk, keeping only what `finish` makes of each chunk's scores."""
        head = self._head(texts)

        def score(counts: Counts) -> R:
            scores = self._column_scores(counts, head)
            return finish(replace(scores, raw=self.table.by_topic(scores.raw)))

        return self.tokenizer.map_counts(score, texts)

    def scores(self, texts: Sequence[str]) -> Scores:
        chunks = self.map(lambda scores: (scores.raw, scores.has_evidence, scores.tf), texts)
        raw, has_evidence, tf = zip(*chunks, strict=True)
        return Scores(np.concatenate(raw), np.concatenate(has_evidence), Counts.stacked(tf))

    def best(self, texts: Sequence[str]) -> Array:
        """Each text's best topic, or -1 where it has no evidence."""
        return np.concatenate(self.map(lambda scores: scores.best, texts))

    def strongest(self, texts: Sequence[str], count: int) -> list[list[str]]:
        """For each text, the terms that add most to its best column."""
        terms, head = self.tokenizer.lexicon.terms, self._head(texts)

        def find(counts: Counts) -> list[list[str]]:
            raw, tf = self._column_scores(counts, head).raw, counts
            rows = np.repeat(np.arange(len(raw)), np.diff(tf.rows))
            concepts, inverse = np.unique(tf.concepts, return_inverse=True)
            amounts = tf.counts * self.table.rows(concepts)[inverse, raw.argmax(axis=1)[rows]]
            order = np.lexsort((-amounts, rows))
            order = order[(np.arange(len(order)) - tf.rows[rows] < count) & (amounts[order] > 0)]
            found: list[list[str]] = [[] for _ in raw]
            for row, concept in zip(rows[order].tolist(), tf.concepts[order].tolist(), strict=True):
                found[row].append(terms[concept])
            return found

        return [words for chunk in self.tokenizer.map_counts(find, texts) for words in chunk]

    def decompose(self, text: str) -> Decomposition:
        columns = self._column_scores(tf := self.tokenizer.counts([text]), None)
        weights = self.table.rows(tf.concepts).astype(np.float64)
        contributions = self.table.scale(tf) * tf.counts[:, None] * weights
        scores = replace(columns, raw=self.table.by_topic(columns.raw))
        return Decomposition(tf.concepts, contributions, columns.raw[0], scores)

    def _head(self, texts: Sequence[str]) -> Array | None:
        return self.table.head if len(texts) >= _MIN_TEXTS_FOR_HEAD else None

    def _column_scores(self, tf: Counts, head: Array | None) -> Scores:
        """A score for each column. The counts become f(count) in place."""
        table = self.table
        if table.sublinear:
            _make_sublinear(tf.counts)
        head = np.empty((0, table.width), np.float32) if head is None else head
        tail, lookups = head[:0], tf
        if len(head) < len(table):
            beyond = tf.concepts >= len(head)
            concepts, tail_rows = np.unique(tf.concepts[beyond], return_inverse=True)
            tail, lookups = table.rows(concepts), tf._replace(concepts=tf.concepts.copy())
            lookups.concepts[beyond] = len(head) + tail_rows
        raw = np.zeros((len(tf.rows) - 1, table.width), np.float32)
        has_evidence = np.zeros(len(raw), np.bool_)
        _score(lookups, head, tail, table.scale(tf), table.baseline, raw, has_evidence)
        return Scores(raw, has_evidence, tf)


def sublinear(counts: Array) -> Array:
    """Sublinear term frequency: 1 + log(count)."""
    tf: Array = counts.astype(np.float32)
    _make_sublinear(tf)
    return tf


@no_refcount
def _make_sublinear(counts: Array) -> None:
    for entry, count in enumerate(counts):
        small = np.uint32(count)
        counts[entry] = _SUBLINEAR[small] if small < len(_SUBLINEAR) else 1 + np.log(count)


@no_refcount
def _score(
    tf: Counts,
    head: Array,
    tail: Array,
    scales: Array,
    baseline: Array,
    raw: Array,
    any_weight: Array,
) -> None:
    _add_rows(tf, head, tail, raw)
    for text in range(len(raw)):
        for column in range(len(baseline)):
            any_weight[text] |= raw[text, column] != 0
            scale = scales[text, min(column, scales.shape[1] - 1)]
            raw[text, column] = raw[text, column] * scale + baseline[column]


@no_refcount
def _add_rows(tf: Counts, head: Array, tail: Array, sums: Array) -> None:
    for text in range(len(sums)):
        total = sums[text]
        for entry in range(np.uint64(tf.rows[text]), np.uint64(tf.rows[text + 1])):
            row, value = np.uint32(tf.concepts[entry]), tf.counts[entry]
            weights = head[row] if row < len(head) else tail[row - len(head)]
            for column in range(len(total)):
                total[column] += value * weights[column]
