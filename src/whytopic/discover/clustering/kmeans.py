"""Consensus K-Means on document embeddings that are smoothed over their neighbour graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.compiled import no_refcount
from whytopic.discover.settings import CLUSTERING
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import principal_components, product
from whytopic.learning.propagation import propagate
from whytopic.parallel import in_parallel, slices
from whytopic.text.corpus import sample_rows


@dataclass(frozen=True, eq=False)
class ConsensusKMeans:
    embeddings: Embeddings

    @cached_property
    def _smoothed(self) -> Array:
        """The smoothed embeddings, along principal components that are partly whitened."""
        size, vectors = len(self.embeddings), self.embeddings.reduced(CLUSTERING.dimensions)
        alpha = CLUSTERING.smoothing_alpha * size / (size + CLUSTERING.half_smoothing_at)
        vectors = propagate(self.embeddings.graph, vectors, alpha, CLUSTERING.smoothing_steps)
        axes, squares = principal_components(vectors, CLUSTERING.dimensions)
        return product(vectors, axes / (squares + 1e-3) ** CLUSTERING.whitening)

    def vectors(self, count: int) -> Array:
        """Unit vectors with just enough dimensions to separate this many clusters."""
        return unit_rows(self._smoothed[:, : count + CLUSTERING.spare_dimensions])

    def runs(self, count: int, runs: int) -> list[Array]:
        """Clusters from several random starts, and fewer of those for very many clusters."""
        vectors = self.vectors(count)
        runs = min(runs, max(2, CLUSTERING.clusters_in_all_runs // count))
        seeds = np.random.default_rng(self.embeddings.seed).integers(2**31, size=runs).tolist()
        return in_parallel(lambda seed: k_means(vectors, count, seed), seeds)

    def consensus(self, count: int, runs: list[Array]) -> Array:
        """At most `count` clusters: K-Means on the centroids that the runs give each row."""
        vectors, seed = self.vectors(count), self.embeddings.seed
        centroids = np.hstack([unit_rows(cluster_sums(vectors, run))[run] for run in runs])
        tries = range(seed, seed + max(1, len(runs) // 3))
        found = in_parallel(lambda seed: k_means(centroids, count, seed), tries)
        return min(found, key=lambda clusters: inertia(centroids, clusters))

    def clusters(self, count: int) -> Array:
        return self.consensus(count, self.runs(count, CLUSTERING.kmeans_runs))


def cluster_sums(vectors: Array, clusters: Array, count: int = 0) -> Array:
    sums = np.zeros((max(count, clusters.max() + 1), vectors.shape[1]), np.float32)
    _add_by_cluster(np.ascontiguousarray(vectors, np.float32), clusters.astype(np.int64), sums)
    return sums


def k_means(vectors: Array, count: int, seed: int) -> Array:
    """Lloyd's algorithm on a sample: clusters, numbered from 0 with no gap."""
    sample = vectors[sample_rows(len(vectors), max(CLUSTERING.kmeans_sample, 10 * count), seed)]
    centres = _first_centres(sample, count, np.random.default_rng(seed))
    clusters: Array = np.full(len(sample), -1)
    for _ in range(CLUSTERING.kmeans_iterations):
        before, clusters = clusters, _nearest(sample, centres)
        if np.mean(before != clusters) < CLUSTERING.kmeans_tolerance:
            break
        sizes = np.bincount(clusters, minlength=len(centres)).astype(np.float32)[:, None]
        sums = cluster_sums(sample, clusters, len(centres))
        centres = np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)
    return np.unique(_nearest(vectors, centres), return_inverse=True)[1]


def inertia(vectors: Array, clusters: Array) -> float:
    """The sum of the squared distances from the clusters' means."""
    sums = cluster_sums(vectors, clusters).astype(np.float64)
    return float((vectors**2).sum() - (sums**2).sum(axis=1) @ (1 / np.bincount(clusters)))


def _nearest(vectors: Array, centres: Array) -> Array:
    halves, nearest = (centres**2).sum(axis=1) / 2, np.empty(len(vectors), np.int64)
    for rows in slices(len(vectors), 1024):
        nearest[rows] = (vectors[rows] @ centres.T - halves).argmax(axis=1)
    return nearest


def _first_centres(vectors: Array, count: int, random: np.random.Generator) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007). It stops early if only copies are left."""
    vectors = vectors[random.permutation(len(vectors))[: max(CLUSTERING.seeding_sample, 4 * count)]]
    squares, transposed = np.einsum("ij,ij->i", vectors, vectors), np.ascontiguousarray(vectors.T)
    chosen, distances = [0], ((vectors - vectors[0]) ** 2).sum(axis=1)
    trials = 2 + int(np.log(count))
    while len(chosen) < count and distances.max() > 1e-5:
        cumulative = np.cumsum(distances, dtype=np.float64)
        drawn = cumulative.searchsorted(random.random(trials) * cumulative[-1])
        after = np.clip(
            squares[drawn, None] + squares - 2 * (vectors[drawn] @ transposed), 0, distances
        )
        best = after.sum(axis=1).argmin()
        chosen.append(drawn[best])
        distances = after[best]
    return np.asarray(vectors[chosen])


@no_refcount
def _add_by_cluster(vectors: Array, clusters: Array, sums: Array) -> None:
    for row in range(len(vectors)):
        total = sums[clusters[row]]
        for axis in range(len(total)):
            total[axis] += vectors[row, axis]
