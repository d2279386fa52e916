"""Sentiment by topic: which clauses of a text are about each topic, and what they say."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from whytopic.arrays import Array, runs
from whytopic.opinion.clauses import CONTINUED
from whytopic.opinion.polarity import signs_of, squashed
from whytopic.opinion.reading import Reading
from whytopic.opinion.settings import SENTIMENT

TopicProbabilities = Callable[[Sequence[str]], Array]
"""Gives texts by topics."""


class Mentions(NamedTuple):
    """Stretches of text, each of one sentiment, in the order of their owners."""

    owners: Array  # what each was looked for in; an owner with none gets an empty one
    starts: Array  # in characters
    ends: Array
    scores: Array  # NaN for a text in another language


def topic_sentiments(reading: Reading, probabilities: TopicProbabilities) -> Array:
    """Texts by topics, from -1 to 1. Each clause counts as far as it is about the topic."""
    weights = (_clause_topics(reading, probabilities) + SENTIMENT.floor) ** SENTIMENT.sharpness
    sums = reading.sum_by_text(weights * reading.scores[:, None])
    means = sums / np.maximum(reading.sum_by_text(weights), 1e-12)
    return squashed(means + _context(reading)[:, None])


def mentions(
    reading: Reading, probabilities: TopicProbabilities, rows: Array, topics: Array
) -> Mentions:
    """What the texts `rows` say about their `topics`. The topic -1 stands for the whole text."""
    clauses, pairs = runs(reading.clauses.rows, rows)
    has_topic = np.bincount(rows[topics >= 0], minlength=len(reading.texts)) > 0
    proba, share = _clause_topics(reading, probabilities, has_topic), SENTIMENT.min_mention_share
    nearness = np.where(topics[pairs] < 0, 1, proba[clauses, topics[pairs]])
    nearest = np.zeros(len(rows), nearness.dtype)
    np.maximum.at(nearest, pairs, nearness)
    best = np.asfortranarray(proba).max(axis=1)  # short rows are slow to reduce
    is_about = nearness >= share * np.maximum(nearest[pairs], best[clauses])
    is_kept = is_about | (nearness == nearest[pairs])
    clauses, pairs = clauses[is_kept], pairs[is_kept]

    # Neighbours in a sentence are one mention, unless one praises and the other complains.
    signs = signs_of(reading.scores[clauses])
    goes_on = (np.diff(pairs, prepend=-1) == 0) & (np.diff(clauses, prepend=-2) == 1)
    goes_on &= reading.clauses.joins[clauses] == CONTINUED
    polar = np.maximum.accumulate(np.arange(len(signs)) * ((signs != 0) | ~goes_on))
    firsts = np.flatnonzero(~goes_on | (signs * signs[np.roll(polar, 1)] < 0))
    lasts = np.append(firsts, len(clauses))[1:] - 1
    sizes = (lasts + 1 - firsts) ** SENTIMENT.length_power
    context = _context(reading).clip(-SENTIMENT.max_mention_context, SENTIMENT.max_mention_context)
    scores = np.add.reduceat(reading.scores[clauses], firsts) / sizes + context[rows[pairs[firsts]]]
    spans = reading.spans(clauses[firsts], clauses[lasts])
    return _completed(Mentions(pairs[firsts], *spans, scores), len(rows))


def remarks(reading: Reading, sign: int) -> Mentions:
    """Each text's clauses of praise (1) or complaint (-1).

    One keeps a neutral clause before it: "They charge for parking, which is absurd".
    """
    signs = signs_of(reading.scores)
    doubt = (sign * _context(reading)[reading.rows]).clip(
        max=0
    )  # of a text that leans the other way
    lasts = np.flatnonzero(reading.scores * sign + doubt > SENTIMENT.min_remark)
    firsts = lasts - ((reading.clauses.joins[lasts] == CONTINUED) & (signs[lasts - 1] == 0))
    found = Mentions(reading.rows[lasts], *reading.spans(firsts, lasts), reading.scores[lasts])
    return _completed(found, len(reading.texts))


def remark_texts(reading: Reading, sign: int) -> list[str]:
    """The words of each of the `remarks`."""
    rows, starts, ends, _ = (part.tolist() for part in remarks(reading, sign))
    texts = list(reading.texts)
    return [texts[row][start:end] for row, start, end in zip(rows, starts, ends, strict=True)]


def _completed(found: Mentions, owners: int) -> Mentions:
    missing = np.flatnonzero(np.bincount(found.owners, minlength=owners) == 0)
    at = found.owners.searchsorted(missing)
    blanks: list[Any] = [missing, 0, 0, np.nan]
    return Mentions(*(np.insert(part, at, x) for part, x in zip(found, blanks, strict=True)))


def _clause_topics(
    reading: Reading, probabilities: TopicProbabilities, is_wanted: Array | bool = True
) -> Array:
    """Clauses by topics. A text's only clause is about whatever the text is about."""
    is_part = ((np.diff(reading.clauses.rows) > 1) & is_wanted)[reading.rows]
    found = probabilities(reading.clause_texts(np.flatnonzero(is_part)))
    proba = np.ones((len(is_part), found.shape[1]), np.float32)
    proba[is_part] = found
    return proba


def _context(reading: Reading) -> Array:
    """What each whole text adds to its parts; NaN for one in another language."""
    sizes = np.diff(reading.clauses.rows)
    complaints = np.bincount(reading.rows, squashed(reading.scores).clip(max=0), len(sizes))
    context = SENTIMENT.text_weight * squashed(reading.text_scores)
    context += SENTIMENT.complaint_weight * complaints / np.sqrt(sizes.clip(min=1))
    return np.asarray(context * (sizes > 1))
