"""Parsing of a filled-in sheet, whose rows and columns may have been reordered or added to."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree

from app.elicitation.sheet_io.writer import COLUMN_WIDTHS, ROW_ID_PATTERN
from app.errors import UserError
from app.formats.base import SourceFile
from app.formats.elan import reader as elan_reader
from app.formats.elan.table_conversion import read_elan_tables
from app.formats.encoding import decode_source
from app.formats.tabular.spreadsheet import (
    TableRows,
    describe_error_cell,
    is_error_value,
    is_workbook,
    parse_delimited_rows,
    read_workbook_rows,
)
from app.formats.tabular.writer import unescape_formula
from app.formats.xml_parser import parse_xml
from app.formats.zip_reader import detect_office_type, list_zip_members

MAX_SHEET_BYTES = 20_000_000
_RECORDED_COLUMNS = ("id", "answer", "speaker", "date", "note")
_READ_COLUMNS = (*_RECORDED_COLUMNS, "project", "guess")
_CALCULATION_PATTERN = re.compile(r"[A-Z]{2}\(|[!$]")
"""A function call, or a reference to another sheet, a deleted cell or an absolute position."""
_ANSWER_COLUMN_PATTERN = re.compile(
    r"(?!.*(gloss|transl|meaning|ipa|note|comment)).*answer.*", re.I
)
"""Matches `answer 2`, `CD's answers` and ELAN's `answer-cp`, but not `answer gloss`."""


class AnswerRow(NamedTuple):
    """A row of a sheet. The fields from `id` to `guess` are column names."""

    table: str
    """The file and the worksheet or tier, for error messages."""
    number: int
    id: str
    answer: str
    speaker: str
    date: str
    note: str
    project: str
    guess: str
    error: str
    """A message about a cell that holds a spreadsheet error, if there is one."""

    @property
    def location(self) -> str:
        return f"{self.table} {self.number}"


@dataclass(slots=True)
class AnswerSheet:
    rows: list[AnswerRow] = field(default_factory=list)
    """The rows that have an answer or a note."""
    unknown_columns: set[str] = field(default_factory=set)
    """The headers of the non-empty columns that the user added."""
    project_names: set[str] = field(default_factory=set)
    """The values of the `project` column, in all rows."""

    @property
    def unknown_answer_columns(self) -> list[str]:
        """The added columns whose headers suggest that they hold answers."""
        return sorted(filter(_ANSWER_COLUMN_PATTERN.fullmatch, self.unknown_columns))

    def read_rows(self, location: str, rows: TableRows) -> None:
        """Add the answer rows of one table. Each header row applies to the rows below it.

        Sorting can move rows above the first header. Those are read only if they have a valid id.
        """
        header = next(filter(_is_header_row, rows), ())
        is_below_header = False
        for row_number, row in enumerate(rows, 1):
            if _is_header_row(row):
                header = row
                is_below_header = True
                continue
            indices = self._index_filled_columns(header, row)
            cells = {
                name: row[indices[name]].strip() if name in indices else ""
                for name in _READ_COLUMNS
            }
            errors = (
                describe_error_cell(row_number, column_index, cells[name])
                for name, column_index in indices.items()
                if name in _RECORDED_COLUMNS and is_error_value(cells[name])
            )
            answer_row = AnswerRow(location, row_number, **cells, error=" ".join(errors))
            if is_below_header or re.fullmatch(ROW_ID_PATTERN, answer_row.id):
                self.project_names.update(filter(None, [answer_row.project]))
                if answer_row.answer or answer_row.note:
                    self.rows.append(answer_row)

    def _index_filled_columns(self, header: Sequence[str], row: Sequence[str]) -> dict[str, int]:
        """Return the index of each known column that is filled in `row`, and note the others."""
        indices: dict[str, int] = {}
        for column_index, cell in enumerate(row):
            if not cell.strip():
                continue
            column_name = header[column_index].strip() if column_index < len(header) else ""
            key = column_name.casefold()
            if key in COLUMN_WIDTHS and key not in map(_fold_header, header[:column_index]):
                indices[key] = column_index
            else:
                self.unknown_columns.add(column_name)
        return indices


def read_answer_sheet(source: SourceFile, encoding: str | None = None) -> AnswerSheet:
    """Parse every table in `source`. Raises UserError if none has `id` and `answer` columns."""
    tables = _read_tables(source, encoding)
    sheet = AnswerSheet()
    if not any(_is_header_row(row) for rows in tables.values() for row in rows):
        raise UserError(
            f'{source.name} has no columns or tiers called "id" and "answer". '
            "Fill in a sheet that was downloaded from the Elicit page, and keep its headings."
        )
    for location, rows in tables.items():
        sheet.read_rows(location, rows)
    return sheet


def is_elicitation_sheet(source: SourceFile) -> bool:
    """Return whether `source` is an exported sheet. Most other files need no parsing."""
    if not (is_workbook(source) or b"same or nearest cell" in source.content):
        return False
    try:
        rows = next(iter(_read_tables(source, None).values()), ())
    except UserError:
        return False
    has_header = any(_is_header_row(row) and "prompt" in row for row in rows)
    return has_header and any(re.fullmatch(ROW_ID_PATTERN, cell) for row in rows for cell in row)


def _read_tables(source: SourceFile, encoding: str | None) -> dict[str, TableRows]:
    """Return the tables in `source`, keyed by the prefix of their rows' `location`."""
    if len(source.content) > MAX_SHEET_BYTES:
        raise UserError(
            f"{source.name} is no sheet: those are under {MAX_SHEET_BYTES // 10**6} MB."
        )
    if elan_reader.can_read_source(source):
        return {
            f"{source.name}, {name}, segment": rows
            for name, rows in read_elan_tables(source).items()
        }
    if is_workbook(source):
        workbook = read_workbook_rows(
            _convert_formulas_to_text(source) if detect_office_type(source) else source
        )
        tables = {f"{source.name}, {name}, row": rows for name, rows in workbook.items()}
    else:
        text = decode_source(source, encoding).text
        tables = {f"{source.name}, row": parse_delimited_rows(text, source.name)}
    return {
        location: [[cell and unescape_formula(cell.strip()) for cell in row] for row in rows]
        for location, rows in tables.items()
    }


def _is_header_row(row: Sequence[str]) -> bool:
    return {"id", "answer"} <= set(map(_fold_header, row))


def _fold_header(cell: str) -> str:
    return cell.strip().casefold()


def _convert_formulas_to_text(workbook: SourceFile) -> SourceFile:
    """Return a copy of the xlsx `workbook` in which failed formulas are literal text.

    Pasting a form such as `=me` creates a formula that evaluates to an error or to nothing. A
    formula that evaluates successfully, such as one that repeats the speaker, keeps its value, and
    a failed calculation keeps its error.
    """
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as output_archive:
        for member in list_zip_members(workbook):
            part = member.load()
            if member.name.startswith("xl/worksheets/sheet") and b"</f>" in part:
                part = _replace_failed_formulas(SourceFile(workbook.name, part))
            output_archive.writestr(member.name, part)
    return SourceFile(workbook.name, buffer.getvalue())


def _replace_failed_formulas(worksheet: SourceFile) -> bytes:
    root = parse_xml(worksheet, None).root
    for cell in root.findall(".//{*}c"):
        has_no_value = cell.get("t") == "e" or cell.findtext("{*}v", "") in ("", "0")
        formula = cell.findtext("{*}f")
        if (
            formula
            and has_no_value
            and cell.get("t") != "str"
            and not _CALCULATION_PATTERN.search(formula)
        ):
            cell[:] = []
            cell.set("t", "str")
            # A spreadsheet stores -ra as the formula =-ra.
            literal_text = formula if formula[0] in "+-" else f"={formula}"
            etree.SubElement(cell, cell.tag[:-1] + "v").text = literal_text
    return etree.tostring(root)
