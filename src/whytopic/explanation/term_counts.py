"""Topic-term counts: how many of each topic's texts have each concept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from whytopic.arrays import Array, Sparse, SparseRows, freeze_array
from whytopic.stored import stored


@stored("tally")
@dataclass(frozen=True, eq=False, repr=False)
class TopicTermCounts:
    """Document frequencies by topic: enough to describe topics without their texts."""

    counts: SparseRows  # topics by concepts
    texts: Array  # how many were counted for each topic

    def __post_init__(self) -> None:
        freeze_array(self, "texts", np.float64, len(self.counts))

    @classmethod
    def of(cls, counts: Sparse, indices: Array, topics: int) -> "TopicTermCounts":
        """From texts by concepts, and the index of each text's topic; -1 for none."""
        rows = np.flatnonzero(indices >= 0)
        members = _ones_at(indices[rows], rows, (topics, len(indices)))
        has = csr_array((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape)
        return cls(SparseRows.of(members @ has), members.sum(axis=1))

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def totals(self) -> Array:
        """How many texts have each concept."""
        return np.bincount(self.counts.columns, self.counts.values, self.counts.width)

    def of_topic(self, index: int) -> tuple[Array, Array]:
        """A topic's concepts, and how many of its texts have each."""
        entries = slice(*self.counts.offsets[index : index + 2])
        return self.counts.columns[entries], self.counts.values[entries]

    def summed(self, groups: list[list[int]]) -> "TopicTermCounts":
        """Counts with one topic for each group of indices."""
        rows = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        indices = np.array([index for group in groups for index in group], int)
        sums = _ones_at(rows, indices, (len(groups), len(self)))
        return TopicTermCounts(SparseRows.of(sums @ self.counts.matrix), sums @ self.texts)

    def stacked(self, other: "TopicTermCounts") -> "TopicTermCounts":
        """These topics and then the other's, whose vocabulary may be longer."""
        ours = self.counts.to_sparse()
        ours.resize(len(self), other.counts.width)
        both = vstack([ours, other.counts.matrix])
        return TopicTermCounts(SparseRows.of(both), np.concatenate([self.texts, other.texts]))


def _ones_at(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
