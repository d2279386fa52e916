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
from whytopic.discover.clusterers import clustered
from whytopic.discover.enrichment import enrich
from whytopic.discover.grouping import as_shares
from whytopic.discover.method import Found, Request
from whytopic.discover.words import TOP_WORDS
from whytopic.errors import InputError
from whytopic.learning.linalg import unit_sparse_rows
from whytopic.scoring.confidence import Softmax
from whytopic.scoring.scales import ExpandedLength, Unscaled
from whytopic.scoring.scorer import Scorer
from whytopic.scoring.table import WeightTable
from whytopic.stored import stored

_SHARPNESS = 50  # the paper has no confidence; the scores of unit rows differ by hundredths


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

    def find(self, texts: list[str], request: Request) -> Found:
        n_topics, labels, clusterer, tokenizer, knowledge, _ = request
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
        centres = self._centres(unit_sparse_rows(bags) if self.tfidf else bags, request)
        table = WeightTable(
            baseline=-0.5 * (centres**2).sum(axis=1),
            column_topics=np.arange(len(centres)),
            scale=ExpandedLength(SparseRows.of(enrichment.expansion)) if self.tfidf else Unscaled(),
            sparse=SparseRows.of(enrichment.expansion @ csr_array(centres.T)),
            sublinear=False,
        )
        words = [
            enrichment.concepts[largest_positive(centre, TOP_WORDS)].tolist() for centre in centres
        ]
        counts = enrichment.tokenizer.matrix(texts)
        return Found(Scorer(enrichment.tokenizer, table), Softmax(_SHARPNESS), counts, words)

    def _centres(self, bags: Sparse, request: Request) -> Array:
        if request.clusterer is not None:
            members = as_shares(clustered(request.clusterer, bags, request.n_topics, request.seed))
            return np.asarray((bags.T @ (members / members.sum(axis=0))).T)
        k_means = KMeans(
            min(request.n_topics or 1, bags.shape[0]),
            init="random",
            n_init=1,
            max_iter=self.iterations,
            tol=0,
            random_state=request.seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # duplicates
            return np.asarray(k_means.fit(bags).cluster_centers_)
