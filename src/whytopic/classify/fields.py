"""A subject's field: the narrower and in-domain terms that the graph leads to."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, largest_positive, unit_rows
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import RELATIONS, relation_mask

_HOPS = 3
_MOST_REACHED, _LEAST_REACHED = 1200, 120  # terms at each hop
_REACHED_IN_ALL = 250_000  # by all the subjects, so that a large taxonomy stays small
_FOLLOWED_SHARE = 1 / 6
_FAMILIAR = 1e-6  # a term of this frequency has half a say in a field's direction
# Walked forward, these lead from a subject to something wider than it.
_WIDENING = {"IsA", "InstanceOf", "PartOf", "HasContext", "DefinedWith", "DerivedFrom", "MannerOf"}


class Field(NamedTuple):
    concepts: Array
    shares: Array
    direction: Array


class Explorer:
    """Walks the graph outward from a subject, always preferring terms that are like it."""

    def __init__(self, knowledge: Knowledge, subjects: int, without: Collection[str] = ()) -> None:
        self._knowledge = knowledge
        share = _REACHED_IN_ALL // max(subjects, 1)
        self._reach = int(np.clip(share, _LEAST_REACHED, _MOST_REACHED))
        # For each relation, whether it may be walked forward and backward.
        self._open = np.array([(relation.name not in _WIDENING, True) for relation in RELATIONS])
        self._open &= relation_mask(without=without)[:, None]

    def field(self, subject: list[int], anchor: Array) -> Field:
        vectors, frequency = self._knowledge.vectors, self._knowledge.pack.frequency
        concepts, shares = np.array(subject), np.ones(len(subject))
        reached, weights, direction = [concepts], [shares / len(subject)], np.zeros_like(anchor)
        followed = int(self._reach * _FOLLOWED_SHARE)
        for _ in range(_HOPS):
            concepts, shares = self._step(concepts[:followed], shares[:followed])
            found = vectors.of(concepts)
            shares = shares * np.maximum(np.einsum("ij,j->i", found, anchor), 0)
            say = (shares * frequency[concepts] / (frequency[concepts] + _FAMILIAR)).astype("f4")
            direction += unit_rows(np.einsum("i,ij->j", say, found))
            best = largest_positive(shares)
            concepts, shares = concepts[best], shares[best] / (shares.sum() + 1e-12)
            reached.append(concepts)
            weights.append(shares)
        distinct, places = np.unique(np.concatenate(reached), return_inverse=True)
        return Field(distinct, np.bincount(places, np.concatenate(weights)), unit_rows(direction))

    def _step(self, concepts: Array, shares: Array) -> tuple[Array, Array]:
        graph = self._knowledge.graph
        links, sources = graph.links.around(concepts)
        relations, backward = graph.relations[graph.links.edges[links]], graph.links.backward[links]
        flow = shares[sources] * graph.links.strengths[links] * self._open[relations, backward * 1]
        neighbours, places = np.unique(graph.links.neighbours[links], return_inverse=True)
        is_presentable = self._knowledge.presentable[neighbours]
        arrived = np.bincount(places, flow, len(neighbours)) * is_presentable
        best = largest_positive(arrived, self._reach)
        return neighbours[best], arrived[best]
