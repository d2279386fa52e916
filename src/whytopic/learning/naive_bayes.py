"""Multinomial naive Bayes, with leave-one-out scores for the documents that it is fitted to."""

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.learning.linalg import product
from whytopic.learning.settings import NAIVE_BAYES


def naive_bayes_scores(
    tfidf: Sparse, classes: Array, count: int, sample_weight: Array | None = None
) -> Array:
    """Each document's log-likelihood in each class. It is left out of its own."""
    lengths = np.diff(tfidf.indptr)
    own = tfidf.data if sample_weight is None else tfidf.data * np.repeat(sample_weight, lengths)
    cells = tfidf.indices.astype(np.int64) * count + np.repeat(classes, lengths)
    weights = np.bincount(cells, own, tfidf.shape[1] * count).astype(np.float32).reshape(-1, count)
    totals, few = weights.sum(axis=0) + 1, NAIVE_BAYES.half_smoothing_at
    weights += (NAIVE_BAYES.smoothing + few / (len(classes) + few)) * totals / totals.mean()
    likelihoods = product(tfidf, np.log(weights / totals))
    losses = tfidf.copy()
    losses.data *= np.log1p(-np.minimum(own / weights.take(cells), 0.9999))
    likelihoods[np.arange(len(classes)), classes] += losses.sum(axis=1)
    return likelihoods
