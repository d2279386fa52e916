"""A report's charts as Matplotlib figures, for slides and papers."""

import textwrap
from collections.abc import Callable, Iterator

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from whytopic.arrays import Array
from whytopic.errors import InputError
from whytopic.report.outline import Json

_MOST_TOPICS = 20  # the largest; each has a colour of its own
_GREY = "#b9bcc2"
_WIDTH = 9


def chart_names(contents: Json) -> list[str]:
    return [name for name, (part, _) in _CHARTS.items() if contents.get(part)]


def chart(contents: Json, name: str) -> Figure:
    if name not in (names := chart_names(contents)):
        raise InputError(f"This report has no chart {name!r}. It has: {', '.join(names)}.")
    with rc_context(
        {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    ):
        figure = Figure((_WIDTH, 5), dpi=150, layout="constrained")
        _CHARTS[name][1](figure, figure.subplots(), contents)
    return figure


def _sizes(figure: Figure, axes: Axes, contents: Json) -> None:
    topics = contents["topics"][: 2 * _MOST_TOPICS]
    sizes, colours = ([topic[key] for topic in topics] for key in ("size", "colour"))
    axes.bar_label(axes.barh(range(len(topics)), sizes, color=colours), fmt="{:,.0f}", padding=4)
    _rows(figure, axes, [_wrapped(topic["name"]) for topic in topics])
    left_out = len(contents["topics"]) - len(topics)
    axes.set_xlabel("texts" + f" ({left_out:,} smaller topics are left out)" * bool(left_out))


def _map(figure: Figure, axes: Axes, contents: Json) -> None:
    mapped = [text for text in contents["texts"] if "place" in text]
    coordinates = np.array([text["place"] for text in mapped]).reshape(-1, 2)
    ids = np.array([next(iter(text["topics"]), -1) for text in mapped], int)
    colours = {topic["id"]: topic["colour"] for topic in contents["topics"]}
    size = np.clip(12_000 / max(len(ids), 1), 4, 40)
    axes.scatter(
        coordinates[:, 0],
        coordinates[:, 1],
        size,
        [colours.get(i, _GREY) for i in ids],
        alpha=0.75,
        lw=0,
    )
    halo = [withStroke(linewidth=3, foreground="white")]
    for topic in contents["topics"][:_MOST_TOPICS]:
        if topic["id"] in ids:
            x, y = np.median(coordinates[ids == topic["id"]], axis=0)
            axes.text(x, y, _wrapped(topic["name"]), ha="center", va="center", path_effects=halo)
    figure.set_figheight(7)
    axes.invert_yaxis()  # as on the page
    axes.set_axis_off()


def _hierarchy(figure: Figure, axes: Axes, contents: Json) -> None:
    topics = {topic["id"]: topic for topic in contents["topics"]}

    def walk(nodes: list[Json], depth: int) -> Iterator[tuple[Json, int]]:
        for node in nodes:
            yield topics.get(node.get("topic"), node), depth
            yield from walk(node["children"], depth + 1)

    rows, latest = list(walk(contents["tree"], 0)), {}
    for row, (node, depth) in enumerate(rows):
        latest[depth] = row
        if depth:
            axes.plot([depth - 1, depth - 1, depth], [latest[depth - 1], row, row], c=_GREY, lw=1)
        axes.scatter(
            depth, row, s=50 if "colour" in node else 16, c=node.get("colour", _GREY), zorder=3
        )
        size = f"  {node['size']:,}" if "size" in node else ""
        axes.text(depth + 0.4, row, node["name"] + size, va="center")
    figure.set_size_inches(6, 0.4 + 0.26 * len(rows))
    axes.set(xlim=(-0.5, max(latest) + 14), ylim=(len(rows), -1))
    axes.set_axis_off()


def _time(figure: Figure, axes: Axes, contents: Json) -> None:
    chart, periods = contents["time"], np.arange(len(contents["time"]["names"]))
    below = np.zeros(len(periods))
    for label, colour, counts in _series(contents, "time"):
        if contents["withSeveral"]:  # a stack would count a text several times
            axes.plot(periods, counts, color=colour, label=label, marker=".")
        else:
            axes.bar(periods, counts, bottom=below, color=colour, label=label)
            below += counts
    for period in chart["partial"]:
        label = f"a partial {chart['every']}" * (period == chart["partial"][0])
        axes.axvspan(
            period - 0.5, period + 0.5, label=label, fill=False, hatch="//", ec=_GREY, lw=0
        )
    ticks = range(0, len(periods), len(periods) // 5 + 1)
    axes.set_xticks(ticks, [chart["names"][tick] for tick in ticks])
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    undated = f" ({chart['undated']:,} texts have no date)" * bool(chart["undated"])
    axes.set(xlabel=f"{chart['column']}, by {chart['every']}{undated}", ylabel="texts", ylim=0)
    _legend(figure, axes)


def _groups(figure: Figure, axes: Axes, contents: Json) -> None:
    chart, series = contents["groups"], _series(contents, "groups")
    rows, left = np.arange(len(chart["names"])), np.zeros(len(chart["names"]))
    for at, (label, colour, counts) in enumerate(series):
        shares = counts / chart["totals"]
        if contents["withSeveral"]:  # the shares add up to more than the group
            height = 0.8 / len(series)
            axes.barh(rows - 0.4 + (at + 0.5) * height, shares, height, color=colour, label=label)
        else:
            axes.barh(rows, shares, left=left, color=colour, label=label)
            left += shares
    _rows(figure, axes, list(map(_wrapped, chart["names"])))
    bars = len(rows) * len(series) * bool(contents["withSeveral"])
    figure.set_figheight(max(figure.get_figheight(), 1 + 0.1 * bars))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("share of the group's texts")
    _legend(figure, axes)


def _series(contents: Json, part: str) -> list[tuple[str, str, Array]]:
    """Each large topic's name, colour and counts, then those of the others, where they add up."""
    counts = contents[part]["counts"]
    series = [
        (_wrapped(topic["name"]), topic["colour"], np.array(counts[topic["id"]]))
        for topic in contents["topics"]
        if topic["id"] in counts
    ]
    rest = [] if contents["withSeveral"] else [values for _, _, values in series[_MOST_TOPICS:]]
    return series[:_MOST_TOPICS] + [("(the others)", _GREY, np.sum(rest, axis=0))] * bool(rest)


def _legend(figure: Figure, axes: Axes) -> None:
    if labels := axes.get_legend_handles_labels()[1]:
        lines = sum(label.count("\n") + 1 for label in labels)
        figure.set_figheight(max(figure.get_figheight(), 0.5 + 0.23 * lines))
        figure.legend(loc="outside right upper", frameon=False)


def _rows(figure: Figure, axes: Axes, names: list[str]) -> None:
    lines = max(name.count("\n") for name in names) + 1
    figure.set_figheight(1 + (0.14 + 0.16 * lines) * len(names))
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(left=False)


def _wrapped(name: str) -> str:
    return textwrap.fill(name, 32)


_CHARTS: dict[str, tuple[str, Callable[[Figure, Axes, Json], None]]] = {
    "sizes": ("topics", _sizes),
    "map": ("texts", _map),
    "hierarchy": ("tree", _hierarchy),
    "time": ("time", _time),
    "groups": ("groups", _groups),
}
