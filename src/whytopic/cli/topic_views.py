"""What `whytopic discover` shows: the table of topics, and the analyses that were asked for."""

import sys
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.console import note, print_table, printable
from whytopic.cli.settings import ModelOptions, OptionGroup

if TYPE_CHECKING:
    from whytopic import TopicModel

_CHARACTERS_SHOWN = 150


@dataclass(frozen=True)
class Views(OptionGroup, panel="Views of the topics"):
    hierarchy: Annotated[bool, Option("--hierarchy", help="Show the topics as a tree.")] = False
    search: Annotated[str | None, Option(help="Show the topics that these words speak for.")] = None
    details: Annotated[
        bool, Option("--details", help="Show each topic's examples, and why it has its name.")
    ] = False
    compare: Annotated[
        Path | None, Option(help="Show what has changed since this earlier saved model.")
    ] = None

    @cached_property
    def earlier(self) -> "TopicModel | None":
        """The model to compare with."""
        return ModelOptions().saved(self.compare, whytopic.TopicModel) if self.compare else None

    def show(self, found: "TopicModel", shares: Mapping[int, float], *, stderr: bool) -> None:
        from whytopic import analysis

        def emit(text: object = "") -> None:
            print(printable(str(text)), file=sys.stderr if stderr else sys.stdout)

        columns = ["topic", "name", "size", "coherence", "stability", "words"]
        cells = [
            (topic, name, f"{size:,}", f"{shares[topic]:.0%}", *map(_figure, figures), words)
            for topic, name, size, *figures, words in analysis.overview(found)[columns].rows()
        ]
        print_table(["topic", "name", "texts", "share", *columns[3:]], cells, stderr=stderr)
        if len(levels := getattr(found, "levels_", ())) > 1:
            counts = ", ".join(str(level.n_topics) for level in levels)
            note(f"There are levels of about {counts} topics. Try --broader or --finer.")
        if self.details:
            emit(_details(found))
        if self.hierarchy:
            emit(f"\n{analysis.hierarchy(found)}")
        if self.earlier:
            changes = analysis.topic_changes(self.earlier, found).drop("before", "after")
            emit(f"\nChanges since {self.compare}:")
            pairs = [
                (change, old or "", _share(was), new or "", _share(now))
                for change, old, was, new, now, _ in changes.rows()
            ]
            print_table(["change", "before", "share", "now", "share"], pairs, stderr=stderr)
        if self.search is not None:
            matches = analysis.search(found, self.search)
            emit(f"\nTopics for {self.search!r}:")
            print_table(matches.columns, matches.rows(), stderr=stderr)


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"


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
