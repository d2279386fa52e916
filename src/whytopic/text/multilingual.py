"""One lexicon for several languages: each text's words are looked up in its own language.

The first language is keyed as usual. The keys of the n-th other one have n salts added, so "Gift"
in a German text and "gift" in an English one are different words. A word that a text's language
lacks is tried in the first language, which has names and loans, and then by its stem.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, check_indices, freeze_array
from whytopic.compiled import no_refcount
from whytopic.stored import stored
from whytopic.text.characters import CHARACTERS
from whytopic.text.hashing import MISSING, find
from whytopic.text.scanning import decode, hash_span, is_digit
from whytopic.text.words import ZERO, Words

SALT = np.uint64(0xA0761D6478BD642F)

_MIN_MAIN_SHARE = 0.97  # of the words of a corpus that is in one language
_MAX_LOAN_SHARE = 0.1  # of names and loans, which are read as English in any language


class StemSettings(NamedTuple):
    """How unknown words are taken apart. Lengths are in bytes, since wider letters say more."""

    min_stem: int = 5
    max_ending: int = 8
    max_prefix: int = 4  # such as Arabic's "and the"
    min_compound_part: int = 4
    max_link: int = 2  # such as the "s" of "Arbeitsmarkt"
    max_word: int = 60
    max_words_in_any_language: int = 2  # a text this short may be misidentified


STEMS = StemSettings()


@stored("foreign terms")
@dataclass(frozen=True, eq=False, repr=False)
class ForeignTerms:
    """The terms of a lexicon's further languages, which follow those of its first."""

    ends: Array  # of each language's concepts, the first language's too
    translations: Array  # for each foreign concept, the nearest one in the first language

    def __post_init__(self) -> None:
        freeze_array(self, "ends", np.int32, None)
        freeze_array(self, "translations", np.int32, int(self.ends[-1] - self.ends[0]))
        check_indices(self.translations, 0, int(self.ends[0]))

    def positions(self, concepts: Array) -> Array:
        """The position of each concept's language. Terms that were added later have the first."""
        return np.asarray(self.ends.searchsorted(concepts, "right") % len(self.ends))

    def translated(self, concepts: Array) -> Array:
        """Each foreign concept's translation; any other concept as it is."""
        translated, is_foreign = np.array(concepts), self.positions(concepts) > 0
        translated[is_foreign] = self.translations[translated[is_foreign] - self.ends[0]]
        return translated

    def is_mixed(self, concepts: Array) -> bool:
        """Whether these occurrences of concepts are in several languages."""
        counts = np.bincount(self.positions(concepts[concepts < self.ends[-1]]), minlength=2)
        if counts[0] < _MAX_LOAN_SHARE * counts.sum():
            counts[0] = 0
        return bool(counts.max() < _MIN_MAIN_SHARE * counts.sum())


def compound_cuts(table: Array, words: Words, positions: Array) -> Array:
    """The offsets at which unknown words of foreign texts part into two known ones."""
    cuts = np.empty(words.rows[-1], np.int32)
    return cuts[: _list_compound_cuts(table, words, positions, CHARACTERS.steps, cuts)]


@no_refcount
def _list_compound_cuts(
    table: Array, words: Words, positions: Array, steps: Array, cuts: Array
) -> int:
    count, buffer, shortest = 0, words.buffer, STEMS.min_compound_part
    for row in range(len(positions)):
        salt = np.uint64(positions[row]) * SALT
        for word in range(words.rows[row], words.rows[row + 1] if salt else 0):
            start, end, whole = int(words.starts[word]), int(words.ends[word]), words.hashes[word]
            is_known = find(table, whole + salt) != MISSING or find(table, whole) != MISSING
            if is_known or end - start > STEMS.max_word:
                continue
            width = decode(buffer, start, end)[1] - start
            for cut in range(start + shortest * width, end - shortest * width + 1):
                is_last = buffer[cut] & 0xC0 != 0x80 and (
                    _find_span(table, buffer, cut, end, steps, salt) != MISSING
                )
                first_end = max(cut - STEMS.max_link, start + shortest)
                if is_last and _stem(table, buffer, start, first_end, cut, steps, salt) != MISSING:
                    cuts[count] = cut
                    count += 1
                    break
    return count


@no_refcount
def read_foreign(
    table: Array,
    words: Words,
    positions: Array,
    languages: int,
    steps: Array,
    concepts: Array,
) -> None:
    """Replace the first language's concepts with those of each text's own."""
    for row in range(len(positions)):
        first, end = words.rows[row], words.rows[row + 1]
        salt = np.uint64(positions[row]) * SALT
        is_short = end - first <= STEMS.max_words_in_any_language
        for word in range(first, end if salt or is_short else 0):
            concept = find(table, words.hashes[word] + salt)
            concept = concepts[word] if concept == MISSING else concept
            for other in range(languages if is_short else 0):
                if concept == MISSING:
                    concept = find(table, words.hashes[word] + np.uint64(other) * SALT)
            if concept == MISSING and salt:
                start, stop = int(words.starts[word]), int(words.ends[word])
                concept = _without_affix(table, words.buffer, start, stop, steps, salt)
            concepts[word] = concept


@no_refcount
def _without_affix(
    table: Array, buffer: Array, start: int, end: int, steps: Array, salt: np.uint64
) -> int:
    if end - start > STEMS.max_word or is_digit(buffer[end - 1]):
        return MISSING
    shortest = min(max(STEMS.min_stem, end - start - STEMS.max_ending), end - start)
    if end - start <= STEMS.min_stem + 1:  # "Arbeits", once it is cut from "Arbeitsmarkt"
        shortest = max(STEMS.min_compound_part, end - start - STEMS.max_link)
    concept = _stem(table, buffer, start, start + shortest, end, steps, salt)
    for cut in range(start + 1, min(start + STEMS.max_prefix, end - STEMS.min_stem) + 1):
        if concept == MISSING and buffer[cut] & 0xC0 != 0x80:
            concept = _find_span(table, buffer, cut, end, steps, salt)
    return concept


@no_refcount
def _stem(
    table: Array, buffer: Array, start: int, first_end: int, end: int, steps: Array, salt: np.uint64
) -> int:
    """The longest known word that starts at `start`, and ends from `first_end` to `end`."""
    word, longest = ZERO, MISSING
    while start < end:
        code_point, start = decode(buffer, start, end)
        word = word * steps[code_point, 0] + steps[code_point, 1]
        concept = find(table, word + salt) if start >= first_end else MISSING
        longest = longest if concept == MISSING else concept
    return longest


@no_refcount
def _find_span(
    table: Array, buffer: Array, start: int, end: int, steps: Array, salt: np.uint64
) -> int:
    return find(table, hash_span(buffer, start, end, steps, ZERO) + salt)
