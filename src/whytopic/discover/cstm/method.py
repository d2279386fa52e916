"""CSTM as published: Harrando and Troncy, "Discovering Interpretable Topics by Leveraging Common
Sense Knowledge", K-CAP 2021.
"""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from whytopic import progress
from whytopic.arrays import Array, Sparse, SparseRows, largest_positive
from whytopic.discover.clustering.external import external_clusters
from whytopic.discover.cstm.enrichment import enrich
from whytopic.discover.method import DiscoveryResult, DiscoveryTask
from whytopic.discover.topic import TOP_WORDS
from whytopic.errors import InputError
from whytopic.learning.linalg import unit_sparse_rows
from whytopic.learning.propagation import one_hot
from whytopic.scoring.calibration import Softmax
from whytopic.scoring.scales import ExpandedLength, Unscaled
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored

_INVERSE_TEMPERATURE = 50  # the paper has none; unit rows' scores differ by hundredths


@stored("cstm")
@dataclass(frozen=True)
class CSTM:
    """K-Means on bags of words that are enriched with each word's neighbours in the graph.

    A text x goes to the nearest centre c, which is the one with the highest x . c - |c|^2 / 2.

    Args:
        threshold: A neighbour is added if its cosine with the word is above this. The authors'
            script has 0.15, and their paper 0.
        tfidf: Weigh the bags by TF-IDF and give them unit length, as the script does.
        min_df: Leave out words that fewer enriched bags have.
        iterations: Of K-Means, from randomly chosen texts.
        forms: Read words as their lemmas.
        phrases: Also match terms of several words.
    """

    threshold: float = 0.15
    tfidf: bool = True
    min_df: int = 2
    iterations: int = 10
    forms: bool = False
    phrases: bool = False

    def find(self, texts: list[str], task: DiscoveryTask) -> DiscoveryResult:
        if task.teacher:
            raise InputError("CSTM takes no encoder and no embeddings. Use the default method.")
        n_topics, labels, clusterer, tokenizer, knowledge, *_ = task
        if labels:
            raise InputError("CSTM takes no labels. Use the default method.")
        if n_topics is None and clusterer is None:
            raise InputError("CSTM does not choose the number of topics. Give one.")
        progress.report("Enriching the texts")
        lexicon = tokenizer.lexicon.literal(forms=self.forms, phrases=self.phrases)
        min_df = min(self.min_df, len(texts))
        enrichment, bags = enrich(
            texts,
            replace(tokenizer, lexicon=lexicon),
            knowledge,
            self.threshold,
            min_df,
            self.tfidf,
        )
        bags = bags[np.diff(bags.indptr) > 0]
        progress.report("Grouping the texts")
        centroids = self._centroids(unit_sparse_rows(bags) if self.tfidf else bags, task)
        table = WeightTable(
            baseline=-0.5 * (centroids**2).sum(axis=1),
            column_topics=np.arange(len(centroids)),
            scale=ExpandedLength(SparseRows.of(enrichment.expansion)) if self.tfidf else Unscaled(),
            sparse=SparseRows.of(enrichment.expansion @ csr_array(centroids.T)),
            sublinear=False,
        )
        words = [
            enrichment.concepts[largest_positive(centroid, TOP_WORDS)].tolist()
            for centroid in centroids
        ]
        return DiscoveryResult(
            Scorer(enrichment.tokenizer, table), Softmax(_INVERSE_TEMPERATURE), words
        )

    def _centroids(self, bags: Sparse, task: DiscoveryTask) -> Array:
        if task.clusterer is not None:
            members = one_hot(external_clusters(task.clusterer, bags, task.n_topics, task.seed))
            return np.asarray((bags.T @ (members / members.sum(axis=0))).T)
        k_means = KMeans(
            min(task.n_topics or 1, bags.shape[0]),
            init="random",
            n_init=1,
            max_iter=self.iterations,
            tol=0,
            random_state=task.seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # duplicates
            return np.asarray(k_means.fit(bags).cluster_centers_)
