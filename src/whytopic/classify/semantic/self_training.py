"""Self-training: pseudo-labels for a corpus, from its zero-shot scores and any examples.

Three things correct the zero-shot scores: each label's bias in this corpus, linear discriminant
analysis of the embeddings, and label propagation. The first two assume that the labels partition
the corpus, so they fade as one label dominates; all three fade as the documents get few.
"""

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, softmax
from whytopic.classify.method import UNKNOWN
from whytopic.classify.semantic.settings import SELF_TRAINING as SETTINGS
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import inner, product
from whytopic.learning.propagation import one_hot, propagate, sharpen


def self_train(
    embeddings: Embeddings, scores: Array, known: Array, granularity: float, has_catch_all: bool
) -> Array:
    """Target scores. Fine-grained labels cut across clusters, so LDA gives way to examples."""
    (size, topics), zero_shot = scores.shape, scores
    trust, examples = _trust(size, topics), np.flatnonzero(known != UNKNOWN)
    answers = one_hot(known[examples], topics)
    supervised = (1 + granularity) * _ridge_scores(embeddings.vectors, examples, answers)
    supervised *= SETTINGS.example_weight

    def propagated(logits: Array, steps: int) -> Array:
        proba = sharpen(softmax(logits), 1)
        proba[examples] = answers
        proba = propagate(embeddings.graph, proba, SETTINGS.propagation_alpha * trust, steps)
        proba[examples] = answers
        return proba

    proba = propagated(SETTINGS.zero_shot_weight * scores + supervised, 5)
    memberships = sharpen(proba, 3)
    balance = _balance(memberships)
    if not has_catch_all:  # with one, the level of a score matters, not only its rank
        scores = _debiased(scores, 1 - memberships, SETTINGS.debiasing * balance * trust**0.5)
    prior = SETTINGS.zero_shot_weight * scores + supervised
    lda_weight = SETTINGS.lda_weight * max(balance, SETTINGS.min_lda_share) * (1 - granularity)
    for done in range(SETTINGS.rounds):
        progress.report("Sorting the texts", done, SETTINGS.rounds)
        sizes = (memberships.sum(axis=0) + 1) / size * topics
        class_prior = np.log(np.minimum(sizes, SETTINGS.present_share / max(balance, 1e-3)))
        likelihood = lda_weight * embeddings.lda_scores(memberships) + class_prior
        proba = propagated(prior + trust * likelihood, 3)
        memberships = sharpen(proba)
    # A table fits many close labels better from their whole ranking than from the winners alone.
    ranking = SETTINGS.ranking_share * granularity * (prior - prior.mean(axis=1, keepdims=True))
    targets = SETTINGS.target_score * (1 - granularity / 2) * proba + ranking
    # Too few documents to learn from would only blur the zero-shot scores.
    weight = 1 if len(examples) else min(1, trust / SETTINGS.enough_trust)
    return np.asarray(weight * targets + (1 - weight) * zero_shot)


def propagate_each(embeddings: Embeddings, scores: Array, known: Array) -> Array:
    """Target scores for each label on its own, by label propagation alone."""
    examples = np.flatnonzero(known != UNKNOWN)
    scores, cells = scores.copy(), (examples, known[examples])
    scores[cells] = np.maximum(scores[cells], SETTINGS.target_score)
    alpha = SETTINGS.propagation_alpha / 2 * _trust(*scores.shape)
    targets = propagate(embeddings.graph, scores, alpha, 5)
    targets[cells] = scores[cells]
    return targets


def _ridge_scores(vectors: Array, examples: Array, answers: Array) -> Array:
    known = vectors[examples]
    gram = inner(known, known) + np.eye(vectors.shape[1], dtype=np.float32)
    return product(vectors, np.linalg.solve(gram, inner(known, answers)))


def _trust(documents: int, topics: int) -> float:
    return float((documents / (documents + SETTINGS.half_trust_at * topics**0.5)) ** 2)


def _balance(memberships: Array) -> float:
    """From 0, where one or two labels have the documents, to 1 where most have their share."""
    sizes = np.unique(memberships.argmax(axis=1), return_counts=True)[1] / len(memberships)
    entropy = -(sizes @ np.log(sizes)) / np.log(max(2, memberships.shape[1]))
    return float(np.interp(entropy, SETTINGS.balance_range, [0, 1]))


def _debiased(scores: Array, negatives: Array, strength: float) -> Array:
    """Scores standardised by each label's mean and spread among the documents of other labels."""
    smoothing = 0.1 * len(scores) + 10  # as if this many more documents had shown no bias
    totals = negatives.sum(axis=0) + smoothing
    means = (negatives * scores).sum(axis=0) / totals
    squares = (negatives * (scores - means) ** 2).sum(axis=0)
    pooled = (squares.sum() + 1e-6) / (negatives.sum() + 1e-6)
    spreads = np.sqrt((squares + smoothing * pooled) / totals)
    return np.asarray((scores - strength * means) * (spreads.mean() / spreads) ** (strength / 2))
