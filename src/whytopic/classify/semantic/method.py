"""`Semantic`: the default classification method."""

import re
import warnings
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.classify.labels import Label
from whytopic.classify.method import Examples, Task
from whytopic.classify.semantic.competition import nearest_label_weights
from whytopic.classify.semantic.label_embedding import LabelEmbedding, embed_labels, granularity_of
from whytopic.classify.semantic.lexical import phrase_weights
from whytopic.classify.semantic.multi_label import multi_label_targets
from whytopic.classify.semantic.own_terms import with_own_terms
from whytopic.classify.semantic.self_training import SelfTraining
from whytopic.classify.semantic.settings import MULTI_LABEL, WEIGHTING
from whytopic.classify.semantic.teaching import with_teacher
from whytopic.classify.semantic.weighting import zero_shot_table
from whytopic.classify.wording import Wording, read_label
from whytopic.errors import WhytopicWarning
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import relation_names
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.embedding import Embeddings
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.settings import VOCABULARY
from whytopic.learning.vocabulary import Vocabulary
from whytopic.scoring.calibration import AdaptiveSoftmax, Calibrator, Gated, Sigmoid, Softmax
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scorer
from whytopic.stored import stored
from whytopic.text.tokenizer import Tokenizer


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
        wordings = _wordings(task)
        tokenizer = with_own_terms(task.tokenizer, wordings)
        return _zero_shot(task, embed_labels(task, wordings, tokenizer, self.without), tokenizer)

    def seed_scorer(self, task: Task, texts: list[str]) -> Scorer:
        """Each label's zero-shot weights on their own, for labels that need not cover a corpus."""
        task = replace(task, multi_label=True)
        wordings = _wordings(task, texts=texts)
        tokenizer = with_own_terms(task.tokenizer, wordings)
        labels = embed_labels(task, wordings, tokenizer, self.without)
        return Scorer(
            tokenizer, zero_shot_table(labels, task, Vocabulary.of(tokenizer, task.knowledge))
        )

    def fit(self, task: Task, texts: list[str], examples: Examples, seed: int) -> Model:
        wordings = _wordings(task, np.flatnonzero(examples.answers.any(axis=0)).tolist(), texts)
        tokenizer = with_own_terms(task.tokenizer, wordings)
        labeller = _Labeller(self, task, wordings, tokenizer, examples)
        always_ngrams = len(examples.rows) >= VOCABULARY.examples_for_ngrams
        pipeline = Pipeline(
            tokenizer, task.knowledge, seed, always_ngrams=always_ngrams, teacher=task.teacher
        )
        scorer = pipeline.run(texts, labeller)
        model = labeller.model
        return replace(model, scorer=replace(scorer, pooled_share=model.scorer.pooled_share))

    def trace(
        self, knowledge: Knowledge, concepts: list[int], targets: list[int]
    ) -> list[list[Edge]]:
        return knowledge.paths(concepts, targets, self.without)


@dataclass
class _Labeller:
    """Makes a corpus's pseudo-labels, and keeps the model that their table belongs in."""

    method: Semantic
    task: Task
    wordings: list[Wording]
    tokenizer: Tokenizer
    examples: Examples

    def __call__(self, embeddings: Embeddings) -> PseudoLabels:
        task, corpus, tokenizer = self.task, embeddings.corpus, self.tokenizer
        context_of = partial(_context_of, corpus)
        labels = embed_labels(task, self.wordings, tokenizer, self.method.without, context_of)
        self.model = zero_shot = _zero_shot(task, labels, tokenizer)
        prior, granularity = zero_shot.scorer.table, granularity_of(labels)
        if not len(corpus):
            return PseudoLabels(corpus, corpus.scores(prior), prior)
        examples = self.examples.of_groups(corpus.documents)
        self.model = replace(zero_shot, learned=True)
        if task.multi_label:
            semantic = zero_shot_table(labels, task, Vocabulary.of(tokenizer, task.knowledge))
            return multi_label_targets(embeddings, prior, semantic, examples, granularity)
        self.model = replace(self.model, calibrator=_gated(Softmax(), task))
        scores, has_catch_all = corpus.scores(prior), task.catch_all is not None
        proba = zero_shot.calibrator(scores)
        training = SelfTraining(embeddings, scores, proba, examples, granularity, has_catch_all)
        return with_teacher(training, task, self.wordings).pseudo_labels(prior)


def _wordings(
    task: Task, exemplified: Collection[int] = (), texts: Sequence[str] = ()
) -> list[Wording]:
    def is_in_corpus(word: str) -> bool:
        pattern = re.compile(rf"\b{re.escape(word)}\b", re.IGNORECASE)
        return any(map(pattern.search, texts))

    def wording(topic: int, label: Label) -> Wording:
        if topic in task.residual_topics:  # "not sport" still has its own words
            return Wording(phrases=[] if label.is_catch_all else [label.name])
        has_examples = topic in exemplified
        return read_label(
            label, task.knowledge, has_examples=has_examples, is_in_corpus=is_in_corpus
        )

    return [wording(topic, label) for topic, label in enumerate(task.labels)]


def _zero_shot(task: Task, labels: list[LabelEmbedding], tokenizer: Tokenizer) -> Model:
    _warn_of_twins(task, labels)
    vocabulary = Vocabulary.of(tokenizer, task.knowledge)
    scorer = Scorer(tokenizer, zero_shot_table(labels, task, vocabulary))
    calibrator = _gated(AdaptiveSoftmax(WEIGHTING.inverse_temperature), task)
    if task.multi_label:
        table = scorer.table.times(MULTI_LABEL.semantic_share)
        table = table.plus_sparse(nearest_label_weights(labels, vocabulary, task.knowledge))
        table = table.plus_sparse(
            phrase_weights(labels, table, vocabulary, MULTI_LABEL.keyword_weight)
        )
        scorer = Scorer(tokenizer, table, MULTI_LABEL.pooled_share)
        calibrator = Sigmoid(MULTI_LABEL.threshold, MULTI_LABEL.inverse_temperature)
    return Model(
        scorer=scorer,
        calibrator=calibrator,
        label_concepts=[label.concepts for label in labels],
        pack=task.knowledge.info,
        learned=False,
        senses=[label.senses for label in labels],
    )


def _warn_of_twins(task: Task, labels: list[LabelEmbedding]) -> None:
    names: dict[Hashable, list[str]] = {}
    for label, embedded in zip(task.labels, labels, strict=False):
        terms = frozenset(map(frozenset, embedded.own_terms))
        names.setdefault(terms and (terms, label.without, label.parent), []).append(label.name)
    for twins in (group for key, group in names.items() if key and len(group) > 1):
        warnings.warn(
            f"The labels {' and '.join(map(repr, twins))} are read as the same words, so only "
            "examples can tell them apart. Describe each in other words, or keep one.",
            WhytopicWarning,
            stacklevel=2,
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
