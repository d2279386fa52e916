"""`--report`, for both commands that read a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from whytopic.cli.console import note, showing_progress
from whytopic.cli.settings import OptionGroup
from whytopic.errors import InputError, require
from whytopic.io.atomic import check_writable

if TYPE_CHECKING:
    from whytopic.io.table import Table
    from whytopic.loading import Estimator
    from whytopic.report.axes import Axes
    from whytopic.report.predictions import Known


@dataclass(frozen=True)
class ChartOptions(OptionGroup):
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
class ReportFlags(OptionGroup):
    report: Annotated[
        Path | None, Option(help="Write one HTML page of the result, which works offline.")
    ] = None
    no_texts: Annotated[bool, Option("--no-texts", help="Show no texts in the report.")] = False
    no_mask: Annotated[
        bool, Option("--no-mask", help="Let the report show addresses, phone and card numbers.")
    ] = False
    charts: Annotated[
        Path | None, Option(help="Write the report's charts into this folder, as PNG images.")
    ] = None

    @property
    def is_wanted(self) -> bool:
        return bool(self.report or self.charts)

    def planned(self, table: "Table", columns: ChartOptions) -> "Axes | None":
        """The report's columns. What would stop it is refused now, before the long work."""
        if (self.no_texts or self.no_mask) and not self.is_wanted:
            raise InputError("--no-texts and --no-mask apply to a report. Add --report FILE.")
        if self.report and self.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"The report is a web page. End {self.report} in .html.")
        if self.charts:
            require("matplotlib", "plots")
            is_there = self.charts.expanduser().is_dir()
            if self.charts.expanduser().exists() and not is_there:
                raise InputError(f"{self.charts} is a file. Give --charts a folder.")
            check_writable(self.charts / "sizes.png" if is_there else self.charts)
        if not self.is_wanted:
            return None
        from whytopic.report.axes import Axes

        axes = Axes(columns.time_column, columns.group_column, columns.every, columns.day_first)
        return axes.checked(table).completed(table)

    def write(
        self, model: "Estimator", table: "Table", axes: "Axes | None", known: "Known | None" = None
    ) -> None:
        if axes is None:
            return
        from whytopic.report.contents import ReportOptions
        from whytopic.report.predictions import Predictions
        from whytopic.report.report import Report

        show_texts = bool(self.report) and not self.no_texts
        options = ReportOptions(
            f"Topics in {Path(table.name).name}", show_texts, mask=not self.no_mask
        )
        with showing_progress():
            report = Report.of(Predictions.of(model, table, axes, known), axes, options)
        if self.report:
            report.save(self.report)
        if self.charts:
            report.save_charts(self.charts)
        written = " and ".join(map(str, filter(None, (self.report, self.charts))))
        charted = " and ".join(map(repr, filter(None, (axes.time_column, axes.group_column))))
        note(f"Wrote {written}, with charts by {charted}." if charted else f"Wrote {written}.")
