"""The observed and projected growth of a class's coverage."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from app.coverage.attestation import ParadigmKey, find_first_attestations
from app.coverage.forecasting.extrapolation import CoverageProjection
from app.coverage.forecasting.forecaster import CoverageForecaster
from app.coverage.tokens import TokenTable
from app.grammar.scheme.cells import Cell, CellSpace, parse_cell

PossibleCellsGetter = Callable[[ParadigmKey], Sequence[Cell]]
"""Returns the cells that count toward the coverage of one paradigm."""


@dataclass(frozen=True, slots=True)
class GrowthCurve:
    """The coverage of `lexeme` by corpus size, or of a class's pooled cells if it is None."""

    lexeme: str | None
    first_units: Mapping[Cell, int]
    projection: CoverageProjection


@dataclass(frozen=True, slots=True)
class ClassGrowth:
    space: CellSpace
    pooled: GrowthCurve
    verb: GrowthCurve | None
    """None if the class has no tokens and no lexeme was requested."""
    discovery_curve: Mapping[int, int]
    """Empty unless the scheme is a draft."""

    @property
    def is_growing(self) -> bool:
        """Whether the class is part of a draft and is still gaining values."""
        return bool(self.pooled.projection.provisional_cell_count)


def compute_class_growth(
    speech_tokens: TokenTable,
    space: CellSpace,
    is_drafted: bool,
    get_possible_cells: PossibleCellsGetter,
    lexeme: str | None = None,
) -> ClassGrowth:
    """Compute the curves of the pooled cells and of `lexeme`, by default the most frequent verb."""
    forecaster = CoverageForecaster(speech_tokens, space, is_drafted)

    pooled = GrowthCurve(
        None, find_first_attestations(speech_tokens, space), forecaster.project_coverage()
    )
    verb = None
    if selected_lexeme := lexeme or next(iter(forecaster.lexemes_by_frequency), None):
        excluded_cells = set(space.cells).difference(
            get_possible_cells(ParadigmKey(selected_lexeme, space.name))
        )
        first_units = find_first_attestations(speech_tokens, space, [selected_lexeme])
        is_only_verb = forecaster.lexemes_by_frequency == [selected_lexeme] and not excluded_cells
        projection = (
            pooled.projection
            if is_only_verb
            else forecaster.project_coverage(selected_lexeme, excluded_cells)
        )
        verb = GrowthCurve(selected_lexeme, first_units, projection)
    discovery_curve = compute_discovery_curve(space, pooled.first_units) if is_drafted else {}
    return ClassGrowth(space, pooled, verb, discovery_curve)


def compute_discovery_curve(space: CellSpace, first_units: Mapping[Cell, int]) -> dict[int, int]:
    """Return the size of the design space at each unit that enlarges it.

    A cell enters the design space when each of its values has been attested in any cell of the
    class. This is the heuristic coverage of Muradoglu, Suominen and Evans (2023).

    >>> space = CellSpace("verb", (), ("a=1;t=PST", "a=1;t=FUT", "a=2;t=PST", "a=2;t=FUT"))
    >>> compute_discovery_curve(space, {"a=1;t=PST": 3, "a=2;t=FUT": 8})
    {3: 1, 8: 4}
    """
    first_unit_by_value: dict[tuple[str, str], int] = {}
    for cell, unit in first_units.items():
        for value in parse_cell(cell).items():
            first_unit_by_value.setdefault(value, unit)
    parsed_cells = (parse_cell(cell).items() for cell in space.cells)
    discovery_units = [
        max(map(first_unit_by_value.__getitem__, pairs), default=1)
        for pairs in parsed_cells
        if pairs <= first_unit_by_value.keys()
    ]
    units, cell_counts = np.unique(np.array(discovery_units, int), return_counts=True)
    return dict(zip(units.tolist(), cell_counts.cumsum().tolist(), strict=True))
