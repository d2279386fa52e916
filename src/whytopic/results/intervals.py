"""Confidence intervals for shares, and for their sums and differences."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from whytopic.arrays import Array
from whytopic.errors import InputError


class Estimates(NamedTuple):
    """Figures of one shape, each with the ends of its interval."""

    value: Array
    low: Array
    high: Array


def tail_of(confidence: float) -> float:
    """The probability that lies beyond each end of an interval."""
    if not 0 < confidence < 1:
        raise InputError(f"`confidence` is between 0 and 1, such as 0.95, not {confidence}.")
    return (1 - confidence) / 2


def ratio(part: Array, whole: Array, default: Array | float = 0.0) -> Array:
    """`part / whole`, or the default where there is no whole."""
    return np.where(whole > 1e-12, part / np.maximum(whole, 1e-12), default)


def exact(shares: Array, sizes: Array, tail: float) -> Estimates:
    """Shares of samples of these sizes, with Clopper and Pearson's intervals."""
    hits, misses = shares * sizes, (1 - shares) * sizes
    low = np.where(hits > 0, betaincinv(hits, misses + 1, tail), 0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - tail), 1)
    return Estimates(shares, low, high)


def weighted_sum(weights: Array, shares: Array, sizes: Array, tail: float) -> Estimates:
    """The sum over the first axis of weights, of either sign, times independent shares.

    The method of variance estimates recovery (Zou and Donner 2008) combines their exact intervals.
    """
    moves = weights * (np.stack(exact(shares, sizes, tail)[1:]) - shares)
    total = (weights * shares).sum(axis=0)
    down, up = (np.linalg.norm(move, axis=0) for move in (moves.min(axis=0), moves.max(axis=0)))
    return Estimates(total, total - down, total + up)


def stratified_sum(weights: Array, shares: Array, sizes: Array, tail: float) -> Estimates:
    """`weighted_sum` for weights that are not negative. It holds for rare shares too.

    Each end of an exact interval is a quantile of a beta distribution. Each end of the sum's is
    that quantile of the beta distribution with the mean and the variance of their sum.
    """
    whole = weights.sum(axis=0)
    parts = ratio(weights, whole)

    def end(hits: Array, probability: float) -> Array:
        means = hits / (sizes + 1)
        mean = (parts * means).sum(axis=0)
        variance = (parts**2 * means * (1 - means) / (sizes + 2)).sum(axis=0)
        size = ratio(mean * (1 - mean), variance) - 1
        quantile = betaincinv(mean * size, (1 - mean) * size, probability)
        return np.asarray(whole * np.where(size > 0, quantile, mean))

    hits = shares * sizes
    return Estimates((weights * shares).sum(axis=0), end(hits, tail), end(hits + 1, 1 - tail))
