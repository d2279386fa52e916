"""Discovery beside known labels: which texts are theirs, and how the rest fall into groups.

One text's score for a label says little, since a text about phones also speaks of business. So
whole groups are judged, by their scores and by their likeness to the label's surest groups.
"""

import numpy as np

from whytopic.arrays import Array, padded, unit_rows
from whytopic.classify.method import Task
from whytopic.classify.semantic import Semantic
from whytopic.discover.grouping import Grouping, as_shares
from whytopic.discover.method import Request
from whytopic.discover.reading import part
from whytopic.discover.refinement import refined
from whytopic.learning.sample import Sample
from whytopic.scoring.table import WeightTable

LEFT_OVER = -1

_FEW_TEXTS = 120  # up to here, each text is judged alone
_LIKELY, _ON_TOPIC, _PLAIN = 1.4, 2.0, 4.0  # a label's scores, where 0 is general language
_SURE = 0.7  # of the score of the label's best group
_SCORE_SAY = 0.6  # beside likeness, in joining a label
_AKIN = 0.05  # the cosine from which two groups are one subject
_MOST_GROUPS = 80


def label_table(request: Request) -> WeightTable:
    """Weights from the labels alone, under which each label is judged on its own."""
    return Semantic().build(Task(request.labels, request.knowledge, multi_label=True)).scorer.table


def beside_labels(sample: Sample, scores: Array, total: int | None) -> Array:
    """Each text's group: a label's number, or a later one for a new topic."""
    labels = scores.shape[1]
    wanted = None if total is None else total - labels
    if len(sample) <= _FEW_TEXTS:
        groups, fit = np.arange(len(sample)), scores.max(axis=1)
        owners = np.where(fit >= _LIKELY, scores.argmax(axis=1), LEFT_OVER)
    else:
        grouping = Grouping(sample)
        count = min(max(grouping.natural_count(), 2 * (total or labels)), _MOST_GROUPS)
        groups = refined(sample, as_shares(grouping.groups(min(count, len(sample) // 10))))
        groups = groups.argmax(axis=1)
        owners, fit = _owners(as_shares(groups), grouping.points(count), scores)
    if wanted and (owners[groups] >= 0).all() and (owners < labels).all():
        owners[fit.argmin()] = LEFT_OVER
    found: Array = owners[groups]
    rest = (found < 0) | (found >= labels)
    if wanted == 0:
        found[rest] = scores[rest].argmax(axis=1)
    elif rest.any() and (wanted or (found < 0).any()):
        others = Grouping(part(sample, rest))
        found[rest] = labels + others.groups(wanted or others.natural_count())
    return _with_rare_labels(found, scores)


def _owners(members: Array, points: Array, scores: Array) -> tuple[Array, Array]:
    """Each group's label, or a later number that it shares with its kin; and how well it fits."""
    labels, sizes = scores.shape[1], members.sum(axis=0)
    means, sums = members.T @ scores / sizes[:, None], members.T @ (points - points.mean(axis=0))
    fits = means / np.maximum(means.max(axis=0), _ON_TOPIC)
    best = np.where(fits >= _SURE, means, -np.inf).argmax(axis=1)
    owners = np.where(fits.max(axis=1) >= _SURE, best, labels + np.arange(len(sizes)))
    while len(open_ones := np.unique(owners[owners >= labels])):
        belongs = as_shares(owners, labels + len(sizes)).T
        centres, weights = unit_rows(belongs @ sums), belongs[open_ones] * sizes
        pull = centres[open_ones] @ centres.T - _AKIN
        pull[:, :labels] += _SCORE_SAY * (weights @ fits / weights.sum(axis=1)[:, None] - 0.5)
        pull[np.arange(len(open_ones)), open_ones] = -1
        mover, target = np.unravel_index(pull.argmax(), pull.shape)
        if pull[mover, target] <= 0:
            break
        owners[owners == open_ones[mover]] = target
    is_new = owners >= labels
    owners[is_new] = labels + np.unique(owners[is_new], return_inverse=True)[1]
    return owners, fits.max(axis=1)


def _with_rare_labels(groups: Array, scores: Array) -> Array:
    """A label too rare to have a group still gets the texts that are plainly its own."""
    labels, best = scores.shape[1], scores.argmax(axis=1)
    is_rare = padded(np.bincount(groups[groups < labels]), labels) == 0
    return np.where(is_rare[best] & (scores.max(axis=1) >= _PLAIN), best, groups)
