"""The probability that further recording will leave a cell of a verb unattested."""

from collections.abc import Iterable, Mapping
from math import exp

import numpy as np
from numpy.typing import NDArray

from app.coverage.attestation import Paradigm, ParadigmCell, ParadigmKey, Paradigms
from app.coverage.forecasting.cell_rates import CellRateModel
from app.grammar.scheme.cells import Cell, CellSpace


def compute_unseen_probabilities(
    paradigm_cells: Iterable[ParadigmCell],
    spaces: Mapping[str, CellSpace],
    paradigms: Paradigms,
    pooled_paradigms: Mapping[str, Paradigm],
) -> dict[ParadigmCell, float]:
    """Return, for each cell, the probability that doubling the corpus would not attest it.

    A cell's token count is modeled as Poisson, with the rate that `CellRateModel` estimates.
    `spaces` and `pooled_paradigms` are keyed by class name.
    """
    cells_by_class: dict[str, dict[ParadigmKey, list[Cell]]] = {}
    for key, cell in paradigm_cells:
        cells_by_class.setdefault(key.verb_class, {}).setdefault(key, []).append(cell)

    probabilities: dict[ParadigmCell, float] = {}
    for class_name, cells_by_paradigm in cells_by_class.items():
        space = spaces[class_name]
        cell_indices = {cell: index for index, cell in enumerate(space.cells)}
        rate_model = CellRateModel(
            space, _count_tokens_per_cell(pooled_paradigms[class_name], cell_indices)
        )
        for key, cells in cells_by_paradigm.items():
            token_counts = _count_tokens_per_cell(paradigms[key], cell_indices)
            rates = rate_model.estimate_verb_rates(token_counts)
            probabilities |= {(key, cell): exp(-rates[cell_indices[cell]]) for cell in cells}
    return probabilities


def _count_tokens_per_cell(
    paradigm: Paradigm, cell_indices: Mapping[Cell, int]
) -> NDArray[np.int64]:
    token_counts = np.zeros(len(cell_indices), np.int64)
    for cell in paradigm.forms.keys() & cell_indices:
        token_counts[cell_indices[cell]] = sum(form.attested for form in paradigm.forms[cell])
    return token_counts
