"""Role inference for spreadsheet columns, using the other columns as context."""

import re
from collections.abc import Callable, Mapping

from app.formats.base import FieldRole
from app.formats.field_roles import SourceColumn, assign_roles, count_grammatical_labels
from app.formats.interlinear.segmentation import remove_segmentation
from app.formats.tabular.cell_labels import (
    has_ud_features,
    is_grammatical,
    names_cell,
    normalize_features,
)
from app.formats.tabular.spreadsheet import Worksheet

RowByRole = dict[FieldRole, str]

_READABLE_ROLES = [role for role in FieldRole if role is not FieldRole.IGNORED]
_SAMPLE_ROW_COUNT = 100
_MIN_FORMS_PER_LEMMA = 1.5
FORM_ROLES = {FieldRole.TRANSCRIPTION, FieldRole.WORD, FieldRole.MORPH}
# Names of columns that each hold one feature, with the suffix that marks an argument's value.
FEATURE_COLUMN_SUFFIXES = (
    dict.fromkeys(("tam", "tense", "aspect", "mood", "voice", "polarity", "direction"), "")
    | dict.fromkeys(("person", "number", "gender"), "")
    | dict.fromkeys(("subject", "actor", "agent"), ".SBJ")
    | dict.fromkeys(("object", "undergoer", "patient"), ".OBJ")
)
FEATURE_HEADERS = {
    spell(name) for name in FEATURE_COLUMN_SUFFIXES for spell in (str.lower, str.title, str.upper)
}
_MIN_MATCHING_FRACTION = 0.7
VERB_COLUMN_PATTERN = re.compile(r"(?i)verb[eo]?s?|глагол")
_MEANING_COLUMN_PATTERN = re.compile(r"(?i)meaning|definition|sense")
_CLAUSE_PATTERN = re.compile(r"(?i)\W*(i|you|s?he|it|we|they)\b")


def assign_column_roles(
    sheet: Worksheet, overrides: Mapping[str, FieldRole]
) -> dict[str, FieldRole]:
    """Return the role of each column of `sheet`, by column name."""
    contextual_roles = {
        column.name: role
        for column in sheet.columns
        if (role := _infer_role_from_context(column, sheet.columns))
    }
    contextual_roles |= _infer_verb_list_roles(sheet.columns, overrides)
    contextual_roles |= dict.fromkeys(_list_feature_columns(sheet), FieldRole.FEATURES)
    roles = assign_roles(
        sheet.columns, _READABLE_ROLES, overrides, structural_roles=contextual_roles
    )
    columns_by_role = {roles[column.name]: column for column in sheet.columns}
    # Without column names, only a features or gloss column shows that others hold word forms.
    if not sheet.has_header and FieldRole.FEATURES in columns_by_role:
        known_roles: dict[str, FieldRole] = {
            name: role for name, role in roles.items() if role is FieldRole.FEATURES
        }
        for role in FieldRole.CATEGORY, FieldRole.LABEL:
            if role in columns_by_role and len(sheet.columns) - len(known_roles) > 2:
                is_category = role is FieldRole.CATEGORY
                known_roles[columns_by_role[role].name] = role if is_category else FieldRole.IGNORED
        positional_roles = _infer_lemma_form_order(
            [column for column in sheet.columns if column.name not in known_roles]
        )
        return assign_roles(
            sheet.columns, positional_roles, overrides, positional_roles, known_roles
        )
    if (
        FieldRole.GLOSS in columns_by_role
        and columns_by_role[FieldRole.GLOSS].matches_role(FieldRole.GLOSS)
        and not columns_by_role.keys() & FORM_ROLES
    ):
        return assign_roles(
            sheet.columns,
            _READABLE_ROLES,
            overrides,
            () if FieldRole.LEMMA in columns_by_role else (FieldRole.WORD, FieldRole.TRANSLATION),
            contextual_roles,
        )
    return roles


def _matches_mostly(column: SourceColumn, predicate: Callable[[str], object]) -> bool:
    values = column.sample_values()
    return len(list(filter(predicate, values))) > _MIN_MATCHING_FRACTION * len(values)


def _list_feature_columns(sheet: Worksheet) -> list[str]:
    """Return the names of the columns that give each row's cell, if no name says which they are."""
    named_roles = {column.role_from_name for column in sheet.columns}
    if FieldRole.FEATURES in named_roles or any(
        column.name.casefold() in FEATURE_COLUMN_SUFFIXES for column in sheet.columns
    ):
        return []
    columns = [
        column for column in sheet.columns if column.role_from_name in (None, FieldRole.GLOSS)
    ]
    if names := [column.name for column in columns if _matches_mostly(column, has_ud_features)]:
        return names[:1]
    # Labels without a lexical gloss describe a form only if another column has its lemma.
    has_lemma = FieldRole.LEMMA in named_roles or (not sheet.has_header and len(sheet.columns) > 2)
    names = [column.name for column in columns if _matches_mostly(column, _is_cell_label)]
    return names if has_lemma else []


def _is_cell_label(value: str) -> bool:
    return is_grammatical(value) and names_cell(value)


def _infer_verb_list_roles(
    columns: list[SourceColumn], overrides: Mapping[str, FieldRole]
) -> dict[str, FieldRole]:
    """Return the roles of a list of citation forms and their meanings, or {} for another table."""
    named = {
        column.role_from_name: column
        for column in reversed(columns)
        if column.name.casefold() not in ("id", "number")
        or len(set(column.values)) < len(column.values)
    }
    verb_column = named.get(FieldRole.LEMMA) or named.get(FieldRole.WORD)
    meaning_column = named.get(FieldRole.GLOSS) or named.get(FieldRole.TRANSLATION)
    text_roles = {FieldRole.TITLE, FieldRole.LABEL, FieldRole.FEATURES, *FORM_ROLES}
    if not (verb_column and meaning_column) or verb_column.name in overrides:
        return {}
    is_list = (
        not (named.keys() - {verb_column.role_from_name}) & text_roles
        and not any(column.name.casefold() in ("tam", "tense", "person") for column in columns)
        and (
            FieldRole.LEMMA in named
            or VERB_COLUMN_PATTERN.fullmatch(verb_column.name)
            or _MEANING_COLUMN_PATTERN.search(meaning_column.name)
        )
    )
    meanings = meaning_column.sample_values()
    inflected_count = sum(
        bool(count_grammatical_labels(meaning) or _CLAUSE_PATTERN.match(meaning))
        for meaning in meanings
    )
    if not is_list or inflected_count > (1 - _MIN_MATCHING_FRACTION) * len(meanings):
        return {}
    return {verb_column.name: FieldRole.LEMMA, meaning_column.name: FieldRole.GLOSS}


def _infer_lemma_form_order(columns: list[SourceColumn]) -> tuple[FieldRole, ...]:
    """Order the roles lemma first, unless the second column has far fewer distinct values."""
    if len(columns) < 2:
        return (FieldRole.WORD,)
    first_count, second_count = (len(set(column.values)) for column in columns[:2])
    if first_count > _MIN_FORMS_PER_LEMMA * second_count:
        return (FieldRole.WORD, FieldRole.LEMMA)
    return (FieldRole.LEMMA, FieldRole.WORD)


def _infer_role_from_context(column: SourceColumn, columns: list[SourceColumn]) -> FieldRole | None:
    """Return the role of `column` if its name is ambiguous and the other `columns` determine it."""
    name = column.name.casefold()
    others = [other for other in columns if other is not column]
    roles = {other.role_from_name for other in others}
    if column.role_from_name in (FieldRole.WORD, FieldRole.MORPH) and is_index_column(column):
        return FieldRole.IGNORED
    if column.role_from_name is FieldRole.GLOSS and "morph" in name and FieldRole.MORPH in roles:
        is_only = not any(
            other.role_from_name is FieldRole.GLOSS and "morph" in other.name.casefold()
            for other in others
        )
        return FieldRole.GLOSS if is_only else None
    if (
        name in FEATURE_COLUMN_SUFFIXES
        and (roles & {FieldRole.WORD, FieldRole.MORPH} or not any(roles - {FieldRole.LABEL}))
        and FieldRole.GLOSS not in roles
    ):
        has_person_column = any(other.name.casefold() == "person" for other in others)
        is_row_number = name == "number" and not has_person_column
        return None if is_row_number else FieldRole.FEATURES
    if name == "verb" and FieldRole.WORD in roles:
        return FieldRole.LEMMA
    if name == "text" and roles & FORM_ROLES:
        form_column = next(other for other in others if other.role_from_name in FORM_ROLES)
        if FieldRole.TRANSCRIPTION in roles or not _contains_forms(column, form_column):
            return FieldRole.TITLE
    return None


def is_index_column(column: SourceColumn) -> bool:
    return _matches_mostly(column, str.isdecimal)


def _contains_forms(text_column: SourceColumn, form_column: SourceColumn) -> bool:
    """Return whether `text_column` contains the start of the form in most rows."""
    rows = [*zip(text_column.values, form_column.values, strict=True)][:_SAMPLE_ROW_COUNT]
    matches = [
        remove_segmentation(form).casefold()[:3] in line.casefold() for line, form in rows if line
    ]
    return sum(matches) > len(matches) / 2


def map_rows_by_role(sheet: Worksheet, roles: Mapping[str, FieldRole]) -> list[RowByRole]:
    """Return each row's cells by role. Several feature columns merge into UniMorph features."""
    cells = {roles[column.name]: column.values for column in reversed(sheet.columns)}
    cells.pop(FieldRole.IGNORED, None)
    features = [column for column in sheet.columns if roles[column.name] is FieldRole.FEATURES]
    if len(features) > 1:
        feature_rows = zip(*map(_convert_to_tags, features), strict=True)
        cells[FieldRole.FEATURES] = [";".join(["V", *filter(None, row)]) for row in feature_rows]
    elif features:
        cells[FieldRole.FEATURES] = [
            normalize_features(value) if has_ud_features(value) else value
            for value in features[0].values
        ]
    return [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]


def _convert_to_tags(column: SourceColumn) -> list[str]:
    suffix = FEATURE_COLUMN_SUFFIXES.get(column.name.casefold(), "")
    tags = (normalize_features(value).removeprefix("V;") for value in column.values)
    return [tag and (tag.replace(";", ".") + suffix if suffix else tag) for tag in tags]
