"""Shares as bars with intervals: in all, and for groups side by side."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whytopic.arrays import Array
from whytopic.report.charts.slide import (
    INK,
    featured,
    figures_of,
    fit_height,
    frame,
    wrapped,
)
from whytopic.report.outline import Json, quoted
from whytopic.results.findings import percent

_MOST_BARS, _FEWEST_ROWS = 15, 4
_GROUP_COLOURS = "#5b8fd9", "#f0a04b", "#8fcdb9"  # more groups get a panel for each topic
_PANELS_A_ROW = 4
_BARS_IN_CLUSTERS = 18
_WHISKERS = "Whiskers are 95% intervals."


def sizes(figure: Figure, contents: Json, chosen: list[Json]) -> None:
    topics = sorted(chosen, key=lambda topic: -quoted(topic)["estimate"])
    topics, notes = topics or contents["topics"][:_MOST_BARS], [_WHISKERS, *contents["notes"]]
    if not chosen and (left_out := len(contents["topics"]) - len(topics)):
        notes.append(f"Smaller {contents['noun']}s ({left_out:,}) are left out.")
    figures = np.array([[quoted(t)[key] for t in topics] for key in ("estimate", "low", "high")])
    axes = figure.subplots()
    _bars(axes, np.arange(len(topics)), figures, 0.7, [topic["colour"] for topic in topics])
    fit_height(figure, _name_rows(axes, [topic["name"] for topic in topics], 44))
    axes.set_xlim(0, 1.08 * max(figures.max(), 0.01))
    share = "Corrected share" if any("corrected" in topic for topic in topics) else "Share"
    frame(figure, f"{share} of the {contents['unit']}, by {contents['noun']}", notes)


def groups(figure: Figure, contents: Json, chosen: list[Json]) -> None:
    chart = contents["groups"]
    names = [
        f"{name} ({total:,})" for name, total in zip(chart["names"], chart["totals"], strict=True)
    ]
    is_few = len(names) <= len(_GROUP_COLOURS)
    most = min(_BARS_IN_CLUSTERS // len(names), 8) if is_few else _PANELS_A_ROW
    topics, notes = featured(contents, "groups", chosen, most)
    figures = np.array([figures_of(chart, topic) for topic in topics]).reshape(-1, 3, len(names))
    (_clusters if is_few else _panels)(figure, topics, names, figures)
    for axes in figure.axes:
        axes.set_xlim(0, np.nanmax(figures, initial=0.01) * (1.08 if is_few else 1.3))
    notes += [_WHISKERS, f"Each group's number of {contents['unit']} is in brackets."]
    title = f"{chart['measure']}, by {chart['column']}"
    frame(figure, title, [*notes, *chart["notes"], *contents["notes"][1:]])


def _clusters(figure: Figure, topics: list[Json], names: list[str], figures: Array) -> None:
    """A row for each topic, with a bar for each group."""
    axes, height = figure.subplots(), 0.8 / len(names)
    for at, colour in enumerate(_GROUP_COLOURS[: len(names)]):
        rows = np.arange(len(topics)) - 0.4 + (at + 0.5) * height
        _bars(axes, rows, figures[:, :, at].T, 0.92 * height, colour)
    needed = _name_rows(axes, [topic["name"] for topic in topics])
    fit_height(figure, max(needed, 0.21 * len(topics) * len(names)))
    if topics:
        bars = axes.containers[::2]  # every other one is of whiskers
        axes.legend(bars, [wrapped(x, 24) for x in names], loc="upper left", bbox_to_anchor=(1, 1))


def _panels(figure: Figure, topics: list[Json], names: list[str], figures: Array) -> None:
    """A panel for each topic, with a row for each group."""
    columns = min(max(len(topics), 1), _PANELS_A_ROW)
    rows = max(math.ceil(len(topics) / columns), 1)
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, topic, its in zip(panels, topics, figures, strict=False):
        _bars(axes, np.arange(len(names)), its, 0.7, topic["colour"])
        axes.set_title(wrapped(topic["name"], 72 // columns), loc="left", size=11, weight="bold")
        fit_height(figure, rows * (0.5 + _name_rows(axes, names)))
    for axes in panels[len(topics) :]:
        axes.set_axis_off()


def _bars(axes: Axes, rows: Array, figures: Array, height: float, colour: str | list[str]) -> None:
    """Each bar has its figure beside it, so there is no need for an axis."""
    shares, low, high = figures
    axes.barh(rows, np.nan_to_num(shares), height, color=colour)
    axes.errorbar(shares, rows, xerr=[shares - low, high - shares], fmt="none", c=INK, lw=1)
    for row, share, end in zip(rows, shares, high, strict=True):
        if not np.isnan(share):
            label = percent(share)
            axes.annotate(
                label, (end, row), (4, 0), textcoords="offset points", va="center_baseline"
            )
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)


def _name_rows(axes: Axes, names: list[str], width: int = 30) -> float:
    """Gives the height that they need, in inches."""
    labels = [wrapped(name, width) for name in names]
    axes.set_yticks(range(len(labels)), labels)
    spare = max(_FEWEST_ROWS - len(labels), 0) / 2
    axes.set_ylim(len(labels) - 0.45 + spare, -0.55 - spare)
    axes.tick_params(left=False)
    lines = max((label.count("\n") + 1 for label in labels), default=1)
    return (0.08 + 0.17 * lines) * len(labels)
