"""Any scikit-learn clusterer in place of the built-in clustering."""

from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClusterMixin, clone

from whytopic.arrays import Array, Sparse, largest
from whytopic.errors import InputError, require


def external_clusters(
    clusterer: Any, vectors: Array | Sparse, count: int | None, seed: int
) -> Array:
    """Each row's cluster, or -1 for noise and for clusters beyond the `count` largest.

    A copy does the work. It gets the count, and the seed if it has none.
    """
    if not hasattr(clusterer, "fit_predict"):
        raise InputError(f"The clusterer needs a `fit_predict` method, and {clusterer!r} has none.")
    clusterer = clone(clusterer, safe=False)
    settings = clusterer.get_params(deep=False) if hasattr(clusterer, "get_params") else {}
    for name in ("n_clusters", "n_components"):
        if settings.get(name):
            clusterer.set_params(**{name: min(count or settings[name], vectors.shape[0])})
            break
    if settings.get("random_state", seed) is None:
        clusterer.set_params(random_state=seed)
    clusters = np.asarray(clusterer.fit_predict(vectors))
    if (clusters < 0).all():
        raise InputError(f"{clusterer!r} took every text for noise. Loosen its settings.")
    sizes = np.bincount(clusters[clusters >= 0])
    kept = largest(sizes, min(count or len(sizes), int(np.count_nonzero(sizes))))
    numbers = np.full(len(sizes) + 1, -1)
    numbers[kept] = np.arange(len(kept))
    return np.asarray(numbers[np.maximum(clusters, -1)])


class FaissKMeans(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """FAISS's K-Means as a scikit-learn clusterer, for dense vectors. Needs the `faiss` extra.

    Args:
        n_clusters: How many clusters to find.
        max_iter: Iterations in each run.
        n_init: Runs, of which the best is kept.
        random_state: The seed.

    Attributes:
        cluster_centers_: The centroids, of shape (n_clusters, n_features).
        labels_: Each row's cluster, of shape (n_samples,).
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        max_iter: int = 25,
        n_init: int = 3,
        random_state: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_iter = max_iter
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: Array, y: object = None) -> Self:
        """Find the centres, and set `cluster_centers_` and `labels_`; `y` is not used."""
        faiss = require("faiss", "faiss")
        if issparse(X):
            raise InputError("FaissKMeans needs dense points. Use scikit-learn's KMeans here.")
        vectors = np.ascontiguousarray(X, np.float32)
        k_means = faiss.Kmeans(
            vectors.shape[1],
            int(self.n_clusters),
            niter=self.max_iter,
            nredo=self.n_init,
            seed=self.random_state or 0,
            min_points_per_centroid=1,
        )
        threads = faiss.omp_get_max_threads()
        faiss.omp_set_num_threads(1)  # its sums differ with the thread count
        try:
            k_means.train(vectors)
        finally:
            faiss.omp_set_num_threads(threads)
        self.cluster_centers_: Array = k_means.centroids
        self.labels_ = self.predict(vectors)
        return self

    def predict(self, X: Array) -> Array:
        """The number of each point's nearest centre."""
        centroids = self.cluster_centers_
        return np.asarray((X @ centroids.T - 0.5 * (centroids**2).sum(axis=1)).argmax(axis=1))
