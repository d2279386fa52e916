"""Label expansion: the narrower and in-domain terms that a beam search of the graph reaches."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, largest_positive, unit_rows
from whytopic.classify.semantic.settings import LABELS
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import RELATIONS, relation_mask

# Walked forward, these lead from a subject to something broader than it.
_BROADENING = {
    "IsA",
    "InstanceOf",
    "PartOf",
    "HasContext",
    "DefinedWith",
    "DerivedFrom",
    "MannerOf",
}


class Expansion(NamedTuple):
    concepts: Array
    weights: Array
    direction: Array


class Expander:
    """Spreading activation from a subject, which always prefers terms that are like it."""

    def __init__(self, knowledge: Knowledge, subjects: int, without: Collection[str] = ()) -> None:
        self._knowledge = knowledge
        self._beam = int(np.clip(LABELS.total_beam // max(subjects, 1), *LABELS.beam))
        # For each relation, whether it may be walked forward and backward.
        self._open = np.array([(relation.name not in _BROADENING, True) for relation in RELATIONS])
        self._open &= relation_mask(without=without)[:, None]

    def expand(self, subject: list[int], anchor: Array) -> Expansion:
        vectors, frequency = self._knowledge.vectors, self._knowledge.pack.frequency
        concepts, direction = np.array(subject), np.zeros_like(anchor)
        reached, weights = [concepts], [np.full(len(subject), 1 / len(subject))]
        concepts = concepts[concepts < self._knowledge.graph.size]
        activation = np.ones(len(concepts))
        expanded = int(self._beam * LABELS.expanded_share)
        for _ in range(LABELS.hops):
            concepts, activation = self._step(concepts[:expanded], activation[:expanded])
            found = vectors.of(concepts)
            activation = activation * np.maximum(np.einsum("ij,j->i", found, anchor), 0)
            familiarity = frequency[concepts] / (frequency[concepts] + LABELS.familiar_frequency)
            direction += unit_rows(
                np.einsum("i,ij->j", np.float32(activation * familiarity), found)
            )
            best = largest_positive(activation)
            concepts, activation = concepts[best], activation[best] / (activation.sum() + 1e-12)
            reached.append(concepts)
            weights.append(activation)
        distinct, inverse = np.unique(np.concatenate(reached), return_inverse=True)
        return Expansion(
            distinct, np.bincount(inverse, np.concatenate(weights)), unit_rows(direction)
        )

    def _step(self, concepts: Array, activation: Array) -> tuple[Array, Array]:
        neighbours, received = self._knowledge.graph.spread(concepts, activation, self._open)
        received = received * self._knowledge.presentable[neighbours]
        best = largest_positive(received, self._beam)
        return neighbours[best], received[best]
