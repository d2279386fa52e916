"""Apply a weight table to texts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import lean
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored
from whytopic.text.matching import Tokens
from whytopic.text.reader import Counts, Reader

R = TypeVar("R")

_TEXTS_WORTH_A_HEAD = 500  # fewer are quicker with only the rows that they need


class Scores(NamedTuple):
    raw: Array  # texts by topics
    has_evidence: Array  # for each text, whether any of its concepts has a weight


class Parts(NamedTuple):
    """One text's scores, taken apart."""

    concepts: Array
    contributions: Array  # concepts by columns
    columns: Array  # the score of each column
    scores: Scores


@stored("scorer")
@dataclass(frozen=True, eq=False, repr=False)
class Scorer:
    reader: Reader
    table: WeightTable

    def __post_init__(self) -> None:
        if len(self.reader.lexicon) != len(self.table):
            raise ValueError("its vocabulary and its weights differ in size")

    def map(self, finish: Callable[[Scores], R], texts: list[str]) -> list[R]:
        """Score chunk by chunk, keeping only what `finish` makes of each chunk's scores."""
        head = self._head(texts)

        def score(tokens: Tokens) -> R:
            columns, has_evidence = self._columns(self._values(tokens), head)
            return finish(Scores(self.table.by_topic(columns), has_evidence))

        return self.reader.map(score, texts)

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
        terms, head = self.reader.lexicon.terms, self._head(texts)

        def find(tokens: Tokens) -> list[list[str]]:
            values = self._values(tokens)
            owners = np.repeat(np.arange(len(values.rows) - 1), np.diff(values.rows))
            columns = self._columns(values, head)[0].argmax(axis=1)[owners]
            concepts, places = np.unique(values.concepts, return_inverse=True)
            amounts = values.counts * self.table.rows(concepts)[places, columns]
            order = np.lexsort((-amounts, owners))
            order = order[
                (np.arange(len(order)) - values.rows[owners] < count) & (amounts[order] > 0)
            ]
            found: list[list[str]] = [[] for _ in values.rows[1:]]
            for owner, concept in zip(
                owners[order].tolist(), values.concepts[order].tolist(), strict=True
            ):
                found[owner].append(terms[concept])
            return found

        return [words for chunk in self.reader.map(find, texts) for words in chunk]

    def take_apart(self, text: str) -> Parts:
        values = self._values(self.reader.tokens([text]))
        columns, has_evidence = self._columns(values, None)
        weights = self.table.rows(values.concepts).astype(np.float64)
        contributions = self.table.scale(values) * values.counts[:, None] * weights
        scores = Scores(self.table.by_topic(columns), has_evidence)
        return Parts(values.concepts, contributions, columns[0], scores)

    def _head(self, texts: list[str]) -> Array | None:
        return self.table.head if len(texts) >= _TEXTS_WORTH_A_HEAD else None

    def _values(self, tokens: Tokens) -> Counts:
        counts = self.reader.count(tokens)
        if self.table.sublinear:
            counts.counts[:] = sublinear(counts.counts)
        return counts

    def _columns(self, values: Counts, head: Array | None) -> tuple[Array, Array]:
        table = self.table
        head = np.empty((0, len(table.owners)), np.float32) if head is None else head
        tail, places = head[:0], values
        if len(head) < len(table):
            beyond = values.concepts >= len(head)
            concepts, tail_rows = np.unique(values.concepts[beyond], return_inverse=True)
            tail, places = table.rows(concepts), values._replace(concepts=values.concepts.copy())
            places.concepts[beyond] = len(head) + tail_rows
        sums = np.zeros((len(values.rows) - 1, len(table.owners)), np.float32)
        _sum_rows(places, head, tail, sums)
        has_evidence = np.asarray(sums.any(axis=1))
        sums *= table.scale(values)
        sums += table.baseline
        return sums, has_evidence


def sublinear(counts: Array) -> Array:
    damped: Array = 1 + np.log(counts)
    return damped


@lean
def _sum_rows(values: Counts, head: Array, tail: Array, sums: Array) -> None:
    for text in range(len(sums)):
        total = sums[text]
        for entry in range(np.uint64(values.rows[text]), np.uint64(values.rows[text + 1])):
            row, value = np.uint32(values.concepts[entry]), values.counts[entry]
            weights = head[row] if row < len(head) else tail[row - len(head)]
            for column in range(len(total)):
                total[column] += value * weights[column]
