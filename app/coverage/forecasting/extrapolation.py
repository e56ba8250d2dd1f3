"""Extrapolation of the number of attested cells of one paradigm to a larger corpus.

A cell is attested with probability `1 - exp(-rate * exposure)`. The rates are scaled so that an
exposure of 1 gives the current number of attested cells, and the exposure grows as `scale_factor **
growth_exponent`. Speech is repetitive, so `growth_exponent` is at most 1. It is fitted by leaving
out one text at a time, because a corpus grows by whole texts. The result is Heaps' law, saturating
at the scheme's cell count.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import gammaincinv

from app.coverage.forecasting.cell_rates import RateArray

PRIOR_GROWTH_EXPONENT = 0.88
GROWTH_PRIOR_CELL_COUNT = 50
"""The number of attested cells at which the fitted exponent and its prior have equal weight."""
PRIOR_DISPERSION = 2.0
DISPERSION_PRIOR_TEXT_COUNT = 3
"""The weight of `PRIOR_DISPERSION`, as a number of texts."""
MIN_GROWTH_EXPONENT = 0.05
MAX_GROWTH_EXPONENT = 1.3
"""The search interval of the fit. The exponent is capped at 1 after shrinkage to the prior."""
MAX_LOG_EXPOSURE = 60
DISCOVERY_EXPONENT = 0.6
"""The exponent of Heaps' law for the cells that are doubtful in a draft or missing from it."""
GROWTH_EXPONENT_UNCERTAINTY = 0.03
"""The exponent's margin of error, which widens the intervals at large scale factors."""
DRAFT_RELATIVE_ERROR = 0.5
"""The relative error in the number of new cells if all attested cells are provisional."""
INTERVAL_QUANTILES = (0.1, 0.9)


class IntervalEstimate(NamedTuple):
    """An expected value and its 80% interval."""

    expected: float
    low: float
    high: float

    def to_integers(self) -> tuple[int, int, int]:
        return round(self.expected), round(self.low), round(self.high)


def sum_estimates(estimates: Iterable[IntervalEstimate]) -> IntervalEstimate:
    """Sum `estimates`, treating their errors as fully correlated: classes share the same texts.

    >>> sum_estimates([IntervalEstimate(5, 4, 7), IntervalEstimate(2, 1, 3)]).to_integers()
    (7, 5, 10)
    """
    return IntervalEstimate(*map(float, np.sum([IntervalEstimate(0, 0, 0), *estimates], axis=0)))


class ParadigmSample(NamedTuple):
    """The corpus statistics of one paradigm."""

    token_count: int
    attested_count: int
    unique_cell_counts: NDArray[np.int64]
    """For each text, the number of cells that no other text attests."""
    unit_counts: NDArray[np.int64]
    """The number of units in each text."""


@dataclass(frozen=True, slots=True, eq=False)
class CoverageProjection:
    """The attested cell count of a paradigm as a function of corpus size.

    A `scale_factor` is a corpus size as a multiple of the current size, and is at least 1.
    """

    cell_count: int
    attested_count: int
    token_count: int
    rates: RateArray
    """The rate of each group of cells, on the scale at which the current exposure is 1."""
    group_sizes: NDArray[np.int64]
    """The number of cells that have each of `rates`."""
    growth_exponent: float = PRIOR_GROWTH_EXPONENT
    dispersion: float = PRIOR_DISPERSION
    """The variance of the new cell count between texts, as a multiple of the Poisson variance."""
    provisional_cell_count: int | None = None
    """The attested cells that are doubtful or have a rare value. None unless the scheme is a draft.
    """

    def estimate_cell_count(self, scale_factor: float) -> IntervalEstimate:
        low, high = (self._compute_quantile(scale_factor, level) for level in INTERVAL_QUANTILES)
        expected = self._extrapolate_cell_count(scale_factor**self.growth_exponent - 1)
        return IntervalEstimate(expected, min(low, expected), max(high, expected))

    @property
    def new_cell_probability(self) -> float:
        """The probability that the paradigm's next token, in a new text, attests a new cell."""
        gradient = self._exposure_gradient + (self.provisional_cell_count or 0) * DISCOVERY_EXPONENT
        return min(gradient * self.growth_exponent / max(self.token_count, 1), 1.0)

    def solve_scale_factor(self, target_fraction: float) -> float:
        """Return the scale factor at which `target_fraction` of the cells are attested.

        The target is capped at `cell_count - 0.5`, because full coverage is an asymptote. The
        result is infinite if no cell is attested yet.
        """
        target_count = min(target_fraction * self.cell_count, self.cell_count - 0.5)
        if self.attested_count >= target_count:
            return 1.0
        if not self.attested_count:
            return np.inf
        exposure = _solve_exposure(target_count, self.compute_expected_cells)
        return float(exposure ** (1 / self.growth_exponent))

    def compute_expected_cells(self, exposure: float) -> float:
        """Return the expected attested count at `exposure`, among the scheme's current cells."""
        return float(-np.expm1(-self.rates * exposure) @ self.group_sizes)

    @property
    def _exposure_gradient(self) -> float:
        """The derivative of `compute_expected_cells` at the current exposure."""
        return float(self.rates * np.exp(-self.rates) @ self.group_sizes)

    def _extrapolate_cell_count(self, added_exposure: float) -> float:
        """Return the expected attested count at an exposure of `1 + added_exposure`."""
        provisional_count = self.provisional_cell_count or 0
        discovered_count = provisional_count * ((1 + added_exposure) ** DISCOVERY_EXPONENT - 1)
        new_count = min(
            self.compute_expected_cells(1 + added_exposure) - self.compute_expected_cells(1),
            self.cell_count - self.attested_count,
        )
        return float(self.attested_count + new_count + discovered_count)

    def _compute_quantile(self, scale_factor: float, level: float) -> float:
        """Return the quantile `level` of the attested count.

        The added exposure, not the count, is gamma-distributed, so that no quantile of a fixed
        scheme exceeds `cell_count`.
        """
        exponent = self.growth_exponent + GROWTH_EXPONENT_UNCERTAINTY * np.sign(level - 0.5)
        added_exposure = scale_factor**exponent - 1
        if not added_exposure:
            return self.attested_count
        # Sampling error arises both in the existing texts and in the future ones.
        sampling_variance = (
            self.dispersion / max(self._exposure_gradient, 1) * (1 + 1 / added_exposure)
        )
        provisional_count = self.provisional_cell_count or 0
        provisional_fraction = provisional_count / max(self.attested_count, provisional_count, 1)
        variance = sampling_variance + (DRAFT_RELATIVE_ERROR * provisional_fraction) ** 2
        return self._extrapolate_cell_count(
            added_exposure * variance * float(gammaincinv(1 / variance, level))
        )


def fit_projection(
    sample: ParadigmSample, rates: RateArray, provisional_cell_count: int | None = None
) -> CoverageProjection:
    """Fit a projection to `sample`. `rates` has one entry per cell, on any scale."""
    log_rates, group_sizes = np.unique(np.log(rates).round(1), return_counts=True)
    unscaled = CoverageProjection(
        cell_count=len(rates),
        attested_count=sample.attested_count,
        token_count=sample.token_count,
        rates=np.exp(log_rates),
        group_sizes=group_sizes,
        provisional_cell_count=provisional_cell_count,
    )
    if not 0 < sample.attested_count < len(rates):
        return replace(unscaled, rates=np.zeros(len(group_sizes)))
    exposure = _solve_exposure(sample.attested_count, unscaled.compute_expected_cells)
    calibrated = replace(unscaled, rates=unscaled.rates * exposure)
    has_units = sample.unit_counts > 0
    unit_fractions = sample.unit_counts[has_units] / sample.unit_counts.sum()
    if len(unit_fractions) < 2:
        return calibrated
    unique_cell_count = int(sample.unique_cell_counts.sum())
    fitted_exponent = _fit_growth_exponent(calibrated, unit_fractions, unique_cell_count)
    weight = sample.attested_count / (sample.attested_count + GROWTH_PRIOR_CELL_COUNT)
    growth_exponent = weight * fitted_exponent + (1 - weight) * PRIOR_GROWTH_EXPONENT
    dispersion = _estimate_dispersion(sample.unique_cell_counts[has_units], unit_fractions)
    return replace(calibrated, growth_exponent=min(growth_exponent, 1.0), dispersion=dispersion)


def _solve_exposure(cell_count: float, compute_expected_cells: Callable[[float], float]) -> float:
    def compute_residual(log_exposure: float) -> float:
        return compute_expected_cells(np.exp(log_exposure)) - cell_count

    return float(np.exp(brentq(compute_residual, -MAX_LOG_EXPOSURE, MAX_LOG_EXPOSURE)))


def _fit_growth_exponent(
    projection: CoverageProjection, unit_fractions: RateArray, unique_cell_count: int
) -> float:
    """Return the exponent at which the leave-one-text-out losses sum to `unique_cell_count`."""

    def compute_residual(exponent: float) -> float:
        retained_counts = (
            -np.expm1(-np.outer((1 - unit_fractions) ** exponent, projection.rates))
            @ projection.group_sizes
        )
        return float((projection.attested_count - retained_counts).sum() - unique_cell_count)

    if compute_residual(MIN_GROWTH_EXPONENT) >= 0:
        return MIN_GROWTH_EXPONENT
    if compute_residual(MAX_GROWTH_EXPONENT) <= 0:
        return MAX_GROWTH_EXPONENT
    return float(brentq(compute_residual, MIN_GROWTH_EXPONENT, MAX_GROWTH_EXPONENT))


def _estimate_dispersion(unique_cell_counts: NDArray[np.int64], unit_fractions: RateArray) -> float:
    """Return the Pearson dispersion of `unique_cell_counts`, shrunk toward `PRIOR_DISPERSION`."""
    expected = max(int(unique_cell_counts.sum()), 1) * unit_fractions
    pearson = float(((unique_cell_counts - expected) ** 2).sum() / expected.mean())
    prior = PRIOR_DISPERSION * DISPERSION_PRIOR_TEXT_COUNT
    return max((pearson + prior) / (len(unit_fractions) - 1 + DISPERSION_PRIOR_TEXT_COUNT), 1.0)
