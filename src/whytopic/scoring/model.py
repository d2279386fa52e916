"""A model: a scorer with its calibration, and the rule that turns its scores into answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, grouped
from whytopic.knowledge.pack import PackInfo
from whytopic.scoring.calibration import Calibrator, Gated
from whytopic.scoring.scorer import Scorer, Scores
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored

_NEAR_MISS = 0.05  # a probability; a passage with no evidence for a label has about half of it


@stored("model", calibrator="confidence", label_concepts="goals")
@dataclass(frozen=True, eq=False, repr=False)
class Model:
    scorer: Scorer
    calibrator: Calibrator
    label_concepts: list[list[int]]  # for each topic, the concepts that its paths lead to
    pack: PackInfo  # the pack whose concept numbers these are
    learned: bool  # whether it was fitted to a corpus
    senses: list[list[str]] = field(default_factory=list)  # of each label's ambiguous words
    accuracy: float | None = None  # the share of its labels that a fit expects to be right

    def __post_init__(self) -> None:
        tokenizer = self.scorer.tokenizer
        if not tokenizer.lexicon.languages:
            tokenizer = replace(tokenizer, lexicon=tokenizer.lexicon.reading(self.pack.language))
            object.__setattr__(self, "scorer", replace(self.scorer, tokenizer=tokenizer))

    def with_table(self, table: WeightTable) -> "Model":
        return replace(self, scorer=replace(self.scorer, table=table))

    def renumbered(self, new_topics: Array) -> "Model":
        """This model with topic t as `new_topics[t]`. Equal numbers merge, and -1 drops a topic."""

        def regrouped(lists: list[list[int]] | list[list[str]]) -> list:  # type: ignore[type-arg]
            groups = (np.flatnonzero(new_topics == new) for new in range(new_topics.max() + 1))
            return lists and [[item for old in group for item in lists[old]] for group in groups]

        calibrator = self.calibrator
        if isinstance(calibrator, Gated):
            catch_all = int(new_topics[calibrator.catch_all])
            is_gone = catch_all < 0 or new_topics.max() == 0
            calibrator = (
                calibrator.among_labels if is_gone else replace(calibrator, catch_all=catch_all)
            )
        table = self.scorer.table.renumbered(new_topics)
        corrections = self.scorer.corrections if table.width == self.scorer.table.width else None
        return replace(
            self,
            scorer=replace(self.scorer, table=table, corrections=corrections),
            calibrator=calibrator,
            label_concepts=regrouped(self.label_concepts),
            senses=regrouped(self.senses),
        )

    def compacted(self) -> "Model":
        """The same model, as small as it can be for saving or sending."""
        return self.with_table(self.scorer.table.compacted())


class Decisions(NamedTuple):
    """Each text's topics, best first. Empty ranks have the id -1 and the probability NaN.

    Attributes:
        topics: Topic ids, of shape (n_texts, n_ranks).
        proba: Their probabilities, of the same shape.
        n_selected: How many of a text's first topics apply to it, of shape (n_texts,).
    """

    topics: Array
    proba: Array
    n_selected: Array

    @property
    def applies(self) -> Array:
        """For each text and rank, whether its topic applies."""
        return np.asarray(np.arange(self.topics.shape[1]) < self.n_selected[:, None])

    def selected(self) -> list[list[int]]:
        """The ids of the topics that apply to each text."""
        return grouped(self.topics[self.applies], self.n_selected)


def score_sums(chunks: Sequence[Decisions], is_counted: Array, n_topics: int) -> Array:
    """For each topic: how many texts have it, the sum of their scores, and of their squares."""
    sums, start = np.zeros((n_topics, 3)), 0
    for chunk in chunks:
        topics, proba, _ = chunk
        is_given = chunk.applies & is_counted[start : start + len(topics), None]
        np.add.at(sums, topics[is_given], proba[is_given, None] ** np.arange(3))
        start += len(topics)
    return sums


@dataclass(frozen=True)
class DecisionRule:
    """Which topics apply to a text. Topics past `n_topics` stand for "something else"."""

    calibrator: Calibrator
    n_topics: int
    catch_all: int = -1  # a label like "Other"
    multi_label: bool = False
    min_score: float | None = None

    def proba(self, scores: Scores) -> Array:
        """Zeros for a text with no evidence."""
        proba = self.calibrator(scores.raw)[:, : self.n_topics]
        proba[~scores.has_evidence] = 0
        return proba

    def best(self, scores: Scores) -> Array:
        """Each text's one topic, or -1."""
        best = np.where(scores.best < self.n_topics, scores.best, -1)
        if self.min_score:
            proba = self.proba(scores)[np.arange(len(best)), best]
            best[(proba < self.min_score) & scores.has_evidence] = self.catch_all
        return best

    def applies(self, scores: Scores, proba: Array) -> Array:
        """Texts by topics: whether each applies."""
        if self.multi_label:
            return self._several(proba, scores.has_evidence)
        return np.asarray(self.best(scores)[:, None] == np.arange(self.n_topics))

    def parts(self, scores: Scores, sources: Array) -> Array:
        """Passages by topics: each passage divided among the topics that apply, by their scores.

        One that falls a little short of its best label has it, if its text has that elsewhere.
        """
        proba = self.proba(scores)
        applies = self.applies(scores, proba)
        if self.multi_label:
            firsts = np.unique(sources, return_index=True)[1]
            elsewhere = np.logical_or.reduceat(applies, firsts)[sources]
            applies |= (
                elsewhere
                & (proba > _NEAR_MISS)
                & (scores.best[:, None] == np.arange(self.n_topics))
            )
        parts = applies * proba
        return np.asarray(parts / np.maximum(parts.sum(axis=1, keepdims=True), 1e-300))

    def decide(self, scores: Scores, top: int) -> Decisions:
        """At least `top` ranks, and enough for all the topics that apply."""
        proba = self.proba(scores)
        applies = self.applies(scores, proba)
        n_selected = applies.sum(axis=1)
        ranks = min(max(top, n_selected.max(initial=0)), self.n_topics)
        if ranks == 1:
            topics = (proba + applies).argmax(axis=1)[:, None]
        else:  # probabilities saturate, so raw scores break their ties
            topics = np.lexsort((-scores.raw[:, : self.n_topics], -proba, ~applies))[:, :ranks]
        proba = np.take_along_axis(proba, topics, axis=1)
        topics[~scores.has_evidence], proba[~scores.has_evidence] = -1, np.nan
        return Decisions(topics, proba, n_selected)

    def _several(self, proba: Array, has_evidence: Array) -> Array:
        applies: Array = proba > (0.5 if self.min_score is None else self.min_score)
        if self.catch_all >= 0:
            applies[:, self.catch_all] = False
            applies[:, self.catch_all] = has_evidence & ~applies.any(axis=1)
        return applies
