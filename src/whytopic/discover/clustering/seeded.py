"""Seeded discovery: clusters go to the known labels, and the rest become new topics.

One document's score for a label says little, since a text about phones also speaks of business. So
whole clusters are judged, by their scores and by their similarity to the label's surest clusters.
"""

import numpy as np

from whytopic.arrays import Array, padded, unit_rows
from whytopic.discover.clustering.ensemble import Ensemble
from whytopic.discover.clustering.levels import find_levels
from whytopic.discover.clustering.refinement import refine
from whytopic.discover.settings import SEEDED
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.embedding import Embeddings
from whytopic.learning.evidence import Evidence
from whytopic.learning.propagation import one_hot
from whytopic.scoring.table import WeightTable

_UNASSIGNED = -1


def seeded_labels(embeddings: Embeddings, prior: WeightTable, n_topics: int | None) -> PseudoLabels:
    """Pseudo-labels in which the labels of the zero-shot table `prior` are the first topics."""
    scores = embeddings.corpus.scores(prior)
    evidence = Evidence.of(embeddings)
    clusters = _assign(embeddings, evidence, scores, n_topics)
    total = max(prior.width, clusters.max() + 1)
    # Each label's margin behind the document's best label. New topics get 0, so no penalty.
    margins = np.pad(scores - scores.max(axis=1, keepdims=True), ((0, 0), (0, total - prior.width)))
    memberships = refine(evidence, one_hot(clusters, total), {"standardised names": margins})
    return PseudoLabels(
        embeddings.corpus, memberships, prior.times(SEEDED.prior_share).padded(total)
    )


def _assign(embeddings: Embeddings, evidence: Evidence, scores: Array, total: int | None) -> Array:
    """Each document's topic: a label's number, or a later one for a new topic."""
    labels = scores.shape[1]
    wanted = None if total is None else total - labels
    if len(embeddings) <= SEEDED.few_documents:
        clusters, fit = np.arange(len(embeddings)), scores.max(axis=1)
        topics = np.where(fit >= SEEDED.likely_score, scores.argmax(axis=1), _UNASSIGNED)
    else:
        ensemble = Ensemble.of(embeddings)
        count = max(find_levels(ensemble, embeddings.graph)[0].n_topics, 2 * (total or labels))
        count = min(count, len(embeddings) // 10)
        clusters = refine(evidence, one_hot(ensemble.clusters(count))).argmax(axis=1)
        topics, fit = _cluster_topics(one_hot(clusters), ensemble.vectors, scores)
    if wanted and (topics[clusters] >= 0).all() and (topics < labels).all():
        topics[fit.argmin()] = _UNASSIGNED
    found: Array = topics[clusters]
    rest = (found < 0) | (found >= labels)
    if wanted == 0:
        found[rest] = scores[rest].argmax(axis=1)
    elif rest.any() and (wanted or (found < 0).any()):
        others = embeddings.subset(rest)
        ensemble = Ensemble.of(others)
        count = wanted or find_levels(ensemble, others.graph)[0].n_topics
        found[rest] = labels + ensemble.clusters(count)
    return _with_rare_labels(found, scores)


def _cluster_topics(members: Array, vectors: Array, scores: Array) -> tuple[Array, Array]:
    """Each cluster's label, or a later number that similar ones share; and how well it fits."""
    labels, sizes = scores.shape[1], members.sum(axis=0)
    means, sums = members.T @ scores / sizes[:, None], members.T @ (vectors - vectors.mean(axis=0))
    fits = means / np.maximum(means.max(axis=0), SEEDED.on_topic_score)
    best = np.where(fits >= SEEDED.sure_share, means, -np.inf).argmax(axis=1)
    topics = np.where(fits.max(axis=1) >= SEEDED.sure_share, best, labels + np.arange(len(sizes)))
    while len(unlabelled := np.unique(topics[topics >= labels])):
        belongs = one_hot(topics, labels + len(sizes)).T
        centroids, weights = unit_rows(belongs @ sums), belongs[unlabelled] * sizes
        affinity = centroids[unlabelled] @ centroids.T - SEEDED.same_subject_cosine
        affinity[:, :labels] += SEEDED.score_weight * (
            weights @ fits / weights.sum(axis=1)[:, None] - 0.5
        )
        affinity[np.arange(len(unlabelled)), unlabelled] = -1
        source, target = np.unravel_index(affinity.argmax(), affinity.shape)
        if affinity[source, target] <= 0:
            break
        topics[topics == unlabelled[source]] = target
    is_new = topics >= labels
    topics[is_new] = labels + np.unique(topics[is_new], return_inverse=True)[1]
    return topics, fits.max(axis=1)


def _with_rare_labels(clusters: Array, scores: Array) -> Array:
    """A label too rare to have a cluster still gets the texts that are plainly its own."""
    labels, best = scores.shape[1], scores.argmax(axis=1)
    is_rare = padded(np.bincount(clusters[clusters < labels]), labels) == 0
    return np.where(is_rare[best] & (scores.max(axis=1) >= SEEDED.plain_score), best, clusters)
