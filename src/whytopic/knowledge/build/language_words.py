"""Rebuild the word scores that identify languages, from wordfreq's lists.

Run `python -m whytopic.knowledge.build.language_words`.
"""

import math
import unicodedata
from collections import Counter
from itertools import islice

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import require
from whytopic.text.identification import WORD_SCORES
from whytopic.text.languages import LANGUAGE_IDS, LANGUAGES, LanguageInfo
from whytopic.text.words import split_texts

_FLOOR = 2.0  # the Zipf frequency that a word is taken to have where it is not listed
_ENGLISH_WORDS, _LATIN_WORDS, _OTHER_WORDS = 40_000, 10_000, 3_000
_QUOTED = 10  # a word that is this much commoner in English is only quoted in another list
_ENTRY = np.dtype([("hash", "<u8"), ("language", "u1"), ("score", "u1")])


def word_scores() -> Array:
    """Entries in order of hash and language. A script with one language needs none."""
    per_script = Counter(language.script for language in LANGUAGES)
    parts = [_entries(language) for language in LANGUAGES if per_script[language.script] > 1]
    return np.sort(np.concatenate(parts), order=["hash", "language"])


def _entries(language: LanguageInfo) -> Array:
    frequencies_in = require("wordfreq", "packs").get_frequency_dict
    english, is_english = frequencies_in("en"), language.code == "en"
    size = _LATIN_WORDS if language.script == "Latin" else _OTHER_WORDS
    listed = islice(frequencies_in(language.code).items(), _ENGLISH_WORDS if is_english else size)
    frequencies = {
        word: frequency
        for word, frequency in listed
        if word.isalpha()
        and not (len(word) == 1 and word.isascii())
        and unicodedata.name(word[0]).startswith(language.script.upper())
        and english.get(word, 0) < _QUOTED * frequency
    }
    for word, frequency in list(frequencies.items()):  # people leave out accents
        bare = "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        )
        if bare.isascii() and len(bare) > 2 and frequency > 1e-4 > english.get(bare, 0) * 100:
            frequencies.setdefault(bare, frequency / 10)
    words = split_texts(list(frequencies))
    scores = np.array([10 * (math.log10(share) + 9 - _FLOOR) for share in frequencies.values()])
    is_one_word = np.diff(words.rows) == 1
    hashes, firsts = np.unique(words.hashes[words.rows[:-1][is_one_word]], return_index=True)
    entries = np.zeros(len(hashes), _ENTRY)
    entries["hash"], entries["score"] = hashes, np.rint(scores[is_one_word][firsts])
    entries["language"] = LANGUAGE_IDS[language.code]
    return entries


if __name__ == "__main__":
    np.save(WORD_SCORES, word_scores())
