"""The options of `whytopic discover` that say which topics to find, and how to change them."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import whytopic
from whytopic.cli.settings import (
    LabelOptions,
    ModelOptions,
    OptionGroup,
    id_or_name,
    refuse_with_model,
    split,
)
from whytopic.errors import InputError

if TYPE_CHECKING:
    from whytopic import TopicModel


@dataclass(frozen=True)
class TopicOptions(OptionGroup, panel="Topics"):
    topics: Annotated[
        str, Option(metavar="N", help="How many topics to find, known labels among them.")
    ] = "auto"
    labels: Annotated[
        list[str] | None,
        Option(help="Topics that you already know, between commas. The rest are discovered."),
    ] = None
    labels_file: Annotated[Path | None, Option(help="A list or a table of known labels.")] = None
    min_topic_size: Annotated[
        int | None, Option(min=1, help="Give the texts of a smaller topic their next best.")
    ] = None

    def least_size(self, sampled: int, rows: int) -> int:
        """`min_topic_size` for a sample of the rows."""
        return math.ceil((self.min_topic_size or 1) * sampled / max(rows, 1)) or 1

    def topic_model(
        self, reading: ModelOptions, model: Path | None, *, is_email: bool
    ) -> "TopicModel":
        if model:
            refuse_with_model(self, "labels", "labels_file", "min_topic_size")
            if self.topics != "auto":
                raise InputError("A saved model has its own topics. Use --reduce, not --topics.")
            return reading.saved(model, whytopic.TopicModel)
        if self.topics != "auto" and not (self.topics.isdecimal() and int(self.topics)):
            raise InputError(f"--topics takes a number from 1, or auto, not {self.topics!r}.")
        return whytopic.TopicModel(
            "auto" if self.topics == "auto" else int(self.topics),
            labels=LabelOptions(self.labels, self.labels_file).given(),
            **reading.settings(is_email=is_email),
        )


@dataclass(frozen=True)
class Edits(OptionGroup, panel="Edits"):
    """The options that edit topics, in the order in which they are applied."""

    update: Annotated[
        bool, Option("--update", help="Let the saved --model learn from these texts too.")
    ] = False
    broader: Annotated[
        int, Option("--broader", count=True, help="Go to the next level with fewer topics.")
    ] = 0
    finer: Annotated[
        int, Option("--finer", count=True, help="Go to the next level with more. May be repeated.")
    ] = 0
    split: Annotated[
        list[str] | None, Option(help='Part a topic in two, as "3", or in more, as "3=4".')
    ] = None
    merge: Annotated[
        list[str] | None, Option(help='Make one topic of several, by id or name: "3,5".')
    ] = None
    drop: Annotated[
        list[str] | None, Option(help='Remove topics, whose texts get their next best: "3,5".')
    ] = None
    discard: Annotated[
        list[str] | None, Option(help='Remove topics, whose texts get none: "3,5".')
    ] = None
    reduce: Annotated[
        int | None, Option(min=1, help="Merge the most alike topics until there are this many.")
    ] = None
    rename: Annotated[list[str] | None, Option(help='Rename a topic: "3=deliveries".')] = None

    def apply(self, found: "TopicModel", texts: list[str | None]) -> "TopicModel":
        if self.update:
            found.partial_fit(texts)
        for _ in range(self.broader - self.finer):
            found = found.broader(texts)
        for _ in range(self.finer - self.broader):
            found = found.finer(texts)
        for change in self.split or ():
            topic, _, parts = change.partition("=")
            if parts and not parts.strip().isdecimal():
                raise InputError(f'--split takes a topic and its parts, as "3=4", not {change!r}.')
            found.split(id_or_name(topic), int(parts or 2), texts)
        for topics in self.merge or ():
            found.merge(map(id_or_name, split([topics])))
        if self.drop:
            found.drop(map(id_or_name, split(self.drop)), texts=texts)
        if self.discard:
            found.drop(map(id_or_name, split(self.discard)), reassign=False)
        if self.reduce:
            found.reduce(self.reduce)
        for change in self.rename or ():
            topic, is_given, name = change.partition("=")
            if not is_given:
                raise InputError(f'--rename takes a topic and a name, as "3=fees", not {change!r}.')
            found.rename(id_or_name(topic), name.strip())
        return found
