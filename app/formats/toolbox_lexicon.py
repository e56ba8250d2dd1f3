r"""Parsing of Toolbox lexicons, with the markers of the Multi-Dictionary Formatter (MDF).

A record has a main entry and any number of subentries (`\se`), each with several senses.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise

from app.corpus.models import LexiconEntry, LexiconSense
from app.formats.base import FieldRole, FieldSummary
from app.formats.field_roles import SourceColumn, assign_roles, summarize_fields
from app.formats.lexicon import build_entry


class _LineKind(Enum):
    HEADWORD = auto()
    SUBENTRY = auto()
    CITATION = auto()
    HOMOGRAPH_NUMBER = auto()
    ALLOMORPH = auto()
    UNDERLYING_FORM = auto()
    SENSE_NUMBER = auto()
    CATEGORY = auto()
    INFLECTION_CLASS = auto()
    GLOSS = auto()
    OTHER_GLOSS = auto()


type _Line = tuple[_LineKind, str]

_MDF_MARKERS = {
    "\\se": (_LineKind.SUBENTRY, FieldRole.LEMMA),
    "\\lc": (_LineKind.CITATION, FieldRole.LEMMA),
    "\\hm": (_LineKind.HOMOGRAPH_NUMBER, FieldRole.LEMMA),
    "\\a": (_LineKind.ALLOMORPH, FieldRole.MORPH),
    "\\u": (_LineKind.UNDERLYING_FORM, FieldRole.MORPH),
    "\\sn": (_LineKind.SENSE_NUMBER, FieldRole.LABEL),
    "\\pd": (_LineKind.INFLECTION_CLASS, FieldRole.FEATURES),
    **dict.fromkeys(
        ("\\ge", "\\gn", "\\gr", "\\gv", "\\de", "\\dn", "\\dr"),
        (_LineKind.OTHER_GLOSS, FieldRole.GLOSS),
    ),
}
"""The kind of each marker, and its role in the import report."""
_KINDS_BY_ROLE = {
    FieldRole.LEMMA: _LineKind.HEADWORD,
    FieldRole.GLOSS: _LineKind.GLOSS,
    FieldRole.CATEGORY: _LineKind.CATEGORY,
}
_SEGMENTED_PATTERN = re.compile(r"\w[-= ]+\w")


def parse_lexicon(
    lines: Sequence[tuple[str, str]],
    columns: list[SourceColumn],
    overrides: Mapping[str, FieldRole],
) -> tuple[tuple[LexiconEntry, ...], tuple[FieldSummary, ...]]:
    """Parse the (marker, value) pairs `lines`. The first of `columns` is the record marker."""
    roles = assign_roles(
        columns,
        (FieldRole.GLOSS, FieldRole.CATEGORY),
        overrides,
        structural_roles={columns[0].name: FieldRole.LEMMA},
    )
    kinds = {name: _KINDS_BY_ROLE[role] for name, role in roles.items() if role in _KINDS_BY_ROLE}
    for name in roles.keys() - kinds.keys() - overrides.keys():
        if name.lower() in _MDF_MARKERS:
            kinds[name], roles[name] = _MDF_MARKERS[name.lower()]
    records: list[list[_Line]] = []
    for marker, value in lines:
        kind = kinds.get(marker)
        # An empty `\se` is a placeholder from the entry template.
        if kind is _LineKind.HEADWORD or (kind is _LineKind.SUBENTRY and value.strip()):
            records.append([(_LineKind.HEADWORD, value)])
        elif kind and records and value.strip():
            records[-1].append((kind, value))
    entries = (entry for entry in map(_parse_entry, records) if entry.headword)
    return tuple(entries), summarize_fields(columns, roles)


def _parse_entry(lines: list[_Line]) -> LexiconEntry:
    first_values = dict(reversed(lines))
    headword = first_values[_LineKind.HEADWORD]
    citation = first_values.get(_LineKind.CITATION, "")
    # `\a went` before `\u go -ed` is a whole word form, and no allomorph.
    allomorphs = [
        form
        for (kind, value), (next_kind, next_value) in pairwise([*lines, lines[0]])
        if kind is _LineKind.ALLOMORPH
        and not (next_kind is _LineKind.UNDERLYING_FORM and _SEGMENTED_PATTERN.search(next_value))
        for form in re.split("[;,]", value)
    ]
    return build_entry(
        headword if headword.strip() else citation,
        _iter_senses(lines),
        [headword, *allomorphs],
        citation,
        first_values.get(_LineKind.HOMOGRAPH_NUMBER, ""),
    )


def _iter_senses(lines: list[_Line]) -> Iterator[LexiconSense]:
    """Yield the senses of an entry. One with no category has that of the sense before it."""
    # MDF puts `\pd` after the senses that it applies to.
    classes = [value for kind, value in lines if kind is _LineKind.INFLECTION_CLASS]
    default_class = classes[0] if len(classes) == 1 else ""
    category = ""
    for values in _group_lines_by_sense(lines):
        category = next(iter(values[_LineKind.CATEGORY]), category)
        if (glosses := (*values[_LineKind.GLOSS], *values[_LineKind.OTHER_GLOSS])) or category:
            inflection_class = next(iter(values[_LineKind.INFLECTION_CLASS]), default_class)
            yield LexiconSense(glosses, category, inflection_class)


def _group_lines_by_sense(lines: list[_Line]) -> list[defaultdict[_LineKind, list[str]]]:
    """Return the values of each sense by kind. A category may precede or follow its glosses."""
    main_kinds = (kind for kind, _ in lines if kind in (_LineKind.GLOSS, _LineKind.CATEGORY))
    opening_kind = next(main_kinds, None)
    groups = [defaultdict[_LineKind, list[str]](list)]
    for kind, value in lines:
        values = groups[-1]
        has_gloss = values[_LineKind.GLOSS] or values[_LineKind.OTHER_GLOSS]
        if (kind is _LineKind.SENSE_NUMBER and has_gloss) or (
            kind in (opening_kind, _LineKind.CATEGORY) and values[_LineKind.CATEGORY]
        ):
            groups.append(defaultdict(list))
        groups[-1][kind].append(value)
    return groups
