"""Typo correction within one edit, by the symmetric delete algorithm (as in SymSpell).

Two words match if leaving out at most one letter of each, never the first, makes them equal.
That covers a missing, an extra, a wrong and a swapped letter with a few look-ups.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import no_refcount
from whytopic.text.hashing import MISSING, find, find_many, put
from whytopic.text.scanning import decode
from whytopic.text.words import ONE, ZERO, Words

MAX_LENGTH = 24  # letters


def scratch_space() -> Array:
    return np.empty((3, MAX_LENGTH + 1), np.uint64)


@no_refcount
def _deletions(
    buffer: Array, start: int, end: int, shortest: int, steps: Array, scratch: Array
) -> int:
    """Hash the word and its one-letter deletions into scratch[0], and return their number."""
    letters, word = 0, ZERO
    while start < end:
        code_point, start = decode(buffer, start, end)
        multiplier, addend = steps[code_point, 0], steps[code_point, 1]
        if letters == MAX_LENGTH or ord("0") <= code_point <= ord("9"):
            return 0
        if multiplier != ONE:
            scratch[0, letters], scratch[1, letters], scratch[2, letters] = word, multiplier, addend
            letters += 1
        elif letters:
            scratch[2, letters - 1] += addend
        word = word * multiplier + addend
    if letters < shortest:
        return 0
    multiplier, addend = ONE, ZERO  # the step that the rest of the word makes
    for letter in range(letters - 1, 0, -1):
        scratch[0, letter] = scratch[0, letter] * multiplier + addend
        addend += scratch[2, letter] * multiplier
        multiplier *= scratch[1, letter]
    scratch[0, 0] = word
    return letters


@no_refcount
def index_typos(
    table: Array,
    spellings: Words,
    words: Array,
    concepts: Array,
    shortest: int,
    steps: Array,
    scratch: Array,
) -> None:
    for index in range(len(words)):
        start, end = spellings.starts[words[index]], spellings.ends[words[index]]
        count = _deletions(spellings.buffer, int(start), int(end), shortest, steps, scratch)
        for deletion in range(count):
            known = find(table, scratch[0, deletion])
            if known == MISSING or concepts[index] < known:
                put(table, scratch[0, deletion], concepts[index])


@no_refcount
def correct(
    table: Array, buffer: Array, start: int, end: int, shortest: int, steps: Array, scratch: Array
) -> int:
    """The most frequent concept within one edit of this word, or MISSING."""
    count = _deletions(buffer, start, end, shortest, steps, scratch)
    concepts = scratch[1, :count].view(np.int32)[:count]
    find_many(table, scratch[0], concepts, scratch[2].view(np.uint32))
    best = MISSING
    for concept in concepts:
        if concept != MISSING and (best == MISSING or concept < best):
            best = concept
    return best
