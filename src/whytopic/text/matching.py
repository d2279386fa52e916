"""Lexicon matching: the longest phrase first, then the single word, then a typo correction.

A phrase is keyed by the concepts of its words, so it matches in any of their inflections.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, interpreted_if_small, kernel, no_refcount, prefetch
from whytopic.text import hashing, typos
from whytopic.text.acronyms import read_acronyms
from whytopic.text.characters import CHARACTERS
from whytopic.text.hashing import (
    BLOCK,
    MISSING,
    empty_table,
    expect,
    find,
    find_many,
    put,
    table_of,
)
from whytopic.text.scanning import decode, hash_span, is_among, is_digit
from whytopic.text.words import ONE, ZERO, Words, split_texts

_PREFIX = hashing.MAX_CONCEPTS  # the value of words that start a phrase without being one
CONTINUATION = -2  # a later word of a phrase
_AHEAD = 8  # candidates
_SPREAD = np.uint64(0xD1342543DE82EF95)
_SPACES = np.array([0x85, 0xA0, 0x2009, 0x202F])
_JOINERS = np.array([ord(character) for character in "-_'.\u2010\u2011\u2018\u2019\u02bc\u00b4`"])


class MatchIndex(NamedTuple):
    words: Array
    phrases: Array
    prefixes: Array  # a Bloom filter on the keys of `phrases`, which saves most look-ups
    typos: Array
    shortest_typo: int
    acronyms: Array
    articles: Array  # the hashes of the words that are passed over within a phrase
    joins_hyphens: bool


class Tokens(NamedTuple):
    words: Words
    concepts: Array  # MISSING for an unknown word
    guessed: Array


def build_index(
    spellings: Words,
    concepts: Array,
    phrases: bool,
    typo_targets: int,
    shortest_typo: int,
    acronyms: Array,
    articles: Sequence[str],
    read: Callable[[MatchIndex, Words], Tokens],
) -> MatchIndex:
    """Index one spelling a row. Where two rows hash the same, the earlier one wins.

    `read` gives the concepts of the words of phrases, as it will in texts.
    """
    lengths = np.diff(spellings.rows) * (concepts != MISSING)
    single, several = np.flatnonzero(lengths == 1), np.flatnonzero((lengths > 1) & phrases)
    guessed = single[concepts[single] < typo_targets]
    words = table_of(spellings.hashes[spellings.rows[single]], concepts[single])
    hashes = split_texts(articles).hashes[: len(articles)]
    index = MatchIndex(
        words=words,
        phrases=empty_table(int((lengths[several] - 1).sum())),
        prefixes=np.zeros(1 << (len(several) // 4).bit_length(), np.uint64),
        typos=typos.typo_table(
            spellings, spellings.rows[guessed], concepts[guessed], shortest_typo
        ),
        shortest_typo=shortest_typo,
        acronyms=acronyms,
        articles=hashes,
        joins_hyphens=phrases,
    )
    _index_phrases(index, read(index, spellings), several, concepts)
    return index


def match(index: MatchIndex, tokens: Tokens) -> Tokens:
    """Find phrases and typos. A phrase's first word gets its concept, the rest CONTINUATION."""
    _join_phrases(index, tokens, CHARACTERS.steps)
    typos.correct(index.typos, tokens.words, index.shortest_typo, CHARACTERS.steps, *tokens[1:])
    return tokens


def look_up(index: MatchIndex, words: Words) -> Tokens:
    """Each word's concept, taken on its own."""
    count = words.rows[-1]
    tokens = Tokens(words, np.empty(count, np.int32), np.zeros(count, np.bool_))
    find_many(index.words, words.hashes, tokens.concepts)
    read_acronyms(index.acronyms, words, tokens.concepts)
    return tokens


def compacted(tokens: Tokens) -> Tokens:
    """Drop the CONTINUATION tokens, in place."""
    _drop_continuations(tokens)
    words, count = tokens.words, tokens.words.rows[-1]
    words = Words(words.buffer, words.rows, *(column[:count] for column in words[2:]))
    return Tokens(words, tokens.concepts[:count], tokens.guessed[:count])


@inlined
def _token_key(concept: int, word: np.uint64) -> np.uint64:
    """A word's key within a phrase: its concept if it has one, and else its hash."""
    signed = np.int64(concept)
    return np.uint64(signed + 1) | (word & np.uint64(signed >> 63))


@inlined
def _extend(key: np.uint64, token_key: np.uint64) -> np.uint64:
    return (key + token_key) * _SPREAD


@inlined
def _bloom(prefixes: Array, key: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The slot and the two bits of a key in a Bloom filter."""
    bits = ONE << (key >> np.uint64(58)) | ONE << (key >> np.uint64(52) & np.uint64(63))
    return (key >> np.uint64(34)) & np.uint64(len(prefixes) - 1), bits


@no_refcount
def _index_phrases(index: MatchIndex, tokens: Tokens, rows: Array, concepts: Array) -> None:
    spellings = tokens.words
    for row in rows:
        first, end = spellings.rows[row], spellings.rows[row + 1]
        key = symbols = ZERO
        for word in range(first, end):
            if first < word < end - 1 and is_among(spellings.hashes[word], index.articles):
                continue
            key = _extend(key, _token_key(tokens.concepts[word], spellings.hashes[word]))
            if word == first:
                for article in index.articles:  # so that "kick the" is a candidate
                    second = _token_key(find(index.words, article), article)
                    slot, bits = _bloom(index.prefixes, _extend(key, second))
                    index.prefixes[slot] |= bits
                continue
            slot, bits = _bloom(index.prefixes, key)
            index.prefixes[slot] |= bits
            symbols += _symbol_before(spellings, word)
            known = find(index.phrases, key + symbols)
            if known == MISSING or known == _PREFIX:  # noqa: SIM109
                put(index.phrases, key + symbols, concepts[row] if word == end - 1 else _PREFIX)


@inlined
def _symbol_before(words: Words, word: int) -> np.uint64:
    """The sign that joins initials, as in "AT&T" and "I/O", or 0. It is part of a phrase's key."""
    start, sign = words.starts[word], words.buffer[words.ends[word - 1]]
    longest = 2 * (sign == ord("&")) + (sign == ord("/"))
    is_initial = start == words.ends[word - 1] + 1 and words.ends[word] == start + 1
    fits = words.ends[word - 1] - words.starts[word - 1] <= longest
    return np.uint64(sign) if is_initial and fits else ZERO


@no_refcount
def _are_joined(buffer: Array, start: int, end: int) -> bool:
    """Whether a gap between words is only white space, or one hyphen, dot or apostrophe."""
    if buffer[end - 1] == ord("(") and is_digit(buffer[start - 1]):  # "401(k)"
        end -= 1
    if start == end:
        return True
    code_point, after = decode(buffer, start, end)
    for joiner in _JOINERS:
        if code_point == joiner:
            return after == end
    while start < end:
        code_point, start = decode(buffer, start, end)
        is_space = code_point == 32 or 9 <= code_point <= 13
        for space in _SPACES:
            is_space |= code_point == space
        if not is_space:
            return False
    return True


@inlined
def _longest_phrase(index: MatchIndex, tokens: Tokens, first: int, end: int) -> tuple[int, int]:
    """The phrase that starts at a word, and its last word."""
    words = tokens.words
    found, last, symbols = MISSING, first, ZERO
    key = _extend(ZERO, _token_key(tokens.concepts[first], words.hashes[first]))
    for word in range(first + 1, end):
        longer = _extend(key, _token_key(tokens.concepts[word], words.hashes[word]))
        slot, bits = _bloom(index.prefixes, longer)
        symbol = _symbol_before(words, word)
        symbols += symbol
        is_likely = index.prefixes[slot] & bits == bits
        concept = find(index.phrases, longer + symbols) if is_likely else MISSING
        is_article = is_among(words.hashes[word], index.articles)
        if concept == MISSING and not is_article:
            break
        key = key if is_article else longer
        gap = int(words.ends[word - 1]), int(words.starts[word])
        is_space = gap[1] == gap[0] + 1 and words.buffer[gap[0]] == ord(" ")
        if not (is_space or symbol or _are_joined(words.buffer, gap[0], gap[1])):
            break
        if concept != MISSING and concept != _PREFIX:
            found, last = concept, word
    return found, last


@inlined
def _dehyphenated(table: Array, words: Words, first: int, steps: Array) -> int:
    """The concept of two words written as one: "anti-virus" as "antivirus"."""
    start, end = int(words.starts[first + 1]), int(words.ends[first + 1])
    return find(table, hash_span(words.buffer, start, end, steps, words.hashes[first]))


@interpreted_if_small(lambda _, tokens, *rest: len(tokens.concepts))
@kernel
def _join_phrases(index: MatchIndex, tokens: Tokens, steps: Array) -> None:
    keys, firsts = np.empty(BLOCK + 1, np.uint64), np.empty(len(tokens.concepts), np.uint32)
    count = 0
    for start in range(0, len(tokens.concepts) - 1, BLOCK):
        count += _list_candidates(index, tokens, start, keys, firsts[count:])
    _join_candidates(index, tokens, steps, firsts[:count])


@no_refcount
def _list_candidates(
    index: MatchIndex, tokens: Tokens, start: int, keys: Array, firsts: Array
) -> int:
    """List, without a branch, the few words of a block that may start a phrase."""
    end = min(start + BLOCK + 1, len(tokens.concepts))
    concepts, hashes = tokens.concepts[start:end], tokens.words.hashes[start:end]
    buffer, ends, count = tokens.words.buffer, tokens.words.ends[start:end], ZERO
    for word in range(len(concepts) - 1):
        keys[word] = _pair_key(concepts, hashes, word)
    for word in range(len(concepts) - 1):
        prefetch(index.prefixes, _bloom(index.prefixes, keys[word])[0])
    for word in range(len(concepts) - 1):
        slot, bits = _bloom(index.prefixes, keys[word])
        firsts[count] = start + word
        is_hyphenated = buffer[np.uint32(ends[word])] == ord("-")
        count += np.uint64((index.prefixes[slot] & bits == bits) | is_hyphenated)
    return int(count)


@inlined
def _pair_key(concepts: Array, hashes: Array, first: int) -> np.uint64:
    key = _extend(ZERO, _token_key(concepts[first], hashes[first]))
    return _extend(key, _token_key(concepts[first + 1], hashes[first + 1]))


@no_refcount
def _join_candidates(index: MatchIndex, tokens: Tokens, steps: Array, firsts: Array) -> None:
    buffer, rows, hashes, starts, ends = tokens.words
    concepts, row = tokens.concepts, 1
    for candidate in range(len(firsts)):
        coming = firsts[min(candidate + _AHEAD, len(firsts) - 1)]
        expect(index.phrases, _pair_key(concepts, hashes, coming))
        word = int(np.int64(firsts[candidate]))
        if concepts[word] == CONTINUATION:
            continue
        while rows[row] <= word:
            row += 1
        concept, last = _longest_phrase(index, tokens, word, rows[row])
        if (
            concept == MISSING
            and index.joins_hyphens
            and buffer[ends[word]] == ord("-")
            and word + 1 < rows[row]
            and starts[word + 1] == ends[word] + 1
        ):
            concept, last = _dehyphenated(index.words, tokens.words, word, steps), word + 1
        if concept != MISSING:
            is_bracketed = buffer[starts[last] - 1] == ord("(") and buffer[ends[last]] == ord(")")
            concepts[word], ends[word] = concept, ends[last] + is_bracketed
            for later in range(word + 1, last + 1):
                concepts[later] = CONTINUATION


@interpreted_if_small(lambda tokens: len(tokens.concepts))
@no_refcount
def _drop_continuations(tokens: Tokens) -> None:
    _, rows, hashes, starts, ends = tokens.words
    concepts, guessed = tokens.concepts, tokens.guessed
    count = word = ZERO
    for row in range(1, len(rows)):
        while word < np.uint64(rows[row]):
            concepts[count], guessed[count] = concepts[word], guessed[word]
            hashes[count], starts[count], ends[count] = hashes[word], starts[word], ends[word]
            count += np.uint64(concepts[word] != CONTINUATION)
            word += ONE
        rows[row] = count
