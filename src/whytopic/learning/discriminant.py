"""How well each text fits each group of texts, by linear discriminant analysis."""

import numpy as np

from whytopic.arrays import Array
from whytopic.learning.linalg import inner, principal_components, product

_SHRINKAGE = 6  # of the covariance towards a sphere, in mean variances


class Discriminant:
    """A text is left out of its own group's mean, so it cannot vouch for itself."""

    def __init__(self, points: Array) -> None:
        size, width = points.shape
        axes, squares = principal_components(points, width)
        variances = squares / size + _SHRINKAGE * (1 / width + 1 / size)
        self._points = product(points, axes / np.sqrt(variances))
        self._own = np.einsum("ij,ij->i", self._points, self._points)[:, None]

    def __call__(self, shares: Array) -> Array:
        """Log-likelihoods, given each text's share in each group."""
        sizes = shares.sum(axis=0) + 1
        sums = inner(self._points, shares)
        affinity = (product(self._points, sums) - self._own * shares) / (sizes - shares + 1)
        likelihoods: Array = affinity - 0.5 * ((sums / sizes) ** 2).sum(axis=0)
        return likelihoods


def sharpened(shares: Array, power: int = 2) -> Array:
    sharp: Array = shares**power
    sharp /= sharp.sum(axis=1, keepdims=True)
    sharp[sharp < 1e-9] = 0  # denormal numbers are very slow
    return sharp


def from_examples(points: Array, rows: Array, answers: Array, penalty: float = 1.0) -> Array:
    """Every text's scores by ridge regression on the texts whose answers are known."""
    known = points[rows]
    overlap = inner(known, known) + penalty * np.eye(points.shape[1], dtype=np.float32)
    return product(points, np.linalg.solve(overlap, inner(known, answers)))
