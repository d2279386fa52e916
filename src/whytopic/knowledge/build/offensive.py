"""Sources mark slurs and obscenities, but not every spelling and compound of them."""

import numpy as np

from whytopic.arrays import Array
from whytopic.knowledge.build.draft import words_of
from whytopic.knowledge.vectors import Vectors
from whytopic.text.lexicon import Lexicon

OFFENSIVE_SHARE = 0.9  # of a term's uses; "shrimp" has an offensive sense, but is no slur
_SHORTEST_ROOT = 4  # letters
_ALIKE = 0.45  # the cosine that tells a variant from an innocent word with the same letters


def offensive_terms(offence: Array, lexicon: Lexicon, vectors: Vectors, linked: Array) -> Array:
    """The terms that are mainly offensive, their phrases, and their variants that no graph has.

    `offence` is the share of each term's uses that the sources mark.
    """
    offensive: Array = offence >= OFFENSIVE_SHARE
    terms = list(lexicon.terms)
    marked = {terms[concept]: concept for concept in np.flatnonzero(offensive).tolist()}
    roots = {word for word in marked if len(word) >= _SHORTEST_ROOT and word.isalpha()}
    for concept, term in enumerate(terms):
        if not term.isalpha():
            offensive[concept] |= any(word in marked for word in words_of(term))
        elif not linked[concept] and (root := _first_root(term, roots)):
            variant, original = vectors.of([concept, marked[root]])
            offensive[concept] |= variant @ original > _ALIKE
    return offensive


def _first_root(term: str, roots: set[str]) -> str | None:
    parts = (
        term[start:end]
        for start in range(len(term))
        for end in range(start + _SHORTEST_ROOT, len(term) + 1)
    )
    return next((part for part in parts if part in roots), None)
