"""`--report`, for both commands that read a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.console import note, showing_progress
from whytopic.cli.settings import OptionGroup, refuse
from whytopic.cli.summaries import Breakdowns, Tally
from whytopic.errors import InputError, require
from whytopic.io.atomic import check_writable

if TYPE_CHECKING:
    from whytopic.io.table import Table
    from whytopic.results.axes import Axes


@dataclass(frozen=True)
class ReportFlags(OptionGroup, panel="Report"):
    report: Annotated[
        Path | None, Option(help="Write one HTML page of the result, which works offline.")
    ] = None
    id_column: Annotated[
        str | None, Option(help="Show each text in the report with its id from this column.")
    ] = None
    no_texts: Annotated[
        bool, Option("--no-texts", help="Show no texts in the report, and no word that few have.")
    ] = False
    no_mask: Annotated[
        bool, Option("--no-mask", help="Let the report show addresses, phone and card numbers.")
    ] = False
    charts: Annotated[
        Path | None, Option(help="Write the report's charts into this folder, as PNG images.")
    ] = None
    chart_topics: Annotated[
        str | None,
        Option(
            help="Those to draw in --charts, by name or id, between commas or semicolons.  "
            "[default: those with a finding, then the largest]"
        ),
    ] = None

    @property
    def is_wanted(self) -> bool:
        return bool(self.report or self.charts)

    def planned(
        self, table: "Table", columns: Breakdowns, *, counts: bool = False
    ) -> "Axes | None":
        """The columns for a `Tally`, if anything needs one, as `counts` says that the caller does.

        What would stop it is refused now, before the long work.
        """
        if not self.is_wanted:
            given = {name: getattr(self, name) for name in ("no_texts", "no_mask", "id_column")}
            refuse("{flag} applies to a report. Add --report FILE.", **given)
        if not self.charts:
            refuse("{flag} applies to charts. Add --charts FOLDER.", chart_topics=self.chart_topics)
        if self.report and self.report.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"The report is a web page. End {self.report} in .html.")
        if self.charts:
            require("matplotlib", "plots")
            is_there = self.charts.expanduser().is_dir()
            if self.charts.expanduser().exists() and not is_there:
                raise InputError(f"{self.charts} is a file. Give --charts a folder.")
            check_writable(self.charts / "sizes.png" if is_there else self.charts)
        questions = table.source.question_column
        if not (self.is_wanted or counts or questions or any(columns.wanted.values())):
            return None
        return columns.axes(table, self.id_column, detects=self.is_wanted)

    def write(self, tally: Tally) -> None:
        if not self.is_wanted:
            return
        from whytopic.report.contents import ReportOptions
        from whytopic.report.report import Report

        table, axes = tally.coding.table, tally.axes
        show_texts = bool(self.report) and not self.no_texts
        options = ReportOptions(
            f"Topics in {Path(table.name).name}", show_texts, mask=not self.no_mask
        )
        with showing_progress():
            report = Report.of(tally.gathered, axes, options)
        if self.report:
            report.save(self.report)
        if self.charts:
            listed = self.chart_topics or ""
            topics = filter(str.strip, listed.split(";" if ";" in listed else ","))
            report.save_charts(self.charts, topics=list(topics))
        written = " and ".join(map(str, filter(None, (self.report, self.charts))))
        charted = " and ".join(map(repr, filter(None, (axes.time_column, axes.group_column))))
        taken = [f"charts by {charted}"] * bool(charted)
        taken += [f"ids from {axes.id_column!r}"] * bool(axes.id_column and show_texts)
        note(f"Wrote {written}, with {' and '.join(taken)}." if taken else f"Wrote {written}.")
