"""Inference of the renames between two complete schemes, such as before and after a YAML edit.

An element counts as renamed only if its old name is gone, and there is evidence that links it to
exactly one new name. Position alone is no evidence: replacing PST with IMP is not a rename.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping

from app.grammar.scheme.cells import Cell, parse_cell
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.rename_maps import DimensionRenameMap, SchemeRenameMap

PlacementPair = tuple[tuple[str, Cell], tuple[str, Cell]]
"""The class and cell of one word under the old scheme, and under the new one."""


def infer_renames(
    old: Scheme, new: Scheme, placement_pairs: Collection[PlacementPair], known: SchemeRenameMap
) -> SchemeRenameMap:
    """Return `known`, extended with the renames from `old` to `new` for which there is evidence."""

    def has_same_roles(name: str, new_name: str) -> bool:
        roles = old.dimensions[name].roles
        return bool(roles) and set(roles) == set(new.dimensions[new_name].roles)

    def has_same_values(name: str, new_name: str) -> bool:
        """Two arguments have the same values, so they must also agree on every token."""
        dimension, new_dimension = old.dimensions[name], new.dimensions[new_name]
        if dimension.roles or new_dimension.roles:
            links = _list_value_links(name, new_name, placement_pairs) - {(None, None)}
            return bool(links) and all(value == new_value for value, new_value in links)
        return bool(
            set(dimension.values) & set(new_dimension.values)
            or _match_values(old, new, name, new_name, ())
        )

    dimension_names = {name: known.get_dimension_map(name).name for name in old.dimensions}
    for is_match in has_same_roles, has_same_values:
        dimension_names = _match_names(dimension_names, new.dimensions, is_match)
    dimensions = {}
    for name, new_name in dimension_names.items():
        known_values = known.get_dimension_map(name).values
        values = (
            _match_values(old, new, name, new_name, placement_pairs)
            if new_name in new.dimensions
            else {}
        )
        if new_name != name or values or known_values:
            dimensions[name] = DimensionRenameMap(name=new_name, values=values | known_values)
    class_pairs = {(before[0], after[0]) for before, after in placement_pairs}
    classes = _match_names(
        {name: known.map_class_name(name) for name in old.classes},
        new.classes,
        lambda name, new_name: (
            (name, new_name) in class_pairs or old.classes[name] == new.classes[new_name]
        ),
    )
    return SchemeRenameMap(
        classes={name: new_name for name, new_name in classes.items() if new_name != name},
        dimensions=dimensions,
    )


def _match_names(
    names: Mapping[str, str], new_names: Iterable[str], is_match: Callable[[str, str], bool]
) -> dict[str, str]:
    """Update each of `names` whose target is not in `new_names`, if it has a one-to-one match."""
    pairs = [
        (name, new_name)
        for name, target in names.items()
        if target not in new_names
        for new_name in new_names
        if new_name not in names.values() and is_match(name, new_name)
    ]
    old_counts, new_counts = (Counter(pair[index] for pair in pairs) for index in (0, 1))
    return dict(names) | {
        name: new_name for name, new_name in pairs if old_counts[name] == new_counts[new_name] == 1
    }


def _list_value_links(
    name: str, new_name: str, placement_pairs: Iterable[PlacementPair]
) -> set[tuple[str | None, str | None]]:
    """Return each word's old value of the dimension `name`, with its new value of `new_name`."""
    return {
        (parse_cell(cell).get(name), parse_cell(new_cell).get(new_name))
        for (_, cell), (_, new_cell) in placement_pairs
    }


def _map_labels(scheme: Scheme, dimension: str) -> dict[str, str]:
    """Map gloss labels to the values of `dimension`. A rule overrides a value's own name."""
    return {value: value for value in scheme.dimensions[dimension].values} | {
        ".".join(rule.labels): rule.gives[dimension]
        for rule in scheme.rules
        if dimension in rule.gives and rule.labels and not rule.without
    }


def _match_values(
    old: Scheme, new: Scheme, name: str, new_name: str, placement_pairs: Iterable[PlacementPair]
) -> dict[str, tuple[str, ...]]:
    """Map each value that the dimension `name` has lost to its only successor in `new_name`.

    The successor has its tokens, or is read from its label, or is new and has its long name or is
    the default in its stead. Values with one successor are merged.
    """
    dimension, new_dimension = old.dimensions[name], new.dimensions[new_name]
    new_values = set(new_dimension.values)
    added_values = new_values.difference(dimension.values)
    successors: dict[str, set[str]] = {
        value: set() for value in dimension.values if value not in new_values
    }
    links = _list_value_links(name, new_name, placement_pairs)
    old_readings, new_readings = _map_labels(old, name), _map_labels(new, new_name)
    links |= {(value, new_readings.get(label)) for label, value in old_readings.items()}
    weak_links = [
        (verb_class.absent.get(name), new.classes[class_name].absent.get(new_name))
        for class_name, verb_class in old.classes.items()
        if class_name in new.classes
    ]
    weak_links += (
        (value, new_value)
        for new_value, long_name in new_dimension.long_names.items()
        for value in successors
        if dimension.long_names.get(value) == long_name
    )
    links |= {link for link in weak_links if link[1] in added_values}
    for value, new_value in links:
        if value in successors and new_value in new_values:
            successors[value].add(new_value)
    values = {value: tuple(options) for value, options in successors.items() if len(options) == 1}
    value_map = DimensionRenameMap(name=new_name, values=values)
    new_joins = {
        frozenset(join.values): join.joined_name
        for verb_class in new.classes.values()
        for join in verb_class.joins
        if join.dimension == new_name
    }
    for join in (join for verb_class in old.classes.values() for join in verb_class.joins):
        joined_name = new_joins.get(frozenset(value_map.map_values(join.values)))
        if join.dimension == name and joined_name and join.joined_name not in new_joins.values():
            values[join.joined_name] = (joined_name,)
    return values
