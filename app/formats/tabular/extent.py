"""The extent of a table's cells, measured before the table is loaded.

calamine allocates the rectangle from A1 to the last cell, blank cells included, and aborts the
process if that fails. It has no sparse reader, and it loads ods and xls when they are opened.
"""

import io
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress, count

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from app.errors import UserError
from app.formats.base import SourceFile
from app.formats.zip_reader import ZIP_SIGNATURE, list_zip_members

MAX_SPARSE_CELL_COUNT = 2_000_000
"""The limit on the area of a file's tables, if less than `_MIN_FILLED_FRACTION` of it is filled."""
_MIN_FILLED_FRACTION = 0.1
_MIN_BINARY_CELL_BYTES = 6
_ODS_TABLE_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_WORKSHEET_MEMBER_PATTERN = re.compile(r"xl/worksheets/\D*(\d*)\.(xml|bin)", re.IGNORECASE)
_XLSX_FILLED_CELL_PATTERN = re.compile(
    rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^>]*(?<!/)>(?!\s*</)"""
)
_XLS_DIMENSIONS_PATTERN = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.S)
"""The BIFF8 DIMENSIONS record: the first row, the row count, the first column, the column count."""
_XLSB_DIMENSIONS_PATTERN = re.compile(rb"\x94\x01\x10(.{16})", re.S)
"""The BrtWsDim record: the indices of the first and last row, and of the first and last column."""


CellRange = tuple[tuple[int, int], tuple[int, int]]
"""The zero-based row and column of a rectangle's first and last cell."""


@dataclass(slots=True)
class TableExtent:
    """The rectangle from A1 that contains every filled cell of one table."""

    sheet_number: int | None = None
    filled_count: int = 0
    last_row_cell: tuple[int, int] = (0, 0)
    """The zero-based row and column of a cell in the last row."""
    last_column_cell: tuple[int, int] = (0, 0)
    merged_ranges: list[CellRange] = field(default_factory=list)
    """Collected only for ods, whose merged cells calamine does not report."""

    @property
    def row_count(self) -> int:
        return self.last_row_cell[0] + 1

    @property
    def column_count(self) -> int:
        return self.last_column_cell[1] + 1

    @property
    def area(self) -> int:
        return self.row_count * self.column_count

    def add_cells(self, row_index: int, column_index: int, cell_count: int = 1) -> TableExtent:
        """Add `cell_count` filled cells, the last of which is at `row_index` and `column_index`."""
        self.filled_count += cell_count
        if row_index >= self.last_row_cell[0]:
            self.last_row_cell = row_index, column_index
        if column_index >= self.last_column_cell[1]:
            self.last_column_cell = row_index, column_index
        return self


def validate_extents(file_name: str, extents: Sequence[TableExtent]) -> None:
    """Raise UserError, naming the outermost cells, if `extents` are large and mostly blank."""
    area = sum(extent.area for extent in extents)
    filled_count = sum(extent.filled_count for extent in extents)
    if area <= MAX_SPARSE_CELL_COUNT or filled_count >= _MIN_FILLED_FRACTION * area:
        return
    largest = max(extents, key=lambda extent: extent.area)
    location = f"{file_name}, sheet {largest.sheet_number}" if len(extents) > 1 else file_name
    cells = dict.fromkeys([largest.last_column_cell, largest.last_row_cell])
    references = " and ".join(f"cell {xl_rowcol_to_cell(*cell)}" for cell in cells)
    raise UserError(
        f"{location} extends to {references}: {largest.row_count:,} rows by "
        f"{largest.column_count:,} columns, nearly all blank. The limit for such a file is "
        f"{MAX_SPARSE_CELL_COUNT:,} cells. Delete the rows and columns that lie outside your "
        "table, or copy the table alone into a new file."
    )


def measure_rows(rows: Iterable[Sequence[str]]) -> TableExtent:
    extent = TableExtent()
    for row_index, row in enumerate(rows):
        if any(row):
            filled_indices = list(compress(count(), row))
            extent.add_cells(row_index, filled_indices[-1], len(filled_indices))
    return extent


def measure_workbook(source: SourceFile) -> list[TableExtent]:
    """Return the extent of each sheet of the xlsx, xlsb, ods or xls file `source`."""
    if not source.content.startswith(ZIP_SIGNATURE):
        return _measure_xls(source.content)
    extents: list[TableExtent] = []
    for member in list_zip_members(source):
        if member.name == "content.xml":
            with suppress(etree.XMLSyntaxError, ValueError):  # calamine reports a corrupt file.
                extents.extend(_iter_ods_extents(member.load()))
        elif match := _WORKSHEET_MEMBER_PATTERN.fullmatch(member.name):
            measure_sheet = _measure_xlsb_sheet if match[2] == "bin" else _measure_xlsx_sheet
            extents.append(measure_sheet(member.load(), TableExtent(int(match[1] or 1))))
    return extents


def _measure_xlsx_sheet(content: bytes, extent: TableExtent) -> TableExtent:
    # The `dimension` element is optional, and includes cells that are only formatted.
    for match in _XLSX_FILLED_CELL_PATTERN.finditer(content):
        extent.add_cells(*xl_cell_to_rowcol((match[1] + match[2]).decode()))
    return extent


def _measure_xlsb_sheet(content: bytes, extent: TableExtent) -> TableExtent:
    if match := _XLSB_DIMENSIONS_PATTERN.search(content):
        _, row_index, _, column_index = struct.unpack("<4I", match[1])
        extent.add_cells(row_index, column_index, len(content) // _MIN_BINARY_CELL_BYTES)
    return extent


def _measure_xls(content: bytes) -> list[TableExtent]:
    records = _XLS_DIMENSIONS_PATTERN.findall(content)
    extents = []
    for sheet_number, record in enumerate(records, 1):
        _, row_count, _, column_count = struct.unpack("<IIHH", record)
        cell_count = len(content) // _MIN_BINARY_CELL_BYTES // len(records)
        extents.append(
            TableExtent(sheet_number).add_cells(row_count - 1, column_count - 1, cell_count)
        )
    return extents


def _iter_ods_extents(content: bytes) -> Iterator[TableExtent]:
    """Yield the extent of each table. A repeated cell counts as one filled cell."""
    sheet_numbers = count(1)
    extent, row_count = TableExtent(next(sheet_numbers)), 0
    tags = [f"{_ODS_TABLE_NAMESPACE}{name}" for name in ("table", "table-row")]
    for _, element in etree.iterparse(
        io.BytesIO(content), tag=tags, resolve_entities=False, recover=True
    ):
        if element.tag == tags[0]:
            yield extent
            extent, row_count = TableExtent(next(sheet_numbers)), 0
            continue
        row_count += int(element.get(f"{_ODS_TABLE_NAMESPACE}number-rows-repeated", 1))
        column_count = 0
        for cell in element:
            column_count += int(cell.get(f"{_ODS_TABLE_NAMESPACE}number-columns-repeated", 1))
            if any(name.endswith(("}value-type", "}formula")) for name in cell.attrib):
                extent.add_cells(row_count - 1, column_count - 1)
                height, width = (
                    int(cell.get(f"{_ODS_TABLE_NAMESPACE}number-{axis}-spanned", 1))
                    for axis in ("rows", "columns")
                )
                if height * width > 1:
                    last_cell = row_count + height - 2, column_count + width - 2
                    extent.merged_ranges.append(((row_count - 1, column_count - 1), last_cell))
        element.clear()
