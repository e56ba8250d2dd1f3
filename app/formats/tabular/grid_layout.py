"""Detection of paradigm grids: verbs by cells, cells by verbs, or one verb's persons by tenses.

A grid has heading rows above its forms and stub columns to their left.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from app.formats.base import FieldRole
from app.formats.field_roles import SourceColumn, infer_role_from_name
from app.formats.tabular.cell_labels import (
    convert_pronoun,
    is_grammatical,
    names_cell,
    names_person,
)
from app.formats.tabular.cell_values import is_gap
from app.formats.tabular.column_roles import (
    FEATURE_COLUMN_SUFFIXES,
    FORM_ROLES,
    VERB_COLUMN_PATTERN,
)
from app.formats.tabular.spreadsheet import (
    TableRows,
    strip_padding,
)

_SAMPLE_ROW_COUNT = 60
_MAX_HEADING_ROW_COUNT = 4
_MAX_STUB_COLUMN_COUNT = 6
MAX_HEADING_LENGTH = 200
_MAX_TIER_NAME_LENGTH = 3
"""A verb this short may be spelled like a tier name, such as `ge` or `mot`."""
_STEM_PREFIX_LENGTH = 3
_METADATA_NAME_PATTERN = re.compile(
    r"(?i).*\b(class(?! ?\d)|conj(ugation)?|group|source|page|valency|transitivity"
    r"|freq(uency)?|dialect|status|remarks?|checked|stem|no)\b.*|#"
)
TITLE_PREFIX_PATTERN = re.compile(r"(?i).*(\bof|\bverb|:) ")
MEANING_ROLES = (FieldRole.GLOSS, FieldRole.TRANSLATION)
_TEXT_ROLES = {FieldRole.MORPH, FieldRole.TRANSCRIPTION, FieldRole.TITLE}
_UNREAD_STUB_ROLES = (FieldRole.IGNORED, FieldRole.LABEL)


class GridRow(NamedTuple):
    number: int
    cells: list[str]

    @property
    def distinct_values(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.cells)))


class GridLayout(NamedTuple):
    """What the grids of one sheet have in common."""

    has_label_headings: bool
    """Whether the headings name cells. If not, they name verbs."""
    label_indices: list[int]
    """The stub columns that name cells."""
    is_titled_list: bool

    def read_rows(self, table: TableRows) -> list[GridRow]:
        rows = _read_rows(table, len(table))
        return list(map(_convert_title_to_heading, rows)) if self.is_titled_list else rows

    def infer_roles(self, names: list[str], columns: list[SourceColumn]) -> list[FieldRole]:
        """Return the role of each of the `columns` of one grid, whose headings are `names`."""
        if self.has_label_headings:
            roles = _infer_roles_under_labels(names, columns, self.label_indices)
        else:
            roles = [
                FieldRole.WORD
                if i > self.label_indices[-1] and name and not _get_verb_heading_role(name)
                else FieldRole.IGNORED
                for i, name in enumerate(names)
            ]
        return [
            FieldRole.FEATURES if i in self.label_indices else role for i, role in enumerate(roles)
        ]


def _infer_roles_under_labels(
    names: list[str], columns: list[SourceColumn], label_indices: list[int]
) -> list[FieldRole]:
    named_roles = {
        i: get_heading_role(name) for i, name in enumerate(names) if i not in label_indices
    }
    first_form_index = next(
        (i for i, role in named_roles.items() if not role and is_stub_label(names[i])), len(names)
    )
    roles = [FieldRole.IGNORED] * len(names)
    for i, role in named_roles.items():
        if (i >= first_form_index and names[i] and not role) or _is_infinitive(names[i]):
            roles[i] = FieldRole.WORD
        elif role in MEANING_ROLES:
            roles[i] = FieldRole.GLOSS
    lemma_indices = [
        i
        for candidate_role in (FieldRole.LEMMA, FieldRole.WORD, None, *MEANING_ROLES)
        for i, role in named_roles.items()
        if role is candidate_role
        and (role or i < first_form_index)
        and any(map(str.isalpha, "".join(columns[i].sample_values())))
    ]
    if lemma_indices:
        roles[lemma_indices[0]] = FieldRole.LEMMA
    return roles


def detect_grid_layout(table: TableRows) -> GridLayout | None:
    """Return the layout that the first rows of `table` have, or None if it is not a grid."""
    leading_rows = _read_rows(table, _SAMPLE_ROW_COUNT)
    is_titled_list = _is_titled_list(leading_rows)
    if is_titled_list:
        leading_rows = list(map(_convert_title_to_heading, leading_rows))
    sample = [row for row in leading_rows if len(row.distinct_values) > 1]
    if not sample:
        return None
    heading, heading_count = sample[0], len(list(takewhile(is_label_heading, sample)))
    body = [row for row in sample[1:] if not is_label_heading(row)]
    is_blank_grid = len(sample) == 1 and FieldRole.LEMMA in map(get_heading_role, heading.cells)
    if not (body or is_blank_grid) or heading_count > _MAX_HEADING_ROW_COUNT:
        return None
    label_indices = _find_label_columns(heading, body)
    if heading_count:
        names = (name for i, name in enumerate(heading.cells) if i not in label_indices)
        is_grid = any(map(is_stub_label, names))
    else:
        label_indices = _add_unknown_stubs(heading, body, label_indices)
        is_grid = is_verb_heading(heading, label_indices)
    return GridLayout(heading_count > 0, label_indices, is_titled_list) if is_grid else None


def _is_titled_list(rows: list[GridRow]) -> bool:
    """Return whether `rows` are a verb's name, and then a label and a form in each row."""
    pairs = [row.cells for row in rows if len(row.distinct_values) > 1]
    return (
        bool(pairs)
        and len(rows[0].cells) == 2
        and len(rows[0].distinct_values) == 1
        and all(is_stub_label(label) and not is_stub_label(form) for label, form in pairs)
    )


def _convert_title_to_heading(row: GridRow) -> GridRow:
    value, *other_values = row.distinct_values
    if other_values or is_stub_label(value):
        return row
    return GridRow(row.number, ["cell", TITLE_PREFIX_PATTERN.sub("", value), *row.cells[2:]])


def _read_rows(table: TableRows, max_count: int) -> list[GridRow]:
    """Return the first `max_count` nonempty rows, without padding and at equal width."""
    rows: list[GridRow] = []
    for number, row in enumerate(table, 1):
        if any(row) and any(cells := [strip_padding(cell).strip() for cell in row]):
            rows.append(GridRow(number, cells))
            if len(rows) == max_count:
                break
    width = max((len(row.cells) for row in rows), default=0)
    return [GridRow(number, cells + [""] * (width - len(cells))) for number, cells in rows]


@lru_cache(maxsize=1 << 14)
def get_heading_role(heading: str) -> FieldRole | None:
    """Return the role that `heading` names, or None if it names a cell, a verb or nothing."""
    if len(heading) > MAX_HEADING_LENGTH or _METADATA_NAME_PATTERN.fullmatch(heading):
        return FieldRole.LEMMA if heading.casefold() == "stem" else FieldRole.IGNORED
    if heading.casefold() in FEATURE_COLUMN_SUFFIXES:
        return FieldRole.FEATURES
    if VERB_COLUMN_PATTERN.fullmatch(heading):
        return FieldRole.LEMMA
    role = infer_role_from_name(heading)
    is_label = names_cell(heading) and (names_person(heading) or role in (None, FieldRole.WORD))
    return None if is_label else role


def is_label_heading(row: GridRow) -> bool:
    """Return whether `row` names cells, and not one form with its features or gloss."""
    roles = {value: get_heading_role(value) for value in row.distinct_values if not is_gap(value)}
    values = [value for value, role in roles.items() if role is None]
    labels = [value for value in values if names_cell(value) or is_grammatical(value)]
    cell_count, named_roles = sum(map(names_cell, labels)), set(roles.values()) - {None}
    has_records = named_roles >= {FieldRole.LEMMA, FieldRole.WORD} or named_roles & _TEXT_ROLES
    if not labels or (has_records and cell_count < 2):
        return False
    if len(labels) == len(values):
        min_cell_count = 1 if named_roles else len(labels) / 2
        return cell_count >= min_cell_count or (len(labels) > 1 and not row.cells[0])
    if named_roles or not row.cells[0]:
        return cell_count > (FieldRole.LEMMA not in named_roles)
    # Each corner may hold its grid's verb.
    corner_count = len(values) - len(labels)
    return cell_count > 1 and values[0] not in labels and corner_count <= row.cells.count(labels[0])


def _find_label_columns(heading: GridRow, body: Sequence[GridRow]) -> list[int]:
    """Return the indices of the columns that hold labels, if those name cells."""
    indices: list[int] = []
    for i, name in enumerate(heading.cells):
        values = [row.cells[i] for row in body if row.cells[i] and not is_gap(row.cells[i])]
        label_count = sum(names_cell(value) or is_grammatical(value) for value in values)
        role = get_heading_role(name)
        is_named = role is FieldRole.FEATURES and (
            name.casefold() != "number" or bool(label_count and indices)
        )
        if is_named or (role in (None, FieldRole.LEMMA) and 2 * label_count > len(values)):
            indices.append(i)
    cell_count = sum(names_cell(join_labels([row.cells[i] for i in indices])) for row in body)
    has_name = any(get_heading_role(heading.cells[i]) is FieldRole.FEATURES for i in indices)
    return indices if has_name or 3 * cell_count > len(body) else []


def _add_unknown_stubs(
    heading: GridRow, body: list[GridRow], label_indices: list[int]
) -> list[int]:
    """Add the columns to the left of the labels, if the headings to their right are verbs."""
    stub_count = max(label_indices, default=-1) + 1
    verb_matches = [
        name.casefold()[:_STEM_PREFIX_LENGTH] in row.cells[i].casefold()
        for i, name in enumerate(heading.cells[stub_count:], stub_count)
        for row in body
        if name and row.cells[i]
    ]
    has_verbs = 3 * sum(verb_matches) > len(verb_matches)
    return [
        i
        for i, name in enumerate(heading.cells[:stub_count])
        if i in label_indices
        or (
            ((has_verbs and not get_heading_role(name)) or not name)
            and any(map(str.isalpha, "".join(row.cells[i] for row in body)))
        )
    ]


def is_verb_heading(row: GridRow, label_indices: list[int]) -> bool:
    """Return whether `row` names a verb for each column to the right of the labels."""
    if not label_indices or label_indices[-1] >= _MAX_STUB_COLUMN_COUNT:
        return False
    stub, headings = row.cells[: label_indices[-1] + 1], row.cells[label_indices[-1] + 1 :]
    names = list(filter(None, headings))
    roles = list(map(_get_verb_heading_role, names))
    return (
        all(
            not name or i in label_indices or get_heading_role(name) in _UNREAD_STUB_ROLES
            for i, name in enumerate(stub)
        )
        and not any(map(is_stub_label, stub))
        and len(names) >= 2 * len(list(filter(None, roles)))
        and bool(names)
        and {FieldRole.LEMMA, *FORM_ROLES}.isdisjoint(roles)
    )


def _get_verb_heading_role(name: str) -> FieldRole | None:
    return get_heading_role(name) if len(name) > _MAX_TIER_NAME_LENGTH else None


def is_stub_label(value: str) -> bool:
    is_unnamed = not get_heading_role(value) or _is_infinitive(value)
    return names_cell(value) or (is_unnamed and is_grammatical(value))


def _is_infinitive(name: str) -> bool:
    """Return whether `name` is that of a cell which may also be the citation form."""
    return name.casefold() == "infinitive"


def join_labels(labels: list[str]) -> str:
    labels = list(map(convert_pronoun, filter(None, labels)))
    return (";" if any(";" in label for label in labels) else " ").join(labels)
