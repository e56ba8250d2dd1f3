"""The sample tables in an invented language, and accessors for their paradigm forms."""

import io
from pathlib import Path

import openpyxl

from app.grammar.glossing.features import convert_features_to_gloss
from tests.support.file_builders import read_content

TABLE_DIRECTORY = Path(__file__).parents[2] / "fixtures" / "tables"
SAMPLE_STORY = [
    [("dulo", "dulo", "goat"), ("nipaleku", "ni-pal-eku", "3SG-run-PST")],
    [("mopaleku", "mo-pal-eku", "1SG-run-PST")],
    [("wesi", "wesi", "girl"), ("nitimasa", "ni-tim-asa", "3SG-sing-FUT")],
    [("motimeku", "mo-tim-eku", "1SG-sing-PST"), ("haru", "haru", "today")],
]


def read_sample(name):
    return read_content((TABLE_DIRECTORY / name).read_bytes(), name)


def list_cells(read_result):
    """Return the sorted (lemma, form, labels) of each paradigm form, with its labels sorted."""
    return sorted(
        (word.lemma, word.form, _sort_labels(convert_features_to_gloss(word.features)))
        for word in read_result.paradigm_forms
    )


def _sort_labels(gloss):
    return " ".join(sorted(gloss.replace(".SG", "SG").replace(".PL", "PL").split(".")))


def build_xlsx(sheets, merged_ranges=(), hidden_names=()):
    """Return a workbook of `sheets`, the rows by name. `merged_ranges` are in the first sheet."""
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden_names else "visible"
        for row in rows:
            sheet.append(row)
    for cell_range in merged_ranges:
        workbook.worksheets[0].merge_cells(cell_range)
    workbook.save(buffer)
    return buffer.getvalue()
