"""Detection of slurs and obscenities, from the sources' usage labels and our own lists.

ConceptNet labels a term if any one sense is offensive, so "coconut" is labelled a slur. Such a term
is cleared if it is frequent and few of its neighbours are offensive. Labels then spread to the
spellings, forms and compounds that the sources miss.
"""

from itertools import compress

import numpy as np

from whytopic.arrays import Array
from whytopic.knowledge.build.draft import GraphBuilder, words_of
from whytopic.knowledge.build.language import Language
from whytopic.knowledge.graph import Graph
from whytopic.knowledge.home import BUILT_IN, locate
from whytopic.knowledge.pack import read_pack
from whytopic.knowledge.relations import RELATION_IDS
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import Lexicon

OFFENSIVE_SHARE = 0.9  # of a term's uses; "shrimp" has an offensive sense, but is no slur
_OWN_SENSE_FREQUENCY = 1e-5  # a word this common that is read as itself has a sense of its own

# As the English, French and German Wiktionaries write them, from which ConceptNet has its labels.
_USAGE_LABELS = (
    "ethnic_slur racial_slur religious_slur slur offensive highly_offensive racist vulgar "
    "vulgarity vulgar_slang obscene obscenity profanity swear_word derogatory pejorative "
    "disparaging disparagement vulgaire injurieux insulte raciste péjoratif vulgär beleidigend "
    "schimpfwort abwertend"
)
USAGE_LABELS = _USAGE_LABELS.split()

_COMMON, _EVERYDAY = 1e-6, 2e-5  # frequencies; the lists have the slurs of everyday use
_MIN_DEGREE = 10
_MAX_FLAGGED = 0.15  # the share of an innocent term's edges that may lead to offensive ones


def mark_offensive(builder: GraphBuilder, marked: set[str]) -> None:
    language, graph = Language(builder.language), builder.graph()
    offensive = _mask(builder, _marked_by_wordnet(builder.language))
    offensive |= np.array([language.is_offensive(term) for term in builder.terms])
    offensive |= _confirmed(_mask(builder, marked), offensive, builder, graph)
    is_derived = np.isin(graph.relations, [RELATION_IDS["FormOf"], RELATION_IDS["DerivedFrom"]])
    derived = np.zeros(len(builder), bool)
    derived[graph.starts[is_derived & offensive[graph.ends]]] = True  # but "cocktail" is innocent
    offensive |= _confirmed(derived, offensive, builder, graph)
    builder.offensive_share |= dict.fromkeys(np.flatnonzero(offensive).tolist(), 1.0)


def _mask(builder: GraphBuilder, spellings: set[str]) -> Array:
    mask = np.zeros(len(builder), bool)
    mask[[term for term in map(builder.find, spellings) if term is not None]] = True
    return mask


def _confirmed(candidates: Array, offensive: Array, builder: GraphBuilder, graph: Graph) -> Array:
    language, starts, ends = Language(builder.language), graph.starts, graph.ends
    frequency = np.zeros(len(builder))
    frequency[candidates] = list(map(language.frequency, compress(builder.terms, candidates)))
    flagged = np.bincount(starts, offensive[ends], graph.size)
    flagged += np.bincount(ends, offensive[starts], graph.size)
    is_clean = (graph.degrees >= _MIN_DEGREE) & (flagged <= _MAX_FLAGGED * graph.degrees)
    confirmed: Array = candidates & (frequency < np.where(is_clean, _COMMON, _EVERYDAY))
    return confirmed


def _marked_by_wordnet(language: str) -> set[str]:
    """The built-in pack has WordNet's marks, which are given sense by sense."""
    pack = read_pack(locate(BUILT_IN))
    is_same = language == pack.info.language
    return set(compress(pack.lexicon.terms, pack.offensive)) if is_same else set()


def offensive_terms(shares: Array, lexicon: Lexicon, language: Language, frequency: Array) -> Array:
    """The terms that are mainly offensive, their forms, and the phrases that have either.

    `shares` is the share of each term's uses that the sources mark.
    """
    offensive: Array = shares >= OFFENSIVE_SHARE
    terms = list(lexicon.terms)
    offensive |= np.array([language.is_offensive(term) for term in terms])
    marked = {terms[concept] for concept in np.flatnonzero(offensive).tolist()}
    read_as = lexicon.find_all(terms)
    offensive |= offensive[read_as] & (read_as != MISSING)
    for concept in np.flatnonzero((frequency > 0) & (frequency < _OWN_SENSE_FREQUENCY)).tolist():
        term = terms[concept]
        if term in language.frequencies and marked & {term.removesuffix("s"), language.lemma(term)}:
            offensive[concept] = True

    marked = {terms[concept] for concept in np.flatnonzero(offensive).tolist()}
    marked |= {
        form
        for form, lemma in zip(lexicon.forms, lexicon.form_concepts.tolist(), strict=True)
        if offensive[lemma]
    }
    offensive |= np.array([not marked.isdisjoint(words_of(term)) for term in terms])
    return offensive
