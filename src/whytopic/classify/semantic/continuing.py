"""A fit that goes on from an earlier model, whose texts are gone.

The earlier table is the prior, and its own scores are the targets wherever nothing new is known.
Bags of words that are drawn from its term counts stand in for the old texts (pseudo-rehearsal;
Robins 1995), so that new examples and new labels do not take those over.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from whytopic.arrays import Array, Sparse, SparseRows
from whytopic.classify.method import Earlier, Task
from whytopic.classify.semantic.fitting import Fit
from whytopic.classify.semantic.priors import NameScores
from whytopic.classify.semantic.targets import pseudo_labels
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.learning.confidence import chances
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import distil
from whytopic.learning.examples import Examples
from whytopic.learning.vocabulary import Vocabulary
from whytopic.scoring.calibration import Gated
from whytopic.scoring.factors import Factors
from whytopic.scoring.model import Model
from whytopic.scoring.scales import Length
from whytopic.scoring.table import WeightTable

_REHEARSED = 3000  # bags of words
_NAMES_WORTH = 30  # examples; with as many new ones as old, the targets move halfway


def fit_of(
    task: Task, texts: list[str], examples: Examples, seed: int, without: Collection[str]
) -> Fit:
    if not task.earlier:
        return Fit.of(task, texts, examples, seed, without)
    # An earlier label is known, like one that has an example, even if its name is a code.
    is_known = np.isin(np.arange(task.topic_count), task.earlier.topics)
    known = Examples(np.append(examples.rows, 0), np.vstack([examples.answers, is_known]))
    return ContinuedFit.of(task, texts, known, seed, without)


@dataclass(frozen=True, eq=False)
class ContinuedFit(Fit):
    @property
    def earlier(self) -> Earlier:
        assert self.task.earlier
        return self.task.earlier

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """A word that was saved as a hash has no spelling to take its salience from."""
        own, scale = self.corpus.vocabulary, self.earlier.model.scorer.table.scale
        assert isinstance(scale, Length)
        return replace(own, salience=np.append(scale.salience, own.salience[len(scale.salience) :]))

    @cached_property
    def prior(self) -> WeightTable:
        """The earlier table in this vocabulary, and then a zero-shot column for each new label."""
        scorer, vocabulary = self.earlier.model.scorer, self.vocabulary
        added = np.setdiff1d(np.arange(self.task.topic_count), self.earlier.topics)
        topics = np.append(self.earlier.topics[scorer.table.column_topics], added)
        old, blanks = np.arange(scorer.table.width), np.full(len(added), -1)
        before = scorer.table.select(np.append(old, blanks), topics)
        names = self.zero_shot.scorer.table.select(np.append(0 * old - 1, added), topics)
        assert names.factors
        factors = Factors.linear(vocabulary.vectors, vocabulary.salience, names.factors.directions)
        sparse = SparseRows.of(names.sparse.to_sparse(len(vocabulary.salience)))
        table = before.plus(WeightTable(names.baseline, topics, vocabulary.scale, sparse, factors))
        hashed = scorer.tokenizer.lexicon.hashed
        cells = np.ones(len(hashed)), (hashed, np.arange(len(hashed)))
        lost = (before.rows(hashed) - table.rows(hashed)) * ~np.isin(topics, added)
        return table.plus_sparse(csr_array(cells, (len(table), len(hashed))) @ csr_array(lost))

    @cached_property
    def name_scores(self) -> NameScores:
        """The earlier table speaks for its labels, in place of their names."""
        names, prior, corpus = super().name_scores, self.prior, self.corpus
        is_old = np.isin(np.arange(prior.topic_count), self.earlier.topics)
        plain, rare = (prior.by_topic(x.scores(prior)) for x in (corpus, corpus.by_rarity()))
        if names.nearest is not None:
            return names._replace(nearest=np.where(is_old, plain, names.nearest))
        # A fit leaves a text's other labels near 0, where names spread them around it.
        plain, rare = np.where(is_old, plain, names.plain), np.where(is_old, rare, names.rare)
        return names._replace(plain=plain, rare=rare)

    def model(self, examples: Examples) -> Model:
        model, table = self.earlier.model, self.prior
        if len(self.corpus):
            table = self._taught(examples.of_groups(self.corpus.documents))
        calibrator, topics = model.calibrator, self.earlier.topics
        if isinstance(calibrator, Gated):
            calibrator = replace(calibrator, catch_all=int(topics[calibrator.catch_all]))
        concepts, senses = list(self.zero_shot.label_concepts), self.zero_shot.senses
        for topic, own in zip(topics.tolist(), model.label_concepts, strict=False):
            concepts[topic : topic + 1] = [own]
        corrections = model.scorer.corrections and model.scorer.corrections.widened(table.width)
        tokenizer = self.vocabulary.tokenizer
        scorer = replace(model.scorer, tokenizer=tokenizer, table=table, corrections=corrections)
        parts = {"label_concepts": concepts, "senses": senses, "calibrator": calibrator}
        return replace(model, scorer=scorer, **parts)  # type: ignore[arg-type]

    def _taught(self, examples: Examples) -> WeightTable:
        prior, size, earlier = self.prior, len(self.corpus), self.earlier
        engine = self.engine(examples)
        logits = engine.logits()
        one_each = prior.select(np.full(prior.topic_count, -1), np.arange(prior.topic_count))
        fresh = pseudo_labels(self.corpus, one_each, engine, logits, chances(engine, logits))
        rehearsed = _rehearsed(earlier.term_counts, len(prior))
        counts = vstack([self.corpus.counts, rehearsed], format="csr")
        corpus = Corpus.of(counts, self.vocabulary, distinct=False)

        # A text stays where the earlier table put it, unless there is a reason to move.
        is_new = ~np.isin(np.arange(prior.topic_count), earlier.topics)
        scores = corpus.scores(prior)
        targets = prior.by_topic(scores) * ~is_new
        sides = np.tile(-is_new.astype(np.int8), (len(corpus), 1))
        step = len(examples.rows) / (len(examples.rows) + earlier.examples + _NAMES_WORTH)
        is_taken = engine.link.applies(logits) & is_new
        is_moved = is_taken if self.task.multi_label else is_taken.any(axis=1, keepdims=True)
        steps = np.broadcast_to(np.where(is_moved, 1, step), fresh.targets.shape).copy()
        steps[examples.rows] = 1
        targets[:size] += steps * (fresh.targets - targets[:size])
        own_sides = 0 if fresh.open_sides is None else fresh.open_sides
        sides[:size] = np.where(steps == 1, own_sides, sides[:size])
        weights = np.full(len(corpus), 1 - step)
        weights[:size] = fresh.sample_weight

        # A merged label has several columns. Each moves as its best one does.
        topics = prior.column_topics
        targets = scores + (targets - prior.by_topic(scores))[:, topics]
        lesson = fresh._replace(corpus=corpus, targets=targets, prior=prior, sample_weight=weights)
        return distil(lesson._replace(open_sides=sides[:, topics]))


def _rehearsed(counts: TopicTermCounts | None, width: int) -> Sparse:
    """Bags of words in which each term is as common as it was among a label's texts."""
    if counts is None:
        return csr_array((0, width), dtype=np.float32)
    random, texts = np.random.default_rng(0), counts.texts
    sizes = np.ceil(np.minimum(texts, _REHEARSED * texts**0.5 / (texts**0.5).sum())).astype(int)
    cells = counts.counts.matrix.tocoo()
    times = np.floor(
        cells.data * (sizes / np.maximum(texts, 1))[cells.row] + random.random(cells.nnz)
    )
    topics, concepts = (np.repeat(x, times.astype(int)) for x in (cells.row, cells.col))
    rows: Array = (np.cumsum(sizes) - sizes)[topics] + random.integers(sizes[topics])
    bags = csr_array((np.ones(len(rows), np.float32), (rows, concepts)), (sizes.sum(), width))
    bags.data[:] = 1
    return bags[np.diff(bags.indptr) > 0]
