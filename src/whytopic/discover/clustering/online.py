"""Online learning: pseudo-labels for a new batch, with the old texts gone.

Bags of words that are drawn from the term counts replay the old texts, and hold the old weights in
place while the new texts correct them. A cluster that is unlike every topic becomes a new one.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, vstack

from whytopic.arrays import Array, Sparse
from whytopic.discover.method import DiscoveryTask
from whytopic.discover.settings import ONLINE, SMALL_TOPICS
from whytopic.discover.topic_set import TopicSet
from whytopic.discover.topic_similarity import centroids
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.corpus import Corpus
from whytopic.learning.distillation import PseudoLabels
from whytopic.learning.embedding import Embeddings
from whytopic.learning.propagation import one_hot


def online_labels(
    topic_set: TopicSet,
    cluster: Callable[[Embeddings], Array],
    task: DiscoveryTask,
    embeddings: Embeddings,
) -> PseudoLabels:
    """The batch's documents get their best column or a new one; replayed ones keep their scores."""
    batch, old, table = embeddings.corpus, topic_set.term_counts, topic_set.model.scorer.table
    if not len(batch):
        return PseudoLabels(batch, batch.scores(table), table)
    room = len(batch) if task.n_topics is None else task.n_topics - len(old)
    novel = np.full(len(batch), -1)
    if room > 0 and len(batch) >= SMALL_TOPICS.min_size:
        memberships = cluster(embeddings)
        # What was discarded has no term counts to be compared by. Its texts score about 1 for it.
        junk = batch.scores(table)[:, table.column_topics >= len(old)].max(axis=1, initial=0)
        is_junk = junk @ memberships > memberships.sum(axis=0) / 2
        novel = _novel_topics(batch, memberships * ~is_junk, old, room, task.knowledge)
    replay = _replay(old, batch.counts.shape[1], task.seed)
    both = Corpus.of(vstack([batch.counts, replay], "csr"), batch.vocabulary, distinct=False)
    prior = table.padded(len(old) + int(novel.max()) + 1)
    targets = both.scores(prior)
    nearest = targets[: len(batch), : table.width].argmax(axis=1)
    targets[: len(batch)] = one_hot(np.where(novel >= 0, table.width + novel, nearest), prior.width)
    return PseudoLabels(both, targets, prior)


def _novel_topics(
    batch: Corpus, memberships: Array, old: TopicTermCounts, room: int, knowledge: Knowledge
) -> Array:
    """For each document, the number of its new topic, largest first, or -1."""
    clusters = np.where(memberships.any(axis=1), memberships.argmax(axis=1), -1)
    new = TopicTermCounts.of(batch.counts, clusters, memberships.shape[1])
    similarity = _similarity(old.stacked(new), knowledge)
    to_topics, to_clusters = np.hsplit(similarity[len(old) :], [len(old)])
    groups = np.full(len(new), -1)
    for cluster in np.flatnonzero(to_topics.max(axis=1) < ONLINE.known_topic_cosine):
        is_alike = (to_clusters[cluster] >= ONLINE.same_topic_cosine) & (groups >= 0)
        groups[np.isin(groups, groups[is_alike])] = groups[cluster] = cluster
    sizes = np.bincount(groups + 1, new.texts, len(new) + 1)[1:]
    kept = np.argsort(-sizes, kind="stable")[: min(room, (sizes >= SMALL_TOPICS.min_size).sum())]
    numbers = np.full(len(new) + 1, -1)
    numbers[kept] = np.arange(len(kept))
    return np.asarray(np.append(numbers[groups], -1)[clusters])


def _similarity(term_counts: TopicTermCounts, knowledge: Knowledge) -> Array:
    """The topics' cosines, corrected for attenuation: a centroid of few words is noisy."""
    words = np.maximum(term_counts.counts.matrix.sum(axis=1), ONLINE.few_words)
    vectors = centroids(term_counts, knowledge) * np.sqrt(1 + ONLINE.few_words / words)[:, None]
    return np.asarray(vectors @ vectors.T)


def _replay(term_counts: TopicTermCounts, width: int, seed: int) -> Sparse:
    """Bags of words that have each concept about as often as each topic's texts had it."""
    random, bags = np.random.default_rng(seed), [csr_array((0, width), dtype=np.float32)]
    share = min(1, ONLINE.replay_size / max(term_counts.texts.sum(), 1))
    for index in np.flatnonzero(term_counts.texts).tolist():
        concepts, counts = term_counts.of_topic(index)
        size = int(np.ceil(share * term_counts.texts[index]))
        rounded = (counts * size / term_counts.texts[index] + random.random(len(counts))).astype(
            int
        )
        columns = np.repeat(concepts, rounded)
        rows = random.integers(size, size=len(columns), dtype=np.int32)
        bags.append(csr_array((np.ones(len(rows), np.float32), (rows, columns)), (size, width)))
    return vstack(bags, "csr")
