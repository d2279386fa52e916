"""A linear projection of embeddings onto their topical directions, supervised by the graph.

An encoder's vectors also record spelling, grammar and tone. Linked terms share a subject and little
else, so we keep the directions along which they covary. This is a generalised eigenproblem, as in
locality preserving projections (He and Niyogi, 2003).
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array, diags_array

from whytopic.arrays import Array, Sparse, unit_rows
from whytopic.knowledge.graph import Graph
from whytopic.parallel import repeatable_algebra, slices

_SIF_A = 1e-3  # the smoothing term: a word of this frequency counts half
_REGULARISATION = 0.5
_EIGENVALUE_POWER = 0.65  # scales each direction
_BLOCK = 20_000  # rows at a time, to bound memory


def sif_weights(frequency: Array) -> Array:
    """Arora, Liang and Ma's smooth inverse frequency; 0 for terms that are never read."""
    weights: Array = (_SIF_A / (_SIF_A + frequency) * (frequency > 0)).astype(np.float32)
    return weights


class EmbeddedGraph(NamedTuple):
    """Unit vectors for a graph's first concepts, and the frequencies of its concepts."""

    vectors: Array
    frequency: Array
    graph: Graph


def refine(own: EmbeddedGraph, training: EmbeddedGraph, dimensions: int) -> tuple[Array, Array]:
    """Topical vectors, and how topical each concept is. The input vectors are overwritten.

    `training` is `own`, or has vectors from the same source and a better graph.
    """
    with repeatable_algebra():
        weights = _centre(own)
        if training is not own:
            _centre(training)
        projection = _fit_projection(training.vectors, _adjacency(training), dimensions)
        size = len(own.vectors)
        topical = np.empty((size, projection.shape[1]), np.float32)
        lengths = np.empty(size, np.float32)
        for block in slices(size, _BLOCK):
            rows = own.vectors[block].astype(np.float32) @ projection
            topical[block], lengths[block] = unit_rows(rows), np.linalg.norm(rows, axis=1)
        topical -= weights @ topical / weights.sum()
    return topical, lengths / np.median(lengths)


def _centre(training: EmbeddedGraph) -> Array:
    """Subtract the frequency-weighted mean in place, and return each concept's weight in it."""
    vectors, frequency = training.vectors, training.frequency[: len(training.vectors)]
    weights: Array = frequency * sif_weights(frequency)
    blocks = slices(len(vectors), _BLOCK)
    total = sum(weights[block] @ vectors[block].astype(np.float32) for block in blocks)
    mean = total / weights.sum()
    for block in blocks:
        vectors[block] = unit_rows(vectors[block] - mean)
    return weights


def _adjacency(training: EmbeddedGraph) -> Sparse:
    size, links = len(training.vectors), training.graph.links
    shape = (training.graph.size,) * 2
    adjacency = csr_array((links.strengths, links.neighbours, links.offsets), shape)
    weights = diags_array(sif_weights(training.frequency[:size]))
    return (weights @ adjacency[:size, :size] @ weights).tocsr()


def _fit_projection(vectors: Array, adjacency: Sparse, dimensions: int) -> Array:
    """The directions that maximise the covariance of linked terms over that of all terms."""
    width = vectors.shape[1]
    total, linked = np.zeros((width, width)), np.zeros((width, width))
    for block in slices(len(vectors), _BLOCK):
        rows, part = vectors[block].astype(np.float32), adjacency[block]
        used = np.unique(part.indices)
        total += (rows * part.sum(axis=1)[:, None]).T @ rows
        linked += rows.T @ (part[:, used] @ vectors[used].astype(np.float32))
    total += (_REGULARISATION * np.trace(total) / width + 1e-9) * np.eye(width)
    eigenvalues, directions = eigh(linked, total)
    scaled = directions * np.maximum(eigenvalues, 1e-3) ** _EIGENVALUE_POWER
    projection: Array = scaled[:, ::-1][:, :dimensions].astype(np.float32)
    return projection
