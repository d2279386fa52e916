"""From raw scores to numbers between 0 and 1. None of these changes the labels' order."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from whytopic.arrays import Array, softmax
from whytopic.stored import stored


class Confidence(Protocol):
    def __call__(self, raw: Array, /) -> Array: ...


@stored("softmax")
@dataclass(frozen=True)
class Softmax:
    """Topics compete for a total of 1."""

    sharpness: float = 1.0

    def __call__(self, raw: Array) -> Array:
        return softmax(raw.astype(np.float64) * self.sharpness)


@stored("tempered softmax")
@dataclass(frozen=True)
class TemperedSoftmax:
    """A softmax of scores over their own spread.

    A long text's scores lie far apart even where its best two topics are a close call.
    """

    sharpness: float

    def __call__(self, raw: Array) -> Array:
        raw = raw.astype(np.float64)
        return softmax(raw * self.sharpness / (1 + raw.std(axis=-1, keepdims=True)))


@stored("gated")
@dataclass(frozen=True)
class Gated:
    """First the catch-all's chance against the best label; the labels then share what is left."""

    among_labels: Confidence
    catch_all: int
    sharpness: float

    def __call__(self, raw: Array) -> Array:
        labels = np.delete(raw, self.catch_all, axis=-1)
        lead = raw[..., self.catch_all] - labels.max(axis=-1)
        other = Sigmoid(0, self.sharpness)(lead)
        chances = self.among_labels(labels) * (1 - other[..., None])
        return np.asarray(np.insert(chances, self.catch_all, other, axis=-1))


@stored("sigmoid")
@dataclass(frozen=True)
class Sigmoid:
    """Each topic is judged on its own, and is more likely than not above the threshold."""

    threshold: float
    sharpness: float

    def __call__(self, raw: Array) -> Array:
        chances: Array = 0.5 + 0.5 * np.tanh(
            (raw.astype(np.float64) - self.threshold) * self.sharpness / 2
        )
        return chances


@stored("shares")
@dataclass(frozen=True)
class Shares:
    """Each topic's share of the positive scores, as on ZeSTE's server."""

    def __call__(self, raw: Array) -> Array:
        positive = np.maximum(raw, 0, dtype=np.float64)
        shares: Array = positive / np.maximum(positive.sum(axis=-1, keepdims=True), 1e-300)
        return shares
