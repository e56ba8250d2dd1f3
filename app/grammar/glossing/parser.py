"""Parser that splits one morph's gloss into words and labels (Leipzig rules 3 to 7 and 9)."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from app.grammar.glossing.arguments import CASE_ROLES, VerbArgument, parse_argument, parse_atom
from app.grammar.glossing.labels import is_abbreviation

LITERAL_MARK = "\ue000"
"""Precedes a label that is no agreement, whatever its spelling. It is a private-use character."""

_SEPARATOR_PATTERN = re.compile(r"[-=~.:ː;,\\+$\s()\[\]{}<]+")
_EMPTY_GLOSS_PATTERN = re.compile(r"[\W_]*|[∅Ø0]|[xX]{3,}")

_NOTATION_REPLACEMENTS = {
    r"<([^<>]*)>": r".\1.",
    "→": ">",
    "¬": "N",
    # A number in parentheses distinguishes similar affixes, and is not a person.
    r"\(\d+\)": "",
    r"\b1\+2\.?": "INCL.1",
    r"(?i)\b(1\w*\.(?:IN|EX))C?\b": r"\1CL",
    "(?<=3)['′’]|(?<=3)OBV": ".OBV.",
    # A bare number beside a subject or object marker is a noun class.
    r"(?i)\b([SO]M)\.?(\d+)\b(?!\.?(?:SG|PL))": r"CL\2.\1",
    r"(?i)\b(\d+)\.?([SO]M)\b(?!\.(?:SG|PL))": r"CL\1.\2",
}
_SMALL_CAPS_PATTERN = re.compile(r"(?<=\$)[a-z]+")
_PERSON_AND_LABEL_PATTERN = re.compile(r"([1-4](?:SG|DU|PL)?)([A-Z]{3,})", re.IGNORECASE)

_AMBIGUOUS_LETTER_PATTERN = re.compile("[alo]|[iv]+")
"""Labels that, in lowercase, count as lexical words only if the gloss has another word."""
_AMBIGUOUS_WORD_PATTERN = re.compile(
    f"{_AMBIGUOUS_LETTER_PATTERN.pattern}|act|add|all|an|ant|dual|exist|fill|hum|inc|pass|past"
    "|pat|perm|pot|prim|real|red|sing|top"
)
"""Labels that, in lowercase, are more likely to be English words."""


class ParsedGloss(NamedTuple):
    words: str
    """The lexical part, joined by underscores."""
    labels: tuple[str, ...]
    """In uppercase, with agreement labels in canonical spelling."""


@lru_cache(maxsize=1 << 16)
def parse_gloss(gloss: str, is_affix: bool = False, short_numbers: bool = False) -> ParsedGloss:
    r"""Split `gloss` into its lexical words and its labels.

    If `is_affix` and `gloss` has any label, its lowercase parts are labels too. `short_numbers` is
    passed to `parse_atom`.

    >>> parse_gloss(r"1DU>3SG.F:IRR\fall.asleep")
    ParsedGloss(words='fall_asleep', labels=('1DU.A', '3SG.F.P', 'IRR'))
    >>> parse_gloss("3pl.soon", is_affix=True).labels
    ('3PL', 'SOON')
    """
    sides = [_split_atoms(side) for side in normalize_notation(gloss).split(">")]
    words = _select_words([atom for side in sides for atom in side], is_affix)
    labels_by_side = [
        _build_labels([atom for atom in side if atom not in words], short_numbers) for side in sides
    ]
    if len(labels_by_side) == 2:
        actor, undergoer = labels_by_side
        labels_by_side = [_assign_role(actor[::-1], "A")[::-1], _assign_role(undergoer, "P")]
    return ParsedGloss("_".join(words), tuple(label for side in labels_by_side for label in side))


@lru_cache(maxsize=1 << 16)
def list_label_atoms(gloss: str, is_affix: bool = False) -> tuple[str, ...]:
    """Return the atomic labels of `gloss` as it spells them, without merging agreement.

    >>> list_label_atoms("1du>3sg.F:IRR.fall")
    ('1du', '3sg', 'F', 'IRR')
    """
    atoms = _split_atoms(normalize_notation(gloss).replace(">", "."))
    words = _select_words(atoms, is_affix)
    return tuple(atom for atom in atoms if atom not in words)


def _select_words(atoms: list[str], is_affix: bool) -> list[str]:
    words = [atom for atom in atoms if not _is_label(atom, is_affix)]
    has_only_labels = all(map(_AMBIGUOUS_LETTER_PATTERN.fullmatch, words)) or (
        is_affix and len(words) < len(atoms)
    )
    return [] if has_only_labels else words


def normalize_label(label: str) -> str:
    """Return `label` in the spelling that `parse_gloss` produces.

    >>> normalize_label("3sgA"), normalize_label("pst"), normalize_label("α")
    ('3SG.A', 'PST', 'α')
    """
    if argument := parse_argument(label):
        return argument.canonical_label
    return label if is_series_label(label) else label.upper()


def is_series_label(label: str) -> bool:
    """Return whether `label` is a Greek letter, which names an affix series with no meaning."""
    return bool(re.fullmatch(r"[α-ω]\d?", label))


def is_roman_numeral(label: str) -> bool:
    return bool(re.fullmatch("I{1,3}|I?[VX]|[VX]I{1,3}", label))


def normalize_notation(gloss: str) -> str:
    """Convert `gloss` to Leipzig notation. A `$` before lowercase letters marks small capitals."""
    for pattern, replacement in _NOTATION_REPLACEMENTS.items():
        gloss = re.sub(pattern, replacement, gloss)
    return _SMALL_CAPS_PATTERN.sub(lambda match: match[0].upper(), gloss)


def _split_atoms(gloss: str) -> list[str]:
    """Split `gloss` at separators, dropping empty glosses and leaving `fall_asleep` intact."""
    atoms: list[str] = []
    for atom in _SEPARATOR_PATTERN.split(gloss):
        parts = atom.split("_")
        is_phrase = atom[:1].islower() and not any(part.isupper() for part in parts)
        atoms += [atom] if is_phrase else parts
    return [
        part
        for atom in atoms
        if not _EMPTY_GLOSS_PATTERN.fullmatch(atom)
        for part in _split_person_prefix(atom)
    ]


def _split_person_prefix(atom: str) -> tuple[str, ...]:
    """Split `atom` if it is a person concatenated with a standard abbreviation.

    >>> _split_person_prefix("2NPST"), _split_person_prefix("3sgObj")
    (('2', 'NPST'), ('3sgObj',))
    """
    match = _PERSON_AND_LABEL_PATTERN.fullmatch(atom)
    is_concatenated = match and is_abbreviation(match[2].upper()) and not parse_atom(atom)
    return match.groups() if match and is_concatenated else (atom,)


def _is_label(atom: str, is_affix: bool) -> bool:
    if atom[0] == LITERAL_MARK:
        return True
    if atom[0].isupper() or is_series_label(atom) or (atom[0].isdigit() and not atom.islower()):
        return True
    is_standard = atom != "and" and bool(is_abbreviation(atom.upper()) or parse_atom(atom))
    return is_standard and (is_affix or not _AMBIGUOUS_WORD_PATTERN.fullmatch(atom))


def _build_labels(atoms: list[str], short_numbers: bool) -> list[str]:
    """Convert `atoms` to labels, merging each run of agreement features."""
    parts = [parse_atom(atom, short_numbers) for atom in atoms]
    if any(part and part.persons for part in parts):
        parts = [_parse_case_role(atom) or part for atom, part in zip(atoms, parts, strict=True)]
    labels = []
    for is_agreement, run in groupby(zip(atoms, parts, strict=True), lambda pair: bool(pair[1])):
        if is_agreement:
            labels += _merge_agreement_run([(atom, part) for atom, part in run if part])
        else:
            labels += [normalize_label(atom) for atom, _ in run]
    return labels


def _parse_case_role(atom: str) -> VerbArgument | None:
    roles = CASE_ROLES.get(atom.upper())
    return VerbArgument(roles=frozenset(roles.split())) if roles else None


def _merge_agreement_run(run: list[tuple[str, VerbArgument]]) -> list[str]:
    """Merge the agreement features in `run` into one label per argument.

    A role after its features ends an argument, so `3SG.A.3.O` and `3Sbj.I` are two labels each.
    """
    arguments: list[tuple[str, VerbArgument]] = []
    is_complete = True
    for atom, part in run:
        previous = arguments[-1][1] if arguments else VerbArgument()
        repeats_feature = any(left and right for left, right in zip(previous, part, strict=True))
        if (is_complete and not part.clusivity) or repeats_feature or not arguments:
            arguments.append((atom, part))
        else:
            arguments[-1] = atom, previous.unify_with(part) or part
        is_complete = bool(part.roles) and arguments[-1][1].without_roles != VerbArgument()
    return [
        part.canonical_label if part.without_roles != VerbArgument() else atom.upper()
        for atom, part in arguments
    ]


def _assign_role(labels: list[str], role: str) -> list[str]:
    """Set `role` on the first agreement label in `labels`, unless it is an indirect object."""
    for index, label in enumerate(labels):
        if argument := parse_argument(label):
            roles = argument.roles if "IO" in argument.roles else frozenset([role])
            return [
                *labels[:index],
                argument._replace(roles=roles).canonical_label,
                *labels[index + 1 :],
            ]
    return labels
