"""A label's own terms: its words as they were written, whether or not the pack has them.

Vectors blur "type 1" with "type 2" and know nothing of a product's name, so these terms also get
weights by lexical matching.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.semantic.qualifiers import Qualified
from whytopic.classify.semantic.settings import LABELS
from whytopic.classify.wording import Wording
from whytopic.text.hashing import MISSING
from whytopic.text.lexicon import COUNTS, IGNORED, SILENT, UNMATCHED, Lexicon
from whytopic.text.ngrams import gaps, occurrences
from whytopic.text.tokenizer import Tokenizer

_CODE = re.compile(r"\w*\d\w*")


def with_own_terms(
    tokenizer: Tokenizer, wordings: Sequence[Wording], qualified: Sequence[Qualified]
) -> Tokenizer:
    """The tokenizer, with the labels' unknown words, numbers, n-grams and pairs as terms."""
    phrases = [phrase for wording in wordings for phrase in wording.phrases]
    lexicon = _with_numbers(tokenizer.lexicon, phrases).with_terms(
        sorted({word.lower() for wording in wordings for word in wording.unknown})
    )
    lexicon = lexicon.with_distinct_terms(_borrowed_codes(lexicon, phrases))
    # A label of function words alone, like "maybe", or a non-answer, would never be found.
    mute = [phrase for phrase in phrases if not Tokenizer(lexicon).concepts(phrase)]
    if mute:
        words, roles = lexicon.find_all(mute), lexicon.roles.copy()
        roles[[word for word in words if word != MISSING and roles[word] == SILENT]] = COUNTS
        longer = {phrase.lower().replace("_", " ") for phrase in np.array(mute)[words == MISSING]}
        lexicon = replace(lexicon, roles=roles).with_terms(sorted(longer))
    keys = [_ngram_keys(lexicon, phrases), *(subject.keys.ravel() for subject in qualified)]
    return replace(tokenizer, lexicon=lexicon).with_ngrams(np.unique(np.concatenate(keys)))


def own_terms(tokenizer: Tokenizer, wording: Wording) -> list[list[int]]:
    """The terms of each of a label's phrases. Prose gives its words, but not its n-grams."""
    found = []
    for phrase in wording.phrases:
        terms = dict.fromkeys(mention.concept for mention in tokenizer.mentions(phrase))
        roles = [COUNTS, UNMATCHED] if _is_short(phrase) else [COUNTS]
        found.append([t for t in terms if t != MISSING and tokenizer.lexicon.roles[t] in roles])
    return [terms for terms in found if terms]


def _is_short(phrase: str) -> bool:
    return len(phrase.split()) <= LABELS.longest_phrase


def _with_numbers(lexicon: Lexicon, phrases: list[str]) -> Lexicon:
    """Numbers are like function words: they count beside another word."""
    numbers = {
        phrase[start:end]
        for phrase in phrases
        if any(map(str.isdigit, phrase))
        for concept, start, end, _ in Tokenizer(lexicon).mentions(phrase)
        if concept == MISSING and not any(map(str.isalpha, phrase[start:end]))
    }
    return lexicon.with_terms(sorted(numbers), SILENT)


def _borrowed_codes(lexicon: Lexicon, phrases: list[str]) -> list[str]:
    """Codes like "4G" and "5G", which the pack reads as one term that has no number."""
    words = sorted(set(_CODE.findall(" ".join(phrases).lower())))
    found = zip(words, lexicon.find_all(words).tolist(), strict=True)
    return [word for word, c in found if c != MISSING and not _CODE.search(lexicon.terms[c])]


def _ngram_keys(lexicon: Lexicon, phrases: list[str]) -> Array:
    tokens = lexicon.tokens(list(filter(_is_short, phrases)))
    takes_part = np.append(lexicon.roles != IGNORED, False).astype(np.uint8)
    stream = tokens.words.rows, tokens.concepts, gaps(tokens)
    return occurrences(*stream, lexicon.counted, takes_part).keys
