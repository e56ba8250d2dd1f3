"""The `backup` and `restore` commands."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.terminal import print_message, print_table
lazy from app.services.exports.backups import (
    create_backup,
    describe_backup_damage,
    list_backups,
    restore_backup,
)
lazy from app.services.projects import get_data_directory, open_store


def run_backup_command(
    out: Annotated[
        Path | None, typer.Option(help="A new file or a folder, best on another disk.")
    ] = None,
) -> None:
    """Copy all projects, less their recordings, to one file. Paraquest may be running."""
    store = open_store()
    print(create_backup(store, out))
    if damage := describe_backup_damage(store):
        print_message("\n".join([*damage, "The backup has everything else."]))
        raise typer.Exit(1)


def run_restore_command(
    backup: Annotated[
        Path | None, typer.Argument(dir_okay=False, help="A backup's file or name.")
    ] = None,
) -> None:
    """Put all projects back as they were at a backup. With none named, list the backups."""
    if backup is None:
        rows = (
            [entry.path.name, f"{entry.size_bytes / 1e6:.1f}"]
            for entry in list_backups(get_data_directory())
        )
        print_table(["backup", "MB"], rows)
        print_message("Nothing was changed. To go back to a backup, name it after this command.")
        return
    replaced_path = restore_backup(get_data_directory(), backup)
    print_message(
        f"Restored {backup}."
        + (f" What it replaced is in {replaced_path}." if replaced_path else "")
    )
