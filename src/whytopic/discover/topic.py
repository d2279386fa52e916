"""A discovered topic."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import NamedTuple, TypeAlias

from whytopic.knowledge.graph import Edge
from whytopic.stored import stored

EXAMPLES = 5
TOP_WORDS = 10


class Representation(NamedTuple):
    """What a `namer` may give in place of a name alone.

    Attributes:
        name: The topic's name; None leaves it to whytopic.
        words: Its top words, best first; None leaves them to whytopic.

    Examples:
        >>> def namer(words, examples):
        ...     return Representation(words[0].title(), words[:3])
        >>> len(TopicModel(5, namer=namer).fit(texts).topics_[0].words)
        3
    """

    name: str | None = None
    words: list[str] | None = None


Namer: TypeAlias = Callable[[list[str], list[str]], str | Representation | None]
"""Describes a topic from its top words and its examples; None leaves it to whytopic."""


@stored("level")
@dataclass(frozen=True)
class Level:
    """A number of topics at which a corpus has structure.

    Attributes:
        n_topics: The number, before any small topics are added.
        coherence: How far a text's nearest neighbours share its topic, from 0 (chance) to 1.
        stability: How far clusterings of different resamples agree, from 0 to 1.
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
        coherence: How far its texts' nearest neighbours are its own, from 0 (by chance) to 1 (all
            of them), on one scale for topics of any size. A low one suggests mixed subjects.
        stability: How alike it comes out when the texts are resampled, from 0 to 1. If it is low,
            its borders are arbitrary. Either figure is None where the method or an edit gives none.
        worded_by_user: The words are a `namer`'s, so `partial_fit` leaves them.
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
    worded_by_user: bool = field(default=False, repr=False)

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
