"""The `scheme` command."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.parameters import ProjectNameArgument
from app.cli.terminal import open_project, print_message
lazy from app.grammar.scheme.serialization import serialize_scheme
lazy from app.services.editing.scheme_changes import (
    SchemeChangeRequest,
    decode_yaml_upload,
    save_scheme_change,
)
lazy from app.services.queries.summary import compute_corpus_counts
lazy from app.state.snapshot import get_snapshot


def run_scheme_command(
    project_name: ProjectNameArgument,
    file: Annotated[
        Path | None,
        typer.Option("--set", exists=True, dir_okay=False, help="A YAML file to replace it with."),
    ] = None,
) -> None:
    """Print a project's scheme as YAML, or replace it."""
    snapshot = get_snapshot(open_project(project_name))
    if file is None:
        print(serialize_scheme(snapshot.analysis.scheme), end="")
        return
    save_scheme_change(
        snapshot, SchemeChangeRequest(yaml=decode_yaml_upload(file.name, file.read_bytes()))
    )
    counts = compute_corpus_counts(get_snapshot(snapshot.project))
    print_message(
        f"Replaced the scheme. Of {counts.verb_tokens:,} verb tokens, "
        f"{counts.placed:,} are placed, {counts.set_aside:,} set aside "
        f"and {counts.unplaced:,} unplaced."
    )
