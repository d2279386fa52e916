"""Novelty detection: groups of texts of a kind that a model's own corpus did not have.

The corpus is gone, but the model counts each label's texts with each term. Some terms set a cluster
of the batch apart from the other texts of its labels. Their counts tell how many such texts there
were before.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy
from sklearn.cluster import KMeans

from whytopic.arrays import Array, unit_rows
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.learning.embedding import Embeddings

_SIZES = 18 * 1.5 ** np.arange(12)  # the mean cluster of each clustering; a subject's is unknown
_MOST_CLUSTERS, _DIMENSIONS = 400, 96
_LEAST_TEXTS = 4  # with a term that sets a cluster apart
_TYPICAL, _OWN = 0.15, 0.6  # the shares of the cluster with such a term, and of its uses in it
_LEAST_EVIDENCE = 6  # a log-likelihood ratio
_LEAST_GROWTH = 2.5  # times
_SAME_SUBJECT = 0.35  # a cosine of clusters


def new_groups(
    embeddings: Embeddings, now: TopicTermCounts, before: TopicTermCounts, labels: Array
) -> list[Array]:
    """The documents of each new kind. Both counts have the same topics, which `labels` index."""
    corpus, vectors = embeddings.corpus, embeddings.whitened[:, :_DIMENSIONS]
    has = csr_array(corpus.tf > 0, dtype=np.float32)
    new, old = (counts.counts.matrix[:, corpus.concepts] for counts in (now, before))
    growth, found = now.size / before.size, []
    for count in np.unique((len(vectors) / _SIZES).clip(1, _MOST_CLUSTERS).astype(int)):
        clusters = KMeans(count, init="random", n_init=1, max_iter=12, random_state=0)
        clusters = clusters.fit_predict(vectors)
        for rows in (np.flatnonzero(clusters == cluster) for cluster in range(count)):
            own = np.flatnonzero(np.bincount(labels[rows]) >= max(2, len(rows) / 20))
            uses, later, earlier = has[rows].sum(axis=0), new[own].sum(axis=0), old[own].sum(axis=0)
            apart = uses >= np.maximum(_OWN * later, max(_LEAST_TEXTS, _TYPICAL * len(rows)))
            if not apart.any():
                continue
            # A term's first use made the cluster, and one use in the corpus may have left no trace.
            counted = (later[apart] - 1).sum(), np.maximum(earlier[apart], 0.5).sum()
            size = min(len(rows), counted[0])
            former = size * counted[1] / counted[0]
            # More texts of a label's usual kinds are no news, so its own growth is expected.
            rest = before.texts[own].sum() - former
            expected = max(growth, (now.texts[own].sum() - len(rows)) / max(rest, 1))
            if size > _LEAST_GROWTH * expected * former and rest > former:
                found.append((_evidence(size, former, expected), rows))
    found.sort(key=lambda item: -item[0])
    return _joined([rows for evidence, rows in found if evidence > _LEAST_EVIDENCE], vectors)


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
