"""The `import` and `reference` commands."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from app.cli.parameters import JsonOption, ProjectNameArgument
from app.cli.terminal import open_project, print_json, print_message
lazy from app.cli.status_warnings import print_problems
lazy from app.events.texts import TextUse
lazy from app.formats.discovery import discover_local_sources
lazy from app.services.imports.importer import import_files, load_last_import_report
lazy from app.services.imports.version_separation import keep_all_versions
lazy from app.services.models.reference_evaluation import describe_references
lazy from app.services.projects import find_or_create_project, open_store
lazy from app.services.queries.summary import compute_corpus_counts
lazy from app.state.snapshot import get_snapshot
lazy from app.text_format import format_count

EncodingOption = Annotated[
    str | None, typer.Option(help="The files' encoding, if not UTF-8, UTF-16 or Windows-1252.")
]


def run_import_command(
    project_name: ProjectNameArgument,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")],
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
    keep_both: Annotated[
        bool, typer.Option("--keep-both", help="Count each file beside the one that it replaces.")
    ] = False,
) -> None:
    """Import files, folders or zips, creating the project if need be."""
    project = find_or_create_project(open_store(), project_name)
    previous_report = load_last_import_report(project)
    report = import_files(
        project,
        discover_local_sources(paths),
        encoding,
        on_file_imported=lambda file: print_message(file.summary_line.strip()),
    )
    if keep_both:
        report = keep_all_versions(project, report, previous_report)
    for warning in (*report.file_warnings, *report.replacement_warnings):
        print_message(warning)
    if report.error:
        print_message(report.error)
    counts = compute_corpus_counts(get_snapshot(project))
    problems = print_problems(get_snapshot(project))
    if as_json:
        print_json(
            asdict(counts)
            | {
                "warnings": report.all_warnings,
                "errors": report.error_messages,
                "problems": problems,
            }
        )
    else:
        print(
            f"{format_count(counts.texts, 'text')}, {format_count(counts.units, 'unit')}, "
            f"{format_count(counts.words, 'word')}, "
            f"{format_count(counts.verb_tokens, 'verb token')}: {counts.placed:,} placed, "
            f"{counts.set_aside:,} set aside, {counts.unplaced:,} unplaced"
        )
    raise typer.Exit(1 if report.error_messages else 0)


def run_reference_command(
    project_name: ProjectNameArgument, file: Path, encoding: EncodingOption = None
) -> None:
    """Add reference paradigms, which test the model and never train it."""
    project = open_project(project_name)
    report = import_files(project, discover_local_sources([file]), encoding, TextUse.REFERENCE)
    for message in (*report.all_warnings, *report.error_messages):
        print_message(message)
    if report.error_messages:
        raise typer.Exit(1)
    print(describe_references(get_snapshot(project)))
