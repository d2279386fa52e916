"""Language identification, text by text: first the script, then naive Bayes over the words.

A word's score in a language is its log frequency there, in tenths of a Zipf unit above a floor.
`language_words.npy` lists them for each language's commonest words. Most English texts are
accepted after a few words that no other language has, which keeps predictions fast. A text that
would be skipped is judged again without its units, repeated words and borrowed phrases.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array
from whytopic.compiled import inlined, interpreted_if_small, no_refcount
from whytopic.text.characters import SHIFT
from whytopic.text.hashing import MISSING, find, table_of
from whytopic.text.languages import LANGUAGE_IDS, LANGUAGES, SCRIPTS
from whytopic.text.scanning import byte_at, decode, is_among, is_digit, is_small
from whytopic.text.words import ZERO, Words

WORD_SCORES = Path(__file__).parent / "language_words.npy"
LONGEST_LOAN = 6  # words


class IdentificationSettings(NamedTuple):
    """The tuned constants, measured by `python -m benchmarks languages`. Kernels read them."""

    max_words: int = 32  # looked at, spread over the text
    # A text is accepted at once if it has a word with this lead in English every so many bytes.
    words_to_accept: int = 24
    min_english_lead: int = 7
    bytes_per_english_word: int = 26
    # By how much a language that the pack lacks must win: in all, and for each word.
    margin: int = 32
    margin_per_word: int = 3
    margin_within_pack: int = 12  # over the pack's first language
    # A text of many plain words that no language knows is in an unidentified one.
    min_words_unidentified: int = 8
    min_mean_score: int = 11


IDENTIFICATION = IdentificationSettings()

_ENGLISH, _FILIPINO, _UNIDENTIFIED = (LANGUAGE_IDS[code] for code in ("en", "fil", "und"))
_SCRIPT_NAMES = ["Latin", *SCRIPTS]
_LATIN, _KANA, _HAN = (_SCRIPT_NAMES.index(name) for name in ("Latin", "Kana", "Han"))
_SCRIPT_OF_LANGUAGE = np.array([_SCRIPT_NAMES.index(language.script) for language in LANGUAGES])
_UNLISTED = 12  # about the score of a word that just misses a list
_LONGEST_UNIT = 4  # bytes
_SHIFT = np.uint64(SHIFT)
_FILTER_BITS = 20
_FILTER_SHIFT = np.uint64(64 - _FILTER_BITS)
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
    english: Array  # a Bloom filter of the words that are clearly English


def identify(words: Words, read: Sequence[str]) -> Array:
    """The id of each text's language. Those that are `read` get the benefit of any doubt."""
    found = np.empty(len(words.rows) - 1, np.uint8)
    totals, letters = np.empty(len(LANGUAGES), np.int64), np.empty(len(_SCRIPT_NAMES), np.int64)
    ids = np.array([LANGUAGE_IDS[code] for code in read])
    _identify(_word_scores(), words, ids, totals, letters, found)
    return found


@inlined
def extended(phrase: np.uint64, word: np.uint64) -> np.uint64:
    """The key under which a borrowed phrase is listed, one word longer. Start from 0."""
    return (phrase + word) * _SHIFT + (phrase >> np.uint64(29))


@cache
def _word_scores() -> _WordScores:
    entries = np.load(WORD_SCORES)
    hashes, languages, scores = (entries[name].copy() for name in ("hash", "language", "score"))
    is_last = np.append(hashes[1:] != hashes[:-1], True)
    is_first = np.roll(is_last, 1)
    firsts = np.flatnonzero(is_first)
    # Filipino is no rival, since it borrows English freely.
    rivals = np.maximum.reduceat(scores * ~np.isin(languages, [_ENGLISH, _FILIPINO]), firsts)
    lead = (scores * (languages == _ENGLISH))[firsts].astype(int) - np.maximum(rivals, _UNLISTED)
    english = np.zeros(2**_FILTER_BITS, bool)
    english[hashes[firsts[lead >= IDENTIFICATION.min_english_lead]] >> _FILTER_SHIFT] = True
    table = table_of(hashes[firsts], firsts)
    return _WordScores(table, languages, scores, is_last, np.packbits(english, bitorder="little"))


@interpreted_if_small(lambda _, words, *rest: len(words.buffer))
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
            for is_appeal in (False, True):
                plain_words = _add_scores(known, words, first, count, is_appeal, totals, letters)
                language = _likeliest(totals, letters, read, plain_words)
                is_read = is_among(language, read)
                found[row] = language if is_read or not is_appeal else found[row]
                if is_read:
                    break


@inlined
def _is_plainly_english(english: Array, words: Words, first: int, count: int) -> bool:
    """Whether clearly English words are dense in a text. The loop has no branch."""
    tuned = IDENTIFICATION
    credit = -2 * tuned.bytes_per_english_word // 3
    for word in range(first, first + count, count // tuned.words_to_accept + 1):
        at = np.uint32(word)
        bit = words.hashes[at] >> _FILTER_SHIFT
        is_english = np.int64(english[bit >> np.uint64(3)] >> (bit & np.uint64(7))) & 1
        credit += is_english * tuned.bytes_per_english_word - (words.ends[at] - words.starts[at])
    return bool(credit >= 0)


@no_refcount
def _add_scores(
    known: _WordScores,
    words: Words,
    first: int,
    count: int,
    is_appeal: bool,
    totals: Array,
    letters: Array,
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
        if is_appeal and _says_nothing(known.table, words, first, word, first + count):
            continue
        plain_words += is_small(buffer[start]) and end - start > 2
        entry = find(known.table, words.hashes[word])
        while entry != MISSING:
            totals[known.languages[entry]] += known.scores[entry]
            entry = MISSING if known.is_last[entry] else entry + 1
    return plain_words


@no_refcount
def _says_nothing(table: Array, words: Words, first: int, word: int, last: int) -> bool:
    """Whether a word is a unit ("12 mln"), a ticker ("$NE"), a repeat, or in a borrowed phrase."""
    start, hashes = int(words.starts[word]), words.hashes
    follows_figure = word > first and is_digit(words.buffer[words.ends[word - 1] - 1])
    if follows_figure and words.ends[word] - start <= _LONGEST_UNIT:
        return True
    is_short = last - first <= IDENTIFICATION.max_words
    if byte_at(words.buffer, start - 1) == ord("$") or (
        is_short and is_among(hashes[word], hashes[first:word])
    ):
        return True
    for opening in range(max(first, word - LONGEST_LOAN + 1), word + 1 if is_short else 0):
        phrase = ZERO
        for closing in range(opening, min(opening + LONGEST_LOAN, last)):
            phrase = extended(phrase, hashes[closing])
            if closing >= word and closing > opening and find(table, phrase) != MISSING:
                return True
    return False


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
