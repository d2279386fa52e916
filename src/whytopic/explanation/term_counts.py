"""Topic-term counts: how many of each topic's texts have each concept."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import block_diag, csr_array, vstack

from whytopic.arrays import Array, Sparse, SparseRows, Strings, freeze_array, largest_positive
from whytopic.stored import stored


@stored("phrase counts")
@dataclass(frozen=True, eq=False, repr=False)
class PhraseCounts:
    """The phrases that mark some topic, and about how many of each topic's texts have them."""

    keys: Array  # sorted hashes, which are the same for a phrase in any batch of texts
    spellings: Strings
    counts: SparseRows  # topics by phrases

    def __post_init__(self) -> None:
        freeze_array(self, "keys", np.uint64, len(self.spellings))
        if self.counts.width != len(self.keys):
            raise ValueError("its phrases and their counts differ in number")

    @classmethod
    def none(cls, topics: int) -> "PhraseCounts":
        return cls(np.zeros(0), Strings.of([]), SparseRows.empty(topics, 0))

    def stacked(self, other: "PhraseCounts") -> "PhraseCounts":
        """These topics and then the other's, with the phrases of both."""
        keys, firsts, columns = np.unique(
            np.concatenate([self.keys, other.keys]), return_index=True, return_inverse=True
        )
        spellings = [*self.spellings, *other.spellings]
        joining = _ones_at(np.arange(len(columns)), columns, (len(columns), len(keys)))
        counts = block_diag([self.counts.matrix, other.counts.matrix]) @ joining
        return PhraseCounts(keys, Strings.of(spellings[i] for i in firsts), SparseRows.of(counts))


@stored("tally")
@dataclass(frozen=True, eq=False, repr=False)
class TopicTermCounts:
    """Document frequencies by topic: enough to describe topics without their texts."""

    counts: SparseRows  # topics by concepts
    texts: Array  # how many were counted for each topic
    phrases: PhraseCounts | None = None
    whole: "TopicTermCounts | None" = None  # each text once, where these topics overlap or omit

    def __post_init__(self) -> None:
        freeze_array(self, "texts", np.float64, len(self.counts))
        if self.phrases and len(self.phrases.counts) != len(self):
            raise ValueError("its phrases are of other topics than its terms")

    @classmethod
    def of(cls, counts: Sparse, indices: Array, topics: int) -> "TopicTermCounts":
        """From texts by concepts, and the index of each text's topic; -1 for none."""
        rows = np.flatnonzero(indices >= 0)
        members = _ones_at(indices[rows], rows, (topics, len(indices)))
        has = csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape)
        return cls(SparseRows.of(members @ has), members.sum(axis=1))

    @classmethod
    def overlapping(
        cls, counts: Sparse, selected: list[list[int]], topics: int
    ) -> "TopicTermCounts":
        """From texts by concepts, and each text's topics. Those with none are one more topic."""
        lists = [some or [topics] for some in selected]
        rows = np.repeat(np.arange(len(lists)), [len(some) for some in lists])
        each = cls.of(counts[rows], np.concatenate(lists), topics + 1)
        if len(rows) == len(lists):
            return each
        return replace(each, whole=cls.of(counts, np.zeros(len(lists), int), 1))

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def totals(self) -> Array:
        """How many texts have each concept."""
        if self.whole:
            return self.whole.totals
        return np.bincount(self.counts.columns, self.counts.values, self.counts.width)

    @cached_property
    def size(self) -> float:
        """How many texts there are."""
        return self.whole.size if self.whole else float(self.texts.sum())

    def of_topic(self, index: int) -> tuple[Array, Array]:
        """A topic's concepts, and how many of its texts have each."""
        return self.counts.row(index)

    def within(self, index: int, concepts: Array) -> Array:
        """How many of a topic's texts have each of these concepts."""
        used, counts = self.of_topic(index)
        if not len(used):
            return np.zeros(np.shape(concepts))
        at = np.minimum(np.searchsorted(used, concepts), len(used) - 1)
        return np.where(used[at] == concepts, counts[at], 0)

    def salient(self, index: int, weights: Array, count: int) -> tuple[Array, Array]:
        """A topic's terms with the highest pointwise KL divergence from the rest, and that score.

        Each concept's score is multiplied by its item of `weights`.
        """
        concepts, counts = self.of_topic(index)
        size, totals = self.texts[index], self.totals[concepts]
        inside, outside = counts / max(size, 1), (totals - counts + 0.5) / (self.size - size + 1)
        ratios = inside / np.minimum(outside, totals / (self.size + 1))
        scores = inside * np.log(np.maximum(ratios, 1)) * weights[concepts]
        best = largest_positive(scores, count)
        return concepts[best], scores[best]

    def summed(self, groups: list[list[int]]) -> "TopicTermCounts":
        """Counts with one topic for each group of indices.

        Overlapping topics cannot be added up, so a group of those gets no counts.
        """
        groups = [[] if self.whole and len(group) > 1 else group for group in groups]
        rows = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        indices = np.array([index for group in groups for index in group], int)
        sums = _ones_at(rows, indices, (len(groups), len(self)))
        phrases = self.phrases and replace(
            self.phrases, counts=SparseRows.of(sums @ self.phrases.counts.matrix)
        )
        counts = SparseRows.of(sums @ self.counts.matrix)
        return TopicTermCounts(counts, sums @ self.texts, phrases, self.whole)

    def renumbered(self, new_topics: Array) -> "TopicTermCounts":
        """These counts with topic t as `new_topics[t]`. Equal numbers merge."""
        topics = new_topics[: len(self)]
        return self.summed([np.flatnonzero(topics == t).tolist() for t in range(topics.max() + 1)])

    def pooled(self, group: list[int]) -> "TopicTermCounts":
        """Some topics as the only one, whose totals are still those of all the texts."""
        rows = np.array(group, int)
        phrases = self.phrases and replace(self.phrases, counts=self.phrases.counts.row_sum(rows))
        texts = self.texts[rows].sum(keepdims=True)
        return TopicTermCounts(self.counts.row_sum(rows), texts, phrases, whole=self)

    def stacked(self, other: "TopicTermCounts") -> "TopicTermCounts":
        """These topics and then the other's, whose vocabulary may be longer."""
        ours = self.counts.to_sparse()
        ours.resize(len(self), other.counts.width)
        both = vstack([ours, other.counts.matrix])
        first, second = (part.phrases or PhraseCounts.none(len(part)) for part in (self, other))
        texts = np.concatenate([self.texts, other.texts])
        return TopicTermCounts(SparseRows.of(both), texts, first.stacked(second))


def _ones_at(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
