"""Topics as a tree whose branches have names."""

from collections.abc import Iterator
from dataclasses import dataclass

from whytopic.discover.estimator import TopicModel
from whytopic.discover.representation.describe import GroupDescriber
from whytopic.discover.topic import Namer, Topic
from whytopic.discover.topic_set import TopicSet
from whytopic.discover.topic_similarity import ward_merges
from whytopic.knowledge.lookup import Knowledge


@dataclass(frozen=True, repr=False)
class Branch:
    """A topic, or a broader subject over several. It prints as a tree.

    Attributes:
        name: The topic's, or one for all that is under it.
        topics: The ids under it, which `merge` takes.
        size: How many texts those have.
        words: Their top words.
        children: Largest first; none for a topic.
    """

    name: str
    topics: list[int]
    size: int
    words: list[str]
    children: list["Branch"]

    def lines(self) -> Iterator[str]:
        """The tree as it prints, a line at a time."""
        topic = "" if self.children else f"{self.topics[0]}: "
        yield f"{topic}{self.name} ({self.size:,})"
        for child in self.children:
            first, rest = ("└─ ", "   ") if child is self.children[-1] else ("├─ ", "│  ")
            for number, line in enumerate(child.lines()):
                yield (rest if number else first) + line

    def __str__(self) -> str:
        return "\n".join(self.lines())

    __repr__ = __str__


def hierarchy(model: TopicModel) -> Branch:
    """Join the most alike topics step by step, in the order in which `reduce` merges them.

    Args:
        model: A fitted model.

    Returns:
        The root, which prints as a tree.
    """
    return tree_of(model.findings, model._own_knowledge(), model.namer)


def tree_of(topic_set: TopicSet, knowledge: Knowledge, namer: Namer | None) -> Branch:
    steps, branches = ward_merges(topic_set, knowledge), _leaves(topic_set)
    describe = GroupDescriber(topic_set, knowledge, namer).describe
    for step, (left, right, _) in enumerate(steps, 1):
        group = sorted(left + right)
        children = sorted((branches.pop(left[0]), branches.pop(right[0])), key=lambda b: -b.size)
        joined = Topic(0, "all topics")
        if step < len(steps):
            joined = describe(group)
        branches[group[0]] = _branch(joined, children)
    return branches[0]


def families(
    topic_set: TopicSet, knowledge: Knowledge, namer: Namer | None, count: int
) -> list[Branch]:
    """The `count` highest branches of the hierarchy, each with its topics directly under it."""
    leaves, describer = _leaves(topic_set), GroupDescriber(topic_set, knowledge, namer)
    groups = {index: [index] for index in leaves}
    for left, right, _ in ward_merges(topic_set, knowledge)[: max(len(leaves) - count, 0)]:
        group = sorted(groups.pop(left[0]) + groups.pop(right[0]))
        groups[group[0]] = group
    found = []
    for group in groups.values():
        children = sorted((leaves[index] for index in group), key=lambda leaf: -leaf.size)
        if len(group) > 1:
            children = [_branch(describer.describe(group), children)]
        found += children
    return sorted(found, key=lambda branch: -branch.size)


def _leaves(topic_set: TopicSet) -> dict[int, Branch]:
    return {
        index: Branch(topic.name, [topic.id], topic.size, topic.words, [])
        for index, topic in enumerate(topic_set.topics)
    }


def _branch(joined: Topic, children: list[Branch]) -> Branch:
    ids = sorted(id_ for child in children for id_ in child.topics)
    return Branch(joined.name, ids, sum(child.size for child in children), joined.words, children)
