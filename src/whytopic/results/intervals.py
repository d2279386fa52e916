"""Confidence intervals for shares, and for their weighted sums."""

import numpy as np
from scipy.special import betaincinv

from whytopic.arrays import Array
from whytopic.errors import InputError


def tail_of(confidence: float) -> float:
    """The probability that lies beyond each end of an interval."""
    if not 0 < confidence < 1:
        raise InputError(f"`confidence` is between 0 and 1, such as 0.95, not {confidence}.")
    return (1 - confidence) / 2


def weighted_sum(
    weights: Array, shares: Array, sizes: Array, tail: float
) -> tuple[Array, Array, Array]:
    """The sum over the first axis of weights times independent shares, and its interval.

    Each share, from a sample of its size, gets Clopper and Pearson's exact interval. The method
    of variance estimates recovery (Zou and Donner 2008) combines them.
    """
    hits, misses = shares * sizes, (1 - shares) * sizes
    low = np.where(hits > 0, betaincinv(hits, misses + 1, tail), 0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - tail), 1)
    moves = weights * (np.stack([low, high]) - shares)
    total = (weights * shares).sum(axis=0)
    down, up = (np.linalg.norm(move, axis=0) for move in (moves.min(axis=0), moves.max(axis=0)))
    return total, total - down, total + up
