import numpy as np
import pytest

from app.coverage.forecasting.learning_curve_fit import LearningCurvePoint, fit_learning_curve


def fit_sampled_curve(curve):
    coverages = {units: curve(units) for units in (100, 200, 400, 700, 1000)}
    points = [
        LearningCurvePoint(units, coverage, max(coverage - 0.03, 0), min(coverage + 0.03, 1))
        for units, coverage in coverages.items()
    ]
    return fit_learning_curve(points)


def test_saturated_curve_has_asymptote_below_full_coverage():
    fit = fit_sampled_curve(lambda units: 0.6 * units**1.5 / (units**1.5 + 150**1.5))
    assert fit.upper_asymptote == pytest.approx(0.6, abs=0.1)
    assert fit.solve_scale_factor(0.8) == np.inf


def test_increasing_curve_is_extrapolated_and_invertible():
    def compute_coverage(units):
        return 0.95 * units / (units + 1000)

    fit = fit_sampled_curve(compute_coverage)
    expected, low, high = fit.estimate_coverage(4)
    assert expected == pytest.approx(compute_coverage(4000), abs=0.06)
    assert low < compute_coverage(4000) < high
    assert fit.solve_scale_factor(expected) == pytest.approx(4)


@pytest.mark.parametrize(
    "curve", [lambda units: 0.9 - units / 2000, lambda units: 0.0, lambda units: 1.0]
)
def test_estimated_coverage_is_monotonic_and_at_most_one(curve):
    coverages = [
        fit_sampled_curve(curve).estimate_coverage(scale_factor).expected
        for scale_factor in (1, 2, 10, 1000)
    ]
    assert coverages == sorted(coverages)
    assert coverages[0] == pytest.approx(curve(1000), abs=1e-6)
    assert coverages[-1] <= 1
