"""The `coverage` and `paradigm` commands."""

from typing import Annotated

import typer

from app.cli.parameters import JsonOption, ProjectNameArgument
from app.cli.terminal import open_project, print_json, print_message, print_table
lazy from app.cli.status_warnings import (
    format_share,
    print_model_warning,
    print_problems,
    print_scheme_warning,
    print_withholding_notice,
)
lazy from app.coverage.cell_states import CellState
lazy from app.coverage.problems import Problem
lazy from app.services.editing.problems import dismiss_problems
lazy from app.services.models.predictions import get_model_status, predict_pending_paradigms
lazy from app.services.queries.paradigms import CellListItem, list_cells
lazy from app.services.queries.summary import ClassCoverage, compute_class_coverage
lazy from app.state.snapshot import get_snapshot
lazy from app.text_format import format_count, format_percent

COVERAGE_HEADERS = (
    "class",
    "cells",
    "attested",
    "commonest verb",
    "corpus",
    "model (estimated)",
    "new verb",
    "basis",
)


def run_coverage_command(
    project_name: ProjectNameArgument,
    as_json: JsonOption = False,
    dismiss: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Dismiss a problem that you have checked. Repeatable."),
    ] = None,
) -> None:
    """Show how much of each verb class the corpus attests and the model predicts."""
    project = open_project(project_name)
    for code in dismiss or ():
        problem_count = dismiss_problems(get_snapshot(project), code)
        print_message(f"Dismissed {format_count(problem_count, 'problem')} with the code {code}.")
    snapshot = get_snapshot(project)
    classes = compute_class_coverage(snapshot)
    print_scheme_warning(snapshot)
    print_model_warning(snapshot)
    problems = print_problems(snapshot)
    if as_json:
        is_drafted = snapshot.analysis.is_drafted
        print_json({"classes": classes, "drafted": is_drafted, "problems": problems})
        return
    print_table(COVERAGE_HEADERS, (_format_coverage_row(row, problems) for row in classes))
    print_withholding_notice(problems)


def run_paradigm_command(
    project_name: ProjectNameArgument, lexeme: str, as_json: JsonOption = False
) -> None:
    """List every cell of a verb, with its attested or predicted forms."""
    snapshot = get_snapshot(open_project(project_name))
    predict_pending_paradigms(snapshot.project, snapshot.find_paradigm_keys(lexeme))
    cells = list_cells(snapshot, lexeme)
    print_model_warning(snapshot)
    if as_json:
        print_json({"cells": cells})
        return
    reason = get_model_status(snapshot).missing_calibration_reason
    rows = (_format_cell_row(cell, reason) for cell in cells)
    print_table(["class", "cell", "state", "forms", "probability"], rows)


def _format_cell_row(cell: CellListItem, missing_calibration_reason: str) -> list[object]:
    """Return a table row, in which a form is labeled if its status is not the cell's state."""
    forms = (
        entry.form if entry.status.value == cell.state else f"{entry.form or '*'} ({entry.status})"
        for entry in cell.entries
    )
    probability = format_percent(cell.probability)
    if cell.state is CellState.PREDICTED and cell.probability is None:
        probability = missing_calibration_reason or probability
    return [cell.verb_class, cell.cell, cell.state, ", ".join(forms), probability]


def _format_coverage_row(coverage: ClassCoverage, problems: list[Problem]) -> list[object]:
    basis = "measured" if coverage.measured else "estimated"
    return [
        coverage.name,
        coverage.cells,
        coverage.attested,
        coverage.commonest_verb or "",
        format_share(coverage.corpus_coverage, coverage.name, problems),
        format_share(coverage.model_coverage, coverage.name, problems),
        format_share(coverage.new_verb_coverage, coverage.name, problems),
        "" if coverage.new_verb_coverage is None else basis,
    ]
