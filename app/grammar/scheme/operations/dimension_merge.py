"""The operation that merges two dimensions into one of value pairs, such as tense and aspect."""

from collections.abc import Iterator
from itertools import product
from typing import Literal, Self

from app.errors import UserError
from app.grammar.aggregation import remove_duplicates
from app.grammar.glossing.display_names import format_long_name
from app.grammar.scheme.cells import parse_cell
from app.grammar.scheme.components import Dimension, ValueRule, WordCondition
from app.grammar.scheme.identity import SchemeTranslator
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.operations.base import SchemeOperation, get_by_name_or_raise, upsert_item
from app.grammar.scheme.rename_maps import DimensionRenameMap, SchemeRenameMap, migrate_scheme

ValuePair = tuple[str, str]
"""One value of each dimension, or "" where a cell omits that dimension."""


class MergeDimensionsOperation(SchemeOperation):
    """Merges `second` into `first`.

    Merged names omit default values: PST and AFF become PST, while PST and NEG become PST.NEG.
    """

    action: Literal["merge_dimensions"] = "merge_dimensions"
    first: str
    second: str

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        self._validate_dimensions(scheme)
        merged_names = self._build_merged_names(scheme)
        merged_dimension = Dimension(
            values=remove_duplicates(merged_names.values()),
            long_names=self._build_long_names(scheme, merged_names),
        )
        other_dimensions = {
            name: dimension for name, dimension in scheme.dimensions.items() if name != self.second
        }
        dimensions = upsert_item(other_dimensions, self.first, self.first, merged_dimension, None)
        fields = migrate_scheme(scheme, dimensions, self.build_rename_map(scheme))
        for name, verb_class in fields["classes"].items():
            if pairs := self._list_value_pairs(scheme, name):
                verb_class["values"][self.first] = remove_duplicates(
                    merged_names[pair] for pair in pairs
                )
                defaults = scheme.classes[name].absent
                verb_class["absent"].pop(self.first, None)
                default_pair = defaults.get(self.first, ""), defaults.get(self.second, "")
                if default := merged_names.get(default_pair):
                    verb_class["absent"][self.first] = default
        fields["rules"] = [
            *self._iter_unaffected_rules(scheme),
            *self._iter_merged_rules(scheme, merged_names),
        ]
        return Scheme.model_validate(fields)

    def build_rename_map(self, scheme: Scheme) -> SchemeRenameMap:
        merged_names = self._build_merged_names(scheme)
        dimension_maps = {}
        for index, dimension in enumerate([self.first, self.second]):
            values = {
                value: remove_duplicates(
                    name for pair, name in merged_names.items() if pair[index] == value
                )
                for value in scheme.dimensions[dimension].values
            }
            dimension_maps[dimension] = DimensionRenameMap(name=self.first, values=values)
        return SchemeRenameMap(dimensions=dimension_maps)

    def translate_names(self, translator: SchemeTranslator) -> Self:
        first, second = map(translator.map_dimension, (self.first, self.second))
        return self.model_copy(update={"first": first, "second": second})

    def format_summary(self) -> str:
        return f"Merged the dimension {self.second} into {self.first}"

    def _validate_dimensions(self, scheme: Scheme) -> None:
        joined_dimensions = {
            join.dimension for verb_class in scheme.classes.values() for join in verb_class.joins
        }
        for name in self.first, self.second:
            dimension = get_by_name_or_raise(scheme.dimensions, name, "dimension")
            if dimension.roles or name in joined_dimensions:
                raise UserError(f"{name} cannot be merged: it is an argument or has joined values.")
        if self.first == self.second or not self._build_merged_names(scheme):
            raise UserError("Choose two different dimensions that some class has.")

    def _list_value_pairs(self, scheme: Scheme, verb_class: str) -> tuple[ValuePair, ...]:
        space = scheme.cell_spaces[verb_class]
        cells = map(parse_cell, space.cells + space.doubtful)
        pairs = ((cell.get(self.first, ""), cell.get(self.second, "")) for cell in cells)
        return remove_duplicates(filter(any, pairs))

    def _build_merged_names(self, scheme: Scheme) -> dict[ValuePair, str]:
        first_values = ["", *scheme.dimensions[self.first].values]
        pairs = remove_duplicates(
            pair for name in scheme.classes for pair in self._list_value_pairs(scheme, name)
        )
        defaults = (
            self._get_default_values(scheme, self.first),
            self._get_default_values(scheme, self.second),
        )
        return {
            pair: ".".join(
                value
                for value, default_values in zip(pair, defaults, strict=True)
                if value not in default_values
            )
            or next(filter(None, pair))
            for pair in sorted(pairs, key=lambda pair: first_values.index(pair[0]))
        }

    def _build_long_names(
        self, scheme: Scheme, merged_names: dict[ValuePair, str]
    ) -> dict[str, str]:
        """Return a long name for each merged value whose name has a part with a long name."""
        long_names = {}
        for pair, name in merged_names.items():
            parts = {
                value: scheme.dimensions[dimension].long_names.get(value)
                for dimension, value in zip((self.first, self.second), pair, strict=True)
                if value == name or value not in self._get_default_values(scheme, dimension)
            }
            if any(parts.values()):
                long_names[name] = " ".join(parts[v] or format_long_name(v) for v in parts)
        return long_names

    def _get_default_values(self, scheme: Scheme, dimension: str) -> set[str]:
        return {
            "",
            *(verb_class.absent.get(dimension, "") for verb_class in scheme.classes.values()),
        }

    def _iter_unaffected_rules(self, scheme: Scheme) -> Iterator[ValueRule]:
        for rule in scheme.rules:
            assignments = {
                dimension: value
                for dimension, value in rule.gives.items()
                if dimension not in (self.first, self.second)
            }
            if assignments:
                yield rule.model_copy(update={"gives": assignments})

    def _iter_merged_rules(
        self, scheme: Scheme, merged_names: dict[ValuePair, str]
    ) -> Iterator[ValueRule]:
        """Yield a rule for each way of glossing a value pair that differs from its merged name."""
        for (first_value, second_value), name in merged_names.items():
            conditions = (
                self._iter_value_conditions(scheme, self.first, first_value),
                self._iter_value_conditions(scheme, self.second, second_value),
            )
            for left, right in product(*conditions):
                merged_fields = {
                    field: getattr(left, field) or getattr(right, field)
                    for field in WordCondition.model_fields
                } | {"labels": left.labels + right.labels, "without": left.without + right.without}
                rule = ValueRule.model_validate(merged_fields | {"gives": {self.first: name}})
                if (
                    WordCondition.model_validate(merged_fields) != WordCondition()
                    and ".".join(rule.labels) != name
                ):
                    yield rule

    def _iter_value_conditions(
        self, scheme: Scheme, dimension: str, value: str
    ) -> Iterator[WordCondition]:
        """Yield each condition under which a word has `value` in `dimension`."""
        is_default = value in self._get_default_values(scheme, dimension)
        if is_default:
            yield WordCondition()
        if value and not (is_default and value.islower()):
            yield WordCondition(labels=(value,))
        yield from (rule for rule in scheme.rules if rule.gives.get(dimension) == value)
