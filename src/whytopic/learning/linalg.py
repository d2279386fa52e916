"""Matrix work on all cores, in fixed blocks so that the thread count changes no result."""

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse
from whytopic.parallel import in_parallel, slices

_BLOCKS = 8
_WORK_FOR_THREADS = 2_000_000  # multiplications


def product(left: Array | Sparse, right: Array) -> Array:
    """`left @ right`, by blocks of rows."""
    if left.size * right.shape[1] < _WORK_FOR_THREADS:
        return np.asarray(left @ right)
    right = np.ascontiguousarray(right)
    result = np.empty((left.shape[0], right.shape[1]), np.result_type(left.dtype, right.dtype))

    def fill(rows: slice) -> None:
        result[rows] = _rows(left, rows) @ right

    in_parallel(fill, slices(len(result), len(result) // _BLOCKS + 1))
    return result


def inner(left: Array, right: Array) -> Array:
    """`left.T @ right`, for two tall matrices."""
    if left.size * right.shape[1] < _WORK_FOR_THREADS:
        return np.asarray(left.T @ right)
    blocks = slices(len(left), len(left) // _BLOCKS + 1)
    return np.asarray(sum(in_parallel(lambda rows: left[rows].T @ right[rows], blocks)))


def _rows(matrix: Array | Sparse, rows: slice) -> Array | Sparse:
    if isinstance(matrix, np.ndarray):
        return matrix[rows]
    offsets = matrix.indptr[rows.start : rows.stop + 1]
    entries = slice(offsets[0], offsets[-1])
    parts = matrix.data[entries], matrix.indices[entries], offsets - offsets[0]
    return csr_array(parts, (len(offsets) - 1, matrix.shape[1]))


def scaled(matrix: Sparse, rows: Array | None = None, columns: Array | None = None) -> Sparse:
    """A sparse matrix with its rows and its columns multiplied by factors."""
    values = matrix.data
    if rows is not None:
        values = values * np.repeat(rows, np.diff(matrix.indptr))
    if columns is not None:
        values = values * columns[matrix.indices]
    parts = values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()
    return csr_array(parts, matrix.shape)


def row_lengths(matrix: Sparse) -> Array:
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    lengths: Array = np.sqrt(squares @ np.ones(matrix.shape[1], np.float32))
    return lengths


def unit_sparse_rows(matrix: Sparse) -> Sparse:
    return scaled(matrix, rows=1 / np.maximum(row_lengths(matrix), 1e-12))


def principal_components(points: Array, count: int) -> tuple[Array, Array]:
    """The leading axes of points about the origin, and the sum of squares along each."""
    squares, axes = np.linalg.eigh(inner(points, points).astype(np.float64))
    leading = np.arange(len(squares))[::-1][:count]
    return axes[:, leading].astype(np.float32), np.maximum(squares[leading], 0).astype(np.float32)


def latent_semantics(matrix: Sparse, dimensions: int, seed: int) -> Array:
    """Rows in the leading singular directions, by Halko, Martinsson and Tropp's method."""
    transposed = matrix.T.tocsr()
    random = np.random.default_rng(seed)
    points = random.standard_normal((matrix.shape[0], dimensions + 16), np.float32)
    for _ in range(2):
        points = _orthonormal(product(matrix, product(transposed, points)))
    terms = product(transposed, points)
    axes, _ = principal_components(terms, dimensions)
    return product(matrix, _orthonormal(product(terms, axes)))


def _orthonormal(points: Array) -> Array:
    """Columns of unit length and at right angles; those with next to nothing in them go."""
    axes, squares = principal_components(points, points.shape[1])
    kept = squares > 1e-7 * squares.max(initial=0)
    return product(points, axes[:, kept] / np.sqrt(squares[kept]))
