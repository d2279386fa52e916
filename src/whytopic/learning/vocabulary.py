"""Words that a corpus has and the pack lacks."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, largest_positive
from whytopic.text.hashing import MISSING
from whytopic.text.matching import Tokens
from whytopic.text.tokenizer import Tokenizer

MOST_NEW_WORDS = 100_000
_LONGEST_WORD = 30  # bytes; longer ones are codes
_TEXTS_FOR_NO_SLIP = 5  # a spelling that this many texts share is meant


class _Sightings(NamedTuple):
    hashes: Array
    guessed: Array
    spellings: list[bytes]


def with_new_words(tokenizer: Tokenizer, texts: list[str], min_texts: int = 2) -> Tokenizer:
    progress.report("Reading the texts")
    return replace(
        tokenizer, lexicon=tokenizer.lexicon.with_terms(new_words(tokenizer, texts, min_texts))
    )


def new_words(tokenizer: Tokenizer, texts: list[str], min_texts: int = 2) -> list[str]:
    """The unknown words that are in at least `min_texts` texts, commonest first."""
    chunks = tokenizer.map(_sightings, texts)
    hashes = np.concatenate([chunk.hashes for chunk in chunks])
    guessed = np.concatenate([chunk.guessed for chunk in chunks])
    spellings = [spelling for chunk in chunks for spelling in chunk.spellings]
    _, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
    counts[counts < np.where(guessed[firsts], _TEXTS_FOR_NO_SLIP, min_texts)] = 0
    best = largest_positive(counts, MOST_NEW_WORDS)
    words = (spellings[first].decode().lower() for first in firsts[best].tolist())
    return [word for word in words if len(word) > 1 and word[0].isalpha()]


def _sightings(tokens: Tokens) -> _Sightings:
    """Each unknown word of a chunk, once for each text that has it."""
    words = tokens.words
    places = np.flatnonzero((tokens.concepts == MISSING) | tokens.guessed)
    initials = words.buffer[words.starts[places]]
    lengths = words.ends[places] - words.starts[places]
    places = places[(initials > ord("9")) & (lengths <= _LONGEST_WORD)]
    rows = np.searchsorted(words.rows, places, side="right").astype(np.uint64)
    places = places[np.unique(words.hashes[places] + rows, return_index=True)[1]]
    buffer = words.buffer.tobytes()
    spans = zip(words.starts[places].tolist(), words.ends[places].tolist(), strict=True)
    spellings = [buffer[start:end] for start, end in spans]
    return _Sightings(words.hashes[places], tokens.guessed[places], spellings)
