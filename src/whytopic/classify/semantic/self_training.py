"""Self-training: one pseudo-label for each document, from its zero-shot scores and any examples.

Four things correct the zero-shot scores: each label's bias in this corpus, linear discriminant
analysis of the embeddings, naive Bayes on the terms, and label propagation. They assume that the
labels partition the corpus, so they fade as one label dominates, and as the documents get few.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, largest, softmax
from whytopic.classify.method import Examples
from whytopic.classify.semantic.settings import SELF_TRAINING as SETTINGS
from whytopic.classify.semantic.supervision import Guesses, supervised_scores
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.embedding import Embeddings
from whytopic.learning.naive_bayes import naive_bayes_scores
from whytopic.learning.propagation import one_hot, propagate, sharpen
from whytopic.scoring.table import WeightTable


@dataclass(frozen=True, eq=False)
class SelfTraining:
    embeddings: Embeddings
    scores: Array  # the zero-shot ones
    zero_shot_proba: Array
    examples: Examples
    granularity: float
    has_catch_all: bool

    def pseudo_labels(self, prior: WeightTable) -> PseudoLabels:
        """Targets for a table that starts from the zero-shot one."""
        (_, topics), (rows, answers), proba = self.scores.shape, self.examples, self.proba()
        # Too few documents to learn from would only blur the zero-shot scores.
        share = 1 if len(rows) else min(1, self._trust / SETTINGS.enough_trust)
        is_rare = self._rare_labels(proba)
        is_kept = self._keep_sure_documents(proba, is_rare)
        targets = share * SETTINGS.target_score * proba + (1 - share) * self.scores

        need = need_for_guesses(len(rows), topics)
        weights = np.where(is_kept, SETTINGS.rare_sample_weight, 1) * need**2
        weights[rows] = SETTINGS.least_example_weight + need * SETTINGS.example_sample_weight
        sides = None
        if len(rows):
            sides = np.zeros(proba.shape, np.int8)
            sides[rows] = 2 * answers - 1
        prior = prior.times(np.where(is_rare, 1, SETTINGS.prior_share * (1 + 2 * need) / 3))
        return PseudoLabels(
            self.embeddings.corpus, targets, prior, weights, SETTINGS.penalty, sides
        )

    def proba(self) -> Array:
        """Each document's probabilities, with the weight on the examples that they earn."""
        (rows, answers), proba = self.examples, np.zeros_like(self.scores)
        if not len(rows):
            return self.first_proba.copy()
        if len(rows) < len(proba):
            # A guess is worth what the label's name says for it, which is nothing for a code.
            chance = 1 / proba.shape[1]
            support = (self.first_proba * self.zero_shot_proba).sum(axis=1) - chance
            guesses = Guesses(self.first_proba, support / (1 - chance + 1e-9))
            proba = self._trained(
                *supervised_scores(self.embeddings, self.scores, guesses, self.examples)
            )
            # Examples of a few labels, which the names already get right, should change little.
            covered = self.first_proba.mean(axis=0) @ answers.any(axis=0)
            surprising = np.mean(self.zero_shot_proba[rows][answers] < SETTINGS.expected_proba)
            reach = float(max(covered, surprising**2))
            proba = reach * proba + (1 - reach) * self.first_proba
        proba[rows] = answers
        return proba

    @cached_property
    def first_proba(self) -> Array:
        """Those from the zero-shot scores, in which an example counts like any sure document."""
        return self._trained(SETTINGS.zero_shot_weight, 0)

    def _trained(self, zero_shot_weight: float, supervised: Array | float) -> Array:
        """Each document's probabilities, after a few rounds of learning from the last ones."""
        embeddings, scores, trust = self.embeddings, self.scores, self._trust
        size, topics = scores.shape
        sample_weight = np.ones(size, np.float32)
        sample_weight[self.examples.rows] = SETTINGS.example_sample_weight
        memberships = sharpen(self._propagated(zero_shot_weight * scores + supervised, 5), 3)
        balance = _balance(memberships)
        if not self.has_catch_all:  # with one, the level of a score matters, not only its rank
            scores = _debiased(scores, 1 - memberships, SETTINGS.debiasing * balance * trust**0.5)
        prior = zero_shot_weight * scores + supervised
        share = max(balance, SETTINGS.min_corpus_share)
        # Fine-grained labels and keywords cut across the embeddings' clusters.
        lda_weight = SETTINGS.lda_weight * (1 - self.granularity) * (1 - self._keyword_share)
        # Naive Bayes lets a broad label swallow the subjects that belong to the catch-all.
        naive_bayes_weight = SETTINGS.naive_bayes_weight
        naive_bayes_weight *= self.granularity**0.5 if self.has_catch_all else 1
        for done in range(SETTINGS.rounds):
            progress.report("Sorting the texts", done, SETTINGS.rounds)
            likelihood = naive_bayes_weight * naive_bayes_scores(
                embeddings.corpus.tfidf, memberships.argmax(axis=1), topics, sample_weight
            )
            if lda_weight:
                likelihood += lda_weight * embeddings.lda_scores(
                    memberships * sample_weight[:, None]
                )
            sizes = (memberships.sum(axis=0) + 1) / size * topics
            class_prior = np.log(np.minimum(sizes, SETTINGS.present_share / max(balance, 1e-3)))
            proba = self._propagated(prior + trust * (share * likelihood + class_prior), 3)
            memberships = sharpen(proba)
        return proba

    def _propagated(self, logits: Array, steps: int) -> Array:
        (rows, answers), proba = self.examples, sharpen(softmax(logits), 1)
        alpha = SETTINGS.propagation_alpha * (1 - SETTINGS.keyword_damping * self._keyword_share)
        proba[rows] = answers
        proba = propagate(self.embeddings.graph, proba, alpha * self._trust, steps)
        proba[rows] = answers
        return proba

    def _rare_labels(self, proba: Array) -> Array:
        """Labels with too few documents to learn from, which the corpus could only outvote."""
        sizes = np.bincount(proba.argmax(axis=1), minlength=proba.shape[1])
        is_defined = self.examples.answers.sum(axis=0) >= SETTINGS.examples_that_define
        return np.asarray((sizes < SETTINGS.rare_share * sizes.mean()) & ~is_defined)

    def _keep_sure_documents(self, proba: Array, is_rare: Array) -> Array:
        """Give rare labels back most of their sure documents, in place; and say which those are."""
        (size, topics), is_sure = proba.shape, self.zero_shot_proba >= SETTINGS.sure_proba
        is_sure[self.examples.rows], is_kept = False, np.zeros(size, bool)
        for topic in np.flatnonzero(is_rare):
            sure = np.flatnonzero(is_sure[:, topic])
            support = proba[sure, topic] + self.zero_shot_proba[sure, topic]
            kept = sure[largest(support, int(np.ceil(SETTINGS.kept_share * len(sure))))]
            proba[kept], is_kept[kept] = one_hot(np.array([topic]), topics), True
        return is_kept

    @cached_property
    def _trust(self) -> float:
        return corpus_trust(*self.scores.shape)

    @cached_property
    def _keyword_share(self) -> float:
        """From 0 to 1, where the labels' own words settle most documents, as tags do."""
        settled = np.mean(self.zero_shot_proba.max(axis=1) > SETTINGS.settled_proba)
        return float(np.interp(settled, SETTINGS.settled_range, [0, 1]))


def corpus_trust(documents: int, topics: int) -> float:
    """How far a corpus of this size may overrule the labels, from 0 to 1."""
    return float((documents / (documents + SETTINGS.half_trust_at * topics**0.5)) ** 2)


def need_for_guesses(examples: int, topics: int) -> float:
    """From 1 to 0: pseudo-labels and label names count for less as the examples come to suffice."""
    return 1 / (1 + (examples / topics / SETTINGS.enough_examples) ** 2)


def _balance(memberships: Array) -> float:
    """From 0, where one or two labels have the documents, to 1 where most have their share."""
    sizes = np.unique(memberships.argmax(axis=1), return_counts=True)[1] / len(memberships)
    entropy = -(sizes @ np.log(sizes)) / np.log(max(2, memberships.shape[1]))
    return float(np.interp(entropy, SETTINGS.balance_range, [0, 1]))


def _debiased(scores: Array, negatives: Array, strength: float) -> Array:
    """Scores standardised by each label's mean and spread among the documents of other labels."""
    smoothing = 0.1 * len(scores) + 10  # as if this many more documents had shown no bias
    totals = negatives.sum(axis=0) + smoothing
    means = (negatives * scores).sum(axis=0) / totals
    squares = (negatives * (scores - means) ** 2).sum(axis=0)
    pooled = (squares.sum() + 1e-6) / (negatives.sum() + 1e-6)
    spreads = np.sqrt((squares + smoothing * pooled) / totals)
    return np.asarray((scores - strength * means) * (spreads.mean() / spreads) ** (strength / 2))
