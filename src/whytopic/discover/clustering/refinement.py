"""Cluster refinement: the classifier's engine, with clusters as its start in place of names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whytopic.arrays import Array
from whytopic.discover.settings import CLUSTERING, FITTED
from whytopic.learning.engine import Engine
from whytopic.learning.evidence import Evidence
from whytopic.learning.examples import Examples
from whytopic.learning.links import ONE_LABEL
from whytopic.learning.logit import Context

_SHARPNESS = 2  # half the temperature, so that a typical document's membership is about 1


@dataclass(frozen=True, eq=False)
class ClusterEngine(Engine):
    """Its guesses are the memberships of the clusters, and its weights are discovery's own."""

    @cached_property
    def start(self) -> Array:
        return _SHARPNESS * self.link.logits(self.guesses)

    @cached_property
    def context(self) -> Context:
        """Clusters of unequal size are no sign, as such labels are, that few of them apply."""
        return {**super().context, "uneven": 0}

    def _weights(self, stage: str) -> dict[str, float]:
        return FITTED[stage]


def refine(evidence: Evidence, memberships: Array) -> Array:
    """Better, soft memberships. A cluster that the engine would empty keeps its documents."""
    count, is_used = memberships.shape[1], memberships.any(axis=0)
    if count == 1 or len(evidence) < CLUSTERING.least_refined:
        return memberships
    no_examples = Examples(np.zeros(0, int), np.zeros((0, count), bool))
    engine = ClusterEngine(evidence, ONE_LABEL, memberships, {}, no_examples)
    logits = _SHARPNESS * engine.logits(CLUSTERING.rounds)
    proba = ONE_LABEL.proba(np.where(is_used, logits, -np.inf))
    is_held = np.zeros(len(proba), bool)
    while (is_lost := is_used & (np.bincount(proba.argmax(axis=1), minlength=count) == 0)).any():
        is_held |= memberships[:, is_lost].any(axis=1)
        proba[is_held] = memberships[is_held]
    return np.asarray(proba * (proba > 1e-6))
