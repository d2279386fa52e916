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
    """The table, the list and the term counts have each topic at the same index, in order of id.

    The table may have one more topic at its end, whose texts get none: all that was discarded.
    """

    model: Model
    topics: list[Topic]
    term_counts: TopicTermCounts
    next_id: int

    @classmethod
    def of(cls, model: Model, names: Sequence[str] = ()) -> "TopicSet":
        """A model's topics before they have any text. The first ones have these names."""
        total = model.scorer.table.topic_count
        topics = [Topic(index, name, named_by_user=True) for index, name in enumerate(names)]
        topics += map(Topic, range(len(names), total))
        empty = TopicTermCounts(SparseRows.empty(total, len(model.scorer.table)), np.zeros(total))
        label_concepts = (model.label_concepts + [[]] * total)[:total]
        return cls(replace(model, label_concepts=label_concepts), topics, empty, total)

    @cached_property
    def ids(self) -> Array:
        """The id at each index, then the one that the index -1 falls on."""
        return np.array([*(topic.id for topic in self.topics), NO_TOPIC])

    @property
    def has_discarded(self) -> bool:
        return self.model.scorer.table.topic_count > len(self.topics)

    def best(self, texts: list[str]) -> Array:
        """The index of each text's topic, or -1."""
        return self._shown(self.model.scorer.best(texts))

    def _shown(self, indices: Array) -> Array:
        return np.where(indices < len(self.topics), indices, -1)

    def index(self, topic: int | str) -> int:
        """The index of the topic with this id or name."""
        for index, known in enumerate(self.topics):
            if topic == (known.id if isinstance(topic, Integral) else known.name):
                return index
        some = ", ".join(f"{known.id} ({known.name})" for known in self.topics[:20])
        raise InputError(f"There is no topic {topic!r}. Use an id or a name: {some}.")

    def with_scorer(self, scorer: Scorer) -> "TopicSet":
        """These topics under a new table, whose further topics get new ids and no texts."""
        width, old = scorer.table.topic_count, len(self.topics)
        total = width - self.has_discarded
        if self.has_discarded:  # it stays at the end
            numbers = np.concatenate([np.arange(old), [total], np.arange(old, total)])
            scorer = replace(scorer, table=scorer.table.renumbered(numbers))
        label_concepts = (self.model.label_concepts[:old] + [[]] * width)[:width]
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
        best = self._shown(scores.best)
        known = dict(zip(sample, best.tolist(), strict=True))
        is_known = all(map(known.__contains__, texts))
        indices = np.array([known[text] for text in texts], int) if is_known else self.best(texts)
        sizes = np.bincount(indices + 1, minlength=total + 1)[1:].tolist()
        topics = [
            replace(t, size=t.size + sizes[i], examples=t.examples or exemplars(sample, scores, i))
            for i, t in enumerate(self.topics)
        ]
        counts, tokenizer = scores.tf.to_sparse(len(scorer.table)), scorer.tokenizer
        if tokenizer.lexicon.is_mixed(counts):  # topics are described in one language
            added = TopicTermCounts.of(tokenizer.lexicon.translated(counts), best, total)
        else:
            added = TopicTermCounts.of(counts, best, total)
            added = replace(added, phrases=count_phrases(tokenizer, sample, best, total))
        term_counts = self.term_counts.stacked(added).summed([[i, total + i] for i in range(total)])
        return replace(self, topics=topics, term_counts=term_counts), indices

    def regrouped(
        self, groups: list[list[int]], topics: list[Topic], discarded: Sequence[int] = ()
    ) -> tuple["TopicSet", Array]:
        """These `topics` in place of the groups of indices; and each old index's new id.

        The texts of a `discarded` topic get none. Those of one in no group get their next best.
        """
        new_indices = np.full(len(self.topics) + self.has_discarded, -1)
        new_indices[list(discarded)] = new_indices[len(self.topics) :] = len(groups)
        for index, group in enumerate(groups):
            new_indices[group] = index
        model, term_counts = self.model.renumbered(new_indices), self.term_counts.summed(groups)
        result = TopicSet(model, topics, term_counts, self.next_id)
        return result, result.ids[np.append(new_indices[: len(self.topics)], -1)]


def exemplars(texts: list[str], scores: Scores, index: int, count: int = EXAMPLES) -> list[str]:
    """Distinct members of a topic, those that score highest first."""
    members = np.flatnonzero(scores.best == index)
    distinct: dict[str, str] = {}
    for row in members[np.argsort(-scores.raw[members, index], kind="stable")].tolist():
        if len(distinct) >= count:
            break
        distinct.setdefault(" ".join(texts[row].casefold().split()), texts[row])
    return list(distinct.values())
