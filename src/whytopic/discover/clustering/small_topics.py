"""Small topics that K-Means would leave inside large ones."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from whytopic.arrays import Array, largest_positive, unit_rows
from whytopic.discover.clustering.kmeans import cluster_sums
from whytopic.discover.settings import SMALL_TOPICS
from whytopic.learning.embedding import Embeddings


def tight_groups(embeddings: Embeddings, clusters: Array, *, is_open: bool) -> list[Array]:
    """Groups that are mostly each other's neighbours: the k-core of the less typical documents.

    A text's copies are its nearest neighbours. Unless the count `is_open`, a group takes a
    cluster's place, which only a large one is worth.
    """
    graph, vectors, found = embeddings.graph, embeddings.vectors, clusters.max() + 1
    sums = cluster_sums(vectors, clusters)
    cosines = np.einsum("ij,ij->i", vectors, unit_rows(sums[clusters] - vectors))
    is_in = cosines < (usual := np.median(cosines))
    copies = embeddings.corpus.copies / np.median(embeddings.corpus.copies)
    by_copies = np.clip((copies - 1) / np.diff(graph.indptr), 0, 1)
    while (is_loose := is_in & (by_copies + graph @ is_in < SMALL_TOPICS.min_inside)).any():
        is_in &= ~is_loose
    rows = np.flatnonzero(is_in)
    parts = connected_components(graph[rows][:, rows], directed=False)[1]
    sizes = np.bincount(parts, copies[rows])
    share = SMALL_TOPICS.min_share if is_open else SMALL_TOPICS.displacing_share / found
    is_large = sizes >= max(SMALL_TOPICS.min_size, share * copies.sum())
    groups = [rows[parts == part] for part in largest_positive(sizes * is_large, len(sizes))]

    def is_apart(group: Array) -> bool:
        """Whether it lies inside a far larger cluster, and is unlike the rest of any."""
        rest = unit_rows(sums - cluster_sums(vectors[group], clusters[group], found))
        is_unlike = (rest @ vectors[group].mean(axis=0)).max() < SMALL_TOPICS.cosine_share * usual
        return bool(is_unlike and 2 * len(group) < np.bincount(clusters)[clusters[group]].mean())

    return list(filter(is_apart, groups))[: found if is_open else (found - 1) // 2]
