"""The knowledge graph: typed, directed, weighted edges between concepts."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, check_indices, check_offsets, freeze_array, runs
from whytopic.compiled import kernel
from whytopic.knowledge.relations import RELATION_IDS, RELATIONS
from whytopic.stored import stored

_TRUST = np.array([relation.trust for relation in RELATIONS], np.float32)


@stored("edge")
@dataclass(frozen=True)
class Edge:
    """An edge of a knowledge graph, and the direction in which a path follows it.

    Attributes:
        start: The term at which the pack's edge starts.
        relation: The relation's name in ConceptNet, such as "IsA".
        end: The term at which the pack's edge ends.
        weight: The source's confidence in the edge; 1 or more is certain.
        backward: Whether the path follows the edge from `end` to `start`.
        quote: Where a path follows "DefinedWith", the piece of the definition that has `end`.

    Examples:
        >>> edge = Edge("poodle", "IsA", "dog", backward=True)
        >>> edge.origin, edge.destination
        ('dog', 'poodle')
        >>> print(edge)
        [dog] is a broader term for [poodle]
    """

    start: str
    relation: str
    end: str
    weight: float = 1.0
    backward: bool = False
    quote: str | None = field(default=None, compare=False)

    @property
    def origin(self) -> str:
        """The term that the path comes from."""
        return self.end if self.backward else self.start

    @property
    def destination(self) -> str:
        """The term that the path goes to."""
        return self.start if self.backward else self.end

    @property
    def phrase(self) -> str:
        """The relation in words, read from origin to destination."""
        relation = RELATIONS[RELATION_IDS[self.relation]]
        return relation.backward if self.backward else relation.forward

    def __str__(self) -> str:
        quote = f' ("{self.quote}")' if self.quote else ""
        return f"[{self.origin}] {self.phrase} [{self.destination}]{quote}"


class Links(NamedTuple):
    """An undirected adjacency list. Concept c has the links offsets[c] to offsets[c + 1]."""

    offsets: Array
    neighbours: Array
    edges: Array
    backward: Array
    strengths: Array  # from 0 to 1: the relation's trust times the edge's weight

    def around(self, concepts: Array) -> tuple[Array, Array]:
        """All links of these concepts, and for each, which of the concepts it leaves."""
        return runs(self.offsets, concepts)


@stored("graph")
@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A directed graph in CSR layout: concept c starts the edges offsets[c] to offsets[c + 1]."""

    offsets: Array
    ends: Array
    relations: Array
    weights: Array

    def __post_init__(self) -> None:
        freeze_array(self, "offsets", np.int32, None)
        freeze_array(self, "ends", np.int32, None)
        freeze_array(self, "relations", np.uint8, len(self))
        freeze_array(self, "weights", np.float16, len(self))
        check_offsets(self.offsets, len(self))
        check_indices(self.ends, 0, self.size)
        check_indices(self.relations, 0, len(RELATIONS))

    @classmethod
    def of(cls, size: int, starts: Array, ends: Array, relations: Array, weights: Array) -> "Graph":
        """A graph without loops, in which a repeated edge keeps its highest weight."""
        keys = (starts.astype(np.int64) * size + ends) * len(RELATIONS) + relations
        order = np.lexsort((-weights, keys))
        order = order[(np.diff(keys[order], prepend=-1) != 0) & (starts != ends)[order]]
        offsets = np.searchsorted(starts[order], np.arange(size + 1))
        return cls(offsets, ends[order], relations[order], weights[order])

    def with_edges(self, size: int, *edges: Array) -> "Graph":
        """This graph with more edges, given as starts, ends, relations and weights."""
        columns = self.starts, self.ends, self.relations, self.weights
        return Graph.of(size, *map(np.concatenate, zip(columns, edges, strict=True)))

    def __len__(self) -> int:
        return len(self.ends)

    @property
    def size(self) -> int:
        """The number of concepts."""
        return len(self.offsets) - 1

    @property
    def starts(self) -> Array:
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def degrees(self) -> Array:
        degrees: Array = np.diff(self.offsets) + np.bincount(self.ends, minlength=self.size)
        return degrees

    def spread(self, concepts: Array, activation: Array, gains: Array) -> tuple[Array, Array]:
        """One step of spreading activation: the neighbours, and how much each receives.

        `gains` has a factor for each relation, walked forward and backward.
        """
        links, sources = self.links.around(concepts)
        relations, backward = self.relations[self.links.edges[links]], self.links.backward[links]
        flow = activation[sources] * self.links.strengths[links] * gains[relations, backward * 1]
        neighbours, inverse = np.unique(self.links.neighbours[links], return_inverse=True)
        return neighbours, np.bincount(inverse, flow, len(neighbours))

    @cached_property
    def links(self) -> Links:
        count = 2 * len(self)
        links = Links(
            np.concatenate([[0], np.cumsum(self.degrees)]),
            np.empty(count, np.int32),
            np.empty(count, np.int32),
            np.empty(count, np.bool_),
            np.empty(count, np.float32),
        )
        strengths = _TRUST[self.relations] * np.clip(self.weights.astype(np.float32), 0, 1)
        _link_both_ways(self.offsets, self.ends, strengths, links)
        return links


@kernel
def _link_both_ways(offsets: Array, ends: Array, strengths: Array, links: Links) -> None:
    free = links.offsets[:-1].copy()
    for start in range(len(offsets) - 1):
        for edge in range(offsets[start], offsets[start + 1]):
            for backward in (False, True):
                here, there = (ends[edge], start) if backward else (start, ends[edge])
                link = free[here]
                free[here] += 1
                links.neighbours[link], links.edges[link] = there, edge
                links.backward[link], links.strengths[link] = backward, strengths[edge]
