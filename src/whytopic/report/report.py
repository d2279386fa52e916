"""`Report`: a model's topics in some texts, as a page to look at and to pass on."""

import os
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from whytopic.analysis.trends import Period
from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError, require
from whytopic.io.atomic import replace_when_done
from whytopic.loading import Estimator
from whytopic.report.axes import Axes
from whytopic.report.census import Census
from whytopic.report.contents import Style, contents
from whytopic.report.page import page
from whytopic.text.corpus import Texts

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Report:
    """One HTML file that works offline. It also shows in a notebook, and gives its charts.

    Its counts are of all the texts. Where they do not all fit, it lists and maps a sample.

    Args:
        model: A `TopicClassifier`, or a fitted `TopicModel`.
        texts: The texts; by default, those that a `TopicModel` was fitted on.
        times: A date for each text, for the time chart.
        groups: A value for each text, for the group chart.
        every: As for `analysis.over_time`.
        day_first: As for `analysis.over_time`.
        title: The heading.
        show_texts: False leaves out the texts and their explanations.
        mask: Hide e-mail addresses, and phone and card numbers.
    """

    def __init__(
        self,
        model: Estimator,
        texts: Texts | None = None,
        *,
        times: Iterable[Any] | None = None,
        groups: Iterable[Any] | None = None,
        every: Period | None = None,
        day_first: bool | None = None,
        title: str = "Topics",
        show_texts: bool = True,
        mask: bool = True,
    ) -> None:
        if texts is None:
            if not isinstance(model, TopicModel):
                raise InputError("A classifier's report needs texts: Report(classifier, texts).")
            texts = model.own_texts()
        census = Census(model)
        census.add(texts, times, groups)
        axes = Axes(_name(times), _name(groups), every, day_first)
        self.contents = contents(census, axes, Style(title, show_texts, mask))

    @classmethod
    def of(cls, census: Census, axes: Axes, style: Style) -> Self:
        """The report on texts that were counted a batch at a time."""
        report = cls.__new__(cls)
        report.contents = contents(census, axes, style)
        return report

    def to_html(self) -> str:
        """The whole page, with its scripts and styles."""
        return page(self.contents)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file."""
        with replace_when_done(Path(path)) as temporary:
            temporary.write_bytes(self.to_html().encode())

    def chart(self, name: str) -> "Figure":
        """A Matplotlib figure of "sizes", "map", "hierarchy", "time" or "groups"."""
        require("matplotlib", "plots")
        from whytopic.report.charts import chart

        return chart(self.contents, name)

    def save_charts(self, folder: str | os.PathLike[str], extension: str = "png") -> None:
        """Write each chart that this report has into a folder, as "png", "svg" or "pdf"."""
        require("matplotlib", "plots")
        from whytopic.report.charts import chart_names

        Path(folder).expanduser().mkdir(parents=True, exist_ok=True)
        for name in chart_names(self.contents):
            with replace_when_done(Path(folder) / f"{name}.{extension}") as temporary:
                self.chart(name).savefig(temporary)

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts" title="Report" style="width: 100%; height: 800px; '
            f'border: 0" srcdoc="{escape(self.to_html())}"></iframe>'
        )


def _name(column: object) -> str | None:
    name = getattr(column, "name", None)
    return name if isinstance(name, str) else None
