"""From a corpus's embeddings to its clusters: the count, K-Means, refinement and small topics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whytopic import progress
from whytopic.arrays import Array
from whytopic.discover.clustering.external import external_clusters
from whytopic.discover.clustering.kmeans import ConsensusKMeans
from whytopic.discover.clustering.levels import cluster_coherence, cluster_stability, find_levels
from whytopic.discover.clustering.refinement import refine
from whytopic.discover.clustering.small_topics import swelling_copies, tight_groups
from whytopic.discover.method import DiscoveryTask
from whytopic.discover.settings import CLUSTERING, SMALL_TOPICS
from whytopic.discover.topic import Level
from whytopic.learning.embedding import Embeddings
from whytopic.learning.propagation import one_hot


class Clustering(NamedTuple):
    memberships: Array  # documents by clusters; none for what a user's clusterer calls noise
    sample_weight: Array
    stability: Array | None = None  # of each cluster; NaN if it did not come from K-Means
    levels: Sequence[Level] = ()

    def coherence(self, embeddings: Embeddings) -> Array:
        """NaN for a cluster of one document, which has no neighbours to hold."""
        clusters = np.where(self.memberships.any(axis=1), self.memberships.argmax(axis=1), -1)
        count = self.memberships.shape[1]
        sizes = np.bincount(clusters + 1, minlength=count + 1)[1:]
        return np.where(sizes > 1, cluster_coherence(embeddings.graph, clusters, count), np.nan)


def cluster(embeddings: Embeddings, task: DiscoveryTask) -> Clustering:
    progress.report("Grouping the texts")
    k_means, count = ConsensusKMeans(embeddings), task.n_topics
    if task.clusterer is not None:
        vectors = k_means.vectors(count or CLUSTERING.assumed_count)
        memberships = one_hot(external_clusters(task.clusterer, vectors, count, task.seed))
        return Clustering(memberships, memberships.sum(axis=1))
    levels = [] if count else find_levels(k_means)
    is_open, count = task.finds_small_topics or not count, count or levels[0].n_topics
    runs = k_means.runs(count, CLUSTERING.kmeans_runs)
    clusters = k_means.consensus(count, runs)
    copied = swelling_copies(embeddings, clusters, count if is_open else count // 2)
    if len(copied) and not is_open:  # their topics are among those that were asked for
        runs = k_means.runs(count - len(copied), CLUSTERING.kmeans_runs)
        clusters = k_means.consensus(count - len(copied), runs)
    memberships = refine(embeddings, one_hot(clusters))
    clusters = memberships.argmax(axis=1)
    stability = cluster_stability(clusters, memberships.shape[1], runs)

    small = [*(tight_groups(embeddings, clusters, count) if is_open else ()), *copied[:, None]]
    memberships, sample_weight = (
        np.pad(memberships, ((0, 0), (0, len(small)))),
        np.ones(len(clusters)),
    )
    for column, rows in enumerate(small, len(stability)):
        memberships[rows], sample_weight[rows] = 0, SMALL_TOPICS.sample_weight
        memberships[rows, column] = 1
    stability = np.append(stability, np.full(len(small), np.nan))
    is_used = memberships.any(axis=0)
    return Clustering(memberships[:, is_used], sample_weight, stability[is_used], levels)
