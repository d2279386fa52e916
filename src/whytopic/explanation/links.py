"""What ties a term to a topic: its own words, a path, closeness in meaning, or the fit's texts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from whytopic.arrays import Array
from whytopic.explanation.evidence import Closest, Link, Usage
from whytopic.explanation.settings import REASONS
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.knowledge.graph import Edge
from whytopic.knowledge.lookup import Knowledge
from whytopic.scoring.model import Model
from whytopic.text.ngrams import concepts_of

Tracer: TypeAlias = Callable[[Knowledge, list[int], list[int]], list[list[Edge]]]
"""Gives the path from each of some concepts to any of a topic's label concepts."""


class Tie(NamedTuple):
    link: Link
    path: list[Edge]
    closest: Closest | None = None
    usage: Usage | None = None


@dataclass(frozen=True)
class Linker:
    """Finds the ties to one topic."""

    model: Model
    topic: int
    name: str | None
    knowledge: Knowledge | None
    term_counts: TopicTermCounts | None
    trace: Tracer = field(repr=False)

    def ties(self, concepts: list[int]) -> list[Tie]:
        """The best reason that is true of each of these concepts, which count for the topic."""
        usages, targets = self._usages(concepts), self.model.label_concepts[self.topic]
        if self.knowledge is None or not concepts:
            links: list[Link] = [
                "label" if self._is_own(c) else "learned" if u and u.is_telling else "unavailable"
                for c, u in zip(concepts, usages, strict=True)
            ]
            return [Tie(link, [], usage=usage) for link, usage in zip(links, usages, strict=True)]
        paths = self.trace(self.knowledge, concepts, targets)
        closest = self._closest(self.knowledge, concepts)
        return list(map(self._tie, concepts, paths, closest, usages))

    def _tie(
        self, concept: int, path: list[Edge], closest: Closest | None, usage: Usage | None
    ) -> Tie:
        if self._is_own(concept):
            return Tie("label", [], usage=usage)
        if path:
            return Tie("path", path, usage=usage)
        is_telling = bool(usage and usage.is_telling)
        is_close = closest and closest.kind == "own" and closest.cosine >= REASONS.close_cosine
        if closest and closest.cosine < REASONS.related_cosine:
            return (
                Tie("learned", [], usage=usage) if is_telling else Tie("weak", [], closest, usage)
            )
        if closest and (is_close or not (usage and usage.is_sure)):
            return Tie("similar", [], closest, usage)
        # Without term counts (model format 1), only terms outside the pack are known as learned.
        is_new = self.knowledge is not None and concept >= len(self.knowledge.lexicon)
        is_learned = is_telling or (is_new and self.model.learned and not usage)
        return Tie("learned" if is_learned else "weak", [], usage=usage)

    def _is_own(self, concept: int) -> bool:
        """Whether it is a word of the label, or with no fit, an n-gram that has one."""
        tokenizer, targets = self.model.scorer.tokenizer, self.model.label_concepts[self.topic]
        if concept in targets or concept in self._name_terms:
            return True
        if self.model.learned or not tokenizer.ngrams or tokenizer.lexicon.counted[concept]:
            return False
        words = concepts_of(tokenizer.ngrams.keys[tokenizer.ngrams.concepts == concept])
        return any(word in targets for word in words[tokenizer.lexicon.counted[words] > 0])

    @cached_property
    def _name_terms(self) -> set[int]:
        return {
            mention.concept for mention in self.model.scorer.tokenizer.mentions(self.name or "")
        }

    def _usages(self, concepts: list[int]) -> list[Usage | None]:
        counts = self.term_counts
        if counts is None or self.topic >= len(counts):
            return [None] * len(concepts)
        inside, overall = (
            counts.within(self.topic, np.array(concepts, int)),
            counts.totals[concepts],
        )
        sizes = round(counts.texts[self.topic]), round(counts.size)
        return [Usage(round(a), round(b), *sizes) for a, b in zip(inside, overall, strict=True)]

    def _closest(self, knowledge: Knowledge, concepts: list[int]) -> list[Closest | None]:
        """The nearest of the label's own words; failing that, of those that stand for it."""
        terms = self.model.scorer.tokenizer.lexicon.terms
        own = np.array(self.model.label_concepts[self.topic], int)
        found: list[Closest | None] = [None] * len(concepts)
        if self.term_counts:
            words = self._typical(knowledge, self.term_counts)
            for row, at, cosine in _nearest(knowledge, concepts, words, REASONS.indirect_cosine):
                found[row] = Closest(terms[words[at]], cosine, "typical")
        else:
            words, beside = self._neighbours(knowledge, own[own < knowledge.graph.size])
            for row, at, cosine in _nearest(knowledge, concepts, words, REASONS.indirect_cosine):
                found[row] = Closest(terms[words[at]], cosine, "neighbour", terms[beside[at]])
        for row, at, cosine in _nearest(knowledge, concepts, own, REASONS.loose_cosine):
            if cosine >= REASONS.related_cosine or not found[row]:
                found[row] = Closest(terms[own[at]], cosine)
        return found

    def _typical(self, knowledge: Knowledge, counts: TopicTermCounts) -> Array:
        """The terms that mark the topic's texts."""
        if self.topic >= len(counts):
            return np.zeros(0, int)
        counted = self.model.scorer.tokenizer.lexicon.counted
        words, _ = counts.salient(self.topic, counted, REASONS.typical_terms)
        words = words[words < len(knowledge.lexicon)]
        is_sure = counts.within(self.topic, words) >= REASONS.sure_texts
        return np.asarray(words[is_sure & knowledge.presentable[words]])

    def _neighbours(self, knowledge: Knowledge, own: Array) -> tuple[Array, Array]:
        """Familiar terms that are linked to an own word and close to it, each with that word."""
        links, sources = knowledge.graph.links.around(own)
        words = knowledge.graph.links.neighbours[links]
        kept = knowledge.presentable[words] & (knowledge.graph.links.strengths[links] > 0)
        kept &= knowledge.pack.frequency[words] >= REASONS.neighbour_frequency
        kept &= self.model.scorer.tokenizer.lexicon.counted[words] > 0
        words, own = words[kept], own[sources[kept]]
        cosines = np.einsum("ij,ij->i", knowledge.vectors.of(words), knowledge.vectors.of(own))
        return words[cosines >= REASONS.close_cosine], own[cosines >= REASONS.close_cosine]


def _nearest(
    knowledge: Knowledge, concepts: list[int], words: Array, least: float
) -> Iterator[tuple[int, int, float]]:
    """For each concept with another word of this cosine: its index, that word's, and the cosine."""
    cosines = np.einsum("ik,jk->ij", knowledge.vectors.of(concepts), knowledge.vectors.of(words))
    cosines[np.array(concepts)[:, None] == words] = 0
    for row in np.flatnonzero(cosines.max(axis=1, initial=0) >= least).tolist():
        yield row, int(cosines[row].argmax()), round(float(cosines[row].max()), 2)
