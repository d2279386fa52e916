"""Topic similarity: centroids of the topics' word vectors, and their hierarchical clustering."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from whytopic.arrays import Array, padded, unit_rows
from whytopic.discover.topic_set import TopicSet
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.linalg import scaled


def centroids(term_counts: TopicTermCounts, knowledge: Knowledge) -> Array:
    """A unit vector for what each topic's words mean."""
    concepts = np.flatnonzero(term_counts.totals)
    idf = np.log((term_counts.texts.sum() + 1) / (term_counts.totals[concepts] + 1)) + 1
    salience = padded(knowledge.pack.salience, term_counts.counts.width, 1)[concepts]
    counts = scaled(term_counts.counts.matrix[:, concepts], columns=idf * salience)
    return unit_rows(counts @ knowledge.vectors.of(concepts))


def ward_merges(
    topic_set: TopicSet, knowledge: Knowledge
) -> list[tuple[list[int], list[int], float]]:
    """Pairs of groups of topic indices, the most alike first, with their distance (Ward's method).

    Topics that the user named join each other last.
    """
    if len(topic_set.topics) < 2:
        return []
    vectors = centroids(topic_set.term_counts, knowledge)
    distances = np.sqrt(np.maximum(2 - 2 * np.einsum("ik,jk->ij", vectors, vectors), 0))
    named = np.array([topic.named_by_user for topic in topic_set.topics])
    distances += 2 * np.outer(named, named)
    groups, found = [[index] for index in range(len(vectors))], []
    for left, right, distance, _ in linkage(squareform(distances, checks=False), "ward"):
        found.append((groups[int(left)], groups[int(right)], float(distance)))
        groups.append(sorted(groups[int(left)] + groups[int(right)]))
    return found


def groups_after(merges: list[tuple[list[int], list[int], float]]) -> list[list[int]]:
    """The groups of several topics that the first of `ward_merges` leave."""
    groups: dict[int, list[int]] = {}
    for left, right, _ in merges:
        groups.pop(max(left[0], right[0]), None)
        groups[min(left[0], right[0])] = sorted(left + right)
    return list(groups.values())
