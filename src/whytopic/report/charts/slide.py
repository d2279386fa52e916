"""What every chart has: the shape of a slide, a title, and notes at its foot."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from whytopic.arrays import Array
from whytopic.report.outline import Json

WIDTH, HEIGHT, DPI = 10, 5.625, 192  # 1920 by 1080 pixels
INK, QUIET, GREY = "#1f2328", "#5f646c", "#c4c7cc"
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 11,
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.color": "#e9eaec",
    "xtick.color": GREY,
    "xtick.labelcolor": QUIET,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.15,
}


def frame(figure: Figure, title: str, notes: list[str]) -> None:
    figure.suptitle(wrapped(title, 70), x=0.015, ha="left", size=16, weight="bold")
    foot = textwrap.fill(" ".join(notes), 150)
    figure.supxlabel(foot, x=0.015, ha="left", ma="left", size=8.5, color=QUIET)


def fit_height(figure: Figure, inches: float) -> None:
    """Grow beyond a slide's height, if the plot needs so much."""
    figure.set_figheight(max(HEIGHT, 1.4 + inches))


def in_percent() -> FuncFormatter:
    return FuncFormatter(lambda share, _: f"{round(100 * share, 2):g}%")


def wrapped(name: str, width: int = 30) -> str:
    return textwrap.fill(name, width, max_lines=3, placeholder="…")


def featured(
    contents: Json, part: str, chosen: list[Json], most: int
) -> tuple[list[Json], list[str]]:
    """The topics for a chart over time or by group, and a note if the user did not choose them."""
    if chosen:
        return chosen, []
    chart, by_id = contents[part], {topic["id"]: topic for topic in contents["topics"]}
    topics, total = [by_id[id_] for id_ in chart["order"][:most]], len(by_id)
    which = (
        "those that differ most surely, then the largest" if chart["findings"] else "the largest"
    )
    note = f"These are {len(topics)} of the {total:,} {contents['noun']}s: {which}."
    return topics, [note] * (len(topics) < total)


def figures_of(chart: Json, topic: Json) -> Array:
    """A topic's shares, and the low and high ends of their intervals. NaN is for no answers."""
    if series := chart["series"].get(topic["id"]):
        return np.array([series[name] for name in ("shares", "low", "high")], float)
    return np.zeros((3, len(chart["names"])))
