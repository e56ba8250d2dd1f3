"""The Paralex package and the workbook of paradigms are valid, and import again."""

import re
from io import BytesIO
from random import Random

import openpyxl
import pytest

from app.coverage.attestation import FormStatus
from app.errors import UserError
from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.grammar.analysis.models import Lexeme
from app.grammar.scheme.serialization import parse_scheme
from app.inflection import registry
from app.reports.paradigm_forms import ParadigmForm
from app.reports.paralex import write_paralex
from app.reports.unimorph import UnimorphTagger
from app.services.exports.datasets import EXPORT_FILE_TYPES, ExportFormat, export_dataset
from app.services.projects import create_project
from app.state.snapshot import get_snapshot
from tests.support import status_project, toy
from tests.support.file_builders import read_content
from tests.support.paralex_package import read_zipped_tables


def list_produced_forms(project):
    return {
        (cell, form.form)
        for paradigm in get_snapshot(project).known_paradigms.values()
        for cell, forms in paradigm.forms.items()
        for form in forms
        if form.status in (FormStatus.ATTESTED, FormStatus.ELICITED)
    }


@pytest.mark.parametrize(
    "export_format", [ExportFormat.PARADIGMS, ExportFormat.PARALEX, ExportFormat.UNIMORPH]
)
def test_reimport_has_same_cells_and_no_guess_or_rejection(
    empty_project, store, monkeypatch, export_format
):
    monkeypatch.setattr(registry, "load_model", lambda path: status_project.ConcatenativeModel())
    status_project.populate_status_project(empty_project)
    content = export_dataset(get_snapshot(empty_project), export_format, include_predictions=True)
    copy = create_project(store, "copy")
    toy.upload_files(copy, {EXPORT_FILE_TYPES[export_format][0]: content})
    append_event(copy, SchemeChangeEvent(scheme=parse_scheme(status_project.SCHEME_YAML)))
    assert list_produced_forms(copy) == list_produced_forms(empty_project)
    assert len(list_produced_forms(copy)) == 14


def test_paralex_cell_ids_are_distinct_for_any_labels():
    scheme = parse_scheme("""
dimensions:
  tam: {values: [unmarked, ПРОШ, БУД, A, PST.PFV, PSTPFV]}
classes:
  first: {dimensions: [tam], absent: {tam: unmarked}}
  second: {dimensions: [tam], absent: {tam: unmarked}}
""")
    forms = [
        ParadigmForm(Lexeme("go", "go", ("kin",)), "kin", name, cell, "=k,", "attested", 1, None)
        for name, space in scheme.cell_spaces.items()
        for cell in space.cells
    ]
    tables = read_zipped_tables(write_paralex("Язык", scheme, UnimorphTagger(scheme, {}), forms))
    assert len({row["cell"] for row in tables["forms"]}) == 12
    assert {row["orth_form"] for row in tables["forms"]} == {"=k,"}


def edit_workbook(project, cells):
    content = export_dataset(get_snapshot(project), ExportFormat.PARADIGMS)
    workbook, buffer = openpyxl.load_workbook(BytesIO(content)), BytesIO()
    for address, value in cells.items():
        workbook.active[address] = value
    workbook.save(buffer)
    return buffer.getvalue()


def test_edited_workbook_reports_each_row_left_out(project):
    result = read_content(edit_workbook(project, {"B2": None, "D3": "doubtful"}), "forms.xlsx")
    assert len(result.paradigm_forms) == 12 - 2
    assert any("row 2 was left out" in warning for warning in result.warnings)
    assert any('"doubtful" were left out: 1' in warning for warning in result.warnings)


@pytest.mark.parametrize("seed", range(3))
def test_each_row_of_randomly_edited_workbook_is_read_or_reported(project, seed):
    random = Random(seed)
    values = [None, "", " ", 7, 0.5, "'=me", "x" * 201, "predicted", "Attested", "ŋa\u00a0"]
    cells = {
        f"{random.choice('ABCD')}{random.randint(2, 13)}": random.choice(values) for _ in range(9)
    }
    result = read_content(edit_workbook(project, cells), "forms.xlsx")
    report = "\n".join(result.warnings)
    skipped_count = sum(map(int, re.findall(r"were left out: (\d+)", report)))
    assert len(result.paradigm_forms) + skipped_count + report.count("was left out") == 12


def test_workbook_without_status_column_is_refused(project):
    with pytest.raises(UserError, match="has no column status"):
        read_content(edit_workbook(project, {"D1": "notes"}), "forms.xlsx")
