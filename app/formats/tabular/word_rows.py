"""Units from tables that have a word or a morph in each row."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from app.corpus.models import BOUNDARY_SYMBOLS, Morph, Unit, Word
from app.corpus.normalization import normalize_text
from app.formats.base import FieldRole, TimeSpan
from app.formats.field_roles import SourceColumn
from app.formats.interlinear.alignment import build_unit, build_words_from_morphs
from app.formats.interlinear.segmentation import remove_segmentation, split_segments
from app.formats.interlinear.tokenization import build_word_from_row, normalize_words
from app.formats.tabular.column_roles import RowByRole, is_index_column
from app.formats.tabular.spreadsheet import Worksheet

UNIT_KEY_ROLES = (FieldRole.LABEL, FieldRole.TRANSCRIPTION, FieldRole.TRANSLATION)
_MORPH_ROLES = (FieldRole.MORPH, FieldRole.GLOSS, FieldRole.CATEGORY, FieldRole.LEMMA)
_WORD_LEVEL_ROLES = (FieldRole.CATEGORY, FieldRole.LEMMA, FieldRole.FEATURES)
_MIN_CONTINUATION_FRACTION = 0.05


def has_morph_rows(rows: Sequence[RowByRole]) -> bool:
    """Return whether a row holds one morph, and not a whole segmented word."""
    morph_rows = [row for row in rows if row.get(FieldRole.MORPH)]
    morphs = [row[FieldRole.MORPH] for row in morph_rows]
    affix_count = sum("-" in (morph[0], morph[-1]) for morph in morphs)
    continuation_count = 0
    if any(row.get(FieldRole.WORD) for row in rows):
        continuation_count = sum(
            row[FieldRole.WORD] in ("", previous[FieldRole.WORD])
            and row[FieldRole.MORPH] != previous[FieldRole.MORPH]
            for previous, row in pairwise(morph_rows)
        )
    segmented_count = sum(len(split_segments(morph)) > 1 for morph in morphs)
    return max(affix_count, continuation_count) > max(
        segmented_count, _MIN_CONTINUATION_FRACTION * len(morphs)
    )


def apply_word_indices(
    sheet: Worksheet, roles: Mapping[str, FieldRole], rows: list[RowByRole]
) -> None:
    """If `sheet` numbers the word of each morph, put each word's form in its first row only."""
    index_column = next(filter(_is_word_index_column, sheet.columns), None)
    if index_column is None or FieldRole.MORPH not in roles.values():
        return
    if roles[index_column.name] is not FieldRole.IGNORED:
        return
    key_role = _find_key_role(rows)
    groups: list[list[RowByRole]] = []
    previous_index = previous_key = None
    for row, index in zip(rows, index_column.values, strict=True):
        key = key_role and row[key_role]
        if not groups or index not in ("", previous_index) or key not in ("", previous_key):
            groups.append([])
        groups[-1].append(row)
        previous_index, previous_key = index or previous_index, key or previous_key
    if len(groups) < len(rows):
        for group in groups:
            form = group[0].get(FieldRole.WORD) or _join_morph_forms(group)
            for i, row in enumerate(group):
                row[FieldRole.WORD] = "" if i else form


def _is_word_index_column(column: SourceColumn) -> bool:
    return column.name.casefold().startswith(("word", "token")) and is_index_column(column)


def _find_key_role(rows: Sequence[RowByRole]) -> FieldRole | None:
    return next((role for role in UNIT_KEY_ROLES if any(row.get(role) for row in rows)), None)


def group_word_rows(rows: Sequence[RowByRole], by_morph: bool) -> Iterator[Unit]:
    """Group consecutive rows into a unit while their key is unchanged or blank.

    The key is the reference, transcription or translation. With no key, each word is a unit.
    """
    key_role = _find_key_role(rows)
    if key_role is None:
        for word_rows in _split_morph_rows(rows) if by_morph else ([row] for row in rows):
            yield build_unit_from_rows(word_rows, by_morph)
        return
    groups: list[list[RowByRole]] = []
    previous_key = ""
    for row in rows:
        key = normalize_text(row[key_role]) or previous_key
        if not groups or key != previous_key:
            groups.append([])
        groups[-1].append(row)
        previous_key = key
    for group in groups:
        yield build_unit_from_rows(group, by_morph)


def build_unit_from_rows(
    rows: Sequence[RowByRole], by_morph: bool, time_span: TimeSpan = (None, None)
) -> Unit:
    """Build one unit from its `rows`, each of which has a word or, if `by_morph`, a morph."""
    lines = {role: next((row[role] for row in rows if row[role]), "") for role in rows[0]}
    if not (lines.get(FieldRole.WORD) or lines.get(FieldRole.MORPH)):
        return build_unit(lines, None, time_span)
    if not by_morph:
        words = normalize_words(list(map(build_word_from_row, rows)))
    elif lines.get(FieldRole.WORD):
        words = normalize_words(list(map(_build_word_from_morph_rows, _split_morph_rows(rows))))
    else:
        morphs = (Morph(*(row.get(role, "") for role in _MORPH_ROLES)) for row in rows)
        words = build_words_from_morphs(morphs, lines.get(FieldRole.TRANSCRIPTION, ""))
    return build_unit(lines, words, time_span)


def _split_morph_rows(rows: Sequence[RowByRole]) -> Iterator[list[RowByRole]]:
    """Yield the rows of each word, which is written in its first row or in all of them."""
    rows = [row for row in rows if row.get(FieldRole.WORD) or row.get(FieldRole.MORPH)]
    if not any(row.get(FieldRole.WORD) for row in rows):
        yield from _split_at_unbound_morphs(rows)
        return
    runs: list[list[RowByRole]] = []
    for row in rows:
        if not runs or (row[FieldRole.WORD] and not _repeats_word(runs[-1][-1], row)):
            runs.append([])
        runs[-1].append(row)
    for run in runs:
        yield from _split_repeated_word(run)


def _repeats_word(previous: RowByRole, row: RowByRole) -> bool:
    has_morphs = previous[FieldRole.MORPH] and row[FieldRole.MORPH]
    forms = {normalize_text(previous[FieldRole.WORD]), normalize_text(row[FieldRole.WORD])}
    return bool(has_morphs) and len(forms) == 1


def _split_at_unbound_morphs(rows: Sequence[RowByRole]) -> list[list[RowByRole]]:
    groups = [list(rows[:1])] if rows else []
    for previous, row in pairwise(rows):
        adjacent_characters = previous[FieldRole.MORPH][-1] + row[FieldRole.MORPH][0]
        if set(adjacent_characters).isdisjoint(BOUNDARY_SYMBOLS):
            groups.append([])
        groups[-1].append(row)
    return groups


def _split_repeated_word(rows: list[RowByRole]) -> list[list[RowByRole]]:
    """Split `rows`, which share a word form, if that word was said several times in succession."""
    if not rows[-1][FieldRole.WORD]:
        # The form is written once a word, so the rows before its last occurrence are other words.
        last_index = max(i for i, row in enumerate(rows) if row[FieldRole.WORD] or not i)
        return [*([row] for row in rows[:last_index]), rows[last_index:]]
    morphs = [row[FieldRole.MORPH] for row in rows]
    if len(_join_morph_forms(rows)) <= len(rows[0][FieldRole.WORD]):
        return [rows]
    period = next(
        length
        for length in range(1, len(rows) + 1)
        if len(rows) % length == 0 and morphs[length:] == morphs[:-length]
    )
    return [rows[start : start + period] for start in range(0, len(rows), period)]


def _join_morph_forms(rows: Sequence[RowByRole]) -> str:
    return "".join(remove_segmentation(row[FieldRole.MORPH]) for row in rows)


def _build_word_from_morph_rows(rows: Sequence[RowByRole]) -> Word:
    """Build a raw word. A value that its morphs do not differ in belongs to the whole word."""
    word_values = {}
    for role in _WORD_LEVEL_ROLES:
        values = list(dict.fromkeys(filter(None, (row.get(role) for row in rows))))
        is_shared = len(values) == 1 or (values and role is FieldRole.FEATURES)
        word_values[role] = values[0] if is_shared else ""
    morphs = tuple(
        Morph(*("" if word_values.get(role) else row.get(role, "") for role in _MORPH_ROLES))
        for row in rows
        if row[FieldRole.MORPH].strip(BOUNDARY_SYMBOLS)
    )
    gloss = "" if rows[0][FieldRole.MORPH] else rows[0].get(FieldRole.GLOSS, "")
    category, lemma, features = word_values.values()
    return Word(rows[0][FieldRole.WORD], morphs, gloss, category, lemma, features)
