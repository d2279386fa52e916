"""Sources mark slurs and obscenities, but not every spelling, form and compound of them."""

import numpy as np

from whytopic.arrays import Array
from whytopic.knowledge.build.draft import words_of
from whytopic.knowledge.build.language import Language
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import Lexicon

OFFENSIVE_SHARE = 0.9  # of a term's uses; "shrimp" has an offensive sense, but is no slur
_COMMON = 1e-5  # a word this common that is read as itself has a sense of its own


def offensive_terms(
    offence: Array, lexicon: Lexicon, language: Language, frequency: Array
) -> Array:
    """The terms that are mainly offensive, their forms, and the phrases that have either.

    `offence` is the share of each term's uses that the sources mark.
    """
    offensive: Array = offence >= OFFENSIVE_SHARE
    terms = list(lexicon.terms)
    offensive |= np.array([language.is_offensive(term) for term in terms])
    marked = {terms[concept] for concept in np.flatnonzero(offensive).tolist()}
    read_as = lexicon.find_all(terms)
    offensive |= offensive[read_as] & (read_as != MISSING)
    for concept in np.flatnonzero((frequency > 0) & (frequency < _COMMON)).tolist():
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
