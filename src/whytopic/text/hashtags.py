"""Hashtag segmentation: "#WorldCupFinal" and "#worldcupfinal" as their words.

The Viterbi algorithm finds the cheapest words, in bits. A lexicon is in order of frequency, so by
Zipf's law a word costs the logarithm of its concept id.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, interpreted_if_small, kernel, no_refcount
from whytopic.text.characters import CHARACTERS
from whytopic.text.cleaning import HASHTAG
from whytopic.text.hashing import MISSING, find
from whytopic.text.multilingual import SALT
from whytopic.text.scanning import (
    empty_mask,
    first_from,
    hash_span,
    is_capital,
    is_digit,
    is_small,
    mask_positions,
)
from whytopic.text.words import ZERO, Words

_MAX_LENGTH = 80  # bytes
_MAX_MARKS = 3  # within a word and at its end, as in "iPhone"
_BITS_A_WORD, _BITS_AN_UNKNOWN_LETTER, _BITS_AGAINST_A_MARK = 3.0, 4.0, 5.0
# Short words hide in any name, so a cut that nothing marks needs a frequent one. By its length:
_RAREST = np.array([0, 10, 200, 5_000, 15_000, 30_000, 60_000])


def hashtag_cuts(words: Words, table: Array, positions: Array, firsts: Array) -> Array:
    """The offsets at which to cut the hashtags that the table lacks.

    `positions` has each text's language, and `firsts` each language's first concept.
    """
    cuts = np.empty(len(words.buffer), np.int32)
    languages = positions, firsts.astype(np.int64)
    return cuts[: _list_cuts(words, languages, table, CHARACTERS.steps, cuts)]


@interpreted_if_small(lambda words, *rest: len(words.buffer))
@kernel
def _list_cuts(
    words: Words, languages: tuple[Array, Array], table: Array, steps: Array, found: Array
) -> int:
    (positions, firsts), buffer, total = languages, words.buffer, words.rows[-1]
    costs, cuts = np.empty(_MAX_LENGTH + 1), np.empty(_MAX_LENGTH + 1, np.int64)
    mask = empty_mask(len(buffer))
    for index in range(len(buffer)):
        mask[index] = buffer[index] == HASHTAG
    count = word = row = 0
    for mark in mask_positions(mask):
        word = first_from(words.starts, word, total, mark)
        if word == total or words.starts[word] != mark + 1:
            continue
        row = first_from(words.rows, row, len(words.rows), word + 1)
        start, end, whole = words.starts[word], words.ends[word], words.hashes[word]
        salt, first = np.uint64(positions[row - 1]) * SALT, firsts[positions[row - 1]]
        is_unknown = max(find(table, whole), find(table, whole + salt)) == MISSING
        if is_unknown and end - start <= _MAX_LENGTH:
            _segment(buffer[start:end], table, salt, first, steps, costs, cuts)
            cut = cuts[0]
            while start + cut < end:
                found[count] = start + cut
                count, cut = count + 1, cuts[cut]
    return count


@no_refcount
def _segment(
    tag: Array, table: Array, salt: np.uint64, first: int, steps: Array, costs: Array, cuts: Array
) -> None:
    """For each offset, the cost of the rest of the tag, and the end of its first word."""
    costs[len(tag)] = 0
    for start in range(len(tag) - 1, -1, -1):
        costs[start], cuts[start] = 1e9, len(tag)
        if tag[start] & 0xC0 == 0x80:
            continue
        word, hashed, marks_passed, starts_at_mark = ZERO, start, 0, _is_marked(tag, start)
        for end in range(start + 1, len(tag) + 1):
            if end < len(tag) and tag[end] & 0xC0 == 0x80:
                continue
            word, hashed = hash_span(tag, hashed, end, steps, word), end
            ends_at_mark = _is_marked(tag, end)
            length, is_marked = end - start, starts_at_mark and ends_at_mark
            cost = costs[end] + _BITS_A_WORD + _BITS_AGAINST_A_MARK * marks_passed
            marks_passed += ends_at_mark
            if marks_passed > _MAX_MARKS:
                break
            if cost >= costs[start]:
                continue
            concept = max(find(table, word + salt) - first, MISSING)
            if concept == MISSING and is_marked:
                cost += _BITS_AN_UNKNOWN_LETTER * (length + 1)
            elif concept != MISSING and is_marked:
                cost += np.log2(concept + 1.0)
            elif 0 <= concept < _RAREST[min(length, len(_RAREST) - 1)]:
                cost += np.log2(concept + 1.0) + _BITS_A_WORD
            else:
                continue
            if cost < costs[start]:
                costs[start], cuts[start] = cost, end


@inlined
def _is_marked(tag: Array, cut: int) -> bool:
    """Whether the writer marked a cut: "World|Cup", "NASA|Launch", "euro|2024", "2024|euros"."""
    if cut == 0 or cut == len(tag):
        return True
    before, after = tag[cut - 1], tag[cut]
    starts_word = cut + 1 < len(tag) and is_small(tag[cut + 1])
    if is_digit(before) != is_digit(after):
        return is_digit(after) or starts_word
    return is_capital(after) and (starts_word or not is_capital(before))
