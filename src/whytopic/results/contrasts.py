"""Compare each topic's share in some texts with its share in others."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.results.counts import Crosstab, column_of
from whytopic.results.intervals import ratio, tail_of, weighted_sum

_SIGNS = np.array([1, -1])[:, None, None]


class Side(NamedTuple):
    """One side of some comparisons, as comparisons by topics."""

    shares: Array
    sizes: Array  # effective ones
    corrected: Array | None

    @classmethod
    def of(cls, table: Crosstab, tail: float) -> Self:
        corrected = table.corrected.value if table.corrected else None
        return cls(table.shares, table.sums.sizes(tail), corrected)

    def standardized(self, mix: Array) -> Self:
        """These rows as one, with each in the proportion that `mix` gives it."""
        variances = ratio(np.broadcast_to(mix[:, None] ** 2, self.sizes.shape), self.sizes)
        sizes = ratio(np.ones(1), variances.sum(axis=0, keepdims=True))
        corrected = None if self.corrected is None else mix[None] @ self.corrected
        return type(self)((mix[None] @ self.shares).clip(0, 1), sizes, corrected)


def joint_tail(table: Crosstab, comparisons: int, confidence: float) -> float:
    """The tail at which all the intervals hold at once (Bonferroni).

    One in twenty separate intervals would show a difference where there is none.
    """
    return tail_of(confidence) / max(comparisons * int(table.sums.hits.any(axis=0).sum()), 1)


def contrast(one: Side, other: Side, tail: float) -> list[pl.Series]:
    """The columns share, others, difference, low, high, and sign, which is 0 for mere noise.

    The test is of the model's own shares. With checked rows, a difference must also stay between
    the columns corrected_share and corrected_others: clear of the noise, and half as large.
    """
    shares, sizes = np.stack([one.shares, other.shares]), np.stack([one.sizes, other.sizes])
    difference, low, high = weighted_sum(_SIGNS, shares, sizes, tail)
    found = {"share": one.shares, "others": other.shares}
    found |= {"difference": difference, "low": low, "high": high}
    if one.corrected is not None and other.corrected is not None:
        found |= {"corrected_share": one.corrected, "corrected_others": other.corrected}
        shift = np.nan_to_num(one.corrected - other.corrected - difference)
        low = np.minimum(low, np.minimum(low, difference / 2) + shift)
        high = np.maximum(high, np.maximum(high, difference / 2) + shift)
    found["sign"] = (low > 0).astype(int) - (high < 0)
    return [column_of(name, cells) for name, cells in found.items()]


def surest_first(rows: pl.DataFrame) -> pl.DataFrame:
    margin = pl.max_horizontal("low", -pl.col("high")) * pl.col("sign").abs()
    order = [margin.clip(0), pl.col("difference").abs()]
    return rows.sort([key.round(9) for key in order], descending=True, maintain_order=True)


def worded(higher: str, lower: str) -> pl.Expr:
    """The sign of a contrast in words; null where it may be noise."""
    return pl.col("sign").replace_strict({1: higher, -1: lower}, default=None)
