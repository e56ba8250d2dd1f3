"""Operations that say what a label is, on a scheme that the induction no longer maintains."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, Self

from pydantic import Field

from app.errors import UserError
from app.grammar.aggregation import get_most_frequent, remove_duplicates
from app.grammar.glossing.arguments import parse_atom
from app.grammar.glossing.parser import normalize_label
from app.grammar.scheme.components import (
    Dimension,
    GlossSpelling,
    LabelLists,
    Region,
    ValidName,
    ValueRule,
    VerbClass,
)
from app.grammar.scheme.descriptions import LABEL_KIND_DESCRIPTIONS
from app.grammar.scheme.identity import SchemeTranslator
from app.grammar.scheme.models import Scheme, get_class_values
from app.grammar.scheme.operations.base import SchemeOperation, get_by_name_or_raise
from app.grammar.scheme.operations.dimensions import AddValueOperation
from app.grammar.scheme.rename_maps import (
    DimensionRenameMap,
    SchemeRenameMap,
    migrate_class,
    migrate_scheme,
)
from app.text_format import format_truncated_list

LabelListName = Literal["derivation", "outer", "inflection_class", "ignored"]

_NEW_DEFAULT_VALUE = "unmarked"


class ClassifyLabelsOperation(SchemeOperation):
    """Moves each label to one of the scheme's `LabelLists`, or to none.

    A listed label gives no value, so each value that contains it is merged into the value without
    it: `PST.HAB` into `PST`, and `HAB` into the default.
    """

    action: Literal["classify_labels"] = "classify_labels"
    kinds: dict[ValidName, LabelListName | None] = Field(min_length=1)

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        rename_map = self.build_rename_map(scheme)
        # A class condition cannot see a label whose morph is stripped or is part of the stem.
        hidden_labels = self._get_labels("derivation", "outer")
        classes = {
            name: _prepare_class(scheme, verb_class, rename_map, self._get_listed_labels())
            for name, verb_class in scheme.classes.items()
            if hidden_labels.isdisjoint(_parse_atoms(*verb_class.when.labels))
        }
        scheme = scheme.model_copy(
            update={
                "classes": classes,
                "rules": tuple(self._iter_stripped_rules(scheme)),
                "labels": _move_labels(scheme.labels, self.kinds),
                "spelling": self._update_spelling(scheme.spelling),
            }
        )
        dimensions = {
            name: _merge_values(dimension, rename_map.get_dimension_map(name))
            for name, dimension in scheme.dimensions.items()
        }
        fields = migrate_scheme(scheme, dimensions, rename_map)
        for verb_class in fields["classes"].values():
            verb_class["values"] = {
                name: values
                for name, values in verb_class["values"].items()
                if name not in rename_map.dimensions or set(values) != set(dimensions[name].values)
            }
        return Scheme.model_validate(fields)

    def build_rename_map(self, scheme: Scheme) -> SchemeRenameMap:
        return SchemeRenameMap(
            dimensions={
                name: DimensionRenameMap(name=name, values=merges)
                for name in scheme.dimensions
                if (merges := _find_merges(scheme, name, self._get_listed_labels()))
            }
        )

    def translate_names(self, translator: SchemeTranslator) -> Self:
        return self

    def format_summary(self) -> str:
        return "; ".join(
            f"{label} is {LABEL_KIND_DESCRIPTIONS[kind] if kind else 'inflection'}"
            for label, kind in self.kinds.items()
        )

    def _get_labels(self, *kinds: str) -> set[str]:
        return {normalize_label(label) for label, kind in self.kinds.items() if kind in kinds}

    def _get_listed_labels(self) -> set[str]:
        return self._get_labels(*LABEL_KIND_DESCRIPTIONS)

    def _update_spelling(self, spelling: GlossSpelling) -> GlossSpelling:
        """Stop the parser from reading a listed label as part of an argument, as in `3SG.I`."""
        atoms = (label.upper() for label, kind in self.kinds.items() if kind and parse_atom(label))
        not_agreement = remove_duplicates([*spelling.not_agreement, *atoms])
        return spelling.model_copy(update={"not_agreement": not_agreement})

    def _iter_stripped_rules(self, scheme: Scheme) -> Iterator[ValueRule]:
        """Yield the rules without the listed labels, unless what remains already has a value."""
        labels = self._get_listed_labels()
        spellings = {
            frozenset(atoms)
            for name in scheme.dimensions
            for _, atoms in _iter_spellings(scheme, name)
        }
        for rule in scheme.rules:
            atoms = _parse_atoms(*rule.labels)
            remainder = [atom for atom in atoms if atom not in labels]
            if len(remainder) == len(atoms):
                yield rule
            elif remainder and frozenset(remainder) not in spellings:
                yield rule.model_copy(update={"labels": (".".join(remainder),)})


class InflectLabelOperation(SchemeOperation):
    """Removes `label` from the `LabelLists` and other dimensions, and adds its values."""

    action: Literal["inflect_label"] = "inflect_label"
    label: str
    dimension: str
    values_by_class: Region

    def apply_to_scheme(self, scheme: Scheme) -> Scheme:
        get_by_name_or_raise(scheme.dimensions, self.dimension, "dimension")
        if removal := self._build_removal(scheme):
            scheme = removal.apply_to_scheme(scheme)
        for class_name, values in self.values_by_class.items():
            get_by_name_or_raise(scheme.classes, class_name, "class")
            for value in values:
                scheme = AddValueOperation(
                    dimension=self.dimension, value=value, classes=(class_name,)
                ).apply_to_scheme(scheme)
        return scheme.model_copy(update={"labels": _move_labels(scheme.labels, {self.label: None})})

    def build_rename_map(self, scheme: Scheme) -> SchemeRenameMap:
        removal = self._build_removal(scheme)
        return removal.build_rename_map(scheme) if removal else SchemeRenameMap()

    def translate_names(self, translator: SchemeTranslator) -> Self:
        values_by_class = {
            translator.map_class(name): [translator.map_value(self.dimension, v) for v in values]
            for name, values in self.values_by_class.items()
        }
        dimension = translator.map_dimension(self.dimension)
        return self.model_copy(update={"dimension": dimension, "values_by_class": values_by_class})

    def format_summary(self) -> str:
        values = sorted({value for values in self.values_by_class.values() for value in values})
        return f"{self.label} marks {self.dimension}: added {format_truncated_list(values)}"

    def _build_removal(self, scheme: Scheme) -> ClassifyLabelsOperation | None:
        """Build the operation that takes the label out of the dimensions, unless it is in this."""
        if self.dimension in find_dimensions_with_label(scheme, self.label):
            return None
        return ClassifyLabelsOperation(kinds={self.label: "ignored"})


def find_dimensions_with_label(scheme: Scheme, label: str) -> list[str]:
    """Return the dimensions that have a value whose name or rule contains the atomic `label`."""
    return [
        name
        for name in scheme.dimensions
        if any(normalize_label(label) in atoms for _, atoms in _iter_spellings(scheme, name))
    ]


def build_classify_operation(
    scheme: Scheme, lists: Mapping[str, Sequence[str]]
) -> ClassifyLabelsOperation:
    """Build the operation that sets the label lists to `lists`. Raise UserError if they are so."""
    old_lists = dict(scheme.labels)
    kinds: dict[str, str | None] = {}
    for name, labels in lists.items():
        kinds |= {label: name for label in labels if label not in old_lists[name]}
    for name, old_labels in old_lists.items():
        for label in old_labels:
            if label not in lists[name]:
                kinds.setdefault(label, next((key for key in lists if label in lists[key]), None))
    if not kinds:
        raise UserError("That is how the scheme stands already.")
    return ClassifyLabelsOperation.model_validate({"kinds": kinds})


def _parse_atoms(*entries: str) -> list[str]:
    return [normalize_label(atom) for entry in entries for atom in re.split("[.:]", entry)]


def _move_labels(lists: LabelLists, kinds: Mapping[str, str | None]) -> LabelLists:
    new_kinds = {normalize_label(label): kind for label, kind in kinds.items()}
    fields = {}
    for name, old_labels in lists:
        labels = {normalize_label(label): label for label in (*kinds, *old_labels)}
        old_keys = [normalize_label(label) for label in old_labels]
        fields[name] = [
            labels[key]
            for key in dict.fromkeys([*old_keys, *new_kinds])
            if new_kinds.get(key, name) == name
        ]
    return LabelLists.model_validate(fields)


def _iter_spellings(scheme: Scheme, dimension: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each value of `dimension` with each list of labels by which it is glossed.

    A name that is not in capitals is taken for no gloss if a rule gives the value.
    """
    for value in scheme.dimensions[dimension].values:
        rules = [rule for rule in scheme.rules if rule.gives.get(dimension) == value]
        if value.isupper() or not rules:
            yield value, _parse_atoms(value)
        for rule in rules:
            yield value, _parse_atoms(*rule.labels)


def _find_merges(scheme: Scheme, dimension: str, labels: set[str]) -> Region:
    """Map each value that cannot be glossed without one of `labels` to its successor."""
    spellings = list(_iter_spellings(scheme, dimension))
    defaults = Counter(
        verb_class.absent[dimension]
        for verb_class in scheme.classes.values()
        if dimension in verb_class.absent
        and labels.isdisjoint(_parse_atoms(verb_class.absent[dimension]))
    )
    remaining = [(value, atoms) for value, atoms in spellings if labels.isdisjoint(atoms)]
    retained_values = {*defaults, *(value for value, _ in remaining)}
    targets = {frozenset(atoms): value for value, atoms in reversed(remaining)}
    targets.setdefault(frozenset(), get_most_frequent(defaults) or _NEW_DEFAULT_VALUE)
    merges: Region = {}
    for value, atoms in spellings:
        if value not in retained_values and value not in merges:
            remainder = [atom for atom in atoms if atom not in labels]
            merges[value] = (targets.setdefault(frozenset(remainder), ".".join(remainder)),)
    return merges


def _merge_values(dimension: Dimension, dimension_map: DimensionRenameMap) -> Dimension:
    retained_values = [value for value in dimension.values if value not in dimension_map.values]
    values = dimension_map.map_values(
        value
        for value in dimension.values
        if value in retained_values or dimension_map.values[value][0] not in retained_values
    )
    long_names = {
        value: name
        for value, name in dimension.long_names.items()
        if value not in dimension_map.values
    }
    return dimension.model_copy(update={"values": values, "long_names": long_names})


def _prepare_class(
    scheme: Scheme, verb_class: VerbClass, rename_map: SchemeRenameMap, labels: set[str]
) -> VerbClass:
    """Remove from `verb_class` each value that is merged into another value that it has.

    That other value thereby retains its own parts, joins and exclusions.
    """
    class_values = get_class_values(scheme, verb_class)
    defaults, deletions = dict(verb_class.absent), {}
    for name in class_values.keys() & rename_map.dimensions.keys():
        merges, values = rename_map.dimensions[name].values, class_values[name]
        bare_values = [v for v in values if v in merges and labels.issuperset(_parse_atoms(v))]
        deleted_values = [
            value
            for value in values
            if value in merges
            and value != defaults.get(name)
            and (merges[value][0] in values or (value in bare_values and name in defaults))
        ]
        deletions[name] = DimensionRenameMap(name=name, values=dict.fromkeys(deleted_values, ()))
        if bare_values and name not in defaults:
            (target,) = merges[bare_values[0]]
            defaults[name] = target if target in values else bare_values[0]
    doubtful = _remove_confirmed_values(verb_class.doubtful, class_values, rename_map)
    verb_class = verb_class.model_copy(
        update={
            "values": verb_class.values | {name: class_values[name] for name in deletions},
            "absent": defaults,
            "doubtful": tuple(doubtful),
        }
    )
    return VerbClass.model_validate(
        migrate_class(verb_class, class_values, SchemeRenameMap(dimensions=deletions))
    )


def _remove_confirmed_values(
    doubtful: Iterable[Region], class_values: Region, rename_map: SchemeRenameMap
) -> Iterator[Region]:
    """Yield `doubtful`, without each rare value into which a counted value is merged."""
    regions = list(doubtful)
    for region in regions:
        if len(region) != 1:
            yield region
            continue
        ((name, values),) = region.items()
        rare_values = {v for other in regions if other.keys() == {name} for v in other[name]}
        counted_values = rename_map.get_dimension_map(name).map_values(
            set(class_values[name]) - rare_values
        )
        if values := tuple(value for value in values if value not in counted_values):
            yield {name: values}
