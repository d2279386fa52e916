"""Topic labelling: names from the knowledge graph.

A good name is a familiar noun that the topic's words lead up to, along edges like "is a kind of"
and "is used in the context of", and that is near to all of them in meaning.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, largest, largest_positive, unit_rows
from whytopic.discover.settings import NAMING
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import RELATION_IDS, RELATIONS
from whytopic.text.lexicon import Lexicon

# How surely an edge leads from a word to its subject: walked forward, and backward.
_LEADS = {
    "HasContext": (1.5, 0.0),
    "IsA": (1.0, 0.05),
    "InstanceOf": (0.6, 0.0),
    "DerivedFrom": (0.6, 0.4),
    "Synonym": (0.5, 0.5),
} | dict.fromkeys(("PartOf", "DefinedWith", "AtLocation", "UsedFor"), (0.6, 0.05))
_UPWARD = np.array([_LEADS.get(relation.name, (0.3, 0.3)) for relation in RELATIONS])


class Candidates(NamedTuple):
    """Terms that could name a topic, best first."""

    concepts: Array
    terms: list[str]
    vectors: Array
    scores: Array
    is_used: Array  # whether the topic's texts have it
    cover: Array  # candidates by the topic's words: each word's weight, times their likeness

    def names(self, first_word: int | None, knowledge: Knowledge) -> Iterator[list[int]]:
        """Names of one term, or of two where one would leave out much of the topic.

        The first top word is no name on its own, so it gives way to a synonym or gets a partner.
        """
        synonyms = _synonyms(first_word, knowledge)
        for index, concept in enumerate(self.concepts.tolist()):
            own, shortfalls = self.cover[index], self.scores[index] - self.scores
            gains = np.maximum(self.cover - own, 0).sum(axis=1) / (own.sum() + 1e-9)
            gains -= NAMING.partner_shortfall * shortfalls
            is_free = (np.arange(len(gains)) > index) & self.is_used
            is_same = (
                np.einsum("ij,j->i", self.vectors, self.vectors[index]) > NAMING.synonym_cosine
            )
            is_new = is_free & [roots(self.terms[index]).isdisjoint(roots(t)) for t in self.terms]
            gains[is_same | ~is_new] = -np.inf
            if gains.max() > NAMING.partner_gain:
                yield [concept, int(self.concepts[gains.argmax()])]
            elif concept != first_word:
                yield [concept]
            else:
                is_synonym = np.isin(self.concepts, synonyms) & is_same
                fits = is_synonym & (shortfalls < NAMING.synonym_shortfall)
                yield from ([other] for other in self.concepts[fits][:1].tolist())
                yield from ([concept, other] for other in self.concepts[is_new][:1].tolist())


def _synonyms(concept: int | None, knowledge: Knowledge) -> Array:
    if concept is None or concept >= knowledge.graph.size:
        return np.zeros(0, int)
    graph = knowledge.graph
    links, _ = graph.links.around(np.array([concept]))
    is_synonym = graph.relations[graph.links.edges[links]] == RELATION_IDS["Synonym"]
    return np.asarray(graph.links.neighbours[links[is_synonym]])


def roots(name: str) -> frozenset[str]:
    """What "computer" and "computing" have in common."""
    return frozenset(
        word[: NAMING.stem_letters] for word in name.casefold().replace("-", " ").split()
    )


@dataclass(frozen=True, eq=False)
class GraphNamer:
    knowledge: Knowledge
    lexicon: Lexicon  # the model's own, which knows the words that never count
    corpus: Array  # the direction of all the texts, which a name should stand out from

    def candidates(self, concepts: Array, scores: Array, used: Array) -> Candidates:
        """For a topic with these salient terms, whose texts have the concepts `used`."""
        knowledge, prior = self.knowledge, name_prior(self.knowledge)
        concepts, scores = (part[concepts < knowledge.graph.size] for part in (concepts, scores))
        weights = scores**NAMING.score_power * np.where(
            prior.is_proper[concepts], NAMING.proper_noun_weight, 1
        )
        weights /= weights.sum() + 1e-12
        words = knowledge.vectors.of(concepts)
        centroid = unit_rows(np.einsum("i,ij->j", weights, words))
        reached, support = self._support(concepts, weights, centroid)
        vectors = knowledge.vectors.of(reached)
        score = (
            np.einsum("ij,j->i", vectors, centroid - NAMING.contrast * self.corpus)
            + prior.bonus[reached]
        )
        is_used = np.isin(reached, used)
        score += NAMING.support * np.log(support) + NAMING.used * is_used
        best = largest(score, NAMING.shortlist)
        cover = np.maximum(np.einsum("ik,jk->ij", vectors[best], words), 0) * weights
        terms = [self.lexicon.terms[concept] for concept in reached[best]]
        return Candidates(reached[best], terms, vectors[best], score[best], is_used[best], cover)

    def _support(self, concepts: Array, weights: Array, centroid: Array) -> tuple[Array, Array]:
        """The terms within two hops that may be shown, and how much flows to each."""
        near = self._step(concepts, weights, centroid)
        far = self._step(*near, centroid)
        hops = np.concatenate([concepts, near[0], far[0]])
        reached, indices = np.unique(hops, return_inverse=True)
        support = np.bincount(indices, np.concatenate([weights / 2, near[1], far[1] / 2]))
        kept = self.knowledge.presentable[reached] & (self.lexicon.counted[reached] > 0)
        return reached[kept], support[kept]

    def _step(self, concepts: Array, weights: Array, centroid: Array) -> tuple[Array, Array]:
        """One hop upward. Terms unlike the topic are wrong senses, and get nothing."""
        reached, arrived = self.knowledge.graph.spread(concepts, weights, _UPWARD)
        best = largest_positive(arrived, NAMING.beam)
        likeness = np.einsum("ij,j->i", self.knowledge.vectors.of(reached[best]), centroid)
        return reached[best][likeness > 0], (arrived[best] * likeness)[likeness > 0]


class NamePrior(NamedTuple):
    bonus: Array
    is_proper: Array  # a person or a place is seldom what a whole topic is about


@lru_cache(maxsize=2)
def name_prior(knowledge: Knowledge) -> NamePrior:
    """How much each term is like a subject's name. Its edges tell whether it is a noun."""
    graph, pack = knowledge.graph, knowledge.pack
    starts, ends = graph.starts, graph.ends

    def edges(side: Array, *relations: str) -> Array:
        chosen = np.isin(graph.relations, [RELATION_IDS[name] for name in relations])
        return np.bincount(side[chosen], minlength=graph.size)

    kinds, field = edges(ends, "IsA", "InstanceOf"), edges(ends, "HasContext")
    broader = edges(starts, "IsA")
    as_noun = kinds + field + broader + edges(ends, "PartOf")
    as_other = edges(ends, "MannerOf") + edges(starts, "MannerOf", "SimilarTo", "DerivedFrom")
    is_proper = edges(starts, "InstanceOf") > broader + kinds / 4
    bonus = (
        NAMING.familiarity
        * np.log((pack.frequency + 1e-9) / (pack.frequency + NAMING.familiar_frequency))
        + NAMING.noun * np.log((as_noun + 0.2) / (as_noun + as_other + 2))
        + NAMING.breadth * np.log1p(np.minimum(kinds + 3 * field, NAMING.max_hyponyms))
        + NAMING.domain * np.log1p(np.minimum(field, NAMING.max_domain_terms))
        + NAMING.salience * np.log(np.clip(pack.salience, 0.01, 1))
        - NAMING.proper_noun * is_proper
    )
    return NamePrior(bonus, is_proper)
