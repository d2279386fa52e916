"""The columns of a table that counts and reports draw on, beside its texts."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from whytopic.errors import InputError
from whytopic.io.columns import name_key, texts_in
from whytopic.io.dates import parse_dates
from whytopic.io.table import Table
from whytopic.text.corpus import as_list, is_missing

if TYPE_CHECKING:
    from whytopic.results.trends import Period

_TIME_NAMES = re.compile(
    r"(?!.*birth).*(date|datum|timestamp)|(date)?time|year|month|day|fecha"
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
    """The time, group and id columns of a table, and how to read the dates."""

    time_column: str | None = None
    group_column: str | None = None
    every: "Period | None" = None
    day_first: bool | None = None
    id_column: str | None = None
    source_column: str | None = None  # in a table of passages, the text that each is from

    def checked(self, table: Table) -> "Axes":
        """A copy with the columns' real names, and a detected id column where none was named.

        A time column without dates is refused.
        """
        time, group, id_ = (name and table.column(name) for name in self._names().values())
        if time:
            parse_dates(table.sample(_ROWS_TO_JUDGE)[time], self.day_first, quiet=True)
        id_ = id_ or next((name for name in table.columns if _is_id(name, table)), None)
        return replace(self, time_column=time, group_column=group, id_column=id_)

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
        names = {"time": self.time_column, "group": self.group_column, "source": self.source_column}
        return {role: as_variable(role, batch[name]) for role, name in names.items() if name}

    def _names(self) -> dict[str, str | None]:
        return {"time": self.time_column, "group": self.group_column, "id": self.id_column}

    def _is_time(self, column: pl.Series) -> bool:
        if _TIME_NAMES.fullmatch(name_key(column.name)):
            with suppress(InputError):
                dates = parse_dates(column, self.day_first, quiet=True)
                return dates.drop_nulls().n_unique() > 1
        return False


def as_variable(role: str, values: Iterable[Any]) -> pl.Series:
    """A column as a series. The dates of a time column stay dates, and all else becomes text."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "M":
        values = pl.Series(values.astype("datetime64[us]"))
    if not isinstance(values, pl.Series):
        cells = [None if is_missing(cell) else _text(cell) for cell in as_list(values, f"{role}s")]
        values = pl.Series(cells, dtype=pl.String)
    if values.dtype == pl.String or (role == "time" and values.dtype.is_temporal()):
        return values.alias(role)
    return pl.Series(role, texts_in(values), pl.String)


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
