"""Migration of regions, cells and schemes after classes, dimensions or values are renamed."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from app.grammar.aggregation import remove_duplicates
from app.grammar.scheme.cells import Cell, format_cell, try_parse_cell
from app.grammar.scheme.components import (
    Dimension,
    FrozenModel,
    PartialParadigm,
    Region,
    ValueJoin,
    VerbClass,
)
from app.grammar.scheme.models import Scheme, get_class_values


class DimensionRenameMap(FrozenModel):
    """The new name and values of one dimension. Unlisted values are unchanged; `()` deletes one."""

    name: str
    values: dict[str, tuple[str, ...]] = Field(default_factory=dict)

    def map_values(self, values: Iterable[str]) -> tuple[str, ...]:
        return remove_duplicates(
            new_value for value in values for new_value in self.values.get(value, (value,))
        )


class SchemeRenameMap(FrozenModel):
    """The renames that one operation makes, keyed by old class and dimension names.

    >>> tam_map = DimensionRenameMap(name="tense", values={"PST": ["PAST"]})
    >>> SchemeRenameMap(dimensions={"tam": tam_map}).map_cell("tam=PST")
    'tense=PAST'
    """

    classes: dict[str, str] = Field(default_factory=dict)
    dimensions: dict[str, DimensionRenameMap] = Field(default_factory=dict)

    def map_class_name(self, name: str) -> str:
        return self.classes.get(name, name)

    def get_dimension_map(self, dimension: str) -> DimensionRenameMap:
        return self.dimensions.get(dimension) or DimensionRenameMap(name=dimension)

    def map_region(self, region: Region, domain: Region | None = None) -> Region | None:
        """Return `region` under the new names, or None if it becomes empty.

        `domain` has all old values of each dimension. If it is given, a merged value is retained
        only if `region` contained all of its sources. Merging a doubtful typo into a common value
        therefore does not make that value doubtful.
        """
        mapped_region: Region = {}
        for name, values in region.items():
            dimension_map = self.get_dimension_map(name)
            excluded_values = dimension_map.map_values(
                set((domain or {}).get(name, ())) - set(values)
            )
            mapped_values = tuple(
                value for value in dimension_map.map_values(values) if value not in excluded_values
            )
            # Two dimensions that map to one name are intersected.
            allowed_values = mapped_region.get(dimension_map.name, mapped_values)
            mapped_region[dimension_map.name] = tuple(
                value for value in mapped_values if value in allowed_values
            )
        return mapped_region if all(mapped_region.values()) else None

    def map_cell(self, cell: Cell) -> Cell:
        """Return `cell` renamed, or unchanged if it is malformed or has no unique successor."""
        cell_values = try_parse_cell(cell)
        if cell_values is None:
            return cell
        region = self.map_region({name: (value,) for name, value in cell_values.items()})
        if region is None or any(len(values) > 1 for values in region.values()):
            return cell
        return format_cell({name: values[0] for name, values in region.items()})


def migrate_class(
    verb_class: VerbClass, class_values: Region, rename_map: SchemeRenameMap
) -> dict[str, Any]:
    """Return the fields of `verb_class` under `rename_map`, without references to deleted names."""

    def map_dimensions(region: Region) -> Region:
        parts = (rename_map.map_region({name: values}) or {} for name, values in region.items())
        return {name: values for part in parts for name, values in part.items()}

    def map_regions(source_regions: Iterable[Region]) -> list[Region]:
        return [
            mapped_region
            for region in source_regions
            if (mapped_region := rename_map.map_region(region, class_values))
        ]

    absent = map_dimensions({name: (value,) for name, value in verb_class.absent.items()})
    return dict(verb_class) | {
        "dimensions": tuple(map_dimensions(class_values)),
        "values": map_dimensions(verb_class.values),
        "absent": {name: values[0] for name, values in absent.items()},
        "joins": list(_migrate_joins(verb_class.joins, rename_map)),
        "parts": [
            PartialParadigm(
                when=when,
                crossed_with=tuple(
                    map_dimensions({name: class_values[name] for name in part.crossed_with})
                ),
            )
            for part in verb_class.parts
            for when in map_regions([part.when])
        ],
        "exclude": map_regions(verb_class.exclude),
        "doubtful": map_regions(verb_class.doubtful),
    }


def _migrate_joins(joins: Iterable[ValueJoin], rename_map: SchemeRenameMap) -> Iterator[ValueJoin]:
    for join in joins:
        dimension_map = rename_map.get_dimension_map(join.dimension)
        when = rename_map.map_region(join.when)
        values = dimension_map.map_values(join.values)
        if when is not None and len(values) > 1:
            yield ValueJoin(dimension=dimension_map.name, values=values, name=join.name, when=when)


def migrate_scheme(
    scheme: Scheme, dimensions: dict[str, Dimension], rename_map: SchemeRenameMap
) -> dict[str, Any]:
    """Return the fields of `scheme` with new `dimensions`, and its classes and rules migrated."""
    rules = []
    for rule in scheme.rules:
        mapped_regions = (
            rename_map.map_region({name: (value,)}) or {} for name, value in rule.gives.items()
        )
        assignments = {
            name: values[0]
            for region in mapped_regions
            for name, values in region.items()
            if name in dimensions
        }
        if assignments:
            rules.append(rule.model_copy(update={"gives": assignments}))
    classes = {
        name: migrate_class(verb_class, get_class_values(scheme, verb_class), rename_map)
        for name, verb_class in scheme.classes.items()
    }
    return scheme.model_dump() | {"dimensions": dimensions, "classes": classes, "rules": rules}
