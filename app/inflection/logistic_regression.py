"""Logistic regression with a Gaussian prior on the weights."""

import numpy as np
from numpy.typing import NDArray
lazy from scipy.optimize import minimize
lazy from scipy.sparse import csr_array
lazy from scipy.special import expit

type FloatArray = NDArray[np.float64]

_GRADIENT_TOLERANCE = 1e-5


def fit_logistic_regression(
    features: FloatArray,
    targets: FloatArray,
    prior_mean: FloatArray,
    prior_precision: FloatArray | float,
) -> FloatArray:
    """Return the maximum a posteriori weights, which equal `prior_mean` if there are no rows.

    `features` has one row per target, and each target is in [0, 1]. `prior_precision` is positive,
    and is either one value or one per weight.

    >>> intercept = np.ones((1000, 1))
    >>> expit(fit_logistic_regression(intercept, np.arange(1000) < 750, np.zeros(1), 1.0)).round(2)
    array([0.75])
    """
    # Tag features are mostly zero.
    matrix = csr_array(features)

    def compute_loss_and_gradient(weights: FloatArray) -> tuple[float, FloatArray]:
        logits = matrix @ weights
        deviation = weights - prior_mean
        losses = np.logaddexp(0, logits) - targets * logits
        loss = losses.sum() + (prior_precision * deviation**2).sum() / 2
        return loss, matrix.T @ (expit(logits) - targets) + prior_precision * deviation

    def compute_hessian(weights: FloatArray) -> FloatArray:
        probabilities = expit(matrix @ weights)
        variances = probabilities * (1 - probabilities)
        hessian: FloatArray = ((matrix.T * variances) @ matrix).toarray()
        return hessian + np.eye(len(weights)) * prior_precision

    result = minimize(
        compute_loss_and_gradient,
        prior_mean,
        method="trust-ncg",
        jac=True,
        hess=compute_hessian,
        options={"gtol": _GRADIENT_TOLERANCE},
    )
    return result.x
