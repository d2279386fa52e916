"""Linear algebra on all cores, in fixed blocks so that the thread count changes no result."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from whytopic.arrays import Array, Sparse
from whytopic.drawing import mixed
from whytopic.parallel import in_parallel, slices

_BLOCKS = 8
_NEWTON_STEPS = 2  # of a line search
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


def principal_components(vectors: Array, count: int) -> tuple[Array, Array]:
    """Uncentred PCA: the leading axes, and the sum of squares along each."""
    squares, axes = np.linalg.eigh(inner(vectors, vectors).astype(np.float64))
    leading = np.arange(len(squares))[::-1][:count]
    return axes[:, leading].astype(np.float32), np.maximum(squares[leading], 0).astype(np.float32)


def randomized_svd(matrix: Sparse, dimensions: int, hashes: Array, iterations: int = 2) -> Array:
    """The rows along the leading right singular vectors (Halko, Martinsson and Tropp 2011).

    Each row's random start follows from its hash, so a few more rows change little.
    """
    transposed, width = matrix.T.tocsr(), dimensions + 16
    lots = mixed(hashes.astype(np.uint64)[:, None] ^ mixed(np.arange(width, dtype=np.uint64)))
    vectors = lots.astype(np.int32).astype(np.float32) / 2**31
    for _ in range(iterations):
        vectors = _orthonormal(product(matrix, product(transposed, vectors)))
    terms = product(transposed, vectors)
    axes, _ = principal_components(terms, dimensions)
    return product(matrix, _orthonormal(product(terms, axes)))


def _orthonormal(vectors: Array) -> Array:
    """An orthonormal basis of the columns, less the directions with next to nothing in them."""
    axes, squares = principal_components(vectors, vectors.shape[1])
    kept = squares > 1e-7 * squares.max(initial=0)
    return product(vectors, axes[:, kept] / np.sqrt(squares[kept]))


def least_squares(
    forward: Callable[[Array], Array],
    backward: Callable[[Array], Array],
    bounds: tuple[Array, Array],
    penalties: Array,
    iterations: int,
) -> Array:
    """Ridge regression by conjugate gradients, for all columns at once, which SciPy cannot do.

    A prediction costs its squared distance from the `bounds`. With equal bounds that is the
    squared error, and with one of them infinite it is the squared hinge loss of an SVM.
    """
    (lower, upper), predictions = bounds, np.zeros_like(bounds[0])

    def shortfall() -> Array:
        wanted = lower if lower is upper else np.minimum(np.maximum(predictions, lower), upper)
        return np.asarray(wanted - predictions)

    def dot(left: Array, right: Array) -> Array:
        return np.asarray(np.einsum("ij,ij->j", left, right))

    descent = direction = backward(residuals := shortfall())
    solution = np.zeros_like(descent)
    for left in reversed(range(iterations)):
        image = forward(direction)
        curvature = dot(direction, penalties * direction) + 1e-20
        slope, step = dot(descent, direction), np.zeros_like(curvature)
        before = residuals
        for _ in range(1 if lower is upper else _NEWTON_STEPS):
            active = image if lower is upper else image * (residuals != 0)
            remaining = slope - step * curvature + dot(image, residuals - before)
            change = remaining / (curvature + dot(active, active))
            step, predictions = step + change, predictions + change * image
            residuals = shortfall()
        solution += step * direction
        if left:
            previous, descent = descent, backward(residuals) - penalties * solution
            polak_ribiere = dot(descent, descent - previous) / (dot(previous, previous) + 1e-20)
            direction = descent + np.maximum(polak_ribiere, 0) * direction
    return solution
