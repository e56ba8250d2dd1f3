"""Reads a table of labels or a list of abbreviations from text, a workbook or JSON."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from app.errors import UserError
from app.formats.abbreviation_list import AbbreviationListParser, UnreadLine
from app.formats.base import SourceFile
from app.formats.encoding import decode_source
from app.formats.tabular.spreadsheet import (
    TableRows,
    build_worksheet,
    is_workbook,
    parse_delimited_rows,
    read_workbook_rows,
)
from app.formats.tabular.writer import unescape_formula

MAX_FILE_BYTES = 5_000_000
MAX_ROW_COUNT = 5_000
MAX_LINE_LENGTH = 20_000
"""In characters. A paper's whole list of abbreviations may be one line."""
DECLARED_COLUMN = "declared"
"""Lists the fields of a row that the user has set. Only Paraquest's own tables have it."""
INFORMATIVE_COLUMNS = ("tokens", "position", "morphs", "confidence", "reason")
"""Paraquest writes these columns, and does not read them."""

_HEADINGS_BY_COLUMN = {
    "label": ("label", "gloss label", "abbreviation", "abbrev", "abbr", "tag", "gloss"),
    "slot": ("slot",),
    "kind": ("kind", "type"),
    "dimension": ("dimension",),
    "meaning": ("meaning", "description", "definition", "explanation", "full form", "gloss"),
    "same_as": ("same as", "sameas"),
    DECLARED_COLUMN: (DECLARED_COLUMN,),
}
"""Each column takes the first of its headings that the table has."""
_MAX_PREAMBLE_ROW_COUNT = 20
_MAX_QUOTED_LENGTH = 60
_BINARY_SIGNATURES = (b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0", b"{\\rtf")


class LabelRecord(NamedTuple):
    """One unvalidated row."""

    location: str
    """The file and the row or line, for messages."""
    fields: Mapping[str, str]
    """By column. It omits the columns that the source lacks."""


@dataclass(slots=True)
class LabelFileContent:
    records: list[LabelRecord] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A message for each line, row or column that was not read."""


class _JsonTable(BaseModel):
    labels: list[dict[str, object]]


def read_label_file(source: SourceFile, is_known_label: Callable[[str], bool]) -> LabelFileContent:
    """Read `source` as a table if it has headings, and otherwise as a list of abbreviations."""
    if len(source.content) > MAX_FILE_BYTES:
        raise UserError(
            f"{source.name} is over the limit of {MAX_FILE_BYTES // 1_000_000} MB for a table of "
            "labels. Save only the labels, in a file of their own."
        )
    content = LabelFileContent()
    for location, rows, lines in _iter_tables(source):
        _validate_size(location, lines)
        if header := _find_header(location, rows):
            _read_table(location, rows, *header, content)
        else:
            _read_list(location, lines, AbbreviationListParser(is_known_label), content)
    return content


def _iter_tables(source: SourceFile) -> Iterator[tuple[str, TableRows, Sequence[str]]]:
    """Yield the location and the rows of each sheet, and the same rows as lines of text."""
    if is_workbook(source):
        sheets = read_workbook_rows(source)
        for name, rows in sheets.items():
            location = f"{source.name}, sheet {name}" if len(sheets) > 1 else source.name
            yield location, rows, _join_cells(rows)
        return
    if source.content.startswith(_BINARY_SIGNATURES):
        raise UserError(
            f"{source.name} is neither a spreadsheet nor plain text. "
            "Copy the list of abbreviations from it, and paste that or save it as a .txt file."
        )
    text = decode_source(source, None).text
    if re.match(r'\s*\{\s*"', text):
        rows = _parse_json_rows(source.name, text)
        yield source.name, rows, _join_cells(rows)
        return
    lines = text.split("\n")
    _validate_size(source.name, lines)
    rows = parse_delimited_rows(text, source.name)
    is_delimited = source.file_suffix in (".csv", ".tsv") or text.startswith('"')
    has_columns = all(len(row) > 1 for row in rows if any(row)) and not any(
        "=" in row[0] or re.search(r"[^,\s] \S", row[0]) for row in rows if row
    )
    yield source.name, rows, _join_cells(rows) if is_delimited and has_columns else lines


def _join_cells(rows: TableRows) -> list[str]:
    return ["\t".join(" ".join(cell.split()) for cell in row).rstrip("\t") for row in rows]


def _parse_json_rows(file_name: str, text: str) -> TableRows:
    """Return the output of `paraquest labels --json` as a header and rows."""
    try:
        entries = _JsonTable.model_validate_json(text).labels
    except ValidationError as error:
        raise UserError(
            f"{file_name} is not the JSON that `paraquest labels --json` prints: "
            f"{error.errors()[0]['msg']}."
        ) from None

    def format_value(value: object) -> str:
        return " ".join(map(str, value)) if isinstance(value, list) else str(value or "")

    columns = [name for name in _HEADINGS_BY_COLUMN if any(name in entry for entry in entries)]
    return [columns, *([format_value(entry.get(name)) for name in columns] for entry in entries)]


def _validate_size(location: str, lines: Sequence[str]) -> None:
    row_count = sum(bool(line.strip(" \t,;")) for line in lines)
    if row_count > MAX_ROW_COUNT:
        raise UserError(
            f"{location} has {row_count:,} rows, and the limit is {MAX_ROW_COUNT:,}. "
            "Keep only the labels that verbs have."
        )
    for line_number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise UserError(
                f"{location}, line {line_number} is over the limit of {MAX_LINE_LENGTH:,} "
                "characters. Put each label on a line of its own."
            )


def _fold_heading(cell: str) -> str:
    """Return `cell` without case, punctuation, a parenthesis or a plural ending.

    >>> _fold_heading(" Same_As "), _fold_heading("Labels (as glossed):")
    ('same as', 'label')
    """
    heading = " ".join(re.findall(r"[^\W_]+", cell.partition("(")[0].casefold()))
    return re.sub(r"(?<![as])s$", "", heading)


def _find_header(location: str, rows: TableRows) -> tuple[int, dict[int, str]] | None:
    """Return the index of the header, and the column that each of its known cells names."""
    nonempty_indices = [index for index, row in enumerate(rows) if any(row)]
    for index in nonempty_indices[:_MAX_PREAMBLE_ROW_COUNT]:
        headings = list(map(_fold_heading, rows[index]))
        columns: dict[int, str] = {}
        for column, options in _HEADINGS_BY_COLUMN.items():
            indices = (headings.index(option) for option in options if option in headings)
            if (i := next((i for i in indices if i not in columns), None)) is not None:
                columns[i] = column
        if "label" in columns.values() and (len(columns) > 1 or _is_label_column(rows[index:])):
            return index, columns
        if len(columns) > 1:
            raise UserError(f'{location}, row {index + 1} has no heading "label". Add one.')
        if re.match(r"label (\w+ )*(kind|dimension|token)", " ".join(headings)):
            raise UserError(
                f"{location} has spaces between its columns. Separate them with tabs or commas, "
                "as `paraquest labels PROJECT > labels.tsv` does."
            )
    return None


def _is_label_column(rows: TableRows) -> bool:
    """Return whether the first of `rows` has the heading "label", which is no title of a list."""
    header, *body = rows
    return "label" in map(_fold_heading, header) and (
        any(header[1:]) or all(len(" ".join(row).split()) <= 1 for row in body)
    )


def _read_table(
    location: str,
    rows: TableRows,
    header_index: int,
    columns: Mapping[int, str],
    content: LabelFileContent,
) -> None:
    original_header = rows[header_index]
    header = [columns.get(i, f"#{i + 1}") for i in range(len(original_header))]
    content.skipped += (
        f'{location}: the column "{_truncate_text(heading)}" was not read. '
        "The headings are label, kind, dimension, meaning, same as and slot."
        for i, heading in enumerate(original_header)
        if i not in columns and heading.strip().casefold() not in ("", *INFORMATIVE_COLUMNS)
    )
    table = [header if row == original_header else row for row in rows[header_index:]]
    worksheet = build_worksheet(location, [*[()] * header_index, *table], set(header))
    content.skipped += worksheet.warnings
    for index, row_number in enumerate(worksheet.row_numbers):
        fields = {
            column.name: unescape_formula(column.values[index])
            for column in worksheet.columns
            if column.name in _HEADINGS_BY_COLUMN
        }
        content.records.append(LabelRecord(f"{location}, row {row_number}", fields))


def _read_list(
    location: str, lines: Sequence[str], parser: AbbreviationListParser, content: LabelFileContent
) -> None:
    for line_number, line in enumerate(lines, 1):
        if re.match(
            r"(?i)[^\t,;]+[\t,;](inflection(.class)?|derivation|outer|ignored)[\t,;]", line
        ):
            raise UserError(
                f"{location}, line {line_number} gives a kind, but the table has no headings. "
                "Add a first row such as: label, kind, dimension, meaning."
            )
    for entry in parser.parse_lines(lines):
        line_location = f"{location}, line {entry.line_number}"
        if isinstance(entry, UnreadLine):
            content.skipped.append(
                f'{line_location}: "{_truncate_text(entry.text)}" is not a label with its meaning, '
                'such as "PST = past".'
            )
        else:
            fields = {"label": entry.label, "meaning": entry.meaning}
            content.records.append(LabelRecord(line_location, fields))


def _truncate_text(text: str) -> str:
    return text if len(text) <= _MAX_QUOTED_LENGTH else f"{text[:_MAX_QUOTED_LENGTH]}…"
