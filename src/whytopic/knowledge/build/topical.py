"""Turn vectors of general meaning into vectors of subject, with the graph as the teacher.

An encoder's vectors also record spelling, grammar and tone. Terms that the graph links share a
subject and little else, so the directions along which they agree are the ones to keep.
"""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array, diags_array

from whytopic.arrays import Array, Sparse, unit_rows
from whytopic.knowledge.graph import Graph
from whytopic.parallel import slices

_COMMON = 1e-3  # a word of this frequency counts half
_REGULARISATION = 0.5
_EMPHASIS = 0.65  # the power of its agreement by which a direction is stretched
_BLOCK = 20_000  # rows at a time, to bound memory


def rarity(frequency: Array) -> Array:
    """Arora, Liang and Ma's smooth inverse frequency; 0 for terms that are never read."""
    weights: Array = (_COMMON / (_COMMON + frequency) * (frequency > 0)).astype(np.float32)
    return weights


def refine(vectors: Array, frequency: Array, graph: Graph, dimensions: int) -> tuple[Array, Array]:
    """Topical vectors for the graph's first concepts, and how topical each concept is."""
    size, weights = len(vectors), rarity(frequency[: len(vectors)])
    links = graph.links
    adjacency = csr_array((links.strengths, links.neighbours, links.offsets), (graph.size,) * 2)
    adjacency = (diags_array(weights) @ adjacency[:size, :size] @ diags_array(weights)).tocsr()

    usage = frequency[:size] * weights
    blocks = slices(size, _BLOCK)
    mean = sum(usage[block] @ vectors[block].astype(np.float32) for block in blocks) / usage.sum()
    for block in blocks:
        vectors[block] = unit_rows(vectors[block] - mean)

    projection = _agreed_directions(vectors, adjacency, dimensions)
    topical, lengths = np.empty((size, projection.shape[1]), np.float32), np.empty(size, np.float32)
    for block in blocks:
        projected = vectors[block].astype(np.float32) @ projection
        topical[block], lengths[block] = unit_rows(projected), np.linalg.norm(projected, axis=1)
    topical -= usage @ topical / usage.sum()
    return topical, lengths / np.median(lengths)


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
