"""Layout of a class's cells in panes of rows and columns, as in a reference grammar.

Each pane has its own headings. If a tense never distinguishes 2SG from 3SG, its pane has the single
row `2|3SG`. If the syncretism holds in only some columns, their cells span two rows.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import product

from app.grammar.scheme.cells import (
    Cell,
    CellSpace,
    ParadigmAxis,
    list_participant_axes,
    parse_cell,
)

UNMARKED_HEADING = ""
"""The heading of cells that lack a dimension, such as person for an infinitive."""

GridHeading = tuple[str, ...]
"""One value for each dimension at an `AxisPosition`."""


class AxisPosition(StrEnum):
    ROWS = "rows"
    COLUMNS = "columns"
    PANES = "panes"
    COLLAPSED = "collapsed"


GridLayout = Mapping[str, AxisPosition]
"""The position of each dimension, keyed by its name."""


@dataclass(frozen=True, slots=True)
class GridSlot:
    """One table cell, which may span several rows and columns."""

    cells: tuple[Cell, ...]
    """Empty for an impossible combination. There are several if a dimension is collapsed."""
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1


@dataclass(frozen=True, slots=True)
class GridPane:
    heading: GridHeading
    rows: Sequence[GridHeading]
    columns: Sequence[GridHeading]
    slots: Sequence[Sequence[GridSlot]]
    """The slots that start in each row. As in an HTML table, spanned positions are omitted."""


@dataclass(frozen=True, slots=True)
class ParadigmGrid:
    axes: Mapping[AxisPosition, Sequence[ParadigmAxis]]
    panes: Sequence[GridPane]


def build_default_layout(space: CellSpace) -> dict[str, AxisPosition]:
    """Choose the row and column dimensions of `space`. Every other dimension goes to panes.

    They are actor and undergoer if `space` has both, and otherwise the largest other dimension and
    the participant.
    """
    arguments = [axis.name for axis in list_participant_axes(space.axes)]
    axes_by_size = sorted(space.axes, key=lambda axis: -len(axis.values))
    other_axes = [axis.name for axis in axes_by_size if axis.name not in arguments]
    prioritized_axes = (
        arguments if len(arguments) > 1 else other_axes[:1] + arguments + other_axes[1:]
    )
    layout = dict.fromkeys((axis.name for axis in space.axes), AxisPosition.PANES)
    return layout | dict(
        zip(prioritized_axes, (AxisPosition.ROWS, AxisPosition.COLUMNS), strict=False)
    )


def group_cells_by_pane(
    space: CellSpace, layout: GridLayout, cells: Collection[Cell]
) -> dict[GridHeading, list[Cell]]:
    """Group `cells` by pane in display order, so that a caller can build only the visible panes."""
    headings, heading_indices = _compute_headings(
        _group_axes_by_position(space, layout)[AxisPosition.PANES], cells
    )
    panes: dict[GridHeading, list[Cell]] = {heading: [] for heading in headings}
    for cell in cells:
        for index in heading_indices[cell]:
            panes[headings[index]].append(cell)
    return panes


def build_grid(
    space: CellSpace, layout: GridLayout, panes: Mapping[GridHeading, Sequence[Cell]]
) -> ParadigmGrid:
    axes = _group_axes_by_position(space, layout)
    return ParadigmGrid(
        axes, [_build_pane(heading, cells, axes) for heading, cells in panes.items()]
    )


def _group_axes_by_position(
    space: CellSpace, layout: GridLayout
) -> dict[AxisPosition, Sequence[ParadigmAxis]]:
    return {
        position: [axis for axis in space.axes if layout[axis.name] is position]
        for position in AxisPosition
    }


def _build_pane(
    heading: GridHeading, cells: Sequence[Cell], axes: Mapping[AxisPosition, Sequence[ParadigmAxis]]
) -> GridPane:
    rows, row_indices = _compute_headings(axes[AxisPosition.ROWS], cells)
    columns, column_indices = _compute_headings(axes[AxisPosition.COLUMNS], cells)
    cell_matrix: list[list[tuple[Cell, ...]]] = [[()] * len(columns) for _ in rows]
    for cell in cells:
        for row, column in product(row_indices[cell], column_indices[cell]):
            cell_matrix[row][column] += (cell,)
    return GridPane(heading, rows, columns, _merge_adjacent_slots(cell_matrix))


def _compute_headings(
    axes: Sequence[ParadigmAxis], cells: Collection[Cell]
) -> tuple[list[GridHeading], dict[Cell, list[int]]]:
    """Return the sorted headings that `cells` use on `axes`, and each cell's heading indices."""
    names = [axis.name for axis in axes]
    values_by_cell = {
        cell: tuple([parse_cell(cell).get(name, UNMARKED_HEADING) for name in names])
        for cell in cells
    }
    combinations = set(values_by_cell.values())
    partitions = [
        _partition_axis_values(axis, {values[index] for values in combinations})
        for index, axis in enumerate(axes)
    ]
    headings_by_combination = {
        values: list(
            product(*(blocks[value] for blocks, value in zip(partitions, values, strict=True)))
        )
        for values in combinations
    }
    sorted_headings = sorted(
        {heading for headings in headings_by_combination.values() for heading in headings}
    )
    index_by_heading = {heading: index for index, heading in enumerate(sorted_headings)}
    indices_by_combination = {
        values: [index_by_heading[heading] for heading in headings]
        for values, headings in headings_by_combination.items()
    }
    heading_labels = [tuple(name for _, name in heading) for heading in sorted_headings]
    return heading_labels, {
        cell: indices_by_combination[values] for cell, values in values_by_cell.items()
    }


def _partition_axis_values(
    axis: ParadigmAxis, used_values: Collection[str]
) -> dict[str, list[tuple[tuple[int, ...], str]]]:
    """Map each of `used_values` to the (sort key, heading) pairs that it covers.

    Atomic values that no cell distinguishes share a heading, and the keys make the members of a
    joined value adjacent.
    """
    rank = {value: index for index, value in enumerate((*axis.values, UNMARKED_HEADING))}
    values_by_width = sorted(used_values, key=lambda value: (-len(axis.expand_value(value)), value))
    containers_by_atom: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for value in values_by_width:
        for atom in axis.expand_value(value):
            containers_by_atom[atom] += (value,)
    atoms_by_containers = defaultdict(list)
    for atom in rank:
        if containers := containers_by_atom.get(atom):
            atoms_by_containers[containers].append(atom)
    blocks = defaultdict(list)
    for containers, atoms in atoms_by_containers.items():
        key = (*(rank[axis.expand_value(value)[0]] for value in containers), rank[atoms[0]])
        is_complete = len(axis.expand_value(containers[-1])) == len(atoms)
        for value in containers:
            blocks[value].append((key, containers[-1] if is_complete else "|".join(atoms)))
    return blocks


def _merge_adjacent_slots(
    cell_matrix: Sequence[Sequence[tuple[Cell, ...]]],
) -> list[list[GridSlot]]:
    """Merge adjacent positions of `cell_matrix` that hold the same cells into rectangular slots."""
    covered: set[tuple[int, int]] = set()
    slots: list[list[GridSlot]] = [[] for _ in cell_matrix]
    for row, row_cells in enumerate(cell_matrix):
        for column, cells in enumerate(row_cells):
            if (row, column) in covered:
                continue
            end_column, end_row = column + 1, row + 1
            while (
                cells
                and end_column < len(row_cells)
                and row_cells[end_column] == cells
                and (row, end_column) not in covered
            ):
                end_column += 1
            while (
                cells
                and end_row < len(cell_matrix)
                and cell_matrix[end_row][column:end_column] == row_cells[column:end_column]
            ):
                end_row += 1
            slot = GridSlot(cells, row, column, end_row - row, end_column - column)
            slots[row].append(slot)
            if slot.row_span * slot.column_span > 1:
                covered.update(product(range(row, end_row), range(column, end_column)))
    return slots
