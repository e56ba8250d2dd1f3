"""Operations that add, edit and remove dimensions and their values."""

from collections.abc import Iterator
from typing import Literal, Self

from app.errors import UserError
from app.grammar.aggregation import remove_duplicates
from app.grammar.glossing.arguments import ArgumentRole, parse_argument
from app.grammar.glossing.labels import Slot
from app.grammar.scheme.components import Dimension, FrozenModel, ValueRule
from app.grammar.scheme.identity import SchemeTranslator
from app.grammar.scheme.models import Scheme, get_class_values
from app.grammar.scheme.operations.base import SchemeOperation, get_by_name_or_raise, upsert_item
from app.grammar.scheme.rename_maps import DimensionRenameMap, SchemeRenameMap, migrate_scheme


class DimensionValueRow(FrozenModel):
    """One row of the dimension form, which renames the value `was` to `name`.

    Rows with the same `name` are merged. An empty `name` deletes a value, and an empty `was` adds
    one.
    """

    was: str = ""
    name: str = ""
    long_name: str = ""


class EditDimensionOperation(SchemeOperation):
    """Adds or edits a dimension. A renamed or merged value still matches its old labels."""

    action: Literal["edit_dimension"] = "edit_dimension"
    was: str = ""
    """The previous name. Empty for a new dimension."""
    name: str
    values: tuple[DimensionValueRow, ...]
    roles: tuple[ArgumentRole | Slot, ...] = ()
    place: int | None = None
    """The new index among the dimensions. None leaves the position unchanged, or appends."""
    classes: tuple[str, ...] = ()
    """The classes that a new dimension is added to."""
    absent: str = ""
    """The default value in those classes."""

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        old_dimension = (
            get_by_name_or_raise(scheme.dimensions, self.was, "dimension") if self.was else None
        )
        dimensions = upsert_item(
            scheme.dimensions, self.was, self.name, self._build_dimension(old_dimension), self.place
        )
        fields = migrate_scheme(scheme, dimensions, self.build_rename_map(scheme))
        fields["rules"] += self._iter_alias_rules(scheme)
        added_values = self._added_values
        # A label that becomes a value is removed from every label list, such as `outer`.
        fields["labels"] = {
            kind: [label for label in labels if label not in added_values]
            for kind, labels in scheme.labels
        }
        for name, verb_class in fields["classes"].items():
            if name in self.classes:
                verb_class["dimensions"] += (self.name,)
                verb_class["absent"] |= {self.name: self.absent} if self.absent else {}
            if class_values := verb_class["values"].get(self.name):
                verb_class["values"][self.name] = remove_duplicates(class_values + added_values)
        return Scheme.model_validate(fields)

    def build_rename_map(self, scheme: Scheme) -> SchemeRenameMap:
        values = {row.was: (row.name,) if row.name else () for row in self._changed_rows}
        return SchemeRenameMap(
            dimensions={self.was: DimensionRenameMap(name=self.name, values=values)}
        )

    def translate_names(self, translator: SchemeTranslator) -> Self:
        """Only for a new dimension. An edit is translated as a `DimensionDelta`."""
        return self.model_copy(update={"classes": tuple(map(translator.map_class, self.classes))})

    def format_summary(self) -> str:
        if not self.was:
            return f"Added the dimension {self.name}"
        changes = [f"called it {self.name}"] if self.name != self.was else []
        changes += [
            f"{row.was} is now {row.name}" if row.name else f"removed {row.was}"
            for row in self._changed_rows
        ]
        changes += [f"added {value}" for value in self._added_values]
        return f"Changed the dimension {self.was}" + (f": {', '.join(changes)}" if changes else "")

    @property
    def _added_values(self) -> tuple[str, ...]:
        return tuple(row.name for row in self.values if row.name and not row.was)

    @property
    def _changed_rows(self) -> list[DimensionValueRow]:
        return [row for row in self.values if row.was not in ("", row.name)]

    def _build_dimension(self, old_dimension: Dimension | None) -> Dimension:
        listed_values = {row.was for row in self.values}
        unlisted_values = [
            value
            for value in (old_dimension.values if old_dimension else ())
            if value not in listed_values
        ]
        values = remove_duplicates(
            [*(row.name for row in self.values if row.name), *unlisted_values]
        )
        if not values:
            raise UserError("A dimension needs at least one value.")
        old_long_names = {
            value: long_name
            for value, long_name in (old_dimension.long_names if old_dimension else {}).items()
            if value not in listed_values
        }
        new_long_names = {
            row.name: row.long_name for row in self.values if row.name and row.long_name
        }
        return Dimension(
            values=values, roles=self.roles, long_names=old_long_names | new_long_names
        )

    def _iter_alias_rules(self, scheme: Scheme) -> Iterator[ValueRule]:
        """Yield the rules that map the labels of each renamed value to its new name."""
        defaults = {verb_class.absent.get(self.was) for verb_class in scheme.classes.values()}
        for row in self._changed_rows:
            # A lowercase default such as "neutral" never occurs as a label.
            if row.name and not (row.was in defaults and row.was.islower()):
                for label, slot in self._iter_alias_labels(row, scheme):
                    yield ValueRule(labels=(label,), slot=slot, gives={self.name: row.name})

    def _iter_alias_labels(
        self, row: DimensionValueRow, scheme: Scheme
    ) -> Iterator[tuple[str, Slot | None]]:
        """Yield each label and slot by which the value `row.was` can be glossed.

        An argument's label includes its role, unless a slot identifies it or it is the only
        subject.
        """
        old_argument, new_argument = parse_argument(row.was), parse_argument(row.name)
        if not (old_argument and self.roles):
            yield row.was, None
        elif not (new_argument and new_argument.is_superset_of(old_argument)):
            subject_dimension_count = sum(
                "S" in dimension.roles for dimension in scheme.dimensions.values()
            )
            for role in self.roles:
                match role:
                    case "S" | "A" | "P" | "IO":
                        yield f"{row.was}.{role}", None
                    case _:
                        yield row.was, role
            if "S" in self.roles and subject_dimension_count == 1:
                yield row.was, None


class RemoveDimensionOperation(SchemeOperation):
    action: Literal["remove_dimension"] = "remove_dimension"
    name: str

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        dimension = get_by_name_or_raise(scheme.dimensions, self.name, "dimension")
        removed_values = dict.fromkeys(dimension.values, ())
        rename_map = SchemeRenameMap(
            dimensions={self.name: DimensionRenameMap(name=self.name, values=removed_values)}
        )
        remaining_dimensions = {
            name: other for name, other in scheme.dimensions.items() if name != self.name
        }
        return Scheme.model_validate(migrate_scheme(scheme, remaining_dimensions, rename_map))

    def translate_names(self, translator: SchemeTranslator) -> Self:
        return self.model_copy(update={"name": translator.map_dimension(self.name)})

    def format_summary(self) -> str:
        return f"Removed the dimension {self.name}"


class AddValueOperation(SchemeOperation):
    """Adds a new or existing `value` to `classes`. Other classes retain their current values."""

    action: Literal["add_value"] = "add_value"
    dimension: str
    value: str
    classes: tuple[str, ...]

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        old_dimension = get_by_name_or_raise(scheme.dimensions, self.dimension, "dimension")
        new_dimension = old_dimension.model_copy(
            update={"values": remove_duplicates([*old_dimension.values, self.value])}
        )
        classes = dict(scheme.classes)
        for name, verb_class in scheme.classes.items():
            if class_values := get_class_values(scheme, verb_class).get(self.dimension):
                if name in self.classes:
                    class_values = remove_duplicates([*class_values, self.value])
                values = verb_class.values | {self.dimension: class_values}
                if set(class_values) == set(new_dimension.values):
                    del values[self.dimension]
                classes[name] = verb_class.model_copy(update={"values": values})
        dimensions = scheme.dimensions | {self.dimension: new_dimension}
        return scheme.model_copy(update={"dimensions": dimensions, "classes": classes})

    def translate_names(self, translator: SchemeTranslator) -> Self:
        update = {
            "dimension": translator.map_dimension(self.dimension),
            "value": translator.map_value(self.dimension, self.value),
            "classes": tuple(map(translator.map_class, self.classes)),
        }
        return self.model_copy(update=update)

    def format_summary(self) -> str:
        return f"Added the {self.dimension} {self.value} to {', '.join(self.classes)}"
