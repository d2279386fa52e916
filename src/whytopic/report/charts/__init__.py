"""A report's charts as Matplotlib figures, for slides and papers."""

from collections.abc import Callable, Iterable

from matplotlib import rc_context
from matplotlib.figure import Figure

from whytopic.errors import InputError
from whytopic.report.charts.bars import groups, sizes
from whytopic.report.charts.layout import hierarchy, text_map
from whytopic.report.charts.lines import over_time
from whytopic.report.charts.slide import DPI, HEIGHT, STYLE, WIDTH
from whytopic.report.outline import Json
from whytopic.results.cells import label_key

# Each chart's part of the contents, and what draws it with the topics that the user chose, if any.
_CHARTS: dict[str, tuple[str, Callable[[Figure, Json, list[Json]], None]]] = {
    "sizes": ("topics", sizes),
    "map": ("texts", text_map),
    "hierarchy": ("tree", hierarchy),
    "time": ("time", over_time),
    "groups": ("groups", groups),
}


def chart_names(contents: Json) -> list[str]:
    return [name for name, (part, _) in _CHARTS.items() if contents.get(part)]


def chart(contents: Json, name: str, topics: Iterable[str | int] = ()) -> Figure:
    if name not in (names := chart_names(contents)):
        raise InputError(f"This report has no chart {name!r}. It has: {', '.join(names)}.")
    chosen = _chosen(contents, [topics] if isinstance(topics, str) else topics)
    with rc_context(STYLE):
        figure = Figure((WIDTH, HEIGHT), dpi=DPI, layout="constrained")
        _CHARTS[name][1](figure, contents, chosen)
        figure.draw_without_rendering()  # the ticks take the style only when they are made
    return figure


def _chosen(contents: Json, topics: Iterable[str | int]) -> list[Json]:
    offered = [*contents["topics"], contents["noTopic"]]
    by_key = {label_key(topic[key]): topic for key in ("id", "name") for topic in offered}
    keys = {label_key(wanted): wanted for wanted in topics}
    if unknown := [wanted for key, wanted in keys.items() if key not in by_key]:
        names = ", ".join(topic["name"] for topic in contents["topics"])
        raise InputError(
            f"There is no {contents['noun']} {unknown[0]!r} to chart. Choose from: {names}."
        )
    return [by_key[key] for key in keys]
