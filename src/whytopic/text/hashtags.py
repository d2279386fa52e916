"""Hashtag segmentation: "#WorldCupFinal" and "#worldcupfinal" as their words.

The Viterbi algorithm finds the cheapest words, in bits. A lexicon is in order of frequency, so by
Zipf's law a word costs the logarithm of its concept id.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import kernel, no_refcount
from whytopic.text.characters import CHARACTERS
from whytopic.text.cleaning import HASHTAG
from whytopic.text.hashing import MISSING, find
from whytopic.text.scanning import hash_span, is_capital, is_digit, is_small
from whytopic.text.words import ZERO, Words

_MAX_LENGTH = 80  # bytes
_BITS_A_WORD, _BITS_AN_UNKNOWN_LETTER, _BITS_AGAINST_A_MARK = 3.0, 4.0, 5.0
# Short words hide in any name, so a cut that nothing marks needs a frequent one. By its length:
_RAREST = np.array([0, 10, 200, 5_000, 15_000, 30_000, 60_000])


def split_hashtags(words: Words, table: Array) -> Words:
    """The words, with each hashtag that the table lacks replaced by its parts."""
    marks = np.flatnonzero(words.buffer == HASHTAG)
    if not len(marks):
        return words
    capacity = words.rows[-1] + min(len(marks) * _MAX_LENGTH, len(words.buffer))
    columns = (np.empty(capacity, column.dtype) for column in words[2:])
    split = Words(words.buffer, np.zeros_like(words.rows), *columns)
    _split_hashtags(words, table, CHARACTERS.steps, split)
    return split


@kernel
def _split_hashtags(words: Words, table: Array, steps: Array, split: Words) -> None:
    costs, cuts = np.empty(_MAX_LENGTH + 1), np.empty(_MAX_LENGTH + 1, np.int64)
    _copy_or_segment(words, table, steps, costs, cuts, split)


@no_refcount
def _copy_or_segment(
    words: Words, table: Array, steps: Array, costs: Array, cuts: Array, split: Words
) -> None:
    buffer, count = words.buffer, 0
    for row in range(1, len(words.rows)):
        for word in range(words.rows[row - 1], words.rows[row]):
            start, end, whole = int(words.starts[word]), int(words.ends[word]), words.hashes[word]
            is_tag = buffer[start - 1] == HASHTAG and end - start <= _MAX_LENGTH
            if not is_tag or find(table, whole) != MISSING:
                split.hashes[count], split.starts[count], split.ends[count] = whole, start, end
                count += 1
                continue
            _segment(buffer[start:end], table, steps, costs, cuts)
            first = start
            while first < end:
                last = start + cuts[first - start]
                split.hashes[count] = hash_span(buffer, first, last, steps, ZERO)
                split.starts[count], split.ends[count] = first, last
                count, first = count + 1, last
        split.rows[row] = count


@no_refcount
def _segment(tag: Array, table: Array, steps: Array, costs: Array, cuts: Array) -> None:
    """For each offset, the cost of the rest of the tag, and the end of its first word."""
    costs[len(tag)] = 0
    for start in range(len(tag) - 1, -1, -1):
        costs[start], cuts[start] = 1e9, len(tag)
        if tag[start] & 0xC0 == 0x80:
            continue
        word, hashed, marks_passed = ZERO, start, 0
        for end in range(start + 1, len(tag) + 1):
            if end < len(tag) and tag[end] & 0xC0 == 0x80:
                continue
            word, hashed = hash_span(tag, hashed, end, steps, word), end
            concept, length = find(table, word), end - start
            is_marked = _is_marked(tag, start) and _is_marked(tag, end)
            cost = costs[end] + _BITS_A_WORD + _BITS_AGAINST_A_MARK * marks_passed
            marks_passed += _is_marked(tag, end)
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


@no_refcount
def _is_marked(tag: Array, cut: int) -> bool:
    """Whether the writer marked a cut: "World|Cup", "NASA|Launch", "euro|2024", "2024|euros"."""
    if cut == 0 or cut == len(tag):
        return True
    before, after = tag[cut - 1], tag[cut]
    starts_word = cut + 1 < len(tag) and is_small(tag[cut + 1])
    if is_digit(before) != is_digit(after):
        return is_digit(after) or starts_word
    return is_capital(after) and (starts_word or not is_capital(before))
