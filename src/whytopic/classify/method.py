"""The interface of a classification method."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from whytopic.arrays import Array
from whytopic.classify.labels import Label
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.model import Model
from whytopic.text.tokenizer import Tokenizer

UNKNOWN = -1


@dataclass(frozen=True)
class Task:
    """A classification task: the labels, and the settings that decide the table."""

    labels: tuple[Label, ...]
    knowledge: Knowledge
    ignore: tuple[str, ...] = ()
    email: bool = False
    allow_other: bool = False
    multi_label: bool = False

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.knowledge.lexicon.ignoring(self.ignore), self.email)

    @property
    def catch_all(self) -> int | None:
        """The topic for texts about something else: a label like "Other", or one more."""
        named = (topic for topic, label in enumerate(self.labels) if label.is_catch_all)
        return next(named, len(self.labels) if self.allow_other else None)


class ClassificationMethod(Hashable, Protocol):
    """Methods are frozen dataclasses of their settings."""

    def build(self, task: Task) -> Model:
        """A model from the labels alone."""

    def fit(self, task: Task, texts: list[str], known: Array, seed: int) -> Model:
        """A model that has seen texts. `known` has each one's label number, or UNKNOWN."""

    def trace(
        self, knowledge: Knowledge, concepts: list[int], targets: list[int]
    ) -> list[list[Edge]]:
        """The path from each concept to a label's own concepts."""
