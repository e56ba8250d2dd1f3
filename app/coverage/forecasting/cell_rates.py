"""Estimates of how frequent each cell of a class is, including unattested cells."""

import numpy as np
from numpy.typing import NDArray

from app.grammar.scheme.cells import CellSpace, parse_cell

RateArray = NDArray[np.float64]

PRIOR_TOKEN_COUNT = 2.0
"""A pseudocount added to each value's observed and expected counts, so that no rate is 0."""
ITERATION_COUNT = 5
RARE_VALUE_THRESHOLD = 3


class CellRateModel:
    """A log-linear model in which a cell's rate is the product of a factor for each of its values.

    For example, a rare tense in a rare person is very rare.
    """

    def __init__(self, space: CellSpace, token_counts: NDArray[np.int64]) -> None:
        """Fit the model to `token_counts`, the count over all verbs for each of `space.cells`."""
        parsed_cells = [parse_cell(cell) for cell in space.cells]
        self._value_codes = [
            np.unique([cell.get(axis.name, "") for cell in parsed_cells], return_inverse=True)[1]
            for axis in space.axes
        ]
        self._token_counts = token_counts
        self.pooled_rates = self._fit_rates(np.ones(len(token_counts)), token_counts)

    @property
    def rare_value_mask(self) -> NDArray[np.bool_]:
        """Whether each cell has a value with fewer than `RARE_VALUE_THRESHOLD` tokens.

        Such values indicate that others are still unobserved.
        """
        mask = np.zeros(len(self._token_counts), bool)
        for codes in self._value_codes:
            mask |= np.bincount(codes, self._token_counts)[codes] < RARE_VALUE_THRESHOLD
        return mask

    def estimate_verb_rates(self, token_counts: NDArray[np.int64]) -> RateArray:
        """Return the cell rates of the verb with `token_counts`, using the class's as a prior."""
        smoothed_rates = self.pooled_rates * (self._token_counts + 1) / (self.pooled_rates + 1)
        return self._fit_rates(smoothed_rates, token_counts)

    def _fit_rates(self, initial_rates: RateArray, token_counts: NDArray[np.int64]) -> RateArray:
        """Scale `initial_rates` to the count of each value by iterative proportional fitting."""
        rates = (
            initial_rates * max(int(token_counts.sum()), 1) / max(float(initial_rates.sum()), 1e-9)
        )
        factors = [np.ones(len(token_counts)) for _ in self._value_codes]
        for _ in range(ITERATION_COUNT):
            for codes, factor in zip(self._value_codes, factors, strict=True):
                rates /= factor
                observed, expected = np.bincount(codes, token_counts), np.bincount(codes, rates)
                factor[:] = ((observed + PRIOR_TOKEN_COUNT) / (expected + PRIOR_TOKEN_COUNT))[codes]
                rates *= factor
        return np.asarray(rates, float)
