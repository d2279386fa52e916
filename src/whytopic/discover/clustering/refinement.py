"""Cluster refinement: self-training with LDA, naive Bayes and label propagation."""

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, softmax
from whytopic.discover.settings import REFINEMENT
from whytopic.learning.embedding import Embeddings, reliability
from whytopic.learning.naive_bayes import naive_bayes_scores
from whytopic.learning.propagation import propagate, sharpen


def refine(embeddings: Embeddings, memberships: Array, prior: Array | float = 0) -> Array:
    """Better soft memberships. It stops short of a round that would empty a cluster."""
    corpus, count = embeddings.corpus, memberships.shape[1]
    if count == 1 or len(corpus) < max(REFINEMENT.min_documents, REFINEMENT.min_mean_size * count):
        return memberships
    naive_bayes_weight = REFINEMENT.naive_bayes_weight * reliability(corpus)
    lda_weight = REFINEMENT.lda_weight * min(1, REFINEMENT.lda_fades_at / count)
    clusters, is_used = memberships.argmax(axis=1), memberships.any(axis=0)
    for done in range(REFINEMENT.rounds):
        progress.report("Sorting the texts", done, REFINEMENT.rounds)
        logits = lda_weight * embeddings.lda_scores(memberships)
        logits += naive_bayes_weight * naive_bayes_scores(corpus.tfidf, clusters, count)
        proba = softmax(np.where(is_used, logits + prior, -np.inf))
        revised = sharpen(propagate(embeddings.graph, proba, REFINEMENT.propagation_alpha, 3))
        before, clusters = clusters, revised.argmax(axis=1)
        if len(np.unique(clusters)) < is_used.sum():
            break
        memberships = revised
        if np.mean(clusters != before) < REFINEMENT.tolerance:
            break
    return memberships
