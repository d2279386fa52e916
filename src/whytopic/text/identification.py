"""Language identification, text by text: first the script, then naive Bayes over the words.

A word's score in a language is its log frequency there, in tenths of a Zipf unit above a floor.
`language_words.npy` lists them for each language's commonest words. Most English texts are
accepted after a few words that no other language has, which keeps predictions fast.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, no_refcount
from whytopic.text.hashing import MISSING, find, table_of
from whytopic.text.languages import LANGUAGE_IDS, LANGUAGES, SCRIPTS
from whytopic.text.scanning import decode, is_digit, is_small
from whytopic.text.words import Words

WORD_SCORES = Path(__file__).parent / "language_words.npy"


class IdentificationSettings(NamedTuple):
    """The tuned constants, measured by `python -m benchmarks languages`. Kernels read them."""

    max_words: int = 48  # looked at, spread over the text
    sure_english_score: int = 22  # of a word that may end the search
    sure_english_words: int = 3
    # By how much a language that the pack lacks must win: in all, and for each word.
    margin: int = 32
    margin_per_word: int = 3
    margin_within_pack: int = 3  # over the pack's first language
    # A text of many plain words that no language knows is in an unidentified one.
    min_words_unidentified: int = 8
    min_mean_score: int = 11


IDENTIFICATION = IdentificationSettings()

_ENGLISH, _FILIPINO, _UNIDENTIFIED = (LANGUAGE_IDS[code] for code in ("en", "fil", "und"))
_SCRIPT_NAMES = ["Latin", *SCRIPTS]
_LATIN, _KANA, _HAN = (_SCRIPT_NAMES.index(name) for name in ("Latin", "Kana", "Han"))
_SCRIPT_OF_LANGUAGE = np.array([_SCRIPT_NAMES.index(language.script) for language in LANGUAGES])
_STRIDE = 1_000_003  # a prime, so that steps of it visit each of a text's words once


def _script_table() -> Array:
    """The script of each 16 code points."""
    table = np.zeros(0x20000 // 16, np.uint8)
    for name, blocks in reversed(SCRIPTS.items()):
        for start, end in blocks:
            table[start // 16 : end // 16] = _SCRIPT_NAMES.index(name)
    return table


_SCRIPT_OF_BLOCK = _script_table()


class _WordScores(NamedTuple):
    table: Array  # from a word's hash to its first entry
    languages: Array  # of each entry
    scores: Array
    is_last: Array
    english: Array  # a small table of the words that only English has


def identify(words: Words, read: Sequence[str]) -> Array:
    """The id of each text's language. Those that are `read` get the benefit of any doubt."""
    found = np.empty(len(words.rows) - 1, np.uint8)
    totals, letters = np.empty(len(LANGUAGES), np.int64), np.empty(len(_SCRIPT_NAMES), np.int64)
    ids = np.array([LANGUAGE_IDS[code] for code in read])
    _identify(_word_scores(), words, ids, totals, letters, found)
    return found


@cache
def _word_scores() -> _WordScores:
    entries = np.load(WORD_SCORES)
    hashes, languages, scores = (entries[name].copy() for name in ("hash", "language", "score"))
    is_last = np.append(hashes[1:] != hashes[:-1], True)
    is_first = np.roll(is_last, 1)
    is_alone = is_last | np.roll(is_last & (languages == _FILIPINO), -1)  # it borrows freely
    is_sure = is_first & is_alone & (languages == _ENGLISH)
    sure = np.flatnonzero(is_sure & (scores >= IDENTIFICATION.sure_english_score))
    table = table_of(hashes[is_first], np.flatnonzero(is_first))
    return _WordScores(table, languages, scores, is_last, table_of(hashes[sure], sure))


@no_refcount
def _identify(
    known: _WordScores, words: Words, read: Array, totals: Array, letters: Array, found: Array
) -> None:
    for row in range(len(found)):
        first, count = words.rows[row], words.rows[row + 1] - words.rows[row]
        if not count:
            found[row] = read[0]
        elif read[0] == _ENGLISH and _is_plainly_english(known.english, words, first, count):
            found[row] = _ENGLISH
        else:
            plain_words = _add_scores(known, words, first, count, totals, letters)
            found[row] = _likeliest(totals, letters, read, plain_words)


@inlined
def _is_plainly_english(english: Array, words: Words, first: int, count: int) -> bool:
    """Whether English words are dense at both ends and in the middle of a text."""
    if words.ends[first + count - 1] - words.starts[first] > 10 * count + 10:
        return False  # long runs may be Chinese, beside a few English words
    hits, last, middle = 0, first + count - 1, first + count // 2
    for step in range(min((count + 2) // 3, 4)):
        for word in (first + step, min(middle + step, last), last - step):
            hits += find(english, words.hashes[word]) != MISSING
        if hits >= min(count, max(IDENTIFICATION.sure_english_words, step + 2)):
            return True
    return False


@no_refcount
def _add_scores(
    known: _WordScores, words: Words, first: int, count: int, totals: Array, letters: Array
) -> int:
    """Total each language's scores and each script's letters. Count the lower-case words."""
    totals[:], letters[:] = 0, 0
    plain_words, buffer = 0, words.buffer
    for step in range(min(count, IDENTIFICATION.max_words)):
        word = first + (step if count <= IDENTIFICATION.max_words else step * _STRIDE % count)
        start, end = int(words.starts[word]), int(words.ends[word])
        if is_digit(buffer[start]) or is_digit(buffer[end - 1]):
            continue
        script = _SCRIPT_OF_BLOCK[decode(buffer, start, end)[0] // 16]
        if script == _KANA or script == _HAN:  # noqa: SIM109
            for index in range(start, end, 3):  # each says about as much as four letters
                letters[_SCRIPT_OF_BLOCK[decode(buffer, index, end)[0] // 16]] += 4
        elif end - start > 2 or script == _LATIN:  # a Greek letter alone is a symbol
            letters[script] += end - start
        plain_words += is_small(buffer[start]) and end - start > 2
        entry = find(known.table, words.hashes[word])
        while entry != MISSING:
            totals[known.languages[entry]] += known.scores[entry]
            entry = MISSING if known.is_last[entry] else entry + 1
    return plain_words


@no_refcount
def _likeliest(totals: Array, letters: Array, read: Array, plain_words: int) -> int:
    tuned = IDENTIFICATION
    is_japanese = 10 * letters[_KANA] > letters[_HAN]
    letters[_KANA if is_japanese else _HAN] += letters[_HAN if is_japanese else _KANA]
    letters[_HAN if is_japanese else _KANA] = 0
    script = _LATIN
    for other in range(len(letters)):
        script = other if letters[other] > letters[script] else script
    if not letters[script]:
        return int(read[0])
    best, best_total = _UNIDENTIFIED, -(10**9)
    for language in range(len(totals)):
        total = totals[language] - tuned.margin - tuned.margin_per_word * plain_words
        for own in read:
            if own == language:
                total = totals[language] - (own != read[0]) * tuned.margin_within_pack
        if _SCRIPT_OF_LANGUAGE[language] == script and total > best_total:
            best, best_total = language, total
    is_unknown = totals[best] < tuned.min_mean_score * plain_words
    if script != _LATIN or plain_words < tuned.min_words_unidentified or not is_unknown:
        return best
    for total in totals:  # jargon is unknown too, but has no short words that look foreign
        if total > totals[read[0]] + tuned.margin:
            return _UNIDENTIFIED
    return best
