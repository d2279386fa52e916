"""The lowest score from which answers are right often enough to act on without a person."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import InputError, Option
from whytopic.stored import stored

CONFIDENCE = 0.9

_DECIMALS = 6  # scores differ by less than this between batches


@stored("routing")
@dataclass(frozen=True)
class Routing:
    """A cutoff that was chosen on checked rows.

    Attributes:
        min_score: A label is given from this score up.
        precision: The share of right answers that was asked for.
        least_precision: What the checked rows show it to be at least, with 90 % confidence.
        share: The part of the checked answers that reach the cutoff.
        checked: How many answers were checked.
    """

    min_score: float
    precision: float
    least_precision: float
    share: float
    checked: int


class Tally(NamedTuple):
    """Every cutoff that keeps other answers, highest first."""

    cutoffs: Array
    kept: Array  # how many answers reach each
    right: Array  # and how many of those are right


def tally(scores: Array, is_right: Array) -> Tally:
    floors = np.floor(scores.astype(float) * 10**_DECIMALS - 0.5).clip(min=0) / 10**_DECIMALS
    cutoffs, groups = np.unique(-floors, return_inverse=True)
    return Tally(-cutoffs, np.cumsum(np.bincount(groups)), np.cumsum(np.bincount(groups, is_right)))


def lowest_cutoff(scores: Array, is_right: Array, precision: float) -> Routing:
    """Every score is tried, by the exact one-sided binomial bound (Clopper and Pearson 1934)."""
    from scipy.special import betaincinv

    if not 0 < precision < 1:
        raise InputError(Option("precision"), f" is a share between 0 and 1, not {precision}.")
    cutoffs, kept, right = tally(scores, is_right)
    bounds = np.nan_to_num(betaincinv(right, kept - right + 1, 1 - CONFIDENCE)) * (right > 0)
    if not (bounds >= precision).any():
        needed = int(np.ceil(np.log(1 - CONFIDENCE) / np.log(precision)))
        raise InputError(
            f"No cutoff gives a precision of {100 * precision:g}% with {CONFIDENCE:.0%} "
            f"confidence: {len(scores):,} checked answers show {bounds.max(initial=0):.1%} at "
            f"most. It takes at least {needed:,} right ones above the cutoff. Check more rows, "
            "give examples, or lower ",
            Option("precision"),
            ".",
        )
    at = np.flatnonzero(bounds >= precision)[-1]
    share = float(kept[at] / len(scores))
    return Routing(float(cutoffs[at]), precision, float(bounds[at]), share, len(scores))
