"""A direction of meaning for each concept, in 8 bits a value."""

from dataclasses import dataclass, replace

import numpy as np

from whytopic.arrays import Array, check_indices, freeze_array
from whytopic.compiled import no_refcount
from whytopic.parallel import in_parallel, slices
from whytopic.stored import stored

BLEND = 4  # how many stored vectors a borrowed one may mix
NONE = -1


def quantise(vectors: Array) -> Array:
    """Each row scaled to fill 8 bits. Only directions matter, so the scale is not kept."""
    codes = np.empty(vectors.shape, np.int8)
    for block in slices(len(vectors), 20_000):
        rows = vectors[block].astype(np.float32)
        peaks = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12)
        codes[block] = np.rint(rows / peaks * 127)
    return codes


@stored("vectors")
@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """The first concepts have vectors of their own; each later one blends a few of those."""

    codes: Array
    blends: Array  # rows of `codes`, padded with NONE

    def __post_init__(self) -> None:
        freeze_array(self, "codes", np.int8, None, None)
        freeze_array(self, "blends", np.int32, None, BLEND)
        check_indices(self.blends, NONE, len(self.codes))

    def __len__(self) -> int:
        return len(self.codes) + len(self.blends)

    @property
    def dimensions(self) -> int:
        return int(self.codes.shape[1])

    def of(self, concepts: Array | list[int]) -> Array:
        """Unit vectors; zero for a concept that has none."""
        vectors = np.empty((len(concepts), self.dimensions), np.float32)
        _gather(self.codes, self.blends, np.array(concepts, np.int64), vectors)
        return vectors

    def cosines(self, left: Array, right: Array) -> Array:
        """The cosine of each pair of concepts."""
        blocks = slices(len(left), 4096)
        return np.concatenate(
            [np.einsum("ij,ij->i", self.of(left[block]), self.of(right[block])) for block in blocks]
        )

    def similarities(self, direction: Array) -> Array:
        """The cosine of a unit vector with each concept that has a vector of its own."""
        parts = in_parallel(
            lambda part: np.einsum("ij,j->i", self.of(np.arange(part.start, part.stop)), direction),
            slices(len(self.codes), 2048),
        )
        return np.concatenate(parts)

    def sources(self, concepts: Array) -> Array:
        """The stored rows behind each concept, padded with NONE."""
        rows = np.full((len(concepts), BLEND), NONE, np.int32)
        own = (concepts >= 0) & (concepts < len(self.codes))
        borrowed = (concepts >= len(self.codes)) & (concepts < len(self))
        rows[own, 0] = concepts[own]
        rows[borrowed] = self.blends[concepts[borrowed] - len(self.codes)]
        return rows

    def with_blends(self, blends: Array) -> "Vectors":
        """These vectors, followed by borrowed ones for new concepts."""
        return replace(self, blends=np.concatenate([self.blends, blends]))


@no_refcount
def _add_unit(code: Array, vector: Array) -> None:
    squares = np.float32(1e-12)
    for axis in range(len(code)):
        squares += np.float32(code[axis]) * np.float32(code[axis])
    scale = np.float32(1) / np.sqrt(squares)
    for axis in range(len(code)):
        vector[axis] += np.float32(code[axis]) * scale


@no_refcount
def unit_vector(codes: Array, blends: Array, concept: int, vector: Array) -> None:
    vector[:] = 0
    if 0 <= concept < len(codes):
        _add_unit(codes[concept], vector)
    elif 0 <= concept < len(codes) + len(blends):
        for row in blends[concept - len(codes)]:
            if row != NONE:
                _add_unit(codes[row], vector)
        scale = np.float32(1) / np.sqrt(dot(vector, vector) + np.float32(1e-12))
        for axis in range(len(vector)):
            vector[axis] *= scale


@no_refcount
def dot(left: Array, right: Array) -> np.float32:
    total = np.float32(0)
    for axis in range(len(left)):
        total += left[axis] * right[axis]
    return total


@no_refcount
def _gather(codes: Array, blends: Array, concepts: Array, vectors: Array) -> None:
    for row in range(len(concepts)):
        unit_vector(codes, blends, concepts[row], vectors[row])
