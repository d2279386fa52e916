"""Novelty detection: groups of texts of a kind that a model's own corpus did not have.

The corpus is gone, but the model counts each label's texts with each term. A kind of text is known
by the terms that most of its texts have, so the scarcest of those terms bounds how many a label had.
"""

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.special import xlogy

from whytopic.arrays import Array, Sparse
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.learning.embedding import Embeddings

_TYPICAL = 0.4  # of a neighbourhood's texts have each of its typical terms
_LEAST_EVIDENCE = 11  # a log-likelihood ratio
_LEAST_GROWTH = 4  # times
_LEAST_TEXTS = 5


def new_groups(embeddings: Embeddings, now: TopicTermCounts, before: TopicTermCounts) -> list[Array]:
    """The documents of each new kind. Both counts have the same topics."""
    corpus = embeddings.corpus
    has = csr_array(corpus.tf > 0, dtype=np.float32)
    near = csr_array((embeddings.graph + eye_array(has.shape[0])) > 0, dtype=np.float32)
    rates = csr_array((near @ has).multiply(1 / near.sum(axis=1)[:, None]))
    rates.data[rates.data < _TYPICAL] = 0
    rates.eliminate_zeros()
    evidence = _evidence(rates, corpus.concepts, now, before)
    is_novel = evidence > _LEAST_EVIDENCE
    # A text belongs if a good part of those around it are novel too.
    members = np.flatnonzero(near @ (evidence > _LEAST_EVIDENCE / 2) > _TYPICAL * near.sum(axis=1))
    links = near[members][:, members]
    count, groups = connected_components(links.multiply(links.T), directed=False)
    found = [members[groups == group] for group in range(count)]
    return [rows for rows in found if len(rows) >= _LEAST_TEXTS and is_novel[rows].any()]


def _evidence(rates: Sparse, concepts: Array, now: TopicTermCounts, before: TopicTermCounts) -> Array:
    """For each neighbourhood, the log-likelihood ratio that its kind has become commoner."""
    used, columns = np.unique(rates.indices, return_inverse=True)
    new, old = (_by_topic(counts, concepts[used]) for counts in (now, before))
    evidence = np.zeros(rates.shape[0])
    for row in np.flatnonzero(np.diff(rates.indptr)):
        at = slice(*rates.indptr[row : row + 2])
        found, known = ((x[columns[at]] / rates.data[at, None]).min(axis=0) for x in (new, old))
        # More texts of a label's usual kind are no news, so each label's own growth is expected.
        rest = (now.texts - found).clip(0) + 1, (before.texts - known).clip(0) + 1
        is_usual = known > before.texts / _LEAST_GROWTH
        growth = np.where(is_usual, now.texts / before.texts.clip(1), rest[0] / rest[1])
        ratio = max(now.size / before.size, found @ growth / max(found.sum(), 1))
        a, b, share = found.sum(), known.sum() + 1, ratio / (1 + ratio)
        if a > _LEAST_GROWTH * ratio * b:
            evidence[row] = xlogy(a, a / (a + b) / share) + xlogy(b, b / (a + b) / (1 - share))
    return evidence


def _by_topic(counts: TopicTermCounts, concepts: Array) -> Array:
    """Concepts by topics."""
    return np.asarray(counts.counts.matrix[:, concepts].toarray().T)
