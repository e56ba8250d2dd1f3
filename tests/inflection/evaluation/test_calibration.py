from random import Random
from statistics import fmean

import pytest

from app.inflection.evaluation.calibration import (
    ModelCalibration,
    compute_calibration_error,
    compute_reliability_bins,
    estimate_coverage,
    fit_calibration,
    predict_calibrated,
)
from app.inflection.registry import train_model
from tests.support.inflection_examples import build_toy_examples


@pytest.fixture(scope="module")
def noisy_calibration():
    """Examples whose last character is random, and the calibration fitted to them."""
    rng = Random(0)
    examples = [
        example._replace(form=example.form + rng.choice("aeiouy"))
        for example in build_toy_examples()
    ]
    return examples, fit_calibration(examples)


def test_too_few_examples_return_no_calibration():
    assert fit_calibration(build_toy_examples()[:10]) is None


def test_calibration_counts_each_form_once_and_round_trips_json(noisy_calibration):
    examples, calibration = noisy_calibration
    assert not calibration.by_text
    assert sum(split.total for split in calibration.splits) == len(examples)
    assert sum(reliability_bin.total for reliability_bin in calibration.bins) == len(examples)
    assert set(calibration.new_verbs) == {"plain"}
    assert ModelCalibration.model_validate_json(calibration.model_dump_json()) == calibration


def test_unpredictable_forms_get_chance_level_probability(noisy_calibration):
    examples, calibration = noisy_calibration
    queries = [example.query for example in build_toy_examples(["dur", "nek", "sol"])]
    predictions = predict_calibrated(train_model(examples), examples, calibration, queries)
    assert fmean(best.probability for best, *_ in predictions) == pytest.approx(1 / 6, abs=0.15)
    for probabilities in (
        [prediction.probability for prediction in ranked] for ranked in predictions
    ):
        assert probabilities == sorted(probabilities, reverse=True)
        assert sum(probabilities) <= 1


def test_calibration_narrows_coverage_interval(noisy_calibration):
    calibrated, uncalibrated = (
        estimate_coverage(20, [0.5] * 80, calibration)
        for calibration in (noisy_calibration[1], None)
    )
    assert calibrated.fraction == uncalibrated.fraction == pytest.approx(0.6)
    assert 0.2 <= uncalibrated.low < calibrated.low < 0.6 < calibrated.high < uncalibrated.high <= 1


def test_fully_known_paradigm_has_zero_width_interval():
    assert estimate_coverage(12, [], None) == (1, 1, 1)


def test_calibration_error_weights_bins_by_size():
    bins = compute_reliability_bins([0.9, 0.9, 0.9, 0.1], [True, True, False, False])
    assert compute_calibration_error(bins) == pytest.approx((0.7 + 0.1) / 4)
