"""The tables that sum up a coded corpus, laid out for a spreadsheet."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

from whytopic.analysis.correction import certain, checked_lists, corrected
from whytopic.analysis.counting import Crosstab, as_column, counts, id_lists
from whytopic.analysis.groups import differences_in, group_table
from whytopic.analysis.trends import Period, Timeline
from whytopic.classify.estimator import TopicClassifier
from whytopic.errors import InputError
from whytopic.estimator import TableEstimator
from whytopic.io.atomic import replace_when_done
from whytopic.io.columns import free_names
from whytopic.text.corpus import Texts, as_list, as_texts

ALL_TEXTS, NO_GROUP = "(all texts)", "(empty)"


def tables(
    model: TableEstimator,
    texts: Texts,
    *,
    times: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    checked: Iterable[Any] | None = None,
    every: Period | None = None,
    day_first: bool | None = None,
) -> dict[str, pl.DataFrame]:
    """Sum up some texts in the tables that `--tables` adds to a workbook.

    Args:
        model: A classifier, or a fitted topic model.
        texts: The texts.
        times: A date for each text, which adds "Over time" and "Trends".
        groups: A value for each text, which adds "By group" and "Group differences".
        checked: As for `corrected_shares`, whose estimates then join "Counts".
        every: As for `over_time`.
        day_first: As for `over_time`.

    Returns:
        The tables by title, starting with "Codebook" and "Counts".

    Examples:
        >>> tables(TopicClassifier(["space"]), ["A rocket", ""])["Counts"].rows()
        [('space', 1, 0.5), ('(no label)', 1, 0.5), ('(all texts)', 2, 1.0)]
    """
    strings = as_texts(texts)
    columns = {"topics": id_lists(model, model.predict(strings))}
    given = {"time": times, "group": groups}
    columns |= {name: as_column(v, f"{name}s") for name, v in given.items() if v is not None}
    if checked is not None:
        columns["checked"] = checked_lists(model, as_list(checked, "labels"))
        columns["certain"] = pl.Series(certain(model, strings))
    for name, column in columns.items():
        if len(column) != len(strings):
            raise InputError(f"There are {len(strings):,} texts but {len(column):,} {name} values.")
    return Summary.of(model, pl.DataFrame(columns), every, day_first).tables()


def save_tables(tables: Mapping[str, pl.DataFrame], path: str | os.PathLike[str]) -> None:
    """Write a workbook with a sheet for each table, in which text stays text.

    Args:
        tables: The tables by title, such as those from `tables`, and your own rows.
        path: The .xlsx file. It appears whole or not at all.

    Examples:
        >>> save_tables(tables(TopicClassifier(["space"]), ["A rocket"]), "counts.xlsx")
    """
    from whytopic.io.writers.workbook import write_tables

    if Path(path).suffix.lower() != ".xlsx":
        raise InputError(f"The tables go into a workbook. End {path} in .xlsx.")
    with replace_when_done(Path(path)) as temporary, temporary.open("wb") as stream:
        write_tables(stream, tables)


def label_counts(model: TableEstimator, rows: pl.DataFrame) -> pl.DataFrame:
    """Each topic's count and share, with corrected shares where some rows are checked."""
    if "checked" not in rows.columns:
        return counts(model, rows["topics"])
    return corrected(model, rows["topics"], rows["checked"], rows["certain"].to_numpy())


@dataclass(frozen=True, eq=False)
class Summary:
    """The counts of a coded corpus: in all, over time and by group."""

    model: TableEstimator
    total: int
    without_topic: int
    counts: pl.DataFrame
    timeline: Timeline | None
    groups: Crosstab | None

    @classmethod
    def of(
        cls, model: TableEstimator, rows: pl.DataFrame, every: Period | None, day_first: bool | None
    ) -> Self:
        """From the columns `topics`, and any of `time`, `group`, `source`, `checked`, `certain`."""
        ids, timeline, groups = rows["topics"], None, None
        if "time" in rows.columns:
            timeline = Timeline.of(model, rows["time"], ids, every, day_first).clustered(
                model, rows
            )
        if "group" in rows.columns:
            groups = group_table(model, rows["group"], ids).clustered(model, rows)
        without_topic = int((ids.list.len() == 0).sum())
        return cls(model, len(rows), without_topic, label_counts(model, rows), timeline, groups)

    def tables(self) -> dict[str, pl.DataFrame]:
        found = {"Codebook": _codebook(self.model), "Counts": self.counts_with_totals()}
        if groups := self.groups:
            names = groups.keys.cast(pl.String).fill_null(NO_GROUP).to_list()
            found["By group"] = self._wide(groups, names)
            found["Group differences"] = differences_in(groups)
        if timeline := self.timeline:
            trends = timeline.trends()
            found["Over time"] = self._wide(timeline.table, timeline.marked_names())
            found["Trends"] = trends.with_columns(since=pl.Series(timeline.named(trends["since"])))
        return {
            title: table.drop("topic", strict=False).rename({"name": self.model.noun})
            for title, table in found.items()
        }

    def counts_with_totals(self) -> pl.DataFrame:
        names, sizes = [f"(no {self.model.noun})", ALL_TEXTS], [self.without_topic, self.total]
        rest = pl.DataFrame({"name": names, "count": sizes})
        rest = rest.with_columns(share=pl.col("count") / max(self.total, 1))
        return pl.concat([self.counts, rest], how="diagonal")

    def _wide(self, table: Crosstab, keys: list[str]) -> pl.DataFrame:
        """A row for each topic, largest first, and a count and a share for each key."""
        order = np.searchsorted(list(table.names), self.counts["topic"].to_numpy())
        sizes = np.column_stack([table.counts[:, order], table.totals])
        shares = sizes / np.maximum(table.totals, 1)[:, None]
        titles = [f"{key}: {figure}" for key in keys for figure in ("count", "share")]
        cells = [column for both in zip(sizes, shares, strict=True) for column in both]
        columns = dict(zip(free_names(titles), cells, strict=True))
        return pl.DataFrame({"name": [*self.counts["name"], ALL_TEXTS]} | columns)


def _codebook(model: TableEstimator) -> pl.DataFrame:
    """What each label was told to mean, or what each topic was found to be."""
    if not isinstance(model, TopicClassifier):
        topics = [(topic.id, topic.name, ", ".join(topic.words)) for topic in model.topics_]
        return pl.DataFrame(topics, ["id", "name", "words"], orient="row")
    labels = [
        (x.name, x.parent, ", ".join(x.wording), ", ".join(x.without) or None)
        for x in model.taxonomy
    ]
    schema = dict.fromkeys(["name", "parent", "meaning", "leaving out"], pl.String)
    table = pl.DataFrame(labels, schema, orient="row")
    return table.select(column.name for column in table if column.count())
