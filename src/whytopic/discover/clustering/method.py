"""`Neighbourly`: the default discovery method."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from whytopic import progress
from whytopic.arrays import Array
from whytopic.discover.clustering.external import external_clusters
from whytopic.discover.clustering.kmeans import ConsensusKMeans
from whytopic.discover.clustering.online import online_labels
from whytopic.discover.clustering.refinement import refine
from whytopic.discover.clustering.seeded import seeded_labels
from whytopic.discover.method import DiscoveryResult, DiscoveryTask
from whytopic.discover.settings import CLUSTERING
from whytopic.discover.topic_set import TopicSet
from whytopic.errors import InputError
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.embedding import Embeddings
from whytopic.learning.pipeline import Pipeline
from whytopic.learning.propagation import one_hot
from whytopic.scoring.calibration import Softmax
from whytopic.scoring.scorer import Scorer
from whytopic.stored import stored


@stored("neighbourly")
@dataclass(frozen=True)
class Neighbourly:
    """K-Means on embeddings that are smoothed over their neighbour graph, distilled into a table.

    Args:
        keep_boilerplate: Let passages that many unrelated texts repeat count like any other.
    """

    keep_boilerplate: bool = False

    def find(self, texts: list[str], task: DiscoveryTask) -> DiscoveryResult:
        def pseudo_label(embeddings: Embeddings) -> PseudoLabels:
            if not len(embeddings):
                raise InputError("None of the texts has a usable word. Check the text column.")
            if task.labels:
                return seeded_labels(embeddings, task)
            memberships = _cluster(task, embeddings, task.n_topics)
            return PseudoLabels(embeddings.corpus, memberships, None, memberships.sum(axis=1))

        pipeline = replace(_pipeline(task), drop_boilerplate=not self.keep_boilerplate)
        scorer = pipeline.run(texts, pseudo_label)
        return DiscoveryResult(scorer, Softmax(CLUSTERING.inverse_temperature))

    def update(self, topic_set: TopicSet, texts: list[str], task: DiscoveryTask) -> Scorer:
        cluster = partial(_cluster, task, count=None)
        return _pipeline(task).run(texts, partial(online_labels, topic_set, cluster, task))

    def split(self, scorer: Scorer, index: int, texts: list[str], task: DiscoveryTask) -> Scorer:
        """Each part has the topic's weights, plus a small difference from the other parts."""
        parts, table = task.n_topics or 2, scorer.table

        def pseudo_label(embeddings: Embeddings) -> PseudoLabels:
            memberships = _cluster(task, embeddings, parts) if len(embeddings) else np.zeros((0, 0))
            if memberships.shape[1] < parts:
                raise InputError(f"The topic has too few different texts for {parts} parts.")
            memberships = memberships[:, np.argsort(-memberships.sum(axis=0), kind="stable")]
            targets = CLUSTERING.split_margin * (memberships - 1)
            return PseudoLabels(embeddings.corpus, targets, None, memberships.sum(axis=1))

        change = _pipeline(task).run(texts, pseudo_label)
        own, others = (np.flatnonzero((table.column_topics == index) == x) for x in (True, False))
        part_of_copy = np.repeat(np.arange(parts), len(own))
        part_topics = np.append(index, table.topic_count + np.arange(parts - 1))
        topics = np.append(table.column_topics[others], part_topics[part_of_copy])
        copies = table.select(np.append(others, np.tile(own, parts)), topics)
        differences = change.table.select(np.append(np.full(len(others), -1), part_of_copy), topics)
        return replace(change, table=copies.plus(differences))


def _pipeline(task: DiscoveryTask) -> Pipeline:
    return Pipeline(task.tokenizer, task.knowledge, task.seed)


def _cluster(task: DiscoveryTask, embeddings: Embeddings, count: int | None) -> Array:
    """Each document's membership of each cluster; none for what a user's clusterer calls noise."""
    progress.report("Grouping the texts")
    k_means = ConsensusKMeans(embeddings)
    if task.clusterer is None:
        return refine(embeddings, one_hot(k_means.clusters(count or k_means.best_count())))
    vectors = k_means.vectors(count or CLUSTERING.assumed_count)
    return one_hot(external_clusters(task.clusterer, vectors, count, task.seed))
