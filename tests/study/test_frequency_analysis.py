import pytest

from app.study.frequency_analysis import iter_bubble_plots
from tests.support.sample_study import PLAIN_CLASS_STUDY

(PLOT,) = iter_bubble_plots(PLAIN_CLASS_STUDY)


def test_value_pairs_without_cell_are_impossible():
    assert PLOT.x_values == ["1SG", "2SG", "2|3SG"]
    assert set(PLOT.impossible_pairs) == {
        ("1SG", "<b>IMP"),
        ("2|3SG", "<b>IMP"),
        ("2SG", "PST"),
        ("2SG", "FUT"),
    }


def test_inverse_accuracy_yields_negative_correlation_and_outliers():
    assert PLOT.rank_correlation == pytest.approx(-1)
    assert PLOT.rare_accurate_bubbles == [("2SG", "<b>IMP", 0, 1)]
    assert PLOT.frequent_inaccurate_bubbles == [("1SG", "PST", 0.5, 0.2)]
