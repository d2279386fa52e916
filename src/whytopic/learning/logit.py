"""The weights of sources of evidence: a conditional logit model, fitted by Newton's method.

A source is an array of documents by labels. The logits are the sum of the sources, each times its
weight, and a weight is linear in the task's context: a few numbers that describe the task.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from whytopic.arrays import Array
from whytopic.learning.links import Link

Sources: TypeAlias = Mapping[str, Array]
"""By name. A source that is the same for all documents has one row."""

Context: TypeAlias = Mapping[str, float]

Weights: TypeAlias = Mapping[str, Mapping[str, float]]
"""For each source, the coefficient of each number of the context."""

_LONGEST_STEP = 1.2  # a Newton decrement; longer steps overshoot


class Lesson(NamedTuple):
    """Some answers of one task, beside what its sources said of them."""

    sources: Array  # sources by documents by labels
    answers: Array
    context: Array
    importance: float = 1


def in_context(weights: Weights, context: Context) -> dict[str, float]:
    """Each source's weight in one task."""
    return {
        source: sum(coefficient * context[name] for name, coefficient in coefficients.items())
        for source, coefficients in weights.items()
    }


def combined(sources: Sources, weights: Mapping[str, float]) -> Array:
    """The logits. A source that a task lacks, such as a teacher's, adds nothing."""
    total = np.zeros(np.broadcast_shapes(*(x.shape for x in sources.values())), np.float32)
    for name, weight in weights.items():
        if name in sources:
            total += np.float32(weight) * sources[name]
    return total


def stacked(sources: Sources, names: Sequence[str], rows: Array) -> Array:
    """Some rows of the named sources, as a `Lesson` holds them."""
    shape = np.broadcast_shapes(*(source.shape for source in sources.values()))
    return np.array([np.broadcast_to(sources.get(n, 0), shape)[rows] for n in names], np.float32)


def fit_weights(
    lessons: Sequence[Lesson],
    link: Link,
    prior: Array,
    penalty: Array | float,
    steps: int,
    robustness: float = 0,
) -> Array:
    """Sources by context: the likeliest coefficients, under a normal prior around `prior`."""
    weights, total = prior.copy(), sum(lesson.importance for lesson in lessons)
    penalties = np.broadcast_to(penalty, prior.shape).ravel()
    for step in range(steps):
        gradient, curvature = penalties * (prior - weights).ravel(), np.diag(penalties)
        for sources, answers, context, importance in lessons:
            logits = np.tensordot((weights @ context).astype(np.float32), sources, 1)
            # The robust loss is not convex, so the plain one leads the way.
            own = link.derivatives(sources, logits, answers, robustness * (step >= steps // 3))
            share = importance / total
            gradient = gradient + share * np.kron(own.gradient, context)
            curvature = curvature + share * np.kron(own.curvature, np.outer(context, context))
        change = np.linalg.solve(curvature, gradient)
        length = np.sqrt(max(change @ gradient, 1e-12))
        weights += min(1, _LONGEST_STEP / length) * change.reshape(prior.shape)
    return weights
