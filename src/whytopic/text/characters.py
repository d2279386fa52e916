"""The character table: Unicode normalisation and case folding as steps of a rolling hash.

A word is known by a 64-bit hash of its case-folded, decomposed spelling. Each character is one
step, `hash * multiplier + addend`:

- a letter or digit shifts the hash and adds itself;
- an accent only adds itself, so composed, decomposed and reordered accents agree;
- an invisible character (a soft hyphen, a variation selector) or a vowel mark changes nothing;
- anything else has the multiplier 0, which ends the word.

Steps compose, so a character that folds to several ("ß", "ﬁ", "é") is still one step.
"""

import unicodedata

import numpy as np

from whytopic.arrays import Array

CODE_POINTS = 0x20000  # the later planes hold only ideographs and private characters
BLOCK = 128
SHIFT = 0x9E3779B97F4A7C15
_SPREAD = 0xD6E8FEB86659FD93
_ALL_BITS = 2**64 - 1

INVISIBLE = frozenset("\u00ad\u200c\u200d\u2060\ufeff") | frozenset(map(chr, range(0xFE00, 0xFE10)))
SIGNS = "+#"  # letters in "C++" and "C#"; cleaning blanks them everywhere else
_APOSTROPHE = "\u02bc"  # a letter to Unicode
# Arabic and Hebrew are mostly written without their vowel marks, and the tatweel only stretches a
# word. The madda and the hamzas (0653 to 0655) stay, since they are parts of letters.
_OPTIONAL = dict.fromkeys(
    point
    for point in (*range(0x591, 0x653), *range(0x656, 0x6EE))
    if unicodedata.category(chr(point)) == "Mn" or point == 0x640
)


def fold(text: str) -> str:
    """Case-fold and NFKD-normalise, which gives the form in which words are compared."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return folded.translate(_OPTIONAL)


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def is_word_character(character: str) -> bool:
    if character in SIGNS:
        return True
    return (
        unicodedata.category(character) in {"Ll", "Lu", "Lt", "Lm", "Lo", "Mn", "Mc", "Nd"}
        and character != _APOSTROPHE
        and ord(character) < CODE_POINTS
    )


def _addend(code_point: int) -> int:
    if code_point < 128:
        return code_point * _SPREAD  # in proportion, so that `ascii_weights` can stand for it
    return (code_point * _SPREAD + 1) ** 2 >> 32 | 1  # no two sets of accents have the same sum


def _step(character: str) -> tuple[int, int]:
    if character in INVISIBLE:
        return 1, 0
    if not is_word_character(character):
        return 0, 0
    multiplier, addend = 1, 0
    for part in fold(character):
        if not is_mark(part):
            multiplier, addend = multiplier * SHIFT, addend * SHIFT
        addend += _addend(ord(part))
    return multiplier & _ALL_BITS, addend & _ALL_BITS


def ascii_weights(width: int) -> Array:
    """Row n weighs `width` lower-case ASCII bytes so that they sum to the hash of the last n."""
    powers = [_SPREAD * SHIFT**power & _ALL_BITS for power in reversed(range(width))]
    rows = [[0] * (width - length) + powers[width - length :] for length in range(width + 1)]
    return np.array(rows, np.uint64)


class CharacterTable:
    """The multiplier and addend of each code point.

    Loading all of Unicode would slow every start, so blocks are loaded when a text first has them.
    """

    def __init__(self) -> None:
        self.steps = np.zeros((CODE_POINTS, 2), np.uint64)
        self.loaded = np.zeros(CODE_POINTS // BLOCK, np.bool_)
        self.load_block(0)

    def load_block(self, block: int) -> None:
        code_points = range(block * BLOCK, (block + 1) * BLOCK)
        self.steps[code_points] = np.array([_step(chr(point)) for point in code_points], np.uint64)
        self.loaded[block] = True


CHARACTERS = CharacterTable()
