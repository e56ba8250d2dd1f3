"""The `elicit` and `answer` commands."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.cli.parameters import JsonOption, ProjectNameArgument
from app.cli.terminal import open_project, print_json, print_message, print_table
lazy from app.cli.status_warnings import print_model_warning, print_problems
lazy from app.elicitation.answers.notation import format_prediction
lazy from app.elicitation.selection.ranking import SelectionGoal
lazy from app.formats.base import SourceFile
lazy from app.services.elicitation.answer_separation import keep_both_answers
lazy from app.services.elicitation.ranking import (
    RankingRequest,
    list_ranked_items,
    predict_candidates,
)
lazy from app.services.elicitation.sheet_files import save_new_sheet
lazy from app.services.elicitation.sheet_uploads import import_sheet_answers
lazy from app.state.snapshot import get_snapshot


class GoalChoice(StrEnum):
    """The values of `SelectionGoal`, duplicated because importing it would slow `--help`."""

    TEACH = "teach"
    DOCUMENT = "document"


def run_elicit_command(
    project_name: ProjectNameArgument,
    n: Annotated[int, typer.Option("-n", help="How many questions.")] = 30,
    goal: Annotated[
        GoalChoice, typer.Option(help="Teach the model the most, or document the paradigms.")
    ] = GoalChoice.TEACH,
    lexeme: Annotated[str, typer.Option(help="Ask only about this verb.")] = "",
    verb_class: Annotated[str, typer.Option("--class", help="Ask only about this class.")] = "",
    as_json: JsonOption = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="SHEET", help="Save the list as a sheet: .xlsx, .csv, .tsv or .eaf."),
    ] = None,
    guesses: Annotated[
        bool, typer.Option("--guesses", help="Put the model's guesses on the sheet.")
    ] = False,
) -> None:
    """List what to ask a speaker next, the best question first."""
    snapshot = get_snapshot(open_project(project_name))
    ranking_request = RankingRequest(SelectionGoal(goal), n, lexeme, verb_class)
    predict_candidates(snapshot, ranking_request)
    items = list_ranked_items(snapshot, ranking_request)
    print_model_warning(snapshot)
    print_problems(snapshot)
    if not items:
        print_message("There is nothing to ask: no such cell is still unknown and on no sheet.")
    if out:
        sheet_number = save_new_sheet(snapshot, items, out, include_predictions=guesses)
        print_message(f"Saved sheet {sheet_number} as {out}.")
    if as_json:
        print_json({"items": items})
        return
    rows = (
        [item.prompt, item.stem, item.cell, format_prediction(item.guess), item.reason]
        for item in items
    )
    print_table(["prompt", "stem", "cell", "guess", "reason"], rows)


def run_answer_command(
    project_name: ProjectNameArgument,
    sheet: Annotated[Path, typer.Argument(help="A sheet from Paraquest, filled in.")],
    speaker: Annotated[str, typer.Option(help="For answers that name no speaker.")] = "",
    date: Annotated[str, typer.Option(help="For answers that give no date.")] = "",
    encoding: Annotated[str | None, typer.Option(help="That of a CSV, if it is not UTF-8.")] = None,
    correction: Annotated[
        bool, typer.Option("--correction", help="Replace earlier answers that name no speaker.")
    ] = False,
    keep_both: Annotated[
        bool,
        typer.Option(
            "--keep-both", help="Restore the answers that this file replaced. Needs --speaker."
        ),
    ] = False,
) -> None:
    """Record the answers on a filled sheet. Recording them again adds nothing."""
    if keep_both:
        keep_both_answers(get_snapshot(open_project(project_name)), sheet.name, speaker)
        print(f"Kept the answers of {speaker} beside the earlier ones.")
        return
    source = SourceFile(sheet.name, sheet.read_bytes())
    upload_report = import_sheet_answers(
        open_project(project_name), source, speaker, date, encoding, correction
    )
    upload_report.raise_for_errors()
    print(upload_report.summary_message)
    if upload_report.correction_notice:
        print("If it is another speaker's, run this again with --keep-both --speaker NAME.")
