"""Reader for spreadsheets, whose rows are units, words, morphs, paradigm cells or entries."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from app.corpus.models import Text
from app.corpus.normalization import normalize_text
from app.formats.base import FieldRole, ReadOptions, ReadResult, SourceFile
from app.formats.encoding import decode_source
from app.formats.field_roles import summarize_fields
from app.formats.interlinear.alignment import build_unit
from app.formats.interlinear.judgments import format_judgment_warnings, parse_judgment
from app.formats.lexicon import build_entries
from app.formats.tabular.cell_values import is_gap
from app.formats.tabular.column_roles import (
    FEATURE_HEADERS,
    FORM_ROLES,
    RowByRole,
    assign_column_roles,
    map_rows_by_role,
)
from app.formats.tabular.elan_export import assign_tier_roles, build_elan_texts, parse_elan_export
from app.formats.tabular.paradigm_grid import parse_paradigm_grid
from app.formats.tabular.paradigm_table import (
    is_paradigm_table,
    iter_paradigm_cells,
    parse_paradigm_cells,
)
from app.formats.tabular.spreadsheet import (
    WorkbookSheet,
    Worksheet,
    build_worksheet,
    is_workbook,
    parse_delimited_rows,
    read_workbook,
)
from app.formats.tabular.word_rows import apply_word_indices, group_word_rows, has_morph_rows

_DELIMITED_FILE_SUFFIXES = (".csv", ".tsv", ".tab")
_SAMPLE_LINE_COUNT = 40
_MIN_MODAL_WIDTH_FRACTION = 0.75
_MAX_QUOTED_LENGTH = 40
_JUDGMENT_COLUMN_PATTERN = re.compile(r"(?i)judge?ment|grammaticality|acceptab")
_NEGATIVE_JUDGMENT_PATTERN = re.compile(r"(?i)[*?#%]+|un(grammatical|acceptable)|rejected|bad|no")
_EMPTY_RESULT = ReadResult("", "")


def can_read_source(source: SourceFile) -> bool:
    if is_workbook(source) or source.file_suffix in _DELIMITED_FILE_SUFFIXES:
        return bool(source.leading_bytes)
    # Interlinear text may also be tab-separated, but its rows vary in width.
    sample_lines = source.leading_bytes.decode("latin-1").splitlines()[:_SAMPLE_LINE_COUNT]
    lines = [line for line in sample_lines if line.strip()]
    rows = parse_delimited_rows("\n".join(lines))
    width, width_frequency = Counter(map(len, rows)).most_common(1)[0]
    is_tab_separated = sum("\t" in line for line in lines) > len(lines) / 2
    sheet = build_worksheet("", rows)
    has_known_columns = sheet.has_header or any(
        column.matches_role(FieldRole.FEATURES) for column in sheet.columns
    )
    if parse_elan_export("", rows):
        return True
    return (
        width > 1
        and width_frequency >= _MIN_MODAL_WIDTH_FRACTION * len(rows)
        and (is_tab_separated or has_known_columns)
    )


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    if not is_workbook(source):
        text, encoding, warnings = decode_source(source, options.encoding)
        sheet = WorkbookSheet(parse_delimited_rows(text, source.name))
        content = _parse_sheet(source.name, sheet, source.file_stem, "", options.roles)
        return _merge_results(ReadResult("Table", encoding, warnings=warnings), content)
    result = ReadResult("Workbook", "unicode")
    sheets = {name: sheet for name, sheet in read_workbook(source).items() if sheet.rows}
    has_several_sheets = sum(not sheet.is_hidden for sheet in sheets.values()) > 1
    for name, sheet in sheets.items():
        location = f"{source.name}, sheet {name}"
        if sheet.is_hidden:
            warning = f"{location} is hidden, and was passed over. To have it read, unhide it."
            content = replace(_EMPTY_RESULT, warnings=(warning,))
        elif has_several_sheets:
            title = f"{source.file_stem}: {name}"
            content = _parse_sheet(location, sheet, name, title, options.roles)
        else:
            content = _parse_sheet(location, sheet, source.file_stem, "", options.roles)
        result = _merge_results(result, content)
    return result


def _merge_results(result: ReadResult, content: ReadResult) -> ReadResult:
    return replace(
        result,
        texts=result.texts + content.texts,
        fields=tuple({field.name: field for field in result.fields + content.fields}.values()),
        warnings=result.warnings + content.warnings,
        entries=result.entries + content.entries,
        paradigm_forms=result.paradigm_forms + content.paradigm_forms,
    )


def _parse_sheet(
    location: str,
    raw_sheet: WorkbookSheet,
    sheet_name: str,
    title: str,
    overrides: Mapping[str, FieldRole],
) -> ReadResult:
    """Return the content of one sheet, by its layout. `title` is the default text title."""
    if export := parse_elan_export(location, raw_sheet.rows):
        roles = assign_tier_roles(export, overrides)
        return replace(
            _EMPTY_RESULT,
            texts=build_elan_texts(export, roles, title),
            fields=summarize_fields(export.sheet.columns, roles),
            warnings=tuple(export.sheet.warnings),
        )
    filled_rows = raw_sheet.fill_merged_cells(across_columns=True)
    if grid := parse_paradigm_grid(location, filled_rows, sheet_name, overrides):
        forms, warnings = parse_paradigm_cells(location, grid.cells)
        return replace(
            _EMPTY_RESULT,
            fields=tuple(grid.fields.values()),
            warnings=(*grid.warnings, *warnings),
            entries=grid.entries,
            paradigm_forms=forms,
        )
    rows = raw_sheet.fill_merged_cells(across_columns=False)
    sheet = build_worksheet(location, rows, FEATURE_HEADERS)
    roles = assign_column_roles(sheet, overrides)
    fields = summarize_fields(sheet.columns, roles)
    return _merge_results(
        replace(_EMPTY_RESULT, fields=fields, warnings=tuple(sheet.warnings)),
        _parse_records(sheet, roles, title),
    )


def _parse_records(sheet: Worksheet, roles: Mapping[str, FieldRole], title: str) -> ReadResult:
    """Return the content of a sheet with one record in each row."""
    rows = map_rows_by_role(sheet, roles)
    columns_by_role = {roles[column.name]: column for column in sheet.columns}
    form_column = columns_by_role.get(FieldRole.MORPH) or columns_by_role.get(FieldRole.WORD)
    if form_column and is_paradigm_table(columns_by_role, rows):
        form_name = columns_by_role.get(FieldRole.WORD, form_column).name
        cells = list(iter_paradigm_cells(sheet, rows, form_name))
        forms, warnings = parse_paradigm_cells(sheet.location, cells)
        return replace(_EMPTY_RESULT, warnings=warnings, paradigm_forms=forms)
    rows = list(map(_clear_gaps, rows))
    if form_column or FieldRole.TRANSCRIPTION in columns_by_role:
        by_word = form_column is not None and not form_column.has_sentences
        if by_word:
            apply_word_indices(sheet, roles, rows)
        _apply_judgment_column(sheet, rows)
        texts, warnings = _remove_judged_units(sheet.location, build_texts(rows, title, by_word))
        return replace(_EMPTY_RESULT, texts=texts, warnings=warnings)
    if FieldRole.LEMMA in columns_by_role and columns_by_role.keys() & {
        FieldRole.GLOSS,
        FieldRole.CATEGORY,
    }:
        return replace(_EMPTY_RESULT, entries=build_entries(rows))
    warning = f"{sheet.location} has no column of texts or forms, and was passed over."
    return replace(_EMPTY_RESULT, warnings=(warning,) if title else ())


def _clear_gaps(row: RowByRole) -> RowByRole:
    """Blank each dash or `N/A`, except a lone hyphen that joins the morphs of adjacent rows."""
    return {
        role: "" if is_gap(value) and (role, value) != (FieldRole.MORPH, "-") else value
        for role, value in row.items()
    }


def _apply_judgment_column(sheet: Worksheet, rows: list[RowByRole]) -> None:
    """Star the speech of each row that a column of grammaticality judgments marks."""
    for column in sheet.columns:
        if _JUDGMENT_COLUMN_PATTERN.search(column.name):
            for row, judgment in zip(rows, column.values, strict=True):
                if _NEGATIVE_JUDGMENT_PATTERN.fullmatch(judgment):
                    row |= {role: f"*{row[role]}" for role in FORM_ROLES if row.get(role)}


def _remove_judged_units(
    location: str, texts: tuple[Text, ...]
) -> tuple[tuple[Text, ...], tuple[str, ...]]:
    """Return `texts` without the units that are starred or doubtful, and a warning about those."""
    transcriptions = dict.fromkeys(unit.transcription for text in texts for unit in text.units)
    is_letter = re.search(r"\w\?\w", "\n".join(transcriptions)) is not None
    judged = {
        line for line in transcriptions if parse_judgment(line, question_mark_is_letter=is_letter)
    }
    locations = [
        f"unit {unit.label}" if unit.label else f"‘{unit.transcription[:_MAX_QUOTED_LENGTH]}’"
        for text in texts
        for unit in text.units
        if unit.transcription in judged
    ]
    return tuple(
        Text(text.title, tuple(unit for unit in text.units if unit.transcription not in judged))
        for text in texts
    ), format_judgment_warnings(location, locations)


def build_texts(rows: list[RowByRole], title: str, by_word: bool = False) -> tuple[Text, ...]:
    """Group `rows` into texts. Each row is a unit or, if `by_word` is true, a word or a morph.

    A row without a title inherits that of the previous row, starting with `title`.
    """
    rows_by_title = defaultdict(list)
    for row in rows:
        title = normalize_text(row.get(FieldRole.TITLE, "")) or title
        rows_by_title[title].append(row)
    build_units = (
        partial(group_word_rows, by_morph=has_morph_rows(rows))
        if by_word
        else partial(map, build_unit)
    )
    return tuple(
        Text(title, tuple(unit for unit in build_units(text_rows) if unit.transcription))
        for title, text_rows in rows_by_title.items()
    )
