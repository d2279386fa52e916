"""What `whytopic discover` shows: the table of topics, and the analyses that were asked for."""

import sys
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from whytopic.cli.console import print_table, printable
from whytopic.cli.reporting import ChartOptions

if TYPE_CHECKING:
    import polars as pl

    from whytopic import TopicModel
    from whytopic.io.table import Table

_TOPICS_A_ROW = 5
_CHARACTERS_SHOWN = 150


@dataclass(frozen=True)
class Views(ChartOptions):
    hierarchy: Annotated[bool, Option("--hierarchy", help="Show the topics as a tree.")] = False
    search: Annotated[str | None, Option(help="Show the topics that these words speak for.")] = None
    details: Annotated[
        bool, Option("--details", help="Show each topic's examples, and why it has its name.")
    ] = False

    def show(self, found: "TopicModel", breakdowns: "Breakdowns", *, stderr: bool) -> None:
        from whytopic import analysis

        def emit(text: object = "") -> None:
            print(printable(str(text)), file=sys.stderr if stderr else sys.stdout)

        rows = analysis.overview(found).select("topic", "name", "size", "share", "words").rows()
        cells = [(*row[:2], f"{row[2]:,}", f"{row[3]:.0%}", row[4]) for row in rows]
        print_table(["topic", "name", "texts", "share", "words"], cells, stderr=stderr)
        if self.details:
            emit(_details(found))
        if self.hierarchy:
            emit(f"\n{analysis.hierarchy(found)}")
        if self.search is not None:
            matches = analysis.search(found, self.search)
            emit(f"\nTopics for {self.search!r}:")
            print_table(matches.columns, matches.rows(), stderr=stderr)
        for counts in breakdowns.over_time(found), breakdowns.by_group(found):
            if counts is not None:
                emit()
                print_table([counts.columns[0], "texts", "topics"], _leaders(counts), stderr=stderr)


class Breakdowns:
    """Each row's topic, time and group, which are all that is kept as a file streams by."""

    def __init__(self, table: "Table", views: Views) -> None:
        from whytopic.report.axes import Axes

        self._table, self._views = table, views
        axes = Axes(views.time_column, views.group_column, day_first=views.day_first).checked(table)
        named = {"time": axes.time_column, "group": axes.group_column}
        self._columns = {role: name for role, name in named.items() if name}
        self._parts: list[pl.DataFrame] = []

    def add(self, batch: "pl.DataFrame", topics: "pl.Series") -> None:
        import polars as pl

        def kept(name: str) -> pl.Series:
            if batch[name].dtype.is_temporal() or batch[name].dtype.is_numeric():
                return batch[name]
            return pl.Series(self._table.strings(batch, name), dtype=pl.String)

        if self._columns:
            cells = {role: kept(name) for role, name in self._columns.items()}
            self._parts.append(pl.DataFrame(cells | {"topic": topics}))

    def over_time(self, found: "TopicModel") -> "pl.DataFrame | None":
        from whytopic.analysis import over_time

        if "time" not in self._columns:
            return None
        times, topics = self._whole("time")
        every, day_first = self._views.every, self._views.day_first
        return over_time(found, times, every, topics=topics, day_first=day_first)

    def by_group(self, found: "TopicModel") -> "pl.DataFrame | None":
        from whytopic.analysis import by_group

        if "group" not in self._columns:
            return None
        groups, topics = self._whole("group")
        return by_group(found, groups, topics=topics)

    def _whole(self, role: str) -> "tuple[pl.Series, pl.Series]":
        import polars as pl

        rows = pl.concat(self._parts)
        return rows[role].alias(self._columns[role]), rows["topic"]


def _details(found: "TopicModel") -> str:
    lines = []
    for topic in found.topics_:
        lines += ["", f"{topic.id}: {topic.name}"]
        lines += [f"  name: {'; '.join(map(str, path))}" for path in topic.paths[:3]]
        if topic.added:
            lines.append(f"  added by knowledge: {', '.join(topic.added)}")
        for text in topic.examples[:3]:
            start = textwrap.shorten(text[:1000], _CHARACTERS_SHOWN, placeholder="…")
            lines.append(f"  text: {start}")
    return "\n".join(lines)


def _leaders(counts: "pl.DataFrame") -> list[tuple[str, str, str]]:
    """For each period or group, its number of texts and its largest topics."""
    rows = []
    for (key,), part in counts.group_by(counts.columns[0], maintain_order=True):
        present = part.filter(part["count"] > 0).sort("count", descending=True, maintain_order=True)
        shares = present.head(_TOPICS_A_ROW).select("name", "share").rows()
        topics = ", ".join(f"{name} {share:.0%}" for name, share in shares)
        shown = "(empty)" if key is None else str(key).removesuffix(" 00:00:00")
        rows.append((shown, f"{part['count'].sum():,}", topics))
    return rows
