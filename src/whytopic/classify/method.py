"""The interface of a classification method."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.labels import Label
from whytopic.classify.wording import is_complement
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.teacher import Teacher
from whytopic.scoring.model import Model
from whytopic.text.tokenizer import Tokenizer


class Examples(NamedTuple):
    """The texts whose labels are known."""

    rows: Array
    answers: Array  # examples by topics: whether each applies

    def of_groups(self, groups: Array) -> "Examples":
        """These examples with row r as `groups[r]`. The last of a group stands; -1 drops one."""
        rows, last = np.unique(groups[self.rows[::-1]], return_index=True)
        return Examples(rows[rows >= 0], self.answers[::-1][last[rows >= 0]])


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

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.knowledge.lexicon.ignoring(self.ignore), self.email)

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
