"""What a way of discovering topics must provide."""

from typing import NamedTuple, Protocol

from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.confidence import Confidence
from whytopic.scoring.scorer import Scorer
from whytopic.text.reader import Reader

TOP_WORDS = 10


class Found(NamedTuple):
    scorer: Scorer
    confidence: Confidence
    words: list[list[int]]  # each topic's top concepts


class Method(Protocol):
    """Methods are frozen dataclasses of their settings."""

    def find(
        self,
        texts: list[str],
        n_topics: int | None,
        reader: Reader,
        knowledge: Knowledge,
        seed: int,
    ) -> Found:
        """At most `n_topics` topics; None leaves the number to the method."""
