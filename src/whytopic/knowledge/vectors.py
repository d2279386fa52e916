"""Concept embeddings, quantised to 8 bits, and their imputation for concepts that have none."""

from dataclasses import dataclass, field, replace

import numpy as np

from whytopic.arrays import Array, check_indices, freeze_array, unit_rows
from whytopic.compiled import no_refcount
from whytopic.knowledge.graph import Graph
from whytopic.parallel import in_parallel, slices
from whytopic.stored import stored

BLEND = 4  # how many stored vectors an imputed one may average
NONE = -1

_IMPUTATION_ROUNDS = 4  # how far a vector may be passed along


def quantise(vectors: Array) -> Array:
    """Quantise each row to int8. Only directions matter, so the scale is not kept."""
    codes = np.empty(vectors.shape, np.int8)
    for block in slices(len(vectors), 20_000):
        rows = vectors[block].astype(np.float32)
        peaks = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-12)
        codes[block] = np.rint(rows / peaks * 127)
    return codes


@stored("vectors")
@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """An embedding table. The first concepts have stored rows; each later one averages a few."""

    codes: Array
    blends: Array  # rows of `codes`, padded with NONE
    # A model's own terms, such as word pieces, may have rows of their own in place of a blend.
    added_concepts: Array = field(default_factory=lambda: np.zeros(0, np.int32))  # ascending
    added_codes: Array = field(default_factory=lambda: np.zeros(0, np.int8))

    def __post_init__(self) -> None:
        freeze_array(self, "codes", np.int8, None, None)
        freeze_array(self, "blends", np.int32, None, BLEND)
        check_indices(self.blends, NONE, len(self.codes))
        freeze_array(self, "added_concepts", np.int32, None)
        object.__setattr__(self, "added_codes", self.added_codes.reshape(-1, self.dimensions))
        freeze_array(self, "added_codes", np.int8, len(self.added_concepts), None)

    def __len__(self) -> int:
        return len(self.codes) + len(self.blends)

    @property
    def dimensions(self) -> int:
        return int(self.codes.shape[1])

    def of(self, concepts: Array | list[int]) -> Array:
        """Unit vectors; zero for a concept that has none."""
        vectors = np.empty((len(concepts), self.dimensions), np.float32)
        concepts = np.array(concepts, np.int64)
        _gather(self.codes, self.blends, concepts, vectors)
        if len(self.added_concepts):
            rows = self.added_concepts[:-1].searchsorted(concepts)
            is_added = self.added_concepts[rows] == concepts
            vectors[is_added] = unit_rows(self.added_codes[rows[is_added]].astype(np.float32))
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
        imputed = (concepts >= len(self.codes)) & (concepts < len(self))
        rows[own, 0] = concepts[own]
        rows[imputed] = self.blends[concepts[imputed] - len(self.codes)]
        return rows

    def with_blends(self, blends: Array) -> "Vectors":
        """These vectors, followed by imputed ones for new concepts."""
        return replace(self, blends=np.concatenate([self.blends, blends]))

    def with_added(self, concepts: Array, codes: Array) -> "Vectors":
        """These vectors, with quantised rows for some concepts that have none."""
        concepts, rows = np.unique(np.append(self.added_concepts, concepts), return_index=True)
        codes = np.vstack([self.added_codes, codes])[rows]
        return replace(self, added_concepts=concepts, added_codes=codes)


def blends_by_group(groups: Array, rows: Array, size: int) -> Array:
    """Blends of the first BLEND rows of each group. `groups` is sorted."""
    groups, rows = groups[rows != NONE], rows[rows != NONE]
    ranks = np.arange(len(groups)) - np.searchsorted(groups, groups)
    blends = np.full((size, BLEND), NONE, np.int32)
    blends[groups[ranks < BLEND], ranks[ranks < BLEND]] = rows[ranks < BLEND]
    return blends


def impute_from_neighbours(vectors: Vectors, graph: Graph) -> Vectors:
    """Impute each missing vector as a blend of those of the concept's strongest neighbours."""
    vectors = vectors.with_blends(np.full((graph.size - len(vectors), BLEND), NONE))
    for _ in range(_IMPUTATION_ROUNDS):
        missing = np.flatnonzero(vectors.blends[:, 0] == NONE)
        links, groups = graph.links.around(missing + len(vectors.codes))
        strengths = graph.links.strengths[links]
        order = np.lexsort((-strengths, groups))
        order = order[strengths[order] > 0]
        rows = vectors.sources(graph.links.neighbours[links[order]])
        blends = vectors.blends.copy()
        blends[missing] = blends_by_group(
            np.repeat(groups[order], BLEND), rows.ravel(), len(missing)
        )
        vectors = replace(vectors, blends=blends)
    return vectors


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
