"""CSV, TSV and XLSX writers that prevent forms such as `=me` or `-ra` from becoming formulas."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import xlsxwriter

# Leading apostrophes match too, so that escaping is reversible for a value that starts with `'=`.
_FORMULA_PATTERN = re.compile(r"'*[=+\-@\t\r]")


def escape_formula(value: str) -> str:
    """Prefix an apostrophe to a `value` that a spreadsheet would evaluate, since CSV has no types.

    >>> escape_formula("=me"), escape_formula("'ama")
    ("'=me", "'ama")
    """
    return f"'{value}" if _FORMULA_PATTERN.match(value) else value


def unescape_formula(value: str) -> str:
    """Invert `escape_formula`.

    >>> unescape_formula("'=me"), unescape_formula("'ama")
    ('=me', "'ama")
    """
    return value.removeprefix("'") if _FORMULA_PATTERN.match(value) else value


def write_csv(rows: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    """Serialize `rows` as UTF-8. CSV gets the BOM that Excel needs; TSV, for scripts, does not."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n").writerows(
        [escape_formula(value) if isinstance(value, str) else value for value in row]
        for row in rows
    )
    return buffer.getvalue().encode("utf-8-sig" if delimiter == "," else "utf-8")


def write_xlsx(rows: Sequence[Sequence[str]], widths: Sequence[int], hint: str) -> bytes:
    """Serialize `rows` as a workbook. The first row is the header, with `hint` as its tooltip.

    Entire columns are formatted as text, so that values entered later are not evaluated either.
    """
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        worksheet = workbook.add_worksheet()
        style = {"num_format": "@", "text_wrap": True, "valign": "top"}
        cell_format = workbook.add_format(style)
        header_format = workbook.add_format(style | {"bold": True})
        for column_index, width in enumerate(widths):
            worksheet.set_column(column_index, column_index, width, cell_format)
        for row_index, row in enumerate(rows):
            row_format = cell_format if row_index else header_format
            for column_index, value in enumerate(row):
                # Cells are typed, so escape only a value that `unescape_formula` would alter.
                cell_text = value if unescape_formula(value) == value else escape_formula(value)
                if cell_text:
                    worksheet.write_string(row_index, column_index, cell_text, row_format)
        last_column = len(widths) - 1
        worksheet.data_validation(0, 0, 0, last_column, {"validate": "any", "input_message": hint})
        worksheet.autofilter(0, 0, len(rows) - 1, last_column)
        worksheet.freeze_panes(1, 0)
    return buffer.getvalue()
