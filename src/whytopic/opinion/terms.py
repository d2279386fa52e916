"""The sentiment table's terms: words, phrases and emoji, and how they are found in texts."""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, Strings
from whytopic.compiled import inlined, no_refcount
from whytopic.text.hashing import MISSING, find, find_many, table_of
from whytopic.text.scanning import decode, is_capital, is_digit, is_small
from whytopic.text.words import Words, split_buffer

# A term's roles, as bits. `build/grammar.txt` lists the terms of each but the last three.
ROLES = (
    *("negation", "nothing", "everything", "wish", "excess", "comparison", "intensifier"),
    *("downtoner", "contrast", "concession", "condition", "conjunction", "finite", "rise", "fall"),
    *(
        "burden",
        "aside",
        "alternative",
        "determiner",
        "abbreviation",
        "request",
        "emoji",
        "good",
        "bad",
    ),
)
(
    NEGATION,
    NOTHING,
    EVERYTHING,
    WISH,
    EXCESS,
    COMPARISON,
    INTENSIFIER,
    DOWNTONER,
    CONTRAST,
    CONCESSION,
    CONDITION,
    CONJUNCTION,
    FINITE,
    RISE,
    FALL,
    BURDEN,
    ASIDE,
    ALTERNATIVE,
    DETERMINER,
    ABBREVIATION,
    REQUEST,
    EMOJI,
    GOOD,
    BAD,
) = (1 << bit for bit in range(len(ROLES)))

# What stands between a token and the one before it.
SPACE, COMMA, STOP, QUESTION_MARK = range(4)

UNKNOWN = 0  # the term of every word that the table lacks; it is spelt ""

_SENTENCE_OPENERS = DETERMINER | ASIDE | FINITE | INTENSIFIER | GOOD | BAD
_SENTENCE_JOINTS = (
    NEGATION | NOTHING | WISH | EXCESS | INTENSIFIER | DOWNTONER | FINITE | CONJUNCTION
)
_SPREAD = np.uint64(0xD1342543DE82EF95)
_FIRST_EMOJI, _SMILE, _FROWN = 0x2600, ord("🙂"), ord("🙁")
_WRAPPED_LINE = 55  # bytes; a longer line that goes on in lower case was wrapped, not ended


class Tokens(NamedTuple):
    rows: Array  # text i has the tokens from rows[i] up to rows[i + 1]
    terms: Array
    roles: Array
    starts: Array  # in the bytes of all the texts
    ends: Array
    gaps: Array  # before each token
    last_gaps: Array  # after each text's last token


class TermIndex(NamedTuple):
    """A hash table. A value is twice a term, plus 1 if a longer phrase starts in the same way."""

    table: Array
    roles: Array


def index_terms(spellings: Strings, roles: Array) -> TermIndex:
    words = split_buffer(spellings.lines, spellings.offsets)
    lengths, firsts = np.diff(words.rows), words.rows[:-1]
    keys, prefixes = words.hashes[firsts.clip(max=words.rows[-1] - 1)], []
    for position in range(1, lengths.max()):
        longer = lengths > position
        prefixes.append(keys[longer])
        keys[longer] = keys[longer] * _SPREAD + words.hashes[firsts[longer] + position]
    emoji = np.flatnonzero(roles & EMOJI)
    keys[emoji] = np.array([ord(text) for text in spellings.take(emoji)], np.uint64) * _SPREAD
    starters = np.unique(np.concatenate([keys[:0], *prefixes]))
    values = 2 * np.arange(len(keys)) + np.isin(keys, starters)
    is_spelt = (lengths > 0) | (roles & EMOJI > 0)  # cleaning leaves nothing of a filler like "um"
    keys = np.append(keys[is_spelt], starters)
    values = np.append(values[is_spelt], np.ones(len(starters)))
    return TermIndex(table_of(keys, values), roles)


def tokens_of(index: TermIndex, words: Words, offsets: Array) -> Tokens:
    """The longest phrase at each word, and the emoji between words."""
    count, texts = int(words.rows[-1]), len(offsets) - 1
    found = np.empty(count, np.int32)
    find_many(index.table, words.hashes, found)
    size = len(words.buffer) // 2 + 1
    columns = (np.empty(size, kind) for kind in (np.int32, np.int32, np.int32, np.int32, np.uint8))
    terms, roles, starts, ends, gaps = columns
    rows, last_gaps = np.zeros(texts + 1, np.int64), np.empty(texts, np.uint8)
    tokens = Tokens(rows, terms, roles, starts, ends, gaps, last_gaps)
    _match(index, words, offsets, found, tokens)
    return tokens


@no_refcount
def _match(index: TermIndex, words: Words, offsets: Array, found: Array, out: Tokens) -> None:
    buffer, count = words.buffer, 0
    for row in range(len(offsets) - 1):
        word, end, done = words.rows[row], words.rows[row + 1], offsets[row]
        while word < end:
            start, gap = int(np.int64(words.starts[word])), SPACE
            if start != done + 1 or buffer[done] != 32:
                count, gap = _read_gap(index, buffer, offsets[row], done, start, out, count)
            value, last = max(found[word], 0), word
            if value & 1:
                value, last = _longest_phrase(index.table, words, word, end, value)
            done = int(np.int64(words.ends[last]))
            if is_capital(buffer[start]) and gap == SPACE and count > out.rows[row]:
                roles = out.roles[count - 1], index.roles[value >> 1]
                gap = STOP if _starts_sentence(buffer, start, done, *roles) else SPACE
            _put(index, out, count, value >> 1, start, done, gap)
            count, word = count + 1, last + 1
        count, gap = _read_gap(index, buffer, offsets[row], done, offsets[row + 1] - 1, out, count)
        out.rows[row + 1], out.last_gaps[row] = count, gap


@inlined
def _starts_sentence(buffer: Array, start: int, end: int, before: int, roles: int) -> bool:
    """Whether a capital shows that a title has run into its text: "Great stay The room was"."""
    if (
        before & _SENTENCE_JOINTS
        or not roles & _SENTENCE_OPENERS
        or not is_small(buffer[start + 1])
    ):
        return False
    return bool(buffer[end] == 32 and is_small(buffer[end + 1]))


@inlined
def _put(index: TermIndex, out: Tokens, at: int, term: int, start: int, end: int, gap: int) -> None:
    token = np.uint32(at)
    out.terms[token], out.roles[token] = term, index.roles[np.uint32(term)]
    out.starts[token], out.ends[token], out.gaps[token] = start, end, gap


@inlined
def _longest_phrase(table: Array, words: Words, word: int, end: int, value: int) -> tuple[int, int]:
    key, last = words.hashes[word], word
    for later in range(word + 1, end):
        key = key * _SPREAD + words.hashes[later]
        longer = find(table, key)
        if longer == MISSING or not _is_joined(words, later):
            break
        if longer > 1:
            value, last = longer, later
        if not longer & 1:
            break
    return value, last


@no_refcount
def _is_joined(words: Words, word: int) -> bool:
    """Whether only spaces, hyphens and apostrophes part a word from the one before."""
    for index in range(words.ends[word - 1], words.starts[word]):
        byte = words.buffer[index]
        if byte < 128 and byte != 32 and byte != ord("'") and byte != ord("-") and byte != ord("`"):
            return False
    return True


@no_refcount
def _read_gap(
    index: TermIndex, buffer: Array, first: int, start: int, end: int, out: Tokens, count: int
) -> tuple[int, int]:
    """Add the emoji between two words of the text that starts at `first`; give the kind of gap."""
    gap, at = SPACE, start
    while at < end:
        point, after = decode(buffer, at, end)
        if point == ord(":") or point == ord(";") or point == ord("="):
            mouth = after + (after < end and buffer[after] == ord("-"))
            if mouth < end and (buffer[mouth] == ord(")") or buffer[mouth] == ord("(")):
                point, after = _SMILE if buffer[mouth] == ord(")") else _FROWN, mouth + 1
        if point >= _FIRST_EMOJI:
            value = find(index.table, np.uint64(point) * _SPREAD)
            if value > 1:
                _put(index, out, count, value >> 1, at, after, SPACE)
                count += 1
        elif point == ord("."):
            is_short = start > first and at == start and out.roles[count - 1] & ABBREVIATION
            is_inside = end - start == 1 and (is_digit(buffer[end]) or is_small(buffer[end]))
            gap = gap if is_short or is_inside else max(gap, STOP)
        elif point == ord("\n"):
            line = at
            while line > first and at - line < _WRAPPED_LINE and buffer[line - 1] != ord("\n"):
                line -= 1
            is_wrapped = at - line == _WRAPPED_LINE and end - start <= 2 and is_small(buffer[end])
            gap = gap if is_wrapped else max(gap, STOP)
        elif point == ord("?"):
            gap = QUESTION_MARK
        elif point == ord("!") or point == ord(";") or point == ord("…") or point == ord("•"):
            gap = max(gap, STOP)
        elif point == ord(",") or point == ord(":"):
            gap = gap if end - start == 1 and is_digit(buffer[end]) else max(gap, COMMA)
        elif point == ord("(") or point == ord(")") or point == ord("—") or point == ord("–"):
            gap = max(gap, COMMA)
        elif point == ord("-") and end - start > 1:
            gap = max(gap, COMMA if is_capital(buffer[end]) or end - start > 2 else SPACE)
        at = after
    return count, gap
