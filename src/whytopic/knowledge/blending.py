"""Vectors for terms that have none, borrowed from their neighbours."""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.vectors import BLEND, NONE, Vectors

_ROUNDS = 4  # how far a vector may be passed along


def first_of_each(owners: Array, rows: Array, size: int) -> Array:
    """Blends of each owner's first few rows. `owners` is sorted."""
    owners, rows = owners[rows != NONE], rows[rows != NONE]
    places = np.arange(len(owners)) - np.searchsorted(owners, owners)
    blends = np.full((size, BLEND), NONE, np.int32)
    blends[owners[places < BLEND], places[places < BLEND]] = rows[places < BLEND]
    return blends


def borrow_from_neighbours(vectors: Vectors, graph: Graph) -> Vectors:
    """Give each concept of the graph that lacks a vector a blend of its strongest neighbours'."""
    vectors = vectors.with_blends(np.full((graph.size - len(vectors), BLEND), NONE))
    for _ in range(_ROUNDS):
        lacking = np.flatnonzero(vectors.blends[:, 0] == NONE)
        links, owners = graph.links.around(lacking + len(vectors.codes))
        strengths = graph.links.strengths[links]
        order = np.lexsort((-strengths, owners))
        order = order[strengths[order] > 0]
        rows = vectors.sources(graph.links.neighbours[links[order]])
        blends = vectors.blends.copy()
        blends[lacking] = first_of_each(np.repeat(owners[order], BLEND), rows.ravel(), len(lacking))
        vectors = replace(vectors, blends=blends)
    return vectors
