"""What a way of discovering topics must provide."""

from typing import Any, NamedTuple, Protocol

from whytopic.arrays import Sparse
from whytopic.classify.labels import Label
from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.confidence import Confidence
from whytopic.scoring.scorer import Scorer
from whytopic.text.tokenizer import Tokenizer


class Request(NamedTuple):
    n_topics: int | None  # the most that are wanted, with the labels; None leaves it to the method
    labels: tuple[Label, ...]
    clusterer: Any
    tokenizer: Tokenizer
    knowledge: Knowledge
    seed: int


class Found(NamedTuple):
    """The table has one column a topic, and those of the given labels come first."""

    scorer: Scorer
    confidence: Confidence
    counts: Sparse  # the texts by concepts
    words: list[list[int]] | None = None  # each topic's top concepts, if the method defines them


class Method(Protocol):
    """Methods are frozen dataclasses of their settings."""

    def find(self, texts: list[str], request: Request) -> Found: ...
