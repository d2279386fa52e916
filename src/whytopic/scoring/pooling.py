"""Pooling: a long text's score for a column is the mean over its best passages."""

import numpy as np

from whytopic.arrays import Array


def pooling_weights(scores: Array, lengths: Array, sources: Array, share: float) -> Array:
    """Passages by columns: weights that sum to 1 over the best `share` of each text's length."""
    totals = np.bincount(sources, lengths)
    wanted, before = share * totals[sources, None], (np.cumsum(totals) - totals)[sources, None]
    order = np.argsort(-scores, axis=0, kind="stable")
    order = np.take_along_axis(order, np.argsort(sources[order], axis=0, kind="stable"), axis=0)
    covered = np.cumsum(lengths[order], axis=0) - before
    taken = np.minimum(covered, wanted) - np.minimum(covered - lengths[order], wanted)
    weights = np.empty(scores.shape)
    np.put_along_axis(weights, order, np.where(wanted > 0, taken / (wanted + 1e-300), 1), axis=0)
    return weights
