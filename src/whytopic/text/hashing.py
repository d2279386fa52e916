"""An open-addressing hash table from 64-bit keys to concepts, small enough for the CPU cache.

A slot holds 40 bits of the key and, in its other 24, the concept plus one. 0 is an empty slot.
"""

import numpy as np

from whytopic.arrays import Array, on_huge_pages
from whytopic.compiled import inlined, kernel, no_refcount, prefetch

MISSING = -1
MAX_CONCEPTS = 2**24 - 2

_VALUE_BITS = np.uint64(24)
_VALUE = np.uint64(2**24 - 1)
_HALF = np.uint64(32)
_MIXER = np.uint64(0xBF58476D1CE4E5B9)
_ZERO, _ONE = np.uint64(0), np.uint64(1)
BLOCK = 512  # keys that are fetched together


def empty_table(entries: int) -> Array:
    """A table that its entries leave at least half empty, so that every probe ends."""
    return on_huge_pages(1 << (2 * entries + 1).bit_length(), np.uint64)


@inlined
def _first_slot(table: Array, key: np.uint64) -> np.uint64:
    mixed = (key ^ (key >> _HALF)) * _MIXER
    return (mixed >> _HALF) & np.uint64(len(table) - 1)


@inlined
def _collides(entry: np.uint64, key: np.uint64) -> bool:
    return bool(((entry ^ key) >> _VALUE_BITS != _ZERO) & (entry != _ZERO))


@inlined
def _slot(table: Array, key: np.uint64) -> np.uint64:
    """The slot that holds the key, or the empty one where it belongs."""
    slot = _first_slot(table, key)
    while _collides(table[slot], key):
        slot = (slot + _ONE) & np.uint64(len(table) - 1)
    return slot


@kernel
def find_many(table: Array, keys: Array, values: Array) -> None:
    """Look up a key for each of the values."""
    scratch = np.empty(BLOCK, np.uint32)
    for start in range(0, len(values), BLOCK):
        _find_block(table, keys[start:], values[start : start + BLOCK], scratch)


@no_refcount
def _find_block(table: Array, keys: Array, values: Array, scratch: Array) -> None:
    """`scratch` holds the first slots, and then the keys that collided there."""
    for index in range(len(values)):
        scratch[index] = _first_slot(table, keys[index])
    for index in range(len(values)):
        prefetch(table, scratch[index])
    collisions = _ZERO
    for index in range(len(values)):
        entry = table[scratch[index]]
        values[index], scratch[collisions] = np.int64(entry & _VALUE) - 1, index
        collisions += np.uint64(_collides(entry, keys[index]))
    for index in scratch[:collisions]:
        values[index] = find(table, keys[index])


@inlined
def find(table: Array, key: np.uint64) -> int:
    return int(np.int64(table[_slot(table, key)] & _VALUE) - 1)


@inlined
def expect(table: Array, key: np.uint64) -> None:
    """Start to fetch a key that will soon be looked up."""
    prefetch(table, _first_slot(table, key))


@inlined
def put(table: Array, key: np.uint64, value: int) -> None:
    table[_slot(table, key)] = (key & ~_VALUE) | np.uint64(value + 1)


def table_of(keys: Array, values: Array) -> Array:
    """A table of these entries. Of equal keys, the first wins."""
    table = empty_table(len(keys))
    _put_new(table, np.array(keys, np.uint64), np.array(values, np.int32))
    return table


@no_refcount
def _put_new(table: Array, keys: Array, values: Array) -> None:
    for index in range(len(keys)):
        if find(table, keys[index]) == MISSING:
            put(table, keys[index], values[index])
