"""The tables that sum up a coded corpus, laid out for a spreadsheet."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from whytopic.io.columns import free_names
from whytopic.results.axes import Axes
from whytopic.results.changes import Changes
from whytopic.results.codebook import Codebook
from whytopic.results.counts import Crosstab, column_of, is_answer, without_topic
from whytopic.results.groups import differences_in, group_table
from whytopic.results.intervals import ratio
from whytopic.results.sums import weights_of
from whytopic.results.table import Results
from whytopic.results.trends import Timeline

NO_GROUP = "(empty)"
_TOTALS = ["(all answers)", "(no answer)", "(response rate)"]
_NO_TOTALS = pl.Series([None] * len(_TOTALS), dtype=pl.Float64)


@dataclass(frozen=True, eq=False)
class Summary:
    """The counts of a coded corpus: in all, over time and by group.

    It has a timeline and groups where the results have the variables `time` and `group`.
    """

    results: Results
    axes: Axes

    @property
    def codebook(self) -> Codebook:
        return self.results.codebook

    @cached_property
    def whole(self) -> Crosstab:
        return Crosstab.whole(self.results)

    @cached_property
    def counts(self) -> pl.DataFrame:
        """Each topic's count and share, with corrected shares where some rows are checked."""
        return self.whole.ranked()

    @cached_property
    def timeline(self) -> Timeline | None:
        if "time" not in self.results.variables.columns:
            return None
        axes, name = self.axes, self.axes.time_column or "times"
        return axes.comparison.timeline(self.results, axes.every, axes.day_first, name)

    @cached_property
    def changes(self) -> Changes | None:
        how = self.axes.comparison, self.axes.day_first
        return Changes.of(self.results, self.timeline, *how) if self.timeline else None

    @cached_property
    def groups(self) -> Crosstab | None:
        return group_table(self.results) if "group" in self.results.variables.columns else None

    @cached_property
    def questions(self) -> Crosstab | None:
        if (column := self.results.variables.get_column("question", default=None)) is None:
            return None
        return Crosstab.of(self.results, column, column.unique(maintain_order=True))

    @cached_property
    def without_topic(self) -> "Summary":
        """The same counts, of the answers that have no topic."""
        return Summary(without_topic(self.results), self.axes)

    @property
    def unit(self) -> str:
        """What the shares are of."""
        if self.whole.totals[0] > self.whole.responses[0]:
            return "passages"
        return "answers" if self.whole.unanswered[0] else "texts"

    def notes(self) -> list[str]:
        """What a reader must know of the shares: their base first, then weights and corrections."""
        whole, variables, notes = self.whole, self.results.variables, []
        notes.append(f"Shares are of the {whole.totals[0]:,} {self.unit}.")
        if left_out := whole.unanswered[0]:
            notes.append(
                f"Blanks and non-answers ({left_out:,}) are left out: the response rate is "
                f"{whole.response_rates[0]:.1%}."
            )
        if "weight" in variables.columns:
            size = ratio(whole.sums.weight**2, whole.sums.row_squares).item()
            column = f" by “{self.axes.weight_column}”" * bool(self.axes.weight_column)
            notes.append(f"Shares are weighted{column}, for an effective sample of {size:,.0f}.")
            if unweighed := int((weights_of(self.results)[is_answer(self.results)] == 0).sum()):
                notes.append(f"Those with no weight ({unweighed:,}) are in no share.")
        if whole.corrected:
            size = (variables["checked"].is_not_null() & ~variables["certain"]).sum()
            notes.append(f"Corrected shares rest on {size:,} checked rows.")
            if self.counts["estimate"].has_nulls():
                notes.append(
                    f"A {self.codebook.noun} that no checked row has may be newer than the check, "
                    "and has no corrected share."
                )
        return notes

    def tables(self) -> dict[str, pl.DataFrame]:
        found = {"Codebook": _meanings(self.codebook), "Counts": self.counts_with_totals()}
        if self.questions:
            found["By question"] = self._wide(self.questions, self.questions.keys.to_list())
        if groups := self.groups:
            names = groups.keys.cast(pl.String).fill_null(NO_GROUP).to_list()
            found["By group"] = self._wide(groups, names)
            found["Group differences"] = differences_in(groups)
        if self.timeline and (changes := self.changes):
            found["Over time"] = self._wide(self.timeline.table, self.timeline.marked_names())
            trends = changes.table.with_columns(since=pl.lit(changes.compared))
            found["Trends"] = trends.rename({"since": "compared"})
        return {
            title: table.drop("topic", strict=False).rename({"name": self.codebook.noun})
            for title, table in found.items()
        }

    def counts_with_totals(self) -> pl.DataFrame:
        rest = self.without_topic.counts.select(pl.format("({})", "name"), "count", "share")
        totals = pl.DataFrame({"name": _TOTALS} | _totals(self.whole, 0))
        return pl.concat([self.counts, rest, totals], how="diagonal")

    def _wide(self, table: Crosstab, keys: list[str]) -> pl.DataFrame:
        """A row for each topic, largest first, and for each key a column of each figure."""
        order = self.codebook.indices(self.counts["topic"].to_numpy())
        figures = {"count": table.counts, "share": table.shares}
        figures |= zip(("estimate", "low", "high"), table.corrected or (), strict=False)
        columns = [
            pl.concat([column_of("", cells[at, order]), _totals(table, at).get(name, _NO_TOTALS)])
            for at in range(len(keys))
            for name, cells in figures.items()
        ]
        titles = free_names(f"{key}: {name}" for key in keys for name in figures)
        names = [*self.counts["name"], *_TOTALS]
        return pl.DataFrame({"name": names} | dict(zip(titles, columns, strict=True)))


def _totals(table: Crosstab, at: int) -> dict[str, pl.Series]:
    """One key's figures for the rows `_TOTALS`."""
    return {
        "count": pl.Series([table.totals[at], table.unanswered[at], None], dtype=pl.Int64),
        "share": pl.Series([float(table.totals[at] > 0), None, table.response_rates[at]]),
    }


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
