"""Array types, and the array containers that packs and models share."""

import gc
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whytopic.stored import stored

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = Any  # a scipy.sparse.csr_array; SciPy ships no types

NEWLINE = 10


def freeze_array(instance: object, name: str, dtype: type, *shape: int | None) -> None:
    """Check the shape of a frozen dataclass's array, and make it read-only and of one type.

    Kernels have no bounds checks, and Numba compiles anew for each kind of array that it meets.
    """
    array: Array = np.ascontiguousarray(getattr(instance, name), dtype).view()
    if array.ndim != len(shape) or any(
        wanted not in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"its {name} have the wrong shape")
    array.flags.writeable = False
    object.__setattr__(instance, name, array)


def check_indices(indices: Array, low: int, high: int) -> None:
    """Refuse stored indices outside [low, high), which a kernel would follow blindly."""
    if indices.size and not low <= indices.min() <= indices.max() < high:
        raise ValueError("an index is out of range")


def check_offsets(offsets: Array, total: int) -> None:
    if offsets[0] != 0 or offsets[-1] != total or (offsets[1:] < offsets[:-1]).any():
        raise ValueError("its offsets are out of order")


@stored("strings")
@dataclass(frozen=True, eq=False, repr=False)
class Strings:
    """A list of short strings, stored as UTF-8 lines so that it can be memory-mapped."""

    lines: Array

    def __post_init__(self) -> None:
        freeze_array(self, "lines", np.uint8, None)

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        text = "".join(string.replace("\n", " ") + "\n" for string in strings)
        return cls(np.frombuffer(text.encode("utf-8", "replace"), np.uint8))

    @cached_property
    def offsets(self) -> Array:
        return np.concatenate([[0], np.flatnonzero(self.lines == NEWLINE) + 1])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        line = self.lines[self.offsets[index] : self.offsets[index + 1] - 1]
        return line.tobytes().decode("utf-8", "replace")

    def take(self, indices: Array) -> list[str]:
        """The strings at many indices, which is quicker than one by one."""
        lines, starts, ends = self.lines.data, self.offsets[indices], self.offsets[indices + 1] - 1
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        return [str(lines[start:end], "utf-8", "replace") for start, end in spans]

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines.tobytes().decode("utf-8", "replace").split("\n")[:-1])

    def index(self, string: str) -> int:
        """The index of a string, or -1, by linear search."""
        start = (b"\n" + self.lines.tobytes()).find(f"\n{string}\n".encode("utf-8", "replace"))
        return -1 if start < 0 or "\n" in string else int(np.searchsorted(self.offsets, start))

    def __add__(self, other: "Strings") -> "Strings":
        return Strings(np.concatenate([self.lines, other.lines]))


@stored("sparse rows")
@dataclass(frozen=True, eq=False, repr=False)
class SparseRows:
    """A checked CSR matrix, for storing and for kernels."""

    offsets: Array
    columns: Array
    values: Array
    width: int

    def __post_init__(self) -> None:
        freeze_array(self, "offsets", np.int32, None)
        freeze_array(self, "columns", np.int32, None)
        freeze_array(self, "values", np.float32, len(self.columns))
        check_offsets(self.offsets, len(self.columns))
        check_indices(self.columns, 0, self.width)

    @classmethod
    def of(cls, matrix: Sparse) -> "SparseRows":
        matrix = matrix.tocsr()
        matrix.sum_duplicates()
        return cls(matrix.indptr, matrix.indices, matrix.data, int(matrix.shape[1]))

    @classmethod
    def by_column(cls, height: int, columns: list[tuple[Array, Array]]) -> "SparseRows":
        """A matrix from each column's distinct rows and their values."""
        rows, values = (np.concatenate(part) for part in zip(*columns, strict=True))
        column_ids = np.repeat(np.arange(len(columns)), [len(rows) for rows, _ in columns])
        order = np.argsort(rows, kind="stable")
        offsets = np.cumsum(np.bincount(rows + 1, minlength=height + 1))
        return cls(offsets, column_ids[order], values[order], len(columns))

    @classmethod
    def empty(cls, height: int, width: int) -> "SparseRows":
        return cls(np.zeros(height + 1, np.int32), np.zeros(0), np.zeros(0), width)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def row(self, index: int) -> tuple[Array, Array]:
        """One row's columns and values."""
        entries = slice(*self.offsets[index : index + 2])
        return self.columns[entries], self.values[entries]

    def row_sum(self, rows: Array) -> "SparseRows":
        """Some rows added up, as a matrix of one row. The cost does not grow with the width."""
        entries, _ = runs(self.offsets, rows)
        columns, inverse = np.unique(self.columns[entries], return_inverse=True)
        values = np.bincount(inverse, self.values[entries], len(columns))
        return SparseRows(np.array([0, len(columns)]), columns, values, self.width)

    def dense_rows(self, rows: Array) -> Array:
        entries, row_ids = runs(self.offsets, rows)
        dense = np.zeros((len(rows), self.width), np.float32)
        dense[row_ids, self.columns[entries]] = self.values[entries]
        return dense

    @cached_property
    def matrix(self) -> Sparse:
        return self.to_sparse()

    def to_sparse(self, height: int | None = None) -> Sparse:
        """The matrix for SciPy, with empty rows added up to `height`."""
        from scipy.sparse import csr_array

        offsets = padded(self.offsets, (height or len(self)) + 1, self.offsets[-1])
        parts = self.values.copy(), self.columns.copy(), offsets
        return csr_array(parts, (len(offsets) - 1, self.width))


def runs(offsets: Array, rows: Array) -> tuple[Array, Array]:
    """The entry indices of some CSR rows, and for each entry, its row's index in `rows`."""
    firsts = offsets[rows]
    lengths = offsets[rows + 1] - firsts
    row_ids = np.repeat(np.arange(len(rows)), lengths)
    return np.arange(len(row_ids)) + (firsts - np.cumsum(lengths) + lengths)[row_ids], row_ids


def on_huge_pages(size: int, dtype: type) -> Array:
    """A zero array aligned to huge pages, which makes random access faster."""
    length, page = size * np.dtype(dtype).itemsize, 2**21
    if length < page // 2:
        return np.zeros(size, dtype)
    block = np.empty(length + 2 * page, np.uint8)  # NumPy asks for such pages from 4 MB on
    start = -block.ctypes.data % page
    block[start : start + length] = 0
    return block[start : start + length].view(dtype)


def grouped(values: Array, counts: Array) -> list[list[Any]]:
    """The values as lists of these lengths."""
    flat, ends = values.tolist(), np.cumsum(counts)
    if is_collecting := gc.isenabled():
        gc.disable()  # so many new lists would have it search the whole heap again and again
    try:
        return [flat[a:b] for a, b in zip((ends - counts).tolist(), ends.tolist(), strict=True)]
    finally:
        if is_collecting:
            gc.enable()


def distinct_of(indices: Array, size: int) -> tuple[Array, Array]:
    """`np.unique` with its inverse, for indices under `size`, without a sort."""
    occurs, positions = np.zeros(size, bool), np.empty(size, np.int32)
    occurs[indices] = True
    distinct = np.flatnonzero(occurs)
    positions[distinct] = np.arange(len(distinct))
    return distinct, positions[indices]


def padded(values: Array, size: int, fill: float = 0) -> Array:
    """The array extended to `size` with `fill`."""
    return np.concatenate([values, np.full(size - len(values), fill, values.dtype)])


def unit_rows(matrix: Array) -> Array:
    """L2-normalised rows; zero rows stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    unit: Array = matrix / np.maximum(lengths, 1e-12)
    return unit


def largest(values: Array, n: int) -> Array:
    """Indices of the n largest values, largest first; the lower index wins a tie."""
    if 0 < n < len(values):
        candidates = np.flatnonzero(values >= np.partition(values, -n)[-n])
    else:
        candidates = np.arange(len(values))
    return candidates[np.argsort(-values[candidates], kind="stable")[:n]]


def largest_positive(values: Array, n: int | None = None) -> Array:
    count = int(np.count_nonzero(values > 0))
    return largest(values, count if n is None else min(n, count))


def softmax(scores: Array) -> Array:
    proba: Array = np.exp(scores - scores.max(axis=-1, keepdims=True))
    proba /= proba.sum(axis=-1, keepdims=True)
    return proba
