"""Extrapolation of a model's learning curve, toward an asymptote that may be below 100%.

The curve is logistic in the logarithm of the corpus size, and passes through the current point.
Five points barely constrain the asymptote, so weak priors regularize the fit.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import least_squares
from scipy.special import expit, ndtri, softmax

from app.coverage.forecasting.extrapolation import INTERVAL_QUANTILES, IntervalEstimate

FloatArray = NDArray[np.float64]

PRIOR_MEAN = np.array([0.5, 0.0])
PRIOR_STD = np.array([2.0, 0.7])
"""The priors of the two parameters: the log odds of the learnable fraction of the uncovered cells,
and the logarithm of the steepness.
"""
NOISE_STD = 0.03
"""The standard deviation of one trained model's coverage around the curve."""
POSTERIOR_SAMPLE_COUNT = 400
PRIOR_SAMPLE_COUNT = 20 * POSTERIOR_SAMPLE_COUNT


class LearningCurvePoint(NamedTuple):
    unit_count: int
    coverage: float
    low: float
    high: float


@dataclass(frozen=True, slots=True, eq=False)
class LearningCurveFit:
    points: Sequence[LearningCurvePoint]
    parameters: FloatArray
    posterior_samples: FloatArray
    """Samples of `parameters` from the posterior, one per column."""

    @property
    def current_point(self) -> LearningCurvePoint:
        return self.points[-1]

    @property
    def upper_asymptote(self) -> float:
        return float(_evaluate_logistic_curve(self.current_point.coverage, self.parameters, np.inf))

    def estimate_coverage(self, scale_factor: float) -> IntervalEstimate:
        """Return the paradigm's covered fraction at `scale_factor` times the current corpus."""
        _, coverage, low, high = self.current_point
        # The current coverage is treated as normal, with `low` and `high` as its 80% interval.
        z_scores = ndtri(np.linspace(0, 1, POSTERIOR_SAMPLE_COUNT + 2)[1:-1])
        coverage_samples = coverage + (high - low) / 2 * z_scores / ndtri(INTERVAL_QUANTILES[1])
        bounds = np.quantile(
            _evaluate_logistic_curve(coverage_samples, self.posterior_samples, scale_factor),
            INTERVAL_QUANTILES,
        )
        expected = float(_evaluate_logistic_curve(coverage, self.parameters, scale_factor))
        return IntervalEstimate(
            expected, min(float(bounds[0]), expected), max(float(bounds[1]), expected)
        )

    def solve_scale_factor(self, target_fraction: float) -> float:
        """Return the scale factor at which coverage reaches `target_fraction`, or infinity."""
        coverage, asymptote = self.current_point.coverage, self.upper_asymptote
        if target_fraction <= coverage:
            return 1.0
        if target_fraction >= asymptote or coverage <= 0:
            return np.inf
        gap_ratio = (asymptote / coverage - 1) / (asymptote / target_fraction - 1)
        return float(gap_ratio ** np.exp(-self.parameters[1]))


def fit_learning_curve(points: Sequence[LearningCurvePoint]) -> LearningCurveFit:
    """Fit a curve to `points`, the last of which is the current corpus."""
    current_point = points[-1]
    scale_factors = np.array([[point.unit_count / current_point.unit_count] for point in points])
    coverages: FloatArray = np.array([[point.coverage] for point in points])

    def compute_data_residuals(parameters: FloatArray) -> FloatArray:
        predicted = _evaluate_logistic_curve(current_point.coverage, parameters, scale_factors)
        return (predicted - coverages) / NOISE_STD

    def compute_residuals(parameters: FloatArray) -> FloatArray:
        return np.append(compute_data_residuals(parameters), (parameters - PRIOR_MEAN) / PRIOR_STD)

    fit = least_squares(compute_residuals, PRIOR_MEAN)
    # The asymptote trades off against the steepness along a curved ridge, which a covariance cannot
    # describe. The posterior is therefore sampled by importance resampling.
    rng = np.random.default_rng(0)
    candidates = rng.normal(PRIOR_MEAN, PRIOR_STD, (PRIOR_SAMPLE_COUNT, len(PRIOR_MEAN)))
    weights = softmax(-(compute_data_residuals(candidates.T) ** 2).sum(axis=0) / 2)
    return LearningCurveFit(
        points, fit.x, rng.choice(candidates, POSTERIOR_SAMPLE_COUNT, p=weights).T
    )


def _evaluate_logistic_curve(
    current_coverage: ArrayLike, parameters: FloatArray, scale_factor: ArrayLike
) -> FloatArray:
    start = np.clip(current_coverage, 1e-9, 1)
    asymptote = start + (1 - start) * expit(parameters[0])
    gap = (asymptote / start - 1) * np.power(scale_factor, -np.exp(parameters[1]))
    return np.asarray(asymptote / (1 + gap), float)
