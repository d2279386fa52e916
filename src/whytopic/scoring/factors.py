"""The part of a weight table that is worked out from vectors, and so takes little room."""

from dataclasses import dataclass

import numpy as np

from whytopic.arrays import Array, check_indices, freeze_array
from whytopic.compiled import kernel
from whytopic.knowledge.vectors import Vectors, dot, unit_vector
from whytopic.stored import stored


@stored("factors")
@dataclass(frozen=True, eq=False, repr=False)
class Factors:
    """For a concept with the unit vector v, a column's weight is

        salience * (v . direction + offset + the largest max(v . anchor, 0)^2 of its anchors)

    The direction gives the broad lie of a topic; an anchor picks out the words very near to it.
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
        """Each row is worked out alone, so its value never depends on the rest of a batch."""
        weights = np.zeros((len(concepts), len(self.directions)), np.float32)
        _fill_rows(
            (self.vectors.codes, self.vectors.blends, self.salience),
            (self.directions, self.offsets, self.anchors, self.anchor_columns),
            np.array(concepts, np.int64),
            weights,
        )
        return weights


@kernel
def _fill_rows(
    terms: tuple[Array, Array, Array],
    topics: tuple[Array, Array, Array, Array],
    concepts: Array,
    weights: Array,
) -> None:
    codes, blends, salience = terms
    directions, offsets, anchors, anchor_columns = topics
    vector = np.empty(codes.shape[1], np.float32)
    for row, concept in enumerate(concepts):
        unit_vector(codes, blends, concept, vector)
        if dot(vector, vector) == 0:
            continue
        for anchor, column in enumerate(anchor_columns):
            weights[row, column] = max(weights[row, column], dot(vector, anchors[anchor]))
        for column in range(len(directions)):
            linear = dot(vector, directions[column]) + offsets[column]
            weights[row, column] = salience[concept] * (linear + weights[row, column] ** 2)
