"""Which of ConceptNet's terms are slurs or obscenities.

ConceptNet marks a term if any one sense is offensive, so "coconut" is marked as a slur. What sets
such a term apart is a life of its own: many neighbours, and few of them marked.
"""

from itertools import compress

import numpy as np

from whytopic.arrays import Array
from whytopic.knowledge.build.draft import Draft
from whytopic.knowledge.build.language import Language
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import read_pack
from whytopic.knowledge.relations import RELATION_IDS

# As the English, French and German Wiktionaries write them, from which ConceptNet has its marks.
_GRAVE = (
    "ethnic_slur racial_slur religious_slur slur offensive highly_offensive racist vulgar "
    "vulgarity vulgar_slang obscene obscenity profanity swear_word "
    "vulgaire injurieux insulte raciste vulgär beleidigend schimpfwort"
)
_MILD = "derogatory pejorative disparaging disparagement péjoratif abwertend"

# For each mark, the edges that a term needs to count as mainly innocent.
MARKS = dict.fromkeys(_GRAVE.split(), 60) | dict.fromkeys(_MILD.split(), 25)
_DERIVED = 12  # the same for a term that comes from an offensive one, like "cocktail"
_MOST_MARKED = 0.06  # the share of an innocent term's edges that may lead to marked ones


def note_offence(draft: Draft, marks: list[tuple[str, str]]) -> None:
    """`marks` pairs a term with its mark."""
    needed = np.zeros(len(draft))
    for spelling, mark in marks:
        if (term := draft.find(spelling)) is not None:
            needed[term] = max(needed[term], MARKS[mark])
    for spelling in _surely_offensive(draft.language):
        if (term := draft.find(spelling)) is not None:
            needed[term] = np.inf
    graph = draft.graph()
    offensive = _lacking_innocent_use(graph, needed)
    is_derived = np.isin(graph.relations, [RELATION_IDS["FormOf"], RELATION_IDS["DerivedFrom"]])
    derived = graph.starts[is_derived & offensive[graph.ends]]
    needed[derived] = np.maximum(needed[derived], _DERIVED)
    offensive |= _lacking_innocent_use(graph, needed)
    draft.offence |= dict.fromkeys(np.flatnonzero(offensive).tolist(), 1.0)


def _lacking_innocent_use(graph: Graph, needed: Array) -> Array:
    marked, starts, ends = needed > 0, graph.starts, graph.ends
    tainted = np.bincount(starts, marked[ends], graph.size)
    tainted += np.bincount(ends, marked[starts], graph.size)
    degrees = graph.degrees
    lacking: Array = marked & ((degrees < needed) | (tainted > _MOST_MARKED * degrees))
    return lacking


def _surely_offensive(language: str) -> set[str]:
    """Our own list and, for English, what the built-in pack has from WordNet's marks."""
    words, built_in = set(Language(language).offensive_words), read_pack(locate(BUILT_IN))
    if language == built_in.info.language:
        words |= set(compress(built_in.lexicon.terms, built_in.offensive))
    return words
