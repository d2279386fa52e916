"""The interface of a classification method."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from whytopic.arrays import Array
from whytopic.classify.labels import Label
from whytopic.classify.wording import is_complement
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.examples import Examples
from whytopic.learning.teacher import Teacher
from whytopic.scoring.model import Model
from whytopic.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Earlier:
    """A fitted model that a fit goes on from."""

    model: Model
    topics: Array  # the id in the new task of each of its topics
    term_counts: TopicTermCounts | None
    examples: int  # how many it has learned from
    reworded: tuple[tuple[int, Label], ...] = ()  # new ids, with the wording that each had


@dataclass(frozen=True)
class Task:
    """A classification task: the labels, and the settings that decide the table."""

    labels: tuple[Label, ...]
    knowledge: Knowledge
    ignore: tuple[str, ...] = ()
    email: bool = False
    allow_other: bool = False
    multi_label: bool = False
    teacher: Teacher | None = None
    earlier: Earlier | None = None

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if self.earlier:
            return self.earlier.model.scorer.tokenizer
        of_pack = self.knowledge.tokenizer
        return replace(of_pack, lexicon=of_pack.lexicon.ignoring(self.ignore), email=self.email)

    @cached_property
    def residual_topics(self) -> list[int]:
        return residual_topics(self.labels, self.allow_other)

    @property
    def topic_count(self) -> int:
        return max([len(self.labels), *(topic + 1 for topic in self.residual_topics)])

    @property
    def catch_all(self) -> int | None:
        """The topic for texts about something else."""
        return next(iter(self.residual_topics), None)


def residual_topics(labels: tuple[Label, ...], allow_other: bool = False) -> list[int]:
    """The topics that get what no other does: "Other" or else one more topic, and "not sport"."""
    topics = [topic for topic, label in enumerate(labels) if label.is_catch_all]
    topics = topics or ([len(labels)] if allow_other else [])
    return topics + [topic for topic, label in enumerate(labels) if is_complement(label, labels)]


class ClassificationMethod(Hashable, Protocol):
    """Methods are frozen dataclasses of their settings."""

    def build(self, task: Task) -> Model:
        """A model from the labels alone."""

    def fit(self, task: Task, texts: list[str], examples: Examples, seed: int) -> Model:
        """A model that has seen texts."""

    def trace(
        self, knowledge: Knowledge, concepts: list[int], targets: list[int]
    ) -> list[list[Edge]]:
        """The path from each concept to a label's own concepts."""
