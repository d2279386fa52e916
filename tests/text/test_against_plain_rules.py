"""The compiled pass beside a plain, slow statement of its rules, on any Unicode."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from whytopic.arrays import Strings
from whytopic.text.characters import INVISIBLE, fold, is_mark, is_word_character
from whytopic.text.lexicon import COUNTS, SILENT, Lexicon
from whytopic.text.scanning import is_unspaced
from whytopic.text.tokenizer import Tokenizer

TERMS = [
    *("the", "of", "middle", "east", "middle east", "middle east peace", "peace", "war", "art"),
    *("art of war", "café", "straße", "việt", "ελλάς", "antivirus", "anti", "virus", "astronomy"),
    *("gastronomy", "économie", "covid 19", "한국"),
]
FORMS = {"wars": "war", "arts": "art", "mid east": "middle east"}
STOP_WORDS = {"the", "of"}
LEXICON = Lexicon(
    Strings.of(TERMS),
    np.array([SILENT if term in STOP_WORDS else COUNTS for term in TERMS]),
    Strings.of(FORMS),
    np.array([TERMS.index(term) for term in FORMS.values()]),
    typo_targets=len(TERMS),
)
JOINING_GAP = re.compile(
    "[ \t-\r\x85\xa0\u2009\u202f]*|[-_'.\u2010\u2011\u2018\u2019\u02bc\u00b4`]"
)


def is_accent(character):
    return character in INVISIBLE or all(map(is_mark, fold(character)))


def words(text):
    """Runs of letters, digits and accents, which do not start with an accent or mix in Chinese."""
    spans, unspaced = [], False
    for offset, character in enumerate(text):
        if is_word_character(character) or character in INVISIBLE:
            is_other_script = not is_accent(character) and is_unspaced(ord(character)) != unspaced
            unspaced ^= is_other_script
            if spans and spans[-1][1] == offset and not is_other_script:
                spans[-1][1] += 1
            elif not is_accent(character):
                spans.append([offset, offset + 1])
    return spans


def letters(word):
    """Each letter with its accents, folded."""
    found = []
    for character in word:
        if character not in INVISIBLE:
            if is_accent(character):
                found[-1] += fold(character)
            else:
                found.append(fold(character))
    return found


def key(parts):
    units = []
    for character in "".join(parts):
        if is_mark(character) and units:
            units[-1] = units[-1][0] + "".join(sorted(units[-1][1:] + character))
        else:
            units.append(character)
    return "".join(units)


SPELLINGS = {term: term for term in TERMS} | FORMS
WORDS = {key(letters(s)): TERMS.index(term) for s, term in SPELLINGS.items() if " " not in s}


def identity(word):
    return WORDS.get(key(letters(word)), key(letters(word)))


PHRASES = {
    tuple(map(identity, s.split())): TERMS.index(term) for s, term in SPELLINGS.items() if " " in s
}


def deletions(word):
    parts = letters(word)
    if not 8 <= len(parts) <= 24 or re.search("[0-9]", word):
        return set()
    return {key(parts)} | {key(parts[:gone] + parts[gone + 1 :]) for gone in range(1, len(parts))}


def parts(text, start, end):
    """A known name and its number, as in "peace19"; or else the whole word."""
    numbered = re.fullmatch("(.*[a-zA-Z])[0-9]{1,2}", text[start:end])
    name = numbered[1] if numbered else ""
    if len(name.encode()) >= 4 and key(letters(name)) in WORDS:
        return [[start, start + len(name)], [start + len(name), end]]
    return [[start, end]]


def plain_mentions(text):
    spans, mentions = [part for span in words(text) for part in parts(text, *span)], []
    while spans:
        found = [text[start:end] for start, end in spans[:3]]
        gaps = [text[left[1] : right[0]] for left, right in pairwise(spans[:3])]
        concept, length, guessed = WORDS.get(key(letters(found[0])), -1), 1, False
        if gaps[:1] == ["-"] and (closed := key(letters(found[0]) + letters(found[1]))) in WORDS:
            concept, length = WORDS[closed], 2
        for size in range(2, len(found) + 1):
            phrase = tuple(map(identity, found[:size]))
            if phrase in PHRASES and all(map(JOINING_GAP.fullmatch, gaps[: size - 1])):
                concept, length = PHRASES[phrase], size
        if concept == -1:
            near = [
                n
                for n, term in enumerate(TERMS)
                if " " not in term and deletions(term) & deletions(found[0])
            ]
            concept, guessed = min(near, default=-1), bool(near)
        mentions.append((concept, spans[0][0], spans[length - 1][1], guessed))
        spans = spans[length:]
    return mentions


DISGUISES = [str, str.upper, str.title, lambda word: unicodedata.normalize("NFD", word)]
VOCABULARY = [
    *SPELLINGS,
    "anti-virus",
    "astronmy",
    "astornomy",
    "économei",
    "19",
    "caf\u00ade\u0301",
]
known_words = st.builds(
    lambda word, disguise: disguise(word), st.sampled_from(VOCABULARY), st.sampled_from(DISGUISES)
)
gaps = st.sampled_from(
    [" ", " ", " ", "-", "_", "\r\n", ", ", "’", "\0", "\ud800", "東", "😀", "\xa0", "--"]
)
DEBRIS_SIGNS = "<&;:@.+#(＠[{!"
MOJIBAKE_LEADS = "".join(map(chr, range(0xC2, 0xF5))) + "‚√"
any_character = st.characters(
    exclude_characters=DEBRIS_SIGNS + MOJIBAKE_LEADS + "hHmM",
    exclude_categories=(),  # no "hm"
)
prose = st.lists(
    st.one_of(known_words, gaps, gaps, st.text(any_character, max_size=3)), max_size=25
).map("".join)
markup = st.sampled_from(
    [
        *DEBRIS_SIGNS,
        ">",
        "/",
        "=",
        "&lt;",
        "&gt;",
        "www",
        "com",
        "://",
        "#39",
        "c",
        "quot",
        "um",
        "Ã©",
        "â€",
        "url",
        "]",
        "Speaker 1",
        "}",
    ]
)
anything = st.lists(st.one_of(prose, markup, markup), max_size=20).map("".join)


@settings(max_examples=400)
@given(prose)
def test_mentions_follow_the_plain_rules(text):
    assert Tokenizer(LEXICON).mentions(text) == plain_mentions(text)


@settings(max_examples=150)
@given(st.lists(anything, max_size=4), st.booleans())
def test_counts_in_a_batch_are_the_mentions_of_each_text_alone(texts, email):
    tokenizer = Tokenizer(LEXICON, email)
    matrix = tokenizer.matrix(texts).toarray()
    for text, row in zip(texts, matrix, strict=True):
        mentions = tokenizer.mentions(text)
        offsets = [offset for mention in mentions for offset in (mention.start, mention.end)]
        assert offsets == sorted(offsets)
        assert all(0 <= mention.start < mention.end <= len(text) for mention in mentions)
        counted = Counter(m.concept for m in mentions if m.concept >= len(STOP_WORDS))
        assert {concept: row[concept] for concept in np.flatnonzero(row)} == counted


@given(st.binary(max_size=60))
def test_a_lexicon_of_broken_utf8_is_read_within_bounds(data):
    lines = np.frombuffer(data + b"\nword\n", np.uint8)
    size = len(Strings(lines))
    lexicon = Lexicon(Strings(lines), np.zeros(size), Strings.of([]), np.zeros(0), size)
    assert lexicon.terms[size - 1] == "word"
    assert lexicon.find("word") >= 0
