"""Distillation: a weight table that reproduces a corpus's pseudo-labels, by ridge regression."""

from typing import NamedTuple

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, SparseRows, largest
from whytopic.learning.corpus import Corpus
from whytopic.learning.linalg import (
    inner,
    least_squares,
    principal_components,
    product,
    scaled,
)
from whytopic.learning.settings import DISTILLATION
from whytopic.parallel import slices
from whytopic.scoring.factors import Factors
from whytopic.scoring.table import WeightTable


class PseudoLabels(NamedTuple):
    """The scores that a table should give a corpus."""

    corpus: Corpus
    targets: Array  # documents by columns
    prior: WeightTable | None = None  # what the weights are shrunk towards, in place of zero
    sample_weight: Array | None = None
    penalty: float = 0.3
    # For each target: 1 where a higher score is as good, -1 where a lower one is, and else 0.
    open_sides: Array | None = None
    new_word_gain: float = 1  # divides the penalty on the corpus's own words, which have no prior


def distil(labels: PseudoLabels) -> WeightTable:
    """Directions among the word vectors, which carry over to unseen words, and a weight a term.

    There is no intercept: it would give the commonest topic to a text with no evidence.
    """
    corpus, targets, prior, sides = labels.corpus, labels.targets, labels.prior, labels.open_sides
    if prior is not None and not len(corpus):
        return prior
    progress.report("Learning the weights")
    residuals = targets if prior is None else targets - corpus.scores(prior)
    ridge, width = _Ridge(labels), targets.shape[1]
    iterations = DISTILLATION.iterations if sides is None else DISTILLATION.hinge_iterations
    if width > DISTILLATION.many_columns:
        iterations = int(iterations * DISTILLATION.many_columns_share)
    directions, columns = [], []
    for block in slices(width, DISTILLATION.columns_at_once):
        open_sides = None if sides is None else sides[:, block]
        dense, sparse = ridge.solve(residuals[:, block], open_sides, iterations)
        directions.append(dense.T)
        columns += [_pruned(w, corpus, DISTILLATION.max_word_weights // width) for w in sparse.T]
    dense, vocabulary = np.vstack(directions), corpus.vocabulary
    table = WeightTable(
        baseline=np.zeros(width),
        column_topics=np.arange(width),
        scale=vocabulary.scale,
        sparse=SparseRows.by_column(len(vocabulary.salience), columns),
        factors=Factors.linear(vocabulary.vectors, vocabulary.salience, dense),
    )
    return table if prior is None else prior.plus(table)


class _Ridge:
    """Weighted ridge regression on two blocks: mean word vectors, and TF-IDF."""

    def __init__(self, labels: PseudoLabels) -> None:
        corpus, sample_weight, penalty = labels.corpus, labels.sample_weight, labels.penalty
        weights = np.ones(len(corpus)) if sample_weight is None else sample_weight
        self._root = root = np.sqrt(weights).astype(np.float32)[:, None]
        self._idf = corpus.idf / np.sqrt(np.mean(corpus.idf[corpus.tf.indices] ** 2))
        is_new = np.isin(corpus.concepts, corpus.vocabulary.tokenizer.lexicon.learned)
        self._idf[is_new] *= np.sqrt(labels.new_word_gain)
        sparse = scaled(corpus.features, root[:, 0], self._idf * DISTILLATION.word_weights)
        dense = product(corpus.features, corpus.word_vectors) * root

        # Preconditioning: each block's own normal equations become about the identity.
        self._axes, squares = principal_components(dense, dense.shape[1])
        dense_scale = 1 / np.sqrt(squares + penalty)
        column_squares = np.bincount(sparse.indices, sparse.data**2, sparse.shape[1])
        sparse_scale = 1 / np.sqrt(column_squares + penalty)
        self._dense = product(dense, self._axes * dense_scale)
        self._sparse = scaled(sparse, columns=sparse_scale)
        self._transposed, self._split = self._sparse.T.tocsr(), dense.shape[1]
        self._scales = np.concatenate([dense_scale, sparse_scale], dtype=np.float32)[:, None]
        self._penalties = penalty * self._scales**2

    def solve(
        self, targets: Array, open_sides: Array | None, iterations: int
    ) -> tuple[Array, Array]:
        """The coefficients of each block, with a column for each column of the targets."""
        lower = upper = targets.astype(np.float32) * self._root
        if open_sides is not None:
            lower, upper = (
                np.where(open_sides < 0, -np.inf, lower),
                np.where(open_sides > 0, np.inf, upper),
            )
        weights = self._scales * least_squares(
            self._forward, self._backward, (lower, upper), self._penalties, iterations
        )
        return self._axes @ weights[: self._split], weights[self._split :] * self._idf[:, None]

    def _forward(self, weights: Array) -> Array:
        dense, sparse = weights[: self._split], weights[self._split :]
        return np.asarray(product(self._dense, dense) + product(self._sparse, sparse))

    def _backward(self, residuals: Array) -> Array:
        return np.concatenate([inner(self._dense, residuals), product(self._transposed, residuals)])


def _pruned(weights: Array, corpus: Corpus, count: int) -> tuple[Array, Array]:
    """The concepts whose weights move the corpus's scores most, and those weights."""
    if len(weights) <= count:
        return corpus.concepts, weights
    kept = largest(weights**2 * corpus.document_frequency, count)
    return corpus.concepts[kept], weights[kept]
