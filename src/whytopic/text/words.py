"""Split texts into words, each known by its hash and its bytes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, kernel, no_refcount
from whytopic.text.characters import BLOCK, CHARACTERS, CODE_POINTS, ascii_weights
from whytopic.text.cleaning import blank_debris
from whytopic.text.marks import blank_marks, marked_places

ZERO, ONE = np.uint64(0), np.uint64(1)

_WINDOW = 16
_WEIGHTS = ascii_weights(_WINDOW)


class Words(NamedTuple):
    buffer: Array  # the texts in UTF-8, with their debris blanked, each followed by a line break
    rows: Array  # text i has the words from rows[i] up to rows[i + 1]
    hashes: Array
    starts: Array
    ends: Array


def split_texts(texts: Sequence[str]) -> Words:
    try:
        encoded = list(map(str.encode, texts))  # twice as quick as with an error handler
    except UnicodeEncodeError:
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
    offsets = np.zeros(len(encoded) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1, out=offsets[1:])
    buffer = np.frombuffer(b"\n".join([*encoded, b""]), np.uint8)
    return split_buffer(buffer, offsets)


def split_buffer(buffer: Array, offsets: Array) -> Words:
    """Split texts that each end in a line break."""
    room = len(buffer) // 2 + 1
    rows, hashes = np.zeros(len(offsets), np.int64), np.empty(room, np.uint64)
    starts, ends = np.empty(room, np.int32), np.empty(room, np.int32)
    words = Words(np.empty(len(buffer), np.uint8), rows, hashes, starts, ends)
    met = np.zeros(len(CHARACTERS.listed), np.bool_)
    while not _split(buffer, offsets, words, _WEIGHTS, CHARACTERS.steps, CHARACTERS.listed, met):
        for block in np.flatnonzero(met & ~CHARACTERS.listed).tolist():
            CHARACTERS.list_block(block)
    return words


@kernel
def _split(
    source: Array,
    offsets: Array,
    words: Words,
    weights: Array,
    steps: Array,
    listed: Array,
    blocks_met: Array,
) -> bool:
    """Whether all its characters were listed. Between kernels, threads would queue for the GIL."""
    buffer, unlisted = words.buffer, ~listed  # noted first, since other threads list blocks too
    for index in range(len(source)):
        buffer[index] = source[index]
    marks = blank_marks(len(buffer))  # one array for all three uses stays in the cache
    blank_debris(buffer, offsets, marks)
    _mark_changes(buffer, marks)
    runs = marked_places(marks).reshape(-1, 2)
    _mark_wide(buffer, marks)
    wide = marked_places(marks)
    count = _hash_runs(words, runs, wide, weights, steps, blocks_met)
    words.rows[:] = np.searchsorted(words.starts[:count], offsets)
    return not (blocks_met & unlisted).any()


@inlined
def decode(buffer: Array, index: int, end: int) -> tuple[int, int]:
    """The code point at this place, or 0 where the table has none, and the next one's place."""
    lead = np.int64(buffer[index])
    if lead < 0x80:
        return int(lead), index + 1
    length = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    if index + length > end:
        return 0, index + 1
    code_point = lead & (0x7F >> length)
    for place in range(index + 1, index + length):
        code_point = code_point << 6 | (buffer[place] & 0x3F)
    return int(code_point) if code_point < CODE_POINTS else 0, index + length


@inlined
def _may_be_in_word(byte: np.uint8) -> bool:
    is_letter = np.uint8((byte | 32) - ord("a")) < np.uint8(26)
    is_digit = np.uint8(byte - ord("0")) < np.uint8(10)
    return bool(is_letter | is_digit | (byte == ord("+")) | (byte == ord("#")) | (byte >= 0x80))


@no_refcount
def _mark_changes(buffer: Array, marks: Array) -> None:
    """Mark where each run of such bytes starts, and where it has ended."""
    marks[0] = len(buffer) > 0 and _may_be_in_word(buffer[0])
    for index in range(len(buffer) - 1):
        marks[index + 1] = _may_be_in_word(buffer[index]) != _may_be_in_word(buffer[index + 1])


@no_refcount
def _mark_wide(buffer: Array, marks: Array) -> None:
    for index in range(len(buffer)):
        marks[index] = buffer[index] >> 7
    marks[len(buffer)] = 1  # so that there is always a next one


@no_refcount
def _hash_runs(
    words: Words, runs: Array, wide: Array, weights: Array, steps: Array, blocks_met: Array
) -> int:
    """A short run of ASCII is one word, hashed in one go. `wide` lists the other bytes."""
    buffer, _, hashes, starts, ends = words
    count = next_wide = ZERO
    for run in range(len(runs)):
        start, end = np.int64(runs[run, 0]), np.int64(runs[run, 1])
        if wide[next_wide] < end or end - start > _WINDOW or end < _WINDOW:
            count = _hash_characters(words, count, int(start), int(end), steps, blocks_met)
            while wide[next_wide] < end:
                next_wide += ONE
            continue
        word, length, first = ZERO, np.uint64(end - start), np.uint64(end - _WINDOW)
        for place in range(weights.shape[1]):  # a constant would be unrolled, not vectorised
            word += np.uint64(buffer[first + np.uint64(place)] | 32) * weights[length, place]
        hashes[count], starts[count], ends[count] = word, start, end
        count += ONE
    return int(count)


@no_refcount
def _hash_characters(
    words: Words, count: np.uint64, index: int, end: int, steps: Array, blocks_met: Array
) -> np.uint64:
    """Add the words of a run that may have accents, or characters that part words."""
    start, word = index, ZERO
    while index <= end:
        code_point, after = decode(words.buffer, index, end)
        blocks_met[code_point // BLOCK] = True
        multiplier = steps[code_point, 0]
        is_lone_accent = multiplier == ONE and word == ZERO
        if multiplier == ZERO or is_lone_accent:
            if word != ZERO:
                words.hashes[count], words.starts[count], words.ends[count] = word, start, index
                count += ONE
            start, word = after, ZERO
        else:
            word = word * multiplier + steps[code_point, 1]
        index = after
    return count
