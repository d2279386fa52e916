"""From log-odds to what users see: a number from -1 to 1, or a word."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.opinion.settings import SENTIMENT

NEGATIVE, NEUTRAL, POSITIVE, MIXED = SENTIMENTS = ("negative", "neutral", "positive", "mixed")

_SPELLINGS = {
    NEGATIVE: ("negative", "neg", "complaint", "complaints", "bad", "-"),
    NEUTRAL: ("neutral", "neu"),
    POSITIVE: ("positive", "pos", "praise", "good", "+"),
    MIXED: ("mixed", "both"),
}
_MEANINGS = {spelling: name for name, some in _SPELLINGS.items() for spelling in some}


def squashed(scores: Array) -> Array:
    """The probability of praise less that of a complaint."""
    return np.tanh(scores / 2)


def signs_of(scores: Array) -> Array:
    """1 or -1, and 0 within the neutral band or for NaN."""
    band = SENTIMENT.neutral_band
    return np.asarray((scores > band).astype(np.int8) - (scores < -band))


def names_of(scores: Array) -> Array:
    """ "negative", "neutral" or "positive", and None for NaN."""
    names = np.array([*SENTIMENTS[:3], None], object)
    return np.asarray(names[np.where(np.isnan(scores), 3, signs_of(scores) + 1)])


def sentiment_named(cell: Any) -> str:
    """The sentiment that a user wrote."""
    if (name := _MEANINGS.get(str(cell).strip().casefold())) is None:
        raise InputError(f"{cell!r} is no sentiment. Write one of: {', '.join(SENTIMENTS)}.")
    return name


def are_named(cells: Iterable[Any]) -> bool:
    return any(str(cell).strip().casefold() in _MEANINGS for cell in cells)
