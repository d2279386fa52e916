"""Topics over time."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, Self

import polars as pl

from whytopic.errors import InputError
from whytopic.io.dates import parse_dates
from whytopic.results.counts import Crosstab
from whytopic.results.groups import as_groups, in_natural_order
from whytopic.results.long_texts import are_long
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
_TEXTS_A_PERIOD = 30  # with fewer, a line of shares is mostly noise
_NEGLIGIBLE = 0.05  # of a period


@dataclass(frozen=True, eq=False)
class Timeline:
    """Topics by period, with what a reader must know of the dates."""

    table: Crosstab
    every: Period | None  # None for waves that have names, not dates
    partial: list[int]  # the periods, at either end, that the dates cover only in part
    times: pl.Series  # each text's date or wave
    by_passage: bool  # the texts are long, so shares are of their passages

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
        first, last = period_starts(moments, every).gather([0, -1])
        periods = pl.datetime_range(first, last, _PERIODS[every][0], eager=True).alias("period")
        by_passage = are_long(results)
        table = Crosstab.of(results, period_starts(dates, every), periods, by_passage=by_passage)
        return cls(table, every, _partial(moments, periods, every), dates, by_passage)

    @classmethod
    def of_waves(cls, results: Results) -> Self:
        """From a variable `time` that holds names, such as "Wave 2"."""
        waves = as_groups(results.variables["time"].cast(pl.String)).alias("period")
        keys, by_passage = in_natural_order(waves).drop_nulls(), are_long(results)
        table = Crosstab.of(results, waves, keys, by_passage=by_passage)
        return cls(table, None, [], waves, by_passage)

    @property
    def undated(self) -> int:
        return self.times.null_count()

    def names(self) -> list[str]:
        """The periods as people write them."""
        if self.every is None:
            return self.table.keys.to_list()
        return self.table.keys.dt.to_string(_PERIODS[self.every][2]).to_list()

    def marked_names(self) -> list[str]:
        """Every period's name, which says so if it is partial."""
        names = enumerate(self.names())
        return [name + " (partial)" * (period in self.partial) for period, name in names]


def period_name(moment: datetime, every: Period) -> str:
    return str(pl.Series([moment]).dt.to_string(_PERIODS[every][2]).item())


def period_starts(dates: pl.Series, every: Period) -> pl.Series:
    return dates.dt.truncate(_PERIODS[every][0])


def _suitable_period(moments: pl.Series, texts: int) -> Period:
    wanted = min(_MOST_PERIODS, max(texts / _TEXTS_A_PERIOD, 6))
    length = moments[-1] - moments[0]
    fitting = [name for name, (_, span, _) in _PERIODS.items() if length / span <= wanted]
    # Dates such as "March 2026" fall on the first of a month, and say nothing of its weeks.
    exact = [name for name in fitting if name != "week" and _are_starts(moments, name)]
    return exact[-1] if exact and len(moments) > 1 else next(iter(fitting), "year")


def _are_starts(moments: pl.Series, every: Period) -> bool:
    return moments.equals(period_starts(moments, every))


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
