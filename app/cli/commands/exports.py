"""The `export` and `import-archive` commands."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.cli.parameters import ProjectNameArgument
from app.cli.terminal import open_project, print_message
lazy from app.services.exports import archive_import, datasets
lazy from app.services.exports.archive_export import save_archive
lazy from app.services.exports.dataset_files import save_dataset
lazy from app.services.projects import open_store
lazy from app.state.snapshot import get_snapshot


class FormatChoice(StrEnum):
    """`ExportFormat` plus `ARCHIVE`, duplicated because importing it would slow `--help`."""

    VERBS = "verbs"
    XLSX = "xlsx"
    UNIMORPH = "unimorph"
    UNIMORPH_KEY = "unimorph-key"
    CLDF = "cldf"
    PARADIGMS = "paradigms"
    PARALEX = "paralex"
    FLEXTEXT = "flextext"
    ARCHIVE = "archive"


def run_export_command(
    project_name: ProjectNameArgument,
    format: Annotated[FormatChoice, typer.Option()],
    out: Annotated[
        Path,
        typer.Option(
            help="A new file or an earlier export. For cldf and paralex, a zip or a folder."
        ),
    ],
    predictions: Annotated[
        bool, typer.Option("--predictions", help="Add predictions, marked, to the paradigms.")
    ] = False,
    recordings: Annotated[
        bool, typer.Option(help="Whether an archive includes the recordings.")
    ] = True,
) -> None:
    """Write a project's verbs, paradigms or texts to a file, or the whole of it to an archive."""
    project = open_project(project_name)
    if format is FormatChoice.ARCHIVE:
        saved_path, report = save_archive(project, out, include_recordings=recordings)
        for message in report.messages:
            print_message(message)
        if report.damage:
            print_message(f"Everything else is saved in {saved_path}.")
            raise typer.Exit(1)
        return
    export_format = datasets.ExportFormat(format)
    snapshot = get_snapshot(project)
    if key_path := save_dataset(snapshot, export_format, out, include_predictions=predictions):
        print_message(f"The key to the language-specific tags is in {key_path}.")


def run_import_archive_command(
    archive: Annotated[Path, typer.Argument(help="A zip from `export --format archive`.")],
    name: Annotated[str, typer.Option(help="The new project's name, if not its old one.")] = "",
) -> None:
    """Make a new project from an archive, with its whole history."""
    with archive.open("rb") as file:
        project = archive_import.import_archive(open_store(), archive.name, file, name)
    print_message(f'Imported {archive.name} as the project "{project.name}".')
    for warning in archive_import.list_archive_warnings(project):
        print_message(warning)
