"""Parsing of CSV, TSV and workbook files into columns, with delimiter and header detection."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import islice, pairwise
from typing import NamedTuple

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)
from xlsxwriter.utility import xl_rowcol_to_cell

from app.errors import UserError
from app.formats.base import FieldRole, SourceFile
from app.formats.field_roles import SourceColumn, infer_role_from_name
from app.formats.tabular.extent import (
    MAX_SPARSE_CELL_COUNT,
    CellRange,
    measure_rows,
    measure_workbook,
    validate_extents,
)
from app.formats.zip_reader import OfficeType, detect_office_type

TableRows = Sequence[Sequence[str]]
_DELIMITERS = "\t,;"
_LEGACY_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_SAMPLE_CHARACTER_COUNT = 50_000
_SAMPLE_LINE_COUNT = 60
_MAX_PREAMBLE_ROW_COUNT = 20
_MAX_HEADER_LENGTH = 29
_MAX_HEADER_WORD_COUNT = 3
_HEADER_NAME_PATTERN = re.compile(r"\s*([^\W\d][\w ()/]{0,30})?")
_ERROR_VALUE_PATTERN = re.compile(r"#[^\W\da-z][^\sa-z]* ?[?!]|#N/A|Err:\d+")
"""A spreadsheet's error value in any locale: `#NAME?`, `#DIV/0!`, `#ССЫЛКА!`, `Err:502`."""
_GENERIC_ERROR_VALUE = "#ERROR!"
_PADDING = " \xa0\u2007\u2009\u202f\u200b\u2060\ufeff\n"
"""Invisible characters around a pasted value. A tab is not one: CLDF separates words with it."""


class WorkbookSheet(NamedTuple):
    rows: TableRows
    merged_ranges: Sequence[CellRange] = ()
    is_hidden: bool = False

    def fill_merged_cells(self, *, across_columns: bool) -> TableRows:
        """Return `rows` with each merged value copied down its range, and optionally across it."""
        if not self.merged_ranges:
            return self.rows
        rows = [list(row) for row in self.rows]
        remaining_count = sum(map(len, rows))  # Only a corrupt file's ranges overlap.
        for (top, left), (bottom, right) in self.merged_ranges:
            if remaining_count >= 0 and top < len(rows) and left < len(rows[top]):
                width = len(rows[top][left : right + 1]) if across_columns else 1
                for row in rows[top : bottom + 1]:
                    row[left : left + width] = [self.rows[top][left]] * width
                    remaining_count -= max(width, 1)
        return rows


class Worksheet(NamedTuple):
    location: str
    """The file and sheet, for messages."""
    columns: list[SourceColumn]
    row_numbers: list[int]
    """The one-based spreadsheet row number of each value in a column."""
    has_header: bool
    warnings: list[str]


def is_workbook(source: SourceFile) -> bool:
    is_legacy_xls = source.file_suffix == ".xls" and source.content.startswith(
        _LEGACY_XLS_SIGNATURE
    )
    return is_legacy_xls or detect_office_type(source) is OfficeType.WORKBOOK


def read_workbook_rows(source: SourceFile) -> dict[str, TableRows]:
    """Return the rows of each sheet, hidden or not, by sheet name."""
    return {name: sheet.rows for name, sheet in read_workbook(source).items()}


def read_workbook(source: SourceFile) -> dict[str, WorkbookSheet]:
    """Return each sheet by name, with every cell as a string.

    An error cell becomes a string for which `is_error_value` is true.
    """
    extents = measure_workbook(source)
    validate_extents(source.name, extents)
    sheets = {}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.content))
        for i, metadata in enumerate(workbook.sheets_metadata):
            try:
                sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=True)
                merged_ranges = sheet.merged_cell_ranges
            except MergedCellsNotSupported:
                sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
                merged_ranges = extents[i].merged_ranges if i < len(extents) else []
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[metadata.name] = WorkbookSheet(
                [[*map(_format_cell, row)] for row in rows],
                merged_ranges,
                is_hidden=metadata.visible != SheetVisibleEnum.Visible,
            )
    except CalamineError as error:
        raise UserError(
            f"{source.name} could not be opened as a workbook ({error}). "
            "Save it again as .xlsx or .csv, with no password."
        ) from None
    return sheets


def _format_cell(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value if is_error_value(cell.value) else _GENERIC_ERROR_VALUE
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def strip_padding(cell: str) -> str:
    return cell.strip(_PADDING)


def is_error_value(cell: str) -> bool:
    return _ERROR_VALUE_PATTERN.fullmatch(cell) is not None


def describe_error_cell(row_number: int, column_index: int, value: str) -> str:
    """Name the cell that holds the error `value`, with the usual cause and its fix."""
    return (
        f"Cell {xl_rowcol_to_cell(row_number - 1, column_index)} holds the spreadsheet error "
        f'"{value}". Type its text again, with an apostrophe before it if it starts with =, + or -.'
    )


def parse_delimited_rows(text: str, file_name: str = "The table") -> TableRows:
    """Split `text` into cells at the delimiter that gives a header, or else uniform rows.

    Raises UserError, naming `file_name`, if a stray cell makes the table too large.
    """
    sample_lines = text[:_SAMPLE_CHARACTER_COUNT].split("\n")[:_SAMPLE_LINE_COUNT]

    def score_delimiter(delimiter: str) -> tuple[int, bool, int]:
        rows = [row for row in _iter_rows(sample_lines, delimiter) if len(row) > 1]
        modal_width_count = max(Counter(map(len, rows)).values(), default=0)
        role_name_count = max(map(_count_role_names, rows[:_MAX_PREAMBLE_ROW_COUNT]), default=0)
        return (
            role_name_count * (role_name_count > 1),
            delimiter == "\t" and modal_width_count > len(sample_lines) / 3,
            modal_width_count,
        )

    lines, delimiter = text.split("\n"), max(_DELIMITERS, key=score_delimiter)
    rows = _iter_rows(lines, delimiter)
    if len(lines) * (1 + max(line.count(delimiter) for line in lines)) <= MAX_SPARSE_CELL_COUNT:
        return list(rows)
    # A spreadsheet pads its CSV to the last formatted cell, which may be far from the table.
    extent = measure_rows(_iter_rows(lines, delimiter))
    validate_extents(file_name, [extent])
    return [row[: extent.column_count] for row in islice(rows, extent.row_count)]


def _iter_rows(lines: list[str], delimiter: str) -> Iterator[Sequence[str]]:
    """Parse `lines` as CSV, splitting a line literally if its quoting is invalid.

    A quotation mark that opens direct speech must not merge the following rows into one cell.
    """
    line_index = 0
    while line_index < len(lines):
        if not lines[line_index]:  # A stray cell may follow a million blank lines.
            yield ()
            line_index += 1
            continue
        remaining_lines = (f"{lines[i]}\n" for i in range(line_index, len(lines)))
        reader = csv.reader(remaining_lines, delimiter=delimiter, strict=True)
        try:
            row = next(reader)
            is_valid = reader.line_num == 1 or not any(
                "\t" in cell and "\n" in cell for cell in row
            )
        except csv.Error:
            is_valid = False
        yield row if is_valid else lines[line_index].split(delimiter)
        line_index += reader.line_num if is_valid else 1


def _count_role_names(row: Iterable[str]) -> int:
    """Count the distinct roles that the cells of `row` name."""
    cells = [
        cell
        for cell in row
        if len(cell) <= _MAX_HEADER_LENGTH
        and len(cell.split()) <= _MAX_HEADER_WORD_COUNT
        and "=" not in cell
    ]
    return len({infer_role_from_name(cell) for cell in cells} - {None, FieldRole.IGNORED})


def build_worksheet(
    location: str, rows: TableRows, expected_headers: Set[str] = frozenset()
) -> Worksheet:
    """Convert `rows` to columns, skipping any preamble, empty rows and repeated headers.

    `expected_headers` are column names that help to detect the header. A column without a unique
    name is named by its number: `#1`.
    """
    nonempty_rows = {
        row_number: row for row_number, row in enumerate(rows, 1) if any(map(str.strip, row))
    }
    leading_rows = list(nonempty_rows.values())[:_MAX_PREAMBLE_ROW_COUNT]
    start_index, has_header = _find_table_start(leading_rows, expected_headers)
    header = (
        leading_rows[start_index] if has_header else [""] * max(map(len, leading_rows), default=0)
    )
    body = {
        row_number: row
        for row_number, row in list(nonempty_rows.items())[start_index:]
        if row != header
    }
    overlong_row_numbers = [
        row_number for row_number, row in body.items() if any(row[len(header) :])
    ]
    for row_number in overlong_row_numbers:
        del body[row_number]
    warnings = [
        f"{location}, row {row_number} has more cells than the table has columns, and was left out."
        for row_number in overlong_row_numbers
    ]
    columns: dict[str, SourceColumn] = {}
    for i in sorted({i for row in (header, *body.values()) for i, cell in enumerate(row) if cell}):
        name = " ".join(strip_padding(header[i]).split())
        name = name if name and name not in columns else f"#{i + 1}"
        cells = [strip_padding(row[i]) if i < len(row) else "" for row in body.values()]
        warnings += [
            f"{location}, row {row_number}: a cell was left out. "
            + describe_error_cell(row_number, i, cell)
            for row_number, cell in zip(body, cells, strict=True)
            if is_error_value(cell)
        ]
        columns[name] = SourceColumn(name, ["" if is_error_value(cell) else cell for cell in cells])
    return Worksheet(location, list(columns.values()), list(body), has_header, warnings)


def _find_table_start(rows: TableRows, expected_headers: Set[str]) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that row is a header."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    # A value that recurs in its column, such as the category VERB, is no column name.
    candidates = [
        set(row) - {cell for cell, below in zip(row, next_row, strict=False) if cell == below}
        for row, next_row in pairwise([*rows, ()])
    ]
    name_counts = [_count_role_names(names) + len(expected_headers & names) for names in candidates]
    min_width = 2 if widths.count(1) < len(widths) / 2 else 1
    first_index = next((i for i, width in enumerate(widths) if width >= min_width), 0)
    header_indices = [
        i
        for i, (count, width) in enumerate(zip(name_counts, widths, strict=True))
        if count >= max(2, width / 4)
        or (i == first_index and count and all(map(_HEADER_NAME_PATTERN.fullmatch, rows[i])))
    ]
    if not header_indices:
        return first_index, False
    return max(header_indices, key=name_counts.__getitem__), True
