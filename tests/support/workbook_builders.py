"""Builds spreadsheet files. No installed library writes xls, so those are in the fixtures."""

import io
from pathlib import Path

import openpyxl

from tests.support.file_builders import build_zip

WORKBOOK_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "workbooks"


def build_workbook(file_format, rows, stray_position=None):
    """Return `rows` as xlsx, ods or csv. A value that starts with `#` becomes an error cell.

    `stray_position` is the one-based row and column of an extra cell, below `rows`.
    """
    builders = {"xlsx": _build_xlsx, "ods": _build_ods, "csv": _build_csv}
    return builders[file_format](rows, stray_position)


def _build_xlsx(rows, stray_position):
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    if stray_position:
        workbook.active.cell(*stray_position, "x")
    workbook.save(buffer)
    return buffer.getvalue()


def _build_csv(rows, stray_position):
    text = "".join(",".join(row) + "\n" for row in rows)
    if stray_position:
        row_number, column_number = stray_position
        text += "\n" * (row_number - len(rows) - 1) + "," * (column_number - 1) + "x\n"
    return text.encode()


def _format_ods_cell(value):
    attributes = 'office:value-type="string"'
    if str(value).startswith("#"):
        attributes += ' office:string-value="" calcext:value-type="error"'
    return f"<table:table-cell {attributes}><text:p>{value}</text:p></table:table-cell>"


def _format_ods_row(cells, repeat_count=1):
    return f'<table:table-row table:number-rows-repeated="{repeat_count}">{cells}</table:table-row>'


def _build_ods(rows, stray_position):
    blank_cells = '<table:table-cell table:number-columns-repeated="{}"/>'.format
    body = "".join(_format_ods_row("".join(map(_format_ods_cell, row))) for row in rows)
    if stray_position:
        row_number, column_number = stray_position
        body += _format_ods_row(blank_cells(1), row_number - len(rows) - 1)
        body += _format_ods_row(blank_cells(column_number - 1) + _format_ods_cell("x"))
    else:
        # LibreOffice fills a formatted sheet with repeated blank rows.
        body += _format_ods_row(blank_cells(16384), 1_048_576 - len(rows))
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {namespaces} xmlns:calcext="
        '"urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0">'
        f'<office:body><office:spreadsheet><table:table table:name="a">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return build_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )
