"""Agreement labels that only their corpus or their meaning can explain: `E1S`, `12`, `3ЕД`."""

import re
from collections.abc import Mapping

from app.grammar.glossing.arguments import (
    CASE_ROLES,
    VerbArgument,
    has_person,
    parse_argument,
    parse_atom,
)
from app.grammar.glossing.display_names import get_feature_name
from app.grammar.glossing.inventory import MeaningKind, find_label_meanings, iter_named_meanings
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.models import AGREEMENT, LabelDeclaration

MAX_STRAY_NOTATION_RATIO = 0.1
"""A notation that is this much rarer than its rival is a slip, and says nothing of the corpus."""

_SHORT_NUMBERS = {"S": "SG", "D": "DU", "P": "PL"}
_NON_PLURAL = "SG|DU"
"""The parser takes NPL for neuter plural."""
_AMBIGUOUS_LABEL_PATTERN = re.compile(r"\d?[SDP]|4|\d\d|N(PL|SG)")
_ORDINALS = {"1": "first", "2": "second", "3": "third", "4": "fourth"}
_ROLE_NAMES = {"S": "subject", "A": "agent", "P": "object", "IO": "indirect object"}
_PERSON_WORDS = {"first": "1", "1st": "1", "second": "2", "2nd": "2", "third": "3", "3rd": "3"}


def infer_agreement_readings(
    token_counts: Mapping[str, int], declarations: DeclarationTable
) -> dict[str, str]:
    """Map each label that could mark agreement to its standard spelling if it does.

    >>> counts = {"E1S": 9, "A1P": 9, "LOC2": 9, "ACC2": 9, "PL": 9}
    >>> infer_agreement_readings(counts, DeclarationTable([]))
    {'E1S': '1SG.ERG', 'A1P': '1PL.ABS', 'PL': 'PL'}
    """
    notation = _CorpusNotation(token_counts)
    readings = {}
    for label in token_counts:
        reading = notation.read_label(label)
        if not reading or _AMBIGUOUS_LABEL_PATTERN.fullmatch(label):
            candidates = (
                _apply_declaration(label, reading, declaration)
                for declaration in declarations.list_readings(label)
            )
            reading = next((item for item in candidates if item != reading), reading)
        reading = reading.replace(_NON_PLURAL, notation.non_plural)
        if reading:
            readings[label] = reading
    return readings


def _apply_declaration(label: str, reading: str, declaration: LabelDeclaration) -> str:
    """Return the reading of `label` that `declaration` implies, or else `reading`."""
    declared_reading = _read_meaning(declaration.meaning)
    declared, usual = parse_reading(declared_reading), parse_reading(reading)
    # A fourth person that is declared a kind of third person keeps its own name.
    if label == "4" and "3" in declared.persons:
        return reading
    if declared_reading and (declared.numbers != usual.numbers or declared.persons > usual.persons):
        return declared_reading
    if not reading and declaration.dimension == AGREEMENT:
        return declared_reading or (label if parse_atom(label) else "")
    return reading


def parse_reading(reading: str) -> VerbArgument:
    """Return the features of a value of `infer_agreement_readings`, which may be only a role."""
    argument = VerbArgument()
    for part in filter(None, map(parse_atom, reading.split("."))):
        argument = argument.unify_with(part) or argument
    return argument


def describe_reading(reading: str) -> str:
    """Return the meaning of a value of `infer_agreement_readings`.

    >>> describe_reading("2|3SG.F.A")
    'second or third person singular feminine agent'
    """
    persons, *features = parse_reading(reading)
    ordinals = " or ".join(_ORDINALS[person] for person in sorted(persons))
    phrases = [
        " or ".join(_ROLE_NAMES.get(value) or get_feature_name(value) for value in sorted(values))
        for values in features
    ]
    return " ".join(filter(None, [ordinals and f"{ordinals} person", *phrases]))


class _CorpusNotation:
    """The conventions that the labels of one corpus follow."""

    def __init__(self, token_counts: Mapping[str, int]) -> None:
        def count_tokens(pattern: str) -> int:
            return sum(
                count for label, count in token_counts.items() if re.fullmatch(pattern, label)
            )

        self._labels = token_counts.keys()
        self._has_ergative_series = bool(count_tokens(r"E[123](SG?|PL?)"))
        self._has_short_singular = count_tokens(r".*SG.*") <= (
            MAX_STRAY_NOTATION_RATIO * count_tokens(r"\D?\d?S")
        ) and not count_tokens(r"[123]?A")
        self._has_short_plural = self._has_short_singular and not count_tokens(r".*PL.*")
        self._has_role_letters = count_tokens(r"[123]A") > 0 and count_tokens(r"[123]SG") > 0
        self.non_plural = _NON_PLURAL if count_tokens(r".*D[UL].*") else "SG"
        self._has_noun_classes = bool(count_tokens(r"[5-9]|1[013-9]"))
        self._has_gendered_numbers = bool(count_tokens(r"[MFH](SG|PL)"))

    def read_label(self, label: str) -> str:
        """Return the standard spelling of `label` as agreement, or "" if it cannot be agreement."""
        if match := re.fullmatch(r"([EA])([1-4])(S|SG|P|PL)?", label):
            if self._has_ergative_series:
                number = _SHORT_NUMBERS.get(match[3], match[3] or "")
                return f"{match[2]}{number}.{'ERG' if match[1] == 'E' else 'ABS'}"
        elif (match := re.fullmatch(r"([A-Z]{3})\d", label)) and match[1] in CASE_ROLES:
            # A numbered case, unless the corpus has it in every person.
            return label if all(match[1] + person in self._labels for person in "123") else ""
        elif match := re.fullmatch(r"([1-4])([SP])", label):
            if self._has_role_letters or self._has_short_singular:
                number = f".{match[2]}" if self._has_role_letters else _SHORT_NUMBERS[match[2]]
                return match[1] + number
        elif match := re.fullmatch(r"0(S|SG|P|PL)", label):
            return f"3{_SHORT_NUMBERS.get(match[1], match[1])}.INAN"
        is_standard = parse_atom(label) or parse_argument(label)
        special_readings = {
            "S": "SG" * self._has_short_singular,
            "P": "PL" * self._has_short_plural,
            "12": "1PL.INCL" * (not self._has_noun_classes),
            "NPL": _NON_PLURAL * (not self._has_gendered_numbers),
        }
        return special_readings.get(label) or (label if is_standard else _translate_label(label))


def _translate_label(label: str) -> str:
    """Return the standard spelling of a label such as `3ЕД` or `PLU`, or "" if there is none."""
    person, rest = re.split(r"(?=\D|$)", label, maxsplit=1)
    meaning = next(iter(find_label_meanings(rest)), None)
    if (
        meaning is None
        or meaning.kinds[0] is not MeaningKind.AGREEMENT
        or rest not in meaning.labels
    ):
        return ""
    atoms = [*filter(None, [person]), meaning.labels[0]]
    return ".".join(atoms) if all(map(parse_atom, atoms)) else ""


def _read_meaning(meaning: str) -> str:
    """Return the agreement label that `meaning` describes, or "" if it describes none.

    >>> _read_meaning("1st or 2nd person plural, ergative"), _read_meaning("past")
    ('1|2.PL.ERG', '')
    """
    if has_person(meaning.strip()):
        return meaning.strip().upper()
    words = re.findall(r"\w+", meaning.lower())
    persons = [_PERSON_WORDS[word] for word in words if word in _PERSON_WORDS and "person" in words]
    meanings = iter_named_meanings(meaning, (MeaningKind.AGREEMENT, MeaningKind.NOMINAL))
    standard_labels = (item.labels[0] for item in meanings if item.labels)
    labels = [_NON_PLURAL if label == "NPL" else label for label in standard_labels]
    features = [
        label
        for label in labels
        if not label.isdigit() and (parse_atom(label) or (persons and label in CASE_ROLES))
    ]
    return ".".join(dict.fromkeys(filter(None, ["|".join(dict.fromkeys(persons)), *features])))
