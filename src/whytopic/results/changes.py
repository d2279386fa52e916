"""What changed: each topic's share in some later texts, against that in some earlier ones."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from whytopic.arrays import Array
from whytopic.errors import InputError, Option
from whytopic.io.dates import parse_dates
from whytopic.results.contrasts import Side, contrast, joint_tail, surest_first, worded
from whytopic.results.counts import TAIL, Crosstab
from whytopic.results.groups import as_groups, group_key, in_natural_order
from whytopic.results.intervals import ratio
from whytopic.results.table import Results
from whytopic.results.trends import Period, Timeline, period_name, period_starts

Moment = str | int | date  # a date in any usual spelling, or the name of a wave

_NAMES = {"others": "before", "share": "after", "difference": "change"}
_CORRECTED = {"corrected_others": "corrected_before", "corrected_share": "corrected_after"}
_MOST_NAMED = 12


class Split(NamedTuple):
    """The two sides of a comparison."""

    is_later: pl.Series  # for each text; null for one that is on neither side
    since: datetime | str  # where the later side starts
    before: str  # such as "before Mar 2026" or "in Wave 1"
    after: str


@dataclass(frozen=True)
class Comparison:
    """Which texts a trend compares: by default, the later half with the earlier half."""

    since: Moment | None = None
    waves: tuple[Moment, Moment] | None = None
    holds_constant: bool = False  # the mix of the variable `stratum`

    def __post_init__(self) -> None:
        if self.since is not None and self.waves is not None:
            raise InputError("Give either ", Option("since"), " or ", Option("waves"), ".")
        if self.waves is not None and (isinstance(self.waves, str) or len(self.waves) != 2):
            raise InputError("Give two ", Option("waves"), ": the earlier, then the later.")

    def check(self, times: pl.Series, day_first: bool | None) -> None:
        """Refuse times that cannot be compared in this way."""
        if self._has_named_waves(times, day_first):
            self.split(as_groups(times), day_first)
        else:
            self.split(parse_dates(times, day_first, quiet=True), day_first)

    def timeline(
        self, results: Results, every: Period | None, day_first: bool | None, name: str = "times"
    ) -> Timeline:
        if self._has_named_waves(results.variables["time"], day_first):
            return Timeline.of_waves(results)
        return Timeline.of(results, every, day_first, name)

    def _has_named_waves(self, times: pl.Series, day_first: bool | None) -> bool:
        if self.waves:
            try:
                parse_dates(times, day_first, quiet=True)
            except InputError:
                return True
        return False

    def split(self, times: pl.Series, day_first: bool | None) -> Split | None:
        """The sides that the user chose, of dates or waves' names; None if there is no choice."""
        if self.waves:
            (first, before, _), (last, after, start) = (
                _wave(times, x, day_first) for x in self.waves
            )
            if (first & last).any():
                raise InputError(f"The waves {before} and {after} overlap. Give two that do not.")
            return Split(last.set(~(first | last), None), start, f"in {before}", f"in {after}")
        if self.since is None:
            return None
        start, every = _period(self.since, day_first)
        split = _split_at(times, start, every)
        if split.is_later.all() or not split.is_later.any():
            side = split.before if split.is_later.any() else split.after
            ends = (period_name(x, "day") for x in times.drop_nulls().sort()[[0, -1]])
            raise InputError(f"There are no texts {side}. The dates run from {' to '.join(ends)}.")
        return split


@dataclass(frozen=True, eq=False)
class Changes:
    """Each topic's change, the surest first. With only one period there are none."""

    table: pl.DataFrame
    before: str
    after: str
    holds_constant: bool

    @property
    def compared(self) -> str:
        return f"{self.after}, against {self.before}"

    @classmethod
    def of(
        cls,
        results: Results,
        timeline: Timeline,
        comparison: Comparison,
        day_first: bool | None = None,
        confidence: float = 0.95,
    ) -> Self:
        """Where the results have a `stratum` or a `group`, it is checked for a change of mix."""
        split = comparison.split(timeline.times, day_first) or _halves(timeline)
        sides, variables = split.is_later.cast(pl.Int64), results.variables
        keys = pl.Series("side", [0, 1])
        table = Crosstab.of(results, sides, keys, by_passage=timeline.by_passage)
        before, after = (_side(table, side) for side in keys)
        tail = joint_tail(table, 1, confidence)
        compared = Side.of(after, tail), Side.of(before, tail)
        strata = variables.get_column(
            "stratum", default=variables.get_column("group", default=None)
        )
        within = None if strata is None else _within(results, timeline, sides, strata, tail)
        if comparison.holds_constant and table.totals.all():
            if not within:
                raise InputError(
                    f"No group has texts both {split.before} and {split.after}, so none can be "
                    "held constant."
                )
            compared, within = within, None
        rows = after.long().with_columns(*contrast(*compared, tail), since=pl.lit(split.since))
        if strata is not None and not comparison.holds_constant:
            rows = rows.with_columns(_mix_columns(within))
        rows = surest_first(rows).with_columns(direction=worded("rising", "falling"))
        rows = rows.rename(_NAMES | _CORRECTED, strict=False).filter(bool(table.totals.all()))
        first = "topic", "name", "since", *_NAMES.values(), "low", "high", "direction"
        rows = rows.select(*first, pl.exclude(*first, "side", "count", "sign"))
        return cls(rows, split.before, split.after, comparison.holds_constant)


def _side(table: Crosstab, side: int) -> Crosstab:
    """The earlier or the later side of a table whose keys are those two in turn."""
    return table.regrouped(table.keys[side::2], lambda sums: sums[side::2])


def _within(
    results: Results, timeline: Timeline, sides: pl.Series, strata: pl.Series, tail: float
) -> tuple[Side, Side] | None:
    """The later and the earlier side with one mix of groups, by Mantel and Haenszel's weights."""
    numbers = as_groups(strata).rank("dense").fill_null(0).cast(pl.Int64)
    keys = pl.int_range(2 * (numbers.to_numpy().max() + 1), eager=True).alias("group")
    table = Crosstab.of(results, 2 * numbers + sides, keys, by_passage=timeline.by_passage)
    before, after = _side(table, 0), _side(table, 1)
    early, late = before.sums.weight[:, 0], after.sums.weight[:, 0]
    mix: Array = ratio(early * late, early + late)
    if not mix.any():
        return None
    mix /= mix.sum()
    return Side.of(after, tail).standardized(mix), Side.of(before, tail).standardized(mix)


def _mix_columns(within: tuple[Side, Side] | None) -> list[pl.Expr]:
    """The shares with the mix held constant, and whether that takes away most of a trend."""
    if not within:
        nothing = pl.lit(None, pl.Float64)
        return [
            nothing.alias("before_within"),
            nothing.alias("after_within"),
            pl.lit(False).alias("due_to_mix"),
        ]
    held = {column.name: pl.lit(column) for column in contrast(*within, TAIL)}
    change, sign = pl.col("difference"), pl.col("sign")
    is_lost = 2 * sign * held["difference"] < sign * change
    before, after = held["others"], held["share"]
    if "corrected_share" in held:
        before, after = (
            held["corrected_others"].fill_null(before),
            held["corrected_share"].fill_null(after),
        )
    due = is_lost & ~change.is_between(held["low"], held["high"])
    return [before.alias("before_within"), after.alias("after_within"), due.alias("due_to_mix")]


def _halves(timeline: Timeline) -> Split:
    """The split between two periods that parts the answers most evenly."""
    totals = timeline.table.totals
    imbalance = np.abs(np.cumsum(totals) - totals - totals.sum() / 2)
    cut = int(np.where(totals > 0, imbalance, np.inf)[1:].argmin()) + 1 if len(totals) > 1 else 0
    return _split_at(timeline.times, timeline.table.keys[cut], timeline.every or "day")


def _split_at(dates: pl.Series, start: datetime, every: Period) -> Split:
    name = period_name(start, every)
    return Split(dates >= start, start, f"before {name}", f"since {name}")


def _wave(
    times: pl.Series, wave: Moment, day_first: bool | None
) -> tuple[pl.Series, str, datetime | str]:
    """Which texts are in a wave, its name, and its start."""
    start: datetime | str
    if times.dtype == pl.String:
        waves = in_natural_order(times).drop_nulls().to_frame("name")
        found = waves.filter(group_key(pl.col("name")) == group_key(pl.lit(str(wave))))
        if found.is_empty():
            known = ", ".join(waves["name"].head(_MOST_NAMED))
            raise InputError(f"There is no wave {wave!r}. The waves are: {known}.")
        start = name = found.item()
    else:
        start, every = _period(wave, day_first)
        times, name = period_starts(times, every), period_name(start, every)
    is_in = times.eq_missing(start)
    if not is_in.any():
        raise InputError(f"There are no texts in {name}.")
    return is_in, name, start


def _period(moment: Moment, day_first: bool | None) -> tuple[datetime, Period]:
    """The start and the length of the period that "2026", "Q1 2026" or "1 March 2026" means."""
    written = str(moment).strip()
    start = parse_dates(pl.Series("the date to compare", [written]), day_first, quiet=True).item()
    if start is None:
        raise InputError(f"{written!r} is not a date.")
    parts = len(re.findall(r"\d+|[^\W\d_]+", written))
    if re.fullmatch(r"\d{4}", written):
        return start, "year"
    if re.search(r"(?i)q[1-4]", written):
        return start, "quarter"
    return start, "month" if parts == 2 else "day"
