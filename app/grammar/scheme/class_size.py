"""Decomposition of a class's cell count into the product of its values and a list of reductions."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from math import prod

import numpy as np

from app.grammar.scheme.cell_table import CellTable
from app.grammar.scheme.components import PartialParadigm, Region, ValueJoin
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.region_phrases import RegionPhraser


class ReductionKind(StrEnum):
    """In the order in which reductions are applied."""

    PART = "part"
    JOIN = "join"
    EXCLUSION = "exclusion"
    DOUBT = "doubt"


@dataclass(frozen=True, slots=True)
class SizeReduction:
    """The effect of one part, join, exclusion or doubtful region on the cell count of its class."""

    kind: ReductionKind
    reason: str
    cells: int
    """The cells that it removes from those that earlier reductions leave.

    It is negative if a join depends on a dimension that a part omits, and so splits a cell.
    """
    remaining: int
    definition: PartialParadigm | ValueJoin | Region


def list_size_reductions(scheme: Scheme, class_name: str) -> list[SizeReduction]:
    """Return the reductions from the product of the values of `class_name` to its cell count.

    One that changes nothing, because earlier ones cover all of its cells, is omitted.
    """
    table = scheme.cell_tables[class_name]
    remaining = prod(len(axis.values) for axis in table.space.axes)
    reductions = []
    for kind, reason, count, definition in _iter_steps(
        table, RegionPhraser(table.space.axes, scheme.dimensions)
    ):
        if count:
            remaining -= count
            reductions.append(SizeReduction(kind, reason, count, remaining, definition))
    return reductions


def _iter_steps(
    table: CellTable, phraser: RegionPhraser
) -> Iterator[tuple[ReductionKind, str, int, PartialParadigm | ValueJoin | Region]]:
    verb_class, partition = table.verb_class, _CellPartition(table)
    for part in verb_class.parts:
        omitted_names = [
            axis.name
            for axis in table.space.axes
            if axis.name not in (*part.when, *part.crossed_with)
        ]
        if omitted_names:
            count = partition.assign_values(part.when, dict.fromkeys(omitted_names, ""))
            yield ReductionKind.PART, phraser.describe_part(part.when, omitted_names), count, part
    for join in table.list_joins():
        region = join.when | {join.dimension: join.values}
        count = partition.assign_values(region, {join.dimension: join.joined_name})
        if count:
            yield ReductionKind.JOIN, phraser.describe_join(join), count, join
    regions = (*verb_class.exclude, *verb_class.doubtful)
    for index, count in partition.count_covered_cells(regions).items():
        forms = phraser.describe_region(regions[index])
        if index < len(verb_class.exclude):
            yield ReductionKind.EXCLUSION, f"No form has {forms}.", count, regions[index]
        else:
            yield ReductionKind.DOUBT, f"Perhaps no form has {forms}.", count, regions[index]


class _CellPartition:
    """The combinations of a class's plain values. Equal mixed-radix codes share a cell."""

    def __init__(self, table: CellTable) -> None:
        self._table = table
        axes = table.space.axes
        # Digit 0 denotes an omitted dimension.
        self._names = {axis.name: ["", *axis.values, *axis.joined] for axis in axes}
        self._strides = {
            axis.name: prod(len(self._names[other.name]) for other in axes[index + 1 :])
            for index, axis in enumerate(axes)
        }
        self._codes = np.zeros([len(axis.values) for axis in axes], np.int64)
        for stride, indices in zip(self._strides.values(), table.build_index({}), strict=True):
            self._codes += stride * (indices + 1)
        self._cell_sizes = Counter[int](self._codes.ravel().tolist())
        """The number of combinations with each code."""

    def assign_values(self, region: Region, values: Mapping[str, str]) -> int:
        """Set `values` in `region`, except where omitted. Return the decrease in the cell count."""
        index = self._table.build_index(region)
        old_codes = new_codes = self._codes[index]
        for dimension, value in values.items():
            names, stride = self._names[dimension], self._strides[dimension]
            digits, new_digit = new_codes // stride % len(names), names.index(value)
            new_codes = new_codes + np.where(digits, new_digit - digits, 0) * stride
        self._codes[index] = new_codes
        changed_mask = old_codes != new_codes
        previous_count = len(self._cell_sizes)
        self._cell_sizes.update(new_codes[changed_mask].tolist())
        for code in old_codes[changed_mask].tolist():
            self._cell_sizes[code] -= 1
            if not self._cell_sizes[code]:
                del self._cell_sizes[code]
        return previous_count - len(self._cell_sizes)

    def count_covered_cells(self, regions: tuple[Region, ...]) -> dict[int, int]:
        """Count, by index into `regions`, the cells whose last uncovered combination it covers."""
        first_indices = np.full(self._codes.shape, len(regions))
        for index, region in reversed(list(enumerate(regions))):
            first_indices[self._table.build_index(region)] = index
        cell_codes, cell_indices = np.unique(self._codes.ravel(), return_inverse=True)
        last_indices = np.zeros(len(cell_codes), np.int64)
        np.maximum.at(last_indices, cell_indices, first_indices.ravel())
        counts = np.bincount(last_indices)[: len(regions)].tolist()
        return {index: count for index, count in enumerate(counts) if count}
