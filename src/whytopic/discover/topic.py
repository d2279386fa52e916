"""A discovered topic."""

from dataclasses import dataclass, field

from whytopic.knowledge.graph import Edge
from whytopic.stored import stored

NO_TOPIC = -1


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
