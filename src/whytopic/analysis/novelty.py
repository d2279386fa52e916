"""Novelty detection: groups of texts of a kind that a model's own corpus did not have.

The corpus is gone, but the model counts each label's texts with each term. Some terms set a cluster
of the batch apart from the other texts of its labels. Their counts tell how many such texts there
were before.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.cluster import KMeans

from whytopic.arrays import Array, Sparse, unit_rows
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.learning.embedding import Embeddings

_SIZES = 18 * 1.5 ** np.arange(12)  # the mean cluster of each clustering; a subject's is unknown
_MOST_CLUSTERS, _DIMENSIONS = 400, 96
_LEAST_TEXTS = 4  # with a term that sets a cluster apart
_TYPICAL, _OWN = 0.15, 0.6  # the shares of the cluster with such a term, and of its uses in it
_LEAST_EVIDENCE = 8  # a log-likelihood ratio
_LEAST_GROWTH = 2  # times
_LEAST_SURPLUS = 0.75  # of its terms in the whole batch, beside their uses in it
_SAME_SUBJECT = 0.35  # a cosine of clusters


def new_groups(
    embeddings: Embeddings, now: TopicTermCounts, before: TopicTermCounts, labels: Array
) -> list[Array]:
    """The documents of each new kind. Both counts have the same topics, which `labels` index."""
    corpus, vectors = embeddings.corpus, unit_rows(embeddings.reduced(_DIMENSIONS))
    has = csr_array(corpus.tf > 0, dtype=np.float32)
    later, earlier = (_Counts.of(counts, corpus.concepts) for counts in (now, before))
    found = [
        (_novelty(has[rows], labels[rows], later, earlier), rows) for rows in _clusters(vectors)
    ]
    found.sort(key=lambda item: -item[0])
    return _joined([rows for evidence, rows in found if evidence > _LEAST_EVIDENCE], vectors)


class _Counts(NamedTuple):
    """Texts, over the batch's terms."""

    by_label: Sparse
    sizes: Array  # of the labels
    totals: Array
    size: float

    @classmethod
    def of(cls, counts: TopicTermCounts, concepts: Array) -> "_Counts":
        by_label = counts.counts.matrix[:, concepts]
        return cls(by_label, counts.texts, by_label.sum(axis=0), counts.texts.sum())


def _clusters(vectors: Array) -> Iterator[Array]:
    for count in np.unique((len(vectors) / _SIZES).clip(1, _MOST_CLUSTERS).astype(int)):
        means = KMeans(count, init="random", n_init=1, max_iter=12, random_state=0)
        clusters = means.fit_predict(vectors)
        yield from (np.flatnonzero(clusters == cluster) for cluster in np.unique(clusters))


def _novelty(has: Sparse, labels: Array, now: _Counts, before: _Counts) -> float:
    """The evidence that a cluster's kind of text has become far commoner, or 0."""
    count, uses, growth = len(labels), has.sum(axis=0), now.size / before.size
    own = np.flatnonzero(np.bincount(labels) >= max(2, count / 20))
    later, earlier = now.by_label[own].sum(axis=0), before.by_label[own].sum(axis=0)
    apart = uses >= np.maximum(_OWN * later, max(_LEAST_TEXTS, _TYPICAL * count))
    if not apart.any():
        return 0
    # A term's first use made the cluster, and one use in the corpus may have left no trace.
    counted = (later[apart] - 1).sum(), np.maximum(earlier[apart], 0.5).sum()
    if (size := min(count, counted[0])) <= 0:
        return 0
    former = size * counted[1] / counted[0]
    # More texts of a label's usual kinds are no news, so its own growth is expected.
    rest = before.sizes[own].sum() - former
    expected = max(growth, (now.sizes[own].sum() - count) / max(rest, 1))
    # Nor are texts that only got another label than before: their terms' totals stay as they were.
    shares = uses[apart] / now.totals[apart]
    surplus = shares @ (now.totals - growth * before.totals)[apart] / (shares @ uses[apart])
    is_new = size > _LEAST_GROWTH * expected * former and rest > 0 and surplus > _LEAST_SURPLUS
    return _evidence(size, former, growth) if is_new else 0


def _evidence(now: float, before: float, growth: float) -> float:
    """The log-likelihood ratio that two counts differ by more than the sizes of their corpora."""
    expected = (now + before) * np.array([growth, 1]) / (growth + 1)
    return float(xlogy([now, before], [now, before] / expected).sum())


def _joined(clusters: list[Array], vectors: Array) -> list[Array]:
    """One group for each subject, from clusters that overlap and that come surest first."""
    groups: list[Array] = []
    is_taken = np.zeros(len(vectors), bool)
    for rows in clusters:
        if is_taken[rows].mean() > _TYPICAL:
            continue
        rows = rows[~is_taken[rows]]
        is_taken[rows] = True
        centres = unit_rows(np.array([vectors[some].mean(axis=0) for some in [rows, *groups]]))
        cosines = centres[1:] @ centres[0]
        if cosines.max(initial=0) > _SAME_SUBJECT:
            groups[cosines.argmax()] = np.union1d(groups[cosines.argmax()], rows)
        else:
            groups.append(rows)
    return groups
