"""`ConceptVectorizer`: CSTM's enriched bag of words, for any scikit-learn pipeline."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from whytopic.arrays import Array, Sparse
from whytopic.discover.cstm.enrichment import enrich
from whytopic.estimator import TextEstimator
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.linalg import unit_sparse_rows
from whytopic.text.corpus import Texts, as_texts


class ConceptVectorizer(TransformerMixin, TextEstimator):  # type: ignore[misc]
    """Count each text's words, and with each word its neighbours in the graph.

    Only words of the fitted corpus become features.

    Args:
        threshold: A neighbour is added if its cosine with the word is above this.
        tfidf: Give TF-IDF rows of unit length, not counts.
        min_df: Leave out words that fewer enriched bags have.
        forms: Read words as their lemmas.
        phrases: Also match terms of several words.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        ignore: Words and phrases that never count.
        email: Read only the subject and the writer's own words of each text.

    Examples:
        >>> vectorizer = ConceptVectorizer().fit(["a poodle", "a dog"])
        >>> vectorizer.transform(["a poodle"]).toarray().tolist()
        [[1.0, 1.0]]
    """

    def __init__(
        self,
        *,
        threshold: float = 0.15,
        tfidf: bool = False,
        min_df: int = 1,
        forms: bool = False,
        phrases: bool = False,
        knowledge: KnowledgeLike = None,
        ignore: Iterable[str] = (),
        email: bool = False,
    ) -> None:
        self.threshold = threshold
        self.tfidf = tfidf
        self.min_df = min_df
        self.forms = forms
        self.phrases = phrases
        self.knowledge = knowledge
        self.ignore = ignore
        self.email = email

    def fit(self, X: Texts, y: object = None) -> Self:
        """Learn the features, and what each word brings in.

        Args:
            X: The texts, of shape (n_texts,).
            y: Not used.

        Returns:
            This vectorizer.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Texts, y: object = None) -> Sparse:
        """`fit` and `transform`, reading the texts once."""
        knowledge = Knowledge.load(self.knowledge)
        tokenizer = self._tokenizer(knowledge)
        texts = self._texts(X, tokenizer)
        lexicon = tokenizer.lexicon.literal(forms=self.forms, phrases=self.phrases)
        tokenizer = replace(tokenizer, lexicon=lexicon)
        self.enrichment_, bags = enrich(
            texts, tokenizer, knowledge, self.threshold, self.min_df, self.tfidf
        )
        return self._finished(bags)

    def transform(self, X: Texts) -> Sparse:
        """Count the enriched words of texts.

        Args:
            X: The texts, of shape (n_texts,).

        Returns:
            A sparse matrix, of shape (n_texts, n_features).
        """
        check_is_fitted(self)
        counts = self.enrichment_.tokenizer.matrix(as_texts(X))
        return self._finished(counts @ self.enrichment_.expansion)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """The word that each column counts."""
        check_is_fitted(self)
        terms = self.enrichment_.tokenizer.lexicon.terms
        return np.array([terms[concept] for concept in self.enrichment_.concepts], object)

    def _finished(self, bags: Sparse) -> Sparse:
        bags.sort_indices()
        return csr_matrix(unit_sparse_rows(bags) if self.tfidf else bags)
