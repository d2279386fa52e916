"""Topics over time, and those that are rising or falling."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal, Self

import numpy as np
import polars as pl

from whytopic.errors import InputError
from whytopic.io.dates import parse_dates
from whytopic.results.contrasts import contrasts, worded
from whytopic.results.counts import Crosstab
from whytopic.results.table import Results

Period = Literal["hour", "day", "week", "month", "quarter", "year"]

_PERIODS: dict[Period, tuple[str, timedelta, str]] = {
    "hour": ("1h", timedelta(hours=1), "%-d %b %Y, %H:00"),
    "day": ("1d", timedelta(days=1), "%-d %b %Y"),
    "week": ("1w", timedelta(days=7), "%-d %b %Y"),
    "month": ("1mo", timedelta(days=30.4), "%b %Y"),
    "quarter": ("1q", timedelta(days=91.3), "Q%q %Y"),
    "year": ("1y", timedelta(days=365.2), "%Y"),
}
_MOST_PERIODS = 40
_TEXTS_A_PERIOD = 8
_NEGLIGIBLE = 0.05  # of a period


@dataclass(frozen=True, eq=False)
class Timeline:
    """Topics by period, with what a reader must know of the dates."""

    table: Crosstab
    every: Period
    partial: list[int]  # the periods, at either end, that the dates cover only in part
    undated: int

    @classmethod
    def of(
        cls, results: Results, every: Period | None, day_first: bool | None, name: str = "times"
    ) -> Self:
        """From the variable `time`, which errors call by this name."""
        if every is not None and every not in _PERIODS:
            raise InputError(f"There is no period {every!r}. Use one of: {', '.join(_PERIODS)}.")
        dates = parse_dates(results.variables["time"].alias(name), day_first).alias("period")
        moments = dates.drop_nulls().unique().sort()
        if moments.is_empty():
            raise InputError("None of the texts has a date. Check the time column.")
        every = every or _suitable_period(moments, dates.count())
        step = _PERIODS[every][0]
        first, last = moments.dt.truncate(step).gather([0, -1])
        periods = pl.datetime_range(first, last, step, eager=True).alias("period")
        table = Crosstab.of(results, dates.dt.truncate(step), periods)
        return cls(table, every, _partial(moments, periods, every), dates.null_count())

    def named(self, periods: pl.Series) -> list[str]:
        """Periods as people write them."""
        return periods.dt.to_string(_PERIODS[self.every][2]).to_list()

    def marked_names(self) -> list[str]:
        """Every period's name, which says so if it is partial."""
        names = enumerate(self.named(self.table.keys))
        return [name + " (partial)" * (period in self.partial) for period, name in names]

    def trends(self, confidence: float = 0.95) -> pl.DataFrame:
        table, running = self.table, np.cumsum(self.table.totals)
        cut = int(np.abs(running[:-1] - running[-1] / 2).argmin()) + 1 if len(running) > 1 else 0
        halves = replace(
            table,
            keys=table.keys.gather([0, cut]),
            counts=np.add.reduceat(table.counts, [0, cut]),
            totals=np.add.reduceat(table.totals, [0, cut]),
        )
        later = contrasts(halves, confidence).filter(pl.col("period") > table.keys[0])
        names = {"period": "since", "others": "before", "share": "after", "difference": "change"}
        direction = worded("rising", "falling")
        return later.rename(names).select(
            "topic", "name", *names.values(), "low", "high", direction=direction
        )


def _suitable_period(moments: pl.Series, texts: int) -> Period:
    wanted = min(_MOST_PERIODS, max(texts / _TEXTS_A_PERIOD, 6))
    length = moments[-1] - moments[0]
    fitting = [name for name, (_, span, _) in _PERIODS.items() if length / span <= wanted]
    # Dates such as "March 2026" fall on the first of a month, and say nothing of its weeks.
    exact = [name for name in fitting if name != "week" and _are_starts(moments, name)]
    return exact[-1] if exact and len(moments) > 1 else next(iter(fitting), "year")


def _are_starts(moments: pl.Series, every: Period) -> bool:
    return moments.equals(moments.dt.truncate(_PERIODS[every][0]))


def _partial(moments: pl.Series, periods: pl.Series, every: Period) -> list[int]:
    """The end periods that lack more time than usually passes between two dates."""
    step, span, _ = _PERIODS[every]
    if len(moments) < 2 or _are_starts(moments, every):
        return []
    gaps = moments.diff().drop_nulls().sort()
    allowed = max(gaps[int(0.9 * len(gaps))], _NEGLIGIBLE * span)
    starts_late = moments[0] - periods[0] >= allowed
    ends_early = periods.dt.offset_by(step)[-1] - moments[-1] > allowed
    return sorted({*[0] * starts_late, *[len(periods) - 1] * ends_early})
