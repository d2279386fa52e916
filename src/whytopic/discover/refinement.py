"""Second thoughts on each text's group, from its meaning, its exact words and its neighbours."""

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Sparse, softmax
from whytopic.compiled import kernel
from whytopic.learning.discriminant import Discriminant, sharpened
from whytopic.learning.linalg import product, scaled, unit_sparse_rows
from whytopic.learning.propagation import smooth
from whytopic.learning.sample import Sample

_ROUNDS = 8
_MEANING, _WORDS = 3.5, 3.0  # the weights of the two likelihoods
_NEIGHBOURS_SHARE = 0.55
_SMOOTHING, _DOUBT = 0.04, 180  # added to a word's weight in a group: more where texts are few
_SETTLED = 0.002  # the share of texts that still move
_LEAST_TEXTS, _LEAST_MEAN_SIZE = 150, 8  # below which second thoughts are worse than the first


def refined(sample: Sample, shares: Array, prior: Array | float = 0) -> Array:
    """Each text's share in each group. It stops short of a round that would empty a group."""
    count = shares.shape[1]
    if count == 1 or len(sample) < max(_LEAST_TEXTS, _LEAST_MEAN_SIZE * count):
        return shares
    meaning = Discriminant(sample.points)
    tfidf = unit_sparse_rows(
        scaled(sample.values, columns=sample.idf)[:, sample.document_frequency > 1]
    )
    words_say = _WORDS * sample.usage_say
    groups, is_used = shares.argmax(axis=1), shares.any(axis=0)
    for done in range(_ROUNDS):
        progress.report("Sorting the texts", done, _ROUNDS)
        logits = _MEANING * meaning(shares) + words_say * _by_words(tfidf, groups, count)
        logits = np.where(is_used, logits + prior, -np.inf)
        revised = sharpened(smooth(sample.graph, softmax(logits), _NEIGHBOURS_SHARE, 3))
        before, groups = groups, revised.argmax(axis=1)
        if len(np.unique(groups)) < is_used.sum():
            break
        shares = revised
        if np.mean(groups != before) < _SETTLED:
            break
    return shares


def _by_words(tfidf: Sparse, groups: Array, count: int) -> Array:
    """Naive Bayes log-likelihoods, with each text left out of its own group."""
    entries = np.repeat(groups, np.diff(tfidf.indptr))
    weights = np.zeros((tfidf.shape[1], count), np.float32)
    _add_up(tfidf.indices.astype(np.int32, copy=False), entries, tfidf.data, weights)
    totals = weights.sum(axis=0) + 1
    weights += (_SMOOTHING + _DOUBT / (len(groups) + _DOUBT)) * totals / totals.mean()
    likelihoods = product(tfidf, np.log(weights / totals))
    own_part = np.minimum(tfidf.data / weights[tfidf.indices, entries], 0.9999)
    losses = tfidf.copy()
    losses.data *= np.log1p(-own_part)
    likelihoods[np.arange(len(groups)), groups] += losses.sum(axis=1)
    return likelihoods


@kernel
def _add_up(rows: Array, columns: Array, values: Array, sums: Array) -> None:
    for entry in range(len(values)):
        sums[rows[entry], columns[entry]] += values[entry]
