"""The one scorer: a tokenizer and a weight table, applied to texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import no_refcount
from whytopic.scoring.corrections import Corrections
from whytopic.scoring.pooling import pooling_weights
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored
from whytopic.text.corpus import PackedTexts
from whytopic.text.passages import POOLED_TEXT, Passage, Passages, passages_of
from whytopic.text.tokenizer import Counts, Tokenizer

R = TypeVar("R")

_SUBLINEAR = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)
_MIN_TEXTS_FOR_HEAD = 500  # fewer are quicker with only the rows that they need
_MIN_SIZE_FOR_HEAD = 1_000_000  # characters, in a few long texts


@dataclass(frozen=True, eq=False)
class Scores:
    raw: Array  # texts by topics
    has_evidence: Array  # for each text, whether any of its concepts has a weight
    tf: Counts  # f(count), which the scores were computed from; by passage where they are pooled

    @cached_property
    def best(self) -> Array:
        """Each text's best topic, or -1 where it has no evidence."""
        return np.where(self.has_evidence, self.raw.argmax(axis=1), -1)


class Decomposition(NamedTuple):
    """One text's scores, as a contribution from each of its concepts."""

    concepts: Array
    contributions: Array  # concepts by columns
    baseline: Array  # of each column
    columns: Array  # the score of each column
    scores: Scores
    passages: list[Passage]
    passage_weights: Array  # passages by columns: the part that each has in the score


class Support(NamedTuple):
    """The positive contributions to one topic of each of some texts, strongest first."""

    rows: Array  # the text of each
    concepts: Array
    amounts: Array
    topics: Array  # of each text; -1 where it has no evidence and none was asked for
    scores: Array
    is_corrected: Array
    sources: Array  # the text of each passage
    is_used: Array  # whether the passage has a part in the score

    @property
    def ranks(self) -> Array:
        return np.asarray(np.arange(len(self.rows)) - self.rows.searchsorted(self.rows))

    def only(self, is_kept: Array) -> "Support":
        rows, concepts, amounts = (column[is_kept] for column in self[:3])
        return self._replace(rows=rows, concepts=concepts, amounts=amounts)


class _TextScores(NamedTuple):
    scores: Scores  # by column
    sources: Array  # the text of each passage
    weights: Array  # of the passages in the pooling
    offsets: Array  # of the corrections that were found
    corrected: Array  # the texts that have them


@stored("scorer", tokenizer="reader")
@dataclass(frozen=True, eq=False, repr=False)
class Scorer:
    """With `pooled_share`, a long text scores as the best passages that make up so much of it."""

    tokenizer: Tokenizer
    table: WeightTable
    pooled_share: float | None = None
    corrections: Corrections | None = None

    def __post_init__(self) -> None:
        if len(self.tokenizer.lexicon) != len(self.table):
            raise ValueError("its vocabulary and its weights differ in size")
        if self.corrections and self.corrections.offsets.shape[1] != self.table.width:
            raise ValueError("its corrections and its weights differ in width")

    def map(self, finish: Callable[[Scores], R], texts: Sequence[str]) -> list[R]:
        """Score chunk by chunk, keeping only what `finish` makes of each chunk's scores."""
        head = self._head(texts)

        def score(chunk: Sequence[str]) -> R:
            scores = self._text_scores(chunk, head).scores
            return finish(replace(scores, raw=self.table.by_topic(scores.raw)))

        return self.tokenizer.by_chunk(score, texts)

    def scores(self, texts: Sequence[str]) -> Scores:
        chunks = self.map(lambda scores: (scores.raw, scores.has_evidence, scores.tf), texts)
        raw, has_evidence, tf = zip(*chunks, strict=True)
        return Scores(np.concatenate(raw), np.concatenate(has_evidence), Counts.stacked(tf))

    def best(self, texts: Sequence[str]) -> Array:
        """Each text's best topic, or -1 where it has no evidence."""
        return np.concatenate(self.map(lambda scores: scores.best, texts))

    def strongest(self, texts: Sequence[str], count: int) -> list[list[str]]:
        """For each text, the terms that add most to its best column."""
        terms = self.tokenizer.lexicon.terms

        def find(chunk: Sequence[str]) -> list[list[str]]:
            support = self.support(chunk, np.full(len(chunk), -1))
            rows, concepts, *_ = support.only(support.ranks < count)
            found: list[list[str]] = [[] for _ in support.topics]
            for row, concept in zip(rows.tolist(), concepts.tolist(), strict=True):
                found[row].append(terms[concept])
            return found

        return [words for chunk in self.tokenizer.by_chunk(find, texts) for words in chunk]

    def support(self, chunk: Sequence[str], topics: Array) -> Support:
        """What speaks for each text's topic, or for its best one where that is -1."""
        scores, sources, weights, _, corrected = self._text_scores(chunk, self._head(chunk))
        tf, table, texts = scores.tf, self.table, np.arange(len(chunk))
        is_open = (table.column_topics == topics[:, None]) | (topics[:, None] < 0)
        best = np.where(is_open, scores.raw, -np.inf).argmax(axis=1)
        topics = np.where(scores.has_evidence, table.column_topics[best], topics)
        passages = np.repeat(np.arange(len(sources)), np.diff(tf.rows))
        rows, columns = sources[passages], best[sources[passages]]
        concepts, inverse = np.unique(tf.concepts, return_inverse=True)
        weights = np.broadcast_to(weights, (len(sources), table.width))
        factors = (table.scale(tf) * weights)[passages, columns]
        amounts = tf.counts * factors * table.rows(concepts)[inverse, columns]
        cells, inverse = np.unique(rows * len(table) + tf.concepts, return_inverse=True)
        (rows, concepts), amounts = np.divmod(cells, len(table)), np.bincount(inverse, amounts)
        order = np.flatnonzero((amounts > 0) & (topics[rows] >= 0))
        order = order[np.lexsort((-amounts[order], rows[order]))]
        return Support(
            *(rows[order], concepts[order], amounts[order]),
            *(topics, scores.raw[texts, best], np.isin(texts, corrected)),
            *(sources, weights[np.arange(len(sources)), best[sources]] > 0),
        )

    def decompose(self, text: str) -> Decomposition:
        columns, sources, weights, offsets, _ = self._text_scores([text], None)
        tf, table = columns.tf, self.table
        factors = np.repeat(table.scale(tf) * weights, np.diff(tf.rows), axis=0)
        _, firsts, inverse = np.unique(tf.concepts, return_index=True, return_inverse=True)
        amounts = np.zeros((len(firsts), factors.shape[1]))
        np.add.at(amounts, inverse, factors * tf.counts[:, None])
        concepts, amounts = tf.concepts[np.sort(firsts)], amounts[np.argsort(firsts)]
        return Decomposition(
            concepts,
            amounts * table.rows(concepts),
            table.baseline + offsets.sum(axis=0),
            columns.raw[0],
            replace(columns, raw=table.by_topic(columns.raw)),
            self.passages(text) if len(sources) > 1 else [Passage(0, len(text))],
            np.broadcast_to(weights, (len(sources), table.width)),
        )

    def passages(self, text: str) -> list[Passage]:
        return passages_of(self.tokenizer.cleaned([text])[0])

    def _text_scores(self, texts: Sequence[str], head: Array | None) -> _TextScores:
        sources, weights = np.arange(len(texts)), np.ones((len(texts), 1), np.float32)
        packed = PackedTexts.of(texts) if self.pooled_share or self.corrections else texts
        if (
            self.pooled_share
            and np.diff(PackedTexts.of(packed).offsets).max(initial=0) > POOLED_TEXT
        ):
            passages = Passages.of(self.tokenizer.cleaned(texts), POOLED_TEXT)
            scores = self._column_scores(self.tokenizer.counts(passages.texts), head)
            sources, lengths = passages.sources, passages.lengths * scores.has_evidence + 1e-3
            weights = pooling_weights(scores.raw, lengths, sources, self.pooled_share)
            firsts = sources.searchsorted(np.arange(len(texts)))
            raw = np.add.reduceat(weights * scores.raw, firsts).astype(np.float32)
            scores = Scores(raw, np.logical_or.reduceat(scores.has_evidence, firsts), scores.tf)
        else:
            scores = self._column_scores(self.tokenizer.counts(packed), head)
        offsets, rows = scores.raw[:0], sources[:0]
        if self.corrections:
            rows, found = self.corrections.find(packed)
            offsets = self.corrections.offsets[found]
            scores.raw[rows] += offsets
            scores.has_evidence[rows] = self.corrections.is_answered[found]
        return _TextScores(scores, sources, weights, offsets, rows)

    def _head(self, texts: Sequence[str]) -> Array | None:
        is_much = len(texts) >= _MIN_TEXTS_FOR_HEAD or sum(map(len, texts)) >= _MIN_SIZE_FOR_HEAD
        return self.table.head if is_much else None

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
