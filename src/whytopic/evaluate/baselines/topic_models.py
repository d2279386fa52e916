"""CSTM's baselines: LDA, NMF and K-Means."""

import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import check_is_fitted

from whytopic.arrays import Array, largest_positive
from whytopic.errors import InputError
from whytopic.estimator import TextEstimator
from whytopic.evaluate.baselines.bags import Bags
from whytopic.evaluate.coherence import TOP_WORDS
from whytopic.knowledge.lookup import Knowledge, KnowledgeLike
from whytopic.learning.sample import SAMPLE_SIZE
from whytopic.parallel import repeatable_algebra
from whytopic.text.corpus import Texts, as_texts, sample_rows

TOPIC_BASELINES = ("K-Means", "LDA", "NMF")
_COMMONEST_FOR_LDA = 0.5  # words in a larger share of the texts would head every topic


def _quietly() -> AbstractContextManager[None]:
    """scikit-learn warns of duplicate texts, of its limit on steps, and of a perfect fit."""
    return warnings.catch_warnings(action="ignore")


class PlainTopic(NamedTuple):
    id: int
    words: list[str]


class TopicBaseline(TextEstimator):
    """scikit-learn's LDA on counts, or its NMF or K-Means on TF-IDF.

    Words are read as CSTM reads them, and K-Means has CSTM's settings, so that the two differ
    only in the enrichment. A text's topic is its strongest one.

    Args:
        kind: "LDA", "NMF" or "K-Means".
        n_topics: How many topics to find.
        knowledge: A `Knowledge`, or a pack's name or folder. The default is the built-in pack.
        ignore: Words and phrases that never count.
        email: Read only the subject and the writer's own words of each text.
        random_state: The seed of a fit.
    """

    def __init__(
        self,
        kind: str,
        n_topics: int,
        *,
        knowledge: KnowledgeLike = None,
        ignore: Iterable[str] = (),
        email: bool = False,
        random_state: int = 0,
    ) -> None:
        self.kind = kind
        self.n_topics = n_topics
        self.knowledge = knowledge
        self.ignore = ignore
        self.email = email
        self.random_state = random_state

    def fit(self, X: Texts, y: object = None) -> Self:
        """Find the topics in a seeded sample of the texts; `y` is not used."""
        if self.kind not in TOPIC_BASELINES:
            raise InputError(f"There is no baseline {self.kind!r}. Use one of {TOPIC_BASELINES}.")
        knowledge, texts = Knowledge.load(self.knowledge), as_texts(X)
        texts = [texts[row] for row in sample_rows(len(texts), SAMPLE_SIZE, self.random_state)]
        tokenizer = self._tokenizer(knowledge)
        tokenizer = replace(
            tokenizer, lexicon=tokenizer.lexicon.literal(forms=False, phrases=False)
        )
        self.bags_ = Bags.learn(
            texts, tokenizer, 2, _COMMONEST_FOR_LDA if self.kind == "LDA" else 1
        )
        if not len(self.bags_.concepts):
            raise InputError("None of the texts has a usable word. Check the text column.")
        counts = self.bags_.counts(texts)
        counts = counts[np.diff(counts.indptr) > 0]
        self.steps_ = make_pipeline(*self._steps(min(self.n_topics, *counts.shape)))
        with repeatable_algebra(), _quietly():
            last = self.steps_.fit(counts)[-1]
        weights = last.cluster_centers_ if self.kind == "K-Means" else last.components_
        self.topics_ = [
            PlainTopic(topic, self.bags_.words(largest_positive(row, TOP_WORDS)))
            for topic, row in enumerate(weights)
        ]
        self.tokenizer_, self.language_ = self.bags_.tokenizer, knowledge.info.language
        return self

    def predict(self, X: Texts) -> Array:
        """Each text's topic id; -1 where it has no usable word."""
        check_is_fitted(self)
        counts = self.bags_.counts(as_texts(X))
        with repeatable_algebra(), _quietly():
            values = self.steps_.transform(counts)
        best = values.argmin(axis=1) if self.kind == "K-Means" else values.argmax(axis=1)
        return np.where(np.diff(counts.indptr) > 0, best, -1)

    def _steps(self, count: int) -> list[Any]:
        seed = self.random_state
        if self.kind == "LDA":
            return [LatentDirichletAllocation(count, random_state=seed)]
        if self.kind == "NMF":
            return [TfidfTransformer(), NMF(count, init="nndsvdar", random_state=seed)]
        k_means = KMeans(count, init="random", n_init=1, max_iter=10, tol=0, random_state=seed)
        return [TfidfTransformer(), k_means]
