"""Compares a class's tokens with those expected if its dimensions were independent.

The model is quasi-independence: it has each value's observed frequency, and only the cells that
the class counts. So exclusions, joins and non-finite parts do not appear as dependence.
"""

from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.grammar.scheme.cells import Cell, CellSpace, parse_cell

FITTING_ITERATION_COUNT = 20
MIN_PREDICTABLE_ENTROPY = 0.3
"""In nats. A dimension with less is nearly constant (10 to 1), so there is little to predict."""

type FloatArray = NDArray[np.float64]


class DimensionDependence(NamedTuple):
    strength: float
    """The fraction of the entropy of `dimension` that `predictor` removes: Theil's U."""
    dimension: str
    predictor: str


class IndependenceModel:
    """Fitted by iterative proportional fitting. `cell_counts` must have a token in `space`."""

    def __init__(self, space: CellSpace, cell_counts: Mapping[Cell, int]) -> None:
        self._observed = np.array([cell_counts.get(cell, 0) for cell in space.cells], np.float64)
        self.token_count = int(self._observed.sum())
        self.attested_count = int(np.count_nonzero(self._observed))
        self._value_ids = {
            axis.name: np.unique(
                [parse_cell(cell).get(axis.name, "") for cell in space.cells], return_inverse=True
            )[1]
            for axis in space.axes
        }
        self._probabilities = np.full(len(space.cells), 1 / len(space.cells))
        for _ in range(FITTING_ITERATION_COUNT):
            for value_ids in self._value_ids.values():
                observed = np.bincount(value_ids, self._observed) / self.token_count
                fitted = np.bincount(value_ids, self._probabilities)
                self._probabilities *= (observed / np.where(fitted, fitted, 1))[value_ids]

    def estimate_attested_count(self, token_count: int) -> float:
        """Return the number of distinct cells that `token_count` tokens are expected to attest."""
        return float((1 - (1 - self._probabilities) ** token_count).sum())

    def find_strongest_dependence(self) -> DimensionDependence | None:
        """Return the best-predicted dimension, or None if no dimension is left to predict."""
        dependences = []
        for dimension, predictor in permutations(self._value_ids, 2):
            expected = self._sum_by_value_pair(self._probabilities, dimension, predictor)
            entropy = _compute_conditional_entropy(expected)
            if entropy >= MIN_PREDICTABLE_ENTROPY:
                observed = self._sum_by_value_pair(self._observed, dimension, predictor)
                # Sparse counts have a low entropy by chance, which Akaike's penalty offsets.
                penalty = _count_interactions(expected) / self.token_count
                strength = 1 - (_compute_conditional_entropy(observed) + penalty) / entropy
                dependences.append(DimensionDependence(strength, dimension, predictor))
        return max(dependences, default=None)

    def _sum_by_value_pair(self, weights: FloatArray, rows: str, columns: str) -> FloatArray:
        row_ids, column_ids = self._value_ids[rows], self._value_ids[columns]
        table = np.zeros((row_ids.max() + 1, column_ids.max() + 1))
        np.add.at(table, (row_ids, column_ids), weights)
        return table


def _compute_conditional_entropy(table: FloatArray) -> float:
    """Return the entropy of the rows of `table` given its columns, in nats."""
    rows, columns = table.nonzero()
    weights = table[rows, columns]
    return float(-(weights * np.log(weights / table.sum(axis=0)[columns])).sum() / table.sum())


def _count_interactions(table: FloatArray) -> int:
    """Return the number of parameters that a saturated model of `table` adds to independence."""
    marginal_count = table.any(axis=0).sum() + table.any(axis=1).sum() - 1
    return max(int(np.count_nonzero(table) - marginal_count), 0)
