"""The counts that the commands give of a whole file: in all, over time and by group."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from whytopic.cli.results import Results
from whytopic.cli.settings import OptionGroup

if TYPE_CHECKING:
    import polars as pl

    from whytopic import TopicClassifier
    from whytopic.analysis.summary import Summary
    from whytopic.io.table import Table
    from whytopic.loading import Estimator
    from whytopic.report.axes import Axes
    from whytopic.report.predictions import Answer, Known

_LABELS_SUMMARISED = 40


@dataclass(frozen=True)
class Breakdowns(OptionGroup):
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
    label_columns: Annotated[
        bool, Option("--label-columns", help="Add a column of 0 and 1 for each label or topic.")
    ] = False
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
        return {name: getattr(self, name) for name in ("time_column", "group_column", "tables")}

    def with_label_columns(
        self, model: "Estimator", answer: "Callable[[pl.DataFrame], Results]"
    ) -> "Callable[[pl.DataFrame], Results]":
        """`answer`, followed by the 0/1 columns if they are wanted."""

        def widened(batch: "pl.DataFrame") -> Results:
            from whytopic.analysis.counting import with_indicators

            results = answer(batch)
            return with_indicators(model, results, results["topic"])

        return widened if self.label_columns else answer


@dataclass
class Tally:
    """A second pass over the file, for its report and its tables."""

    model: "Estimator"
    table: "Table"
    axes: "Axes"
    breakdowns: Breakdowns
    known: "Known | None" = None
    checked: "Mapping[int, Answer] | None" = None

    def __post_init__(self) -> None:
        from whytopic.report.predictions import Predictions

        self.predictions: Predictions = Predictions.of(
            self.model, self.table, self.axes, self.known, self.checked
        )

    @cached_property
    def summary(self) -> "Summary":
        """It leaves out the columns that only the report has detected."""
        from whytopic.analysis.summary import Summary

        named = {"time": self.breakdowns.time_column, "group": self.breakdowns.group_column}
        unasked = (role for role, column in named.items() if not column)
        rows = self.predictions.rows().drop(unasked, strict=False)
        return Summary.of(self.model, rows, self.axes.every, self.axes.day_first)

    def sheets(self) -> "dict[str, pl.DataFrame]":
        return self.summary.tables() if self.breakdowns.tables else {}

    def show(self, *, with_counts: bool, stderr: bool) -> None:
        from whytopic.cli.summary_views import show_breakdowns, show_counts

        if any(self.breakdowns.wanted.values()) or self.checked:
            if with_counts:
                show_counts(self.summary, stderr=stderr)
            show_breakdowns(self.summary, stderr=stderr)


def summary_line(classifier: "TopicClassifier", answers: Counter[str | None]) -> str:
    """Each label's texts, from the counts of the cells that were written."""
    sizes = Counter({answer: count for answer, count in answers.items() if answer is not None})
    if classifier.multi_label:
        from whytopic.analysis.counting import id_lists

        cells, sizes, names = list(sizes), Counter(), classifier.topic_names
        for cell, ids in zip(cells, id_lists(classifier, cells).to_list(), strict=True):
            sizes.update({names[id_]: answers[cell] for id_ in ids})
    parts = [f"{name}: {count:,}" for name, count in sizes.most_common(_LABELS_SUMMARISED)]
    if len(sizes) > len(parts):
        parts.append("…")
    if answers[None]:
        parts.append(f"no label: {answers[None]:,}")
    return ", ".join(parts)
