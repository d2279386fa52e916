"""The k-nearest-neighbour graph of the documents, and how classes lie on it."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from whytopic.arrays import Array, Sparse
from whytopic.compiled import kernel
from whytopic.learning.linalg import scaled
from whytopic.parallel import in_parallel, slices

_QUERIES, _CANDIDATES = 256, 1024  # a tile of cosines that fits the processor's cache


def nearest_neighbours(vectors: Array, count: int) -> tuple[Array, Array]:
    """For each unit vector, the rows of its nearest others, and their cosines, nearest first.

    This compares all pairs, so it is only for a bounded sample.
    """
    rows = np.zeros((len(vectors), count), np.int32)
    cosines = np.full((len(vectors), count), -2, np.float32)

    def search(queries: slice) -> None:
        for candidates in slices(len(vectors), _CANDIDATES):
            tile = vectors[queries] @ vectors[candidates].T
            _keep_nearest(tile, queries.start, candidates.start, rows[queries], cosines[queries])

    in_parallel(search, slices(len(vectors), _QUERIES))
    return rows, cosines


def knn_graph(vectors: Array, count: int) -> Sparse:
    """The symmetrised k-nearest-neighbour graph, with rows that sum to 1."""
    size = len(vectors)
    if size < 2:
        return eye_array(size, dtype=np.float32, format="csr")
    count = min(count, max(2, size // 15), size - 1)
    rows, cosines = nearest_neighbours(vectors, count)
    weights = np.maximum(cosines.ravel(), 1e-3) ** 2
    graph = csr_array((weights, rows.ravel(), np.arange(size + 1) * count), (size, size))
    graph = (graph + graph.T).tocsr()
    return scaled(graph, rows=1 / graph.sum(axis=1))


def neighbours_inside(graph: Sparse, classes: Array) -> Array:
    """For each document, the weight of its neighbours in its own class."""
    is_inside = np.repeat(classes, np.diff(graph.indptr)) == classes[graph.indices]
    return np.asarray(np.add.reduceat(graph.data * is_inside, graph.indptr[:-1]))


def one_hot(classes: Array, count: int | None = None) -> Array:
    """A row for each document with a 1 for its class; all zeros for the class -1."""
    return np.asarray(classes[:, None] == np.arange(count or classes.max() + 1), np.float32)


@kernel
def _keep_nearest(tile: Array, query: int, candidate: int, rows: Array, cosines: Array) -> None:
    last = cosines.shape[1] - 1
    for row in range(len(tile)):
        least = cosines[row, last]
        for column in range(tile.shape[1]):
            cosine = tile[row, column]
            if cosine > least and query + row != candidate + column:
                rank = last
                while rank > 0 and cosines[row, rank - 1] < cosine:
                    cosines[row, rank], rows[row, rank] = (
                        cosines[row, rank - 1],
                        rows[row, rank - 1],
                    )
                    rank -= 1
                cosines[row, rank], rows[row, rank] = cosine, candidate + column
                least = cosines[row, last]
