"""Plain bags of words."""

from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.learning.vocabulary import with_new_words
from whytopic.text.reader import Reader


@dataclass(frozen=True, eq=False)
class Bags:
    reader: Reader
    concepts: Array  # the one that each column counts

    @classmethod
    def learn(cls, texts: list[str], reader: Reader, least: int, most: float = 1.0) -> "Bags":
        """Words in `least` texts or more, and in at most a share of them; failing that, all."""
        reader = with_new_words(reader, texts)
        text_counts = np.bincount(reader.matrix(texts).indices)
        usual = (text_counts >= least) & (text_counts <= most * len(texts))
        return cls(reader, np.flatnonzero(usual if usual.any() else text_counts))

    def counts(self, texts: list[str]) -> Sparse:
        return self.reader.matrix(texts)[:, self.concepts].sorted_indices()

    def words(self, columns: Array) -> list[str]:
        return [self.reader.lexicon.terms[concept] for concept in self.concepts[columns].tolist()]
