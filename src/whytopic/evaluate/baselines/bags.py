"""Plain bags of words."""

from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array, Sparse
from whytopic.learning.vocabulary import with_new_words
from whytopic.text.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Bags:
    tokenizer: Tokenizer
    concepts: Array  # the one that each column counts

    @classmethod
    def learn(cls, texts: list[str], tokenizer: Tokenizer, least: int, most: float = 1.0) -> "Bags":
        """Words in `least` texts or more, and in at most a share of them; failing that, all."""
        tokenizer = with_new_words(tokenizer, texts)
        document_frequency = np.bincount(tokenizer.matrix(texts).indices)
        usual = (document_frequency >= least) & (document_frequency <= most * len(texts))
        return cls(tokenizer, np.flatnonzero(usual if usual.any() else document_frequency))

    def counts(self, texts: list[str]) -> Sparse:
        return self.tokenizer.matrix(texts)[:, self.concepts].sorted_indices()

    def words(self, columns: Array) -> list[str]:
        return [
            self.tokenizer.lexicon.terms[concept] for concept in self.concepts[columns].tolist()
        ]
