"""Shares over time, as lines with intervals."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whytopic.arrays import Array
from whytopic.report.charts.slide import (
    featured,
    figures_of,
    fit_height,
    frame,
    in_percent,
    wrapped,
)
from whytopic.report.outline import Json

_MOST_PANELS = 6
_PANELS_A_ROW = 3
_MOST_MARKERS = 40
_UNCLIPPED: Json = {"clip_on": False, "in_layout": False}  # so that a dot at 0% is whole
_CHARACTERS_ACROSS = 80  # that fit on the time axis of a whole slide


def over_time(figure: Figure, contents: Json, chosen: list[Json]) -> None:
    """A panel for each topic, all on one scale, since several bands on one plot hide each other."""
    chart = contents["time"]
    topics, notes = featured(contents, "time", chosen, _MOST_PANELS)
    columns = 2 if len(topics) == 4 else min(max(len(topics), 1), _PANELS_A_ROW)
    rows = max(math.ceil(len(topics) / columns), 1)
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    series = [figures_of(chart, topic) for topic in topics]
    series = series if chart["hasBands"] else [figures[[0, 0, 0]] for figures in series]
    for axes, topic, figures in zip(panels, topics, series, strict=False):
        _line(axes, figures, chart["partial"], topic["colour"])
        _name_periods(axes, chart["names"], _CHARACTERS_ACROSS // columns)
        name = wrapped(topic["name"], 84 // columns)
        axes.set_title(name, loc="left", size=11, weight="bold")
    for axes in panels[len(topics) :]:
        axes.set_axis_off()
    shares, _, high = np.nanmax(np.hstack([np.full((3, 1), 0.01), *series]), axis=1)
    panels[0].set_ylim(0, 1.03 * min(high, 1.5 * shares))  # a thin period's band may run off
    fit_height(figure, 2 * rows)
    names = {topic["id"]: topic["name"] for topic in topics}
    notes += [
        f"“{names[x['topic']]}” {x['text']}"
        for x in chart["findings"]
        if x["isMix"] and x["topic"] in names
    ]
    notes += [*chart["notes"], *contents["notes"][1:]]
    frame(figure, chart["measure"], notes)


def _line(axes: Axes, figures: Array, partial: list[int], colour: str) -> None:
    shares, low, high = figures
    periods, whole = np.arange(len(shares)), shares.copy()
    whole[partial] = np.nan
    is_known = np.pad(~np.isnan(shares), 1)
    is_alone = ~(is_known[:-2] | is_known[2:])
    axes.fill_between(periods, low, high, color=colour, alpha=0.2, lw=0)
    axes.vlines(periods[is_alone], low[is_alone], high[is_alone], colour, lw=6, alpha=0.2)
    axes.plot(periods, shares, ":", color=colour, lw=2)
    axes.plot(periods, whole, color=colour, lw=2)
    marked = is_alone | (len(periods) <= _MOST_MARKERS)
    axes.plot(periods[marked], shares[marked], "o", color=colour, ms=3.5, **_UNCLIPPED)
    axes.yaxis.set_major_formatter(in_percent())
    axes.locator_params("y", nbins=5, steps=[1, 2, 5, 10])
    axes.grid(axis="y")
    axes.spines["left"].set_visible(False)
    axes.tick_params(left=False, labelsize=10)


def _name_periods(axes: Axes, names: list[str], characters: int) -> None:
    names = [wrapped(name, 12) for name in names]
    longest = max(len(line) for name in names for line in name.split("\n"))
    step = math.ceil(len(names) / max(characters // (longest + 1), 1))
    axes.set_xticks(range(0, len(names), step), names[::step])
    axes.set_xlim(-0.5, len(names) - 0.5)
