"""What labelled examples say of the other documents, and how much that should count."""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, Sparse, softmax, unit_rows
from whytopic.classify.method import Examples
from whytopic.classify.semantic.settings import SUPERVISION
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import product
from whytopic.text.corpus import sample_rows


class Guesses(NamedTuple):
    proba: Array  # documents by topics
    confidence: Array  # up to 1


def supervised_scores(
    embeddings: Embeddings, zero_shot: Array, guesses: Guesses, examples: Examples
) -> tuple[float, Array]:
    """The weight of the zero-shot scores, and weighted scores from kernel ridge regression.

    Some unlabelled documents join the examples with their pseudo-labels and a small weight, so
    examples of one label alone do not pull every document to it.
    """
    seed, proba = embeddings.seed, guesses.proba
    drawn = sample_rows(len(examples.rows), SUPERVISION.max_examples, seed)
    rows, answers = examples.rows[drawn], examples.answers[drawn].astype(np.float32)
    others = np.setdiff1d(np.arange(len(proba)), examples.rows)
    others = others[sample_rows(len(others), SUPERVISION.background_size, seed)]
    confidence = np.maximum(guesses.confidence[others], SUPERVISION.min_confidence)
    sample_weight = np.append(np.ones(len(rows)), SUPERVISION.background_weight * confidence)
    targets = np.vstack([answers, proba[others]])
    views = [[unit_rows(embeddings.own_views), embeddings.corpus.tfidf]]
    if embeddings.teacher and embeddings.teacher.agreement:
        views.append([unit_rows(embeddings.teacher.vectors)])
    fitted = [
        _kernel_ridge(blocks, np.append(rows, others), targets, sample_weight) for blocks in views
    ]
    # Examples stand for the corpus, however many of each label were given.
    importance = answers @ (proba.mean(axis=0) / np.maximum(answers.mean(axis=0), 1e-9))
    sources = np.stack(
        [zero_shot[rows], *(held_out[: len(rows)] for _, held_out in fitted)], axis=-1
    )
    first, *weights = (SUPERVISION.gain * _stacking_weights(sources, answers, importance)).tolist()
    return first, np.sum(
        [w * scores for w, (scores, _) in zip(weights, fitted, strict=True)], axis=0
    )


def _kernel_ridge(
    blocks: list[Array | Sparse], rows: Array, targets: Array, sample_weight: Array
) -> tuple[Array, Array]:
    """Predictions for every document, and leave-one-out predictions for the given rows."""
    kernel = np.diag(SUPERVISION.penalty / sample_weight)
    for block in blocks:
        kernel = kernel + block[rows] @ block[rows].T / len(blocks)
    inverse = np.linalg.inv(kernel)
    dual = (inverse @ targets).astype(np.float32)
    scores = np.mean([product(block, block[rows].T @ dual) for block in blocks], axis=0)
    return scores, targets - dual / np.diag(inverse)[:, None]


def _stacking_weights(sources: Array, answers: Array, importance: Array) -> Array:
    """The weight of each source of scores under which the held-out examples are most likely."""
    from scipy.optimize import minimize  # slow to import

    views = sources.shape[2] - 1
    mean, spread = (
        np.array([zero_shot, *[supervised / views] * views])
        for zero_shot, supervised in (SUPERVISION.prior_weights, SUPERVISION.prior_spreads)
    )

    def loss(weights: Array) -> tuple[float, Array]:
        proba, distance = softmax(sources @ weights), (weights - mean) / spread
        likelihood = importance @ np.log((proba * answers).sum(axis=1) + 1e-12)
        gradient = np.einsum("i,ij,ijk->k", importance, proba - answers, sources)
        return distance @ distance / 2 - likelihood, gradient + distance / spread

    return np.asarray(minimize(loss, mean, jac=True, bounds=[(0, None)] * len(mean)).x)
