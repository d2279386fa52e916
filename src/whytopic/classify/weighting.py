"""From the meanings of labels to a weight table.

A word's weight for a label has three parts: nearness to one of its anchors, agreement with its
direction, and a place in its field. Each is standardised over general language, so that a text
about nothing in particular scores about 0 for any label, broad or narrow.
"""

from dataclasses import replace

import numpy as np

from whytopic.arrays import Array, SparseRows, unit_rows
from whytopic.classify.background import Background, background
from whytopic.classify.meaning import Meaning, crowding_of
from whytopic.classify.method import Task
from whytopic.learning.sample import Vocabulary
from whytopic.scoring.factors import Factors
from whytopic.scoring.table import WeightTable

_NEARNESS, _AGREEMENT, _FIELD = 0.5, 0.36, 0.2
_FIELD_POWER = 0.3
_FIELD_SPREAD = 0.035  # about that of a field over general language
_CONTRAST_RIDGE = 0.4
_MOST_CROWDING = 0.9  # the share of nearness that gives way to agreement among close labels
_ON_TOPIC = 1.0  # a text whose best label scores less is more likely about something else


def weigh(meanings: list[Meaning], task: Task) -> WeightTable:
    """A catch-all is a column with no weights, whose baseline the labels must pass."""
    vocabulary = Vocabulary.of(task.tokenizer, task.knowledge)
    yardstick, size = background(task.knowledge), len(vocabulary.salience)
    directions = np.array([meaning.direction for meaning in meanings])
    baseline, crowding = np.zeros(len(meanings)), 0.0
    if task.catch_all is not None:
        baseline[task.catch_all] = _ON_TOPIC
    elif not task.multi_label:
        directions, crowding = _contrasted(directions), _MOST_CROWDING * crowding_of(meanings)
    anchors = [meaning.anchors for meaning in meanings]
    factors = _standardised(vocabulary, anchors, directions, yardstick, crowding)
    fields, means = _fields(meanings, yardstick, size)
    factors = replace(factors, offsets=factors.offsets - means)
    columns = [
        _with_left_out(concepts, weights * vocabulary.salience[concepts], meaning, factors, column)
        for column, (meaning, (concepts, weights)) in enumerate(zip(meanings, fields, strict=True))
    ]
    sparse = SparseRows.by_column(size, columns)
    return WeightTable(baseline, np.arange(len(meanings)), vocabulary.scale, sparse, factors)


def _contrasted(directions: Array) -> Array:
    """Directions that stress what tells the labels apart over what they share."""
    overlap = directions.T @ directions + _CONTRAST_RIDGE * np.eye(directions.shape[1])
    return unit_rows(np.linalg.solve(overlap, directions.T).T).astype(np.float32)


def _standardised(
    vocabulary: Vocabulary,
    anchors: list[Array],
    directions: Array,
    yardstick: Background,
    crowding: float,
) -> Factors:
    counts = [len(part) for part in anchors]
    nearness = [(yardstick.vectors @ part.T).max(axis=1, initial=0) ** 2 for part in anchors]
    near_mean, near_spread = yardstick.moments(np.stack(nearness, axis=1))
    agree_mean, agree_spread = yardstick.moments(yardstick.vectors @ directions.T)
    near_gain = _NEARNESS * (1 - crowding) / near_spread
    agree_gain = (_AGREEMENT + _NEARNESS * crowding) / agree_spread
    return Factors(
        vocabulary.vectors,
        vocabulary.salience,
        directions=directions * agree_gain[:, None],
        offsets=-near_mean * near_gain - agree_mean * agree_gain,
        anchors=np.vstack(anchors) * np.repeat(np.sqrt(near_gain), counts)[:, None],
        anchor_columns=np.repeat(np.arange(len(anchors)), counts),
    )


def _fields(
    meanings: list[Meaning], yardstick: Background, size: int
) -> tuple[list[tuple[Array, Array]], Array]:
    """Each label's field as a sparse column, and its mean over general language."""
    general = np.zeros(size)
    general[yardstick.concepts] = yardstick.shares
    columns = []
    for meaning in meanings:
        reached = np.concatenate([np.zeros(0, int), *(field.concepts for field in meaning.fields)])
        shares = np.concatenate([np.zeros(0), *(field.shares for field in meaning.fields)])
        concepts, places = np.unique(reached, return_inverse=True)
        columns.append((concepts, np.bincount(places, shares, len(concepts)) ** _FIELD_POWER))
    gain = _FIELD / _FIELD_SPREAD
    means = np.array([general[concepts] @ weights for concepts, weights in columns])
    return [(concepts, gain * weights) for concepts, weights in columns], gain * means


def _with_left_out(
    concepts: Array, weights: Array, meaning: Meaning, factors: Factors, column: int
) -> tuple[Array, Array]:
    """A word that is left out counts against the label as much as it would have counted for it."""
    left_out = np.unique(np.array(meaning.left_out, int))
    kept = ~np.isin(concepts, left_out)
    against = -2 * np.maximum(factors.rows(left_out)[:, column], 0)
    return np.concatenate([concepts[kept], left_out]), np.concatenate([weights[kept], against])
