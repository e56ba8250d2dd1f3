"""Fills in elicitation sheets with the correct forms of the toy language."""

import io

import openpyxl

from app.grammar.scheme.cells import parse_cell
from tests.support import toy


def get_true_form(lexeme, cell):
    return toy.build_verb(lexeme, *parse_cell(cell).values()).form


def fill_xlsx_sheet(content, answer=lambda row: get_true_form(row["lexeme"], row["cell"])):
    """Return the XLSX `content` with `answer(row)` in each row, sorted by answer.

    The rows are written to a new workbook, to simulate saving in another program.
    """
    headers, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
    records = [dict(zip(headers, row, strict=True)) for row in rows]
    records = [record | {"answer": answer(record), "speaker": "EF"} for record in records]
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(headers)
    for record in sorted(records, key=lambda record: record["answer"]):
        workbook.active.append(list(record.values()))
    workbook.save(buffer)
    return buffer.getvalue()
