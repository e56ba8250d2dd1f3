"""Persistent ids of a scheme's classes, dimensions and values, and name translation by id."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from app.errors import UserError
from app.grammar.aggregation import remove_duplicates
from app.grammar.scheme.cells import Cell, format_cell, try_parse_cell
from app.grammar.scheme.components import Region
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.rename_maps import DimensionRenameMap, SchemeRenameMap

DRAFT_EVENT_ID = 0
"""The `ElementId.event_id` of what a draft introduces, so that all drafts give the same ids."""


class Element(NamedTuple):
    """A class, dimension or value, by its name in one scheme. A joined value is a value."""

    kind: Literal["class", "dimension", "value"]
    name: str
    dimension: str = ""
    """The dimension of a value."""


class ElementId(NamedTuple):
    """The event that introduced an element, and the element as that event named it."""

    event_id: int
    origin: Element


type IdGroup = frozenset[ElementId]
"""One id, or for a value of merged dimensions, an id from each."""


class StaleReferenceError(UserError):
    """A name has no unique counterpart in another version of the scheme."""

    def __init__(self, name: str) -> None:
        super().__init__(f"“{name}” is no longer in the scheme. Open the Scheme page again.")


@dataclass(frozen=True, eq=False)
class SchemeVersion:
    """A scheme with the ids of its elements."""

    scheme: Scheme
    own_ids: Mapping[Element, IdGroup]
    """What a reference to each element means."""
    id_groups: Mapping[Element, frozenset[IdGroup]]
    """What resolves to each element: its `own_ids`, and those of each element merged into it."""
    former_default_ids: frozenset[ElementId] = frozenset()
    """The `default_ids` of the previous version."""

    @classmethod
    def from_draft(cls, scheme: Scheme) -> SchemeVersion:
        ids = {element: _create_ids(DRAFT_EVENT_ID, element) for element in list_elements(scheme)}
        return cls(scheme, ids, _wrap_ids(ids))

    @cached_property
    def elements_by_id(self) -> Mapping[ElementId, Sequence[Element]]:
        """An id has several elements only if it is a value of a dimension that was merged."""
        elements = defaultdict(list)
        for element, groups in self.id_groups.items():
            for element_id in frozenset[ElementId]().union(*groups):
                elements[element_id].append(element)
        return dict(elements)

    @cached_property
    def default_ids(self) -> frozenset[ElementId]:
        """The ids of the values that are the default of a class, or were in an earlier version."""
        return self.former_default_ids.union(
            element_id
            for verb_class in self.scheme.classes.values()
            for dimension, value in verb_class.absent.items()
            for element_id in self.own_ids.get(Element("value", value, dimension), ())
        )

    def find_names(self, element_ids: Iterable[ElementId]) -> Region:
        """Return, by dimension, the elements that have all of its `element_ids` in one group.

        The merger of PST.AFF and FUT.NEG has the ids of PST and NEG, but it is not PST.NEG.
        """
        ids_by_dimension = defaultdict(list)
        for element_id in element_ids:
            ids_by_dimension[self.elements_by_id[element_id][0].dimension].append(element_id)
        return {
            dimension: tuple(
                element.name
                for element in self.elements_by_id[ids[0]]
                if any(group.issuperset(ids) for group in self.id_groups[element])
            )
            for dimension, ids in ids_by_dimension.items()
        }

    def select_default_value(self, dimension: str, options: Sequence[str]) -> str | None:
        """Return the only one of `options` that differs from the others by default values alone.

        A cell has several options if its dimension was merged with one that it did not have.
        """
        ids = {value: self.own_ids[Element("value", value, dimension)] for value in options}
        common_ids = frozenset.intersection(*ids.values()) if ids else frozenset()
        values = [value for value in options if ids[value] - common_ids <= self.default_ids]
        return values[0] if len(values) == 1 else None

    def derive_version(
        self, scheme: Scheme, rename_map: SchemeRenameMap, event_id: int
    ) -> SchemeVersion:
        """Return the version that `event_id` makes by changing this one to `scheme`."""
        # A version with no elements stands for a draft, which is not stored.
        renamed = () if self.own_ids else _iter_renamed(rename_map)
        draft_ids = {old: _create_ids(DRAFT_EVENT_ID, old) for old in renamed}
        old_own_ids = {**draft_ids, **self.own_ids}
        old_groups = {**_wrap_ids(draft_ids), **self.id_groups}
        joins = _map_joined_values(self.scheme, rename_map)
        predecessors = defaultdict(list)
        for old in old_own_ids:
            for new in joins.get(old) or _map_element(old, rename_map):
                predecessors[new].append(old)
        elements = list_elements(scheme)
        added_names = {new[:2] for new in elements if new not in predecessors}
        own_ids, id_groups = {}, {}
        for new in elements:
            survivors = _select_survivors(new, predecessors[new])
            own_ids[new] = frozenset().union(*map(old_own_ids.__getitem__, survivors)) or (
                _create_ids(event_id, new)
            )
            groups_by_dimension: defaultdict[str, list[IdGroup]] = defaultdict(list)
            for old in predecessors[new]:
                # A merge ends if what was merged away is added again.
                groups_by_dimension[old.dimension] += (
                    group
                    for group in old_groups[old]
                    if added_names.isdisjoint(key.origin[:2] for key in group - old_own_ids[old])
                )
            combinations = product(*groups_by_dimension.values()) if predecessors[new] else ()
            id_groups[new] = frozenset(
                [own_ids[new], *(frozenset().union(*groups) for groups in combinations)]
            )
        return SchemeVersion(scheme, own_ids, id_groups, self.default_ids)


class SchemeTranslator:
    """Translates names in the version `source` to the names of the same elements in `target`.

    A name with no counterpart is returned unchanged, so that `target` rejects it as unknown. If
    `target` uses that name for another element, StaleReferenceError is raised instead.
    """

    def __init__(self, source: SchemeVersion, target: SchemeVersion) -> None:
        self._source, self._target = source, target

    def map_class(self, name: str) -> str:
        return self._map_name(Element("class", name), Element("class", name))

    def map_dimension(self, name: str) -> str:
        return self._map_name(Element("dimension", name), Element("dimension", name))

    def map_value(self, dimension: str, value: str) -> str:
        return self._map_name(
            Element("value", value, dimension),
            Element("value", value, self.map_dimension(dimension)),
        )

    def map_assignments(self, values: Mapping[str, str]) -> dict[str, str]:
        """Translate `values`, which has one value for each dimension."""
        return {self.map_dimension(name): self.map_value(name, values[name]) for name in values}

    def map_region(self, region: Region) -> Region:
        """Return the region of the cells that `region` has become, with merged values included."""
        return self._apply_rename_map(region, domain=None)

    def map_exact_region(self, region: Region) -> Region:
        """Like `map_region`, but omit a merged value unless `region` has all of its sources."""
        dimensions = self._source.scheme.dimensions
        domain = {name: dimensions[name].values for name in region if name in dimensions}
        return self._apply_rename_map(region, domain)

    def map_cell(self, verb_class: str, cell: Cell) -> tuple[str, Cell]:
        """Return the names of `verb_class` and `cell` in `target`. A malformed cell is retained."""
        verb_class, values = self.map_class(verb_class), try_parse_cell(cell)
        if values is None:
            return verb_class, cell
        target_class = self._target.scheme.classes.get(verb_class)
        unresolved_values: Region = {}
        element_ids: list[ElementId] = []
        for dimension, value in values.items():
            ids = self._translate_ids(Element("value", value, dimension))
            if len(self._target.find_names(ids)) > 1 and target_class:
                # Two dimensions were merged in `source`, and the class may have only one of them.
                ids = [
                    element_id
                    for element_id in ids
                    if self._target.elements_by_id[element_id][0].dimension
                    in target_class.dimensions
                ]
            element_ids += ids
            if not ids:
                name = self.map_dimension(dimension)
                unresolved_values[name] = (self.map_value(dimension, value),)
        region = self._target.find_names(element_ids)
        for name, options in unresolved_values.items():
            region[name] = tuple(
                option for option in options if option in region.get(name, options)
            )
        new_values = {}
        for name in remove_duplicates([*self._target.scheme.dimensions, *region]):
            if name in region:
                options = region[name]
                new_value = (
                    options[0]
                    if len(options) == 1
                    else self._target.select_default_value(name, options)
                )
                if new_value is None:
                    raise StaleReferenceError(cell)
                new_values[name] = new_value
        return verb_class, format_cell(new_values)

    def build_rename_map(self) -> SchemeRenameMap:
        """Return every name that differs. An element whose name is reused maps to no name."""
        classes: dict[str, str] = {}
        dimension_names: dict[str, str] = {}
        values: defaultdict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for kind, name, dimension in self._source.own_ids:
            try:
                if kind == "value":
                    new_name = self.map_value(dimension, name)
                else:
                    new_name = (self.map_class if kind == "class" else self.map_dimension)(name)
            except StaleReferenceError:
                new_name = ""
            if kind == "dimension":
                dimension_names[name] = new_name
            elif kind == "class" and new_name != name:
                classes[name] = new_name
            elif new_name != name:
                values[dimension][name] = (new_name,) if new_name else ()
        dimensions = {
            name: DimensionRenameMap(name=new_name, values=values[name])
            for name, new_name in dimension_names.items()
            if new_name != name or values[name]
        }
        return SchemeRenameMap(classes=classes, dimensions=dimensions)

    def _apply_rename_map(self, region: Region, domain: Region | None) -> Region:
        dimension_maps = {}
        for name, values in region.items():
            new_name = self.map_dimension(name)
            value_map = {}
            for value in (*values, *(domain or {}).get(name, ())):
                parts = self._resolve_element(Element("value", value, name))
                if parts.keys() == {new_name}:
                    value_map[value] = parts[new_name]
                else:
                    value_map[value] = (self.map_value(name, value),) if value in values else ()
            dimension_maps[name] = DimensionRenameMap(name=new_name, values=value_map)
        mapped_region = SchemeRenameMap(dimensions=dimension_maps).map_region(region, domain)
        if mapped_region is None:
            raise StaleReferenceError(", ".join(region))
        return mapped_region

    def _map_name(self, element: Element, namesake: Element) -> str:
        """Return the one name of `element`. `namesake` is what its name denotes in `target`."""
        match list(self._resolve_element(element).items()):
            case [(namesake.dimension, (name,))]:
                return name
            case [] if namesake not in self._target.own_ids:
                return element.name
        raise StaleReferenceError(element.name)

    def _resolve_element(self, element: Element) -> Region:
        """Return the names of `element` in `target`, by dimension, or nothing if it has none."""
        return self._target.find_names(self._translate_ids(element))

    def _translate_ids(self, element: Element) -> list[ElementId]:
        """Return the ids that `element` has in `target`, or nothing if any of them is missing."""
        source_ids = self._source.own_ids.get(element) or _create_ids(DRAFT_EVENT_ID, element)
        target_ids = []
        for element_id in source_ids:
            if element_id in self._target.elements_by_id:
                target_ids.append(element_id)
            elif new_id := self._find_reintroduced(element, element_id):
                target_ids.append(new_id)
            else:
                return []
        return target_ids

    def _find_reintroduced(self, element: Element, element_id: ElementId) -> ElementId | None:
        """Return the oldest id that was introduced under the name of `element`.

        This finds what was removed and added again, or was defined by both a draft and a file. An
        id that `source` has too belongs to another element.
        """
        parent = Element("dimension", element.dimension)
        dimensions = self._resolve_element(parent).get("", ()) if element.dimension else ("",)
        for name in element_id.origin.name, element.name:
            for other_id in self._new_ids_by_name.get((element.kind, name), ()):
                matches = self._target.elements_by_id[other_id]
                if matches[0].dimension in dimensions or (
                    other_id.origin == element_id.origin
                    and element_id.origin.dimension != element.dimension
                ):
                    return other_id
        return None

    @cached_property
    def _new_ids_by_name(self) -> Mapping[tuple[str, str], Sequence[ElementId]]:
        ids: defaultdict[tuple[str, str], list[ElementId]] = defaultdict(list)
        for new_id in sorted(self._target.elements_by_id.keys() - self._source.elements_by_id):
            ids[new_id.origin.kind, new_id.origin.name].append(new_id)
        return ids


def list_elements(scheme: Scheme) -> tuple[Element, ...]:
    elements = [Element("class", name) for name in scheme.classes]
    for name, dimension in scheme.dimensions.items():
        elements.append(Element("dimension", name))
        elements += (Element("value", value, name) for value in dimension.values)
    return remove_duplicates([*elements, *_map_joined_values(scheme, SchemeRenameMap())])


def _create_ids(event_id: int, element: Element) -> frozenset[ElementId]:
    return frozenset([ElementId(event_id, element)])


def _wrap_ids(ids: Mapping[Element, IdGroup]) -> dict[Element, frozenset[IdGroup]]:
    return {element: frozenset([group]) for element, group in ids.items()}


def _iter_renamed(rename_map: SchemeRenameMap) -> Iterator[Element]:
    yield from (Element("class", name) for name in rename_map.classes if name)
    for name, dimension_map in rename_map.dimensions.items():
        if name:
            yield Element("dimension", name)
            yield from (Element("value", value, name) for value in dimension_map.values)


def _map_element(element: Element, rename_map: SchemeRenameMap) -> list[Element]:
    kind, name, dimension = element
    if kind == "class":
        return [Element(kind, rename_map.map_class_name(name))]
    if kind == "dimension":
        return [Element(kind, rename_map.get_dimension_map(name).name)]
    dimension_map = rename_map.get_dimension_map(dimension)
    return [Element(kind, value, dimension_map.name) for value in dimension_map.map_values([name])]


def _map_joined_values(scheme: Scheme, rename_map: SchemeRenameMap) -> dict[Element, list[Element]]:
    """Map each joined value to its successor. A default name follows the names of its members."""
    successors = {}
    for join in (join for verb_class in scheme.classes.values() for join in verb_class.joins):
        element = Element("value", join.joined_name, join.dimension)
        dimension_map = rename_map.get_dimension_map(join.dimension)
        members = dimension_map.map_values(join.values)
        if join.joined_name in dimension_map.values or (join.name and len(members) > 1):
            successors[element] = _map_element(element, rename_map)
        else:
            successors[element] = [Element("value", "|".join(members), dimension_map.name)]
    return successors


def _select_survivors(element: Element, predecessors: Iterable[Element]) -> list[Element]:
    """Return the `predecessors` whose identity `element` continues: one from each dimension.

    Of merged values, that is the one whose name is retained. If none is, `element` is new.
    """
    groups = defaultdict(list)
    for old in predecessors:
        groups[old.dimension].append(old)
    survivors = [
        old
        for group in groups.values()
        for old in group
        if len(group) == 1 or old.name == element.name
    ]
    return survivors if len(survivors) == len(groups) else []
