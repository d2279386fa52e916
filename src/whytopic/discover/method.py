"""The interface of a discovery method."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from whytopic.arrays import Array
from whytopic.classify.labels import Label
from whytopic.discover.topic import Level, Namer
from whytopic.discover.topic_set import TopicSet
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.embedding import Embeddings
from whytopic.learning.teacher import Teacher
from whytopic.scoring.calibration import Calibrator
from whytopic.scoring.scorer import Scorer
from whytopic.text.tokenizer import Tokenizer


class DiscoveryTask(NamedTuple):
    n_topics: int | None  # the most that are wanted, with the labels; None leaves it to the method
    labels: tuple[Label, ...]
    clusterer: Any
    tokenizer: Tokenizer
    knowledge: Knowledge
    seed: int
    namer: Namer | None = None
    ignore: tuple[str, ...] = ()  # what the tokenizer ignores
    teacher: Teacher | None = None
    embeddings: Embeddings | None = None  # of these texts, from an earlier fit
    finds_small_topics: bool = False  # beyond `n_topics`
    min_topic_size: int = 1


class DiscoveryResult(NamedTuple):
    """The table has one column a topic, and those of the given labels come first."""

    scorer: Scorer
    calibrator: Calibrator
    words: list[list[int]] | None = None  # each topic's top concepts, if the method defines them
    coherence: Array | None = None  # of each topic
    stability: Array | None = None
    levels: Sequence[Level] = ()
    embeddings: Embeddings | None = None


class DiscoveryMethod(Protocol):
    """Methods are frozen dataclasses of their settings."""

    def find(self, texts: list[str], task: DiscoveryTask) -> DiscoveryResult: ...


@runtime_checkable
class IncrementalMethod(Protocol):
    """A method that can change its topics after the fit. New topics follow the old in the table."""

    def update(self, topic_set: TopicSet, texts: list[str], task: DiscoveryTask) -> Scorer:
        """The scorer after learning from more texts."""

    def split(self, scorer: Scorer, index: int, texts: list[str], task: DiscoveryTask) -> Scorer:
        """The scorer with a topic, whose texts these are, in `task.n_topics` parts."""
