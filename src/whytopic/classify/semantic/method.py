"""`Semantic`: the default classification method."""

from dataclasses import dataclass

from whytopic.classify.method import Task
from whytopic.classify.semantic.continuing import fit_of
from whytopic.classify.semantic.reading import Reading
from whytopic.classify.semantic.zero_shot import zero_shot_model
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import relation_names
from whytopic.learning.examples import Examples
from whytopic.scoring.model import Model
from whytopic.stored import stored


@stored("semantic")
@dataclass(frozen=True)
class Semantic:
    """Zero-shot weights from word vectors and the graph, which a fit adapts by self-training.

    Args:
        without: Relations that neither expand a label nor appear in its paths.

    Examples:
        >>> clf = TopicClassifier(["space", "sport"], method=Semantic(without=["DefinedWith"]))
        >>> clf.predict(["A spacecraft in orbit"])[0]
        'space'
    """

    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "without", relation_names(self.without))

    def build(self, task: Task) -> Model:
        return zero_shot_model(Reading.of(task).components(self.without), task)

    def fit(self, task: Task, texts: list[str], examples: Examples, seed: int) -> Model:
        return fit_of(task, texts, examples, seed, self.without).model(examples)

    def trace(
        self, knowledge: Knowledge, concepts: list[int], targets: list[int]
    ) -> list[list[Edge]]:
        return knowledge.paths(concepts, targets, self.without)
