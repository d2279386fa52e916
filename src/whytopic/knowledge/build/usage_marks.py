"""Which of ConceptNet's terms are slurs or obscenities.

ConceptNet marks a term if any one sense is offensive, so "coconut" is marked as a slur. What sets
such a term apart is a life of its own: it is in common use, and keeps innocent company.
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
_MARKS = (
    "ethnic_slur racial_slur religious_slur slur offensive highly_offensive racist vulgar "
    "vulgarity vulgar_slang obscene obscenity profanity swear_word derogatory pejorative "
    "disparaging disparagement vulgaire injurieux insulte raciste péjoratif vulgär beleidigend "
    "schimpfwort abwertend"
)
MARKS = _MARKS.split()

_COMMON, _EVERYDAY = 1e-6, 2e-5  # frequencies; the lists have the slurs of everyday use
_LEAST_EDGES = 10
_MOST_TAINTED = 0.15  # the share of an innocent term's edges that may lead to offensive ones


def note_offence(draft: Draft, marked: set[str]) -> None:
    language, graph = Language(draft.language), draft.graph()
    offensive = _mask(draft, _marked_by_wordnet(draft.language))
    offensive |= np.array([language.is_offensive(term) for term in draft.terms])
    offensive |= _without_innocent_use(_mask(draft, marked), offensive, draft, graph)
    is_derived = np.isin(graph.relations, [RELATION_IDS["FormOf"], RELATION_IDS["DerivedFrom"]])
    derived = np.zeros(len(draft), bool)
    derived[graph.starts[is_derived & offensive[graph.ends]]] = True  # but "cocktail" is innocent
    offensive |= _without_innocent_use(derived, offensive, draft, graph)
    draft.offence |= dict.fromkeys(np.flatnonzero(offensive).tolist(), 1.0)


def _mask(draft: Draft, spellings: set[str]) -> Array:
    mask = np.zeros(len(draft), bool)
    mask[[term for term in map(draft.find, spellings) if term is not None]] = True
    return mask


def _without_innocent_use(suspects: Array, offensive: Array, draft: Draft, graph: Graph) -> Array:
    language, starts, ends = Language(draft.language), graph.starts, graph.ends
    frequency = np.zeros(len(draft))
    frequency[suspects] = [language.frequency(term) for term in compress(draft.terms, suspects)]
    tainted = np.bincount(starts, offensive[ends], graph.size)
    tainted += np.bincount(ends, offensive[starts], graph.size)
    has_company = (graph.degrees >= _LEAST_EDGES) & (tainted <= _MOST_TAINTED * graph.degrees)
    guilty: Array = suspects & (frequency < np.where(has_company, _COMMON, _EVERYDAY))
    return guilty


def _marked_by_wordnet(language: str) -> set[str]:
    """The built-in pack has WordNet's marks, which are given sense by sense."""
    pack = read_pack(locate(BUILT_IN))
    is_same = language == pack.info.language
    return set(compress(pack.lexicon.terms, pack.offensive)) if is_same else set()
