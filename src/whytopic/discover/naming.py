"""Names for topics, from the knowledge graph.

A good name is a familiar noun that the topic's words lead up to, along edges like "is a kind of"
and "is used in the context of", and that is near to all of them in meaning.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, largest, largest_positive, unit_rows
from whytopic.discover.aptness import aptness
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

_MOST_REACHED, _SHORTLIST = 400, 40
_EVENNESS = 0.8  # the power of a word's merit that is its say
_PROPER_SAY = 0.4
_CONTRAST, _SUPPORT, _USED = 0.45, 0.055, 0.04  # in cosines
_SAME = 0.68  # the cosine of synonyms
_SYNONYM_SHORTFALL = 0.2
_PARTNER_GAIN, _PARTNER_SHORTFALL = 0.33, 1.5
_ROOT_LETTERS = 6


class Candidates(NamedTuple):
    """Terms that could name a topic, best first."""

    concepts: Array
    terms: list[str]
    vectors: Array
    merits: Array
    is_used: Array  # whether the topic's texts have it
    cover: Array  # candidates by the topic's words: each word's say, times their likeness

    def names(self, first_word: int | None, knowledge: Knowledge) -> Iterator[list[int]]:
        """Names of one term, or of two where one would leave out much of the topic.

        The first top word is no name on its own, so it gives way to a synonym or gets a partner.
        """
        synonyms = _synonyms(first_word, knowledge)
        for place, concept in enumerate(self.concepts.tolist()):
            own, shortfalls = self.cover[place], self.merits[place] - self.merits
            worth = np.maximum(self.cover - own, 0).sum(axis=1) / (own.sum() + 1e-9)
            worth -= _PARTNER_SHORTFALL * shortfalls
            is_free = (np.arange(len(worth)) > place) & self.is_used
            is_same = np.einsum("ij,j->i", self.vectors, self.vectors[place]) > _SAME
            is_new = is_free & [roots(self.terms[place]).isdisjoint(roots(t)) for t in self.terms]
            worth[is_same | ~is_new] = -np.inf
            if worth.max() > _PARTNER_GAIN:
                yield [concept, int(self.concepts[worth.argmax()])]
            elif concept != first_word:
                yield [concept]
            else:
                is_synonym = np.isin(self.concepts, synonyms) & is_same
                fits = is_synonym & (shortfalls < _SYNONYM_SHORTFALL)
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
    return frozenset(word[:_ROOT_LETTERS] for word in name.casefold().replace("-", " ").split())


@dataclass(frozen=True, eq=False)
class Namer:
    knowledge: Knowledge
    lexicon: Lexicon  # the model's own, which knows the words that never count
    corpus: Array  # the direction of all the texts, which a name should stand out from

    def candidates(self, concepts: Array, merits: Array, used: Array) -> Candidates:
        """For a topic with these telling words, whose texts have the concepts `used`."""
        knowledge, apt = self.knowledge, aptness(self.knowledge)
        concepts, merits = (part[concepts < knowledge.graph.size] for part in (concepts, merits))
        says = merits**_EVENNESS * np.where(apt.is_proper[concepts], _PROPER_SAY, 1)
        says /= says.sum() + 1e-12
        words = knowledge.vectors.of(concepts)
        centre = unit_rows(np.einsum("i,ij->j", says, words))
        reached, support = self._support(concepts, says, centre)
        vectors = knowledge.vectors.of(reached)
        merit = np.einsum("ij,j->i", vectors, centre - _CONTRAST * self.corpus) + apt.bonus[reached]
        is_used = np.isin(reached, used)
        merit += _SUPPORT * np.log(support) + _USED * is_used
        best = largest(merit, _SHORTLIST)
        cover = np.maximum(np.einsum("ik,jk->ij", vectors[best], words), 0) * says
        terms = [self.lexicon.terms[concept] for concept in reached[best]]
        return Candidates(reached[best], terms, vectors[best], merit[best], is_used[best], cover)

    def _support(self, concepts: Array, says: Array, centre: Array) -> tuple[Array, Array]:
        """The terms within two hops that may be shown, and how much flows to each."""
        near = self._step(concepts, says, centre)
        far = self._step(*near, centre)
        hops = np.concatenate([concepts, near[0], far[0]])
        reached, places = np.unique(hops, return_inverse=True)
        support = np.bincount(places, np.concatenate([says / 2, near[1], far[1] / 2]))
        kept = self.knowledge.presentable[reached] & (self.lexicon.counted[reached] > 0)
        return reached[kept], support[kept]

    def _step(self, concepts: Array, says: Array, centre: Array) -> tuple[Array, Array]:
        """One hop upward. Terms unlike the topic are wrong senses, and get nothing."""
        graph = self.knowledge.graph
        links, sources = graph.links.around(concepts)
        relations, backward = graph.relations[graph.links.edges[links]], graph.links.backward[links]
        flow = says[sources] * graph.links.strengths[links] * _UPWARD[relations, backward * 1]
        reached, places = np.unique(graph.links.neighbours[links], return_inverse=True)
        arrived = np.bincount(places, flow, len(reached))
        best = largest_positive(arrived, _MOST_REACHED)
        likeness = np.einsum("ij,j->i", self.knowledge.vectors.of(reached[best]), centre)
        return reached[best][likeness > 0], (arrived[best] * likeness)[likeness > 0]
