"""The weight table from concepts to topics, and every operation on one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whytopic.arrays import Array, Sparse, SparseRows, check_indices, freeze_array, on_huge_pages
from whytopic.parallel import in_parallel, slices
from whytopic.scoring.factors import Factors
from whytopic.scoring.scales import Scale
from whytopic.stored import stored

_HEAD_CELLS = 2**24  # 64 MB
_BLOCK_ROWS = 2048


@stored("weight table", column_topics="owners")
@dataclass(frozen=True, eq=False, repr=False)
class WeightTable:
    """A linear model, concepts by columns. A weight is the sum of `factors`, `dense` and `sparse`.

    Each column belongs to the topic `column_topics[column]`, and a topic scores as its best column.
    """

    baseline: Array
    column_topics: Array
    scale: Scale
    sparse: SparseRows
    factors: Factors | None = None
    dense: Array | None = None
    sublinear: bool = True  # f(count) is 1 + log(count), not the count itself

    def __post_init__(self) -> None:
        width = self.sparse.width
        freeze_array(self, "baseline", np.float32, width)
        freeze_array(self, "column_topics", np.int32, width)
        check_indices(self.column_topics, 0, width)
        if len(np.unique(self.column_topics)) != self.topic_count:
            raise ValueError("a topic has no column")
        if self.dense is not None:
            freeze_array(self, "dense", np.float32, len(self), width)
        if self.factors and len(self.factors.directions) != width:
            raise ValueError("its parts differ in width")

    def __len__(self) -> int:
        return len(self.sparse)

    @property
    def width(self) -> int:
        return self.sparse.width

    @property
    def topic_count(self) -> int:
        return int(self.column_topics.max()) + 1

    def rows(self, concepts: Array) -> Array:
        """The weights of these concepts, in every column."""
        weights = self.sparse.dense_rows(concepts)
        if self.factors:
            weights += self.factors.rows(concepts)
        if self.dense is not None:
            weights += self.dense[concepts]
        return weights

    @cached_property
    def head(self) -> Array:
        """The rows of the commonest concepts, precomputed: all of them, where they fit."""
        width = self.width
        height = min(len(self), _HEAD_CELLS // width)
        head = on_huge_pages(height * width, np.float32).reshape(height, width)

        def fill(block: slice) -> None:
            head[block] = self.rows(np.arange(block.start, block.stop))

        in_parallel(fill, slices(len(head), _BLOCK_ROWS))
        return head

    def by_topic(self, column_scores: Array) -> Array:
        """Each topic's score, which is that of its best column."""
        if self._is_one_column_each:
            return column_scores
        order = np.argsort(self.column_topics, kind="stable")
        firsts = np.searchsorted(self.column_topics[order], np.arange(self.topic_count))
        best: Array = np.maximum.reduceat(column_scores[:, order], firsts, axis=1)
        return best

    def select(self, columns: Array, column_topics: Array) -> "WeightTable":
        """Some columns, under new topics. A column may repeat, and -1 gives an empty one."""
        kept = (columns >= 0).astype(np.float32)
        factors = self.factors
        if factors:
            anchors, anchor_columns = np.nonzero(factors.anchor_columns[:, None] == columns)
            factors = replace(
                factors,
                directions=factors.directions[columns] * kept[:, None],
                offsets=factors.offsets[columns] * kept,
                anchors=factors.anchors[anchors],
                anchor_columns=anchor_columns,
            )
        sparse = self.sparse.to_sparse()
        sparse.resize(len(self), self.width + 1)
        return replace(
            self,
            baseline=self.baseline[columns] * kept,
            column_topics=column_topics,
            sparse=SparseRows.of(sparse[:, columns]),
            factors=factors,
            dense=None if self.dense is None else self.dense[:, columns] * kept,
        )

    def renumbered(self, new_topics: Array) -> "WeightTable":
        """This table with topic t as `new_topics[t]`. Equal numbers merge, and -1 drops a topic."""
        column_topics = new_topics[self.column_topics]
        if (column_topics >= 0).all():
            return replace(self, column_topics=column_topics)
        kept = np.flatnonzero(column_topics >= 0)
        return self.select(kept, column_topics[kept])

    def padded(self, topics: int) -> "WeightTable":
        """This table with an empty column for each further topic, up to `topics`."""
        added = np.arange(self.topic_count, topics)
        columns = np.append(np.arange(self.width), np.full(len(added), -1))
        return self.select(columns, np.append(self.column_topics, added))

    def times(self, gain: Array | float) -> "WeightTable":
        """This table with its scores multiplied by a positive number, or by one for each column."""
        gains = np.broadcast_to(gain, self.width)
        factors = self.factors and replace(
            self.factors,
            directions=self.factors.directions * gains[:, None],
            offsets=self.factors.offsets * gains,
            anchors=self.factors.anchors * np.sqrt(gains[self.factors.anchor_columns, None]),
        )
        return replace(
            self,
            baseline=self.baseline * gains,
            sparse=replace(self.sparse, values=self.sparse.values * gains[self.sparse.columns]),
            factors=factors,
            dense=None if self.dense is None else self.dense * gains,
        )

    def plus(self, change: "WeightTable") -> "WeightTable":
        """This table plus a distilled one with the same columns, whose vocabulary may be longer."""
        height, factors, dense = len(change), change.factors, self.dense
        if self.factors and factors:
            factors = replace(
                self.factors,
                vectors=factors.vectors,
                salience=factors.salience,
                directions=self.factors.directions + factors.directions,
            )
        return replace(
            change,
            baseline=self.baseline + change.baseline,
            column_topics=self.column_topics,
            sparse=SparseRows.of(self.sparse.to_sparse(height) + change.sparse.matrix),
            factors=factors,
            dense=None if dense is None else np.pad(dense, ((0, height - len(dense)), (0, 0))),
        )

    def plus_sparse(self, weights: Sparse) -> "WeightTable":
        """This table plus a sparse matrix of concepts by columns."""
        return replace(self, sparse=SparseRows.of(self.sparse.matrix + weights))

    def compacted(self) -> "WeightTable":
        """The same weights in the least room: with few columns, rows are smaller than vectors."""
        if not self.factors or 4 * len(self) * self.width > self.factors.vectors.codes.size:
            return self
        dense = self.rows(np.arange(len(self)))
        return replace(self, factors=None, dense=dense, sparse=SparseRows.empty(*dense.shape))

    @cached_property
    def _is_one_column_each(self) -> bool:
        return np.array_equal(self.column_topics, np.arange(self.width))
