"""Words with digits: names with a number, codes that a fit may learn, and quantities."""

import re

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import interpreted_if_small, kernel, no_refcount
from whytopic.text.characters import CHARACTERS
from whytopic.text.hashing import MISSING, find
from whytopic.text.scanning import (
    empty_mask,
    first_from,
    hash_span,
    is_digit,
    is_small,
    mask_positions,
)
from whytopic.text.words import ZERO, Words

_MIN_NAME_LENGTH = 4  # of the letters in "COVID19"; fewer make a code, like "ERR40"
_MAX_DIGITS = 2  # and so do more digits, like "error404"

_QUANTITY = re.compile(
    r"\d+(?:st|nd|rd|th|s|[ap]m?|h|hrs?|hours?|m|mins?|minutes?|secs?|ms|d|days?|yrs?|years?"
    r"|[bm]l?n|k|[kcm]m|[km]?g|ml|lbs?|oz|ft|mph|[kmgt]b|x|ish|usd|eur|gbp)?",
    re.I,
)
# What makes a number a code: "ORA-00942", "HTTP 404", "error 1045", "code: 1603".
_CODE_PREFIX = re.compile(
    rb"(?:\b[A-Z]+[-_]|\bHTTP |(?i:\b(?:err|error|errno|code|status|model|form))\W{1,3})\Z"
)
_PREFIX_LENGTH = 16


def is_word_or_code(words: Words, word: int) -> bool:
    """Whether a word, where it stands, is more than a letter or a quantity."""
    start = words.starts[word]
    spelling = words.buffer[start : words.ends[word]].tobytes().decode()
    if spelling.isdigit():
        before = words.buffer[max(0, start - _PREFIX_LENGTH) : start].tobytes()
        return len(spelling) > 2 and bool(_CODE_PREFIX.search(before))
    return len(spelling) > 1 and not _QUANTITY.fullmatch(spelling)


def number_cuts(words: Words, table: Array) -> Array:
    """The offsets at which unknown words part into a known name and a number: "Windows|10"."""
    cuts = np.empty(words.rows[-1], np.int32)
    return cuts[: _list_number_cuts(words, table, CHARACTERS.steps, cuts)]


@interpreted_if_small(lambda words, *rest: len(words.buffer))
@kernel
def _list_number_cuts(words: Words, table: Array, steps: Array, cuts: Array) -> int:
    mask = empty_mask(len(words.buffer))
    _mark_numbers(words.buffer, mask)
    return _keep_names(words, mask_positions(mask), table, steps, cuts)


@no_refcount
def _mark_numbers(buffer: Array, mask: Array) -> None:
    """Mark each letter that a digit follows. The compiler vectorises this."""
    for index in range(len(buffer) - 1):
        mask[index] = is_small(buffer[index] | 32) & is_digit(buffer[index + 1])


@no_refcount
def _keep_names(words: Words, letters: Array, table: Array, steps: Array, cuts: Array) -> int:
    count = word = 0
    for letter in letters:
        cut = letter + 1
        word = first_from(words.ends, word, words.rows[-1], cut)
        start, end = int(words.starts[word]), int(words.ends[word])
        fits = cut - start >= _MIN_NAME_LENGTH and 0 < end - cut <= _MAX_DIGITS
        if fits and is_digit(words.buffer[end - 1]) and find(table, words.hashes[word]) == MISSING:
            cuts[count] = cut
            count += find(table, hash_span(words.buffer, start, cut, steps, ZERO)) != MISSING
    return count
