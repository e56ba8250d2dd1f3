import pytest

from app.study.linear_extrapolation import estimate_data_requirements, extrapolate_full_coverage
from tests.support.sample_study import STUDY


def test_requirements_extrapolate_both_curves_to_full_coverage():
    # Corpus: 3 more cells at 2,000 units each. Model: 2,000 + 100 dev forms, each 10 units or 40
    # words.
    all_classes, plain = estimate_data_requirements(STUDY)
    assert plain == ("plain", 11_000, 44_000, 2000, 21_000, 84_000)
    assert all_classes[1:] == plain[1:]


@pytest.mark.parametrize(
    ("coverage", "units"), [([0.5, 0.4, 0.5], None), ([0.5, 1, 1], 20), ([0.5, 0.75, 0.75], 40)]
)
def test_extrapolation_handles_flat_complete_and_saturated_curves(coverage, units):
    assert extrapolate_full_coverage([10, 20, 30], coverage) == units
