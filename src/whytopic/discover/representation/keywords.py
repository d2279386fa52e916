"""Keyword extraction: a topic's top words."""

import numpy as np

from whytopic.arrays import Array, largest_positive, padded, unit_rows
from whytopic.discover.settings import KEYWORDS
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.lexicon import Lexicon


def salient_terms(
    term_counts: TopicTermCounts, index: int, knowledge: Knowledge
) -> tuple[Array, Array]:
    """A topic's terms with the highest pointwise KL divergence from the rest, with their scores."""
    concepts, counts = term_counts.of_topic(index)
    size = term_counts.texts[index]
    inside = counts / max(size, 1)
    outside = (term_counts.totals[concepts] - counts + 0.5) / (term_counts.texts.sum() - size + 1)
    overall = term_counts.totals[concepts] / (term_counts.texts.sum() + 1)
    salience = padded(knowledge.pack.salience, term_counts.counts.width, 1)[concepts]
    scores = inside * np.log(np.maximum(inside / np.minimum(outside, overall), 1)) * salience
    best = largest_positive(scores, KEYWORDS.candidates)
    return concepts[best], scores[best]


def top_words(
    concepts: Array, scores: Array, uses: Array, lexicon: Lexicon, knowledge: Knowledge
) -> list[int]:
    """Salient terms that many texts use and that belong together, unlike signatures and codes."""
    vectors = knowledge.vectors.of(concepts)
    others = unit_rows(np.einsum("i,ij->j", scores, vectors) - scores[:, None] * vectors)
    fit = np.where(
        vectors.any(axis=1), np.einsum("ij,ij->i", vectors, others), KEYWORDS.unknown_cosine
    )
    terms = [lexicon.terms[concept] for concept in concepts]
    shapes = [
        KEYWORDS.phrase_boost if " " in term else KEYWORDS.short_word_boost if len(term) < 3 else 1
        for term in terms
    ]
    gains = scores * uses**KEYWORDS.frequency_power * np.maximum(fit, KEYWORDS.min_cosine) * shapes
    order = np.argsort(-gains, kind="stable")
    return distinct(concepts[order], lexicon, knowledge, KEYWORDS.count)


def is_vague(concepts: Array, scores: Array, knowledge: Knowledge) -> bool:
    """Whether a topic has many faint words that do not go together, as small talk has."""
    if len(concepts) < KEYWORDS.candidates or scores.sum() > KEYWORDS.vague_score:
        return False
    vectors = knowledge.vectors.of(concepts)
    length = np.linalg.norm(np.einsum("i,ij->j", scores, vectors))
    return bool(length < KEYWORDS.vague_length * scores[vectors.any(axis=1)].sum())


def distinct(concepts: Array, lexicon: Lexicon, knowledge: Knowledge, count: int) -> list[int]:
    """The first concepts that do not repeat an earlier one."""
    vectors = knowledge.vectors.of(concepts)
    cosines = np.einsum("ik,jk->ij", vectors, vectors)
    terms = [lexicon.terms[concept] for concept in concepts]
    kept: list[int] = []
    for new, term in enumerate(terms):
        if len(kept) == count:
            break
        if not any(are_redundant(term, terms[old], cosines[new, old]) for old in kept):
            kept.append(new)
    return [int(concepts[index]) for index in kept]


def are_redundant(one: str, other: str, cosine: float) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return bool(
        cosine >= KEYWORDS.synonym_cosine
        or (
            cosine >= KEYWORDS.same_stem_cosine
            and longer.startswith(shorter[: KEYWORDS.stem_letters])
        )
        or longer in (shorter + "s", shorter + "es")
    )
