"""Agreement labels: `3SG.F`, `2|3PL`, `1sgA`, `A3S`, `1PL.INCL`, `II.PL`, `1SG.S/A`."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

ArgumentRole = Literal["S", "A", "P", "IO"]
"""The sole argument, the actor, the undergoer and the indirect object."""

FeatureValues = frozenset[str]
"""The possible values of a feature. Empty if the label leaves the feature unspecified."""

_NUMBERS = {
    **dict.fromkeys(["SG", "SING"], "SG"),
    **dict.fromkeys(["DU", "DL", "DUAL"], "DU"),
    **dict.fromkeys(["PC", "PAUC", "PAU"], "PC"),
    **{"TRI": "TRI", "PL": "PL", "NSG": "DU PL", "ND": "SG PL", "NDU": "SG PL"},
}
_ROMAN_NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII"]
_GENDERS = {
    **{gender: gender for gender in ["M", "F", "N", "H", "NH", "AN", "INAN", "OBV", "COMM"]},
    **{gender: gender for gender in [*_ROMAN_NUMERALS, "B", "D", "J"]},
    **{"MASC": "M", "FEM": "F", "HUM": "H", "NHUM": "NH", "ANIM": "AN"},
}
_CLUSIVITY = {"INCL": "INCL", "EXCL": "EXCL"}
_ROLES = {
    **dict.fromkeys(["S", "SBJ", "SUBJ", "SM"], "S"),
    **dict.fromkeys(["A", "AG"], "A"),
    **dict.fromkeys(["P", "O", "U", "OBJ", "OM", "PAT", "UND"], "P"),
    "IO": "IO",
}
CASE_ROLES = {"NOM": "S A", "ERG": "A", "ABS": "S P", "ACC": "P", "DAT": "IO", "B": "S P"}
"""The roles of case labels and of the B of "set B". They apply only next to a person."""

_SHORT_NUMBERS = {"S": "SG", "D": "DU", "P": "PL"}
_SHORT_CLUSIVITY = {name[:length]: name for name in _CLUSIVITY for length in (1, 2, 3)}
_VALUE_ORDER = [
    *["1", "2", "3", "4"],
    *["SG", "DU", "TRI", "PC", "PL"],
    *["INCL", "EXCL"],
    *["S", "A", "P", "IO"],
    *_GENDERS.values(),
]


def _build_alternation(*tables: Iterable[str]) -> str:
    return "|".join(sorted({key for table in tables for key in table}, key=len, reverse=True))


_COMPACT_LABEL_PATTERN = re.compile(
    rf"(?P<role1>{_build_alternation(_ROLES, CASE_ROLES)})?"
    r"(?P<number1>SG|DU|PL)?"
    r"(?P<person>[1-4])"
    r"(?P<gender1>MASC|FEM|[MF]|N(?=PL))?"
    rf"(?P<number2>{_build_alternation(_NUMBERS)})?"
    r"(?P<short_number>[SDP])??"
    rf"(?P<clusivity>{_build_alternation(_CLUSIVITY, _SHORT_CLUSIVITY)})?"
    r"(?P<gender2>MASC|FEM|[MFN])?"
    rf"(?P<role2>{_build_alternation(_ROLES, CASE_ROLES)})?"
)
_GENDER_NUMBER_PATTERN = re.compile(r"([MFNH])(SG|DU|PL)|(SG|DU|PL)([MFN])")
_NOUN_CLASS_PATTERN = re.compile(r"(?:CL|NC|BANTU|N?AN|INAN)\d+|[5-9]|1\d|CL#\w+")
"""`CL#X` is a class that only its label X names."""


class VerbArgument(NamedTuple):
    """The agreement features of one participant. Several `persons` indicate syncretism."""

    persons: FeatureValues = frozenset()
    numbers: FeatureValues = frozenset()
    clusivity: FeatureValues = frozenset()
    genders: FeatureValues = frozenset()
    roles: FeatureValues = frozenset()

    @property
    def canonical_label(self) -> str:
        """The label in canonical spelling.

        >>> parse_argument("2/3sgA").canonical_label, parse_argument("PL.II").canonical_label
        ('2|3SG.A', 'II.PL')
        """
        persons, numbers, clusivity, genders, roles = (
            "|".join(_sort_values(feature)) for feature in self
        )
        numbers = {"DU|PL": "NSG", "SG|PL": "ND"}.get(numbers, numbers)
        parts = [persons + numbers, clusivity, genders]
        if not persons:
            parts.reverse()
        return ".".join(filter(None, [*parts, roles.replace("|", "/")]))

    @property
    def sort_key(self) -> tuple[tuple[int, ...], ...]:
        """A key that orders by person, number and gender, as paradigm tables do."""
        return tuple(
            tuple(_get_value_sort_key(value)[0] for value in _sort_values(feature))
            for feature in self
        )

    @property
    def without_roles(self) -> VerbArgument:
        return self._replace(roles=frozenset())

    def unify_with(self, other: VerbArgument) -> VerbArgument | None:
        """Intersect the features of `self` and `other`. Return None if they conflict.

        >>> parse_argument("2|3NSG").unify_with(parse_argument("DU")).canonical_label
        '2|3DU'
        """
        pairs = list(zip(self, other, strict=True))
        if any(left and right and not left & right for left, right in pairs):
            return None
        return VerbArgument(*(left & right or left or right for left, right in pairs))

    def is_superset_of(self, other: VerbArgument) -> bool:
        """Return whether `self` subsumes `other`: `other` is equal or more specific."""
        return self.unify_with(other) == other

    def expand_alternatives(self, expand_numbers: bool = False) -> list[VerbArgument]:
        """Return one argument per person, and per number too if `expand_numbers`."""
        persons = [frozenset([person]) for person in _sort_values(self.persons)]
        numbers = [frozenset([number]) for number in _sort_values(self.numbers) if expand_numbers]
        return [
            self._replace(persons=person, numbers=number)
            for person, number in product(persons or [self.persons], numbers or [self.numbers])
        ]


@cache
def parse_argument(label: str) -> VerbArgument | None:
    """Parse an agreement label. Return None if `label` is another label, or only a role.

    >>> sorted(parse_argument("2|3SG.F").persons), parse_argument("PST"), parse_argument("A")
    (['2', '3'], None, None)
    """
    argument: VerbArgument | None = VerbArgument()
    for atom in label.split("."):
        part = parse_atom(atom)
        argument = argument.unify_with(part) if argument and part else None
    return argument if argument and argument.without_roles != VerbArgument() else None


def has_person(label: str) -> bool:
    return bool((argument := parse_argument(label)) and argument.persons)


@cache
def parse_atom(atom: str, short_numbers: bool = False) -> VerbArgument | None:
    """Parse one dot-separated part of a label. Return None if `atom` is not agreement.

    With `short_numbers`, the P of `3P` means plural instead of undergoer, and S means singular.
    """
    alternatives = [
        _parse_alternative(alternative, short_numbers) for alternative in re.split("[|/]", atom)
    ]
    arguments = [alternative for alternative in alternatives if alternative]
    if len(arguments) < len(alternatives):
        return None
    return VerbArgument(*(frozenset().union(*feature) for feature in zip(*arguments, strict=True)))


def _parse_alternative(atom: str, short_numbers: bool) -> VerbArgument | None:
    upper = re.sub("^IMPE?RS", "4", atom.upper())
    tables = [_NUMBERS, _CLUSIVITY, _GENDERS, _ROLES]
    if any(upper in table for table in tables):
        return _build_argument("", *(table.get(upper) for table in tables))
    if _NOUN_CLASS_PATTERN.fullmatch(upper):
        return _build_argument("", "", "", upper, "")
    if match := _GENDER_NUMBER_PATTERN.fullmatch(upper):
        return _build_argument("", match[2] or match[3], "", match[1] or match[4], "")
    if not (match := _COMPACT_LABEL_PATTERN.fullmatch(upper)):
        return None
    full_number = match["number1"] or match["number2"]
    number = _NUMBERS.get(full_number) or _SHORT_NUMBERS.get(match["short_number"])
    role = match["role2"]
    if (
        not number
        and role in ("S", "P")
        and (short_numbers or match["role1"] or atom[-1].islower())
    ):
        number, role = _SHORT_NUMBERS[role], None
    return _build_argument(
        match["person"],
        number,
        (_CLUSIVITY | _SHORT_CLUSIVITY).get(match["clusivity"]),
        _GENDERS.get(match["gender1"] or match["gender2"]),
        (_ROLES | CASE_ROLES).get(role or match["role1"]),
    )


def _build_argument(*features: str | None) -> VerbArgument:
    """Build an argument from one space-separated string of values per field."""
    return VerbArgument(*(frozenset((feature or "").split()) for feature in features))


def _get_value_sort_key(value: str) -> tuple[int, str]:
    """Return the sort key of `value`. Numbered noun classes sort last, by number."""
    if value in _VALUE_ORDER:
        return _VALUE_ORDER.index(value), value
    return len(_VALUE_ORDER) + int(re.sub(r"\D", "", value) or 0), value


def _sort_values(feature: FeatureValues) -> list[str]:
    return sorted(feature, key=_get_value_sort_key)


@cache
def find_matching_values(argument: VerbArgument, values: Sequence[str]) -> tuple[str, ...]:
    """Return the dimension `values` that `argument` could denote.

    Each person of `argument` matches the narrowest value that subsumes it, else the values that it
    subsumes, else those that it unifies with.

    >>> values = ("1SG", "2SG", "3SG", "3PL")
    >>> [find_matching_values(parse_argument(label), values) for label in ["2|3SG", "3SG.F"]]
    [('2SG', '3SG'), ('3SG',)]
    """
    parsed = {
        value: value_argument.without_roles
        for value in values
        if (value_argument := parse_argument(value))
    }
    matches = set()
    for alternative in argument.without_roles.expand_alternatives():
        supersets = [value for value in parsed if parsed[value].is_superset_of(alternative)]
        narrowest_supersets = [
            value
            for value in supersets
            if not any(
                parsed[value].is_superset_of(parsed[other]) for other in supersets if other != value
            )
        ]
        subsets = [value for value in parsed if alternative.is_superset_of(parsed[value])]
        matches.update(
            narrowest_supersets[:1]
            or subsets
            or [value for value in parsed if parsed[value].unify_with(alternative)]
        )
    return tuple(value for value in values if value in matches)
