"""Export as UniMorph, with a key to the numbered tags that stand for the language's own labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, product
from typing import NamedTuple

from app.coverage.attestation import FormStatus
from app.formats.tabular.writer import write_csv
from app.grammar.glossing.arguments import VerbArgument, parse_argument
from app.grammar.glossing.display_names import format_long_name
from app.grammar.scheme.cells import Cell, ParadigmAxis
from app.grammar.scheme.models import Scheme
from app.reports.cell_features import assign_cases, iter_marked_values
from app.reports.paradigm_forms import ParadigmForm
from app.reports.unimorph_tags import (
    ARGUMENT_CATEGORY_INDEX,
    CATEGORY_INDICES,
    TAGS_BY_AGREEMENT_VALUE,
    find_universal_tags,
)

ELICITED_TAG_NUMBER = 99
"""Reserved in every project, so that the status can be read without the key."""
KEY_COLUMNS = ("tag", "dimension", "label", "meaning")
_STATUS_TAGS = {
    FormStatus.ATTESTED: "",
    FormStatus.ELICITED: f";LGSPEC{ELICITED_TAG_NUMBER}",
    # These two are outside the schema on purpose, so that no tool takes a guess for evidence.
    FormStatus.ACCEPTED: ";ACCEPTED",
    FormStatus.PREDICTED: ";PREDICTED",
}


class SpecificFeature(NamedTuple):
    """What one `LGSPEC` tag stands for."""

    dimension: str
    label: str


class _Bundle(NamedTuple):
    universal_tags: tuple[str, ...]
    specific_features: frozenset[SpecificFeature]

    def add_features(self, features: Iterable[SpecificFeature]) -> _Bundle:
        return self._replace(specific_features=self.specific_features.union(features))


_Reading = tuple[SpecificFeature, ...]
"""The marked values of one reading of a cell, in which no value is joined."""


class UnimorphTagger:
    """Gives each reading of each cell of `scheme` a valid bundle that no other reading has.

    `meanings` has the project's definition of each uppercase atomic label.
    """

    def __init__(self, scheme: Scheme, meanings: Mapping[str, str]) -> None:
        self._scheme, self._meanings = scheme, meanings
        self._bundles = {name: self._build_class_bundles(name) for name in scheme.cell_spaces}
        class_counts = Counter(
            bundle for bundles in self._bundles.values() for bundle in set(bundles.values())
        )
        features: set[SpecificFeature] = set()
        for name, bundles in self._bundles.items():
            for reading, bundle in bundles.items():
                if class_counts[bundle] > 1:
                    bundles[reading] = bundle.add_features([SpecificFeature("class", name)])
                features |= bundles[reading].specific_features
        numbers = (number for number in count(1) if number != ELICITED_TAG_NUMBER)
        self._numbers = dict(zip(sorted(features), numbers, strict=False))

    def list_bundles(self, verb_class: str, cell: Cell) -> list[str]:
        """Return a bundle for each reading of `cell`, as UniMorph lists syncretic forms separately.

        With one participant a bundle is `V;SG;2;PST`, and with two `V;NOM(2,SG);ACC(3,PL);PST`.
        """
        readings = self._iter_readings(verb_class, cell)
        return [self._format_bundle(self._bundles[verb_class][reading]) for reading in readings]

    def list_key_rows(self) -> list[tuple[str, ...]]:
        """Return a row with the columns `KEY_COLUMNS` for each language-specific tag."""
        rows = {
            number: (*feature, self._describe_feature(feature))
            for feature, number in self._numbers.items()
        }
        rows[ELICITED_TAG_NUMBER] = ("status", "elicited", "given by a speaker on request")
        return [(f"LGSPEC{number}", *row) for number, row in sorted(rows.items())]

    def _format_bundle(self, bundle: _Bundle) -> str:
        numbers = sorted(self._numbers[feature] for feature in bundle.specific_features)
        return ";".join([*bundle.universal_tags, *(f"LGSPEC{number}" for number in numbers)])

    def _describe_feature(self, feature: SpecificFeature) -> str:
        name, label = feature
        if name == "class":
            return "a verb class"
        dimension = self._scheme.dimensions.get(name)
        meaning = (
            self._meanings.get(label.upper())
            or (dimension and dimension.long_names.get(label))
            or format_long_name(label)
        )
        return "" if meaning == label else meaning

    def _iter_readings(self, verb_class: str, cell: Cell) -> Iterator[_Reading]:
        return product(
            *(
                [SpecificFeature(axis.name, member) for member in _expand_value(axis, value)]
                for axis, value in iter_marked_values(self._scheme, verb_class, cell)
            )
        )

    def _build_class_bundles(self, verb_class: str) -> dict[_Reading, _Bundle]:
        space = self._scheme.cell_spaces[verb_class]
        cases = assign_cases(self._scheme, verb_class)
        readings = dict.fromkeys(
            reading
            for cell in space.cells + space.doubtful
            for reading in self._iter_readings(verb_class, cell)
        )
        readings_by_bundle: dict[_Bundle, _Reading] = {}
        # The shortest reading is first, so a later one with its bundle has a value that it lacks.
        for reading in sorted(readings, key=len):
            bundle = self._build_bundle(reading, cases)
            if bundle in readings_by_bundle:
                bundle = bundle.add_features(set(reading) - set(readings_by_bundle[bundle]))
            if bundle in readings_by_bundle:
                bundle = bundle.add_features([SpecificFeature("cell", _join_values(reading))])
            readings_by_bundle[bundle] = reading
        return {reading: bundle for bundle, reading in readings_by_bundle.items()}

    def _build_bundle(self, reading: _Reading, cases: Mapping[str, str]) -> _Bundle:
        tags_by_category: dict[int, list[str]] = {ARGUMENT_CATEGORY_INDEX: []}
        features = set()
        for name, value in reading:
            for label, tags, is_complete in self._iter_value_parts(name, value):
                categories = {CATEGORY_INDICES[tag]: [tag] for tag in tags}
                if name in cases and tags:
                    argument_tags = ",".join(tags)
                    tags_by_category[ARGUMENT_CATEGORY_INDEX] += [f"{cases[name]}({argument_tags})"]
                elif tags_by_category.keys().isdisjoint(categories):
                    tags_by_category |= categories
                else:
                    is_complete = False
                if not is_complete:
                    features.add(SpecificFeature(name, label))
        tags_by_category.setdefault(CATEGORY_INDICES["V"], ["V"])
        ordered_tags = (tag for _, tags in sorted(tags_by_category.items()) for tag in tags)
        return _Bundle(tuple(ordered_tags), frozenset(features))

    def _iter_value_parts(self, name: str, value: str) -> Iterator[tuple[str, list[str], bool]]:
        """Yield each label of `value`, its tags, and whether they express all of its meaning."""
        if self._scheme.dimensions[name].roles and (argument := parse_argument(value)):
            tags, untagged_labels = _convert_argument(argument)
            yield value, tags, True
            yield from ((label, [], False) for label in untagged_labels)
        else:
            for label in filter(None, value.split(".")):
                yield label, *find_universal_tags(label, self._meanings.get(label.upper(), ""))


def _expand_value(axis: ParadigmAxis, value: str) -> Iterator[str]:
    """Yield the members of a joined `value`, with each person of `2|3SG` separately."""
    for member in axis.expand_value(value):
        argument = parse_argument(member) if axis.is_argument else None
        if argument and len(argument.persons) > 1:
            yield from (person.canonical_label for person in argument.expand_alternatives())
        else:
            yield member


def _join_values(reading: _Reading) -> str:
    return " ".join(f"{name}={value}" for name, value in reading)


def _convert_argument(argument: VerbArgument) -> tuple[list[str], list[str]]:
    """Return the tags of `argument`, and the labels of its features that have none.

    >>> _convert_argument(parse_argument("1NSG.INCL.F"))
    (['1+INCL', 'FEM'], ['NSG'])
    """
    labels = [
        VerbArgument(**{field: values}).canonical_label
        for field, values in argument.without_roles._asdict().items()
        if values
    ]
    tags = [TAGS_BY_AGREEMENT_VALUE[label] for label in labels if label in TAGS_BY_AGREEMENT_VALUE]
    untagged_labels = [label for label in labels if label not in TAGS_BY_AGREEMENT_VALUE]
    # Person and clusivity are one category.
    if argument.persons and (clusivity := next((t for t in tags if t in ("INCL", "EXCL")), "")):
        tags.remove(clusivity)
        if tags[0] == "1":
            tags[0] = f"1+{clusivity}"
        else:
            untagged_labels.append(clusivity)
    return tags, untagged_labels


def write_unimorph(
    tagger: UnimorphTagger, forms: Iterable[ParadigmForm], *, include_predictions: bool
) -> bytes:
    """Return a row for each reading of each of `forms` that a speaker produced.

    `include_predictions` adds the accepted and predicted forms, and a column of probabilities. A
    row asserts that its form exists, so rejected forms have none.
    """
    statuses = (
        {*_STATUS_TAGS} if include_predictions else {FormStatus.ATTESTED, FormStatus.ELICITED}
    )
    lines = []
    for form in (form for form in forms if form.status in statuses):
        for features in tagger.list_bundles(form.verb_class, form.cell):
            # The status is a feature, so that a script that reads only three columns still sees it.
            columns = [form.lemma, form.form, features + _STATUS_TAGS[form.status]]
            if include_predictions:
                columns.append("" if form.probability is None else str(form.probability))
            # The format has no quoting or escaping: quotes and apostrophes are letters.
            lines.append("\t".join(" ".join(column.split()) for column in columns) + "\n")
    return "".join(dict.fromkeys(lines)).encode()


def write_unimorph_key(tagger: UnimorphTagger) -> bytes:
    return write_csv([KEY_COLUMNS, *tagger.list_key_rows()], delimiter="\t")
