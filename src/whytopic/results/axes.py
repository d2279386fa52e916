"""The columns of a table that counts and reports draw on, beside its texts."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from whytopic.errors import InputError
from whytopic.io.columns import name_key, text_series
from whytopic.io.dates import parse_dates
from whytopic.io.table import Table
from whytopic.results.changes import Comparison
from whytopic.results.trends import Period
from whytopic.results.weights import as_weights
from whytopic.text.corpus import as_list, is_missing

_TIME_NAMES = re.compile(
    r"(?!.*birth).*(date|datum|timestamp)|(date|start|completion)?time|year|month|day|fecha"
    r"|(created|published|posted|sent|received|submitted|opened)(at|on|utc)?"
)
# Only these are taken unasked: another column might hold what its owner would not mail.
_GROUP_NAMES = re.compile(
    "label|category|group|class|type|section|source|channel|platform|product|department|team"
    "|segment|region|country|language|priority|rating|stars|sentiment"
)
# These number a row, where a "customer id" would point to a person.
_ID_NAMES = re.compile(
    "id|uuid|key|ref|reference|(answer|article|case|comment|doc|document|feedback|issue|message"
    r"|post|record|respondent|response|review|row|submission|survey|text|ticket)(id|no\.?|number|#)"
)
_MOST_GROUPS = 30
_ROWS_TO_JUDGE = 20_000


@dataclass(frozen=True)
class Axes:
    """The time, group, weight and id columns of a table, and how to read and compare the dates."""

    time_column: str | None = None
    group_column: str | None = None
    every: Period | None = None
    day_first: bool | None = None
    id_column: str | None = None
    source_column: str | None = None  # the text that a passage is from, or an answer's respondent
    weight_column: str | None = None
    stratum_column: str | None = None  # the groups whose mix may explain a trend
    comparison: Comparison = field(default_factory=Comparison)

    def checked(self, table: Table) -> "Axes":
        """A copy with the columns' real names, and a detected id column where none was named.

        Bad dates, waves and weights are refused.
        """
        named = {
            f"{role}_column": table.column(name) for role, name in self._names().items() if name
        }
        axes = replace(self, **named)  # type: ignore[arg-type]
        if axes.time_column or axes.weight_column:
            variables = axes.variables(table.sample(_ROWS_TO_JUDGE))
        if axes.time_column:
            times = variables["time"].alias(axes.time_column)
            if self.comparison.waves or self.comparison.since:  # a small wave may miss the sample
                times = pl.concat(
                    as_variable("time", b[times.name]) for b in table.batches()
                ).alias(times.name)
            self.comparison.check(times, self.day_first)
        id_ = axes.id_column or next((name for name in table.columns if _is_id(name, table)), None)
        return replace(axes, id_column=id_)

    def completed(self, table: Table) -> "Axes":
        """A copy with detected time and group columns, where none was named."""
        rows = table.sample(_ROWS_TO_JUDGE)
        times = (column.name for column in rows if self._is_time(column))
        groups = (name for name in rows.columns if _is_group(name, table.strings(rows, name)))
        return replace(
            self,
            time_column=self.time_column or next(times, None),
            group_column=self.group_column or next(groups, None),
        )

    def variables(self, batch: pl.DataFrame) -> dict[str, pl.Series]:
        """The columns that a batch's results keep, by their role."""
        names = self._names() | {"id": None}
        return {role: as_variable(role, batch[name]) for role, name in names.items() if name}

    def _names(self) -> dict[str, str | None]:
        roles = "time", "group", "id", "source", "weight", "stratum"
        return {role: getattr(self, f"{role}_column") for role in roles}

    def _is_time(self, column: pl.Series) -> bool:
        if _TIME_NAMES.fullmatch(name_key(column.name)):
            with suppress(InputError):
                dates = parse_dates(column, self.day_first, quiet=True)
                return dates.drop_nulls().n_unique() > 1
        return False


def as_variable(role: str, values: Iterable[Any]) -> pl.Series:
    """As a series. Weights are numbers, a time column keeps its dates, all else is text."""
    if role == "weight":
        return as_weights(as_variable("number", values)).alias(role)
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        values = pl.Series(values.astype("datetime64[us]"))
    if not isinstance(values, pl.Series):
        cells = [None if is_missing(cell) else _text(cell) for cell in as_list(values, f"{role}s")]
        values = pl.Series(cells, dtype=pl.String)
    if values.dtype == pl.String or (role == "time" and values.dtype.is_temporal()):
        return values.alias(role)
    return text_series(values).alias(role)


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():  # pandas, for a column with gaps
        cell = int(cell)
    return str(cell).encode(errors="replace").decode()


def _is_id(name: str, table: Table) -> bool:
    if not _ID_NAMES.fullmatch(name_key(name)):
        return False
    cells = table.strings(next(table.batches()), name)
    return len(set(filter(None, cells))) > len(cells) / 2


def _is_group(name: str, cells: list[str | None]) -> bool:
    size = len(set(filter(None, cells))) if _GROUP_NAMES.fullmatch(name_key(name)) else 0
    return 1 < size <= min(_MOST_GROUPS, len(cells) / 2)
