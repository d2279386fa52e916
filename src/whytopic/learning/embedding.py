"""Document embeddings: the concatenation of several views of a corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, Sparse, unit_rows
from whytopic.learning.corpus import Corpus
from whytopic.learning.linalg import inner, principal_components, product, randomized_svd, scaled
from whytopic.learning.propagation import knn_graph
from whytopic.learning.settings import EMBEDDING, TEACHER

View: TypeAlias = Callable[[Corpus, int], Array]
"""From a corpus and a seed to a centred row for each document, as long as the view's weight."""


def word_vector_view(corpus: Corpus, seed: int) -> Array:
    """What a document's words mean: the TF-IDF-weighted mean of their vectors."""
    means = unit_rows(product(scaled(corpus.tf, columns=corpus.idf), corpus.word_vectors))
    return EMBEDDING.word_vector_weight * unit_rows(means - means.mean(axis=0))


def lsa_view(corpus: Corpus, seed: int) -> Array:
    """What its words go with in this corpus: latent semantic analysis (Deerwester et al. 1990)."""
    dimensions = min(EMBEDDING.lsa_dimensions, len(corpus) // 3)
    rows = unit_rows(randomized_svd(corpus.tfidf, dimensions, corpus.hashes + np.uint64(seed)))
    return np.asarray(EMBEDDING.lsa_weight * reliability(corpus) * (rows - rows.mean(axis=0)))


def reliability(corpus: Corpus) -> float:
    """How far to trust a corpus's co-occurrence statistics, from 0 to 1."""
    return len(corpus) / (len(corpus) + EMBEDDING.lsa_half_weight_at)


class TeacherView(NamedTuple):
    vectors: Array  # centred, for every document
    agreement: float  # from 0, where its vectors have nothing to do with the words, to 1


def teacher_view(encoded: Array, others: Array) -> TeacherView:
    """Ridge regression from the other views judges a teacher, and fills in the rows it lacks."""
    is_given = encoded.any(axis=1)
    given, features = encoded[is_given], others[is_given]
    if len(given) < 3:
        return TeacherView(encoded, 0)
    given = given - given.mean(axis=0)
    inverse = np.linalg.inv(inner(features, features) + TEACHER.penalty * np.eye(features.shape[1]))
    mixing = product(features, inverse.astype(np.float32))
    vectors = product(others, inner(mixing, given))
    leverage = np.einsum("ij,ij->i", mixing, features)[:, None]
    held_out = (vectors[is_given] - leverage * given) / (1 - leverage)
    cosine = np.sum(held_out * given) / (np.linalg.norm(held_out) * np.linalg.norm(given) + 1e-9)
    vectors[is_given] = given
    return TeacherView(
        vectors, float(np.interp(max(cosine, 0) ** 2, TEACHER.agreement_range, [0, 1]))
    )


DEFAULT_VIEWS = (word_vector_view, lsa_view)


@dataclass(frozen=True, eq=False)
class Embeddings:
    """A unit vector for each document, and their k-nearest-neighbour graph, computed on use."""

    corpus: Corpus
    views: Sequence[View] = DEFAULT_VIEWS
    seed: int = 0

    def __len__(self) -> int:
        return len(self.corpus)

    def subset(self, is_kept: Array) -> "Embeddings":
        """Some of the documents, embedded anew so that they are compared only with each other."""
        return replace(self, corpus=self.corpus.subset(is_kept))

    @cached_property
    def vectors(self) -> Array:
        if not (self.teacher and self.teacher.agreement):
            return unit_rows(self.own_views)
        taught, agreement = self.teacher
        taught = unit_rows(product(taught, principal_components(taught, TEACHER.dimensions)[0]))
        return unit_rows(np.hstack([self.own_views, TEACHER.weight * agreement * taught]))

    @cached_property
    def teacher(self) -> TeacherView | None:
        encoded = self.corpus.encoded
        return None if encoded is None else teacher_view(encoded, unit_rows(self.own_views))

    @cached_property
    def own_views(self) -> Array:
        """The views side by side, without the teacher's."""
        progress.report("Embedding the texts")
        return np.hstack([view(self.corpus, self.seed) for view in self.views])

    def reduced(self, dimensions: int) -> Array:
        """The vectors along their leading principal components."""
        return product(self.vectors, self._components[0][:, :dimensions])

    def whitened(self) -> Array:
        """Unit vectors along the principal components, of which the leading ones count for less."""
        axes, squares = self._components
        spreads = (squares / (squares.mean() + 1e-12) + 0.3) ** (EMBEDDING.whitening / 2)
        return unit_rows(product(self.vectors, axes / spreads))

    @cached_property
    def graph(self) -> Sparse:
        vectors = unit_rows(self.reduced(EMBEDDING.search_dimensions))
        progress.report("Finding similar texts")
        return knn_graph(vectors, EMBEDDING.neighbours)

    @cached_property
    def _components(self) -> tuple[Array, Array]:
        return principal_components(self.vectors, self.vectors.shape[1])
