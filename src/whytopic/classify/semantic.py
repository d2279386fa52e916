"""The default way to classify."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.classify.adaptation import adapt, adapt_each
from whytopic.classify.meaning import Meaning, crowding_of, interpret
from whytopic.classify.method import UNKNOWN, Task
from whytopic.classify.weighting import weigh
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import relation_names
from whytopic.learning.distillation import distil
from whytopic.learning.sample import Sample
from whytopic.scoring.confidence import Confidence, Gated, Sigmoid, Softmax, TemperedSoftmax
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scorer
from whytopic.stored import stored

_AMONG_LABELS = TemperedSoftmax(sharpness=2.2)
_EACH_ALONE = Sigmoid(threshold=2.0, sharpness=1.5)
_GATE_SHARPNESS = 1.2
_PRIOR_SHARE = 0.5  # of the labels' own weights, which go on speaking for unseen words
_SHORT_TEXT = 10  # concepts; longer texts gain nothing from word pairs
_PENALTY = 0.8
_EXAMPLE_EMPHASIS = 5


@stored("semantic")
@dataclass(frozen=True)
class Semantic:
    """Weigh words by their meaning and their place in the graph; a fit adapts that to a corpus.

    Args:
        without: Relations that neither widen a label nor appear in its paths.
    """

    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "without", relation_names(self.without))

    def build(self, task: Task) -> Model:
        return _unfitted(task, interpret(task, self.without))

    def fit(self, task: Task, texts: list[str], known: Array, seed: int) -> Model:
        sample = Sample.read(texts, task.tokenizer, task.knowledge, seed)
        if sample.values.nnz < _SHORT_TEXT * len(sample):
            sample = sample.with_pairs(texts)
        known = known[sample.rows]
        exemplified = set(known.tolist()) - {UNKNOWN}
        meanings = interpret(task, self.without, exemplified, partial(_use_of, sample))
        model = _unfitted(task, meanings)
        if not len(sample):
            return model
        prior = model.scorer.table
        scores = sample.scores(prior)
        if task.multi_label:
            targets, confidence = adapt_each(sample, scores, known), model.confidence
        else:
            has_catch_all = task.catch_all is not None
            targets = adapt(sample, scores, known, crowding_of(meanings), has_catch_all)
            confidence = _gated(Softmax(), task)
        emphasis = np.where(known == UNKNOWN, 1, _EXAMPLE_EMPHASIS)
        distilled = distil(sample, targets - _PRIOR_SHARE * scores, _PENALTY, emphasis)
        scorer = Scorer(sample.vocabulary.tokenizer, distilled.table(prior.times(_PRIOR_SHARE)))
        return replace(model, scorer=scorer, confidence=confidence, learned=True)

    def trace(
        self, knowledge: Knowledge, concepts: list[int], goals: list[int]
    ) -> list[list[Edge]]:
        return knowledge.paths(concepts, goals, self.without)


def _unfitted(task: Task, meanings: list[Meaning]) -> Model:
    return Model(
        scorer=Scorer(task.tokenizer, weigh(meanings, task)),
        confidence=_EACH_ALONE if task.multi_label else _gated(_AMONG_LABELS, task),
        goals=[meaning.concepts for meaning in meanings],
        pack=task.knowledge.info,
        learned=False,
        senses=[meaning.senses for meaning in meanings],
    )


def _gated(confidence: Confidence, task: Task) -> Confidence:
    if task.catch_all is None:
        return confidence
    return Gated(confidence, task.catch_all, _GATE_SHARPNESS)


def _use_of(sample: Sample, concept: int) -> Array | None:
    """The direction of the other words in the texts that have a concept, if there are enough."""
    is_it = (sample.concepts == concept).astype(np.float32)
    if sample.document_frequency @ is_it < 3:
        return None
    company = ((sample.values @ is_it > 0) @ sample.scaled_values) * (1 - is_it)
    return unit_rows(company.astype(np.float32) @ sample.salient_vectors)
