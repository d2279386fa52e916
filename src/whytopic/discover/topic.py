"""A discovered topic."""

from dataclasses import dataclass

from whytopic.stored import stored


@stored("topic")
@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    words: list[str]
    size: int
    examples: list[str]
