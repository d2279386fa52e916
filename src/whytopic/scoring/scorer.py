"""The one scorer: a tokenizer and a weight table, applied to texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from whytopic.arrays import Array, distinct_of
from whytopic.compiled import no_refcount, prefetch
from whytopic.scoring.corrections import Corrections
from whytopic.scoring.pooling import pooling_weights
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored
from whytopic.text.corpus import PackedTexts
from whytopic.text.passages import POOLED_TEXT, Passage, Passages, passages_of
from whytopic.text.tokenizer import Counts, Tokenizer

R = TypeVar("R")

_SUBLINEAR = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)
_AHEAD = np.uint64(24)  # entries, whose weights are fetched early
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


class TextScores(NamedTuple):
    """Some texts' scores, with all that went into them."""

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
        head = self.head(texts)

        def score(chunk: Sequence[str]) -> R:
            scores = self.text_scores(chunk, head).scores
            return finish(replace(scores, raw=self.table.by_topic(scores.raw)))

        return self.tokenizer.by_chunk(score, texts)

    def scores(self, texts: Sequence[str]) -> Scores:
        chunks = self.map(lambda scores: (scores.raw, scores.has_evidence, scores.tf), texts)
        raw, has_evidence, tf = zip(*chunks, strict=True)
        return Scores(np.concatenate(raw), np.concatenate(has_evidence), Counts.stacked(tf))

    def best(self, texts: Sequence[str]) -> Array:
        """Each text's best topic, or -1 where it has no evidence."""
        return np.concatenate(self.map(lambda scores: scores.best, texts))

    def passages(self, text: str) -> list[Passage]:
        return passages_of(self.tokenizer.cleaned([text])[0])

    def text_scores(self, texts: Sequence[str], head: Array | None) -> TextScores:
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
        return TextScores(scores, sources, weights, offsets, rows)

    def head(self, texts: Sequence[str]) -> Array | None:
        """The commonest concepts' weights, if these texts are enough to be worth them."""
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
            concepts, tail_rows = distinct_of(tf.concepts[beyond], len(table))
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
    last, width = np.uint64(len(tf.concepts) - 1), head.shape[1]
    for text in range(len(sums)):
        total = sums[text]
        for entry in range(np.uint64(tf.rows[text]), np.uint64(tf.rows[text + 1])):
            coming = tf.concepts[min(entry + _AHEAD, last)] * width
            prefetch(head, coming)
            prefetch(head, coming + width - 1)
            row, value = np.uint32(tf.concepts[entry]), tf.counts[entry]
            weights = head[row] if row < len(head) else tail[row - len(head)]
            for column in range(len(total)):
                total[column] += value * weights[column]
