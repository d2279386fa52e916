"""A topic's top words."""

import numpy as np

from whytopic.arrays import Array, largest_positive, padded
from whytopic.discover.tally import Tally
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.lexicon import Lexicon

TOP_WORDS = 10
CANDIDATES = 60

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
