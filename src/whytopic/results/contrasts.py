"""Compare each topic's share in some texts with its share in the others."""

import numpy as np
import polars as pl

from whytopic.results.counts import Crosstab
from whytopic.results.intervals import tail_of, weighted_sum


def contrasts(table: Crosstab, confidence: float) -> pl.DataFrame:
    """Each key's shares against those of all the other keys, the surest differences first.

    The columns are the key, topic, name, count, share, others, difference, low, high, and sign,
    which is 0 where the interval holds 0. The intervals hold all at once (Bonferroni), since one
    in twenty separate ones would show a difference where there is none.
    """
    sizes = np.stack([table.totals, table.totals.sum() - table.totals])[:, :, None]
    counts = np.stack([table.counts, table.counts.sum(axis=0) - table.counts])
    shares = counts / np.maximum(sizes, 1)
    keys = 1 if len(table.keys) == 2 else len(table.keys)  # two are one comparison, mirrored
    tail = tail_of(confidence) / max(keys * int(table.counts.any(axis=0).sum()), 1)
    signs = np.array([1, -1])[:, None, None]
    difference, low, high = weighted_sum(signs, shares, sizes / table.design_effects, tail)
    added = {"others": shares[1], "difference": difference, "low": low, "high": high}
    added["sign"] = (low > 0).astype(int) - (high < 0)
    rows = table.long().with_columns(**{name: cells.ravel() for name, cells in added.items()})
    order = [pl.max_horizontal("low", -pl.col("high")).clip(0), pl.col("difference").abs()]
    return rows.sort([key.round(9) for key in order], descending=True, maintain_order=True)


def worded(higher: str, lower: str) -> pl.Expr:
    """The sign of a contrast in words; null where it may be noise."""
    return pl.col("sign").replace_strict({1: higher, -1: lower}, default=None)
