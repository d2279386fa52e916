"""Bigrams, and function words on their own, as features beside a text's concepts.

A fit chooses which of them become terms. They overlap the words that they are made of.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, freeze_array
from whytopic.compiled import interpreted_if_small, no_refcount
from whytopic.stored import stored
from whytopic.text.hashing import MISSING, find_many, table_of
from whytopic.text.matching import Tokens

# What stands before a token.
SPACE, PUNCTUATION, SENTENCE_END = 0, 1, 2

_GAPS = np.full(256, SPACE, np.uint8)
_GAPS[list(b',;"/')] = PUNCTUATION
_GAPS[list(b"\n.!?:|()[]-")] = SENTENCE_END
_BITS = 24  # of a concept, in a key
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Occurrences(NamedTuple):
    """The n-grams of text i are from rows[i] up to rows[i + 1]: keys, first and last tokens."""

    rows: Array
    keys: Array
    firsts: Array
    lasts: Array


def gaps(tokens: Tokens) -> Array:
    """For each token, what stands between it and the one before."""
    words, found = tokens.words, np.full(len(tokens.concepts), SENTENCE_END, np.uint8)
    _classify_gaps(words.buffer, words.starts, words.ends, found)
    found[words.rows[words.rows < len(found)]] = SENTENCE_END
    return found


def occurrences(
    rows: Array, concepts: Array, gaps: Array, is_counted: Array, takes_part: Array
) -> Occurrences:
    """Function words, adjacent pairs, and pairs of words with function words between.

    A sentence with only function words has none, so n-grams alone are never evidence.
    """
    most = 2 * len(concepts)
    columns = np.empty(most, np.int64), np.empty(most, np.int32), np.empty(most, np.int32)
    found = Occurrences(np.zeros(len(rows), np.int64), *columns)
    _list_ngrams(rows, concepts, gaps, is_counted, takes_part, found)
    return Occurrences(found.rows, *(column[: found.rows[-1]] for column in columns))


def pair_keys(firsts: Array, seconds: Array) -> Array:
    return np.asarray((firsts.astype(np.int64) + 1) << _BITS | (seconds + 1))


def concepts_of(keys: Array) -> Array:
    """The two concepts of each key. The first is MISSING for a function word on its own."""
    return np.stack([keys >> _BITS, keys & (2**_BITS - 1)], axis=1) - 1


@stored("ngrams")
@dataclass(frozen=True, eq=False, repr=False)
class Ngrams:
    """The n-grams that a model has weights for, and the concept that each one is."""

    keys: Array
    concepts: Array

    def __post_init__(self) -> None:
        freeze_array(self, "keys", np.int64, None)
        freeze_array(self, "concepts", np.int32, len(self.keys))

    def find(self, keys: Array) -> Array:
        """The concept of each key, or MISSING."""
        concepts = np.empty(len(keys), np.int32)
        find_many(self._table, keys.view(np.uint64) * _SCRAMBLE, concepts)
        return concepts

    @cached_property
    def _table(self) -> Array:
        return table_of(self.keys.view(np.uint64) * _SCRAMBLE, self.concepts)


@interpreted_if_small(lambda buffer, *rest: len(buffer))
@no_refcount
def _classify_gaps(buffer: Array, starts: Array, ends: Array, found: Array) -> None:
    for token in range(1, len(found)):
        start, end, gap = ends[token - 1], starts[token], SPACE
        for index in range(start, end):
            gap = max(gap, _GAPS[buffer[index]])
        joins = end == start + 1 and (buffer[start] == ord("-") or buffer[start] == ord("."))
        found[token] = SPACE if joins else gap


@interpreted_if_small(lambda _, concepts, *rest: len(concepts))
@no_refcount
def _list_ngrams(
    rows: Array,
    concepts: Array,
    gaps: Array,
    is_counted: Array,
    takes_part: Array,
    found: Occurrences,
) -> None:
    offsets, keys, firsts, lasts = found
    total = 0
    for row in range(1, len(rows)):
        last_counted, any_counted = -1, False
        for token in range(rows[row - 1], rows[row]):
            concept = concepts[token]
            if gaps[token] != SPACE or concept == MISSING:
                last_counted = -1
                if gaps[token] == SENTENCE_END:
                    total = total if any_counted else offsets[row]
                    offsets[row], any_counted = total, False
            if takes_part[concept]:
                if gaps[token] == SPACE and takes_part[concepts[token - 1]]:
                    keys[total] = (concepts[token - 1] + 1) << _BITS | (concept + 1)
                    firsts[total], lasts[total] = token - 1, token
                    total += 1
                if not is_counted[concept]:
                    keys[total], firsts[total], lasts[total] = concept + 1, token, token
                    total += 1
                elif 0 <= last_counted < token - 1 and takes_part[concepts[last_counted]]:
                    keys[total] = (concepts[last_counted] + 1) << _BITS | (concept + 1)
                    firsts[total], lasts[total] = last_counted, token
                    total += 1
            last_counted = token if is_counted[concept] else last_counted
            any_counted |= is_counted[concept] != 0
        total = total if any_counted else offsets[row]
        offsets[row : row + 2] = total
