"""Topics as a tree whose branches have names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from whytopic.discover.estimator import TopicModel
from whytopic.discover.representation.describe import describe_topics
from whytopic.discover.topic import Topic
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
    topic_set, knowledge = model.findings, model.own_knowledge()
    steps, branches = ward_merges(topic_set, knowledge), _leaves(topic_set)
    taken = set(model.topic_names.values())
    for step, (left, right, _) in enumerate(steps, 1):
        group = sorted(left + right)
        children = sorted((branches.pop(left[0]), branches.pop(right[0])), key=lambda b: -b.size)
        joined = Topic(0, "all topics")
        if step < len(steps):
            joined = _joined(topic_set, group, children, taken, knowledge)
        taken.add(joined.name)
        branches[group[0]] = _branch(joined, children)
    return branches[0]


def families(model: TopicModel, count: int) -> list[Branch]:
    """The `count` highest branches of the hierarchy, each with its topics directly under it."""
    topic_set, knowledge = model.findings, model.own_knowledge()
    leaves, taken = _leaves(topic_set), set(model.topic_names.values())
    groups = {index: [index] for index in leaves}
    for left, right, _ in ward_merges(topic_set, knowledge)[: max(len(leaves) - count, 0)]:
        group = sorted(groups.pop(left[0]) + groups.pop(right[0]))
        groups[group[0]] = group
    found = []
    for group in groups.values():
        children = sorted((leaves[index] for index in group), key=lambda leaf: -leaf.size)
        if len(group) > 1:
            joined = _joined(topic_set, group, children[:2], taken, knowledge)
            taken.add(joined.name)
            children = [_branch(joined, children)]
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


def _joined(
    topic_set: TopicSet,
    group: list[int],
    children: list[Branch],
    taken: set[str],
    knowledge: Knowledge,
) -> Topic:
    """Several topics as one. If a part has the best name, it gets another part's as a partner."""
    rest = sorted(set(range(len(topic_set.topics))) - set(group))
    model, term_counts = (
        replace(topic_set.model, label_concepts=[[]]),
        topic_set.term_counts.summed([group, rest]),
    )
    joined = describe_topics(TopicSet(model, [Topic(0)], term_counts, 1), [0], knowledge).topics[0]
    first, *_ = joined.name.split(" and ")
    others = [term for child in reversed(children) for term in child.name.split(" and ")]
    names = [joined.name, *(f"{first} and {other}" for other in others if other != first)]
    free = (name for name in names if name not in taken)
    return replace(joined, name=next(free, f"{joined.name} ({len(group)} topics)"))
