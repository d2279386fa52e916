"""Consensus clustering: many runs of K-Means on resamples, and the groups that they agree on."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array

from whytopic.arrays import Array, unit_rows
from whytopic.discover.clustering.kmeans import cluster_sums, k_means, lloyd, nearest
from whytopic.discover.settings import CLUSTERING
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import product, randomized_svd
from whytopic.parallel import in_parallel


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Its draws follow the documents alone, so that a fit's seed picks no other topics."""

    vectors: Array  # each document's leading principal components, plus its neighbours' mean
    hashes: Array  # of the documents' words
    _runs: dict[int, list[Array]] = field(default_factory=dict)

    @classmethod
    def of(cls, embeddings: Embeddings) -> "Ensemble":
        components = embeddings.reduced(CLUSTERING.dimensions)
        nearby = CLUSTERING.neighbour_weight * product(embeddings.graph, components)
        return cls(unit_rows(components + nearby), embeddings.corpus.hashes)

    def __len__(self) -> int:
        return len(self.hashes)

    def runs(self, count: int, wanted: int | None = None) -> list[Array]:
        """Each run's clusters. There are fewer runs for very many clusters."""
        wanted = min(wanted or CLUSTERING.runs, max(2, CLUSTERING.clusters_in_all_runs // count))
        runs = self._runs.setdefault(count, [])
        runs += in_parallel(
            partial(k_means, self.vectors, self.hashes, count), range(len(runs), wanted)
        )
        return runs[:wanted]

    def clusters(self, count: int) -> Array:
        """At most `count` clusters: a spectral cut of how often the runs join two documents.

        Its start is a pivoted QR (Damle, Minden and Ying 2019), which needs no random choice.
        """
        runs = self.runs(count)
        columns = (np.column_stack(runs) + count * np.arange(len(runs))).ravel()
        weights = np.bincount(columns)[columns].astype(np.float32) ** -0.5
        members = csr_array((weights, columns, np.arange(len(self) + 1) * len(runs)))
        spectral = randomized_svd(members, 2 * count, self.hashes, iterations=3)[:, :count]
        basis = spectral / np.linalg.norm(spectral, axis=0)
        pivots = qr(basis.T, mode="r", pivoting=True)[1][: basis.shape[1]]
        left, _, right = np.linalg.svd(basis[pivots].T)
        start, vectors = (
            _numbered(np.abs(basis @ (left @ right)).argmax(axis=1)),
            unit_rows(spectral),
        )
        centres = cluster_sums(vectors, start) / np.bincount(start).astype(np.float32)[:, None]
        return _numbered(nearest(vectors, lloyd(vectors, centres)))


def _numbered(clusters: Array) -> Array:
    return np.asarray(np.unique(clusters, return_inverse=True)[1])
