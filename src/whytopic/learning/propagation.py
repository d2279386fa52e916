"""The graph that joins each text to those most like it, and smoothing over that graph."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from whytopic.arrays import Array, Sparse
from whytopic.compiled import kernel
from whytopic.learning.linalg import product, scaled
from whytopic.parallel import in_parallel, slices

_QUERIES, _CANDIDATES = 256, 1024  # a tile of cosines that fits the processor's cache


def nearest(points: Array, count: int) -> tuple[Array, Array]:
    """For each unit vector, the rows of its nearest others, and their cosines, nearest first.

    This compares all pairs, so it is only for a bounded sample.
    """
    rows = np.zeros((len(points), count), np.int32)
    cosines = np.full((len(points), count), -2, np.float32)

    def search(queries: slice) -> None:
        for candidates in slices(len(points), _CANDIDATES):
            tile = points[queries] @ points[candidates].T
            _keep_nearest(tile, queries.start, candidates.start, rows[queries], cosines[queries])

    in_parallel(search, slices(len(points), _QUERIES))
    return rows, cosines


def knn_graph(points: Array, count: int) -> Sparse:
    """A matrix that averages over each text's neighbours, and those whose neighbour it is."""
    size = len(points)
    if size < 2:
        return eye_array(size, dtype=np.float32, format="csr")
    count = min(count, max(2, size // 15), size - 1)
    rows, cosines = nearest(points, count)
    weights = np.maximum(cosines.ravel(), 1e-3) ** 2
    graph = csr_array((weights, rows.ravel(), np.arange(size + 1) * count), (size, size))
    graph = (graph + graph.T).tocsr()
    return scaled(graph, rows=1 / graph.sum(axis=1))


def smooth(graph: Sparse, values: Array, share: float, steps: int) -> Array:
    """Values mixed with their neighbours', who have `share` of the say at each step."""
    own, smoothed = (1 - share) * values, values
    for _ in range(steps):
        smoothed = own + share * product(graph, smoothed)
    return smoothed


@kernel
def _keep_nearest(tile: Array, query: int, candidate: int, rows: Array, cosines: Array) -> None:
    last = cosines.shape[1] - 1
    for row in range(len(tile)):
        least = cosines[row, last]
        for column in range(tile.shape[1]):
            cosine = tile[row, column]
            if cosine > least and query + row != candidate + column:
                place = last
                while place > 0 and cosines[row, place - 1] < cosine:
                    cosines[row, place], rows[row, place] = (
                        cosines[row, place - 1],
                        rows[row, place - 1],
                    )
                    place -= 1
                cosines[row, place], rows[row, place] = cosine, candidate + column
                least = cosines[row, last]
