"""Matching of a verb's values to exactly one cell of a class."""

from collections.abc import Collection, Mapping
from enum import IntEnum, auto
from typing import NamedTuple

from app.grammar.analysis.models import PlacementFault, ReasonKind
from app.grammar.codes import format_code
from app.grammar.glossing.arguments import VerbArgument, find_matching_values, parse_argument
from app.grammar.scheme.cell_table import CellTable
from app.grammar.scheme.cells import Cell, format_cell, parse_cell, try_parse_cell


class CellMatch(NamedTuple):
    verb_class: str
    cell: Cell
    is_exact: bool = True
    """Whether the class makes every agreement distinction that the gloss makes."""


class MatchStage(IntEnum):
    """The stage at which matching failed. Across classes, the furthest stage is reported."""

    LABELS = auto()
    ARGUMENTS = auto()
    ABSENCE = auto()
    VALUES = auto()
    CELLS = auto()
    MEMBERSHIP = auto()


class MatchFailure(NamedTuple):
    stage: MatchStage
    reason_code: str
    labels: tuple[str, ...] = ()
    fault: PlacementFault | None = None


def match_cell(
    table: CellTable, plain_values: Mapping[str, str], arguments: Mapping[str, VerbArgument]
) -> CellMatch | MatchFailure:
    """Find the single cell of `table` that has `plain_values` and `arguments`.

    Doubtful cells are considered only if no counted cell matches.
    """
    class_name = table.space.name
    axes = {axis.name: axis.values for axis in table.space.axes}
    glossed_values = {
        **plain_values,
        **{
            dimension: argument.without_roles.canonical_label
            for dimension, argument in arguments.items()
        },
    }
    region: dict[str, Collection[str]] = {
        dimension: {value} & set(axes.get(dimension, ()))
        for dimension, value in plain_values.items()
    }
    region |= {
        dimension: find_matching_values(argument, axes.get(dimension, ()))
        for dimension, argument in arguments.items()
    }
    for dimension, values in region.items():
        if not values:
            stage = MatchStage.VALUES if dimension in axes else MatchStage.ARGUMENTS
            fault = PlacementFault("value", class_name, ((dimension, glossed_values[dimension]),))
            reason_code = format_code(
                ReasonKind.UNKNOWN_VALUE, class_name, dimension, glossed_values[dimension]
            )
            return MatchFailure(stage, reason_code, (glossed_values[dimension],), fault)
    region = {dimension: [value] for dimension, value in table.verb_class.absent.items()} | region
    cells = table.list_cells_in(region)
    cells = [cell for cell in cells if cell not in table.doubtful_cells] or cells
    if not cells:
        return _build_exclusion_failure(table, region, glossed_values)
    missing_dimensions = [dimension for dimension in axes if dimension not in region]
    parsed_cells = [parse_cell(cell) for cell in cells]
    if failure := _check_ambiguity(table, parsed_cells, glossed_values, missing_dimensions):
        return failure
    is_exact = all(
        _is_exact_match(argument, region[dimension]) for dimension, argument in arguments.items()
    )
    return CellMatch(class_name, cells[0], is_exact)


def match_manual_cell(
    table: CellTable | None, class_name: str, cell: Cell
) -> CellMatch | MatchFailure:
    """Find the user-assigned `cell` in `table`, following joins and dimensions added since.

    `table` is None if the class `class_name` no longer exists. A malformed `cell` is a failure.
    """
    values = try_parse_cell(cell, allow_empty_pairs=True)
    if table and values is not None:
        region = {
            axis.name: axis.expand_value(values[axis.name])
            for axis in table.space.axes
            if axis.name in values
        }
        cells = table.list_cells_in(region)
        if cell in cells:
            return CellMatch(class_name, cell)
        cells = [
            candidate
            for candidate in cells
            if table.space.strip_added_defaults(candidate, cell).keys() == values.keys()
        ]
        if len(cells) == 1:
            return CellMatch(class_name, cells[0])
    return MatchFailure(MatchStage.CELLS, format_code(ReasonKind.REMOVED_CELL, class_name, cell))


def _is_exact_match(argument: VerbArgument, values: Collection[str]) -> bool:
    return any(
        argument.without_roles.is_superset_of(parse_argument(value) or argument) for value in values
    )


def _build_exclusion_failure(
    table: CellTable, region: Mapping[str, Collection[str]], glossed_values: Mapping[str, str]
) -> MatchFailure:
    """Build a failure that names only the excluded dimensions, so that similar tokens share it."""
    matching_exclusions = [
        exclusion
        for exclusion in table.verb_class.exclude
        if all(
            set(values) & set(region.get(dimension, values))
            for dimension, values in exclusion.items()
        )
    ]
    excluded_values = {
        dimension: value
        for dimension, value in glossed_values.items()
        if any(dimension in exclusion for exclusion in matching_exclusions)
    }
    pairs = (f"{dimension}={value}" for dimension, value in excluded_values.items())
    reason_code = format_code(ReasonKind.EXCLUDED_CELL, table.space.name, *pairs)
    fault = PlacementFault("excluded", table.space.name, tuple(glossed_values.items()))
    return MatchFailure(MatchStage.CELLS, reason_code, tuple(excluded_values.values()), fault)


def _check_ambiguity(
    table: CellTable,
    cells: list[Mapping[str, str]],
    glossed_values: Mapping[str, str],
    missing_dimensions: list[str],
) -> MatchFailure | None:
    """Return a failure, unless `cells` is one cell with every dimension in `glossed_values`."""
    class_name, verb_class = table.space.name, table.verb_class
    for dimension in missing_dimensions:
        if any(dimension in cell for cell in cells):
            fault = PlacementFault("absence", class_name, ((dimension, ""),))
            return MatchFailure(
                MatchStage.ABSENCE, format_code(ReasonKind.MISSING_VALUE, dimension), fault=fault
            )
    # Name the values (usually of TAM) that joins and parts depend on, since a fix applies there.
    condition_dimensions = {dimension for join in verb_class.joins for dimension in join.when}
    condition_dimensions |= {dimension for part in verb_class.parts for dimension in part.when}
    context = [
        class_name,
        *(
            value
            for dimension, value in glossed_values.items()
            if dimension in condition_dimensions
        ),
    ]
    for dimension, value in glossed_values.items():
        values = [cell[dimension] for cell in cells if dimension in cell]
        if not values:
            reason_code = format_code(ReasonKind.UNUSED_DIMENSION, dimension, *context)
            return MatchFailure(MatchStage.CELLS, reason_code, (value,))
        if len(set(values)) > 1:
            alternatives = ";".join(dict.fromkeys(values))
            reason_code = format_code(
                ReasonKind.AMBIGUOUS_VALUE, dimension, value, alternatives, *context
            )
            options = tuple((dimension, option) for option in dict.fromkeys(values))
            fault = PlacementFault("vague", class_name, options, tuple(map(format_cell, cells)))
            return MatchFailure(MatchStage.CELLS, reason_code, (value,), fault)
    if len(cells) != 1:
        return MatchFailure(MatchStage.CELLS, format_code(ReasonKind.AMBIGUOUS_CELL))
    return None
