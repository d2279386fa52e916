"""From log-odds to what users see: a number from -1 to 1, or a word."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError, Option
from whytopic.opinion.settings import SENTIMENT
from whytopic.results.sides import (
    COMPLAINT_BIT,
    MIXED,
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    PRAISE,
    PRAISE_BIT,
    SENTIMENTS,
    SIDES,
    UNJUDGED,
)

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


def bits_for(scores: Array) -> Array:
    """Each score's sentiment, as its position in `SENTIMENTS`; `UNJUDGED` for NaN."""
    by_sign = np.array([0, PRAISE_BIT, COMPLAINT_BIT], np.uint8)
    return np.where(np.isnan(scores), np.uint8(UNJUDGED), by_sign[signs_of(scores)])


def names_of(bits: Array) -> Array:
    return np.asarray(np.array([*SENTIMENTS, None], object)[bits])


def sign_of(side: str) -> int:
    if side not in SIDES:
        raise InputError(Option("about"), f" is praise or complaints, not {side!r}.")
    return 1 if side == PRAISE else -1


def sentiment_named(cell: Any) -> str:
    """The sentiment that a user wrote."""
    if (name := _MEANINGS.get(str(cell).strip().casefold())) is None:
        raise InputError(f"{cell!r} is no sentiment. Write one of: {', '.join(SENTIMENTS)}.")
    return name


def are_named(cells: Iterable[Any]) -> bool:
    return any(str(cell).strip().casefold() in _MEANINGS for cell in cells)
