"""Keyphrase extraction: the runs of words that mark a topic's texts, as those texts spell them.

A phrase is a bag of one to three terms that follow each other in a clause. "Transfer is pending"
and "pending transfers" are one phrase, and "transfer is not pending" is another.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from whytopic.arrays import Array, SparseRows, Strings
from whytopic.discover.representation.grammar import FORMS_OF_BE, NEGATIONS, has_object
from whytopic.discover.settings import PHRASES
from whytopic.explanation.term_counts import PhraseCounts
from whytopic.text import ngrams
from whytopic.text.cleaning import as_written
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import SILENT, Lexicon
from whytopic.text.matching import Tokens
from whytopic.text.tokenizer import Tokenizer

ANY_NEGATION = 0  # the key under which the texts with a negation are counted


class _Occurrences(NamedTuple):
    keys: Array
    firsts: Array  # tokens
    lasts: Array
    is_cut: Array  # it is part of a longer phrase


def count_phrases(
    tokenizer: Tokenizer, texts: list[str], indices: Array, topics: int
) -> PhraseCounts:
    """Each topic's most distinctive phrases, from the openings of an even sample of its texts.

    `indices` has each text's topic, or -1 for none.
    """
    rows = _even_sample(indices)
    tokens = tokenizer.tokens([_opening(texts[row]) for row in rows.tolist()])
    gaps, topic_of = ngrams.gaps(tokens), indices[rows]
    found = _occurrences(tokens, gaps, tokenizer.lexicon)
    keys, phrases = np.unique(found.keys, return_inverse=True)
    text_of = np.searchsorted(tokens.words.rows, found.firsts, side="right") - 1
    has = csr_array((np.ones(len(phrases), bool), (text_of, phrases)), (len(rows), len(keys)))
    sizes = np.bincount(indices[indices >= 0], minlength=topics)
    weights = (sizes / np.maximum(np.bincount(topic_of, minlength=topics), 1))[topic_of]
    members = csr_array((weights, (topic_of, np.arange(len(rows)))), (topics, len(rows)))
    counts = members @ has
    is_word = np.zeros(len(keys), bool)
    is_word[phrases[found.firsts == found.lasts]] = True
    # Drop phrases that only one text has, so that a saved model quotes no single text.
    is_shared = np.bincount(has.indices, minlength=len(keys)) >= PHRASES.min_texts
    # Drop fragments: "pulled muscle in lower", "employee strained", "days trial".
    is_shared &= 2 * np.bincount(phrases, found.is_cut, len(keys)) <= np.bincount(phrases)
    kept = np.union1d(
        _most_distinctive(counts, sizes, is_shared & is_word),
        _most_distinctive(counts, sizes, is_shared & ~is_word),
    )
    speller = _Speller(tokens, gaps, found)
    spellings = ["not", *map(speller.usual, _samples(phrases, kept))]
    before = np.append(0, np.cumsum(_is_negation(tokens, tokenizer.lexicon)))[tokens.words.rows]
    counts = hstack([csr_array(members @ (np.diff(before)[:, None] > 0)), counts[:, kept]], "csr")
    keys = np.append(np.uint64(ANY_NEGATION), keys[kept])
    return PhraseCounts(keys, Strings.of(spellings), SparseRows.of(counts))


def _even_sample(indices: Array) -> Array:
    rows = np.random.default_rng(0).permutation(np.flatnonzero(indices >= 0))
    rows = rows[np.argsort(indices[rows], kind="stable")]
    return rows[_ranks(indices[rows]) < PHRASES.texts]


def _ranks(groups: Array) -> Array:
    """Each item's place within its group, where the groups are sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _opening(text: str) -> str:
    if len(text) <= PHRASES.characters:
        return text
    return text[: PHRASES.characters].rsplit(" ", 1)[0]


def _occurrences(tokens: Tokens, gaps: Array, lexicon: Lexicon) -> _Occurrences:
    def is_any(*words: str) -> Array:
        return np.asarray(np.isin(concepts, lexicon.find_all(words)) & (concepts != MISSING))

    concepts = tokens.concepts
    is_term = (lexicon.counted[concepts] > 0) & ~tokens.guessed
    is_number = tokens.words.buffer[tokens.words.starts] <= ord("9")
    is_function_word = (lexicon.roles[concepts] == SILENT) & (concepts != MISSING) & ~is_number
    is_negation = is_any(*NEGATIONS) & is_function_word
    at = np.flatnonzero(is_term | is_negation)
    is_break = (gaps != ngrams.SPACE) | ~(is_term | is_function_word)
    clauses = np.cumsum(is_break)[at]
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(phrase_keys(concepts[at]))])
    parts, goes_on = [], np.append(is_term & ~is_break, False)[at + 1]
    is_measure = is_number | is_any("how")
    is_measured = (np.append(False, is_measure[:-1]) & (gaps == ngrams.SPACE))[at]
    buffer, ends = tokens.words.buffer, tokens.words.ends[at]
    is_past = (buffer[ends - 2] == ord("e")) & (buffer[ends - 1] == ord("d"))
    is_gerund = (buffer[ends - 2] == ord("n")) & (buffer[ends - 1] == ord("g"))
    is_joined = np.append(is_function_word & ~is_break, False)[at + 1]
    # "Copy of proof" goes on with "of", and "think my card" with "is".
    goes_on |= is_joined & np.append(is_any("of", *FORMS_OF_BE), False)[at + 1]
    # "Film directed" goes on with "by".
    goes_on |= is_joined & (is_past | is_gerund)
    for length in range(1, PHRASES.terms + 1):
        first = np.arange(len(at) - length + 1)
        last = first + length - 1
        is_whole = (clauses[first] == clauses[last]) & (at[last] - at[first] < PHRASES.tokens)
        is_whole &= is_term[at[first]] | (at[last] - at[first] < length)  # not "hasn't my cash"
        first, last = (side[is_whole & is_term[at[last]]] for side in (first, last))
        is_clause = (at[last] - at[first] >= length) | is_negation[at[first]] | is_past[last]
        is_clause |= is_past[first + 1] if length > 2 else False
        is_cut = (goes_on[last] & is_clause | is_measured[first]) & (length > 1)
        parts.append((sums[last + 1] - sums[first], at[first], at[last], is_cut))
    return _Occurrences(*map(np.concatenate, zip(*parts, strict=True)))


def _is_negation(tokens: Tokens, lexicon: Lexicon) -> Array:
    is_listed: Array = np.isin(tokens.concepts, lexicon.find_all(NEGATIONS))
    return np.asarray(is_listed & (tokens.concepts != MISSING))


def phrase_keys(concepts: Array) -> Array:
    """The key of each term on its own. A longer phrase's is the sum of its terms' keys."""
    mixed = (concepts.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray((mixed ^ mixed >> np.uint64(31)) * np.uint64(0xD1342543DE82EF95))


def _most_distinctive(counts: csr_array, sizes: Array, is_wanted: Array) -> Array:
    """The phrases with the highest pointwise KL divergence in any topic."""
    entries, totals = counts.tocoo(), counts.sum(axis=0)
    topics, phrases, uses = (x[is_wanted[entries.col]] for x in (*entries.coords, entries.data))
    outside = (totals[phrases] - uses + 0.5) / (sizes.sum() - sizes[topics] + 1)
    order = np.lexsort((-uses * np.log1p(uses / sizes[topics] / outside), topics))
    return np.asarray(phrases[order][_ranks(topics[order]) < PHRASES.kept])


def _samples(phrases: Array, kept: Array) -> list[Array]:
    """For each kept phrase, some of its occurrences, spread evenly over them all."""
    at = np.flatnonzero(np.isin(phrases, kept))
    at = at[np.argsort(phrases[at], kind="stable")]
    groups = np.split(at, np.searchsorted(phrases[at], kept))[1:]
    return [group[:: len(group) // PHRASES.spellings + 1] for group in groups]


class _Speller:
    """Truecasing by frequency: how the texts usually write a run of tokens."""

    def __init__(self, tokens: Tokens, gaps: Array, found: _Occurrences) -> None:
        words, firsts, lasts = tokens.words, found.firsts, found.lasts
        self._buffer = words.buffer.tobytes()
        self._spans = np.column_stack([words.starts[firsts], words.ends[lasts]])
        initials, opens = words.buffer[words.starts], gaps == ngrams.SENTENCE_END
        is_capital = np.append((initials >= ord("A")) & (initials <= ord("Z")) & ~opens, False)
        # Down-weight capitals in headlines and longer names; ignore them at a sentence's start.
        self._doubts = np.maximum(is_capital[firsts - 1] | is_capital[lasts + 1], 2 * opens[firsts])

    def usual(self, occurrences: Array) -> str:
        spans = self._spans[occurrences].tolist()
        written = [as_written(self._buffer[start:end]) for start, end in spans]
        [(form, _)] = Counter(spelling.lower() for spelling in written).most_common(1)
        rows = zip(self._doubts[occurrences].tolist(), written, strict=True)
        cased = Counter((doubt, spelling) for doubt, spelling in rows if spelling.lower() == form)
        doubt, best = min(cased, key=lambda pair: (pair[0], -cased[pair]))
        longest = max(best.split(), key=len)
        is_shouted = doubt and longest.isupper() and len(longest) > PHRASES.acronym_letters
        is_heading = best.istitle() and has_object(best)
        is_opening = doubt == 2 and best == best.capitalize()
        return form if is_shouted or is_heading or is_opening else best
