"""The charts that lay the topics out: the map and the hierarchy."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from whytopic.report.charts.slide import GREY, fit_height, frame, wrapped
from whytopic.report.outline import Json

_MOST_TOPICS = 20  # the largest; each has a colour of its own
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
    """Put each name at its topic, or just above or below. Gives the topics that found no room."""
    taken, left_out, room = list[Bbox](), [], axes.get_window_extent()
    halo = [withStroke(linewidth=3, foreground="white")]
    for topic in topics:
        name = wrapped(topic["name"], 20)
        text = axes.annotate(name, topic["place"], size=10, weight="bold", path_effects=halo)
        for across, down in (
            (a, d) for a in ("center", "left", "right") for d in ("center", "bottom", "top")
        ):
            text.set(ha=across, va=down)
            box = text.get_window_extent().padded(4)
            if room.x0 <= box.x0 and box.x1 <= room.x1 and not box.count_overlaps(taken):
                taken.append(box)
                break
        else:
            text.remove()
            left_out.append(topic)
    return left_out


def hierarchy(figure: Figure, contents: Json, _: list[Json]) -> None:
    topics, axes = {topic["id"]: topic for topic in contents["topics"]}, figure.subplots()

    def walk(nodes: list[Json], depth: int) -> Iterator[tuple[Json, int]]:
        for node in nodes:
            yield topics.get(node.get("topic"), {}) | node, depth
            yield from walk(node["children"], depth + 1)

    rows, latest = list(walk(contents["tree"], 0)), {}
    for row, (node, depth) in enumerate(rows):
        latest[depth] = row
        if depth:
            axes.plot([depth - 1, depth - 1, depth], [latest[depth - 1], row, row], c=GREY, lw=1)
        size, colour = (50, node["colour"]) if "colour" in node else (16, GREY)
        axes.scatter(depth, row, s=size, c=colour, zorder=3)
        axes.text(depth + 0.4, row, f"{node['name']}  {node['size']:,}", va="center")
    fit_height(figure, 0.24 * len(rows))
    axes.set(xlim=(-0.5, max(latest) + 20), ylim=(len(rows), -1))
    axes.set_axis_off()
    frame(figure, f"Hierarchy of the {contents['noun']}s", ["The numbers are of texts."])
