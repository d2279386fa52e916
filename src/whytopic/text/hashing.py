"""A hash table from 64-bit keys to concepts, small enough to stay in the processor's cache.

A slot holds 40 bits of the key and, in its other 24, the concept plus one. 0 is an empty slot.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined

MISSING = -1
MOST_CONCEPTS = 2**24 - 2

_VALUE_BITS = np.uint64(24)
_VALUE = np.uint64(2**24 - 1)
_HALF = np.uint64(32)
_SCRAMBLE = np.uint64(0xBF58476D1CE4E5B9)
_ZERO, _ONE = np.uint64(0), np.uint64(1)


def empty_table(entries: int) -> Array:
    """A table that its entries leave at least half empty, so that every probe ends."""
    return np.zeros(1 << (2 * entries + 1).bit_length(), np.uint64)


@inlined
def scramble(key: np.uint64) -> np.uint64:
    return (key ^ (key >> _HALF)) * _SCRAMBLE


@inlined
def _slot(table: Array, key: np.uint64) -> np.uint64:
    """The slot that holds the key, or the empty one where it belongs."""
    mask = np.uint64(len(table) - 1)
    slot = (scramble(key) >> _HALF) & mask
    while (table[slot] ^ key) >> _VALUE_BITS != _ZERO and table[slot] != _ZERO:
        slot = (slot + _ONE) & mask
    return slot


@inlined
def find(table: Array, key: np.uint64) -> int:
    return int(np.int64(table[_slot(table, key)] & _VALUE) - 1)


@inlined
def put(table: Array, key: np.uint64, value: int) -> None:
    table[_slot(table, key)] = (key & ~_VALUE) | np.uint64(value + 1)
