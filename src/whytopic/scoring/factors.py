"""The low-rank part of a weight table: word vectors times topic directions."""

from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array, check_indices, freeze_array
from whytopic.compiled import no_refcount
from whytopic.knowledge.vectors import Vectors, dot
from whytopic.parallel import slices
from whytopic.stored import stored

_BLOCK_ROWS = 2048


@stored("factors")
@dataclass(frozen=True, eq=False, repr=False)
class Factors:
    """Factored weights. For a concept with the unit vector v, a column's weight is

        salience * (v . direction + offset + the largest max(v . anchor, 0)^2 of its anchors)

    The direction is a linear model; an anchor is a quadratic kernel around one of its words.
    """

    vectors: Vectors
    salience: Array
    directions: Array
    offsets: Array
    anchors: Array
    anchor_columns: Array

    def __post_init__(self) -> None:
        freeze_array(self, "salience", np.float32, len(self.vectors))
        freeze_array(self, "directions", np.float32, None, self.vectors.dimensions)
        freeze_array(self, "offsets", np.float32, len(self.directions))
        freeze_array(self, "anchors", np.float32, None, self.vectors.dimensions)
        freeze_array(self, "anchor_columns", np.int32, len(self.anchors))
        check_indices(self.anchor_columns, 0, len(self.directions))

    @classmethod
    def linear(cls, vectors: Vectors, salience: Array, directions: Array) -> "Factors":
        anchors = np.zeros((0, vectors.dimensions))
        return cls(vectors, salience, directions, np.zeros(len(directions)), anchors, np.zeros(0))

    def rows(self, concepts: Array) -> Array:
        """The weights of these concepts. Each row is computed alone, whatever the batch."""
        weights = np.zeros((len(concepts), len(self.directions)), np.float32)
        topics = self.directions, self.offsets, self.anchors, self.anchor_columns
        for block in slices(len(concepts), _BLOCK_ROWS):
            terms = concepts[block]
            _fill_rows(self.vectors.of(terms), self.salience[terms], topics, weights[block])
        return weights


@no_refcount
def _fill_rows(
    vectors: Array, salience: Array, topics: tuple[Array, Array, Array, Array], weights: Array
) -> None:
    directions, offsets, anchors, anchor_columns = topics
    for row in range(len(vectors)):
        vector = vectors[row]
        if dot(vector, vector) == 0:
            continue
        for anchor, column in enumerate(anchor_columns):
            weights[row, column] = max(weights[row, column], dot(vector, anchors[anchor]))
        for column in range(len(directions)):
            linear = dot(vector, directions[column]) + offsets[column]
            weights[row, column] = salience[row] * (linear + weights[row, column] ** 2)
