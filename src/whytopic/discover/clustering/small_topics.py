"""Small topics that K-Means would leave inside large ones."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from whytopic.arrays import Array, largest_positive, unit_rows
from whytopic.discover.clustering.ensemble import Ensemble
from whytopic.discover.clustering.kmeans import cluster_sums, k_means
from whytopic.discover.clustering.levels import share_inside
from whytopic.discover.settings import SMALL_TOPICS
from whytopic.learning.embedding import Embeddings
from whytopic.learning.propagation import one_hot


def tight_groups(
    embeddings: Embeddings, ensemble: Ensemble, clusters: Array, *, is_open: bool
) -> list[Array]:
    """Groups of texts that are each other's neighbours, and are far from every cluster.

    They are joined from very fine clusters. The copies of one text may be such a group. Unless
    the count `is_open`, a group takes a cluster's place, which only very many copies are worth.
    """
    graph, copies = embeddings.graph, embeddings.corpus.copies
    copies = copies / np.median(copies)
    found = clusters.max() + 1
    share = SMALL_TOPICS.min_share if is_open else SMALL_TOPICS.displacing_share / found
    least = max(SMALL_TOPICS.min_size, share * copies.sum())
    count = min(SMALL_TOPICS.fine_clusters, len(copies) // SMALL_TOPICS.fine_size)
    fine, is_copied, most = clusters.copy(), copies >= least, found if is_open else found // 2
    if is_open and count >= 2 * found:
        fine = k_means(ensemble.vectors, ensemble.hashes, count, 0)
    elif not is_copied.any():
        return []
    fine[is_copied] = fine.max() + 1 + np.arange(is_copied.sum())
    fine = np.unique(fine, return_inverse=True)[1]

    apart = np.flatnonzero(_are_apart(embeddings.vectors, fine, clusters))
    members = csr_array(one_hot(fine)[:, apart] * ~is_copied[:, None])
    links = (members.T @ graph @ members).toarray() / np.maximum(members.sum(axis=0), 1)[:, None]
    joined = np.full(fine.max() + 1, -1)
    joined[apart] = connected_components(links > SMALL_TOPICS.min_link, directed=False)[1]
    groups = joined[fine]
    sizes = np.bincount(groups + 1, copies)[1:]
    is_tight = share_inside(graph, groups, len(sizes)) >= SMALL_TOPICS.min_inside
    is_tight[groups[is_copied & (groups >= 0)]] = True
    is_new = is_tight & (sizes >= least)
    return [np.flatnonzero(groups == group) for group in largest_positive(sizes * is_new, most)]


def _are_apart(vectors: Array, fine: Array, clusters: Array) -> Array:
    """Whether each fine cluster lies inside a far larger one, and is unlike the rest of any."""
    sums, centroids = cluster_sums(vectors, fine), cluster_sums(vectors, clusters)
    sizes, cosines = np.bincount(clusters), np.empty(len(sums))
    is_small = np.zeros(len(sums), bool)
    for index, total in enumerate(sums):
        rows = np.flatnonzero(fine == index)
        rest = centroids - cluster_sums(vectors[rows], clusters[rows], len(centroids))
        cosines[index] = (unit_rows(rest) @ total).max() / len(rows)
        is_small[index] = 2 * len(rows) < sizes[clusters[rows]].mean()
    own = unit_rows(centroids[clusters] - vectors)
    usual = np.median(np.einsum("ij,ij->i", vectors, own))
    return np.asarray(is_small & (cosines < SMALL_TOPICS.cosine_share * usual))
