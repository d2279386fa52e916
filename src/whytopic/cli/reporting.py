"""`--report`, for both commands that read a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from whytopic.cli.console import note, showing_progress
from whytopic.cli.groups import Group
from whytopic.errors import InputError

if TYPE_CHECKING:
    from whytopic.io.table import Table
    from whytopic.report.axes import Axes
    from whytopic.report.census import Estimator, Known


@dataclass(frozen=True)
class Columns(Group):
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


@dataclass(frozen=True)
class Reporting(Group):
    report: Annotated[
        Path | None, Option(help="Write one HTML page of the result, which works offline.")
    ] = None
    no_texts: Annotated[bool, Option("--no-texts", help="Leave the texts out of the report.")] = (
        False
    )
    no_mask: Annotated[
        bool, Option("--no-mask", help="Let the report show addresses, phone and card numbers.")
    ] = False

    def planned(self, table: "Table", columns: Columns) -> "Axes | None":
        """The report's columns. What would stop it is refused now, before the long work."""
        if self.report is None:
            if self.no_texts or self.no_mask:
                raise InputError("--no-texts and --no-mask apply to a report. Add --report FILE.")
            return None
        if self.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"The report is a web page. End {self.report} in .html.")
        from whytopic.report.axes import Axes

        axes = Axes(columns.time_column, columns.group_column, columns.every, columns.day_first)
        return axes.checked(table).completed(table)

    def write(
        self, model: "Estimator", table: "Table", axes: "Axes | None", known: "Known | None" = None
    ) -> None:
        if self.report is None or axes is None:
            return
        from whytopic.report.census import Census
        from whytopic.report.contents import Style
        from whytopic.report.report import Report

        style = Style(f"Topics in {Path(table.name).name}", not self.no_texts, not self.no_mask)
        with showing_progress():
            Report.of(Census.of(model, table, axes, known), axes, style).save(self.report)
        charted = " and ".join(map(repr, filter(None, (axes.time_column, axes.group_column))))
        note(f"Wrote the report to {self.report}{f', with charts by {charted}' * bool(charted)}.")
