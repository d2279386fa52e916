"""A table of weights with the topics that it stands for."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.discover.tally import Tally
from whytopic.discover.topic import NO_TOPIC, Topic
from whytopic.errors import InputError
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scores

EXAMPLES = 5


class Assignment(NamedTuple):
    """Each text's topic id and the confidence in it; -1 and NaN where it has no usable word."""

    topics: Array
    scores: Array


@dataclass(frozen=True, eq=False)
class Findings:
    """The table, the list and the tally have the topics in the same places, in order of id."""

    model: Model
    topics: list[Topic]
    tally: Tally
    next_id: int

    @cached_property
    def ids(self) -> Array:
        """The id at each place, then the one that place -1 falls on."""
        return np.array([*(topic.id for topic in self.topics), NO_TOPIC])

    def place(self, topic: int | str) -> int:
        """Where the topic with this id or name is."""
        for place, known in enumerate(self.topics):
            if topic == (known.id if isinstance(topic, Integral) else known.name):
                return place
        some = ", ".join(f"{known.id} ({known.name})" for known in self.topics[:20])
        raise InputError(f"There is no topic {topic!r}. Use an id or a name: {some}.")

    def assign(self, texts: list[str]) -> Assignment:
        def finish(scores: Scores) -> Assignment:
            confidence = self.model.confidence(scores.raw).max(axis=1)
            return Assignment(
                self.ids[best_places(scores)], np.where(scores.has_evidence, confidence, np.nan)
            )

        chunks = self.model.scorer.map(finish, texts)
        return Assignment(*(np.concatenate(part) for part in zip(*chunks, strict=True)))


def best_places(scores: Scores) -> Array:
    return np.where(scores.has_evidence, scores.raw.argmax(axis=1), NO_TOPIC)


def typical(texts: list[str], scores: Scores, place: int, count: int = EXAMPLES) -> list[str]:
    """Distinct members of a topic, those that score highest first."""
    members = np.flatnonzero(best_places(scores) == place)
    distinct: dict[str, str] = {}
    for row in members[np.argsort(-scores.raw[members, place], kind="stable")].tolist():
        if len(distinct) >= count:
            break
        distinct.setdefault(" ".join(texts[row].casefold().split()), texts[row])
    return list(distinct.values())
