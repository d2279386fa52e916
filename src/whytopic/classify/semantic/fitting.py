"""A fit: the engine labels a corpus, and its answers are distilled into the zero-shot table."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.classify.method import Task
from whytopic.classify.semantic.priors import (
    NameScores,
    narrow_mix,
    one_label_engine,
    several_labels_engine,
)
from whytopic.classify.semantic.reading import Reading
from whytopic.classify.semantic.targets import calibrated, pseudo_labels
from whytopic.classify.semantic.weighting import Components
from whytopic.classify.semantic.zero_shot import zero_shot_model, zero_shot_table
from whytopic.classify.wording import Wording
from whytopic.learning.confidence import chances
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import distil
from whytopic.learning.embedding import Embeddings
from whytopic.learning.engine import Engine
from whytopic.learning.evidence import Evidence
from whytopic.learning.examples import Examples
from whytopic.learning.fitted import constants
from whytopic.learning.links import ONE_LABEL
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.settings import VOCABULARY
from whytopic.scoring.model import Model


@dataclass(frozen=True, eq=False)
class Fit:
    """A corpus and labels that have been read once, and can be fitted with any examples."""

    task: Task
    wordings: list[Wording]
    components: Components
    embeddings: Embeddings

    @classmethod
    def of(
        cls, task: Task, texts: list[str], examples: Examples, seed: int, without: Collection[str]
    ) -> "Fit":
        reading = Reading.of(task, np.flatnonzero(examples.answers.any(axis=0)).tolist(), texts)
        always_ngrams = len(examples.rows) >= VOCABULARY.examples_for_ngrams
        pipeline = Pipeline(reading.tokenizer, task.knowledge, seed, teacher=task.teacher)
        embeddings = replace(pipeline, always_ngrams=always_ngrams).embed(texts)
        components = reading.components(without, partial(_context_of, embeddings.corpus))
        zero_shot = partial(components.table, constants(ONE_LABEL, "zero-shot"))
        damped = replace(embeddings, corpus=embeddings.corpus.damped(zero_shot))
        return cls(task, reading.wordings, components, damped)

    @property
    def corpus(self) -> Corpus:
        return self.embeddings.corpus

    @cached_property
    def zero_shot(self) -> Model:
        return zero_shot_model(self.components, self.task)

    def engine(self, examples: Examples) -> Engine:
        """It has a row for each of `corpus`'s documents, and so have the examples."""
        build = several_labels_engine if self.task.multi_label else one_label_engine
        evidence = self.spelt_evidence if len(examples.rows) else self.evidence
        return build(evidence, self.name_scores, examples)

    def model(self, examples: Examples) -> Model:
        """The examples' rows are those of the texts."""
        corpus, scorer = self.corpus, self.zero_shot.scorer
        if not len(corpus):
            return self.zero_shot
        engine = self.engine(examples.of_groups(corpus.documents))
        logits = engine.logits()
        right = chances(engine, logits)
        table = distil(pseudo_labels(corpus, scorer.table, engine, logits, right))
        accuracy = float(right.sum() / max(len(right), 1))
        calibrator = calibrated(corpus.scores(table), engine, accuracy, self.zero_shot.calibrator)
        scorer = replace(scorer, tokenizer=corpus.vocabulary.tokenizer, table=corpus.damp(table))
        return replace(
            self.zero_shot, scorer=scorer, calibrator=calibrator, learned=True, accuracy=accuracy
        )

    @cached_property
    def evidence(self) -> Evidence:
        """In a skewed corpus the leading components part one label's texts, so they count less."""
        return replace(Evidence.of(self.embeddings), vectors=self.embeddings.whitened())

    @cached_property
    def spelt_evidence(self) -> Evidence:
        return replace(self.evidence, spellings=self.corpus.spellings)

    @cached_property
    def name_scores(self) -> NameScores:
        task, corpus, own = self.task, self.corpus, self.zero_shot.scorer.table
        mix = constants(ONE_LABEL, "zero-shot")
        table = zero_shot_table(self.components, task, ONE_LABEL, mix) if task.multi_label else own
        narrow = zero_shot_table(self.components, task, ONE_LABEL, narrow_mix(mix))
        is_residual = np.isin(np.arange(table.width), task.residual_topics)
        return NameScores(
            corpus.scores(table) - table.baseline,
            corpus.by_rarity().scores(narrow) - narrow.baseline,
            is_residual.astype(np.float32)[None],
            self._teacher_scores(table.width),
            corpus.scores(own) if task.multi_label else None,
        )

    def _teacher_scores(self, width: int) -> Array | None:
        task, view = self.task, self.embeddings.teacher
        worded = [t for t, wording in enumerate(self.wordings) if wording.phrases]
        worded = [topic for topic in worded if topic not in task.residual_topics]
        if not (task.teacher and view and view.agreement) or len(worded) < 2:
            return None
        labels = task.teacher.label_vectors([", ".join(self.wordings[t].phrases) for t in worded])
        if labels is None:
            return None
        scores = np.zeros((len(self.corpus), width), np.float32)
        scores[:, worded] = view.vectors @ (labels - labels.mean(axis=0)).T
        return scores


def _context_of(corpus: Corpus, concept: int) -> Array | None:
    """The direction of the other words in the documents with a concept, if there are enough."""
    is_it = (corpus.concepts == concept).astype(np.float32)
    if corpus.document_frequency @ is_it < 3:
        return None
    context = ((corpus.tf @ is_it > 0) @ corpus.features) * (1 - is_it)
    return unit_rows(context.astype(np.float32) @ corpus.word_vectors)
