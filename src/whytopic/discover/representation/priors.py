"""What the knowledge graph says of each term as a name, whatever the topic."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse, padded
from whytopic.discover.settings import NAMING
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import RELATION_IDS, RELATIONS

# By relation, the weight of an edge from a word to a broader subject.
_LEADS = {"HasContext": 1.5, "IsA": 1.0, "Synonym": 0.5} | dict.fromkeys(
    ("InstanceOf", "DerivedFrom", "PartOf", "DefinedWith", "AtLocation", "UsedFor"), 0.6
)
_UPWARD = np.array([r.trust * _LEADS.get(r.name, 0.3) for r in RELATIONS], np.float32)


class NamePriors(NamedTuple):
    """An item for each concept. A term that the graph lacks has 0 in all."""

    noun: Array  # log odds that it is a noun, from its edges
    is_no_noun: Array  # mostly a verb, an adjective or an inflected form
    is_modifier: Array  # of those, an adjective or an adverb
    breadth: Array  # log of the number of its direct hyponyms
    domain: Array  # log of the number of its domain terms (HasContext edges)
    familiarity: Array  # log frequency, capped at `NAMING.familiar_frequency`

    def padded(self, size: int) -> "NamePriors":
        return NamePriors(*(padded(values, size) for values in self))


@lru_cache(maxsize=2)
def name_priors(knowledge: Knowledge) -> NamePriors:
    graph, frequency = knowledge.graph, knowledge.pack.frequency
    starts, ends = graph.starts, graph.ends

    def edges(side: Array, *relations: str) -> Array:
        chosen = np.isin(np.arange(len(RELATIONS)), [RELATION_IDS[name] for name in relations])
        return np.bincount(side[chosen[graph.relations]], minlength=graph.size)

    kinds, field = edges(ends, "IsA", "InstanceOf"), edges(ends, "HasContext")
    broader = edges(starts, "IsA")
    as_noun = kinds + field + broader + edges(ends, "PartOf")
    as_verb = edges(ends, "MannerOf") + edges(starts, "MannerOf", "FormOf")
    as_other = as_verb + edges(starts, "SimilarTo", "DerivedFrom")
    # A word that no dictionary has, like "svn", has only two edges to similar words.
    is_listed = (as_verb > 0) | (np.diff(graph.offsets) > 2)
    is_no_noun = is_listed & (as_noun < NAMING.noun_share * as_other)
    if glossary := knowledge.pack.glossary:  # it has "liable" as no noun, and "medical" seldom
        is_kind = np.isin(graph.relations, [RELATION_IDS["IsA"], RELATION_IDS["InstanceOf"]])
        is_kind &= graph.weights >= NAMING.common_sense
        has_kind = np.bincount(starts[is_kind], minlength=graph.size) + kinds > 0
        is_no_noun[glossary.concepts] |= ~has_kind[glossary.concepts]
    priors = NamePriors(
        noun=np.log((as_noun + 0.2) / (as_noun + as_other + 2) / 0.1),
        is_no_noun=is_no_noun,
        is_modifier=is_no_noun & (as_verb == 0),
        breadth=np.log1p(kinds + 3 * field),
        domain=np.log1p(field),
        familiarity=np.log1p(np.minimum(frequency, NAMING.familiar_frequency) / 1e-7),
    )
    if foreign := knowledge.lexicon.foreign:  # a foreign word is judged by its translation
        meant = foreign.translated(np.arange(graph.size))
        return NamePriors(*(values[meant] for values in priors))
    return priors


@lru_cache(maxsize=2)
def upward_edges(knowledge: Knowledge) -> Sparse:
    """A matrix of concepts by concepts: the weight of the edge to each broader subject."""
    graph = knowledge.graph
    gains = _UPWARD[graph.relations] * np.minimum(graph.weights.astype(np.float32), 1)
    return csr_array((gains, graph.ends, graph.offsets), (graph.size, graph.size))
