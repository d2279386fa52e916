"""Topics over time and by group."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any, Literal

import numpy as np
import polars as pl

from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError
from whytopic.io.dates import parse_dates
from whytopic.text.corpus import as_list, is_missing

Period = Literal["hour", "day", "week", "month", "quarter", "year"]

_PERIODS: dict[str, tuple[str, timedelta]] = {
    "hour": ("1h", timedelta(hours=1)),
    "day": ("1d", timedelta(days=1)),
    "week": ("1w", timedelta(days=7)),
    "month": ("1mo", timedelta(days=30.4)),
    "quarter": ("1q", timedelta(days=91.3)),
    "year": ("1y", timedelta(days=365.2)),
}
_MOST_PERIODS = 40
_TEXTS_A_PERIOD = 8
_MOST_CELLS = 5_000_000


def over_time(
    model: TopicModel,
    times: Iterable[Any],
    every: Period | None = None,
    *,
    topics: Iterable[int] | None = None,
    day_first: bool | None = None,
) -> pl.DataFrame:
    """Each topic's texts in each period: period, topic, name, count and share of the period.

    Args:
        model: A fitted model.
        times: A date for each fitted text, as a date or in any usual spelling.
        every: The period. By default, the shortest that gives a readable number of them.
        topics: For other texts than the fitted ones, their topic ids from `predict`.
        day_first: How to read 03/04/2025, where the other dates do not settle it.

    Returns:
        A row for each period and topic.
    """
    if every is not None and every not in _PERIODS:
        raise InputError(f"There is no period {every!r}. Use one of: {', '.join(_PERIODS)}.")
    rows = _rows(model, parse_dates(_column(times, "times"), day_first).alias("period"), topics)
    first, last = rows.select(first=pl.min("period"), last=pl.max("period")).row(0)
    if first is None:
        raise InputError("None of the texts that have a topic has a date. Check the time column.")
    wanted = min(_MOST_PERIODS, max(len(rows) / _TEXTS_A_PERIOD, 6))
    fitting = (name for name, (_, span) in _PERIODS.items() if (last - first) / span <= wanted)
    suitable = next(fitting, "year")
    step = _PERIODS[every or suitable][0]
    rows = rows.drop_nulls("period").with_columns(pl.col("period").dt.truncate(step))
    periods = pl.datetime_range(pl.min("period"), pl.max("period"), step).alias("period")
    return _counted(model, rows, rows.select(periods))


def by_group(
    model: TopicModel, groups: Iterable[Any], *, topics: Iterable[int] | None = None
) -> pl.DataFrame:
    """Each topic's texts in each group: group, topic, name, count and share of the group.

    Args:
        model: A fitted model.
        groups: A value for each fitted text, or for each of the ids in `topics`.
        topics: For other texts than the fitted ones, their topic ids from `predict`.

    Returns:
        A row for each group and topic.
    """
    column = _column(groups, "groups")
    if column.dtype == pl.String:
        column = column.str.strip_chars().replace("", None)
    rows = _rows(model, column.alias("group"), topics)
    return _counted(model, rows, rows.select(pl.col("group").unique().sort(nulls_last=True)))


def _column(values: Iterable[Any], name: str) -> pl.Series:
    if isinstance(values, pl.Series) and values.dtype != pl.Object:
        return values
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        return pl.Series(name, values.astype("datetime64[us]"))
    cells = [None if is_missing(value) else value for value in as_list(values, name)]
    kinds = set(map(type, cells)) - {type(None)}
    if len(kinds) > 1 or kinds & {list, dict, tuple}:
        cells = [None if cell is None else str(cell) for cell in cells]
    return pl.Series(name, cells)


def _rows(model: TopicModel, column: pl.Series, topics: Iterable[int] | None) -> pl.DataFrame:
    known = model.findings.ids[:-1].tolist()
    ids = model.labels_ if topics is None else _column(topics, "topics")
    if len(ids) != len(column):
        raise InputError(f"There are {len(ids):,} texts but {len(column):,} values. Give one each.")
    rows = pl.DataFrame([column, pl.Series("topic", ids).cast(pl.Int64)])
    return rows.filter(pl.col("topic").is_in(known))


def _counted(model: TopicModel, rows: pl.DataFrame, keys: pl.DataFrame) -> pl.DataFrame:
    """A row for every key and topic, so that a topic that is absent shows as 0."""
    key, topics = keys.columns[0], model.topics_
    if len(keys) * len(topics) > _MOST_CELLS:
        raise InputError(f"There are {len(keys):,} {key}s, too many to compare. Use broader ones.")
    named = pl.DataFrame({"topic": [t.id for t in topics], "name": [t.name for t in topics]})
    counts = rows.group_by(key, "topic").agg(count=pl.len().cast(pl.Int64))
    return (
        keys.join(named, how="cross", maintain_order="left_right")
        .join(counts, [key, "topic"], "left", nulls_equal=True, maintain_order="left")
        .with_columns(pl.col("count").fill_null(0))
        .with_columns(share=(pl.col("count") / pl.sum("count").over(key)).fill_nan(0))
    )
