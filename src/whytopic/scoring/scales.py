"""Length normalisation: the factor that a text applies to all of its contributions.

A scale is called with f(count) for each concept of each text. It gives a column of factors, or a
factor for each column of the table.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from whytopic.arrays import Array, SparseRows, freeze_array
from whytopic.compiled import no_refcount
from whytopic.stored import stored
from whytopic.text.tokenizer import Counts


class Scale(Protocol):
    def __call__(self, values: Counts, /) -> Array: ...


def _inverse(amounts: Array) -> Array:
    inverse: Array = np.divide(1, amounts, out=np.zeros_like(amounts), where=amounts > 0)
    return inverse.astype(np.float32)


@stored("unscaled")
@dataclass(frozen=True)
class Unscaled:
    def __call__(self, values: Counts) -> Array:
        return np.ones((len(values.rows) - 1, 1), np.float32)


@stored("length", salience="masses", smoothing="slack")
@dataclass(frozen=True, eq=False)
class Length:
    """One over the text's Euclidean length, so that a score grows with the root of the evidence.

    `smoothing` keeps a weak word alone from scoring high. Past `saturation`, the scale tends to one
    over the square, so that a book scores no higher than a page. Both are squared lengths.
    """

    salience: Array
    smoothing: float
    saturation: float

    def __post_init__(self) -> None:
        freeze_array(self, "salience", np.float32, None)

    def __call__(self, values: Counts) -> Array:
        scales = np.empty((len(values.rows) - 1, 1), np.float32)
        _inverse_lengths(
            values, self.salience, float(self.smoothing), float(self.saturation), scales
        )
        return scales


@stored("matches")
@dataclass(frozen=True, eq=False)
class Matches:
    """One over the number of the text's tokens that belong to each column."""

    members: SparseRows

    def __call__(self, values: Counts) -> Array:
        return _inverse((values.to_sparse(len(self.members)) @ self.members.matrix).toarray())


@stored("expanded length")
@dataclass(frozen=True, eq=False)
class ExpandedLength:
    """One over the text's Euclidean length after each concept has brought in others."""

    expansion: SparseRows

    def __call__(self, values: Counts) -> Array:
        expanded = values.to_sparse(len(self.expansion)) @ self.expansion.matrix
        return _inverse(np.sqrt(expanded.power(2).sum(axis=1)))[:, None]


@no_refcount
def _inverse_lengths(
    values: Counts, salience: Array, smoothing: float, saturation: float, scales: Array
) -> None:
    for row in range(len(scales)):
        squares = smoothing + 1e-12
        for entry in range(values.rows[row], values.rows[row + 1]):
            concept = np.uint32(values.concepts[entry])
            if concept < len(salience):
                squares += (values.counts[entry] * salience[concept]) ** 2
        scales[row, 0] = 1 / np.sqrt(squares * (1 + squares / saturation))
