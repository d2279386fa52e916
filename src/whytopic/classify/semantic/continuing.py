"""A fit that goes on from an earlier model, whose texts are gone.

The earlier table is widened to the new words and labels. The engine then says how each text's
scores should change, and `learning/updating.py` makes those changes.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, SparseRows
from whytopic.classify.method import Earlier, Task
from whytopic.classify.rehearsal import rehearsed
from whytopic.classify.semantic.fitting import Fit
from whytopic.classify.semantic.priors import NameScores
from whytopic.classify.semantic.targets import pseudo_labels
from whytopic.learning.confidence import chances
from whytopic.learning.examples import Examples
from whytopic.learning.updating import Changes, as_scored, changed, vocabulary_of
from whytopic.learning.vocabulary import Vocabulary
from whytopic.scoring.calibration import Gated
from whytopic.scoring.factors import Factors
from whytopic.scoring.model import Model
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
    fit = ContinuedFit.of(task, texts, known, seed, without)
    if not (reworded := dict(task.earlier.reworded)):
        return fit
    labels = tuple(reworded.get(topic, label) for topic, label in enumerate(task.labels))
    former = Fit.of(replace(task, labels=labels), texts, known, seed, without)
    return replace(fit, former_names=former.zero_shot.scorer.table)  # type: ignore[call-arg]


@dataclass(frozen=True, eq=False)
class ContinuedFit(Fit):
    former_names: WeightTable | None = None  # the zero-shot table of the earlier wording

    @property
    def earlier(self) -> Earlier:
        assert self.task.earlier
        return self.task.earlier

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.earlier.model.scorer, self.corpus.vocabulary)

    @cached_property
    def prior(self) -> WeightTable:
        """The earlier table in this vocabulary, and then a zero-shot column for each new label.

        A reworded label keeps what it has learned, and changes as its zero-shot weights do.
        """
        scorer, names = self.earlier.model.scorer, self.zero_shot.scorer.table
        added = np.setdiff1d(np.arange(self.task.topic_count), self.earlier.topics)
        topics = np.append(self.earlier.topics[scorer.table.column_topics], added)
        reworded = [topic for topic, _ in self.earlier.reworded]
        columns = np.append(np.arange(scorer.table.width), np.full(len(added), -1))
        before = scorer.table.select(columns, topics)
        table = before.plus(self._linear(names, topics, [*added, *reworded], len(names)))
        if self.former_names:  # its later words may have other numbers
            former = self._linear(self.former_names, topics, reworded, len(before))
            table = table.plus(former.times(-1))
        hashed = scorer.tokenizer.lexicon.hashed
        cells = np.ones(len(hashed)), (hashed, np.arange(len(hashed)))
        lost = (before.rows(hashed) - table.rows(hashed)) * ~np.isin(topics, added)
        return table.plus_sparse(csr_array(cells, (len(table), len(hashed))) @ csr_array(lost))

    @cached_property
    def name_scores(self) -> NameScores:
        """The earlier table speaks for its labels, beside their names."""
        names, prior, corpus = super().name_scores, self.prior, self.corpus
        is_old = np.isin(np.arange(prior.topic_count), self.earlier.topics)
        plain, rare = (prior.by_topic(x.scores(prior)) for x in (corpus, corpus.by_rarity()))
        if names.nearest is not None:
            return names._replace(nearest=np.where(is_old, plain, names.nearest))
        # A fit leaves a text's other labels near 0, so any new name would outscore them there.
        return names._replace(
            plain=np.where(is_old, np.maximum(plain, names.plain), names.plain),
            rare=np.where(is_old, np.maximum(rare, names.rare), names.rare),
        )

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

    def _linear(
        self, names: WeightTable, topics: Array, wanted: list[int], height: int
    ) -> WeightTable:
        """The linear part of some zero-shot columns, in the rows up to `height`."""
        vocabulary, columns = self.vocabulary, np.where(np.isin(topics, wanted), topics, -1)
        names = names.select(columns, topics)
        assert names.factors
        factors = Factors.linear(vocabulary.vectors, vocabulary.salience, names.factors.directions)
        sparse = names.sparse.to_sparse()[:height]
        sparse.resize(len(vocabulary.salience), names.width)
        return WeightTable(names.baseline, topics, vocabulary.scale, SparseRows.of(sparse), factors)

    def _taught(self, examples: Examples) -> WeightTable:
        prior, earlier, all_topics = self.prior, self.earlier, np.arange(self.prior.topic_count)
        engine = self.engine(examples)
        logits = engine.logits()
        one_each = prior.select(np.full(prior.topic_count, -1), all_topics)
        fresh = pseudo_labels(self.corpus, one_each, engine, logits, chances(engine, logits))

        # A text stays where the earlier table put it, unless there is a reason to move.
        is_new = ~np.isin(all_topics, earlier.topics)
        step = len(examples.rows) / (len(examples.rows) + earlier.examples + _NAMES_WORTH)
        is_open = is_new | np.isin(all_topics, [topic for topic, _ in earlier.reworded])
        is_taken = engine.link.applies(logits) & is_open
        is_moved = is_taken if self.task.multi_label else is_taken.any(axis=1, keepdims=True)
        steps = np.broadcast_to(np.where(is_moved, 1, step), fresh.targets.shape).copy()
        steps[examples.rows] = 1

        bags = rehearsed(earlier.term_counts, len(prior), _REHEARSED)
        own, old = (
            prior.by_topic(as_scored(counts, prior, self.vocabulary).scores(prior))
            for counts in (self.corpus.counts, bags)
        )
        changes = steps * (fresh.targets - own * ~is_new) - own * is_new
        below = -is_new.astype(np.int8)  # a new label may score a text that stays lower than 0
        sides = np.where(steps == 1, 0 if fresh.open_sides is None else fresh.open_sides, below)
        assert fresh.sample_weight is not None
        wanted = [
            Changes(self.corpus.counts, fresh.sample_weight, changes, sides),
            Changes(bags, 1 - step, -old * is_new, below),
        ]
        return changed(prior, self.vocabulary, wanted, fresh.penalty)
