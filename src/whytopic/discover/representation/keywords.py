"""Keyword extraction: a topic's top words."""

import re

import numpy as np

from whytopic.arrays import Array, unit_rows
from whytopic.discover.representation.grammar import stem
from whytopic.discover.representation.profiles import Profile, Profiler
from whytopic.discover.settings import KEYWORDS, NAMING, PHRASES
from whytopic.discover.topic import TOP_WORDS
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.lexicon import Lexicon

_PUNCTUATION = re.compile(r"\W")


def top_terms(profiler: Profiler, profile: Profile) -> list[int]:
    """Salient terms that many texts use and that belong together, unlike signatures and codes.

    There are some to spare, for those that `top_words` joins.
    """
    concepts, scores, vectors = profile.concepts, profile.scores, profile.vectors
    others = unit_rows(scores @ vectors - scores[:, None] * vectors)
    fit = np.einsum("ij,ij->i", vectors, others)
    fit = np.maximum(np.where(vectors.any(axis=1), fit, 2 * KEYWORDS.min_fit), KEYWORDS.min_fit)
    gains = scores * profile.uses(concepts) ** KEYWORDS.frequency_power * fit
    shortlist = concepts[np.argsort(-gains, kind="stable")[: 4 * TOP_WORDS]]
    lengths = np.array([len(term) for term in profiler.lexicon.terms.take(shortlist)])
    is_short = (lengths < 3) & (profile.uses(shortlist) < profile.size / 4)
    ranked = shortlist[np.argsort(is_short, kind="stable")]
    return distinct(ranked, profiler.lexicon, profiler.knowledge, TOP_WORDS + 2)


def top_words(profiler: Profiler, profile: Profile, concepts: list[int]) -> list[str]:
    """Top terms as the texts use them: "visual studio" where its two words seldom stand apart."""
    pairs = profile.collocations
    joined = {
        term: spelling.lower()
        for spelling, terms in zip(pairs.spellings[::-1], pairs.terms[::-1], strict=True)
        if spelling.count(" ") < PHRASES.terms
        for term in terms.tolist()
    }
    spellings = profiler.words(np.array(concepts, int), profile).spellings
    words = [
        joined.get(concept) or _as_written(profiler.lexicon.terms[concept], spelling.lower())
        for concept, spelling in zip(concepts, spellings, strict=True)
    ]
    return list(dict.fromkeys(words))[:TOP_WORDS]


def _as_written(term: str, spelling: str) -> str:
    """The term, but with the texts' own punctuation: they have "a list", and not "a-list"."""
    return spelling if _PUNCTUATION.sub("", term) == _PUNCTUATION.sub("", spelling) else term


def is_vague(profile: Profile) -> bool:
    """Whether a topic has only many low-scoring, unrelated terms, as small talk does."""
    scores, vectors = profile.scores, profile.vectors
    if len(scores) < KEYWORDS.candidates or scores.sum() > KEYWORDS.vague_score:
        return False
    is_rare = profile.uses(profile.concepts[:3]).max() < KEYWORDS.vague_share * profile.size
    length = np.linalg.norm(scores @ vectors)
    return bool(is_rare and length < KEYWORDS.vague_length * scores[vectors.any(axis=1)].sum())


def distinct(concepts: Array, lexicon: Lexicon, knowledge: Knowledge, count: int) -> list[int]:
    """The first concepts that do not repeat an earlier one."""
    vectors = knowledge.vectors.of(concepts)
    cosines, terms = (vectors @ vectors.T).tolist(), lexicon.terms.take(concepts)
    kept: list[int] = []
    for new, term in enumerate(terms):
        if len(kept) == count:
            break
        if not any(are_redundant(term, terms[old], cosines[new][old]) for old in kept):
            kept.append(new)
    return [int(concepts[index]) for index in kept]


def are_redundant(one: str, other: str, cosine: float) -> bool:
    if cosine >= NAMING.synonym_cosine or one[0] != other[0]:
        return cosine >= NAMING.synonym_cosine
    shorter, longer = sorted((one, other), key=len)
    is_derived = cosine >= KEYWORDS.same_stem_cosine and longer.startswith(stem(shorter))
    return is_derived or stem(one) == stem(other)
