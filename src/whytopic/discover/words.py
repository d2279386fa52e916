"""A topic's top words."""

import numpy as np

from whytopic.arrays import Array, largest_positive, padded, unit_rows
from whytopic.discover.tally import Tally
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.lexicon import Lexicon

TOP_WORDS = 10
CANDIDATES = 150

_FIT_OF_UNKNOWN, _LEAST_FIT = 0.2, 0.08  # a word's cosine with the topic's other words
_USE_POWER = 0.35
_PHRASE, _SHORT = 1.3, 0.4  # a phrase says more than a word, and "mi" or "ii" less
_FAINT, _SCATTERED = 4.5, 0.3  # the words' total merit, and the length of their mean vector
_SAME_MEANING = 0.85  # the cosine from which two words say the same
_SAME_ROOT = 0.55  # that, for two words that begin alike
_ROOT_LETTERS = 4


def telling(tally: Tally, place: int, knowledge: Knowledge) -> tuple[Array, Array]:
    """The concepts that many of a topic's texts have and few of the others, with their merits."""
    concepts, counts = tally.of_topic(place)
    size = tally.texts[place]
    inside = counts / max(size, 1)
    outside = (tally.totals[concepts] - counts + 0.5) / (tally.texts.sum() - size + 1)
    overall = tally.totals[concepts] / (tally.texts.sum() + 1)
    salience = padded(knowledge.pack.salience, tally.counts.width, 1)[concepts]
    merits = inside * np.log(np.maximum(inside / np.minimum(outside, overall), 1)) * salience
    best = largest_positive(merits, CANDIDATES)
    return concepts[best], merits[best]


def top_words(
    concepts: Array, merits: Array, uses: Array, lexicon: Lexicon, knowledge: Knowledge
) -> list[int]:
    """Telling words that many texts use and that belong together, unlike signatures and codes."""
    vectors = knowledge.vectors.of(concepts)
    others = unit_rows(np.einsum("i,ij->j", merits, vectors) - merits[:, None] * vectors)
    fit = np.where(vectors.any(axis=1), np.einsum("ij,ij->i", vectors, others), _FIT_OF_UNKNOWN)
    terms = [lexicon.terms[concept] for concept in concepts]
    shapes = [_PHRASE if " " in term else _SHORT if len(term) < 3 else 1 for term in terms]
    worth = merits * uses**_USE_POWER * np.maximum(fit, _LEAST_FIT) * shapes
    order = np.argsort(-worth, kind="stable")
    return distinct(concepts[order], lexicon, knowledge, TOP_WORDS)


def is_vague(concepts: Array, merits: Array, knowledge: Knowledge) -> bool:
    """Whether a topic has many faint words that do not go together, as small talk has."""
    if len(concepts) < CANDIDATES or merits.sum() > _FAINT:
        return False
    vectors = knowledge.vectors.of(concepts)
    length = np.linalg.norm(np.einsum("i,ij->j", merits, vectors))
    return bool(length < _SCATTERED * merits[vectors.any(axis=1)].sum())


def distinct(concepts: Array, lexicon: Lexicon, knowledge: Knowledge, count: int) -> list[int]:
    """The first concepts that do not repeat an earlier one."""
    vectors = knowledge.vectors.of(concepts)
    cosines = np.einsum("ik,jk->ij", vectors, vectors)
    terms = [lexicon.terms[concept] for concept in concepts]
    kept: list[int] = []
    for new, term in enumerate(terms):
        if len(kept) == count:
            break
        if not any(says_the_same(term, terms[old], cosines[new, old]) for old in kept):
            kept.append(new)
    return [int(concepts[place]) for place in kept]


def says_the_same(one: str, other: str, cosine: float) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return bool(
        cosine >= _SAME_MEANING
        or (cosine >= _SAME_ROOT and longer.startswith(shorter[:_ROOT_LETTERS]))
        or longer in (shorter + "s", shorter + "es")
    )
