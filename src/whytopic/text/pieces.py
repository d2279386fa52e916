"""Word pieces: an unknown word is read as the longest known words and pieces that spell it.

"indemnifications" is read as "indemnification", and "SqlClient" as "sql" and "client". The search
is greedy from the left, as in WordPiece (Wu et al. 2016).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, Strings, freeze_array
from whytopic.compiled import inlined, interpreted_if_small, no_refcount
from whytopic.stored import stored
from whytopic.text.characters import CHARACTERS
from whytopic.text.hashing import MISSING, expect, find, table_of
from whytopic.text.lexicon import COUNTS, UNMATCHED, Lexicon
from whytopic.text.matching import Tokens
from whytopic.text.scanning import decode, is_capital, is_digit, is_small
from whytopic.text.words import ZERO, Words, split_buffer

MIN_WORD = 5  # letters; a shorter word is mostly found inside another by chance
_MIN_BYTES, _MAX_BYTES = 3, 40  # of a word that is read by its pieces
_MAX_PART = 24  # letters


class Parts(NamedTuple):
    """The words and pieces that unknown words are read as, in order."""

    tokens: Array  # the unknown word that each is part of
    concepts: Array

    def only(self, is_kept: Array) -> "Parts":
        return Parts(*(column[is_kept] for column in self))


NO_PARTS = Parts(*(np.zeros(0, np.int32) for _ in Parts._fields))


@stored("pieces")
@dataclass(frozen=True, eq=False, repr=False)
class Pieces:
    """The word pieces that a model has weights for, and the concept that each one is."""

    spellings: Strings
    concepts: Array

    def __post_init__(self) -> None:
        freeze_array(self, "concepts", np.int32, len(self.spellings))

    def parts(self, tokens: Tokens, lexicon: Lexicon) -> Parts:
        """The parts of the unknown words among some tokens. Those that never count are left out."""
        unknown = np.flatnonzero(tokens.concepts == MISSING)
        parts = self.parts_of(tokens.words, unknown, lexicon.index.words, only_words=True)
        roles = lexicon.roles[parts.concepts]
        return parts.only((roles == COUNTS) | (roles == UNMATCHED))

    def parts_of(self, words: Words, chosen: Array, known: Array, only_words: bool) -> Parts:
        """The parts of some words. `known` is the hash table of whole words.

        With `only_words`, one that is not spelt like a word has none: its parts must cover all but
        a byte of it, and be more than pairs.
        """
        found = Parts(*np.empty((2, len(chosen) * _MAX_BYTES // 2 + 1), np.int32))
        tables, scratch = (
            (known, self._table, CHARACTERS.steps),
            np.empty((2, _MAX_PART), np.uint64),
        )
        count = _segment(words, chosen, only_words, tables, scratch, found)
        return Parts(*(column[:count] for column in found))

    @cached_property
    def _table(self) -> Array:
        words = split_buffer(self.spellings.lines, self.spellings.offsets)
        return table_of(words.hashes[words.rows[:-1]], self.concepts)


@interpreted_if_small(lambda words, *rest: len(words.buffer))
@no_refcount
def _segment(
    words: Words,
    chosen: Array,
    only_words: bool,
    tables: tuple[Array, Array, Array],
    scratch: Array,
    found: Parts,
) -> int:
    count, buffer, (known, pieces, steps) = 0, words.buffer, tables
    for token in chosen:
        first, end = int(words.starts[token]), int(words.ends[token])
        if not _MIN_BYTES <= end - first <= _MAX_BYTES or _has_digit(buffer, first, end):
            continue  # a code means nothing by its letters
        start, earlier, skipped = first, count, 0
        while start < end and not (only_words and skipped > 1):
            hump_end = _hump_end(buffer, start, end)
            is_hump = start == first or _starts_hump(buffer, start, end)
            concept, stop = _longest(
                buffer, start, hump_end, is_hump, known, pieces, steps, scratch
            )
            found.tokens[count], found.concepts[count] = token, concept
            count += concept != MISSING
            skipped += (stop - start) * (concept == MISSING)
            start = stop
        if only_words and (skipped > 1 or end - first - skipped <= 2 * (count - earlier) + 1):
            count = earlier
    return count


@inlined
def _has_digit(buffer: Array, start: int, end: int) -> bool:
    found = False
    for index in range(np.uint64(start), np.uint64(end)):
        found |= is_digit(buffer[index])
    return found


@inlined
def _starts_hump(buffer: Array, index: int, end: int) -> bool:
    """Whether a word in camel case has a new part here: "Http|Client", "XML|Reader"."""
    is_word = index + 2 < end and is_small(buffer[index + 1]) and is_small(buffer[index + 2])
    return is_capital(buffer[index]) and (is_small(buffer[index - 1]) or is_word)


@inlined
def _hump_end(buffer: Array, start: int, end: int) -> int:
    index = start + 1
    while index < end and not _starts_hump(buffer, index, end):
        index += 1
    return index


@inlined
def _longest(
    buffer: Array,
    start: int,
    end: int,
    is_hump: bool,
    known: Array,
    pieces: Array,
    steps: Array,
    scratch: Array,
) -> tuple[int, int]:
    """The longest word or piece at `start` and its end; or MISSING, and the next letter."""
    letters, key = 0, ZERO
    while start < end and letters < _MAX_PART:
        code_point, start = decode(buffer, start, end)
        key = key * steps[code_point, 0] + steps[code_point, 1]
        scratch[0, letters], scratch[1, letters] = key, start
        letters += 1
        expect(known, key)
        expect(pieces, key)
    for length in range(letters, 1, -1):
        key, stop = scratch[0, length - 1], int(np.int64(scratch[1, length - 1]))
        may_be_word = length >= MIN_WORD or (is_hump and stop == end)
        concept = find(known, key) if may_be_word else MISSING
        concept = find(pieces, key) if concept == MISSING else concept
        if concept != MISSING:
            return concept, stop
    return MISSING, int(np.int64(scratch[1, 0]))
