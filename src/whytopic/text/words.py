"""Word splitting: texts to the byte span and the 64-bit hash of each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, padded
from whytopic.compiled import inlined, kernel, no_refcount
from whytopic.text.characters import BLOCK, CHARACTERS, ascii_weights
from whytopic.text.cleaning import without_markup
from whytopic.text.corpus import PackedTexts
from whytopic.text.mojibake import repaired
from whytopic.text.scanning import (
    decode,
    empty_mask,
    first_from,
    hash_span,
    is_unspaced,
    mask_positions,
)

ZERO, ONE = np.uint64(0), np.uint64(1)

_WINDOW = 16
_WEIGHTS = ascii_weights(_WINDOW)


class Words(NamedTuple):
    buffer: Array  # the texts in UTF-8, with their markup blanked, each followed by a line break
    rows: Array  # text i has the words from rows[i] up to rows[i + 1]
    hashes: Array
    starts: Array
    ends: Array


def split_texts(texts: Sequence[str], cleans_exports: bool = True) -> Words:
    """With `cleans_exports`, debris is blanked and mojibake is repaired."""
    packed = PackedTexts.of(texts)
    words, seen = _split_buffer(packed.buffer, packed.offsets, cleans_exports)
    if (
        cleans_exports
        and seen[1:].any()
        and (buffer := repaired(packed.buffer)) is not packed.buffer
    ):
        return split_buffer(buffer, packed.offsets)
    return words


def split_buffer(buffer: Array, offsets: Array, cleans_exports: bool = True) -> Words:
    """Split texts that each end in a line break."""
    return _split_buffer(buffer, offsets, cleans_exports)[0]


def _split_buffer(buffer: Array, offsets: Array, with_debris: bool) -> tuple[Words, Array]:
    """The words, and whether they have a character of each Unicode block."""
    capacity = len(buffer) // 2 + 1
    rows, hashes = np.zeros(len(offsets), np.int64), np.empty(capacity, np.uint64)
    starts, ends = np.empty(capacity, np.int32), np.empty(capacity, np.int32)
    words = Words(without_markup(buffer, offsets, with_debris), rows, hashes, starts, ends)
    seen = np.zeros(len(CHARACTERS.loaded), np.bool_)
    while True:
        unloaded = ~CHARACTERS.loaded  # noted first, since other threads load blocks too
        if _split(words, offsets, _WEIGHTS, CHARACTERS.steps, unloaded, seen):
            return words, seen
        for block in np.flatnonzero(seen & ~CHARACTERS.loaded).tolist():
            CHARACTERS.load_block(block)


def cut_words(words: Words, cuts: Array) -> Words:
    """Cut words at ascending offsets that each lie inside one. Their arrays are overwritten."""
    if len(cuts):
        if (size := words.rows[-1] + len(cuts)) > len(words.hashes):
            words = Words(words.buffer, words.rows, *(padded(part, size) for part in words[2:]))
        cuts = cuts.astype(np.int32)
        owners = words.starts[: words.rows[-1]].searchsorted(cuts) - 1
        _cut(words, cuts, owners, CHARACTERS.steps)
        words.rows[:] += owners.searchsorted(words.rows)
    return words


@no_refcount
def _cut(words: Words, cuts: Array, owners: Array, steps: Array) -> None:
    buffer, rows, hashes, starts, ends = words
    last = rows[-1] - 1
    for cut in range(len(cuts) - 1, -1, -1):
        word, shift = owners[cut], cut + 1
        for later in range(last, word, -1):
            source, target = np.uint32(later), np.uint32(later + shift)
            hashes[target], starts[target], ends[target] = (
                hashes[source],
                starts[source],
                ends[source],
            )
        start, middle, end = int(starts[word]), int(cuts[cut]), int(ends[word])
        hashes[word + shift] = hash_span(buffer, middle, end, steps, ZERO)
        starts[word + shift], ends[word + shift], ends[word], last = middle, end, middle, word
        if cut == 0 or owners[cut - 1] != word:
            hashes[word] = hash_span(buffer, start, middle, steps, ZERO)


@kernel
def _split(
    words: Words, offsets: Array, weights: Array, steps: Array, unloaded: Array, seen: Array
) -> bool:
    """Split and hash the words' buffer. False if a Unicode block was not yet loaded."""
    buffer = words.buffer
    mask = empty_mask(len(buffer))  # one array for both uses stays in the cache
    _mark_boundaries(buffer, mask)
    runs = mask_positions(mask).reshape(-1, 2)
    _mark_non_ascii(buffer, mask)
    non_ascii = mask_positions(mask)
    count = _hash_runs(words, runs, non_ascii, weights, steps, seen)
    word = 0
    for row in range(len(offsets)):
        word = words.rows[row] = first_from(words.starts, word, count, offsets[row])
    is_whole = True
    for block in range(len(seen)):
        is_whole &= not (seen[block] & unloaded[block])
    return is_whole


@inlined
def _may_be_in_word(byte: np.uint8) -> bool:
    is_letter = np.uint8((byte | 32) - ord("a")) < np.uint8(26)
    is_digit = np.uint8(byte - ord("0")) < np.uint8(10)
    return bool(is_letter | is_digit | (byte == ord("+")) | (byte == ord("#")) | (byte >= 0x80))


@no_refcount
def _mark_boundaries(buffer: Array, mask: Array) -> None:
    """Mark the start and the end of each run of word bytes."""
    mask[0] = len(buffer) > 0 and _may_be_in_word(buffer[0])
    for index in range(len(buffer) - 1):
        mask[index + 1] = _may_be_in_word(buffer[index]) != _may_be_in_word(buffer[index + 1])


@no_refcount
def _mark_non_ascii(buffer: Array, mask: Array) -> None:
    for index in range(len(buffer)):
        mask[index] = buffer[index] >> 7
    mask[len(buffer)] = 1  # so that there is always a next one


@no_refcount
def _hash_runs(
    words: Words,
    runs: Array,
    non_ascii: Array,
    weights: Array,
    steps: Array,
    seen: Array,
) -> int:
    """Hash the runs of word bytes. A short ASCII run is one word, and is hashed with SIMD."""
    buffer, _, hashes, starts, ends = words
    count = next_non_ascii = ZERO
    for run in range(len(runs)):
        start, end = np.int64(runs[run, 0]), np.int64(runs[run, 1])
        if non_ascii[next_non_ascii] < end or end - start > _WINDOW or end < _WINDOW:
            count = _hash_characters(words, count, int(start), int(end), steps, seen)
            while non_ascii[next_non_ascii] < end:
                next_non_ascii += ONE
            continue
        word, length, first = ZERO, np.uint64(end - start), np.uint64(end - _WINDOW)
        for position in range(weights.shape[1]):  # a constant would be unrolled, not vectorised
            word += np.uint64(buffer[first + np.uint64(position)] | 32) * weights[length, position]
        hashes[count], starts[count], ends[count] = word, start, end
        count += ONE
    return int(count)


@no_refcount
def _hash_characters(
    words: Words, count: np.uint64, index: int, end: int, steps: Array, seen: Array
) -> np.uint64:
    """Add the words of a run that may have accents, or word separators."""
    start, word, was_unspaced = index, ZERO, False
    while index <= end:
        code_point, after = decode(words.buffer, index, end)
        seen[code_point // BLOCK] = True
        multiplier = steps[code_point, 0]
        is_lone_accent = multiplier == ONE and word == ZERO
        ends_word = multiplier == ZERO or is_lone_accent
        changes_script = multiplier > ONE and is_unspaced(code_point) != was_unspaced
        was_unspaced ^= changes_script
        if ends_word or changes_script:
            if word != ZERO:
                words.hashes[count], words.starts[count], words.ends[count] = word, start, index
                count += ONE
            start, word = after if ends_word else index, ZERO
        if not ends_word:
            word = word * multiplier + steps[code_point, 1]
        index = after
    return count
