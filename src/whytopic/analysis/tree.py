"""Topics as a tree whose branches have names."""

from collections.abc import Iterator
from dataclasses import dataclass

from whytopic.discover.estimator import TopicModel
from whytopic.discover.representation.describe import GroupDescriber
from whytopic.discover.topic import Namer, Topic
from whytopic.discover.topic_set import TopicSet
from whytopic.discover.topic_similarity import groups_after, ward_merges
from whytopic.knowledge.lookup import Knowledge

_MOST_WITHOUT_PARENTS = 2
_MOST_IN_TWO_LEVELS = 50
_WIDER_AT_THE_TOP = 1.5  # fewer parents would each mix too many subjects for a name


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
    """Group the most alike topics under named parents, in two levels, or three for many topics.

    The groups are among those that `reduce` would merge.

    Args:
        model: A fitted model.

    Returns:
        The root, which prints as a tree.
    """
    return tree_of(model.findings, model._own_knowledge(), model.namer)


def tree_of(topic_set: TopicSet, knowledge: Knowledge, namer: Namer | None) -> Branch:
    """Ward's tree, cut so that a parent has about as many children at each level."""
    branches, steps = _leaves(topic_set), ward_merges(topic_set, knowledge)
    describe, count = GroupDescriber(topic_set, knowledge, namer).describe, len(branches)
    depth = 1 + (count > _MOST_WITHOUT_PARENTS) + (count > _MOST_IN_TWO_LEVELS)
    for level in range(depth - 1, 0, -1):
        wanted = int(_WIDER_AT_THE_TOP * count ** (level / depth))
        for group in groups_after(steps[: count - wanted]):
            children = [branches.pop(index) for index in group if index in branches]
            is_one = len(children) == 1
            branches[group[0]] = children[0] if is_one else _branch(describe(group), children)
    if count == 1:
        return branches[0]
    return _branch(Topic(0, "all topics"), list(branches.values()))


def _leaves(topic_set: TopicSet) -> dict[int, Branch]:
    return {
        index: Branch(topic.name, [topic.id], topic.size, topic.words, [])
        for index, topic in enumerate(topic_set.topics)
    }


def _branch(joined: Topic, children: list[Branch]) -> Branch:
    children = sorted(children, key=lambda child: -child.size)
    ids = sorted(id_ for child in children for id_ in child.topics)
    return Branch(joined.name, ids, sum(child.size for child in children), joined.words, children)
