"""A discovered topic."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import TypeAlias

from whytopic.knowledge.graph import Edge
from whytopic.stored import stored

NO_TOPIC = -1
EXAMPLES = 5

Namer: TypeAlias = Callable[[list[str], list[str]], str | None]
"""Gives a topic's name from its top words and its examples; None leaves it to whytopic."""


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
    """

    id: int
    name: str = ""
    words: list[str] = field(default_factory=list)
    size: int = 0
    examples: list[str] = field(default_factory=list, repr=False)
    added: list[str] = field(default_factory=list, repr=False)
    paths: list[list[Edge]] = field(default_factory=list, repr=False)
    named_by_user: bool = field(default=False, repr=False)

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
        )
