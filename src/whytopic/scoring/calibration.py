"""Calibration: raw scores to probabilities, by temperature scaling and its variants."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from whytopic.arrays import Array, softmax
from whytopic.stored import stored


class Calibrator(Protocol):
    def __call__(self, raw: Array, /) -> Array: ...


@stored("softmax", inverse_temperature="sharpness")
@dataclass(frozen=True)
class Softmax:
    """Temperature scaling (Guo et al. 2017): the topics compete for a total of 1."""

    inverse_temperature: float = 1.0

    def __call__(self, raw: Array) -> Array:
        return softmax(raw.astype(np.float64) * self.inverse_temperature)


@stored("tempered softmax", inverse_temperature="sharpness")
@dataclass(frozen=True)
class AdaptiveSoftmax:
    """Temperature scaling in which the temperature grows with the spread of a text's scores.

    A long text's scores lie far apart even where its best two topics are a close call.
    """

    inverse_temperature: float

    def __call__(self, raw: Array) -> Array:
        raw = raw.astype(np.float64)
        return softmax(raw * self.inverse_temperature / (1 + raw.std(axis=-1, keepdims=True)))


@stored("gated", inverse_temperature="sharpness")
@dataclass(frozen=True)
class Gated:
    """A sigmoid of the catch-all against the best label; the labels share what is left.

    A catch-all that scores less than the best label is also less probable than it.
    """

    among_labels: Calibrator
    catch_all: int
    inverse_temperature: float

    def __call__(self, raw: Array) -> Array:
        labels = np.delete(raw, self.catch_all, axis=-1)
        margin = raw[..., self.catch_all] - labels.max(axis=-1)
        other = Sigmoid(0, self.inverse_temperature)(margin)
        proba = self.among_labels(labels)
        level = 0.999 * proba.max(axis=-1) / (1 + proba.max(axis=-1))
        other = np.where(margin < 0, np.minimum(other, level), other)
        proba = proba * (1 - other[..., None])
        return np.asarray(np.insert(proba, self.catch_all, other, axis=-1))


@stored("sigmoid", inverse_temperature="sharpness")
@dataclass(frozen=True)
class Sigmoid:
    """One-vs-rest: each topic on its own is more likely than not above the threshold.

    However high its score, a topic is no more likely than `ceiling`.
    """

    threshold: float
    inverse_temperature: float
    ceiling: float = 1.0

    def __call__(self, raw: Array) -> Array:
        logits = (raw.astype(np.float64) - self.threshold) * self.inverse_temperature
        return np.asarray(0.5 + np.where(logits > 0, self.ceiling - 0.5, 0.5) * np.tanh(logits / 2))


@stored("shares")
@dataclass(frozen=True)
class Proportional:
    """Each topic's share of the positive scores, as on ZeSTE's server."""

    def __call__(self, raw: Array) -> Array:
        positive = np.maximum(raw, 0, dtype=np.float64)
        return np.asarray(positive / np.maximum(positive.sum(axis=-1, keepdims=True), 1e-300))
