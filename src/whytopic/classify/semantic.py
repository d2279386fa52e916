"""The default way to classify."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.classify.adaptation import adapt
from whytopic.classify.meaning import Meaning, interpret
from whytopic.classify.method import UNKNOWN, Task
from whytopic.classify.weighting import ON_TOPIC, weigh
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import relation_mask
from whytopic.learning.algebra import product
from whytopic.learning.distillation import distil
from whytopic.learning.sample import Sample
from whytopic.scoring.confidence import Sigmoid, Softmax, TemperedSoftmax
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored

_SHARPNESS = 2.2
_CERTAIN_SCORE = 6  # what a fit aims to give a text for a label that is surely its own
_PRIOR_SHARE = 0.5  # of the labels' own weights, which go on speaking for unseen words
_PENALTY = 0.8
_EXAMPLE_EMPHASIS = 5


@stored("semantic")
@dataclass(frozen=True)
class Semantic:
    """Weigh words by their meaning and their place in the graph; a fit adapts that to a corpus.

    Parameters
    ----------
    without : Relations that neither widen a label nor appear in its paths.
    """

    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "without", tuple(self.without))
        relation_mask(without=self.without)

    def build(self, task: Task) -> Model:
        return _unfitted(task, interpret(task, self.without))

    def fit(self, task: Task, texts: list[str], known: Array, seed: int) -> Model:
        sample = Sample.read(texts, task.reader, task.knowledge, seed)
        known = known[sample.rows]
        exemplified = set(known.tolist()) - {UNKNOWN}
        meanings = interpret(task, self.without, exemplified, partial(_use_of, sample))
        model = _unfitted(task, meanings)
        if not len(sample):
            return model
        prior = model.scorer.table
        scores = product(sample.scaled_values, _rows(prior, sample.concepts)) + prior.baseline
        shares = adapt(sample, scores, known)
        targets = _CERTAIN_SCORE * shares - _PRIOR_SHARE * scores
        emphasis = np.where(known == UNKNOWN, 1, _EXAMPLE_EMPHASIS)
        table = distil(sample, targets, _PENALTY, emphasis).table(prior.times(_PRIOR_SHARE))
        confidence = Sigmoid(_CERTAIN_SCORE / 2, 1) if task.multi_label else Softmax()
        scorer = Scorer(sample.vocabulary.reader, table)
        return replace(model, scorer=scorer, confidence=confidence, learned=True)

    def trace(
        self, knowledge: Knowledge, concepts: list[int], goals: list[int]
    ) -> list[list[Edge]]:
        return knowledge.paths(concepts, goals, self.without)


def _unfitted(task: Task, meanings: list[Meaning]) -> Model:
    return Model(
        scorer=Scorer(task.reader, weigh(meanings, task)),
        confidence=Sigmoid(ON_TOPIC, 2.0) if task.multi_label else TemperedSoftmax(_SHARPNESS),
        goals=[meaning.concepts for meaning in meanings],
        pack=task.knowledge.info,
        learned=False,
        senses=[meaning.senses for meaning in meanings],
    )


def _rows(table: WeightTable, concepts: Array) -> Array:
    """The table's rows; zeros for words that only the corpus has."""
    rows = table.rows(concepts[concepts < len(table)])
    return np.pad(rows, ((0, len(concepts) - len(rows)), (0, 0)))


def _use_of(sample: Sample, concept: int) -> Array | None:
    """The direction of the other words in the texts that have a concept, if there are enough."""
    is_it = (sample.concepts == concept).astype(np.float32)
    if sample.text_counts @ is_it < 3:
        return None
    company = ((sample.values @ is_it > 0) @ sample.scaled_values) * (1 - is_it)
    return unit_rows(company.astype(np.float32) @ sample.salient_vectors)
