"""What the other documents say of each one. A document is left out of its own evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whytopic.arrays import Array, Sparse, unit_rows
from whytopic.learning.embedding import Embeddings
from whytopic.learning.linalg import inner, product, scaled
from whytopic.learning.naive_bayes import naive_bayes_scores
from whytopic.learning.settings import ENGINE


@dataclass(frozen=True, eq=False)
class Evidence:
    """A corpus in the forms that the sources need. Each has a unit row for each document."""

    vectors: Array
    terms: Sparse
    spellings: Sparse
    teacher: Array | None = None
    trust_in_teacher: float = 0

    @classmethod
    def of(cls, embeddings: Embeddings) -> "Evidence":
        """Without `spellings`, which take time, and by which only examples are compared."""
        corpus = embeddings.corpus
        own = embeddings.vectors, corpus.tfidf, corpus.tf[:, :0]
        if not (embeddings.teacher and embeddings.teacher.agreement):
            return cls(*own)
        return cls(*own, unit_rows(embeddings.teacher.vectors), embeddings.teacher.agreement)

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def blocks(self) -> list[Array | Sparse]:
        return [block for block in (self.vectors, self.terms, self.spellings) if block.shape[1]]

    def by_terms(self, values: Array) -> Array:
        """The sum over a document's terms of the mean value among the documents with that term."""
        terms = self.terms
        shares = scaled(terms, columns=1 / (terms.sum(axis=0) + ENGINE.term_smoothing))
        own = shares.copy()
        own.data *= terms.data
        return np.asarray(product(shares, terms.T @ values) - own.sum(axis=1)[:, None] * values)

    def regression(self, values: Array) -> Array:
        """The value that ridge regression on the vectors predicts."""
        (mixing, leverage), mean = self._hat, values.mean(axis=0)
        centred = values - mean
        predicted = product(self.vectors, inner(mixing, centred))
        return np.asarray((predicted - leverage * centred) / (1 - leverage) + mean)

    def naive_bayes(self, proba: Array) -> Array:
        """The mean log-likelihood of a document's terms among those of each label."""
        scores = naive_bayes_scores(self.terms, proba.argmax(axis=1), proba.shape[1])
        scores /= np.maximum(self.terms.sum(axis=1), 1e-3)[:, None]
        return np.asarray(scores - scores.mean(axis=1, keepdims=True))

    @cached_property
    def _hat(self) -> tuple[Array, Array]:
        """One factor of the regression's hat matrix, and that matrix's diagonal."""
        vectors = self.vectors
        normal = inner(vectors, vectors) + ENGINE.ridge_penalty * np.eye(vectors.shape[1])
        mixing = product(vectors, np.linalg.inv(normal).astype(np.float32))
        return mixing, np.einsum("ij,ij->i", mixing, vectors)[:, None]
