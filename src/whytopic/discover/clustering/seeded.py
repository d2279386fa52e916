"""Discovery beside known labels: a classifier sorts the texts, and unclaimed clusters are new.

One document's score for a label says little, since a text about phones also speaks of business. So
a document is judged with its cluster, by a logistic model that is fitted across tasks.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whytopic.arrays import Array, largest, softmax, unit_rows
from whytopic.classify.semantic.fitting import Fit
from whytopic.classify.semantic.reading import Reading
from whytopic.discover.clustering.ensemble import Ensemble
from whytopic.discover.clustering.kmeans import cluster_sums
from whytopic.discover.clustering.levels import find_levels
from whytopic.discover.clustering.refinement import refine
from whytopic.discover.settings import CLUSTERING, FITTED
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.embedding import Embeddings
from whytopic.learning.examples import Examples
from whytopic.learning.links import ONE_LABEL
from whytopic.learning.logit import combined
from whytopic.learning.propagation import one_hot


@dataclass(frozen=True, eq=False)
class KnownLabels:
    fit: Fit  # a classifier's, whose last column is a catch-all

    @classmethod
    def of(cls, reading: Reading, embeddings: Embeddings) -> "KnownLabels":
        return cls(Fit(reading.task, reading.wordings, reading.components(()), embeddings))

    def pseudo_labels(self, n_topics: int | None) -> PseudoLabels:
        """The labels are the first topics. Their own weights stay, for words not yet seen."""
        count, topics = self._count, self._logits[:, :-1].argmax(axis=1)
        if n_topics != count:
            wanted = n_topics - count if n_topics else 0
            # Each new topic that is asked for gets at least a quarter of an even share.
            is_new = self._are_new(at_least=wanted * (len(topics) // (4 * (count + wanted)) + 1))
            topics[is_new] = count + self._new_topics(is_new, wanted)
        width, columns = max(count, topics.max() + 1), np.arange(count)
        prior = self.fit.zero_shot.scorer.table.select(columns, columns)
        prior = prior.times(CLUSTERING.label_share).padded(width)
        return PseudoLabels(self.fit.corpus, one_hot(topics, width), prior)

    def features(self) -> dict[str, Array]:
        """What tells, for each document, whether it is about none of the labels."""
        clusters, best = self._clusters, self._logits[:, :-1].argmax(axis=1)
        proba = cluster_sums(softmax(self._logits), clusters) / np.bincount(clusters)[:, None]
        scores, baseline = self.fit.name_scores.plain, self.fit.zero_shot.scorer.table.baseline
        # A label's core is the texts that it is given and that its own words speak most for.
        claims = ONE_LABEL.applies(self._logits) * np.maximum(scores, 0) ** 3
        vectors = self._ensemble.vectors - self._ensemble.vectors.mean(axis=0)
        cores = unit_rows(claims.T @ vectors)[proba[:, :-1].argmax(axis=1)]
        cosines = np.einsum("ij,ij->i", unit_rows(cluster_sums(vectors, clusters)), cores)
        return {
            "constant": np.ones(len(clusters)),
            "catch-all in its cluster": ONE_LABEL.logits(proba[:, -1])[clusters],
            "its cluster's cosine with a label's core": cosines[clusters],
            "its own score": scores[np.arange(len(best)), best] - baseline[-1],
        }

    def _are_new(self, at_least: int) -> Array:
        """A corpus that is too small for clusters is left to the classifier's catch-all."""
        if len(self._logits) < CLUSTERING.least_refined:
            logits = self._logits[:, -1] - self._logits[:, :-1].max(axis=1)
            is_new = logits > 0
        else:
            logits = combined(self.features(), FITTED["new topics"])
            most = np.bincount(self._clusters, logits > 0) > np.bincount(self._clusters) / 2
            is_new = (logits > 0) & most[self._clusters]
        is_new[largest(logits, at_least)] = True
        return np.asarray(is_new)

    def _new_topics(self, is_new: Array, wanted: int) -> Array:
        """So many; or else as fine as the whole corpus's own topics."""
        if wanted:
            return Ensemble.of(self.fit.embeddings.subset(is_new)).clusters(wanted)
        members = one_hot(self._clusters[is_new], self._clusters.max() + 1)
        broader = one_hot(self._ensemble.clusters(self._level)[is_new], self._level)
        topics = (members.T @ broader).argmax(axis=1)[self._clusters[is_new]]
        return np.asarray(np.unique(topics, return_inverse=True)[1])

    @property
    def _count(self) -> int:
        return len(self.fit.task.labels)

    @cached_property
    def _logits(self) -> Array:
        nothing = Examples(np.zeros(0, int), np.zeros((0, self._count + 1), bool))
        return self.fit.engine(nothing).logits()

    @cached_property
    def _ensemble(self) -> Ensemble:
        return Ensemble.of(self.fit.embeddings)

    @cached_property
    def _level(self) -> int:
        return find_levels(self._ensemble, self.fit.embeddings)[0].n_topics

    @cached_property
    def _clusters(self) -> Array:
        """More than there are labels, so that an unlabelled subject can have its own."""
        count = max(self._level, min(2 * self._count, len(self._logits) // 10))
        memberships = refine(self.fit.evidence, one_hot(self._ensemble.clusters(count)))
        return np.asarray(np.unique(memberships.argmax(axis=1), return_inverse=True)[1])
