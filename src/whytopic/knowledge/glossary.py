"""A pack's dictionary definitions, from which paths quote."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whytopic.arrays import Array, Strings, check_indices, freeze_array, unit_rows
from whytopic.knowledge.vectors import Vectors
from whytopic.stored import stored
from whytopic.text.lexicon import Lexicon

_CLAUSE_END = re.compile(r"[;:]")
_QUOTED_WORDS = 16


class Definition(NamedTuple):
    """One sense of a term."""

    text: str
    share: float  # of the term's uses
    concepts: Array  # of its tokens
    vectors: Array  # theirs, weighted by salience
    starts: Array  # in bytes

    def direction(self, without: int) -> Array:
        """What it means, apart from one of its concepts."""
        return unit_rows((self.concepts != without) @ self.vectors)

    def quote(self, concept: int) -> str:
        """The clause that has a concept, cut short if it is long."""
        encoded, start = self.text.encode(), self.starts[(self.concepts == concept).argmax()]
        before = _CLAUSE_END.split(encoded[:start].decode())[-1]
        words = (before + _CLAUSE_END.split(encoded[start:].decode())[0]).split()
        end = min(max(len(before.split()) + _QUOTED_WORDS // 4, _QUOTED_WORDS), len(words))
        first = max(end - _QUOTED_WORDS, 0)
        return "… " * (first > 0) + " ".join(words[first:end]) + " …" * (end < len(words))


@stored("glossary")
@dataclass(frozen=True, eq=False, repr=False)
class Glossary:
    """Definitions, and a row for each sense of a term: its concept, definition and share."""

    texts: Strings
    concepts: Array  # sorted
    definitions: Array
    shares: Array

    def __post_init__(self) -> None:
        freeze_array(self, "concepts", np.int32, None)
        freeze_array(self, "definitions", np.int32, len(self.concepts))
        freeze_array(self, "shares", np.float16, len(self.concepts))
        check_indices(self.definitions, 0, len(self.texts))

    def read(
        self, concepts: list[int], lexicon: Lexicon, vectors: Vectors, salience: Array
    ) -> dict[int, list[Definition]]:
        """The senses of each of these concepts, with their definitions tokenized."""
        bounds = self.concepts.searchsorted(np.array([concepts, np.add(concepts, 1)], np.int32))
        rows = [row for first, end in bounds.T.tolist() for row in range(first, end)]
        texts = self.texts.take(self.definitions[rows])
        tokens = lexicon.tokens(texts)
        weights = salience[tokens.concepts] * lexicon.counted[tokens.concepts]
        weighted = vectors.of(tokens.concepts) * weights[:, None]
        found: dict[int, list[Definition]] = {concept: [] for concept in concepts}
        offset = 0
        for row, text, (first, end) in zip(rows, texts, pairwise(tokens.words.rows), strict=True):
            words, starts = tokens.concepts[first:end], tokens.words.starts[first:end] - offset
            sense = Definition(text, float(self.shares[row]), words, weighted[first:end], starts)
            found[self.concepts[row]].append(sense)
            offset += len(text.encode()) + 1
        return found
