"""`Semantic`: the default classification method."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.classify.method import UNKNOWN, Task
from whytopic.classify.semantic.label_embedding import LabelEmbedding, embed_labels, granularity_of
from whytopic.classify.semantic.self_training import propagate_each, self_train
from whytopic.classify.semantic.settings import SELF_TRAINING, WEIGHTING
from whytopic.classify.semantic.weighting import zero_shot_table
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import relation_names
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.embedding import Embeddings
from whytopic.learning.pipeline import Pipeline
from whytopic.scoring.calibration import AdaptiveSoftmax, Calibrator, Gated, Sigmoid, Softmax
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scorer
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
        return _zero_shot(task, embed_labels(task, self.without))

    def fit(self, task: Task, texts: list[str], known: Array, seed: int) -> Model:
        pipeline = Pipeline(task.tokenizer, task.knowledge, seed)
        labeller = _Labeller(self, task, known)
        scorer = pipeline.run(texts, labeller)
        return replace(labeller.model, scorer=scorer)

    def trace(
        self, knowledge: Knowledge, concepts: list[int], targets: list[int]
    ) -> list[list[Edge]]:
        return knowledge.paths(concepts, targets, self.without)


@dataclass
class _Labeller:
    """Makes a corpus's pseudo-labels, and keeps the model that their table belongs in."""

    method: Semantic
    task: Task
    known: Array

    def __call__(self, embeddings: Embeddings) -> PseudoLabels:
        task, corpus = self.task, embeddings.corpus
        known, is_example = np.full(len(corpus), UNKNOWN), self.known != UNKNOWN
        is_example &= corpus.documents >= 0
        known[corpus.documents[is_example]] = self.known[is_example]
        exemplified = set(known.tolist()) - {UNKNOWN}
        labels = embed_labels(task, self.method.without, exemplified, partial(_context_of, corpus))
        self.model = _zero_shot(task, labels)
        prior = self.model.scorer.table
        scores = corpus.scores(prior)
        if not len(corpus):
            return PseudoLabels(corpus, scores, prior)
        if task.multi_label:
            targets, calibrator = propagate_each(embeddings, scores, known), self.model.calibrator
        else:
            has_catch_all = task.catch_all is not None
            targets = self_train(embeddings, scores, known, granularity_of(labels), has_catch_all)
            calibrator = _gated(Softmax(), task)
        self.model = replace(self.model, calibrator=calibrator, learned=True)
        sample_weight = np.where(known == UNKNOWN, 1, SELF_TRAINING.example_sample_weight)
        prior = prior.times(SELF_TRAINING.prior_share)
        return PseudoLabels(corpus, targets, prior, sample_weight, SELF_TRAINING.penalty)


def _zero_shot(task: Task, labels: list[LabelEmbedding]) -> Model:
    calibrator = _gated(AdaptiveSoftmax(WEIGHTING.inverse_temperature), task)
    if task.multi_label:
        calibrator = Sigmoid(
            WEIGHTING.multi_label_threshold, WEIGHTING.multi_label_inverse_temperature
        )
    return Model(
        scorer=Scorer(task.tokenizer, zero_shot_table(labels, task)),
        calibrator=calibrator,
        label_concepts=[label.concepts for label in labels],
        pack=task.knowledge.info,
        learned=False,
        senses=[label.senses for label in labels],
    )


def _gated(calibrator: Calibrator, task: Task) -> Calibrator:
    if task.catch_all is None:
        return calibrator
    return Gated(calibrator, task.catch_all, WEIGHTING.catch_all_inverse_temperature)


def _context_of(corpus: Corpus, concept: int) -> Array | None:
    """The direction of the other words in the documents with a concept, if there are enough."""
    is_it = (corpus.concepts == concept).astype(np.float32)
    if corpus.document_frequency @ is_it < 3:
        return None
    context = ((corpus.tf @ is_it > 0) @ corpus.features) * (1 - is_it)
    return unit_rows(context.astype(np.float32) @ corpus.word_vectors)
