"""Edits of a dimension or a class, reduced to what they changed.

A whole form also repeats the results of earlier edits, so it would reapply one that is undone.
A delta is applied by filling in the rest of the form from the current scheme.
"""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Literal, Self

from pydantic import Field

from app.errors import UserError
from app.grammar.aggregation import remove_duplicates
from app.grammar.glossing.arguments import ArgumentRole
from app.grammar.glossing.labels import Slot
from app.grammar.scheme.components import Dimension, FrozenModel, Region, WordCondition
from app.grammar.scheme.identity import SchemeTranslator
from app.grammar.scheme.models import Scheme, get_class_values
from app.grammar.scheme.operations.base import SchemeOperation, get_by_name_or_raise
from app.grammar.scheme.operations.dimensions import DimensionValueRow, EditDimensionOperation
from app.grammar.scheme.operations.verb_classes import EditClassOperation
from app.grammar.scheme.rename_maps import SchemeRenameMap


class FormDelta(SchemeOperation):
    """In a subclass, a field that is None leaves its part of the scheme unchanged."""

    name: str | None = None
    index: int | None = None
    """The new index among the dimensions or the classes."""

    def build_form(self, scheme: Scheme) -> SchemeOperation:
        """Return the whole form that makes this change to `scheme`."""
        raise NotImplementedError

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        return self.build_form(scheme).apply_to_scheme(scheme)

    def build_rename_map(self, scheme: Scheme) -> SchemeRenameMap:
        return self.build_form(scheme).build_rename_map(scheme)


class ValueDelta(FrozenModel):
    value: str = ""
    """The value that changes. Empty if `name` is added."""
    name: str | None = None
    """A name that no other value retains. Empty removes `value`."""
    merge_into: str | None = None
    long_name: str | None = None
    index: int | None = None


class DimensionDelta(FormDelta):
    action: Literal["dimension_delta"] = "dimension_delta"
    dimension: str
    values: tuple[ValueDelta, ...] = ()
    roles: tuple[ArgumentRole | Slot, ...] | None = None
    classes: tuple[str, ...] = ()
    """The classes that gain the dimension, with the default `absent`."""
    absent: str = ""

    @classmethod
    def from_form(cls, scheme: Scheme, form: EditDimensionOperation) -> Self:
        dimension = get_by_name_or_raise(scheme.dimensions, form.was, "dimension")
        rows = _complete_rows(dimension, form.values)
        retained_values = {row.was for row in rows if row.was == row.name}
        moved_indices = _find_moved_indices(dimension.values, [row.was for row in rows])
        deltas = [
            ValueDelta(
                value=row.was,
                name=None if row.name in retained_values else row.name,
                merge_into=row.name if row.name in retained_values - {row.was} else None,
                long_name=_get_if_changed(dimension.long_names.get(row.was, ""), row.long_name),
                index=index if index in moved_indices else None,
            )
            for index, row in enumerate(rows)
        ]
        return cls(
            dimension=form.was,
            name=_get_if_changed(form.was, form.name),
            index=_get_if_changed(list(scheme.dimensions).index(form.was), form.place),
            values=tuple(delta for delta in deltas if delta != ValueDelta(value=delta.value)),
            roles=None if set(form.roles) == set(dimension.roles) else form.roles,
            classes=form.classes,
            absent=form.absent,
        )

    def build_form(self, scheme: Scheme) -> EditDimensionOperation:
        dimension = get_by_name_or_raise(scheme.dimensions, self.dimension, "dimension")
        self._validate_names(dimension)
        deltas = {value: ValueDelta(value=value) for value in dimension.values}
        deltas |= {delta.value: delta for delta in self.values if delta.value}
        ordered_deltas = [
            delta
            for delta in (*deltas.values(), *(delta for delta in self.values if not delta.value))
            if delta.index is None
        ]
        for delta in self.values:
            if delta.index is not None:
                ordered_deltas.insert(delta.index, delta)
        rows = (
            DimensionValueRow(
                was=delta.value,
                name=delta.merge_into or _get_new_value(delta.value, delta.name),
                long_name=_get_new_value(
                    dimension.long_names.get(delta.value, ""), delta.long_name
                ),
            )
            for delta in ordered_deltas
        )
        return EditDimensionOperation(
            was=self.dimension,
            name=_get_new_value(self.dimension, self.name),
            values=tuple(rows),
            roles=_get_new_value(dimension.roles, self.roles),
            place=self.index,
            classes=self.classes,
            absent=self.absent,
        )

    def translate_names(self, translator: SchemeTranslator) -> Self:
        def map_value(value: str | None) -> str | None:
            return value and translator.map_value(self.dimension, value)

        values = tuple(
            delta.model_copy(
                update={"value": map_value(delta.value), "merge_into": map_value(delta.merge_into)}
            )
            for delta in self.values
        )
        update = {
            "dimension": translator.map_dimension(self.dimension),
            "values": values,
            "classes": tuple(map(translator.map_class, self.classes)),
        }
        return self.model_copy(update=update)

    def _validate_names(self, dimension: Dimension) -> None:
        """Raise UserError for a missing value, or for a name that would cause an unasked merge."""
        values = dict.fromkeys(dimension.values)
        changed_values = [delta.value for delta in self.values if delta.value]
        if len(set(changed_values)) < len(changed_values):
            raise UserError(f"A value of {self.dimension} is listed twice. List each one once.")
        retained_values = values.keys() - {
            delta.value for delta in self.values if delta.name is not None or delta.merge_into
        }
        for delta in self.values:
            for value in filter(None, (delta.value, delta.merge_into)):
                get_by_name_or_raise(values, value, f"value of {self.dimension}")
            if delta.name in retained_values:
                raise UserError(f"The name “{delta.name}” is taken. Choose another.")


class ClassDelta(FormDelta):
    action: Literal["class_delta"] = "class_delta"
    verb_class: str
    added_values: Region = Field(default_factory=dict)
    """It may include a dimension that the class lacks."""
    removed_values: Region = Field(default_factory=dict)
    removed_dimensions: tuple[str, ...] = ()
    defaults: dict[str, str] = Field(default_factory=dict)
    removed_defaults: tuple[str, ...] = ()
    when: WordCondition | None = None
    added_lexemes: tuple[str, ...] = ()
    removed_lexemes: tuple[str, ...] = ()
    closed: bool | None = None

    @classmethod
    def from_form(cls, scheme: Scheme, form: EditClassOperation) -> Self:
        old_class = get_by_name_or_raise(scheme.classes, form.was, "class")
        old_values = get_class_values(scheme, old_class)
        retained_values = {name: old_values[name] for name in old_values if name in form.values}
        return cls(
            verb_class=form.was,
            name=_get_if_changed(form.was, form.name),
            index=_get_if_changed(list(scheme.classes).index(form.was), form.place),
            added_values=_subtract_values(form.values, old_values),
            removed_values=_subtract_values(retained_values, form.values),
            removed_dimensions=_subtract_names(list(old_values), list(form.values)),
            defaults=dict(
                item for item in form.absent.items() if item not in old_class.absent.items()
            ),
            removed_defaults=_subtract_names(list(old_class.absent), list(form.absent)),
            when=_get_if_changed(old_class.when, form.when),
            added_lexemes=_subtract_names(form.lexemes, old_class.lexemes),
            removed_lexemes=_subtract_names(old_class.lexemes, form.lexemes),
            closed=_get_if_changed(old_class.closed, form.closed),
        )

    def build_form(self, scheme: Scheme) -> EditClassOperation:
        old_class = get_by_name_or_raise(scheme.classes, self.verb_class, "class")
        old_values = _subtract_values(get_class_values(scheme, old_class), self.removed_values)
        for name, added_values in self.added_values.items():
            dimension = get_by_name_or_raise(scheme.dimensions, name, "dimension")
            for value in added_values:
                get_by_name_or_raise(dict.fromkeys(dimension.values), value, f"value of {name}")
        values = {
            name: tuple(value for value in dimension.values if value in selected_values)
            for name, dimension in scheme.dimensions.items()
            if name not in self.removed_dimensions
            and (name in old_class.dimensions or name in self.added_values)
            for selected_values in [old_values.get(name, ()) + self.added_values.get(name, ())]
        }
        defaults = {
            name: value
            for name, value in (old_class.absent | self.defaults).items()
            if name in values and name not in self.removed_defaults
        }
        retained_lexemes = _subtract_names(old_class.lexemes, self.removed_lexemes)
        return EditClassOperation(
            was=self.verb_class,
            name=_get_new_value(self.verb_class, self.name),
            values=values,
            absent=defaults,
            when=_get_new_value(old_class.when, self.when),
            lexemes=remove_duplicates(retained_lexemes + self.added_lexemes),
            closed=_get_new_value(old_class.closed, self.closed),
            place=self.index,
        )

    def translate_names(self, translator: SchemeTranslator) -> Self:
        update = {
            "verb_class": translator.map_class(self.verb_class),
            "added_values": translator.map_region(self.added_values),
            "removed_values": translator.map_exact_region(self.removed_values),
            "removed_dimensions": tuple(map(translator.map_dimension, self.removed_dimensions)),
            "defaults": translator.map_assignments(self.defaults),
            "removed_defaults": tuple(map(translator.map_dimension, self.removed_defaults)),
        }
        return self.model_copy(update=update)


def _complete_rows(
    dimension: Dimension, rows: Sequence[DimensionValueRow]
) -> list[DimensionValueRow]:
    """Return the non-empty `rows`, followed by an unchanged row for each value that they omit."""
    listed_values = {row.was for row in rows}
    long_names = dimension.long_names | {row.name: row.long_name for row in rows if row.long_name}
    return [row for row in rows if row.was or row.name] + [
        DimensionValueRow(was=value, name=value, long_name=long_names.get(value, ""))
        for value in dimension.values
        if value not in listed_values
    ]


def _find_moved_indices(old_values: Sequence[str], values: Sequence[str]) -> set[int]:
    """Return the indices of `values` that are out of order. "" is added, by default at the end.

    >>> _find_moved_indices(["a", "b", "c"], ["c", "a", "b", ""])
    {0}
    """
    default_order = [*old_values, *[""] * values.count("")]
    blocks = SequenceMatcher(None, default_order, values, autojunk=False).get_matching_blocks()
    unmoved_indices = (index for _, start, size in blocks for index in range(start, start + size))
    return set(range(len(values))).difference(unmoved_indices)


def _get_if_changed[T](old: T, new: T | None) -> T | None:
    return None if new == old else new


def _get_new_value[T](old: T, new: T | None) -> T:
    return old if new is None else new


def _subtract_names(names: Sequence[str], other_names: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name not in other_names)


def _subtract_values(region: Region, other: Mapping[str, Sequence[str]]) -> Region:
    """Return `region` without the values of `other`, omitting the dimensions that become empty."""
    return {
        name: remaining_values
        for name, values in region.items()
        if (remaining_values := _subtract_names(values, other.get(name, ())))
    }
