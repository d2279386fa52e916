"""What labelled examples say of the other documents, and how much that should count."""

import numpy as np

from whytopic.arrays import Array, softmax
from whytopic.classify.method import Examples
from whytopic.classify.semantic.settings import SUPERVISION
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import product
from whytopic.text.corpus import sample_rows


def supervised_scores(
    embeddings: Embeddings, zero_shot: Array, proba: Array, examples: Examples
) -> tuple[float, Array]:
    """The weight of the zero-shot scores, and weighted scores from kernel ridge regression.

    Some unlabelled documents join the examples with their pseudo-labels and a small weight, so
    examples of one label alone do not pull every document to it.
    """
    seed = embeddings.seed
    drawn = sample_rows(len(examples.rows), SUPERVISION.max_examples, seed)
    rows, answers = examples.rows[drawn], examples.answers[drawn].astype(np.float32)
    others = np.setdiff1d(np.arange(len(proba)), examples.rows)
    others = others[sample_rows(len(others), SUPERVISION.background_size, seed)]
    sample_weight = np.repeat([1, SUPERVISION.background_weight], [len(rows), len(others)])
    targets = np.vstack([answers, proba[others]])
    scores, held_out = _kernel_ridge(embeddings, np.append(rows, others), targets, sample_weight)
    # Examples stand for the corpus, however many of each label were given.
    importance = answers @ (proba.mean(axis=0) / np.maximum(answers.mean(axis=0), 1e-9))
    sources = np.stack([zero_shot[rows], held_out[: len(rows)]], axis=-1)
    weights = SUPERVISION.gain * _stacking_weights(sources, answers, importance)
    return float(weights[0]), scores * float(weights[1])


def _kernel_ridge(
    embeddings: Embeddings, rows: Array, targets: Array, sample_weight: Array
) -> tuple[Array, Array]:
    """Predictions for every document, and leave-one-out predictions for the given rows."""
    vectors, tfidf = embeddings.vectors, embeddings.corpus.tfidf
    dense, sparse = vectors[rows], tfidf[rows]
    kernel = (dense @ dense.T + (sparse @ sparse.T).toarray()) / 2
    inverse = np.linalg.inv(kernel + np.diag(SUPERVISION.penalty / sample_weight))
    dual = (inverse @ targets).astype(np.float32)
    scores = (product(vectors, dense.T @ dual) + product(tfidf, sparse.T @ dual)) / 2
    return scores, targets - dual / np.diag(inverse)[:, None]


def _stacking_weights(sources: Array, answers: Array, importance: Array) -> Array:
    """The weight of each source of scores under which the held-out examples are most likely."""
    from scipy.optimize import minimize  # slow to import

    mean, spread = np.array(SUPERVISION.prior_weights), np.array(SUPERVISION.prior_spreads)

    def loss(weights: Array) -> tuple[float, Array]:
        proba, distance = softmax(sources @ weights), (weights - mean) / spread
        likelihood = importance @ np.log((proba * answers).sum(axis=1) + 1e-12)
        gradient = np.einsum("i,ij,ijk->k", importance, proba - answers, sources)
        return distance @ distance / 2 - likelihood, gradient + distance / spread

    return np.asarray(minimize(loss, mean, jac=True, bounds=[(0, None)] * len(mean)).x)
