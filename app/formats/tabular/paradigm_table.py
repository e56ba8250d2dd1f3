"""Paradigm tables, with a lemma, a form and features in each row, as in UniMorph and Paralex."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from app.corpus.models import MAX_WORD_LENGTH, Word
from app.corpus.normalization import normalize_text
from app.formats.base import FieldRole
from app.formats.field_roles import SourceColumn
from app.formats.interlinear.segmentation import remove_segmentation
from app.formats.tabular.cell_labels import normalize_features
from app.formats.tabular.cell_values import is_gap, split_variants
from app.formats.tabular.column_roles import RowByRole
from app.formats.tabular.spreadsheet import Worksheet
from app.text_format import format_truncated_list

_MIN_DISTINCT_ROW_FRACTION = 0.8
_MIN_OMITTED_LEMMA_FRACTION = 0.4
_NON_VERB_PATTERN = re.compile(r"(N|ADJ|ADV|PRO|DET|NUM|PROPN|ART|ADP)(;|$)")
_NON_VERB_CATEGORY_PATTERN = re.compile(
    r"(?i)n|adj(ective)?|adv(erb)?|pro(n|pn)?|det(erminer)?|num(eral)?|art(icle)?|adp|\w*noun"
)
_STATUS_TAG_PATTERN = re.compile(r";(ELICITED|LGSPEC99|ACCEPTED|PREDICTED)$")
_ELICITED_TAGS = ("ELICITED", "LGSPEC99")
_STATUS_COLUMN_PATTERN = re.compile(r"(?i)status|evidence|.*_tag")
_GUESS_STATUSES = {"predicted", "accepted", "suggested"}
_REJECTED_STATUSES = {"rejected", "ungrammatical"}
_PHONEME_COLUMN_NAME = "phon_form"
"""The Paralex column whose forms have spaces between their phonemes: `k i n`."""


class ParadigmCell(NamedTuple):
    """One cell of one lexeme's paradigm, as a table has it."""

    position: str
    """The row or spreadsheet cell, for messages: `row 3`, `cell B3`."""
    lemma: str
    content: str
    features: str
    category: str = ""
    status: str = ""


def strip_status_tag(features: str) -> str | None:
    """Remove the tag that Paraquest's UniMorph export appends. Return None if it marks a guess.

    >>> strip_status_tag("V;PST;ELICITED"), strip_status_tag("V;PST;PREDICTED")
    ('V;PST', None)
    """
    match = _STATUS_TAG_PATTERN.search(features)
    if match is None:
        return features
    return features[: match.start()] if match[1] in _ELICITED_TAGS else None


def is_paradigm_table(
    columns_by_role: Mapping[FieldRole, SourceColumn], rows: list[RowByRole]
) -> bool:
    """Distinguish a paradigm table from a list of verb tokens with the same columns.

    A token list has references to texts, or many duplicate rows.
    """
    has_text_reference = (
        FieldRole.LABEL in columns_by_role
        and columns_by_role[FieldRole.LABEL].name.casefold() != "id"
    )
    if has_text_reference or columns_by_role.keys() & {FieldRole.TITLE, FieldRole.TRANSCRIPTION}:
        return False
    if not columns_by_role.keys() >= {FieldRole.LEMMA, FieldRole.FEATURES}:
        return False
    distinct_count = len({tuple(row.values()) for row in rows})
    return distinct_count > _MIN_DISTINCT_ROW_FRACTION * len(rows)


def iter_paradigm_cells(
    sheet: Worksheet, rows: Sequence[RowByRole], form_column_name: str
) -> Iterator[ParadigmCell]:
    """Yield the cell in each of `rows`. A lemma may be given only in its paradigm's first row."""
    status_columns = [
        column.values for column in sheet.columns if _STATUS_COLUMN_PATTERN.fullmatch(column.name)
    ]
    omitted_count = sum(not row[FieldRole.LEMMA] for row in rows)
    inherits_lemma = omitted_count >= _MIN_OMITTED_LEMMA_FRACTION * len(rows)
    lemma = ""
    for i, (row_number, row) in enumerate(zip(sheet.row_numbers, rows, strict=True)):
        lemma = row[FieldRole.LEMMA] or (lemma if inherits_lemma else "")
        content = row.get(FieldRole.WORD) or remove_segmentation(row.get(FieldRole.MORPH, ""))
        if form_column_name.casefold() == _PHONEME_COLUMN_NAME:
            content = content.replace(" ", "")
        yield ParadigmCell(
            f"row {row_number}",
            lemma,
            content or row.get(FieldRole.MORPH, ""),
            row[FieldRole.FEATURES],
            row.get(FieldRole.CATEGORY, ""),
            " ".join(values[i] for values in status_columns),
        )


def parse_paradigm_cells(
    location: str, cells: Sequence[ParadigmCell]
) -> tuple[tuple[Word, ...], tuple[str, ...]]:
    """Return the verb forms in `cells`, and warnings about everything that is left out."""
    words, warnings = [], []
    skipped: dict[str, list[str]] = defaultdict(list)
    filled_cells = [cell for cell in cells if cell.content and not is_gap(cell.content)]
    # An orthography may have hyphens too, but not in most of its verbs.
    is_segmented = 2 * sum("-" in cell.content[1:-1] for cell in filled_cells) > len(filled_cells)
    for cell in cells:
        lemma = normalize_text(cell.lemma)
        features = strip_status_tag(normalize_features(cell.features))
        forms, notes = split_variants(cell.content)
        if not (cell.content and lemma and cell.features) or features == "":
            warnings.append(
                f"{location}, {cell.position} lacks its lemma, form or features, and was left out."
            )
        elif max(map(len, [lemma, *forms])) > MAX_WORD_LENGTH:
            warnings.append(
                f"{location}, {cell.position} has a word longer than the limit of "
                f"{MAX_WORD_LENGTH} characters, and was left out."
            )
        elif reason := _find_skip_reason(cell, features, forms, notes):
            skipped[reason].append(cell.position)
        else:
            for form in forms:
                if form.startswith("*"):
                    skipped["forms that are starred or rejected"].append(cell.position)
                    continue
                surface_form = remove_segmentation(form) if is_segmented else form
                words.append(Word(surface_form or form, (), "", "V", lemma, features or ""))
            for note in notes:
                skipped["notes and partial forms"].append(f"‘{note}’ in {cell.position}")
    warnings[:0] = (
        f"{location}: {reason} were left out: {len(positions):,} "
        f"({format_truncated_list(positions, max_count=3)})."
        for reason, positions in skipped.items()
    )
    return tuple(words), tuple(warnings)


def _find_skip_reason(
    cell: ParadigmCell, features: str | None, forms: list[str], notes: list[str]
) -> str | None:
    """Describe the cells that are left out for the same reason as `cell`, if it is left out."""
    statuses = set(re.findall(r"\w+", " ".join([cell.status, *notes]).casefold()))
    if features is None or statuses & _GUESS_STATUSES:
        return "rows that are a model's guesses"
    if statuses & _REJECTED_STATUSES:
        return "forms that are starred or rejected"
    if _NON_VERB_PATTERN.match(features) or _NON_VERB_CATEGORY_PATTERN.fullmatch(cell.category):
        return "rows that are not verbs"
    if is_gap(cell.content) or cell.content == "NA" or not re.search(r"[^\W_]", "".join(forms)):
        return "cells that mark a gap"
    return None
