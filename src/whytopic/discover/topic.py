"""A discovered topic."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import TypeAlias

from whytopic.knowledge.graph import Edge
from whytopic.stored import stored

EXAMPLES = 5

Namer: TypeAlias = Callable[[list[str], list[str]], str | None]
"""Gives a topic's name from its top words and its examples; None leaves it to whytopic."""


@stored("level")
@dataclass(frozen=True)
class Level:
    """A number of topics at which a corpus has structure.

    Attributes:
        n_topics: The number, before any small topics are added.
        coherence: How far a text's nearest neighbours share its topic, from 0 (chance) to 1.
        stability: How far clusterings from different random starts agree, from 0 to 1.
    """

    n_topics: int
    coherence: float
    stability: float


@stored("topic")
@dataclass(frozen=True)
class Topic:
    """A discovered topic.

    Attributes:
        id: It stays the same through every edit, and is never given to another topic.
        name: No other topic of the model has it.
        size: How many texts it has.
        words: Its top words and phrases, best first.
        examples: Its most typical texts. A saved model has none, unless it was asked to keep them.
        added: Words that knowledge brought to the topic, and that its texts do not have.
        paths: Why it has its name: the graph's paths from its words to the name.
        named_by_user: The name is a given label or was set by `rename`, so no edit replaces it.
        coherence: The share of its texts' nearest neighbours that it has. Below 0.6, it is vague.
        stability: How alike it comes out from other random starts, from 0 to 1. Below 0.5, its
            borders are arbitrary. Either figure is None where the method or an edit gives none.
    """

    id: int
    name: str = ""
    words: list[str] = field(default_factory=list)
    size: int = 0
    examples: list[str] = field(default_factory=list, repr=False)
    added: list[str] = field(default_factory=list, repr=False)
    paths: list[list[Edge]] = field(default_factory=list, repr=False)
    named_by_user: bool = field(default=False, repr=False)
    coherence: float | None = field(default=None, repr=False)
    stability: float | None = field(default=None, repr=False)

    @staticmethod
    def joining(topics: list["Topic"]) -> "Topic":
        """Several topics as one, with the id of the first and any name that the user gave."""
        named = next((topic for topic in topics if topic.named_by_user), topics[0])
        in_turn = chain(*zip_longest(*(topic.examples for topic in topics)))
        return replace(
            named,
            id=topics[0].id,
            size=sum(topic.size for topic in topics),
            examples=list(filter(None, in_turn))[:EXAMPLES],
            coherence=named.coherence if len(topics) == 1 else None,
            stability=named.stability if len(topics) == 1 else None,
        )
