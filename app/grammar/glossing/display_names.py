"""English display names for dimension values, as used in elicitation prompts."""

from collections.abc import Sequence
from itertools import groupby
from string import digits

from app.grammar.glossing.arguments import VerbArgument, parse_argument
from app.grammar.glossing.labels import get_default_kind, get_label_meaning
from app.text_format import format_alternatives

_PRONOUNS = {
    "1SG": ("I", "me"),
    "3SG": ("he/she/it", "him/her/it"),
    "3SG.M": ("he", "him"),
    "3SG.F": ("she", "her"),
    "3SG.N": ("it", "it"),
    "1": ("we", "us"),
    "2": ("you", "you"),
    "3": ("they", "them"),
    "4": ("someone", "someone"),
}
_NUMBER_NEUTRAL_PRONOUNS = {"1": ("I/we", "me/us"), "3": ("he/she/it/they", "him/her/it/them")}
_NUMBER_SUFFIXES = {
    "SG": " (one)",
    "DU": " two",
    "TRI": " three",
    "PC": " few",
    "NSG": " (two or more)",
}
_FEATURE_NAMES = {
    **{"SG": "singular", "DU": "dual", "TRI": "trial", "PC": "paucal", "PL": "plural"},
    **{"NSG": "non-singular", "ND": "non-dual", "INCL": "with you", "EXCL": "without you"},
    **{"M": "masculine", "F": "feminine", "N": "neuter", "H": "human", "NH": "non-human"},
    **{"AN": "animate", "INAN": "inanimate", "OBV": "obviative"},
}


def format_long_name(value: str, roles: Sequence[str] = ()) -> str:
    """Return the English name of `value`. With `roles`, an agreement label becomes a pronoun.

    >>> format_long_name("RMPST.IPFV"), format_long_name("2DU", ["A"])
    ('remote past imperfective', 'you two')
    >>> format_long_name("1PL.EXCL", ["P"])
    'us (without you)'
    >>> format_long_name("IPFV.ICVB"), format_long_name("3.II", ["P"])
    ('imperfective converb', 'him/her/it/them (gender II)')
    """
    argument = parse_argument(value) if roles else None
    if argument is None:
        words = " ".join(map(_format_label, value.split("."))).split(" ")
        return " ".join(word for word, _ in groupby(words))
    is_object = "A" not in roles and ("P" in roles or "IO" in roles)
    return format_alternatives(
        [
            _format_participant(alternative, is_object)
            for alternative in argument.without_roles.expand_alternatives()
        ]
    )


def get_feature_name(value: str) -> str:
    """Return the English name of a number, clusivity or gender."""
    clusivity_names = {"INCL": "inclusive", "EXCL": "exclusive"}
    default_name = value.removeprefix("CL#") if "#" in value else f"gender {value}"
    return clusivity_names.get(value) or _FEATURE_NAMES.get(value, default_name)


def _format_label(label: str) -> str:
    """Return the meaning of `label`, followed by its numeric suffix if it has one.

    >>> _format_label("FUT2"), _format_label("XYZ2")
    ('future 2', 'XYZ2')
    """
    base_label = label.rstrip(digits)
    return (
        f"{get_label_meaning(base_label)} {label[len(base_label) :]}".strip()
        if get_default_kind(base_label)
        else get_label_meaning(label)
    )


def _format_participant(argument: VerbArgument, is_object: bool) -> str:
    person = VerbArgument(persons=argument.persons).canonical_label
    number = VerbArgument(numbers=argument.numbers).canonical_label
    clusivity = [_FEATURE_NAMES[value] for value in sorted(argument.clusivity)]
    genders = [get_feature_name(value) for value in sorted(argument.genders)]
    if argument.canonical_label in _PRONOUNS and number:
        return _PRONOUNS[argument.canonical_label][is_object]
    if not person:
        return " ".join(filter(None, [*genders, _FEATURE_NAMES.get(number, number), *clusivity]))
    if person in _NUMBER_NEUTRAL_PRONOUNS and not number and not clusivity:
        pronoun = _NUMBER_NEUTRAL_PRONOUNS[person][is_object]
    elif person + number in _PRONOUNS and number:
        pronoun = _PRONOUNS[person + number][is_object]
    else:
        number_suffix = " all" if person + number == "2PL" else _NUMBER_SUFFIXES.get(number, "")
        pronoun = _PRONOUNS[person][is_object] + number_suffix
    qualifiers = ", ".join(clusivity + genders)
    return f"{pronoun} ({qualifiers})".replace(") (", ", ") if qualifiers else pronoun
