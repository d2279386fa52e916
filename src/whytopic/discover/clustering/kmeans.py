"""Consensus K-Means on document embeddings that are smoothed over their neighbour graph."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from whytopic.arrays import Array, unit_rows
from whytopic.discover.settings import CLUSTERING
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import principal_components, product
from whytopic.learning.propagation import one_hot, propagate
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

    def clusters(self, count: int) -> Array:
        """At most `count` clusters: K-Means on the centroids that several runs give a row."""
        vectors, seed = self.vectors(count), self.embeddings.seed
        seeds = np.random.default_rng(seed).integers(2**31, size=CLUSTERING.kmeans_runs)
        runs = [_k_means(vectors, count, run_seed) for run_seed in seeds]
        centroids = np.hstack([unit_rows(one_hot(run).T @ vectors)[run] for run in runs])
        return _k_means(centroids, count, seed, n_init=4)

    def best_count(self) -> int:
        """The number of clusters with the highest modularity on the graph (Newman 2006)."""
        edges, size = self.embeddings.graph.tocoo(), len(self.embeddings)
        scores = {1: CLUSTERING.min_modularity}
        for count in CLUSTERING.counts_tried:
            if count > max(size // CLUSTERING.min_mean_size, min(size // 2, 3)):
                break
            clusters = _k_means(self.vectors(count), count, self.embeddings.seed, n_init=2)
            inside = edges.data[clusters[edges.row] == clusters[edges.col]].sum() / size
            by_chance = ((np.bincount(clusters) / size) ** 2).sum()
            scores[count] = inside - by_chance - (CLUSTERING.topic_cost + 1 / (size + 20)) * count
        return max(scores, key=scores.__getitem__)


def _k_means(vectors: Array, count: int, seed: int, n_init: int = 1) -> Array:
    """Clusters, numbered from 0 with no gap."""
    sample = vectors[sample_rows(len(vectors), max(CLUSTERING.kmeans_sample, 10 * count), seed)]
    k_means = KMeans(min(count, len(sample)), n_init=n_init, max_iter=20, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # duplicates
        return np.unique(k_means.fit(sample).predict(vectors), return_inverse=True)[1]
