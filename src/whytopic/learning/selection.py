"""Active learning: the documents whose answers would teach the engine most.

An answer settles its own document's doubt, and some of that of similar documents. How much is the
variance reduction of a Gaussian process with the engine's own kernel (Cohn et al. 1996).
"""

import numpy as np
from scipy.sparse import issparse

from whytopic.arrays import Array
from whytopic.learning.engine import Engine
from whytopic.learning.evidence import Evidence
from whytopic.learning.links import SigmoidLink
from whytopic.learning.settings import ENGINE

_CANDIDATES = 600  # the most doubtful documents, among which the similar ones are sought
_CHOSEN_AT_ONCE = 100
_REMEMBERED = 500  # the latest questions, which later ones must differ from
_UNSEEN_LABEL = 0.5  # the doubt that is added to a text of a label with no example
_SIMILAR = 0.4  # the exponent of what an answer settles elsewhere


def next_questions(engine: Engine, logits: Array, asked: Array, count: int) -> Array:
    """So many documents that are not among `asked`, or all that are left, best first."""
    # Self-training is sure of itself, so the doubt is also that of its start.
    proba = (engine.link.proba(logits) + engine.link.proba(engine.start)) / 2
    doubt = _doubt(proba, isinstance(engine.link, SigmoidLink))
    bonus = _UNSEEN_LABEL * ~engine.examples.answers.any(axis=0)
    chosen: list[int] = []
    while (wanted := min(count, len(proba) - len(asked)) - len(chosen)) > 0:
        before = np.array([*asked, *chosen], int)
        left = np.setdiff1d(np.arange(len(proba)), before)
        pool = left[np.argsort(-(doubt + proba @ bonus)[left], kind="stable")[:_CANDIDATES]]
        pool = np.union1d(pool, left[proba[left].argmax(axis=0)[bonus > 0][:_CANDIDATES]])
        covariance = _covariance(engine.evidence, pool, before[-_REMEMBERED:])
        doubts, likely, is_open = doubt[pool], proba[pool], np.ones(len(pool), bool)
        for _ in range(min(wanted, _CHOSEN_AT_ONCE)):
            worth, variance = doubts + likely @ bonus, np.diag(covariance) + ENGINE.kernel_penalty
            settled = np.einsum("ij,ij,j->i", covariance, covariance, worth.astype(np.float32))
            best = np.where(is_open, worth * (settled / variance) ** _SIMILAR, -1).argmax()
            covariance -= np.outer(covariance[best], covariance[best] / variance[best])
            bonus, is_open[best] = bonus * (1 - likely[best]), False
            chosen.append(int(pool[best]))
    return np.array(chosen, int)


def _doubt(proba: Array, is_multi_label: bool) -> Array:
    """1 for each even call: between the best two labels, or between a label and its absence."""
    if is_multi_label or proba.shape[1] < 2:
        return np.asarray(2 * np.minimum(proba, 1 - proba).sum(axis=1))
    second, first = np.partition(proba, -2, axis=1)[:, -2:].T
    return np.asarray(1 - first + second)


def _covariance(evidence: Evidence, rows: Array, known: Array) -> Array:
    """Of some documents, given the answers for others."""
    both = np.append(rows, known)
    products = (block[both] @ block[both].T for block in evidence.blocks)
    kernel = np.mean([x.toarray() if issparse(x) else x for x in products], axis=0)
    (own, cross), (_, others) = (np.hsplit(x, [len(rows)]) for x in np.vsplit(kernel, [len(rows)]))
    noise = ENGINE.kernel_penalty * np.eye(len(known))
    return np.asarray(own - cross @ np.linalg.solve(others + noise, cross.T), np.float32)
