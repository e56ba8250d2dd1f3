r"""Reader for Toolbox and Shoebox files: texts, and lexicons with `\lx` entries.

Each project defines its own markers. A long unit wraps into several blocks that repeat the
interlinear markers, and a long translation continues on lines without a marker.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from app.corpus.models import Text, Unit, Word
from app.formats.base import FieldRole, ReadOptions, ReadResult, SourceFile, TimeSpan, parse_seconds
from app.formats.encoding import decode_source
from app.formats.field_roles import (
    SourceColumn,
    assign_roles,
    collect_columns,
    infer_role_from_name,
    summarize_fields,
)
from app.formats.interlinear.alignment import build_unit, parse_interlinear_lines
from app.formats.toolbox_lexicon import parse_lexicon

MarkerLine = tuple[str, str]
"""A marker and its value."""

_MARKER_LINE_PATTERN = re.compile(r"^\\(\S+)[ \t]?(.*(?:\n(?!\\).*)*)", re.MULTILINE)
_INTERLINEAR_ROLES = (
    FieldRole.TRANSCRIPTION,
    FieldRole.WORD,
    FieldRole.MORPH,
    FieldRole.GLOSS,
    FieldRole.CATEGORY,
    FieldRole.LEMMA,
)
_UNIT_ROLES = (FieldRole.LABEL, FieldRole.TRANSLATION, FieldRole.SPEAKER)


def can_read_source(source: SourceFile) -> bool:
    markers = re.findall(rb"(?:^|[\r\n])\\[\w.-]+(?=\s|$)", source.leading_bytes)
    return source.leading_bytes.startswith(b"\\_sh") or (
        len(markers) > 1 and b"\\begin{" not in source.leading_bytes
    )


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    text, encoding, warnings = decode_source(source, options.encoding)
    lines = [
        (f"\\{marker}", value.rstrip().replace("\n", " ").expandtabs())
        for marker, value in _MARKER_LINE_PATTERN.findall(text)
        if not marker.startswith("_")
    ]
    columns = collect_columns(lines)
    if columns and _is_lexicon(source, columns[0], options.roles):
        entries, fields = parse_lexicon(lines, columns, options.roles)
        return ReadResult("Toolbox lexicon", encoding, (), fields, warnings, entries)
    roles = _assign_text_roles(columns, options.roles)
    texts = tuple(
        Text(
            _get_first_values(text_lines, roles).get(FieldRole.TITLE, ""),
            tuple(_parse_units(text_lines, roles)),
        )
        for text_lines in _split_records(lines, roles, FieldRole.TITLE)
    )
    return ReadResult("Toolbox", encoding, texts, summarize_fields(columns, roles), warnings)


def _is_lexicon(
    source: SourceFile, first_column: SourceColumn, overrides: Mapping[str, FieldRole]
) -> bool:
    """Detect a lexicon by its record marker or, if that is unknown, the header's database type."""
    if role := overrides.get(first_column.name) or first_column.role_from_name:
        return role is FieldRole.LEMMA
    return bool(re.match(rb"(?i)\\_sh[^\r\n]*(mdf|dict|lex)", source.leading_bytes))


def _assign_text_roles(
    columns: list[SourceColumn], overrides: Mapping[str, FieldRole]
) -> dict[str, FieldRole]:
    r"""Assign roles to markers. Record markers are identified by name: `\ref` may have no value."""
    record_markers = [
        column for column in columns if infer_role_from_name(column.name) is FieldRole.LABEL
    ]
    max_value_count = max((len(column.values) for column in columns), default=0)
    structural_roles: dict[str, FieldRole] = {}
    for column in record_markers:
        # `\id` delimits texts, unless it is frequent and the only record marker.
        is_rare = len(record_markers) > 1 or len(column.values) < max(2, max_value_count / 4)
        role = FieldRole.TITLE if column.name.lower() == "\\id" and is_rare else FieldRole.LABEL
        if role not in structural_roles.values():
            structural_roles[column.name] = role
    target_roles = (FieldRole.TITLE, *_UNIT_ROLES, *_INTERLINEAR_ROLES)
    return assign_roles(
        columns,
        target_roles,
        overrides,
        (FieldRole.TRANSCRIPTION, FieldRole.TRANSLATION),
        structural_roles,
    )


def _split_records(
    lines: list[MarkerLine], roles: Mapping[str, FieldRole], delimiter_role: FieldRole
) -> list[list[MarkerLine]]:
    """Split `lines` before each marker that has `delimiter_role`."""
    records: list[list[MarkerLine]] = [[]]
    for marker, value in lines:
        if roles[marker] is delimiter_role:
            records.append([])
        records[-1].append((marker, value))
    return records


def _get_first_values(
    lines: list[MarkerLine], roles: Mapping[str, FieldRole]
) -> dict[FieldRole, str]:
    return {roles[marker]: value for marker, value in reversed(lines)}


def _parse_units(lines: list[MarkerLine], roles: Mapping[str, FieldRole]) -> Iterator[Unit]:
    first_role = next(
        (roles[marker] for marker, _ in lines if roles[marker] in _INTERLINEAR_ROLES),
        FieldRole.TRANSCRIPTION,
    )
    has_labels = any(roles[marker] is FieldRole.LABEL for marker, _ in lines)
    for record in _split_records(lines, roles, FieldRole.LABEL if has_labels else first_role):
        blocks: list[dict[FieldRole, str]] = []
        merged_lines: dict[FieldRole, str] = defaultdict(str)
        for marker, value in record:
            role = roles[marker]
            merged_lines[role] += f" {value}"
            if role in _INTERLINEAR_ROLES:
                if not blocks or role is first_role or role in blocks[-1]:
                    blocks.append({})
                blocks[-1][role] = value
        if blocks:
            yield build_unit(
                merged_lines, _parse_words(blocks, merged_lines), _parse_time_span(record)
            )


def _parse_words(
    blocks: list[dict[FieldRole, str]], merged_lines: dict[FieldRole, str]
) -> tuple[Word, ...]:
    """Parse the words of `blocks`, using the transcription if there is no word line."""
    word_role = FieldRole.WORD if merged_lines[FieldRole.WORD].strip() else FieldRole.TRANSCRIPTION
    if any(FieldRole.MORPH in block and word_role not in block for block in blocks):
        blocks = [merged_lines]
    return tuple(
        word
        for block in blocks
        for word in parse_interlinear_lines(
            {**block, FieldRole.WORD: block.get(word_role, ""), FieldRole.TRANSCRIPTION: ""}
        )
    )


def _parse_time_span(record: list[MarkerLine]) -> TimeSpan:
    """Parse the timestamps of ELAN's Toolbox export, in seconds or as `00:01:02.5`."""
    values = dict(record)
    start, end = values.get("\\ELANBegin", ""), values.get("\\ELANEnd", "")
    return parse_seconds(start), parse_seconds(end)
