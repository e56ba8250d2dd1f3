"""ELAN's tab-delimited exports, with a row for each annotation or a column for each tier.

Neither has the tier hierarchy. Both become rows of one speaker with a time span, and the rows that
lie within a sentence are its words or morphs.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile
from pathlib import PureWindowsPath
from typing import NamedTuple

from app.corpus.models import Text, Unit
from app.corpus.normalization import normalize_text
from app.formats.base import FieldRole, parse_milliseconds, parse_seconds
from app.formats.elan.tiers import remove_speaker
from app.formats.field_roles import SourceColumn, assign_roles
from app.formats.interlinear.alignment import build_unit
from app.formats.tabular.column_roles import (
    FORM_ROLES,
    RowByRole,
    assign_column_roles,
    map_rows_by_role,
)
from app.formats.tabular.spreadsheet import TableRows, Worksheet, strip_padding
from app.formats.tabular.word_rows import UNIT_KEY_ROLES, build_unit_from_rows, has_morph_rows

_SAMPLE_ROW_COUNT = 40
_MIN_TIMED_ROW_FRACTION = 0.7
_TIME_HEADER_PATTERN = re.compile(
    r"(?i)(.{1,40}) - (hh:mm:ss\.ms|ss\.msec|msec|hh:mm:ss:ff|pal|ntsc).{0,20}"
    r"|(begin.?time|end.?time|duration)(\W*$|.{0,20}(ms|msec)\W*)"
)
"""ELAN translates the name of a time column, but not its format."""
_START_HEADER_PATTERN = re.compile(r"begin|start|départ|inici|anfang|начал")
_DURATION_HEADER_PATTERN = re.compile(r"d[au]u?e?r|длит")
_TIME_PATTERN = re.compile(r"(\d\d?:){0,3}\d{1,12}([.,]\d{1,15})?([eE][-+]?0?\d)?")
_TIER_HEADER_PATTERN = re.compile(r"(?i)tier( name| id)?")
_USUAL_TIER_COUNT = 8
_MAX_TIER_COUNT = 1000
_FILE_HEADERS = ("file", "file name", "file path")
_FRAME_DURATION_MS = 40
_SPEAKER_PATTERN = re.compile(r"[^@]*@(.+)|([^_]+)_(?:paragraph|phrase|word|morph)-.*")


class TimedRow(NamedTuple):
    """The annotations of one speaker that share a time span."""

    file_name: str
    speaker: str
    start_ms: int
    end_ms: int
    number: int
    values: dict[str, str]
    """Annotation values by field name."""


class ElanExport(NamedTuple):
    rows: list[TimedRow]
    sheet: Worksheet
    """The same rows as a table, with a column for each field name."""


def parse_elan_export(location: str, table: TableRows) -> ElanExport | None:
    """Return the annotations in `table`, or None if it is not one of ELAN's exports."""
    filled_rows = ((number, row) for number, row in enumerate(table, 1) if any(row))
    sample = list(islice(filled_rows, _SAMPLE_ROW_COUNT))
    header_number = next((number for number, row in sample if _is_tier_header(row)), None)
    warnings: list[str] = []
    if header_number:
        rows = list(_iter_tier_columns(location, table, header_number, warnings))
    elif (time_indices := _find_time_columns([row for _, row in sample])) and _has_tier_ids(table):
        rows = _merge_by_time_span(_iter_annotations(location, table, time_indices, warnings))
    else:
        return None
    rows.sort(key=lambda row: (row.file_name, row.speaker, row.start_ms, -row.end_ms))
    names = dict.fromkeys(name for row in sorted(rows, key=_get_number) for name in row.values)
    columns = [SourceColumn(name, [row.values.get(name, "") for row in rows]) for name in names]
    return ElanExport(
        rows, Worksheet(location, columns, list(map(_get_number, rows)), True, warnings)
    )


def _get_number(row: TimedRow) -> int:
    return row.number


def _is_tier_header(row: Sequence[str]) -> bool:
    """Return whether `row` has times and tier names, and no column that is itself for tiers."""
    return bool(_list_time_columns(row)) and not any(map(_TIER_HEADER_PATTERN.fullmatch, row))


def _has_tier_ids(table: TableRows) -> bool:
    """Return False if the first column identifies each row, or has a header, as in other tables."""
    names = [row[0] for row in table if row and row[0] and not row[0].startswith(("#", '"#'))]
    distinct_count = len(set(names))
    first_row = next((row for row in table if sum(map(bool, row)) > 2), ())
    has_header = not (any(map(_TIME_PATTERN.fullmatch, first_row)) or _list_time_columns(first_row))
    max_count = min(max(len(names) / 2, _USUAL_TIER_COUNT), _MAX_TIER_COUNT)
    return distinct_count <= max_count and not has_header


def _list_time_columns(header: Sequence[str]) -> list[int]:
    """Return the first column of the start, the end and the duration, if there are two of them."""
    indices: dict[str, int] = {}
    for i, name in enumerate(header):
        if match := _TIME_HEADER_PATTERN.fullmatch(name.strip()):
            indices.setdefault((match[1] or match[3]).casefold(), i)
    names = sorted(
        indices,
        key=lambda name: (
            not _START_HEADER_PATTERN.search(name),
            bool(_DURATION_HEADER_PATTERN.search(name)),
        ),
    )
    return [indices[name] for name in names] if len(names) > 1 else []


def _find_time_columns(rows: TableRows) -> range:
    """Return the columns of times in rows of a tier, a participant, times and a value."""
    rows = [row for row in rows if not row[0].startswith(("#", '"#'))]
    min_count = _MIN_TIMED_ROW_FRACTION * len(rows)

    def has_times(index: int) -> bool:
        cells = (row[index].strip() for row in rows if index < len(row) - 1)
        return sum(_TIME_PATTERN.fullmatch(cell) is not None for cell in cells) > min_count

    start = next((i for i in (2, 1) if has_times(i) and (i == 1 or not has_times(1))), 0)
    count = len(list(takewhile(has_times, range(start, max(map(len, rows), default=0)))))
    if not start or count < 2 or has_times(0):
        return range(0)
    # Two columns of small integers are more likely the indices of a unit and a word.
    times = [cell for row in rows for cell in row[start : start + count]]
    is_timed = any(not time.isdecimal() or len(time) > 3 for time in times if time)
    return range(start, start + count) if is_timed else range(0)


def _parse_time_spans(rows: TableRows, indices: Sequence[int]) -> list[tuple[int, int] | None]:
    """Return each row's span. After its start come an end or a duration, in one or more formats."""
    starts, *others = (
        _parse_times([row[i] if i < len(row) else "" for row in rows]) for i in indices
    )
    ends = others[-1]
    for times in others:
        differences = [
            b - a for a, b in zip(starts, times, strict=True) if a is not None and b is not None
        ]
        if any(abs(difference) > _FRAME_DURATION_MS for difference in differences):
            is_duration = 4 * sum(difference < 0 for difference in differences) > len(differences)
            ends = [
                a + b if is_duration and a is not None and b is not None else b
                for a, b in zip(starts, times, strict=True)
            ]
            break
    return [
        None if start is None or end is None else (start, max(start, end))
        for start, end in zip(starts, ends, strict=True)
    ]


def _parse_times(cells: list[str]) -> list[int | None]:
    """Parse a column of milliseconds, seconds, `hh:mm:ss.ms` or `hh:mm:ss:ff`."""
    cells = [_expand_exponent(cell.strip().replace(",", ".")) for cell in cells]
    if all(cell.isdecimal() or not _TIME_PATTERN.fullmatch(cell) for cell in cells) and any(
        len(cell) > 2 for cell in cells
    ):
        return list(map(parse_milliseconds, cells))
    times = []
    for cell in cells:
        clock, _, frames = cell.rpartition(":") if cell.count(":") == 3 else (cell, "", "0")
        time, frame_count = parse_seconds(clock), parse_milliseconds(frames)
        is_valid = time is not None and frame_count is not None
        times.append((time or 0) + _FRAME_DURATION_MS * (frame_count or 0) if is_valid else None)
    return times


def _expand_exponent(cell: str) -> str:
    is_scientific = "e" in cell.lower() and ":" not in cell and _TIME_PATTERN.fullmatch(cell)
    return f"{float(cell):.12g}" if is_scientific else cell


def _iter_timed_rows(
    location: str, table: TableRows, start_index: int, indices: Sequence[int], warnings: list[str]
) -> Iterator[tuple[int, list[str], tuple[int, int]]]:
    """Yield the number, cells and time span of each row from `start_index` on."""
    rows = table[start_index:]
    spans = _parse_time_spans(rows, indices)
    for number, (row, span) in enumerate(zip(rows, spans, strict=True), start_index + 1):
        cells = list(map(strip_padding, row))
        if span:
            yield number, cells, span
        elif any(cells) and not (cells[0].startswith(("#", '"#')) or _list_time_columns(cells)):
            warnings.append(f"{location}, row {number} has no times, and was left out.")


def _split_tier_id(tier_id: str, participant: str = "") -> tuple[str, str]:
    """Return the speaker and the field name of a tier."""
    match = _SPEAKER_PATTERN.fullmatch(tier_id)
    speaker = participant or (match[1] or match[2] if match else "")
    return speaker, remove_speaker(tier_id, speaker) or "text"


def _get_title(path: str) -> str:
    return PureWindowsPath(path).stem if path else ""


def _iter_annotations(
    location: str, table: TableRows, indices: range, warnings: list[str]
) -> Iterator[TimedRow]:
    tiers: dict[tuple[str, ...], tuple[str, str]] = {}
    for number, cells, span in _iter_timed_rows(location, table, 0, indices, warnings):
        key = tuple(cells[: indices.start])
        speaker, name = tiers.get(key) or tiers.setdefault(key, _split_tier_id(*key))
        value, *extra_cells = cells[indices.stop :] or [""]
        path = next((cell for cell in extra_cells if cell.lower().endswith(".eaf")), "")
        if value:
            yield TimedRow(_get_title(path), speaker, *span, number, {name: value})


def _merge_by_time_span(annotations: Iterator[TimedRow]) -> list[TimedRow]:
    """Merge the annotations of different tiers that share a span, pairing them in order."""
    rows_by_span: dict[tuple[object, ...], list[TimedRow]] = defaultdict(list)
    counts: dict[tuple[object, ...], int] = defaultdict(int)
    for annotation in annotations:
        rows, key = rows_by_span[annotation[:4]], (*annotation[:4], *annotation.values)
        if counts[key] < len(rows):
            rows[counts[key]].values.update(annotation.values)
        else:
            rows.append(annotation)
        counts[key] += 1
    return [row for rows in rows_by_span.values() for row in rows]


def _iter_tier_columns(
    location: str, table: TableRows, header_number: int, warnings: list[str]
) -> Iterator[TimedRow]:
    header = [name.strip() for name in table[header_number - 1]]
    file_index = next((i for i, name in enumerate(header) if name.lower() in _FILE_HEADERS), None)
    tiers = {
        i: _split_tier_id(name)
        for i, name in enumerate(header)
        if name and not (_TIME_HEADER_PATTERN.fullmatch(name) or name.lower() in _FILE_HEADERS)
    }
    time_indices = _list_time_columns(header)
    for number, cells, span in _iter_timed_rows(
        location, table, header_number, time_indices, warnings
    ):
        if any(cells[len(header) :]):
            warnings.append(
                f"{location}, row {number} has more cells than the table has columns, "
                "and was left out."
            )
            continue
        cells += [""] * (len(header) - len(cells))
        values_by_speaker: dict[str, dict[str, str]] = defaultdict(dict)
        for i, (speaker, name) in tiers.items():
            if cells[i]:
                values_by_speaker[speaker][name] = cells[i]
        title = "" if file_index is None else _get_title(cells[file_index])
        for speaker, values in values_by_speaker.items():
            yield TimedRow(title, speaker, *span, number, values)


def assign_tier_roles(
    export: ElanExport, overrides: Mapping[str, FieldRole]
) -> dict[str, FieldRole]:
    """Return each tier's role. If no name indicates speech, the first unknown tier holds it.

    Tiers that are named like the transcription, and do not coincide with it, are other speakers'.
    """
    columns = export.sheet.columns
    roles = assign_column_roles(export.sheet, overrides)
    if not {FieldRole.TRANSCRIPTION, FieldRole.WORD} & set(roles.values()):
        known_roles = {name: role for name, role in roles.items() if role is not FieldRole.IGNORED}
        positional_roles = (FieldRole.TRANSCRIPTION, FieldRole.TRANSLATION)
        roles = assign_roles(columns, positional_roles, overrides, positional_roles, known_roles)
    main = next(
        (column for column in columns if roles[column.name] is FieldRole.TRANSCRIPTION), None
    )
    if main is None:
        return roles
    spans = sorted([row.start_ms, row.end_ms] for row in export.rows if main.name in row.values)
    for column in columns:
        if column.name not in overrides and column.role_from_name is main.role_from_name:
            rows = [row for row in export.rows if column.name in row.values]
            if 2 * sum(_find_span(spans, row) is None for row in rows) > len(rows):
                roles[column.name] = FieldRole.TRANSCRIPTION
    return roles


def _find_span(spans: list[list[int]], row: TimedRow) -> int | None:
    """Return the index among the sorted `spans` of the one that contains the middle of `row`."""
    midpoint = (row.start_ms + row.end_ms) / 2
    i = bisect_right(spans, midpoint, key=lambda span: span[0]) - 1
    return i if i >= 0 and midpoint <= spans[i][1] else None


def build_elan_texts(
    export: ElanExport, roles: Mapping[str, FieldRole], title: str
) -> tuple[Text, ...]:
    """Return a text for each exported file, with its speakers interleaved by time."""
    cells = map_rows_by_role(export.sheet, roles)
    columns = {roles[column.name]: column for column in export.sheet.columns}
    if not columns.keys() & FORM_ROLES:
        return ()
    form_column = columns.get(FieldRole.MORPH) or columns.get(FieldRole.WORD)
    by_word = form_column is not None and not form_column.has_sentences
    by_morph = by_word and has_morph_rows(cells)
    transcription_names = [name for name, role in roles.items() if role is FieldRole.TRANSCRIPTION]
    speakers = {row.speaker for row in export.rows if FORM_ROLES & set(map(roles.get, row.values))}
    streams: dict[tuple[str, str], list[tuple[TimedRow, RowByRole]]] = defaultdict(list)
    for row, values in zip(export.rows, cells, strict=True):
        # A translation tier may name no participant, although the transcription does.
        speaker = min(speakers) if len(speakers) == 1 else row.speaker
        if len(transcription_names) > 1:
            name = next((name for name in transcription_names if name in row.values), "")
            values[FieldRole.TRANSCRIPTION] = row.values.get(name, "")
            speaker = speaker or ("" if by_word else name)
        values[FieldRole.SPEAKER] = values.get(FieldRole.SPEAKER) or speaker
        streams[row.file_name, speaker].append((row, values))
    units: dict[str, list[Unit]] = defaultdict(list)
    for (file_name, _), stream in streams.items():
        for start_ms, end_ms, rows in _group_by_unit(stream):
            units[file_name or title].append(
                build_unit_from_rows(rows, by_morph, (start_ms, end_ms))
                if by_word
                else build_unit(_join_lines(rows), None, (start_ms, end_ms))
            )
    return tuple(
        Text(name, tuple(sorted((unit for unit in found if unit.transcription), key=_get_start)))
        for name, found in units.items()
    )


def _get_start(unit: Unit) -> int:
    return unit.start_ms or 0


def _join_lines(rows: list[RowByRole]) -> RowByRole:
    return {
        role: " ".join(dict.fromkeys(filter(None, (row[role] for row in rows)))) for role in rows[0]
    }


def _group_by_unit(
    stream: list[tuple[TimedRow, RowByRole]],
) -> list[tuple[int, int, list[RowByRole]]]:
    """Return the span and the rows of each unit of one speaker.

    ELAN either repeats a sentence in the adjacent rows of its words, or gives it a row that spans
    theirs. A row outside every sentence is a unit of its own, unless it is within another such row.
    """
    stream.sort(key=lambda item: (item[0].start_ms, -item[0].end_ms))
    key_roles = (FieldRole.TRANSCRIPTION, *UNIT_KEY_ROLES)
    key_role = next(
        (role for role in key_roles if any(values.get(role) for _, values in stream)), None
    )
    spans: list[list[int]] = []
    previous_key = None
    for row, values in stream:
        if key_role and values[key_role]:
            key = normalize_text(values[key_role]), values.get(FieldRole.LABEL)
            is_segment = values.get(FieldRole.WORD) or values.get(FieldRole.MORPH)
            if key == previous_key and is_segment and row.start_ms <= spans[-1][1] + 1:
                spans[-1][1] = max(spans[-1][1], row.end_ms)
            else:
                spans.append([row.start_ms, row.end_ms])
            previous_key = key
    units: list[tuple[int, int, list[RowByRole]]] = [(start, end, []) for start, end in spans]
    extra_units: list[tuple[int, int, list[RowByRole]]] = []
    for row, values in stream:
        if (i := _find_span(spans, row)) is not None:
            units[i][2].append(values)
        elif extra_units and row.start_ms + row.end_ms <= 2 * extra_units[-1][1]:
            extra_units[-1][2].append(values)
        else:
            extra_units.append((row.start_ms, row.end_ms, [values]))
    return [unit for unit in units + extra_units if unit[2]]
