"""Small topics that K-Means would leave inside large ones: tight groups, and copies of one text."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from whytopic.arrays import Array, largest_positive, unit_rows
from whytopic.discover.clustering.kmeans import cluster_sums, k_means
from whytopic.discover.clustering.levels import cluster_coherence
from whytopic.discover.settings import CLUSTERING, SMALL_TOPICS
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import product
from whytopic.learning.propagation import one_hot


def swelling_copies(embeddings: Embeddings, clusters: Array, most: int) -> Array:
    """Much repeated documents that would inflate a cluster of which they are not typical."""
    copies, sizes = embeddings.corpus.copies, np.bincount(clusters)[clusters]
    is_many = copies >= np.maximum(SMALL_TOPICS.min_size, SMALL_TOPICS.swelling_share * sizes)
    if is_many.any():
        vectors = embeddings.vectors
        fit = np.einsum(
            "ij,ij->i", vectors, unit_rows(cluster_sums(vectors, clusters)[clusters] - vectors)
        )
        for document in np.flatnonzero(is_many):
            peers = fit[clusters == clusters[document]]
            is_many[document] = np.mean(peers < fit[document]) < SMALL_TOPICS.typical_quantile
    # Where repeats are normal, as with one-word answers, keep only the outstanding ones.
    if np.count_nonzero(is_many) > SMALL_TOPICS.max_copied:
        is_many &= copies >= SMALL_TOPICS.outstanding_ratio * np.median(copies[is_many])
    return largest_positive(copies * is_many, most)


def tight_groups(embeddings: Embeddings, clusters: Array, most: int) -> list[Array]:
    """Groups of documents that contain their own neighbours, and are far from every cluster.

    They are joined from very fine clusters.
    """
    vectors, graph = embeddings.vectors, embeddings.graph
    count = min(SMALL_TOPICS.fine_clusters, len(vectors) // SMALL_TOPICS.fine_size)
    if count < 2 * (clusters.max() + 1):
        return []
    local = product(graph, unit_rows(embeddings.reduced(CLUSTERING.dimensions * 2)))
    fine = k_means(unit_rows(local), count, embeddings.seed)
    sums, centroids = cluster_sums(vectors, fine), cluster_sums(vectors, clusters)
    cosines = np.empty(len(sums))
    for index, direction in enumerate(unit_rows(sums)):
        rows = np.flatnonzero(fine == index)
        rest = centroids - cluster_sums(vectors[rows], clusters[rows], len(centroids))
        cosines[index] = (unit_rows(rest) @ direction).max()
    apart = np.flatnonzero(cosines < SMALL_TOPICS.cosine_share * np.median(cosines))
    members = csr_array(one_hot(fine)[:, apart])
    links = (members.T @ graph @ members).toarray() / members.sum(axis=0)[:, None]
    _, groups = connected_components(links > SMALL_TOPICS.min_link, directed=False)
    joined = np.full(len(sums), -1)
    joined[apart] = groups
    sizes = np.bincount(joined[fine] + 1)[1:]
    coherence = cluster_coherence(graph, joined[fine], len(sizes))
    is_tight = coherence >= SMALL_TOPICS.min_coherence
    is_tight &= sizes >= max(SMALL_TOPICS.min_size, SMALL_TOPICS.min_share * len(vectors))
    return [np.flatnonzero(joined[fine] == g) for g in largest_positive(coherence * is_tight, most)]
