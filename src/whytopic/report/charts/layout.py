"""The charts that lay the topics out: the map and the hierarchy."""

import math
import textwrap
from collections.abc import Iterator
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from whytopic.report.charts.slide import GREY, fit_height, frame, wrapped
from whytopic.report.outline import Json

_MOST_TOPICS = 20  # the largest; each has a colour of its own
_SHIFTS = {"bottom": 4, "top": -4, "center": 0}  # in points: a name should not hide its texts
_ROWS_A_COLUMN, _MOST_COLUMNS = 20, 3
_MAP_WIDTH = 0.76  # of the figure, beside a legend


def text_map(figure: Figure, contents: Json, chosen: list[Json]) -> None:
    """Each topic is named where its texts are thickest, or else in a legend."""
    topics = [topic for topic in chosen or contents["topics"][:_MOST_TOPICS] if "place" in topic]
    colours = {topic["id"]: topic["colour"] for topic in topics}
    mapped = [text for text in contents["texts"] if "place" in text]
    tones = np.array(
        [next((colours[i] for i in text["topics"] if i in colours), GREY) for text in mapped], str
    )
    x, y = np.array([text["place"] for text in mapped]).reshape(-1, 2).T
    axes, size = figure.subplots(), np.clip(12_000 / max(len(mapped), 1), 4, 40)
    on_top = np.argsort(tones != GREY, kind="stable")
    axes.scatter(x[on_top], y[on_top], size, tones[on_top].tolist(), alpha=0.7, lw=0)
    axes.invert_yaxis()  # as on the page
    axes.set_axis_off()
    note = f"A point for each of {len(mapped):,} texts. Texts that are alike lie close together."
    frame(figure, f"Map of the {contents['noun']}s", [note])
    # The names are placed by their size on the figure, so the layout must not move afterwards.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    others = [{"name": "other texts", "colour": GREY}] * bool((tones == GREY).any())
    if others or _name(axes, topics):
        for text in list(axes.texts):
            text.remove()
        box = axes.get_position()
        axes.set_position((box.x0, box.y0, _MAP_WIDTH, box.height))
        keys = _name(axes, topics) + others
        dots = [Line2D([], [], ls="", marker="o", color=key["colour"]) for key in keys]
        names = [wrapped(key["name"], 24) for key in keys]
        axes.legend(dots, names, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)


def _name(axes: Axes, topics: list[Json]) -> list[Json]:
    """Put each name just above its topic, or near it. Gives the topics that found no room."""
    taken, left_out, room = list[Bbox](), [], axes.get_window_extent()
    halo = [withStroke(linewidth=3, foreground="white")]
    style: Json = {"size": 10, "weight": "bold", "path_effects": halo}
    for topic in topics:
        name = wrapped(topic["name"], 20)
        text = axes.annotate(name, topic["place"], (0, 0), textcoords="offset points", **style)
        for (down, shift), across in product(_SHIFTS.items(), ("center", "left", "right")):
            text.set(ha=across, va=down, position=(0, shift))
            box = text.get_window_extent().padded(4)
            if room.x0 <= box.x0 and box.x1 <= room.x1 and not box.count_overlaps(taken):
                taken.append(box)
                break
        else:
            text.remove()
            left_out.append(topic)
    return left_out


def hierarchy(figure: Figure, contents: Json, _: list[Json]) -> None:
    """A long tree goes into columns, which keep each family whole."""
    topics = {topic["id"]: topic for topic in contents["topics"]}

    def walk(node: Json, depth: int) -> Iterator[tuple[Json, int]]:
        yield topics.get(node.get("topic"), {}) | node, depth
        for child in node["children"]:
            yield from walk(child, depth + 1)

    families = [list(walk(node, 0)) for node in contents["tree"]]
    count = min(math.ceil(sum(map(len, families)) / _ROWS_A_COLUMN), _MOST_COLUMNS, len(families))
    columns: list[list[tuple[Json, int]]] = [[] for _column in range(count)]
    for family in families:
        min(columns, key=len).extend(family)
    longest = max(map(len, columns))
    for axes, rows in zip(figure.subplots(1, count, squeeze=False)[0], columns, strict=True):
        _draw_tree(axes, rows, 45 // count, 11 if count == 1 else 9)
        axes.set_ylim(longest, -1)
    fit_height(figure, 0.2 * longest)
    frame(figure, f"Hierarchy of the {contents['noun']}s", ["The numbers are of texts."])


def _draw_tree(axes: Axes, rows: list[tuple[Json, int]], width: int, type_size: int) -> None:
    """Each row is a node and its depth, and `width` is in steps of depth."""
    latest = {}
    for row, (node, depth) in enumerate(rows):
        latest[depth] = row
        if depth:
            axes.plot([depth - 1, depth - 1, depth], [latest[depth - 1], row, row], c=GREY, lw=1)
        size, colour = (50, node["colour"]) if "colour" in node else (16, GREY)
        axes.scatter(depth, row, s=size, c=colour, zorder=3)
        name = textwrap.shorten(node["name"], max(int(2.3 * (width - depth)), 20), placeholder="…")
        axes.text(depth + 0.6, row, f"{name}  {node['size']:,}", va="center", size=type_size)
    axes.set_xlim(-0.5, max(width, max(latest) + 8))
    axes.set_axis_off()
