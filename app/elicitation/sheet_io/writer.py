"""Serialization of an elicitation sheet.

Users sort and copy rows and move columns, so each row has an id that consists of the sheet number,
the item number, and a checksum of the lexeme and cell.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

from app.elicitation.answers.notation import NOTATION_LEGEND
from app.elicitation.models import ElicitationTarget
from app.formats.elan.table_conversion import write_elan_table
from app.formats.tabular.spreadsheet import TableRows
from app.formats.tabular.writer import write_csv, write_xlsx

ROW_ID_PATTERN = r"[Ss]\d+-\d+-[0-9a-fA-F]{4}"
COLUMN_WIDTHS = {
    "id": 14,
    "lexeme": 14,
    "stem": 14,
    "prompt": 45,
    "answer": 26,
    "speaker": 14,
    "date": 14,
    "note": 26,
    "guess": 14,
    "same verb": 50,
    "same or nearest cell": 50,
    "class": 14,
    "cell": 14,
    "project": 14,
}
"""Every column that a sheet can have, with its xlsx width in characters."""


class SheetFileFormat(NamedTuple):
    write: Callable[[TableRows], bytes]
    media_type: str


def _write_sheet_xlsx(rows: TableRows) -> bytes:
    column_widths = [COLUMN_WIDTHS[column_name] for column_name in rows[0]]
    return write_xlsx(rows, column_widths, NOTATION_LEGEND)


SHEET_FILE_FORMATS = {
    "xlsx": SheetFileFormat(
        _write_sheet_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    ),
    "csv": SheetFileFormat(write_csv, "text/csv"),
    "tsv": SheetFileFormat(lambda rows: write_csv(rows, "\t"), "text/tab-separated-values"),
    "eaf": SheetFileFormat(
        lambda rows: write_elan_table(rows, aligned_tier_name="prompt"), "application/xml"
    ),
}


def format_row_id(sheet_number: int, item_number: int, target: ElicitationTarget) -> str:
    """Return a row id such as `S1-007-3fa2`.

    The `S` stops a spreadsheet from parsing it as a date, and zero padding makes it sort correctly.
    """
    checksum = crc32(f"{target.lexeme}\n{target.cell}".encode()) & 0xFFFF
    return f"S{sheet_number}-{item_number:03}-{checksum:04x}"


def write_sheet_file(records: Sequence[Mapping[str, str]], file_format: str) -> bytes:
    """Serialize the non-empty `records` as `file_format`. The first one's keys are the header."""
    header = list(records[0])
    rows = (list(record.values()) for record in records)
    return SHEET_FILE_FORMATS[file_format].write([header, *rows])
