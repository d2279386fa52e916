"""Our own numerical routines agree with scikit-learn's and SciPy's."""

import numpy as np
from scipy.linalg import solve, svdvals
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

from whytopic.arrays import unit_rows
from whytopic.learning.linalg import conjugate_gradients, randomized_svd
from whytopic.learning.propagation import nearest_neighbours


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def test_the_svd_finds_the_leading_singular_values():
    matrix = (normal(300, 40) * 0.85 ** np.arange(40, dtype=np.float32)) @ normal(40, 200)
    rows = randomized_svd(csr_array(matrix), 8, 0)
    np.testing.assert_allclose(svdvals(rows), svdvals(matrix)[:8], rtol=1e-3)


def test_the_neighbour_search_is_exact():
    vectors = unit_rows(normal(1500, 16))
    distances, expected = NearestNeighbors(n_neighbors=5, metric="cosine").fit(vectors).kneighbors()
    rows, cosines = nearest_neighbours(vectors, 5)
    np.testing.assert_allclose(cosines, 1 - distances, atol=1e-5)
    assert (rows == expected).mean() > 0.999  # rounding may swap a tie


def test_the_solver_solves_every_column():
    features, right = normal(200, 20), normal(20, 3)
    gram = features.T @ features
    found = conjugate_gradients(lambda x: gram @ x, right, 15)
    np.testing.assert_allclose(found, solve(gram, right), atol=1e-5)
