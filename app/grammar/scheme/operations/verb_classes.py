"""Operations that add, edit and remove classes, their defaults and their exclusions."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field

from app.errors import UserError
from app.grammar.scheme.components import Region, VerbClass, WordCondition
from app.grammar.scheme.descriptions import describe_region
from app.grammar.scheme.identity import SchemeTranslator
from app.grammar.scheme.models import Scheme, get_class_values
from app.grammar.scheme.operations.base import (
    SchemeOperation,
    get_by_name_or_raise,
    replace_class,
    upsert_item,
)
from app.grammar.scheme.operations.dimensions import AddValueOperation
from app.grammar.scheme.rename_maps import DimensionRenameMap, SchemeRenameMap, migrate_class


class EditClassOperation(SchemeOperation):
    """Adds or edits a class. Values that it loses are removed from its joins and exclusions."""

    action: Literal["edit_class"] = "edit_class"
    was: str = ""
    """The previous name. Empty for a new class."""
    name: str
    values: Region
    """The dimensions of the class, each with the values that it uses."""
    absent: dict[str, str] = Field(default_factory=dict)
    when: WordCondition = WordCondition()
    lexemes: tuple[str, ...] = ()
    closed: bool = False
    place: int | None = None
    """The new index among the classes. None leaves the position unchanged, or appends."""

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        old_class = (
            get_by_name_or_raise(scheme.classes, self.was, "class") if self.was else VerbClass()
        )
        dimension_maps = {
            name: DimensionRenameMap(
                name=name,
                values={
                    value: ()
                    for value in dimension.values
                    if value not in self.values.get(name, ())
                },
            )
            for name, dimension in scheme.dimensions.items()
        }
        fields = migrate_class(
            old_class,
            get_class_values(scheme, old_class),
            SchemeRenameMap(dimensions=dimension_maps),
        )
        for name, value in self.absent.items():
            if value not in self.values.get(name, ()):
                raise UserError(f"No label for {name} is to mean {value}, so tick {value} too.")
        fields |= {
            "dimensions": tuple(self.values),
            "values": {
                name: values
                for name, values in self.values.items()
                if set(values)
                != set(get_by_name_or_raise(scheme.dimensions, name, "dimension").values)
            },
            "absent": self.absent,
            "when": self.when,
            "lexemes": self.lexemes,
            "closed": self.closed,
        }
        new_class = VerbClass.model_validate(fields)
        classes = upsert_item(scheme.classes, self.was, self.name, new_class, self.place)
        return scheme.model_copy(update={"classes": classes})

    def build_rename_map(self, scheme: Scheme) -> SchemeRenameMap:
        return SchemeRenameMap(classes={self.was: self.name})

    def translate_names(self, translator: SchemeTranslator) -> Self:
        """Only for a new class. An edit is translated as a `ClassDelta`."""
        absent = translator.map_assignments(self.absent)
        return self.model_copy(
            update={"values": translator.map_region(self.values), "absent": absent}
        )

    def format_summary(self) -> str:
        if self.was not in ("", self.name):
            return f"Changed the class {self.was}, and called it {self.name}"
        return f"{'Changed' if self.was else 'Added'} the class {self.name}"


class RemoveClassOperation(SchemeOperation):
    action: Literal["remove_class"] = "remove_class"
    name: str

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        get_by_name_or_raise(scheme.classes, self.name, "class")
        remaining_classes = {
            name: other for name, other in scheme.classes.items() if name != self.name
        }
        return scheme.model_copy(update={"classes": remaining_classes})

    def translate_names(self, translator: SchemeTranslator) -> Self:
        return self.model_copy(update={"name": translator.map_class(self.name)})

    def format_summary(self) -> str:
        return f"Removed the class {self.name}"


class SetDefaultValueOperation(SchemeOperation):
    """Sets the default of `dimension` in `verb_class`, adding `value` if it is new."""

    action: Literal["set_absent"] = "set_absent"
    verb_class: str
    dimension: str
    value: str

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        get_by_name_or_raise(scheme.classes, self.verb_class, "class")
        add_operation = AddValueOperation(
            dimension=self.dimension, value=self.value, classes=(self.verb_class,)
        )
        scheme = add_operation.apply_to_scheme(scheme)
        old_class = scheme.classes[self.verb_class]
        defaults = old_class.absent | {self.dimension: self.value}
        return replace_class(
            scheme, self.verb_class, old_class.model_copy(update={"absent": defaults})
        )

    def translate_names(self, translator: SchemeTranslator) -> Self:
        update = {
            "verb_class": translator.map_class(self.verb_class),
            "dimension": translator.map_dimension(self.dimension),
            "value": translator.map_value(self.dimension, self.value),
        }
        return self.model_copy(update=update)

    def format_summary(self) -> str:
        return f"In {self.verb_class}, no label for {self.dimension} means {self.value}"


class AllowRegionOperation(SchemeOperation):
    """Subtracts `region` from the exclusions that it matches (see `matches_exclusion`).

    Allowing a first person actor does not affect an exclusion of first person on first person.
    """

    action: Literal["allow"] = "allow"
    verb_class: str
    region: Region

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        old_class = get_by_name_or_raise(scheme.classes, self.verb_class, "class")
        class_values = get_class_values(scheme, old_class)
        exclusions = [
            remainder
            for exclusion in old_class.exclude
            for remainder in (
                subtract_region(exclusion, self.region, class_values)
                if matches_exclusion(exclusion, self.region)
                else [exclusion]
            )
        ]
        return replace_class(
            scheme, self.verb_class, old_class.model_copy(update={"exclude": exclusions})
        )

    def translate_names(self, translator: SchemeTranslator) -> Self:
        verb_class = translator.map_class(self.verb_class)
        region = translator.map_region(self.region)
        return self.model_copy(update={"verb_class": verb_class, "region": region})

    def format_summary(self) -> str:
        return f"In {self.verb_class}, allowed {describe_region(self.region)}"


def matches_exclusion(exclusion: Region, region: Region) -> bool:
    """Return whether `region` lists an excluded value in every dimension of `exclusion`."""
    return all(set(values) & set(region.get(name, ())) for name, values in exclusion.items())


def subtract_region(region: Region, subtrahend: Region, domain: Region) -> Iterator[Region]:
    """Yield disjoint regions that cover `region` minus the overlapping `subtrahend`.

    `domain` has all values of each dimension.

    >>> domain = {"a": ("1", "2"), "b": ("x", "y")}
    >>> list(subtract_region({"a": ("1", "2")}, {"a": ("1",), "b": ("x",)}, domain))
    [{'a': ('2',)}, {'a': ('1',), 'b': ('y',)}]
    """
    for name, removed_values in subtrahend.items():
        values = region.get(name, domain.get(name, ()))
        if remaining_values := tuple(value for value in values if value not in removed_values):
            yield region | {name: remaining_values}
        region = region | {name: tuple(value for value in values if value in removed_values)}
