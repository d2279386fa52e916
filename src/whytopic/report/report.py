"""`Report`: a model's topics in some texts, as one self-contained HTML page."""

import base64
import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any, Self

from whytopic.analysis.counting import name_of
from whytopic.analysis.summary import checked_results
from whytopic.discover.estimator import TopicModel
from whytopic.errors import InputError, require
from whytopic.io.atomic import replace_when_done
from whytopic.loading import Estimator
from whytopic.report.contents import ReportOptions, contents
from whytopic.report.gathered import Gathered
from whytopic.report.outline import as_json
from whytopic.report.plain import plain_view
from whytopic.results.axes import Axes, as_variable
from whytopic.results.changes import Comparison, Moment
from whytopic.results.trends import Period
from whytopic.text.corpus import Texts, as_texts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from whytopic.opinion.model import SentimentModel

STATIC = Path(__file__).parent / "static"

_STYLES = ("base.css", "why.css", "dashboard.css", "sentiment.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


class Report:
    """A self-contained HTML report of a model's topics. It also shows in a notebook.

    Its counts are of all the texts. Where they do not all fit, it lists and maps a sample.

    Args:
        model: A `TopicClassifier`, or a fitted `TopicModel`.
        texts: The texts; by default, those that a `TopicModel` was fitted on.
        times: A date for each text, for the time chart.
        groups: A value for each text, for the group chart.
        ids: An id for each text, to show beside it in place of its row.
        checked: As for `analysis.corrected_shares`, whose estimates the page then shows.
        sentiment: Show each topic's praise and complaints. As for `results`.
        weights: As for `analysis.counts`.
        every: As for `analysis.over_time`.
        day_first: As for `analysis.over_time`.
        since: As for `analysis.trending`.
        waves: As for `analysis.trending`.
        hold_constant: As for `analysis.trending`.
        title: The heading.
        show_texts: False leaves out the texts, their explanations, and words that few texts have.
        mask: Hide e-mail addresses, and phone and card numbers.

    Attributes:
        contents: All that the page shows, as data that `json` can write.

    Examples:
        >>> from whytopic import TopicClassifier
        >>> texts = ["A rocket reached orbit.", "She scored two goals."]
        >>> Report(TopicClassifier(["space", "sport"]), texts).contents["total"]
        2
    """

    def __init__(
        self,
        model: Estimator,
        texts: Texts | None = None,
        *,
        times: Iterable[Any] | None = None,
        groups: Iterable[Any] | None = None,
        ids: Iterable[Any] | None = None,
        checked: Iterable[Any] | None = None,
        sentiment: "bool | SentimentModel" = False,
        weights: Iterable[Any] | None = None,
        every: Period | None = None,
        day_first: bool | None = None,
        since: Moment | None = None,
        waves: tuple[Moment, Moment] | None = None,
        hold_constant: Iterable[Any] | None = None,
        title: str = "Topics",
        show_texts: bool = True,
        mask: bool = True,
    ) -> None:
        if texts is None:
            if not isinstance(model, TopicModel):
                raise InputError("A classifier's report needs texts: Report(classifier, texts).")
            texts = model._own_texts()
        strings, given = as_texts(texts), {"time": times, "group": groups, "id": ids}
        given |= {"weight": weights, "stratum": hold_constant}
        variables = {role: as_variable(role, x) for role, x in given.items() if x is not None}
        results = checked_results(model, strings, checked, sentiment).with_variables(**variables)
        gathered = Gathered(model)
        gathered.add(strings, results, variables.get("id"))
        comparison = Comparison(since, waves, hold_constant is not None)
        if times is not None and (since or waves):
            comparison.check(variables["time"], day_first)
        axes = Axes(
            name_of(times),
            name_of(groups),
            every,
            day_first,
            weight_column=name_of(weights),
            stratum_column=name_of(hold_constant),
            comparison=comparison,
        )
        self.contents = contents(gathered, axes, ReportOptions(title, show_texts, mask))

    @classmethod
    def of(cls, gathered: Gathered, axes: Axes, options: ReportOptions) -> Self:
        """The report on texts that were counted a batch at a time."""
        report = cls.__new__(cls)
        report.contents = contents(gathered, axes, options)
        return report

    def to_html(self) -> str:
        """Render the report.

        Returns:
            The whole page, with its scripts and styles.
        """
        return page(self.contents)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file.

        Args:
            path: The file. It appears whole or not at all.
        """
        with replace_when_done(Path(path)) as temporary:
            temporary.write_bytes(self.to_html().encode())

    def chart(self, name: str, topics: Iterable[str | int] = ()) -> "Figure":
        """Draw one chart. It needs the extra `plots`.

        Args:
            name: "sizes", "map", "hierarchy", "time" or "groups".
            topics: The names or ids of those to draw. By default, those with a finding, then the
                largest. The hierarchy always has all.

        Returns:
            A Matplotlib figure.

        Raises:
            InputError: This report has no such chart or topic.
        """
        require("matplotlib", "plots")
        from whytopic.report.charts import chart

        return chart(self.contents, name, topics)

    def save_charts(
        self,
        folder: str | os.PathLike[str],
        extension: str = "png",
        topics: Sequence[str | int] = (),
    ) -> None:
        """Write each of this report's charts to a file. It needs the extra `plots`.

        Args:
            folder: Where to; it is created if need be.
            extension: "png", "svg" or "pdf".
            topics: As for `chart`.
        """
        require("matplotlib", "plots")
        from whytopic.report.charts import chart_names

        Path(folder).expanduser().mkdir(parents=True, exist_ok=True)
        for name in chart_names(self.contents):
            with replace_when_done(Path(folder) / f"{name}.{extension}") as temporary:
                self.chart(name, topics).savefig(temporary)

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts" title="Report" style="width: 100%; height: 800px; '
            f'border: 0" srcdoc="{escape(self.to_html())}"></iframe>'
        )


def page(contents: dict[str, Any]) -> str:
    style, script = "".join(map(_read, _STYLES)), _with_its_imports("report.js", set())
    return Template(_read("report.html")).substitute(
        title=escape(contents["title"]).encode(errors="replace").decode(),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        plain=plain_view(contents).encode(errors="replace").decode(),
        style=style,
        script=script,
        contents=as_json(contents),
    )


def _with_its_imports(name: str, seen: set[str]) -> str:
    """Join a JavaScript module with those it imports. Their top-level names must differ."""
    if name in seen:
        return ""
    seen.add(name)
    source = _read(name)
    imported = [_with_its_imports(module, seen) for module in _IMPORT.findall(source)]
    return "".join([*imported, _IMPORT.sub("", source)])


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
