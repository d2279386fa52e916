"""Labels like "rude staff", in which an adjective praises or blames a noun.

Word vectors cannot read them: "polite" is nearer to "rude" than to "friendly", and "staff" is near
to both. So such a label gets a term for each pair of a like adjective and a like noun, and the
sentiment table tells its synonyms from its opposites.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse, largest_positive
from whytopic.classify.semantic.background import common_vectors
from whytopic.classify.semantic.settings import QUALIFIERS
from whytopic.classify.wording import Wording
from whytopic.knowledge.lookup import Knowledge
from whytopic.opinion.clauses import PLAIN
from whytopic.opinion.table import built_in
from whytopic.opinion.terms import BAD, GOOD
from whytopic.text.ngrams import pair_keys
from whytopic.text.tokenizer import Tokenizer

_ADJECTIVE_ENDINGS = ("ed", "en", "ous", "ful", "less", "ive", "able", "ible")


class Qualified(NamedTuple):
    """One subject of a label. The arrays of cosines are over the common terms."""

    label: int
    noun: int
    nouns: Array  # the noun and its closest synonyms
    alike: Array  # with the adjective, for terms of its own polarity
    opposite: Array  # the same, for terms of the other
    is_specific: bool  # "rude" says what it is about, and "bad" does not

    @property
    def adjectives(self) -> Array:
        return largest_positive(self.alike, QUALIFIERS.adjectives)

    @property
    def keys(self) -> Array:
        """Of its pairs, by order ("rude staff", "staff were rude"), adjective and noun."""
        adjectives, nouns = self.adjectives[:, None], self.nouns[None]
        return np.stack([pair_keys(adjectives, nouns), pair_keys(nouns, adjectives)])


def qualified_subjects(wordings: Sequence[Wording], knowledge: Knowledge) -> list[Qualified]:
    """Where several qualify one noun, each adjective speaks only for the nearest."""
    found = [
        qualified
        for label, wording in enumerate(wordings)
        for subject in wording.subjects
        if len(subject.concepts) == 2 and (qualified := _read(label, subject.concepts, knowledge))
    ]
    rivals = (np.max([x.alike for x in found if x.noun == own.noun], axis=0) for own in found)
    return [
        own._replace(alike=own.alike * (own.alike == best))
        for own, best in zip(found, rivals, strict=True)
    ]


def qualifier_weights(
    subjects: Sequence[Qualified], tokenizer: Tokenizer, width: int, weight: float
) -> Sparse:
    """Terms by labels: pairs count for their label, and opposite adjectives against it."""
    total = csr_array((len(tokenizer.lexicon), width))
    for subject in subjects:
        assert tokenizer.ngrams is not None
        keys, cosines = subject.keys, subject.alike[subject.adjectives, None]
        alone = subject.is_specific * np.maximum(subject.alike - QUALIFIERS.synonym_cosine, 0)
        alone -= np.maximum(subject.opposite - QUALIFIERS.synonym_cosine, 0)
        terms = np.append(tokenizer.ngrams.find(keys.ravel()), np.flatnonzero(alone))
        values = np.append(np.broadcast_to(cosines, keys.shape), alone[alone != 0])
        total += csr_array((weight * values, (terms, 0 * terms + subject.label)), total.shape)
    return total


def _read(label: int, concepts: list[int], knowledge: Knowledge) -> Qualified | None:
    terms, (adjective, noun) = knowledge.lexicon.terms, concepts
    if not _is_adjective(terms[adjective], knowledge):
        return None
    polarity = _polarities(knowledge)
    if adjective >= len(polarity) or abs(polarity[adjective]) < QUALIFIERS.min_polarity:
        return None
    vectors = common_vectors(knowledge)
    cosines, to_noun = knowledge.vectors.of(concepts) @ vectors.T
    cosines *= cosines > QUALIFIERS.min_cosine
    synonyms = largest_positive(to_noun - QUALIFIERS.noun_cosine, QUALIFIERS.nouns)
    is_general = cosines[knowledge.lexicon.find_all(["good", "bad"])] > QUALIFIERS.general_cosine
    sides = polarity * polarity[adjective]
    alike, opposite = cosines * (sides > 0), cosines * (sides < 0)
    return Qualified(label, noun, np.union1d(synonyms, noun), alike, opposite, not is_general.any())


def _is_adjective(word: str, knowledge: Knowledge) -> bool:
    """A noun like "safety" names both ends of its scale, so it must not be taken for one."""
    spellings = [f"{word}ness", f"{word.removesuffix('y')}iness"]
    return word.endswith(_ADJECTIVE_ENDINGS) or knowledge.lexicon.find_all(spellings).max() >= 0


@lru_cache(maxsize=2)
def _polarities(knowledge: Knowledge) -> Array:
    """For each common term, its sentiment in log-odds if it praises or blames, and else 0."""
    table, count = built_in(), len(common_vectors(knowledge))
    signs = (table.roles & GOOD > 0).astype(int) - (table.roles & BAD > 0)
    strengths = signs * np.abs(table.weights[:, PLAIN])
    by_term = dict(zip(table.terms, strengths.tolist(), strict=True))
    polarity = [by_term.get(term, 0) for term in knowledge.lexicon.terms.take(np.arange(count))]
    return np.asarray(polarity * knowledge.lexicon.counted[:count].astype(float))
