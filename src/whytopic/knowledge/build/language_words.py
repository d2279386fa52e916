"""Rebuild the word scores that identify languages, from wordfreq's lists.

The phrases that English has borrowed are listed too, with no score.

Run `python -m whytopic.knowledge.build.language_words`.
"""

import math
import unicodedata
from collections import Counter
from functools import reduce
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from whytopic.arrays import Array
from whytopic.errors import require
from whytopic.knowledge.build.spellings import unfolded, without_accents
from whytopic.knowledge.lookup import Knowledge
from whytopic.text.identification import LONGEST_LOAN, WORD_SCORES, extended
from whytopic.text.languages import LANGUAGE_IDS, LANGUAGES, LanguageInfo
from whytopic.text.words import ZERO, split_texts

_BORROWED = Path(__file__).parent / "borrowed_phrases.txt"
_FLOOR = 2.0  # the Zipf frequency that a word is taken to have where it is not listed
_ENGLISH_WORDS, _LATIN_WORDS, _OTHER_WORDS = 40_000, 10_000, 3_000
_QUOTED = 10  # a word that is this much commoner in English is only quoted in another list
_ENTRY = np.dtype([("hash", "<u8"), ("language", "u1"), ("score", "u1")])


def word_scores() -> Array:
    """Entries in order of hash and language. A script with one language needs none."""
    per_script = Counter(language.script for language in LANGUAGES)
    parts = [_entries(language) for language in LANGUAGES if per_script[language.script] > 1]
    entries = np.concatenate(parts)
    return np.sort(np.append(entries, _loans(entries)), order=["hash", "language"])


def _loans(entries: Array) -> Array:
    """The listed phrases, and the built-in pack's that have mostly words of other languages."""
    lines = _BORROWED.read_text(encoding="utf-8").splitlines()[1:]
    listed = [phrase for line in lines for phrase in line.split(", ")]
    listed += map(without_accents, list(listed))
    lexicon = Knowledge.load().lexicon
    words = split_texts([*listed, *lexicon.terms, *lexicon.forms])
    best = np.sort(entries, order=["score"])
    is_foreign = dict(
        zip(best["hash"].tolist(), best["language"] != LANGUAGE_IDS["en"], strict=True)
    )
    keys = set()
    for row, (first, end) in enumerate(pairwise(words.rows.tolist())):
        hashes = words.hashes[first:end]
        foreign = sum(is_foreign.get(word, True) for word in hashes.tolist())
        is_known = any(is_foreign.get(word) for word in hashes.tolist())
        is_loan = row < len(listed) or (is_known and 2 * foreign > len(hashes))
        if is_loan and 1 < len(hashes) <= LONGEST_LOAN:
            keys.add(reduce(lambda key, word: np.uint64(extended(key, word)), hashes, ZERO))
    loans = np.zeros(len(keys), _ENTRY)
    loans["hash"], loans["language"] = sorted(keys), LANGUAGE_IDS["und"]
    return loans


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
        bare = without_accents(word)
        if bare.isascii() and len(bare) > 2 and frequency > 1e-4 > english.get(bare, 0) * 100:
            frequencies.setdefault(bare, frequency / 10)
        for spelling in unfolded(word, language.code):
            if not spelling.isascii():  # "IN", from "ın", is no sign of Turkish
                frequencies.setdefault(spelling, frequency)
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
