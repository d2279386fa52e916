"""Word pairs and negations that a corpus repeats: "card payment", "not working".

In a short text they are often all that tells two subjects apart. A pair is read as one more term,
and its weight is that of its words plus one of its own.
"""

from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, largest_positive
from whytopic.text.hashing import MISSING
from whytopic.text.matching import Tokens
from whytopic.text.tokenizer import Tokenizer

_NEGATIONS = "not no never without pas sans jamais nicht kein keine ohne sin non niet geen não sem"
_LEAST_COUNT = 5
_LEAST_LIFT = 3  # over what chance would give
_MOST_PAIRS = 3000


class Pair(NamedTuple):
    spelling: str
    words: list[int]  # those of its concepts that count


def repeated_pairs(tokenizer: Tokenizer, texts: list[str]) -> list[Pair]:
    lexicon = tokenizer.lexicon
    counted = lexicon.counted.astype(bool)
    negates = np.zeros_like(counted)
    negates[lexicon.find_all(_NEGATIONS.split())] = True
    negates &= ~counted
    negates[MISSING] = False

    first, between, last, follows = np.concatenate(tokenizer.map(_windows, texts), axis=1)
    pairs = (follows > 0) & (counted[first] | negates[first]) & counted[between]
    skips = (follows > 1) & negates[first] & ~counted[between] & counted[last]  # "not yet arrived"
    skips &= between != MISSING
    runs = np.concatenate(
        [
            np.stack([first[pairs], np.full(pairs.sum(), MISSING), between[pairs]], axis=1),
            np.stack([first[skips], between[skips], last[skips]], axis=1),
        ]
    )
    distinct, counts = np.unique(runs, axis=0, return_counts=True)
    uses = np.bincount(first[first != MISSING], minlength=len(counted))
    lift = counts * len(first) / np.maximum(uses[distinct[:, 0]] * uses[distinct[:, 2]], 1)
    telling = (counts >= _LEAST_COUNT) & ((lift >= _LEAST_LIFT) | negates[distinct[:, 0]])
    return [
        Pair(
            " ".join(lexicon.terms[c] for c in run if c != MISSING), [c for c in run if counted[c]]
        )
        for run in distinct[largest_positive(counts * telling, _MOST_PAIRS)].tolist()
    ]


def _windows(tokens: Tokens) -> Array:
    """Each token, the next two, and how many of those follow it with only a space between."""
    words, concepts = tokens.words, np.append(tokens.concepts, [MISSING, MISSING])
    spaced = np.zeros(len(concepts), bool)
    gaps = words.ends[:-1]
    spaced[: len(gaps)] = (words.starts[1:] == gaps + 1) & (words.buffer[gaps] == ord(" "))
    follows = spaced[:-2] * (1 + spaced[1:-1])
    return np.stack([concepts[:-2], concepts[1:-1], concepts[2:], follows])
