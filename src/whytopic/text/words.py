"""Split texts into words, each known by its hash and its bytes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, kernel
from whytopic.text.characters import BLOCK, CHARACTERS, CODE_POINTS
from whytopic.text.debris import blank_debris

ZERO, ONE = np.uint64(0), np.uint64(1)


class Words(NamedTuple):
    buffer: Array  # the texts in UTF-8, each followed by a line break
    rows: Array  # text i has the words from rows[i] up to rows[i + 1]
    hashes: Array
    starts: Array
    ends: Array


def split_texts(texts: Sequence[str]) -> Words:
    encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
    offsets = np.zeros(len(encoded) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1, out=offsets[1:])
    buffer = np.frombuffer(bytearray(b"\n").join([*encoded, b""]), np.uint8)
    return split_buffer(buffer, offsets)


def split_buffer(buffer: Array, offsets: Array) -> Words:
    """Split texts that each end in a line break. Their debris is blanked in place."""
    blank_debris(buffer, offsets)
    room = len(buffer) // 2 + 1
    rows, hashes = np.zeros(len(offsets), np.int64), np.empty(room, np.uint64)
    words = Words(buffer, rows, hashes, np.empty(room, np.int32), np.empty(room, np.int32))
    while True:
        unlisted = ~CHARACTERS.listed  # noted first, since other threads list blocks too
        met = np.zeros_like(unlisted)
        _split(words, offsets, CHARACTERS.steps, met)
        missing = np.flatnonzero(met & unlisted)
        if not len(missing):
            return words
        for block in missing.tolist():
            CHARACTERS.list_block(block)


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


@kernel
def _split(words: Words, offsets: Array, steps: Array, blocks_met: Array) -> None:
    buffer, rows, hashes, starts, ends = words
    count = ZERO
    for row in range(len(offsets) - 1):
        index, end = offsets[row], offsets[row + 1]
        start, word = index, ZERO
        while index < end:
            # Word ends are unpredictable, so every byte writes a word and only an end keeps it.
            hashes[count], starts[count], ends[count] = word, start, index
            code_point = np.uint64(buffer[np.uint64(index)])
            if code_point < 0x80:
                index += 1
            else:
                decoded, index = decode(buffer, index, end - 1)
                blocks_met[decoded // BLOCK] = True
                is_lone_accent = word == ZERO and steps[decoded, 0] == ONE
                code_point = np.uint64(0 if is_lone_accent else decoded)
            multiplier = steps[code_point, 0]
            count += np.uint64((multiplier == ZERO) & (word != ZERO))
            word = word * multiplier + steps[code_point, 1]
            start = max(start, index * (multiplier == ZERO))
        rows[row + 1] = count
