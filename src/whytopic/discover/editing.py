"""A topic set from a fit, and its edits: rename, merge, reduce, split, drop and update.

Each edit that moves texts also gives their ids: for each text, or for each old topic index.
"""

from dataclasses import replace
from itertools import chain

import numpy as np

from whytopic import progress
from whytopic.arrays import Array
from whytopic.discover.method import DiscoveryResult, DiscoveryTask, IncrementalMethod
from whytopic.discover.representation.describe import GroupDescriber, describe_topics, with_paths
from whytopic.discover.topic import Namer, Topic
from whytopic.discover.topic_set import TopicSet
from whytopic.discover.topic_similarity import groups_after, ward_merges
from whytopic.errors import InputError
from whytopic.knowledge.lookup import Knowledge
from whytopic.learning.sampling import fit_sample
from whytopic.learning.settings import SAMPLE_SIZE
from whytopic.scoring.model import Model


def create(
    result: DiscoveryResult, texts: list[str], sample: list[str], task: DiscoveryTask
) -> tuple[TopicSet, Array]:
    """Given labels keep the first ids. The other topics follow by size, and empty ones go."""
    model = Model(result.scorer, result.calibrator, [], task.knowledge.info, learned=True)
    topic_set = TopicSet.of(model, [label.name for label in task.labels])
    topic_set = _without_small_topics(topic_set, texts, len(task.labels), task.min_topic_size)
    topic_set, indices = topic_set.with_texts(texts, sample)
    # Passages are counted, where the texts are long.
    counted = {t.id: n for t, n in zip(topic_set.topics, topic_set.term_counts.texts, strict=True)}
    topics = [
        replace(
            t, coherence=_figure(result.coherence, t.id), stability=_figure(result.stability, t.id)
        )
        for t in topic_set.topics
    ]
    found = [topic for topic in topics[len(task.labels) :] if topic.size or counted[topic.id]]
    kept = topics[: len(task.labels)] + sorted(found, key=lambda t: (-t.size, -counted[t.id]))
    topics = [replace(topic, id=number) for number, topic in enumerate(kept)]
    topic_set, ids = topic_set.regrouped([[topic_set.index(topic.id)] for topic in kept], topics)
    progress.report("Naming the topics")
    words = {new: result.words[t.id] for new, t in enumerate(kept)} if result.words else None
    topic_set = describe_topics(
        topic_set, range(len(kept)), task.knowledge, words, namer=task.namer
    )
    return replace(topic_set, next_id=len(kept)), ids[indices]


def update(
    topic_set: TopicSet, texts: list[str], method: IncrementalMethod, task: DiscoveryTask
) -> tuple[TopicSet, Array]:
    sample = fit_sample(texts, task.seed)
    old = len(topic_set.topics)
    topic_set = topic_set.with_scorer(method.update(topic_set, sample, task))
    topic_set = _without_small_topics(topic_set, texts, old, task.min_topic_size)
    topic_set, indices = topic_set.with_texts(texts, sample)
    every = range(len(topic_set.topics))
    topic_set = describe_topics(topic_set, every, task.knowledge, keep_names=True, namer=task.namer)
    return topic_set, topic_set.ids[indices]


def split(
    topic_set: TopicSet,
    index: int,
    texts: list[str],
    method: IncrementalMethod,
    task: DiscoveryTask,
) -> tuple[TopicSet, Array]:
    """The largest part keeps the topic's id."""
    scorer, old = topic_set.model.scorer, topic_set.topics
    before, units = topic_set.best(texts), fit_sample(texts, task.seed, 10 * SAMPLE_SIZE)
    members = fit_sample(
        [units[row] for row in np.flatnonzero(scorer.best(units) == index)],
        task.seed,
        by_passage=False,
    )
    emptied = replace(
        topic_set,
        topics=[
            Topic(t.id, t.name, size=t.size, named_by_user=t.named_by_user) if i == index else t
            for i, t in enumerate(old)
        ],
        term_counts=topic_set.term_counts.summed([[i][: i != index] for i in range(len(old))]),
    )
    scorer = method.split(scorer, index, members, task)
    topic_set, _ = emptied.with_scorer(scorer).with_texts(members, members)
    after = topic_set.best(texts)
    sizes = _moved_sizes(old, before, after, [t.id for t in topic_set.topics])
    topics = [replace(t, size=size) for t, size in zip(topic_set.topics, sizes, strict=True)]
    parts = [index, *range(len(old), len(topics))]
    topic_set = describe_topics(
        replace(topic_set, topics=topics), parts, task.knowledge, namer=task.namer
    )
    return topic_set, topic_set.ids[after]


def drop(
    topic_set: TopicSet, indices: list[int], texts: list[str], knowledge: Knowledge, seed: int
) -> tuple[TopicSet, Array]:
    """The topics' texts go to their next best, which keep their names."""
    before, units = topic_set.best(texts), fit_sample(texts, seed)
    freed = np.array(units, object)[np.isin(topic_set.best(units), indices)].tolist()
    rest = _without(topic_set, indices)
    after = rest.best(texts)
    sizes = _moved_sizes(topic_set.topics, before, after, [t.id for t in rest.topics])
    rest, _ = rest.with_texts(freed, freed)
    topics = [replace(t, size=size) for t, size in zip(rest.topics, sizes, strict=True)]
    grown = np.unique(after[np.isin(before, indices) & (after >= 0)]).tolist()
    rest = describe_topics(replace(rest, topics=topics), grown, knowledge, keep_names=True)
    return rest, rest.ids[after]


def discard(topic_set: TopicSet, indices: list[int]) -> tuple[TopicSet, Array]:
    """The topics' texts get no topic, and no other text moves."""
    kept = [index for index in range(len(topic_set.topics)) if index not in indices]
    return topic_set.regrouped([[i] for i in kept], [topic_set.topics[i] for i in kept], indices)


def rename(topic_set: TopicSet, index: int, name: str, knowledge: Knowledge | None) -> TopicSet:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A topic's name must be some text, not {name!r}.")
    topics = list(topic_set.topics)
    for other in topics[:index] + topics[index + 1 :]:
        if other.name.strip().casefold() == name.strip().casefold():
            raise InputError(f"Topic {other.id} is already called {name!r}. Merge the two instead.")
    topics[index] = replace(topics[index], name=name, paths=[], named_by_user=True)
    topic_set = replace(topic_set, topics=topics)
    return with_paths(topic_set, [index], knowledge) if knowledge else topic_set


def merge(
    topic_set: TopicSet, groups: list[list[int]], knowledge: Knowledge, namer: Namer | None = None
) -> tuple[TopicSet, Array]:
    """Each group of indices becomes one topic, with the id of its first."""
    grouped = set(chain(*groups))
    groups = sorted(groups + [[i] for i in range(len(topic_set.topics)) if i not in grouped])
    topics = [Topic.joining([topic_set.topics[index] for index in group]) for group in groups]
    describer = GroupDescriber(topic_set, knowledge)
    merged = {index: describer.names(group) for index, group in enumerate(groups) if len(group) > 1}
    topic_set, ids = topic_set.regrouped(groups, topics)
    return describe_topics(topic_set, merged, knowledge, namer=namer, merged=merged), ids


def closest_groups(topic_set: TopicSet, count: int, knowledge: Knowledge) -> list[list[int]]:
    """The groups of indices whose merging leaves `count` topics."""
    return groups_after(ward_merges(topic_set, knowledge)[: max(len(topic_set.topics) - count, 0)])


def _figure(figures: Array | None, index: int) -> float | None:
    return None if figures is None or np.isnan(figures[index]) else round(float(figures[index]), 3)


def _without(topic_set: TopicSet, indices: list[int]) -> TopicSet:
    kept = [index for index in range(len(topic_set.topics)) if index not in indices]
    return topic_set.regrouped([[i] for i in kept], [topic_set.topics[i] for i in kept])[0]


def _without_small_topics(
    topic_set: TopicSet, texts: list[str], first: int, least: int
) -> TopicSet:
    """Drop topics from the index `first` on, the smallest first, until each has `least` texts."""
    if least <= 1:
        return topic_set
    ids = topic_set.ids[topic_set.best(texts)]
    while len(topic_set.topics) > 1:
        sizes = np.bincount(ids + 1, minlength=topic_set.next_id + 1)[topic_set.ids[:-1] + 1]
        small = [i for i in np.argsort(sizes, kind="stable") if i >= first and sizes[i] < least]
        if not small:
            break
        small = small[: len(small) // 4 + 1]  # the others may grow enough by these texts
        freed = np.flatnonzero(np.isin(ids, topic_set.ids[small]))
        topic_set = _without(topic_set, small)
        ids[freed] = topic_set.ids[topic_set.best([texts[row] for row in freed])]
    return topic_set


def _moved_sizes(topics: list[Topic], before: Array, after: Array, ids: list[int]) -> list[int]:
    """Old sizes, moved in the way that these texts moved; exact if they are the fitted ones."""
    moves = np.zeros((len(topics), len(ids) + 1))  # the last column is for no topic
    np.add.at(moves, (before[before >= 0], after[before >= 0]), 1)
    for index in np.flatnonzero(~moves.any(axis=1)):
        moves[index, ids.index(topics[index].id) if topics[index].id in ids else -1] = 1
    sizes = [topic.size for topic in topics] @ (moves / moves.sum(axis=1, keepdims=True))
    return list(np.diff(np.rint(np.cumsum(sizes[:-1])), prepend=0).astype(int).tolist())
