"""Typo correction within one edit, by the symmetric delete algorithm (as in SymSpell).

Two words match if leaving out at most one letter of each, never the first, makes them equal.
That covers a missing, an extra, a wrong and a swapped letter with a few look-ups.
"""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, interpreted_if_small, kernel
from whytopic.text.characters import CHARACTERS
from whytopic.text.hashing import MISSING, find_many, table_of
from whytopic.text.scanning import decode, empty_mask, mask_positions
from whytopic.text.words import ONE, ZERO, Words

MAX_LENGTH = 24  # letters


def typo_table(spellings: Words, chosen: Array, concepts: Array, shortest: int) -> Array:
    """From some words' deletions to their concepts, of which the most frequent wins."""
    order = np.argsort(concepts, kind="stable")
    size = int((spellings.ends[chosen] - spellings.starts[chosen]).sum())
    keys, owners = np.empty(size, np.uint64), np.empty(size, np.int32)
    count = _list_deletions(spellings, chosen[order], shortest, CHARACTERS.steps, keys, owners)
    return table_of(keys[:count], concepts[order][owners[:count]])


@interpreted_if_small(lambda _, words, *rest: len(words.buffer))
@kernel
def correct(
    table: Array, words: Words, shortest: int, steps: Array, concepts: Array, guessed: Array
) -> None:
    """Give each unknown word the most frequent concept within one edit, if there is one."""
    starts, ends, mask = words.starts, words.ends, empty_mask(len(concepts))
    for word in range(len(concepts)):
        mask[word] = (concepts[word] == MISSING) & (ends[word] - starts[word] >= shortest)
    chosen = mask_positions(mask)
    size = MAX_LENGTH * len(chosen)
    keys, owners = np.empty(size, np.uint64), np.empty(size, np.int32)
    found = np.empty(_list_deletions(words, chosen, shortest, steps, keys, owners), np.int32)
    find_many(table, keys, found)
    for key in range(len(found)):
        if found[key] != MISSING:
            word = chosen[owners[key]]
            if concepts[word] == MISSING or found[key] < concepts[word]:
                concepts[word], guessed[word] = found[key], True


@kernel
def _list_deletions(
    words: Words, chosen: Array, shortest: int, steps: Array, keys: Array, owners: Array
) -> int:
    """List the words' keys, and for each the position of its word among the chosen."""
    count, scratch = 0, np.empty((3, MAX_LENGTH), np.uint64)
    for position, word in enumerate(chosen):
        start, end = int(words.starts[word]), int(words.ends[word])
        word_hash, letters = _read_letters(words.buffer, start, end, steps, scratch)
        if letters >= shortest:
            keys[count], owners[count] = word_hash, position
            multiplier, addend = ONE, ZERO  # the step that the rest of the word makes
            for letter in range(letters - 1, 0, -1):
                keys[count + letter] = scratch[0, letter] * multiplier + addend
                owners[count + letter] = position
                addend += scratch[2, letter] * multiplier
                multiplier *= scratch[1, letter]
            count += letters
    return count


@inlined
def _read_letters(
    buffer: Array, start: int, end: int, steps: Array, scratch: Array
) -> tuple[np.uint64, int]:
    """A word's hash and length. Each letter's column gets the hash before it, and its step."""
    letters, word = 0, ZERO
    while start < end:
        code_point, start = decode(buffer, start, end)
        multiplier, addend = steps[code_point, 0], steps[code_point, 1]
        if letters == MAX_LENGTH or ord("0") <= code_point <= ord("9"):
            return word, 0
        if multiplier != ONE:
            scratch[0, letters], scratch[1, letters], scratch[2, letters] = word, multiplier, addend
            letters += 1
        elif letters:
            scratch[2, letters - 1] += addend
        word = word * multiplier + addend
    return word, letters
