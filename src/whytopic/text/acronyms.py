"""Acronyms that spell a word, like "IT" and "WHO", told by their capitals."""

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, interpreted_if_small, no_refcount
from whytopic.text.scanning import is_capital, is_small
from whytopic.text.words import Words

_REACH = 40  # bytes on each side, in which a text is judged to be shouted
_EVERYDAY = 2500  # concepts are in order of frequency


def read_acronyms(acronyms: Array, words: Words, concepts: Array) -> None:
    """Replace the concepts that `acronyms` lists, where the word is in capitals and not shouted."""
    is_listed = np.zeros(len(concepts), bool)
    for plain in acronyms[:, 0].tolist():
        is_listed |= concepts == plain
    chosen = np.flatnonzero(is_listed)
    _read(acronyms, chosen[words.buffer[words.starts[chosen] + 1] <= ord("Z")], words, concepts)


@interpreted_if_small(lambda _, chosen, *rest: len(chosen))
@no_refcount
def _read(acronyms: Array, chosen: Array, words: Words, concepts: Array) -> None:
    row = 0
    for word in chosen:
        for plain, meant in acronyms:
            if concepts[word] == plain and _is_in_capitals(words, word):
                while words.rows[row + 1] <= word:
                    row += 1
                if not _is_shouted(acronyms, words, concepts, word, row):
                    concepts[word] = meant


@inlined
def _is_in_capitals(words: Words, word: int) -> bool:
    found = words.ends[word] - words.starts[word] > 1
    for index in range(words.starts[word], words.ends[word]):
        found &= is_capital(words.buffer[index])
    return bool(found)


@no_refcount
def _is_shouted(acronyms: Array, words: Words, concepts: Array, word: int, row: int) -> bool:
    """Whether nothing nearby is in small letters, or an everyday word beside it is in capitals."""
    first, last = words.rows[row], words.rows[row + 1] - 1
    has_small = first == last
    start = max(words.starts[first], words.starts[word] - _REACH)
    for index in range(start, min(words.ends[last], words.ends[word] + _REACH)):
        has_small |= is_small(words.buffer[index])
    for other in (word - 1, word + 1):
        if first <= other <= last and 0 <= concepts[other] < _EVERYDAY:
            is_next = words.buffer[words.ends[min(word, other)]] == ord(" ")
            is_acronym = False
            for plain, meant in acronyms:
                is_acronym |= (concepts[other] == plain) | (concepts[other] == meant)
            if is_next and not is_acronym and _is_in_capitals(words, other):
                return True
    return not has_small
