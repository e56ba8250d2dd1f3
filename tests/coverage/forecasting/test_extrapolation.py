from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.coverage.forecasting.extrapolation import ParadigmSample, fit_projection


@st.composite
def draw_projection(draw, is_drafted=False):
    rates = np.array(draw(st.lists(st.floats(1e-6, 1e3), min_size=1, max_size=80)))
    attested_count = draw(st.integers(0, len(rates)))
    unit_counts = np.array(draw(st.lists(st.integers(1, 500), min_size=1, max_size=8)))
    text_indices = st.lists(st.integers(0, len(unit_counts) - 1), max_size=attested_count)
    unique_cell_counts = np.bincount(np.array(draw(text_indices), int), minlength=len(unit_counts))
    provisional_count = draw(st.integers(0, 20)) if is_drafted else None
    return fit_projection(
        ParadigmSample(3 * attested_count, attested_count, unique_cell_counts, unit_counts),
        rates,
        provisional_count,
    )


SCALE_FACTORS = [1, 1.001, 1.1, 1.5, 2, 4, 10, 100, 1000]


@given(draw_projection() | draw_projection(is_drafted=True))
def test_forecast_starts_at_attested_count_and_is_monotonic(projection):
    estimates = [projection.estimate_cell_count(scale_factor) for scale_factor in SCALE_FACTORS]
    assert estimates[0] == pytest.approx([projection.attested_count] * 3)
    for earlier, later in pairwise(estimates):
        assert all(a <= b + 1e-9 for a, b in zip(earlier, later, strict=True))
        assert later.low <= later.expected <= later.high


@given(draw_projection())
def test_forecast_of_fixed_scheme_is_bounded_by_cell_count(projection):
    assert projection.estimate_cell_count(1e9).high <= projection.cell_count
    assert 0 <= projection.new_cell_probability <= 1


@given(draw_projection(), st.floats(0.1, 0.9))
def test_solve_scale_factor_inverts_forecast(projection, target_fraction):
    scale_factor = projection.solve_scale_factor(target_fraction)
    if 1 < scale_factor < np.inf:
        expected = min(target_fraction * projection.cell_count, projection.cell_count - 0.5)
        assert projection.estimate_cell_count(scale_factor).expected == pytest.approx(expected)
    else:
        assert (
            projection.attested_count == 0
            or projection.attested_count >= target_fraction * projection.cell_count - 0.5
        )


def test_uniform_rates_match_coupon_collector_expectation():
    # 700 draws from 1,000 cells leave e^-0.7 of them empty, and 2,800 draws e^-2.8.
    draws = np.random.default_rng(0).integers(1000, size=(35, 20))
    texts_by_cell = [np.flatnonzero((draws == cell).any(axis=1)) for cell in np.unique(draws)]
    unique_cell_counts = np.bincount(
        [texts[0] for texts in texts_by_cell if len(texts) == 1], minlength=35
    )
    projection = fit_projection(
        ParadigmSample(700, len(texts_by_cell), unique_cell_counts, np.full(35, 20)), np.ones(1000)
    )
    assert projection.estimate_cell_count(4).expected == pytest.approx(
        1000 * (1 - np.exp(-2.8)), rel=0.02
    )
    assert projection.new_cell_probability == pytest.approx(np.exp(-0.7), rel=0.1)


def test_forecast_exceeds_cell_count_only_with_provisional_cells():
    complete_sample = ParadigmSample(40, 10, np.array([2, 1]), np.array([20, 20]))
    assert fit_projection(complete_sample, np.ones(10)).estimate_cell_count(4).expected == 10
    assert (
        fit_projection(complete_sample, np.ones(10), provisional_cell_count=3)
        .estimate_cell_count(4)
        .expected
        > 11
    )
