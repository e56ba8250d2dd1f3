"""Export as a workbook: a list of all forms, and a table of cells by verbs for each class."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import xlsxwriter

from app.formats.paradigm_workbook import FORM_COLUMNS, FORMS_SHEET_NAME
from app.formats.tabular.writer import escape_formula, unescape_formula
from app.grammar.scheme.cells import Cell, CellSpace, parse_cell
from app.grammar.scheme.models import Scheme
from app.reports.cell_features import format_cell_features
from app.reports.grid.slots import SlotLine
from app.reports.grid.tables import format_slot_line
from app.reports.paradigm_forms import ParadigmForm

COLUMN_WIDTH = 20
_MAX_CLASS_NAME_LENGTH = 24
"""Excel allows 31 characters in a sheet name, which also has the class's number."""
_CREATION_TIME = datetime(2000, 1, 1, tzinfo=UTC)
"""Fixed, so that equal paradigms give equal bytes."""

_Row = Sequence[str | float | None]


def write_paradigm_workbook(scheme: Scheme, forms: Sequence[ParadigmForm]) -> bytes:
    form_rows = [
        (
            *(form.lemma, form.form, format_cell_features(scheme, form.verb_class, form.cell)),
            *(str(form.status), form.lexeme.name, form.verb_class, form.cell),
            *(form.token_count, form.probability),
        )
        for form in forms
    ]
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": _CREATION_TIME})
        _add_sheet(workbook, FORMS_SHEET_NAME, [FORM_COLUMNS, *form_rows], heading_count=0)
        for number, (name, space) in enumerate(scheme.cell_spaces.items(), 1):
            if class_forms := [form for form in forms if form.verb_class == name]:
                short_name = re.sub(r"[\[\]:*?/\\']", " ", name)[:_MAX_CLASS_NAME_LENGTH]
                rows = list(_iter_class_rows(space, class_forms))
                _add_sheet(workbook, f"{number} {short_name}", rows, len(space.axes))
    return buffer.getvalue()


def _iter_class_rows(space: CellSpace, forms: Sequence[ParadigmForm]) -> Iterator[_Row]:
    """Yield a header, then a row for each cell that has a form, with a column for each verb."""
    headings = {form.lemma: f"{form.lemma} ‘{form.lexeme.gloss}’" for form in forms}
    lines: dict[Cell, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for form in forms:
        note = "" if form.probability is None else f"{form.probability:.0%}"
        line = format_slot_line(SlotLine(form.form, form.status, note))
        lines[form.cell][form.lemma].append(line)
    yield [*(axis.name for axis in space.axes), *headings.values()]
    for cell in filter(lines.__contains__, space.cells + space.doubtful):
        values = [parse_cell(cell).get(axis.name) for axis in space.axes]
        yield [*values, *(", ".join(lines[cell].get(lemma, ())) for lemma in headings)]


def _add_sheet(workbook: Any, name: str, rows: Sequence[_Row], heading_count: int) -> None:
    """Add `rows` as a sheet whose first row and first `heading_count` columns are frozen."""
    sheet, header_format = workbook.add_worksheet(name), workbook.add_format({"bold": True})
    last_column = len(rows[0]) - 1
    sheet.set_column(0, last_column, COLUMN_WIDTH)
    for row_index, row in enumerate(rows):
        for column_index, value in enumerate(row):
            if value and isinstance(value, str):
                text = value if unescape_formula(value) == value else escape_formula(value)
                sheet.write_string(
                    row_index, column_index, text, None if row_index else header_format
                )
            elif value:
                sheet.write_number(row_index, column_index, value)
    sheet.autofilter(0, 0, len(rows) - 1, last_column)
    sheet.freeze_panes(1, heading_count)
