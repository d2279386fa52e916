"""The zero-shot weight table, from label embeddings alone.

A word's weight for a label has three parts: its squared cosine with the nearest anchor, its cosine
with the label's direction, and its weight in the label's expansion. Each is standardised over
general language, so that a text about nothing in particular scores about 0 for any label. A
catch-all is a column with no weights, whose baseline the labels must pass.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, SparseRows, unit_rows
from whytopic.classify.method import Task
from whytopic.classify.semantic.label_embedding import LabelEmbedding, granularity_of
from whytopic.classify.semantic.lexical import own_term_floors, phrase_weights, query_likelihood
from whytopic.classify.semantic.settings import LEXICAL, WEIGHTING
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.vocabulary import Vocabulary
from whytopic.scoring.factors import Factors
from whytopic.scoring.table import WeightTable


class Background(NamedTuple):
    """General language: a sample of words, each with its share of the salience of ordinary text."""

    concepts: Array
    shares: Array
    vectors: Array

    def moments(self, weights: Array) -> tuple[Array, Array]:
        """The mean and the standard deviation of each column of weights for these words."""
        mean = self.shares @ weights
        return mean, np.sqrt(self.shares @ (weights - mean) ** 2) + 1e-4


@lru_cache(maxsize=4)
def background(knowledge: Knowledge) -> Background:
    pack = knowledge.pack
    usage = np.cumsum((pack.frequency * pack.salience)[: len(pack.vectors.codes)], dtype=np.float64)
    draws = np.searchsorted(
        usage,
        (np.arange(WEIGHTING.background_draws) + 0.5) / WEIGHTING.background_draws * usage[-1],
    )
    concepts, counts = np.unique(draws, return_counts=True)
    return Background(
        concepts,
        (counts / WEIGHTING.background_draws).astype(np.float32),
        pack.vectors.of(concepts),
    )


def zero_shot_table(
    labels: list[LabelEmbedding], task: Task, vocabulary: Vocabulary
) -> WeightTable:
    """The closer the labels are, the more their own words count, and the less their vectors."""
    granularity = granularity_of(labels)
    table = _semantic_table(labels, task, vocabulary, granularity)
    if granularity:
        table = table.times(1 - granularity * (1 - LEXICAL.semantic_share))
        likelihood = query_likelihood(labels, vocabulary, task.knowledge)
        table = table.plus_sparse(likelihood * (granularity * LEXICAL.weight))
    table = table.plus_sparse(own_term_floors(labels, table, vocabulary, task.knowledge))
    table = table.plus_sparse(phrase_weights(labels, table, vocabulary))
    baseline = np.zeros(len(labels))
    baseline[task.residual_topics] = 0 if task.multi_label else WEIGHTING.catch_all_score
    return replace(table, baseline=baseline)


def _semantic_table(
    labels: list[LabelEmbedding], task: Task, vocabulary: Vocabulary, granularity: float
) -> WeightTable:
    general, size = background(task.knowledge), len(vocabulary.salience)
    directions, shift = np.array([label.direction for label in labels]), 0.0
    if not (task.residual_topics or task.multi_label):  # only the labels' ranks matter
        directions, shift = _contrasted(directions), WEIGHTING.fine_grained_shift * granularity
    anchors = [label.anchors for label in labels]
    factors = _standardised(vocabulary, anchors, directions, general, shift)
    expansions, means = _expansions(labels, general, size)
    factors = replace(factors, offsets=factors.offsets - means)
    columns = [
        _with_excluded(concepts, weights * vocabulary.salience[concepts], label, factors, column)
        for column, (label, (concepts, weights)) in enumerate(zip(labels, expansions, strict=True))
    ]
    sparse, topics = SparseRows.by_column(size, columns), np.arange(len(labels))
    return WeightTable(np.zeros(len(labels)), topics, vocabulary.scale, sparse, factors)


def _contrasted(directions: Array) -> Array:
    """Directions that stress what tells the labels apart over what they share."""
    overlap = directions.T @ directions + WEIGHTING.contrast_penalty * np.eye(directions.shape[1])
    return unit_rows(np.linalg.solve(overlap, directions.T).T).astype(np.float32)


def _standardised(
    vocabulary: Vocabulary,
    anchors: list[Array],
    directions: Array,
    general: Background,
    granularity: float,
) -> Factors:
    counts = [len(part) for part in anchors]
    kernels = [(general.vectors @ part.T).max(axis=1, initial=0) ** 2 for part in anchors]
    anchor_mean, anchor_spread = general.moments(np.stack(kernels, axis=1))
    direction_mean, direction_spread = general.moments(general.vectors @ directions.T)
    anchor_gain = WEIGHTING.anchor_weight * (1 - granularity) / anchor_spread
    direction_gain = (
        WEIGHTING.direction_weight + WEIGHTING.anchor_weight * granularity
    ) / direction_spread
    return Factors(
        vocabulary.vectors,
        vocabulary.salience,
        directions=directions * direction_gain[:, None],
        offsets=-anchor_mean * anchor_gain - direction_mean * direction_gain,
        anchors=np.vstack(anchors) * np.repeat(np.sqrt(anchor_gain), counts)[:, None],
        anchor_columns=np.repeat(np.arange(len(anchors)), counts),
    )


def _expansions(
    labels: list[LabelEmbedding], general: Background, size: int
) -> tuple[list[tuple[Array, Array]], Array]:
    """Each label's expansion as a sparse column, and its mean over general language."""
    frequency = np.zeros(size)
    frequency[general.concepts] = general.shares
    columns = [label.reach for label in labels]
    gain = WEIGHTING.expansion_weight
    means = np.array([frequency[concepts] @ weights for concepts, weights in columns])
    return [(concepts, gain * weights) for concepts, weights in columns], gain * means


def _with_excluded(
    concepts: Array, weights: Array, label: LabelEmbedding, factors: Factors, column: int
) -> tuple[Array, Array]:
    """An excluded word counts against the label as much as it would have counted for it."""
    excluded = np.unique(np.array(label.excluded, int))
    kept = ~np.isin(concepts, excluded)
    against = -2 * np.maximum(factors.rows(excluded)[:, column], 0)
    return np.concatenate([concepts[kept], excluded]), np.concatenate([weights[kept], against])
