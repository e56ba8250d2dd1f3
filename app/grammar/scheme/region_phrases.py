"""English phrases for regions of a paradigm, in grammatical terms instead of labels."""

from collections.abc import Callable, Collection, Mapping, Sequence

from app.grammar.glossing.arguments import FeatureValues, VerbArgument, parse_argument
from app.grammar.glossing.display_names import format_long_name
from app.grammar.scheme.cells import ParadigmAxis
from app.grammar.scheme.components import Dimension, Region, ValueJoin
from app.text_format import format_alternatives

MAX_LISTED_VALUE_COUNT = 6

_ORDINALS = {"1": "first", "2": "second", "3": "third", "4": "fourth"}
_CLUSIVITY_NAMES = {"INCL": "inclusive", "EXCL": "exclusive"}
_ZERO_VALUES = ("unmarked", "neutral")
_FEATURE_SELECTORS: tuple[Callable[[VerbArgument], VerbArgument], ...] = (
    lambda argument: VerbArgument(persons=argument.persons),
    lambda argument: VerbArgument(numbers=argument.numbers),
    lambda argument: VerbArgument(argument.persons, argument.numbers),
)
"""The projections by which several values can be named at once, most general first."""


class RegionPhraser:
    """Describes regions of the class that has `axes`."""

    def __init__(self, axes: Sequence[ParadigmAxis], dimensions: Mapping[str, Dimension]) -> None:
        # Arguments come last: "the past with a plural object".
        self._axes = {axis.name: axis for axis in sorted(axes, key=lambda axis: axis.is_argument)}
        has_one_argument = sum(axis.is_argument and not axis.is_gender for axis in axes) == 1
        nouns = {
            axis.name: _choose_noun(axis.name, dimensions[axis.name], has_one_argument)
            for axis in axes
        }
        self._nouns = {
            name: noun if list(nouns.values()).count(noun) == 1 else name
            for name, noun in nouns.items()
        }

    def describe_region(self, region: Region) -> str:
        """Return a noun phrase, such as "the recent past with a second-person object"."""
        phrases = [
            self._describe_values(axis, values)
            for name, axis in self._axes.items()
            if (values := [value for value in axis.values if value in region.get(name, ())])
            and (len(values) < len(axis.values) or len(region) == 1)
        ]
        first, *others = phrases or ["any of these values"]
        return f"{first} with {' and '.join(others)}" if others else first

    def describe_part(self, region: Region, omitted_names: Sequence[str]) -> str:
        nouns = format_alternatives([self._nouns[name] for name in omitted_names])
        return f"Forms with {self.describe_region(region)} do not vary for {nouns}."

    def describe_join(self, join: ValueJoin) -> str:
        axis = self._axes[join.dimension]
        members = [self._name_value(axis, value) for value in axis.joined[join.joined_name]]
        if axis.is_argument:
            members = list(map(_add_article, members))
        *others, last = _truncate_names(members)
        member_list = f"{', '.join(others)} and {last}" if others else last
        noun = self._nouns[axis.name]
        condition = {name: join.when[name] for name in join.when if name != axis.name}
        subject = f"Forms with {self.describe_region(condition)}" if condition else "The forms"
        if axis.is_argument:
            return f"{subject} are the same for {_add_noun(member_list, noun)}."
        return f"{subject} are the same for {member_list}."

    def _describe_values(self, axis: ParadigmAxis, values: Sequence[str]) -> str:
        noun = self._nouns[axis.name]
        other_values = [value for value in axis.values if value not in values]
        names, other_names = (self._name_values(axis, group) for group in (values, other_values))
        if other_names and len(names) > 2 * len(other_names):
            return f"any {noun} but {self._format_names(axis, other_names, noun='one')}"
        return self._format_names(axis, names, noun)

    def _format_names(self, axis: ParadigmAxis, names: Sequence[str], noun: str) -> str:
        alternatives = format_alternatives(_truncate_names(names))
        if not axis.is_argument:
            return alternatives
        return _add_noun(_add_article(alternatives), noun)

    def _name_values(self, axis: ParadigmAxis, values: Collection[str]) -> list[str]:
        """Name `values`, with one name for all that share a person or a number."""
        arguments = {
            value: argument
            for value in axis.values
            if axis.is_argument and (argument := parse_argument(value))
        }
        names: dict[str, str] = {}
        for select_features in _FEATURE_SELECTORS:
            groups: dict[VerbArgument, set[str]] = {}
            for value, argument in arguments.items():
                groups.setdefault(select_features(argument), set()).add(value)
            for features, group in groups.items():
                if any(features) and len(group) > 1 and group <= set(values):
                    names = dict.fromkeys(group, _name_argument(features)) | names
        return list(dict.fromkeys(names.get(v) or self._name_value(axis, v) for v in values))

    def _name_value(self, axis: ParadigmAxis, value: str) -> str:
        if axis.is_argument:
            argument = parse_argument(value)
            return _name_argument(argument) if argument else axis.long_names[value]
        if axis.long_names[value] in _ZERO_VALUES:
            return f"{axis.long_names[value]} {self._nouns[axis.name]}"
        return f"the {axis.long_names[value]}"


def _choose_noun(name: str, dimension: Dimension, is_only_argument: bool) -> str:
    roles = dimension.roles
    if "A" in roles or ("S" in roles and (is_only_argument or "P" not in roles)):
        return "subject"
    if "P" in roles:
        return "object"
    if "IO" in roles:
        return "indirect object"
    return "tense, aspect or mood" if name == "tam" else name.replace("_", " ")


def _name_argument(argument: VerbArgument) -> str:
    """Return the features of `argument` as adjectives.

    >>> _name_argument(parse_argument("2|3SG.F")), _name_argument(parse_argument("1DU.INCL"))
    ('second- or third-person feminine singular', 'first-person dual inclusive')
    """
    person = "- or ".join(_ORDINALS[person] for person in sorted(argument.persons))
    adjectives = [
        person and f"{person}-person",
        _name_feature("genders", argument.genders),
        _name_feature("numbers", argument.numbers),
        *(_CLUSIVITY_NAMES[value] for value in sorted(argument.clusivity)),
    ]
    return " ".join(filter(None, adjectives))


def _name_feature(field_name: str, values: FeatureValues) -> str:
    label = VerbArgument(**{field_name: values}).canonical_label
    return label and format_long_name(label, ["S"])


def _add_article(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


def _add_noun(adjectives: str, noun: str) -> str:
    return f"{adjectives} {'agreement marker' if noun == 'gender' else noun}"


def _truncate_names(names: Sequence[str]) -> list[str]:
    if len(names) <= MAX_LISTED_VALUE_COUNT:
        return list(names)
    listed_names = names[: MAX_LISTED_VALUE_COUNT - 1]
    return [*listed_names, f"{len(names) - len(listed_names)} more"]
