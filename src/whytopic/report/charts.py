"""A report's charts as Matplotlib figures, for slides and papers."""

from collections.abc import Callable, Iterator

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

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
    _rows(figure, axes, [_short(topic["name"]) for topic in topics])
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
            axes.text(x, y, _short(topic["name"]), ha="center", va="center", path_effects=halo)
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
            depth, row, s=50 if "size" in node else 16, c=node.get("colour", _GREY), zorder=3
        )
        size = f"  {node['size']:,}" if "size" in node else ""
        axes.text(depth + 0.4, row, _short(node["name"]) + size, va="center")
    figure.set_size_inches(6, 0.4 + 0.26 * len(rows))
    axes.set(xlim=(-0.5, max(latest) + 14), ylim=(len(rows), -1))
    axes.set_axis_off()


def _time(figure: Figure, axes: Axes, contents: Json) -> None:
    names = contents["time"]["names"]
    below = np.zeros(len(names))
    for label, colour, counts in _series(contents, "time"):
        axes.bar(range(len(names)), counts, bottom=below, color=colour, label=label)
        below += counts
    ticks = range(0, len(names), len(names) // 7 + 1)
    axes.set_xticks(ticks, [names[tick] for tick in ticks])
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylabel("texts")
    figure.legend(loc="outside right upper", frameon=False)


def _groups(figure: Figure, axes: Axes, contents: Json) -> None:
    names, series = contents["groups"]["names"], _series(contents, "groups")
    totals, left = sum(counts for _, _, counts in series), np.zeros(len(names))
    for label, colour, counts in series:
        axes.barh(range(len(names)), counts / totals, left=left, color=colour, label=label)
        left += counts / totals
    _rows(figure, axes, list(map(_short, names)))
    figure.set_figheight(max(figure.get_figheight(), 0.5 + 0.23 * len(series)))
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right upper", frameon=False)


def _series(contents: Json, part: str) -> list[tuple[str, str, np.ndarray]]:
    """Each large topic's name, colour and counts, then those of the others together."""
    counts = contents[part]["counts"]
    series = [
        (_short(topic["name"]), topic["colour"], np.array(counts[topic["id"]]))
        for topic in contents["topics"]
        if topic["id"] in counts
    ]
    rest = [values for _, _, values in series[_MOST_TOPICS:]]
    return series[:_MOST_TOPICS] + [("(the others)", _GREY, np.sum(rest, axis=0))] * bool(rest)


def _rows(figure: Figure, axes: Axes, names: list[str]) -> None:
    figure.set_figheight(1 + 0.3 * len(names))
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(left=False)


def _short(name: str) -> str:
    return name if len(name) <= 32 else f"{name[:31]}…"


_CHARTS: dict[str, tuple[str, Callable[[Figure, Axes, Json], None]]] = {
    "sizes": ("topics", _sizes),
    "map": ("texts", _map),
    "hierarchy": ("tree", _hierarchy),
    "time": ("time", _time),
    "groups": ("groups", _groups),
}
