"""Find the bytes of some kind: mark them all at once, then list the marks.

Marking by comparisons, with no table and no branch, lets the processor take many bytes a step.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import kernel, no_refcount

_GATHER = np.uint64(0x0102040810204080)  # multiplying by it packs eight marks into the top byte
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_PLACES = np.argsort(1 - _BITS, kind="stable").astype(np.int32)  # of each pattern's marks
_COUNTS = _BITS.sum(axis=1, dtype=np.uint64)


@kernel
def blank_marks(size: int) -> Array:
    """Room for `size` marks and at least one more, in whole groups of eight."""
    return np.zeros(size // 8 * 8 + 8, np.uint8)


@kernel
def marked_places(marks: Array) -> Array:
    """`np.flatnonzero`, eight marks at a time; Numba's own branches on each."""
    places = np.empty(len(marks) + 8, np.int32)
    return places[: _list_places(marks.view(np.uint64), places)]


@no_refcount
def _list_places(groups: Array, places: Array) -> int:
    count = np.uint64(0)
    for group in range(len(groups)):
        if groups[group]:
            pattern = groups[group] * _GATHER >> np.uint64(56)
            for slot in range(4):
                places[count + np.uint64(slot)] = 8 * group + _PLACES[pattern, slot]
            if _COUNTS[pattern] > 4:
                for slot in range(4, 8):
                    places[count + np.uint64(slot)] = 8 * group + _PLACES[pattern, slot]
            count += _COUNTS[pattern]
    return int(count)
