"""The columns of a table that the time and group charts are drawn from."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import polars as pl

from whytopic.analysis.trends import Period
from whytopic.errors import InputError
from whytopic.io.columns import name_key
from whytopic.io.dates import parse_dates
from whytopic.io.table import Table

_TIME_NAMES = re.compile(
    r"(?!.*birth).*(date|datum|timestamp)|(date)?time|year|month|day|fecha"
    r"|(created|published|posted|sent|received|submitted|opened)(at|on|utc)?"
)
# Only these are taken unasked: another column might hold what its owner would not mail.
_GROUP_NAMES = re.compile(
    "label|category|group|class|type|section|source|channel|platform|product|department|team"
    "|segment|region|country|language|priority|rating|stars|sentiment"
)
_MOST_GROUPS = 30
_ROWS_TO_JUDGE = 20_000


@dataclass(frozen=True)
class Axes:
    """The time and group columns of a report, and how to read the dates."""

    time_column: str | None = None
    group_column: str | None = None
    every: Period | None = None
    day_first: bool | None = None

    def checked(self, table: Table) -> "Axes":
        """A copy with the columns' real names. A time column without dates is refused."""
        time, group = (n and table.column(n) for n in (self.time_column, self.group_column))
        if time:
            parse_dates(table.sample(_ROWS_TO_JUDGE)[time], self.day_first)
        return replace(self, time_column=time, group_column=group)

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

    def cells(self, batch: pl.DataFrame) -> tuple[pl.Series | None, pl.Series | None]:
        time, group = (batch[n] if n else None for n in (self.time_column, self.group_column))
        return time, group

    def _is_time(self, column: pl.Series) -> bool:
        if _TIME_NAMES.fullmatch(name_key(column.name)):
            with suppress(InputError):
                return parse_dates(column, self.day_first).drop_nulls().n_unique() > 1
        return False


def _is_group(name: str, cells: list[str | None]) -> bool:
    size = len(set(filter(None, cells))) if _GROUP_NAMES.fullmatch(name_key(name)) else 0
    return 1 < size <= min(_MOST_GROUPS, len(cells) / 2)
