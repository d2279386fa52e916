"""Cluster refinement: self-training with LDA, naive Bayes and label propagation."""

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Sparse, softmax
from whytopic.compiled import kernel
from whytopic.discover.settings import REFINEMENT
from whytopic.learning.embedding import Embeddings, reliability
from whytopic.learning.linalg import product
from whytopic.learning.propagation import propagate, sharpen


def refine(embeddings: Embeddings, memberships: Array, prior: Array | float = 0) -> Array:
    """Better soft memberships. It stops short of a round that would empty a cluster."""
    corpus, count = embeddings.corpus, memberships.shape[1]
    if count == 1 or len(corpus) < max(REFINEMENT.min_documents, REFINEMENT.min_mean_size * count):
        return memberships
    naive_bayes_weight = REFINEMENT.naive_bayes_weight * reliability(corpus)
    clusters, is_used = memberships.argmax(axis=1), memberships.any(axis=0)
    for done in range(REFINEMENT.rounds):
        progress.report("Sorting the texts", done, REFINEMENT.rounds)
        logits = REFINEMENT.lda_weight * embeddings.lda_scores(memberships)
        logits += naive_bayes_weight * _naive_bayes(corpus.tfidf, clusters, count)
        proba = softmax(np.where(is_used, logits + prior, -np.inf))
        revised = sharpen(propagate(embeddings.graph, proba, REFINEMENT.propagation_alpha, 3))
        before, clusters = clusters, revised.argmax(axis=1)
        if len(np.unique(clusters)) < is_used.sum():
            break
        memberships = revised
        if np.mean(clusters != before) < REFINEMENT.tolerance:
            break
    return memberships


def _naive_bayes(tfidf: Sparse, clusters: Array, count: int) -> Array:
    """Multinomial log-likelihoods, with each document left out of its own cluster."""
    entries = np.repeat(clusters, np.diff(tfidf.indptr))
    weights = np.zeros((tfidf.shape[1], count), np.float32)
    _add_up(tfidf.indices.astype(np.int32, copy=False), entries, tfidf.data, weights)
    totals, few = weights.sum(axis=0) + 1, REFINEMENT.half_smoothing_at
    weights += (REFINEMENT.smoothing + few / (len(clusters) + few)) * totals / totals.mean()
    likelihoods = product(tfidf, np.log(weights / totals))
    own_part = np.minimum(tfidf.data / weights[tfidf.indices, entries], 0.9999)
    losses = tfidf.copy()
    losses.data *= np.log1p(-own_part)
    likelihoods[np.arange(len(clusters)), clusters] += losses.sum(axis=1)
    return likelihoods


@kernel
def _add_up(rows: Array, columns: Array, values: Array, sums: Array) -> None:
    for entry in range(len(values)):
        sums[rows[entry], columns[entry]] += values[entry]
