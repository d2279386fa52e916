"""95 % intervals: how far a figure might move on another sample of as many texts."""

from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array

_Z = 1.959964
_RESAMPLES = 1000
_MOST_CELLS = 10_000_000


@dataclass(frozen=True, repr=False)
class Estimate:
    """A figure, with its 95 % interval where it has one."""

    value: float
    low: float | None = None
    high: float | None = None

    def __float__(self) -> float:
        return self.value

    def __format__(self, form: str) -> str:
        value = format(self.value, form or ".3f")
        if self.low is None or self.high is None:
            return value
        return f"{value} ({self.low:{form or '.3f'}} to {self.high:{form or '.3f'}})"

    def __repr__(self) -> str:
        return format(self)


def proportion(hits: int, total: int) -> Estimate:
    """Wilson's interval, which holds for small samples and for shares near 0 or 1."""
    share, shrink = float(hits / total), float(_Z**2 / total)
    centre = (share + shrink / 2) / (1 + shrink)
    reach = (shrink * (share * (1 - share) + shrink / 4)) ** 0.5 / (1 + shrink)
    return Estimate(share, max(min(centre - reach, share), 0), min(max(centre + reach, share), 1))


def resampled(counts: Array) -> Array:
    """Bootstrap counts of each kind of outcome, a row a resample, at no cost for more texts."""
    size = int(np.clip(_MOST_CELLS // len(counts), 200, _RESAMPLES))
    return np.random.default_rng(0).multinomial(counts.sum(), counts / counts.sum(), size)


def percentiles(value: float, resamples: Array) -> Estimate:
    """The spread of the resamples, centred on the value: with many labels they fall below it.

    Where they all agree, as with no error at all, they say nothing, and there is no interval.
    """
    resamples = resamples[np.isfinite(resamples)]
    if not len(resamples) or np.ptp(resamples) < 1e-12:
        return Estimate(value)
    ends = np.percentile(resamples, [2.5, 97.5]) + value - np.median(resamples)
    return Estimate(value, *np.clip(ends, min(resamples.min(), value, 0), 1).tolist())
