"""Byte scanning: the small kernels that cleaning, splitting and matching share."""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, kernel, no_refcount
from whytopic.text.characters import CODE_POINTS

MAX_NAME_LENGTH = 8

_STRIDE = 16
_GATHER = np.uint64(0x0102040810204080)  # multiplying by it packs eight flags into the top byte
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_BIT_POSITIONS = np.argsort(1 - _BITS, kind="stable").astype(np.int32)  # of each pattern's set bits
_COUNTS = _BITS.sum(axis=1, dtype=np.uint64)


def byte_set(characters: str) -> Array:
    return np.isin(np.arange(256), list(characters.encode()))


def code_of(name: str) -> int:
    """A short name as one number, as `name_code` reads it."""
    return int.from_bytes(name.encode(), "big")


_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
LETTER = byte_set(_LETTERS)
ALPHANUMERIC = byte_set(_LETTERS + "0123456789")
IN_WORD = ALPHANUMERIC | (np.arange(256) >= 128)


@kernel
def empty_mask(size: int) -> Array:
    """A zero mask of more than `size` bytes, in whole groups of eight."""
    return np.zeros(size // 8 * 8 + 8, np.uint8)


@kernel
def mask_positions(mask: Array) -> Array:
    """`np.flatnonzero`, eight bytes at a time; Numba's own branches on each."""
    positions = np.empty(len(mask) + 8, np.int32)
    return positions[: list_positions(mask.view(np.uint64), positions)]


@no_refcount
def list_positions(groups: Array, positions: Array) -> int:
    count = np.uint64(0)
    for group in range(len(groups)):
        if groups[group]:
            pattern = groups[group] * _GATHER >> np.uint64(56)
            for slot in range(4):
                positions[count + np.uint64(slot)] = 8 * group + _BIT_POSITIONS[pattern, slot]
            if _COUNTS[pattern] > 4:
                for slot in range(4, 8):
                    positions[count + np.uint64(slot)] = 8 * group + _BIT_POSITIONS[pattern, slot]
            count += _COUNTS[pattern]
    return int(count)


@inlined
def first_from(ascending: Array, start: int, end: int, least: int) -> int:
    """The first index from `start` whose value is `least` or more, or else `end`."""
    while start + _STRIDE < end and ascending[np.uint64(start + _STRIDE)] < least:
        start += _STRIDE
    while start < end and ascending[np.uint64(start)] < least:
        start += 1
    return start


@inlined
def byte_at(text: Array, index: int) -> int:
    return int(text[index]) if 0 <= index < len(text) else 0


@inlined
def run_start(text: Array, end: int, allowed: Array) -> int:
    while end > 0 and allowed[text[end - 1]]:
        end -= 1
    return end


@inlined
def run_end(text: Array, start: int, allowed: Array) -> int:
    while start < len(text) and allowed[text[start]]:
        start += 1
    return start


@no_refcount
def name_code(text: Array, start: int, end: int) -> int:
    code = 0
    if end - start < MAX_NAME_LENGTH:
        for index in range(start, end):
            code = code << 8 | text[index] | 32
    return code


@inlined
def is_among(code: int, codes: Array) -> bool:
    found = False
    for other in codes:
        found |= other == code
    return found


@inlined
def decode(buffer: Array, index: int, end: int) -> tuple[int, int]:
    """Decode UTF-8: the code point at `index` (0 if beyond the table), and the next offset."""
    lead = np.int64(buffer[index])
    if lead < 0x80:
        return int(lead), index + 1
    length = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    if index + length > end:
        return 0, index + 1
    code_point = lead & (0x7F >> length)
    for position in range(index + 1, index + length):
        code_point = code_point << 6 | (buffer[position] & 0x3F)
    return int(code_point) if code_point < CODE_POINTS else 0, index + length


@inlined
def is_capital(byte: int) -> bool:
    return bool(np.uint8((byte - ord("A")) & 255) < np.uint8(26))


@inlined
def is_digit(byte: int) -> bool:
    return bool(np.uint8((byte - ord("0")) & 255) < np.uint8(10))


@inlined
def is_small(byte: int) -> bool:
    return bool(np.uint8((byte - ord("a")) & 255) < np.uint8(26))


@no_refcount
def hash_span(buffer: Array, start: int, end: int, steps: Array, word: np.uint64) -> np.uint64:
    """The hash of a word that goes on with these bytes. Give 0 for a new word."""
    while start < end:
        code_point, start = decode(buffer, start, end)
        word = word * steps[code_point, 0] + steps[code_point, 1]
    return word


@inlined
def is_unspaced(code_point: int) -> bool:
    """Whether it is Chinese or Japanese, which put no space before a word in another script."""
    is_common = 0x3000 <= code_point < 0x3130 or 0x3190 <= code_point < 0xA000
    return is_common or 0xF900 <= code_point < 0xFB00 or 0xFF66 <= code_point < 0xFFA0
