"""K-Means whose random choices follow the documents, so that a few more of them change little."""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import no_refcount
from whytopic.discover.settings import CLUSTERING
from whytopic.drawing import mixed
from whytopic.parallel import slices

_ITERATIONS, _TOLERANCE = 20, 0.003  # the share of the documents that still move


def k_means(vectors: Array, hashes: Array, count: int, seed: int) -> Array:
    """Lloyd's algorithm on a resample, which is drawn by the rows' hashes: clusters with no gap."""
    lots = mixed(hashes ^ mixed(np.array([seed], np.uint64)))
    size = min(CLUSTERING.sample_size, round(CLUSTERING.sample_share * len(vectors)))
    rows = np.argsort(lots)[: max(size, 10 * count)]
    sample, seeding = vectors[rows], rows[: max(CLUSTERING.sample_size // 2, 4 * count)]
    centres = _first_centres(vectors[seeding], mixed(lots[seeding]), count)
    return np.unique(nearest(vectors, lloyd(sample, centres)), return_inverse=True)[1]


def lloyd(vectors: Array, centres: Array) -> Array:
    """The centres, moved until they are the means of the vectors that are nearest to them."""
    clusters: Array = np.full(len(vectors), -1)
    for _ in range(_ITERATIONS):
        before, clusters = clusters, nearest(vectors, centres)
        if np.mean(before != clusters) < _TOLERANCE:
            break
        sizes = np.bincount(clusters, minlength=len(centres)).astype(np.float32)[:, None]
        sums = cluster_sums(vectors, clusters, len(centres))
        centres = np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)
    return centres


def cluster_sums(vectors: Array, clusters: Array, count: int = 0) -> Array:
    sums = np.zeros((max(count, clusters.max() + 1), vectors.shape[1]), np.float32)
    _add_by_cluster(np.ascontiguousarray(vectors, np.float32), clusters.astype(np.int64), sums)
    return sums


def nearest(vectors: Array, centres: Array) -> Array:
    halves, found = (centres**2).sum(axis=1) / 2, np.empty(len(vectors), np.int64)
    for rows in slices(len(vectors), 1024):
        found[rows] = (vectors[rows] @ centres.T - halves).argmax(axis=1)
    return found


def _first_centres(vectors: Array, lots: Array, count: int) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007). It stops early if only copies are left.

    Each step draws by priority sampling (Duffield, Lund and Thorup 2007), from the rows' own lots.
    """
    squares, transposed = np.einsum("ij,ij->i", vectors, vectors), np.ascontiguousarray(vectors.T)
    chosen, distances = [0], ((vectors - vectors[0]) ** 2).sum(axis=1)
    trials, odd = min(2 + int(np.log(count)), len(vectors)), lots | np.uint64(1)
    while len(chosen) < count and distances.max() > 1e-5:
        lots = lots * odd + odd
        priorities = distances / ((lots >> np.uint64(40)).astype(np.float32) + 1)
        drawn = np.argpartition(priorities, -trials)[-trials:]
        after = np.clip(
            squares[drawn, None] + squares - 2 * (vectors[drawn] @ transposed), 0, distances
        )
        best = after.sum(axis=1).argmin()
        chosen.append(int(drawn[best]))
        distances = after[best]
    return np.asarray(vectors[chosen])


@no_refcount
def _add_by_cluster(vectors: Array, clusters: Array, sums: Array) -> None:
    for row in range(len(vectors)):
        total = sums[clusters[row]]
        for axis in range(len(total)):
            total[axis] += vectors[row, axis]
