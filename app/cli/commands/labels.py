"""The `labels` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.parameters import JsonOption, ProjectNameArgument
from app.cli.terminal import open_project, print_json, print_message, print_table
lazy from app.cli.status_warnings import print_problems
lazy from app.formats.base import SourceFile
lazy from app.formats.label_table import MAX_FILE_BYTES
lazy from app.project import Project
lazy from app.services.editing import redrafting
lazy from app.services.editing.label_table import LabelTable, get_label_table, write_label_file
lazy from app.services.editing.labels import LabelUpdateReport, import_label_file
lazy from app.state.snapshot import get_snapshot
lazy from app.text_format import format_count

_APPLY_ADVICE = {
    "keep_edits": "Add --apply to put this draft beneath your edits.",
    "start_again": "It did not come from a draft, so --apply would start again from this one.",
}


def run_labels_command(
    project_name: ProjectNameArgument,
    file: Annotated[
        Path | None,
        typer.Option(
            "--set",
            exists=True,
            dir_okay=False,
            help="A table of labels, or a grammar's list of abbreviations.",
        ),
    ] = None,
    applies: Annotated[
        bool, typer.Option("--apply", help="Make an accepted or edited scheme follow the labels.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print a project's table of gloss labels, or correct it."""
    project = open_project(project_name)
    report = _set_labels(project, file) if file else LabelUpdateReport(changed=0, skipped=[])
    orphaned_edits = _apply_labels(project) if applies else []
    snapshot = get_snapshot(project)
    table = get_label_table(snapshot)
    if as_json:
        print_json(
            {name: getattr(table, name) for name in table.__slots__}
            | {"changed": report.changed, "skipped": report.skipped, "orphaned": orphaned_edits}
        )
    elif not (file or applies):
        _print_labels(table)
    print_message(f"The draft has {_format_sizes(table.cells)}.")
    print_problems(snapshot)
    if table.apply_action:
        print_message(
            "The scheme is no longer the draft, so it does not follow these labels, and still has "
            f"{_format_sizes(table.scheme_cells)}. {_APPLY_ADVICE[table.apply_action]}"
        )


def _set_labels(project: Project, path: Path) -> LabelUpdateReport:
    with path.open("rb") as file:
        source = SourceFile(path.name, file.read(MAX_FILE_BYTES + 1))
    report = import_label_file(get_snapshot(project), source)
    for message in report.skipped:
        print_message(message)
    print_message(f"Changed {format_count(report.changed, 'label')}.")
    return report


def _apply_labels(project: Project) -> list[str]:
    """Return the summaries of the edits that no longer apply."""
    snapshot = get_snapshot(project)
    if redrafting.find_apply_action(snapshot.analysis) is None:
        print_message("The scheme already follows these labels.")
        return []
    preview = redrafting.preview_redraft(snapshot)
    redrafting.apply_redraft(snapshot, preview.version)
    print_message(
        f"{preview.change.note}. {format_count(preview.change.moved, 'token')} moved. "
        "The History page can undo this."
    )
    for summary in preview.orphaned_edits:
        print_message(f"This edit no longer applies: {summary}")
    return preview.orphaned_edits


def _print_labels(table: LabelTable) -> None:
    """Print aligned columns on a terminal, and otherwise TSV that --set reads."""
    if not sys.stdout.isatty():
        print(write_label_file(table.labels, "tsv").decode(), end="")
        return
    print_table(
        ["label", "tokens", "kind", "dimension", "meaning", "same as", "sure"],
        (
            [
                f"{entry.label} ({entry.slot})" if entry.slot else entry.label,
                entry.tokens,
                entry.kind or "",
                entry.dimension,
                entry.meaning,
                entry.same_as,
                "yours" if "kind" in entry.declared else f"{entry.confidence:.0%}",
            ]
            for entry in table.labels
        ),
    )


def _format_sizes(cell_counts: dict[str, int]) -> str:
    sizes = (f"{format_count(count, 'cell')} in {name}" for name, count in cell_counts.items())
    return ", ".join(sizes) or "no class"
