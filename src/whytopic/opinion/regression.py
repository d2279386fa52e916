"""Ridge logistic regression with soft targets, for training and for teaching."""

import numpy as np

from whytopic.arrays import Array, Sparse


def logistic_weights(
    features: Sparse, signs: Array, weights: Array | float = 1.0, offsets: Array | float = 0.0
) -> Array:
    """The most probable coefficients under a standard normal prior.

    `signs` are from -1 to 1, and 0 stands for even odds. `offsets` are added to the log-odds.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    used, targets = np.unique(features.indices), (signs + 1) / 2
    part = features[:, used]
    # Steps in units of each coefficient's curvature converge many times sooner.
    steps = (1 + part.power(2).T @ np.broadcast_to(weights, len(signs)) / 8) ** -0.5

    def loss(point: Array) -> tuple[float, Array]:
        coefficients = point * steps
        odds = part @ coefficients + offsets
        losses = weights * (np.logaddexp(0, odds) - targets * odds)
        gradient = part.T @ (weights * (expit(odds) - targets)) + coefficients
        return losses.sum() + coefficients @ coefficients / 2, gradient * steps

    fitted = np.zeros(features.shape[1])
    if len(used):
        fitted[used] = minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B").x * steps
    return fitted
