"""From a corpus's embeddings to its clusters: the count, K-Means, refinement and small topics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whytopic import progress
from whytopic.arrays import Array
from whytopic.discover.clustering.ensemble import Ensemble
from whytopic.discover.clustering.external import external_clusters
from whytopic.discover.clustering.levels import cluster_coherence, cluster_stability, find_levels
from whytopic.discover.clustering.refinement import refine
from whytopic.discover.clustering.small_topics import tight_groups
from whytopic.discover.method import DiscoveryTask
from whytopic.discover.settings import SMALL_TOPICS
from whytopic.discover.topic import Level
from whytopic.learning.embedding import Embeddings
from whytopic.learning.evidence import Evidence
from whytopic.learning.propagation import one_hot


class Clustering(NamedTuple):
    memberships: Array  # documents by clusters; none for what a user's clusterer calls noise
    sample_weight: Array
    stability: Array | None = None  # of each cluster; NaN if it did not come from K-Means
    levels: Sequence[Level] = ()

    def coherence(self, embeddings: Embeddings) -> Array:
        clusters = np.where(self.memberships.any(axis=1), self.memberships.argmax(axis=1), -1)
        return cluster_coherence(embeddings.graph, clusters, self.memberships.shape[1])


def cluster(embeddings: Embeddings, task: DiscoveryTask) -> Clustering:
    progress.report("Grouping the texts")
    ensemble, count = Ensemble.of(embeddings), task.n_topics
    if task.clusterer is not None:
        memberships = one_hot(external_clusters(task.clusterer, ensemble.vectors, count, task.seed))
        return Clustering(memberships, memberships.sum(axis=1))
    levels = [] if count else find_levels(ensemble, embeddings)
    is_open, count = task.finds_small_topics or not count, count or levels[0].n_topics
    clusters = ensemble.clusters(count)
    small = tight_groups(embeddings, clusters, is_open=is_open)
    if small and not is_open:  # they are among the topics that were asked for
        clusters = ensemble.clusters(count := count - len(small))
    memberships = refine(Evidence.of(embeddings), one_hot(clusters))
    found = memberships.shape[1]
    stability = cluster_stability(memberships.argmax(axis=1), found, ensemble.runs(count))

    memberships, sample_weight = (
        np.pad(memberships, ((0, 0), (0, len(small)))),
        np.ones(len(clusters)),
    )
    for column, rows in enumerate(small, found):
        memberships[rows], sample_weight[rows] = 0, SMALL_TOPICS.sample_weight
        memberships[rows, column] = 1
    stability = np.append(stability, np.full(len(small), np.nan))
    is_used = np.isin(np.arange(len(stability)), memberships.argmax(axis=1))
    return Clustering(memberships[:, is_used], sample_weight, stability[is_used], levels)
