"""Turn vectors of general meaning into vectors of subject, with the graph as the teacher.

An encoder's vectors also record spelling, grammar and tone. Terms that the graph links share a
subject and little else, so the directions along which they agree are the ones to keep.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array, diags_array

from whytopic.arrays import Array, Sparse, unit_rows
from whytopic.knowledge.graph import Graph
from whytopic.parallel import repeatable_algebra, slices

_COMMON = 1e-3  # a word of this frequency counts half
_REGULARISATION = 0.5
_EMPHASIS = 0.65  # the power of its agreement by which a direction is stretched
_BLOCK = 20_000  # rows at a time, to bound memory


def rarity(frequency: Array) -> Array:
    """Arora, Liang and Ma's smooth inverse frequency; 0 for terms that are never read."""
    weights: Array = (_COMMON / (_COMMON + frequency) * (frequency > 0)).astype(np.float32)
    return weights


class Lesson(NamedTuple):
    """Unit vectors for a graph's first concepts, and the frequencies of its concepts."""

    vectors: Array
    frequency: Array
    graph: Graph


def refine(own: Lesson, lesson: Lesson, dimensions: int) -> tuple[Array, Array]:
    """Topical vectors, and how topical each concept is. The lessons' vectors are overwritten.

    `lesson` is `own`, or has vectors from the same source and a better graph.
    """
    with repeatable_algebra():
        usage = _centre(own)
        if lesson is not own:
            _centre(lesson)
        projection = _agreed_directions(lesson.vectors, _adjacency(lesson), dimensions)
        size = len(own.vectors)
        topical = np.empty((size, projection.shape[1]), np.float32)
        lengths = np.empty(size, np.float32)
        for block in slices(size, _BLOCK):
            rows = own.vectors[block].astype(np.float32) @ projection
            topical[block], lengths[block] = unit_rows(rows), np.linalg.norm(rows, axis=1)
        topical -= usage @ topical / usage.sum()
    return topical, lengths / np.median(lengths)


def _centre(lesson: Lesson) -> Array:
    """Take away what all of general text shares, and return each concept's say in that."""
    vectors, frequency = lesson.vectors, lesson.frequency[: len(lesson.vectors)]
    usage: Array = frequency * rarity(frequency)
    blocks = slices(len(vectors), _BLOCK)
    mean = sum(usage[block] @ vectors[block].astype(np.float32) for block in blocks) / usage.sum()
    for block in blocks:
        vectors[block] = unit_rows(vectors[block] - mean)
    return usage


def _adjacency(lesson: Lesson) -> Sparse:
    size, links = len(lesson.vectors), lesson.graph.links
    shape = (lesson.graph.size,) * 2
    adjacency = csr_array((links.strengths, links.neighbours, links.offsets), shape)
    weights = diags_array(rarity(lesson.frequency[:size]))
    return (weights @ adjacency[:size, :size] @ weights).tocsr()


def _agreed_directions(vectors: Array, adjacency: Sparse, dimensions: int) -> Array:
    """The directions that maximise the covariance of linked terms over that of all terms."""
    width = vectors.shape[1]
    own, shared = np.zeros((width, width)), np.zeros((width, width))
    for block in slices(len(vectors), _BLOCK):
        rows, part = vectors[block].astype(np.float32), adjacency[block]
        used = np.unique(part.indices)
        own += (rows * part.sum(axis=1)[:, None]).T @ rows
        shared += rows.T @ (part[:, used] @ vectors[used].astype(np.float32))
    own += (_REGULARISATION * np.trace(own) / width + 1e-9) * np.eye(width)
    agreements, directions = eigh(shared, own)
    stretched = directions * np.maximum(agreements, 1e-3) ** _EMPHASIS
    projection: Array = stretched[:, ::-1][:, :dimensions].astype(np.float32)
    return projection
