"""The tables that sum up a coded corpus, laid out for a spreadsheet."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from whytopic.io.columns import free_names
from whytopic.results.codebook import Codebook
from whytopic.results.correction import corrected_counts
from whytopic.results.counts import Crosstab, topic_counts
from whytopic.results.groups import differences_in, group_table
from whytopic.results.table import Results
from whytopic.results.trends import Period, Timeline

ALL_TEXTS, NO_GROUP = "(all texts)", "(empty)"


def label_counts(results: Results) -> pl.DataFrame:
    """Each topic's count and share, with corrected shares where some rows are checked."""
    is_checked = "checked" in results.variables.columns
    return corrected_counts(results) if is_checked else topic_counts(results)


@dataclass(frozen=True, eq=False)
class Summary:
    """The counts of a coded corpus: in all, over time and by group."""

    codebook: Codebook
    total: int
    without_topic: int
    counts: pl.DataFrame
    timeline: Timeline | None
    groups: Crosstab | None
    questions: Crosstab | None = None

    @classmethod
    def of(cls, results: Results, every: Period | None, day_first: bool | None) -> Self:
        """It has a timeline and groups where the results have the variables `time` and `group`."""
        variables = results.variables.columns
        return cls(
            results.codebook,
            len(results),
            results.without_topic(),
            label_counts(results),
            Timeline.of(results, every, day_first) if "time" in variables else None,
            group_table(results) if "group" in variables else None,
            _question_table(results) if "question" in variables else None,
        )

    def tables(self) -> dict[str, pl.DataFrame]:
        found = {"Codebook": _meanings(self.codebook), "Counts": self.counts_with_totals()}
        if self.questions:
            found["By question"] = self._wide(self.questions, self.questions.keys.to_list())
        if groups := self.groups:
            names = groups.keys.cast(pl.String).fill_null(NO_GROUP).to_list()
            found["By group"] = self._wide(groups, names)
            found["Group differences"] = differences_in(groups)
        if timeline := self.timeline:
            trends = timeline.trends()
            found["Over time"] = self._wide(timeline.table, timeline.marked_names())
            found["Trends"] = trends.with_columns(since=pl.Series(timeline.named(trends["since"])))
        return {
            title: table.drop("topic", strict=False).rename({"name": self.codebook.noun})
            for title, table in found.items()
        }

    def counts_with_totals(self) -> pl.DataFrame:
        names, sizes = [f"(no {self.codebook.noun})", ALL_TEXTS], [self.without_topic, self.total]
        rest = pl.DataFrame({"name": names, "count": sizes})
        rest = rest.with_columns(share=pl.col("count") / max(self.total, 1))
        return pl.concat([self.counts, rest], how="diagonal")

    def _wide(self, table: Crosstab, keys: list[str]) -> pl.DataFrame:
        """A row for each topic, largest first, and a count and a share for each key."""
        order = self.codebook.indices(self.counts["topic"].to_numpy())
        sizes = np.column_stack([table.counts[:, order], table.totals])
        shares = sizes / np.maximum(table.totals, 1)[:, None]
        titles = [f"{key}: {figure}" for key in keys for figure in ("count", "share")]
        cells = [column for both in zip(sizes, shares, strict=True) for column in both]
        columns = dict(zip(free_names(titles), cells, strict=True))
        return pl.DataFrame({"name": [*self.counts["name"], ALL_TEXTS]} | columns)


def _question_table(results: Results) -> Crosstab:
    column = results.variables["question"]
    return Crosstab.of(results, column, column.unique(maintain_order=True))


def _meanings(codebook: Codebook) -> pl.DataFrame:
    """What each label was told to mean, or what each topic was found to be."""
    if codebook.topics:
        found = zip(codebook.names, codebook.topics, strict=True)
        topics = [(id_, topic.name, ", ".join(topic.words)) for id_, topic in found]
        return pl.DataFrame(topics, ["id", "name", "words"], orient="row")
    labels = [
        (x.name, x.parent, ", ".join(x.wording), ", ".join(x.without) or None)
        for x in codebook.labels
    ]
    schema = dict.fromkeys(["name", "parent", "meaning", "leaving out"], pl.String)
    table = pl.DataFrame(labels, schema, orient="row")
    return table.select(column.name for column in table if column.count())
