"""How much each term of a pack is like the name of a subject, whatever the topic."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.knowledge.lookup import Knowledge
from whytopic.knowledge.relations import RELATION_IDS

_FAMILIAR = 2e-5  # the frequency of a word that every reader knows
# What each quality is worth, in cosines.
_FAMILIARITY, _NOUN, _BREADTH, _FIELD, _SALIENCE, _PROPER = 0.09, 0.06, 0.028, 0.025, 0.1, 0.12
_MOST_KINDS, _MOST_FIELD_TERMS = 100, 30  # more earn nothing, so hubs have no advantage


class Aptness(NamedTuple):
    bonus: Array
    is_proper: Array  # a person or a place is seldom what a whole topic is about


@lru_cache(maxsize=2)
def aptness(knowledge: Knowledge) -> Aptness:
    """Packs have no parts of speech, so a term's edges tell whether it is a noun."""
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
        _FAMILIARITY * np.log((pack.frequency + 1e-9) / (pack.frequency + _FAMILIAR))
        + _NOUN * np.log((as_noun + 0.2) / (as_noun + as_other + 2))
        + _BREADTH * np.log1p(np.minimum(kinds + 3 * field, _MOST_KINDS))
        + _FIELD * np.log1p(np.minimum(field, _MOST_FIELD_TERMS))
        + _SALIENCE * np.log(np.clip(pack.salience, 0.01, 1))
        - _PROPER * is_proper
    )
    return Aptness(bonus, is_proper)
