"""Our own numerical routines agree with scikit-learn's and SciPy's."""

import numpy as np
from scipy.linalg import solve, svdvals
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import LinearSVC

from whytopic.arrays import unit_rows
from whytopic.learning.linalg import least_squares, randomized_svd
from whytopic.learning.propagation import nearest_neighbours


def normal(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def test_the_svd_finds_the_leading_singular_values():
    matrix = (normal(300, 40) * 0.85 ** np.arange(40, dtype=np.float32)) @ normal(40, 200)
    rows = randomized_svd(csr_array(matrix), 8, np.arange(300))
    np.testing.assert_allclose(svdvals(rows), svdvals(matrix)[:8], rtol=1e-3)


def test_the_neighbour_search_is_exact():
    vectors = unit_rows(normal(1500, 16))
    distances, expected = NearestNeighbors(n_neighbors=5, metric="cosine").fit(vectors).kneighbors()
    rows, cosines = nearest_neighbours(vectors, 5)
    np.testing.assert_allclose(cosines, 1 - distances, atol=1e-5)
    assert (rows == expected).mean() > 0.999  # rounding may swap a tie


def fitted(features, bounds, iterations):
    penalties = np.ones((features.shape[1], 1), np.float32)
    return least_squares(features.dot, features.T.dot, bounds, penalties, iterations)


def test_the_solver_gives_ridge_regression_for_every_column():
    features, targets = normal(200, 20), normal(200, 3)
    expected = solve(features.T @ features + np.eye(20), features.T @ targets)
    np.testing.assert_allclose(fitted(features, (targets, targets), 15), expected, atol=1e-5)


def test_with_open_bounds_it_gives_a_linear_svm():
    features = normal(200, 20)
    is_positive = features[:, :1] + normal(200, 1) > 0
    bounds = np.float32(np.where(is_positive, [[[1]], [[np.inf]]], [[[-np.inf]], [[-1]]]))
    svm = LinearSVC(C=0.5, fit_intercept=False, tol=1e-8).fit(features, is_positive.ravel())
    np.testing.assert_allclose(fitted(features, tuple(bounds), 40), svm.coef_.T, atol=1e-3)
