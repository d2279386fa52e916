"""The report's main table and findings as plain HTML, for readers whose scripts are off."""

from collections.abc import Iterable
from html import escape

from whytopic.report.outline import Json, quoted
from whytopic.results.findings import percent
from whytopic.results.sides import SIDES


def plain_view(contents: Json) -> str:
    """The page's script draws the whole report in its place."""
    noun = contents["noun"]
    names = {topic["id"]: topic["name"] for topic in contents["topics"]}
    parts = [_section(f"{noun.title()}s", _table(contents), _remark(contents["notes"]))]
    if (sides := contents.get("sentiment")) and not sides["about"]:
        parts.append(_section("Praise and complaints", _sentiment_table(sides, names, noun)))
    for key in "time", "groups":
        if (chart := contents.get(key)) and chart["compared"]:
            title = "Over time" if key == "time" else f"By {chart['column']}"
            items = (
                f"<li><b>{escape(names[found['topic']])}</b> {escape(found['text'])}</li>"
                for found in chart["findings"]
            )
            listed = "".join(items) or f"<li>No {noun} differs by more than chance.</li>"
            remark = _remark([f"Compared: {chart['compared']}."])
            parts.append(_section(title, f'<ul class="findings">{listed}</ul>', remark))
    rest = "For the charts, the map and the texts, open this file in a web browser."
    return f'<div class="stack plain">{"".join(parts)}<p class="notice">{rest}</p></div>'


def _table(contents: Json) -> str:
    is_corrected = any("corrected" in topic for topic in contents["topics"])
    heads = [contents["noun"], "texts", "share", *["corrected"] * is_corrected, "95% interval"]
    opinions = {cell["topic"]: cell for cell in contents.get("sentiment", {}).get("topics", [])}
    sides = list(SIDES) if opinions else []
    rows = [_row("th", heads + sides)]
    for topic in [*contents["topics"], *[contents["noTopic"]] * bool(contents["noTopic"]["size"])]:
        figure, cells = quoted(topic), [topic["name"], f"{topic['size']:,}"]
        cells.append(percent(topic["counted"]["estimate"]))
        ends = f"{percent(figure['low'])} to {percent(figure['high'])}"
        if "corrected" in topic:
            cells += percent(figure["estimate"]), ends
        else:
            cells += ["", ""] if is_corrected else [ends]
        cells += [f"{opinions.get(topic['id'], {}).get(side, 0):,}" for side in sides]
        rows.append(_row("td", cells))
    return f"<table>{''.join(rows)}</table>"


def _sentiment_table(found: Json, names: dict[int, str], noun: str) -> str:
    rows = [_row("th", [noun, "texts", "praise", "complaints", "net", "95% interval"])]
    for cell in found["topics"]:
        if name := names.get(cell["topic"]):
            counts = (f"{cell[key]:,}" for key in ("texts", "praise", "complaints"))
            net, low, high = (f"{100 * figure:+.0f}" for figure in cell["net"])
            rows.append(_row("td", [name, *counts, net, f"{low} to {high}"]))
    return f"<table>{''.join(rows)}</table>"


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _remark(notes: list[str]) -> str:
    return f'<p class="quiet small">{escape(" ".join(notes))}</p>'


def _section(title: str, *parts: str) -> str:
    return f'<section class="card stack"><h2>{escape(title)}</h2>{"".join(parts)}</section>'
