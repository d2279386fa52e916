"""Adapting the table to a corpus, and teaching it with stated sentiments or with ratings."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError, Option
from whytopic.opinion.clauses import ANSWERED
from whytopic.opinion.polarity import are_named, sentiment_named, squashed
from whytopic.opinion.reading import Reading
from whytopic.opinion.regression import logistic_weights
from whytopic.opinion.settings import SENTIMENT
from whytopic.opinion.table import SentimentTable
from whytopic.opinion.terms import BAD, EMOJI, GOOD, UNKNOWN
from whytopic.results.sides import NEGATIVE, POSITIVE
from whytopic.text.corpus import is_missing

_RATING = re.compile(r"\s*(-?\d+(?:[.,]\d+)?)(?:\s*(?:/|out of|of|stars?\b|[-–=:] ?[^\W\d]).*)?\s*")
_MIN_RATINGS_TO_CHECK, _REVERSED = 20, -0.2  # a correlation with the table's own reading


def adapted(table: SentimentTable, texts: Sequence[str], expected: Array) -> SentimentTable:
    """Move each term towards the sentiment of the words around it in this corpus.

    It is naive Bayes, in which each text is labelled by the table without the term in question.
    """
    reading = _with_new_words(table, texts, expected, min_uses=2)
    table, uses = reading.table, reading.text_matrix().tocoo()
    own = uses.data * table.weights.ravel()[uses.col]
    totals = np.bincount(uses.row, own, len(texts))
    votes = squashed(totals[uses.row] - own) * np.abs(uses.data)
    praised, blamed = (
        np.bincount(uses.col, (sign * votes).clip(min=0), table.weights.size) for sign in (1, -1)
    )
    total, smoothing = praised.sum() + blamed.sum(), SENTIMENT.smoothing
    if min(praised.sum(), blamed.sum()) <= smoothing:
        return table
    odds = np.log(praised * total / praised.sum() + smoothing)
    odds -= np.log(blamed * total / blamed.sum() + smoothing)
    sizes = (SENTIMENT.adaptation * np.abs(odds) - SENTIMENT.min_adaptation).clip(min=0)
    is_content = table.roles & ~(GOOD | BAD | EMOJI) == 0
    return _moved(table, (np.sign(odds) * sizes).reshape(table.weights.shape) * is_content[:, None])


def taught(
    table: SentimentTable,
    texts: Sequence[str],
    answers: Sequence[Any],
    expected: Array,
    scale: tuple[float, float] | None = None,
) -> SentimentTable:
    """Change the weights as little as will fit the answers, none of which is missing."""
    reading = _with_new_words(table, texts, expected, min_uses=1)
    if are_named(answers):
        targets = _signs(answers)
    else:
        targets = _rated(answers, scale, np.nan_to_num(reading.text_scores))
    # Praise and complaints weigh the same in all, or the commoner one would seep into every word.
    _, kinds, counts = np.unique(np.sign(targets), return_inverse=True, return_counts=True)
    weights = np.where(targets == 0, 1, len(targets) / len(counts) / counts[kinds])
    weights *= max(1, SENTIMENT.min_teaching_weight / len(targets))
    return _regressed(reading, targets, weights)


def corrected(
    table: SentimentTable, corrections: Mapping[str, str], anchors: Sequence[str], expected: Array
) -> SentimentTable:
    """Learn some corrections, while other texts are asked to keep their scores.

    Corrections are no fair sample, so alone they would seep into every common word.
    `expected` has a sign for each correction, and then for each anchor.
    """
    size = len(corrections)
    table = _with_new_words(table, list(corrections), expected[:size], min_uses=1).table
    reading = Reading.of(table, [*corrections, *anchors], expected)
    kept = squashed(np.nan_to_num(reading.text_scores[size:]))
    weights = np.repeat([SENTIMENT.correction_weight, SENTIMENT.anchor_weight], [size, len(kept)])
    return _regressed(reading, np.append(_signs(list(corrections.values())), kept), weights)


def _signs(answers: Sequence[Any]) -> Array:
    signs = {POSITIVE: 1.0, NEGATIVE: -1.0}
    return np.array([signs.get(sentiment_named(cell), 0.0) for cell in answers])


def _regressed(reading: Reading, targets: Array, weights: Array) -> SentimentTable:
    spread, scores = SENTIMENT.teaching_spread, np.nan_to_num(reading.text_scores)
    features = reading.text_matrix() * spread
    features.data *= _is_open(reading.table).ravel()[features.indices]
    changes = spread * logistic_weights(features, targets, weights, scores)
    return _moved(reading.table, changes.reshape(reading.table.weights.shape))


def is_answer(cell: Any) -> bool:
    return not is_missing(cell) and bool(str(cell).strip())


def _rated(cells: Sequence[Any], scale: tuple[float, float] | None, scores: Array) -> Array:
    """Ratings from -1 to 1. A scale starts at 1 or lower, and ends at the highest rating."""
    ratings = np.array([_rating(cell) for cell in cells])
    worst, best = scale or (min(ratings.min(), 1), ratings.max())
    if worst == best or (not scale and np.ptp(ratings) == 0):
        raise InputError(
            f"Every rating is {best:g}, so the scale is unclear. Give its ends, as in ",
            Option("rating_scale", (1, 5)),
            ".",
        )
    targets = 2 * (ratings - worst) / (best - worst) - 1
    if (outside := np.abs(targets) > 1).any():
        raise InputError(
            f"The rating {ratings[outside][0]:g} is not from {worst:g} to {best:g}. Leave it blank."
        )
    is_clear = not scale and len(cells) >= _MIN_RATINGS_TO_CHECK and np.ptp(scores) > 0
    if is_clear and np.corrcoef(targets, squashed(scores))[0, 1] < _REVERSED:
        raise InputError(
            "The higher ratings go with the more negative texts. If the lowest is the best, give ",
            Option("rating_scale", (int(best), int(worst))),
            ".",
        )
    return np.asarray(targets)


def _rating(cell: Any) -> float:
    if isinstance(cell, bool | np.bool_):
        return float(cell)
    if not (found := _RATING.fullmatch(str(cell))):
        raise InputError(
            f"{cell!r} is neither a rating nor a sentiment. Give numbers, or the words positive, "
            "negative and neutral."
        )
    return float(found[1].replace(",", "."))


def _with_new_words(
    table: SentimentTable, texts: Sequence[str], expected: Array, min_uses: int
) -> Reading:
    """The texts as read by a table that has their unknown words too."""
    reading = Reading.of(table, texts, expected)
    tokens, lengths = reading.tokens, np.diff(reading.tokens.rows)
    is_new = (tokens.terms[: tokens.rows[-1]] == UNKNOWN) & ~np.repeat(reading.is_silent, lengths)
    buffer = reading.words.buffer.tobytes()
    spans = zip(
        *(at[: len(is_new)][is_new].tolist() for at in (tokens.starts, tokens.ends)), strict=True
    )
    counts = Counter(buffer[a:b].decode(errors="replace").casefold() for a, b in spans)
    new = [word for word, count in counts.items() if count >= min_uses and word.isalpha()]
    return Reading.of(table.with_terms(new), texts, expected) if new else reading


def _is_open(table: SentimentTable) -> Array:
    """Which weights may change."""
    is_open = np.ones(table.weights.shape, bool)
    is_open[UNKNOWN] = is_open[:, ANSWERED] = False
    return is_open


def _moved(table: SentimentTable, changes: Array) -> SentimentTable:
    return replace(table, weights=table.weights + changes * _is_open(table))
