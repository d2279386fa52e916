"""Samples that depend on what the rows hold, and not on their order: bottom-k sampling."""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array

GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # multiples of it spread evenly (Fibonacci hashing)


class Draw(NamedTuple):
    rows: Array
    priorities: Array  # where only some of the rows can be kept, the lowest are

    def take(self, at: Array | slice) -> "Draw":
        return Draw(self.rows[at], self.priorities[at])


def draw_by_hash(hashes: Array, size: int, seed: int) -> Draw:
    """A uniform sample of at most `size` rows, in order of priority, from a hash of each row.

    A row's priority comes from its hash and from which copy it is. So copies are drawn in
    proportion, and a few more rows change only a few of those that are drawn.
    """
    order = np.argsort(hashes, kind="stable")
    ranked = hashes[order]
    copies = (np.arange(len(ranked)) - ranked.searchsorted(ranked)).astype(np.uint64)
    priorities = mixed(ranked ^ mixed(copies + np.uint64(seed << 32 & 2**64 - 1)))
    kept = np.argpartition(priorities, size)[:size] if size < len(order) else np.arange(len(order))
    kept = kept[np.argsort(priorities[kept])]
    return Draw(order[kept], priorities[kept])


def mixed(numbers: Array) -> Array:
    """Unsigned 64-bit numbers, scrambled one to one (SplitMix64; Steele, Lea and Flood 2014)."""
    numbers = numbers + GOLDEN_RATIO
    numbers = (numbers ^ numbers >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ numbers >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(numbers ^ numbers >> np.uint64(31))
