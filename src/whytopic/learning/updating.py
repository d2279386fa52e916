"""Teach a finished model some answers, with the least change to its others.

A kernel ridge regression learns by how much the examples' scores fall short, and its weights are
added to the table. An answer that the model already gives falls short by nothing, so it only holds
its neighbours in place.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.linalg import scaled
from whytopic.learning.vocabulary import Vocabulary
from whytopic.scoring.calibration import Sigmoid
from whytopic.scoring.factors import Factors
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scorer, sublinear
from whytopic.scoring.table import WeightTable
from whytopic.text.corpus import sample_rows
from whytopic.text.tokenizer import Counts

_TINY = 1e-6


@dataclass(frozen=True)
class UpdateSettings:
    """`python -m benchmarks refits` compares other values."""

    margin: float = 3  # that a wrong example is asked for, in the corpus's median margins
    penalty: float = 0.3
    anchors: int = 300  # texts of the corpus that are asked, weakly, to keep their scores
    anchor_penalty: float = 10


UPDATE = UpdateSettings()


def updated(
    model: Model,
    knowledge: Knowledge,
    corpus: list[str],
    examples: Mapping[str, Array],
    settings: UpdateSettings = UPDATE,
) -> Model:
    """The model, once it has learned some answers.

    Args:
        model: It keeps its topics and its vocabulary.
        knowledge: Its pack.
        corpus: Texts that tell how rare each word is, and how far apart the scores lie.
        examples: For each text, a mark for each topic: 1 if it applies, -1 if not, or else 0.
        settings: How far an example reaches.
    """
    scorer, table, size = model.scorer, model.scorer.table, len(corpus)
    texts, marks = [*corpus, *examples], np.array(list(examples.values()))
    raw = scorer.scores(texts).raw
    shortfalls = _shortfalls(model, raw[:size], raw[size:], marks, settings.margin)
    if not shortfalls.any():
        return model
    factors = table.factors or _empty_factors(scorer, knowledge)
    features, concepts = _features(scorer, texts)
    frequency = np.bincount(features[:size].indices, minlength=len(concepts))
    idf = np.log((size + 1) / (frequency + 1)) + 1
    words = scaled(features, columns=idf)
    meanings = features @ (factors.vectors.of(concepts) * factors.salience[concepts, None])

    # Each of the two kinds of feature makes up half of the kernel.
    squares = (words[:size].data ** 2).sum(), (meanings[:size] ** 2).sum()
    by_words, by_meanings = size / (2 * np.array(squares) + _TINY)
    rows = [*range(size, len(texts)), *sample_rows(size, settings.anchors, 0)]
    words, meanings = words[rows], meanings[rows]
    kernel = by_words * (words @ words.T).toarray() + by_meanings * meanings @ meanings.T
    penalties = np.full(len(rows), settings.anchor_penalty, float)
    penalties[: len(marks)] = settings.penalty * kernel.diagonal()[: len(marks)] + _TINY
    targets = np.pad(shortfalls, ((0, len(rows) - len(marks)), (0, 0)))
    dual = np.linalg.solve(kernel + np.diag(penalties), targets)[:, table.column_topics]
    directions = factors.directions + by_meanings * dual.T @ meanings
    table = replace(table, factors=replace(factors, directions=directions))
    return model.with_table(_plus(table, concepts, by_words * idf[:, None] * (words.T @ dual)))


def _shortfalls(model: Model, corpus: Array, own: Array, marks: Array, margin: float) -> Array:
    """What the examples' own scores lack. A wrong one must come right by the margin."""
    if isinstance(model.calibrator, Sigmoid):
        threshold = model.calibrator.threshold
        margin *= float(np.median(np.abs(corpus.max(axis=1) - threshold)))
        is_wrong = marks * (own - threshold) < 0
        return np.where(is_wrong, threshold + marks * margin / 2 - own, 0)
    if own.shape[1] < 2:
        return 0 * own
    margin *= float(np.median(np.diff(np.sort(corpus)[:, -2:])))
    right = own.max(axis=1, where=marks > 0, initial=-np.inf, keepdims=True)
    rival = own.max(axis=1, where=marks < 0, initial=-np.inf, keepdims=True)
    is_wrong = (right < rival) & (marks > 0).any(axis=1, keepdims=True)
    middle = (np.where(is_wrong, right, 0) + np.where(is_wrong, rival, 0)) / 2
    lacking = middle + marks * margin / 2 - own
    return np.where(is_wrong & (marks * lacking > 0), lacking, 0)


def _features(scorer: Scorer, texts: list[str]) -> tuple[Sparse, Array]:
    """What the scorer multiplies the weights by, for the concepts that occur; and those."""
    counts, table = scorer.tokenizer.matrix(texts), scorer.table
    tf = sublinear(counts.data) if table.sublinear else counts.data.astype(np.float32)
    scales = table.scale(Counts(counts.indptr.astype(np.int64), counts.indices, tf)).mean(axis=1)
    concepts, columns = np.unique(counts.indices, return_inverse=True)
    features = csr_array((tf, columns, counts.indptr), (len(texts), len(concepts)))
    return scaled(features, rows=scales), concepts


def _empty_factors(scorer: Scorer, knowledge: Knowledge) -> Factors:
    """A saved model may have its weights multiplied out, and no vectors."""
    vocabulary = Vocabulary.of(scorer.tokenizer, knowledge)
    directions = np.zeros((scorer.table.width, vocabulary.vectors.dimensions))
    return Factors.linear(vocabulary.vectors, vocabulary.salience, directions)


def _plus(table: WeightTable, concepts: Array, weights: Array) -> WeightTable:
    rows, columns = np.nonzero(weights)
    cells = weights[rows, columns].astype(np.float32), (concepts[rows], columns)
    return table.plus_sparse(csr_array(cells, (len(table), table.width)))
