"""A fitted topic model's state: the weight table, and the topics that it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

import numpy as np

from whytopic import progress
from whytopic.arrays import Array, SparseRows
from whytopic.discover.representation.phrases import count_phrases
from whytopic.discover.topic import EXAMPLES, Topic
from whytopic.errors import InputError
from whytopic.explanation.term_counts import TopicTermCounts
from whytopic.results.codebook import NO_TOPIC
from whytopic.scoring.model import Model
from whytopic.scoring.scorer import Scorer, Scores


@dataclass(frozen=True, eq=False)
class TopicSet:
    """The table, the list and the term counts have each topic at the same index, in order of id."""

    model: Model
    topics: list[Topic]
    term_counts: TopicTermCounts
    next_id: int

    @classmethod
    def of(cls, model: Model, names: Sequence[str] = ()) -> "TopicSet":
        """A model's topics before they have any text. The first ones have these names."""
        topics = [Topic(index, name, named_by_user=True) for index, name in enumerate(names)]
        empty = SparseRows.empty(len(topics), len(model.scorer.table))
        start = cls(model, topics, TopicTermCounts(empty, np.zeros(len(topics))), len(topics))
        return start.with_scorer(model.scorer)

    @cached_property
    def ids(self) -> Array:
        """The id at each index, then the one that the index -1 falls on."""
        return np.array([*(topic.id for topic in self.topics), NO_TOPIC])

    def index(self, topic: int | str) -> int:
        """The index of the topic with this id or name."""
        for index, known in enumerate(self.topics):
            if topic == (known.id if isinstance(topic, Integral) else known.name):
                return index
        some = ", ".join(f"{known.id} ({known.name})" for known in self.topics[:20])
        raise InputError(f"There is no topic {topic!r}. Use an id or a name: {some}.")

    def with_scorer(self, scorer: Scorer) -> "TopicSet":
        """These topics under a new table, whose further topics get new ids and no texts."""
        total, old = scorer.table.topic_count, len(self.topics)
        label_concepts = (self.model.label_concepts + [[]] * total)[:total]
        return TopicSet(
            replace(self.model, scorer=scorer, label_concepts=label_concepts),
            self.topics + [Topic(self.next_id + new) for new in range(total - old)],
            self.term_counts.summed([[index][: index < old] for index in range(total)]),
            self.next_id + total - old,
        )

    def with_texts(self, texts: list[str], sample: list[str]) -> tuple["TopicSet", Array]:
        """Assign texts and add them to the topics' sizes; and each text's topic index.

        The sample of them adds to the term counts, and gives examples to topics that have none.
        """
        progress.report("Assigning the texts")
        scorer, total = self.model.scorer, len(self.topics)
        scores = scorer.scores(sample)
        known = dict(zip(sample, scores.best.tolist(), strict=True))
        is_known = all(map(known.__contains__, texts))
        indices = np.array([known[text] for text in texts], int) if is_known else scorer.best(texts)
        sizes = np.bincount(indices + 1, minlength=total + 1)[1:].tolist()
        topics = [
            replace(t, size=t.size + sizes[i], examples=t.examples or exemplars(sample, scores, i))
            for i, t in enumerate(self.topics)
        ]
        counts, tokenizer = scores.tf.to_sparse(len(scorer.table)), scorer.tokenizer
        if tokenizer.lexicon.is_mixed(counts):  # topics are described in one language
            added = TopicTermCounts.of(tokenizer.lexicon.translated(counts), scores.best, total)
        else:
            added = TopicTermCounts.of(counts, scores.best, total)
            added = replace(added, phrases=count_phrases(tokenizer, sample, scores.best, total))
        term_counts = self.term_counts.stacked(added).summed([[i, total + i] for i in range(total)])
        return replace(self, topics=topics, term_counts=term_counts), indices

    def regrouped(self, groups: list[list[int]], topics: list[Topic]) -> tuple["TopicSet", Array]:
        """These `topics` in place of the groups of indices; and each old index's new id."""
        new_indices = np.full(len(self.topics), -1)
        for index, group in enumerate(groups):
            new_indices[group] = index
        model, term_counts = self.model.renumbered(new_indices), self.term_counts.summed(groups)
        result = TopicSet(model, topics, term_counts, self.next_id)
        return result, result.ids[np.append(new_indices, -1)]


def exemplars(texts: list[str], scores: Scores, index: int, count: int = EXAMPLES) -> list[str]:
    """Distinct members of a topic, those that score highest first."""
    members = np.flatnonzero(scores.best == index)
    distinct: dict[str, str] = {}
    for row in members[np.argsort(-scores.raw[members, index], kind="stable")].tolist():
        if len(distinct) >= count:
            break
        distinct.setdefault(" ".join(texts[row].casefold().split()), texts[row])
    return list(distinct.values())
