"""Links: how the engine's logits become probabilities, for one label a text or for several."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from whytopic.arrays import Array, softmax

_FLOOR = 0.03  # added to a probability before its logarithm, so that no source has a veto


class Derivatives(NamedTuple):
    """Of the mean log-likelihood by the sources' weights. The curvature is positive definite."""

    gradient: Array
    curvature: Array


class Link(Protocol):
    @property
    def name(self) -> str:
        """The key of its fitted weights."""

    def proba(self, logits: Array) -> Array: ...

    def logits(self, proba: Array) -> Array:
        """A bounded inverse of `proba`, which also takes estimates outside 0 and 1."""

    def applies(self, logits: Array) -> Array:
        """Documents by labels: whether each is given."""

    def derivatives(
        self, sources: Array, logits: Array, answers: Array, robustness: float
    ) -> Derivatives:
        """`sources` is a stack of arrays like `logits`.

        An answer counts by its own probability to the power `robustness`, so that one which no
        source foresees does not flatten the weights (Zhang and Sabuncu 2018).
        """


@dataclass(frozen=True)
class SoftmaxLink:
    name: str = "one label"

    def proba(self, logits: Array) -> Array:
        # Denormal numbers are very slow, and far below any probability that matters.
        return softmax(np.maximum(logits - logits.max(axis=1, keepdims=True), -30))

    def logits(self, proba: Array) -> Array:
        return np.asarray(np.log(np.maximum(proba, 0) + _FLOOR))

    def applies(self, logits: Array) -> Array:
        return np.asarray(logits.argmax(axis=1)[:, None] == np.arange(logits.shape[1]))

    def derivatives(
        self, sources: Array, logits: Array, answers: Array, robustness: float
    ) -> Derivatives:
        proba, flat = self.proba(logits), sources.reshape(len(sources), -1)
        weights = np.sum(proba * answers, axis=1, keepdims=True) ** robustness / len(answers)
        means = np.einsum("snk,nk->sn", sources, proba)
        return Derivatives(
            flat @ ((answers - proba) * weights).ravel(),
            (flat * (proba * weights).ravel()) @ flat.T - (means * weights.T) @ means.T,
        )


@dataclass(frozen=True)
class SigmoidLink:
    """A missed label costs `recall_weight` times what a wrong one does."""

    name: str
    recall_weight: float = 1

    def proba(self, logits: Array) -> Array:
        return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))

    def logits(self, proba: Array) -> Array:
        proba = np.clip(proba, 0, 1)
        return np.asarray(np.log((proba + _FLOOR) / (1 - proba + _FLOOR)))

    def applies(self, logits: Array) -> Array:
        return np.asarray(logits > 0)

    def derivatives(
        self, sources: Array, logits: Array, answers: Array, robustness: float
    ) -> Derivatives:
        proba, flat = self.proba(logits), sources.reshape(len(sources), -1)
        weights = np.where(answers, proba, 1 - proba) ** robustness / len(answers)
        weights *= 1 + (self.recall_weight - 1) * answers
        return Derivatives(
            flat @ ((answers - proba) * weights).ravel(),
            (flat * (proba * (1 - proba) * weights).ravel()) @ flat.T,
        )


ONE_LABEL = SoftmaxLink()
# F1 is highest where a label is given from a chance of about a third, not of a half.
SEVERAL_LABELS = SigmoidLink("several labels", recall_weight=2)
