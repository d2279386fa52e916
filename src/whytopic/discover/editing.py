"""A topic set from a fit, and its edits: rename, merge, reduce, split and update.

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
from whytopic.discover.topic_similarity import ward_merges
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
    topic_set, indices = topic_set.with_texts(texts, sample)
    counted = topic_set.term_counts.texts  # of passages, where the texts are long
    topics = [
        replace(
            t, coherence=_figure(result.coherence, t.id), stability=_figure(result.stability, t.id)
        )
        for t in topic_set.topics
    ]
    found = [topic for topic in topics[len(task.labels) :] if topic.size or counted[topic.id]]
    kept = topics[: len(task.labels)] + sorted(found, key=lambda t: (-t.size, -counted[t.id]))
    topics = [replace(topic, id=number) for number, topic in enumerate(kept)]
    topic_set, ids = topic_set.regrouped([[topic.id] for topic in kept], topics)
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
    topic_set = topic_set.with_scorer(method.update(topic_set, sample, task))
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
    before, units = scorer.best(texts), fit_sample(texts, task.seed, 10 * SAMPLE_SIZE)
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
    after = scorer.best(texts)
    sizes = _moved_sizes(old, before, after, len(topic_set.topics))
    topics = [replace(t, size=size) for t, size in zip(topic_set.topics, sizes, strict=True)]
    parts = [index, *range(len(old), len(topics))]
    topic_set = describe_topics(
        replace(topic_set, topics=topics), parts, task.knowledge, namer=task.namer
    )
    return topic_set, topic_set.ids[after]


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
    groups: dict[int, list[int]] = {}
    for left, right, _ in ward_merges(topic_set, knowledge)[
        : max(len(topic_set.topics) - count, 0)
    ]:
        groups.pop(max(left[0], right[0]), None)
        groups[min(left[0], right[0])] = sorted(left + right)
    return list(groups.values())


def _figure(figures: Array | None, index: int) -> float | None:
    return None if figures is None or np.isnan(figures[index]) else round(float(figures[index]), 3)


def _moved_sizes(topics: list[Topic], before: Array, after: Array, total: int) -> list[int]:
    """Old sizes, moved in the way that these texts moved; exact if they are the fitted ones."""
    moves = np.zeros((len(topics), total))
    known = (before >= 0) & (after >= 0)
    np.add.at(moves, (before[known], after[known]), 1)
    unseen = np.flatnonzero(~moves.any(axis=1))
    moves[unseen, unseen] = 1
    sizes = [topic.size for topic in topics] @ (moves / moves.sum(axis=1, keepdims=True))
    return list(np.diff(np.rint(np.cumsum(sizes)), prepend=0).astype(int).tolist())
