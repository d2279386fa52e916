"""Topic profiles: the terms, phrases and direction that set a topic apart from the rest."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, largest_positive, padded, unit_rows
from whytopic.discover.representation.grammar import NEGATIONS, is_well_formed
from whytopic.discover.representation.phrases import ANY_NEGATION, phrase_keys
from whytopic.discover.representation.priors import NamePriors, name_priors
from whytopic.discover.settings import KEYWORDS, NAMING, PHRASES
from whytopic.explanation.term_counts import PhraseCounts, TopicTermCounts
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import Lexicon


class Phrases(NamedTuple):
    """Phrases of one or more terms, with how many texts have each."""

    spellings: Array
    terms: Array  # padded with MISSING
    function_words: Array  # how many stand among the terms
    is_negated: Array
    uses: Array  # in the topic
    totals: Array

    def at(self, rows: Array) -> "Phrases":
        return Phrases(*(column[rows] for column in self))


@dataclass(frozen=True, eq=False)
class Profile:
    """One topic, or several as one."""

    group: list[int]  # the indices of its topics
    counts: TopicTermCounts
    index: int
    concepts: Array  # its salient terms, best first
    scores: Array
    weights: Array  # their shares in the centroid
    vectors: Array
    centroid: Array
    phrases: Phrases  # of several words, best first

    @property
    def size(self) -> float:
        return float(self.counts.texts[self.index])

    def uses(self, concepts: Array) -> Array:
        """How many of its texts have each of these concepts."""
        return self.counts.within(self.index, concepts)

    @cached_property
    def collocations(self) -> Phrases:
        """The phrases of two words that seldom stand apart."""
        phrases, terms = self.phrases, self.phrases.terms
        is_pair = ((terms != MISSING).sum(axis=1) == 2) & (phrases.function_words == 0)
        least = KEYWORDS.collocation_share * self.uses(terms[:, :2]).max(axis=1)
        return phrases.at(is_pair & (phrases.uses >= least))


@dataclass(frozen=True, eq=False)
class Profiler:
    """Makes the profiles of a model's topics."""

    term_counts: TopicTermCounts
    lexicon: Lexicon  # the model's own, which knows the words that never count
    knowledge: Knowledge
    _profiles: dict[tuple[int, ...], Profile] = field(default_factory=dict)

    def profile(self, group: list[int]) -> Profile:
        """The profile of the topics at these indices."""
        if tuple(group) not in self._profiles:
            self._profiles[tuple(group)] = self._profile(group)
        return self._profiles[tuple(group)]

    @cached_property
    def centroids(self) -> Array:
        """Of every topic."""
        return np.array([self.profile([index]).centroid for index in range(len(self.term_counts))])

    def _profile(self, group: list[int]) -> Profile:
        counts, index = self.term_counts, group[0]
        if len(group) > 1:
            counts, index = counts.pooled(group), 0
        concepts, scores = counts.salient(index, self.salience, KEYWORDS.candidates)
        weights = (scores / (scores.sum() + 1e-12)).astype(np.float32)
        vectors = self.knowledge.vectors.of(concepts)
        centroid = unit_rows(weights @ vectors)
        phrases = self._best_phrases(counts, index)
        return Profile(group, counts, index, concepts, scores, weights, vectors, centroid, phrases)

    def words(self, concepts: Array, profile: Profile) -> Phrases:
        """Single terms as phrases, in the texts' own spelling where that is known."""
        terms, count = np.full((len(concepts), PHRASES.terms), MISSING), len(concepts)
        terms[:, 0] = concepts
        keys, lemmas = phrase_keys(concepts).tolist(), self.lexicon.terms.take(concepts)
        spellings = list(map(self._spellings.get, keys, lemmas))
        counts = profile.uses(concepts), self.term_counts.totals[concepts]
        none = np.zeros(count, int)
        return Phrases(np.array(spellings, object), terms, none, none > 0, *counts)

    def direction(self, counts: TopicTermCounts, index: int) -> Array:
        """The mean of a topic's commonest words, whether or not they set it apart."""
        concepts, uses = counts.of_topic(index)
        weights = uses * self._tf_idf_weights[concepts]
        best = largest_positive(weights, 2 * KEYWORDS.candidates)
        return unit_rows(
            weights[best].astype(np.float32) @ self.knowledge.vectors.of(concepts[best])
        )

    @cached_property
    def corpus_direction(self) -> Array:
        return self.direction(self.term_counts.pooled(list(range(len(self.term_counts)))), 0)

    @cached_property
    def salience(self) -> Array:
        """0 for function words and n-grams, which are no keywords."""
        size = len(self.lexicon)
        return np.asarray(
            padded(self.knowledge.pack.salience, size, 1) * self.lexicon.counted[:size]
        )

    @cached_property
    def priors(self) -> NamePriors:
        return name_priors(self.knowledge).padded(len(self.lexicon))

    @cached_property
    def _tf_idf_weights(self) -> Array:
        idf = np.log((self.term_counts.size + 1) / (self.term_counts.totals + 1)) + 1
        return np.asarray(idf * self.salience[: len(idf)])

    @cached_property
    def _phrase_counts(self) -> PhraseCounts:
        return self.term_counts.phrases or PhraseCounts.none(len(self.term_counts))

    @cached_property
    def _spellings(self) -> dict[int, str]:
        phrases = self._phrase_counts
        return dict(zip(phrases.keys.tolist(), phrases.spellings, strict=True))

    @cached_property
    def _phrases(self) -> Phrases:
        """All stored phrases. Those of one token or of no term, and fragments, have no texts."""
        stored, lexicon = self._phrase_counts, self.lexicon
        spellings = list(stored.spellings)
        tokens, count = lexicon.tokens(spellings), len(spellings)
        lengths = np.diff(tokens.words.rows)
        rows, is_term = np.repeat(np.arange(count), lengths), lexicon.counted[tokens.concepts] > 0
        places = np.arange(is_term.sum()) - np.searchsorted(rows[is_term], rows[is_term])
        terms = np.full((count, PHRASES.terms), MISSING)
        terms[rows[is_term], np.minimum(places, PHRASES.terms - 1)] = tokens.concepts[is_term]
        is_negation = np.isin(tokens.concepts, lexicon.find_all(NEGATIONS))
        totals = np.bincount(stored.counts.columns, stored.counts.values, count)
        between: list[list[str]] = [[] for _ in spellings]
        for row, concept in zip(rows[~is_term], tokens.concepts[~is_term].tolist(), strict=True):
            between[row].append("" if concept == MISSING else lexicon.terms[concept])
        is_phrase = (lengths > 1) & (terms[:, 0] != MISSING)
        for row in np.flatnonzero(is_phrase).tolist():
            is_phrase[row] = is_well_formed(spellings[row], between[row])
        totals = totals * is_phrase
        function_words = np.bincount(rows[~is_term], minlength=count)
        is_negated = np.bincount(rows[is_negation], minlength=count) > 0
        return Phrases(
            np.array(spellings, object), terms, function_words, is_negated, totals, totals
        )

    def _best_phrases(self, counts: TopicTermCounts, index: int) -> Phrases:
        rows, uses = (counts.phrases or self._phrase_counts).counts.row(index)
        totals, size = self._phrases.totals[rows], counts.texts[index]
        outside = (np.maximum(totals - uses, 0) + 0.5) / (counts.size - size + 1)
        # A topic that is mostly praise is not "no help", however well that marks the rest of it.
        negated = uses[self._phrase_counts.keys[rows] == ANY_NEGATION].sum()
        is_fair = ~self._phrases.is_negated[rows] | (np.maximum(uses, negated) > size / 2)
        gains = uses * np.log1p(uses / size / outside) * (totals > 0) * is_fair
        best = largest_positive(gains, NAMING.candidates)
        return self._phrases.at(rows[best])._replace(uses=uses[best])
