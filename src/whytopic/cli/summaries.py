"""The counts that the commands give of a whole file: in all, over time and by group."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from whytopic import progress
from whytopic.cli.settings import OptionGroup, refuse

if TYPE_CHECKING:
    import polars as pl

    from whytopic.coding import Coding
    from whytopic.io.table import Table
    from whytopic.report.sentiment_sheets import SentimentSheets
    from whytopic.results.axes import Axes
    from whytopic.results.codebook import Codebook
    from whytopic.results.summary import Summary
    from whytopic.results.table import Results
    from whytopic.results.totals import Totals

_LABELS_SUMMARISED = 40


@dataclass(frozen=True)
class Breakdowns(OptionGroup, panel="Counts"):
    time_column: Annotated[
        str | None, Option(help="Show the topics over time, by this column of dates.")
    ] = None
    every: Annotated[
        Literal["hour", "day", "week", "month", "quarter", "year"] | None,
        Option(help="The period for --time-column.  [default: one that suits the dates]"),
    ] = None
    day_first: Annotated[
        bool | None,
        Option("--day-first/--month-first", help="How to read 03/04/2025, where it is not plain."),
    ] = None
    group_column: Annotated[
        str | None, Option(help="Show the topics for each value of this column.")
    ] = None
    weight_column: Annotated[
        str | None, Option(help="Weight every share and interval by this column.")
    ] = None
    since: Annotated[
        str | None,
        Option(
            metavar="DATE",
            help="Compare the texts from this date on with those before.  [default: the halves]",
        ),
    ] = None
    waves: Annotated[
        tuple[str, str] | None,
        Option(
            metavar="FIRST LAST",
            help="Compare only these two years, quarters, months, days or named waves.",
        ),
    ] = None
    hold_constant: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Compare the times with one mix of this column's groups."),
    ] = None
    tables: Annotated[
        bool,
        Option(
            "--tables",
            help="Show the table of counts. An .xlsx output gets sheets for the codebook, the "
            "counts, the groups and the periods.",
        ),
    ] = False

    @property
    def wanted(self) -> dict[str, object]:
        """The options that need every row's answer in one place."""
        names = "time_column", "group_column", "weight_column", "tables"
        return {name: getattr(self, name) for name in names} | self._comparing

    @property
    def _comparing(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("since", "waves", "hold_constant")}

    def axes(self, table: "Table", id_column: str | None, *, detects: bool) -> "Axes":
        """The columns to count by. With `detects`, a time and a group need not be named.

        Trends are checked against the mix of a detected group in any case.
        """
        from whytopic.results.axes import Axes
        from whytopic.results.changes import Comparison

        if not self.time_column:
            refuse("{flag} compares times. Add --time-column.", **self._comparing)
        question = table.source.question_column
        # The column before it has the row, which is one respondent however many answers it holds.
        respondent = question and table.columns[table.columns.index(question) - 1]
        axes = Axes(
            self.time_column,
            self.group_column or question,
            self.every,
            self.day_first,
            id_column,
            source_column=respondent,
            weight_column=self.weight_column,
            stratum_column=self.hold_constant,
            comparison=Comparison(self.since, self.waves, bool(self.hold_constant)),
        ).checked(table)
        full = axes.completed(table) if detects or axes.time_column else axes
        stratum = axes.stratum_column or (full.time_column and full.group_column)
        return replace(full if detects else axes, stratum_column=stratum)


class Tally:
    """Every row's results, for a file's report and its tables."""

    def __init__(self, coding: "Coding", axes: "Axes", breakdowns: Breakdowns) -> None:
        from whytopic.report.gathered import Gathered

        self.coding, self.axes, self.breakdowns = coding, axes, breakdowns
        self.gathered = Gathered(coding.model, coding.table.file_rows)

    def add(self, batch: "pl.DataFrame", results: "Results") -> None:
        self.gathered.add_batch(self.coding, batch, results)

    def add_all(self) -> None:
        """Go through the file, for a run that writes only some of its rows."""
        for batch, results in self.coding.batches():
            progress.report("Counting the texts", self.gathered.total, self.coding.table.count())
            self.add(batch, results)

    @cached_property
    def summary(self) -> "Summary":
        """It leaves out the columns that only the report has detected."""
        from whytopic.results.summary import Summary

        named = {"time": self.breakdowns.time_column, "group": self.breakdowns.group_column}
        unasked, results = (x for x, column in named.items() if not column), self.gathered.results
        results = replace(results, variables=results.variables.drop(unasked, strict=False))
        return Summary(results, self.axes)

    @cached_property
    def sentiment(self) -> "SentimentSheets | None":
        if not self.coding.opinions:
            return None
        from whytopic.report.sentiment_sheets import SentimentSheets

        return SentimentSheets.of(self.gathered, self.summary)

    def sheets(self) -> "dict[str, pl.DataFrame]":
        if not self.breakdowns.tables:
            return {}
        return self.summary.tables() | (self.sentiment.sheets() if self.sentiment else {})

    def show(self, *, with_counts: bool, stderr: bool) -> None:
        from whytopic.cli.summary_views import show_breakdowns, show_counts

        has_questions = self.coding.table.source.question_column
        if any(self.breakdowns.wanted.values()) or self.coding.checked or has_questions:
            if with_counts:
                show_counts(self.summary, stderr=stderr)
            show_breakdowns(self.summary, stderr=stderr)


def show_counted(
    coding: "Coding", totals: "Totals", tally: Tally | None, *, with_counts: bool, stderr: bool
) -> None:
    """Any tables of the tally, and any praise and complaints."""
    if tally:
        tally.show(with_counts=with_counts, stderr=stderr)
    if coding.opinions:
        from whytopic.cli.sentiment_views import show_sentiment

        show_sentiment(coding, totals, tally.sentiment if tally else None, stderr=stderr)


def summary_line(codebook: "Codebook", totals: "Totals") -> str:
    """How many texts each label has."""
    sizes = [(id_, size) for id_, size in totals.topics.most_common() if id_ in codebook.names]
    parts = [f"{codebook.names[id_]}: {size:,}" for id_, size in sizes[:_LABELS_SUMMARISED]]
    if len(sizes) > len(parts):
        parts.append("…")
    if totals.without_topic:
        parts.append(f"no label: {totals.without_topic:,}")
    return ", ".join(parts)
