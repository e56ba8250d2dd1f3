"""Computation of a class's cells: the product of its values, with exclusions, joins and parts."""

from collections.abc import Collection, Mapping
from functools import cached_property
from math import prod
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from app.errors import UserError
from app.grammar.glossing.arguments import ArgumentRole, parse_argument
from app.grammar.glossing.display_names import format_long_name
from app.grammar.scheme.cells import Cell, CellSpace, ParadigmAxis, format_cell
from app.grammar.scheme.components import Dimension, ValueJoin, VerbClass
from app.text_format import format_alternatives

MAX_CELL_COUNT = 100_000
MAX_COMBINATION_COUNT = 20 * MAX_CELL_COUNT
"""The limit on the product of values, before joins and exclusions reduce it to cells."""

_NO_CELL_INDEX = -1


class CellTable:
    """A lookup table from each combination of a class's plain values to its cell, if any."""

    def __init__(
        self, name: str, verb_class: VerbClass, dimensions: Mapping[str, Dimension]
    ) -> None:
        self.verb_class = verb_class
        self._axes = tuple(
            _build_axis(dimension_name, dimension, verb_class)
            for dimension_name, dimension in dimensions.items()
            if dimension_name in verb_class.dimensions
        )
        self._shape = tuple(len(axis.values) for axis in self._axes)
        _check_size_limit(MAX_COMBINATION_COUNT, prod(self._shape), name)

        possible_mask = ~self._build_mask(*verb_class.exclude)
        encoded_axes = [self._encode_axis(axis) for axis in self._axes]
        # Combinations share a cell exactly if they get the same mixed-radix code.
        codes = np.zeros(self._shape, np.int64)
        for names, name_indices in encoded_axes:
            codes = np.asarray(codes * len(names) + name_indices)
        _, first_indices, cell_indices = np.unique(
            codes[possible_mask], return_index=True, return_inverse=True
        )
        _check_size_limit(MAX_CELL_COUNT, len(first_indices), name)

        self._cell_indices = np.full(self._shape, _NO_CELL_INDEX)
        self._cell_indices[possible_mask] = cell_indices
        columns = {
            axis.name: names[name_indices[possible_mask][first_indices]]
            for axis, (names, name_indices) in zip(self._axes, encoded_axes, strict=True)
        }
        self._cells = [
            format_cell(
                {dimension: column[row] for dimension, column in columns.items() if column[row]}
            )
            for row in range(len(first_indices))
        ]
        counted_indices = set(self._cell_indices[~self._build_mask(*verb_class.doubtful)].tolist())
        sorted_indices = np.argsort(first_indices).tolist()
        self.space = CellSpace(
            name,
            self._axes,
            cells=tuple(self._cells[index] for index in sorted_indices if index in counted_indices),
            doubtful=tuple(
                self._cells[index] for index in sorted_indices if index not in counted_indices
            ),
        )

    @cached_property
    def doubtful_cells(self) -> frozenset[Cell]:
        return frozenset(self.space.doubtful)

    def list_cells_in(self, region: Mapping[str, Collection[str]]) -> list[Cell]:
        """Return the cells, including doubtful ones, that overlap `region`."""
        indices = set(self._cell_indices[self.build_index(region)].ravel().tolist())
        return [self._cells[index] for index in sorted(indices - {_NO_CELL_INDEX})]

    def list_joins(self) -> list[ValueJoin]:
        """Return the joins of values that the class uses, in ascending order of precedence.

        Of two nested joins, the wider one takes precedence.
        """
        joined_names = {axis.name: axis.joined for axis in self._axes}
        return [
            join
            for join in sorted(self.verb_class.joins, key=lambda join: len(join.values))
            if join.joined_name in joined_names[join.dimension]
        ]

    def build_index(self, region: Mapping[str, Collection[str]]) -> tuple[NDArray[np.intp], ...]:
        """Return the NumPy index of the combinations in `region`."""
        return np.ix_(
            *(
                [
                    index
                    for index, value in enumerate(axis.values)
                    if axis.name not in region or value in region[axis.name]
                ]
                for axis in self._axes
            )
        )

    def _build_mask(self, *regions: Mapping[str, Collection[str]]) -> NDArray[np.bool_]:
        mask = np.zeros(self._shape, bool)
        for region in regions:
            mask[self.build_index(region)] = True
        return mask

    def _encode_axis(self, axis: ParadigmAxis) -> tuple[NDArray[np.object_], NDArray[np.int32]]:
        """Return the value names of `axis`, and each combination's index into those names.

        The names are the plain values, the joined values, and "" for cells that omit `axis`.
        """
        names = [*axis.values, *axis.joined, ""]
        axis_shape = [-1 if other is axis else 1 for other in self._axes]
        value_indices = np.arange(len(axis.values), dtype=np.int32).reshape(axis_shape)
        name_indices = np.broadcast_to(value_indices, self._shape).copy()
        for join in self.list_joins():
            if join.dimension == axis.name:
                region = join.when | {axis.name: join.values}
                name_indices[self.build_index(region)] = names.index(join.joined_name)
        for part in self.verb_class.parts:
            if axis.name not in (*part.when, *part.crossed_with):
                name_indices[self.build_index(part.when)] = names.index("")
        return np.array(names, object), name_indices


def _build_axis(name: str, dimension: Dimension, verb_class: VerbClass) -> ParadigmAxis:
    class_values = set(verb_class.values.get(name, dimension.values))
    values = tuple(value for value in dimension.values if value in class_values)
    joined = {
        join.joined_name: members
        for join in verb_class.joins
        if join.dimension == name
        and (members := tuple(value for value in values if value in join.values))
    }
    long_names = {
        value: dimension.long_names.get(value) or format_long_name(value, dimension.roles)
        for value in values
    }
    for value, members in joined.items():
        default_name = format_alternatives([long_names[member] for member in members])
        long_names[value] = dimension.long_names.get(value) or default_name
    return ParadigmAxis(
        name,
        values,
        joined,
        long_names,
        is_argument=bool(dimension.roles),
        is_gender=_is_gender_dimension(dimension),
        absent=verb_class.absent.get(name, ""),
    )


def _is_gender_dimension(dimension: Dimension) -> bool:
    if not dimension.roles or not set(dimension.roles).isdisjoint(get_args(ArgumentRole)):
        return False
    arguments = list(filter(None, map(parse_argument, dimension.values)))
    return 2 * sum(bool(argument.persons) for argument in arguments) < len(arguments)


def _check_size_limit(limit: int, size: int, class_name: str) -> None:
    if size > limit:
        raise UserError(
            f"The class “{class_name}” would have up to {size:,} cells, "
            f"and the limit is {MAX_CELL_COUNT:,}. "
            "Take a dimension out of it, treat some affixes as derivation or outer material, "
            "or split it into classes that each use fewer values."
        )
