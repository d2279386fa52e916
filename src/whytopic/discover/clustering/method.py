"""`Neighbourly`: the default discovery method."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from whytopic.arrays import Array
from whytopic.classify.method import Task
from whytopic.classify.semantic.reading import Reading
from whytopic.discover.clustering.clusters import Clustering, cluster
from whytopic.discover.clustering.online import online_labels
from whytopic.discover.clustering.seeded import KnownLabels
from whytopic.discover.method import DiscoveryResult, DiscoveryTask
from whytopic.discover.settings import CLUSTERING
from whytopic.discover.topic_set import TopicSet
from whytopic.errors import InputError
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.embedding import Embeddings
from whytopic.learning.pipeline import Pipeline, scorer_for
from whytopic.scoring.calibration import Softmax
from whytopic.scoring.scorer import Scorer
from whytopic.stored import stored


@stored("neighbourly")
@dataclass(frozen=True)
class Neighbourly:
    """A consensus of K-Means runs, refined by what each text's neighbours say, and distilled.

    Args:
        keep_boilerplate: Let passages that many unrelated texts repeat count like any other.
    """

    keep_boilerplate: bool = False

    def _first_pipeline(self, task: DiscoveryTask) -> Pipeline:
        """For a first fit. It reads unknown words by their pieces, as a classifier does."""
        pieces = task.knowledge.pack.pieces
        tokenizer = task.tokenizer.with_pieces(pieces.spellings) if pieces else task.tokenizer
        drop = not self.keep_boilerplate
        return replace(_pipeline(task), tokenizer=tokenizer, drop_boilerplate=drop)

    def find(self, texts: list[str], task: DiscoveryTask) -> DiscoveryResult:
        pipeline, reading = self._first_pipeline(task), None
        if task.labels:
            known = Task(task.labels, task.knowledge, task.ignore, task.tokenizer.email)
            known = replace(known, allow_other=True, teacher=task.teacher)
            reading = Reading.of(known, texts=texts)
            pipeline = replace(pipeline, tokenizer=reading.tokenizer)
        embeddings = pipeline.embed(texts) if task.embeddings is None else task.embeddings
        if not len(embeddings):
            raise InputError("None of the texts has a usable word. Check the text column.")
        if reading:
            labels = KnownLabels.of(reading, embeddings).pseudo_labels(task.n_topics)
            found = Clustering(labels.targets, np.ones(len(embeddings)))
        else:
            found = cluster(embeddings, task)
            labels = PseudoLabels(embeddings.corpus, found.memberships, None, found.sample_weight)
        return DiscoveryResult(
            scorer_for(labels),
            Softmax(CLUSTERING.inverse_temperature),
            coherence=found.coherence(embeddings),
            stability=found.stability,
            levels=found.levels,
            embeddings=embeddings,
        )

    def update(self, topic_set: TopicSet, texts: list[str], task: DiscoveryTask) -> Scorer:
        def group(embeddings: Embeddings) -> Array:
            return cluster(embeddings, task._replace(n_topics=None)).memberships

        return _pipeline(task).run(texts, partial(online_labels, topic_set, group, task))

    def split(self, scorer: Scorer, index: int, texts: list[str], task: DiscoveryTask) -> Scorer:
        """Each part has the topic's weights, plus a small difference from the other parts."""
        parts, table = task.n_topics or 2, scorer.table

        def pseudo_label(embeddings: Embeddings) -> PseudoLabels:
            memberships = (
                cluster(embeddings, task).memberships if len(embeddings) else np.zeros((0, 0))
            )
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
    """The seed has chosen the texts, and has no say in their topics."""
    return Pipeline(task.tokenizer, task.knowledge, teacher=task.teacher)
