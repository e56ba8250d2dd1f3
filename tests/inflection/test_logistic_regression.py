import numpy as np
import pytest
from scipy.special import logit

from app.inflection.logistic_regression import fit_logistic_regression


def test_empty_data_returns_prior_mean():
    weights = fit_logistic_regression(np.zeros((0, 2)), np.zeros(0), np.array([1.0, -2.0]), 4.0)
    assert weights.tolist() == [1.0, -2.0]


def test_prior_precision_applies_per_weight():
    features = np.repeat(np.eye(2), 100, axis=0)
    weights = fit_logistic_regression(
        features, np.full(200, 0.8), np.zeros(2), np.array([1e-6, 1e8])
    )
    assert weights == pytest.approx([logit(0.8), 0], abs=1e-4)
