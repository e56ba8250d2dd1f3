"""The Typer application and the list of its commands."""

from collections.abc import Callable, Mapping
from typing import Annotated
lazy from importlib.metadata import version

import typer

from app.cli.commands import (
    accounts,
    backups,
    coverage,
    elicitation,
    erasure,
    exports,
    forecasts,
    imports,
    labels,
    scheme,
    server,
    suggestions,
    training,
)

COMMANDS: Mapping[str, Callable[..., None]] = {
    "reset-password": accounts.run_reset_password_command,
    "backup": backups.run_backup_command,
    "restore": backups.run_restore_command,
    "coverage": coverage.run_coverage_command,
    "paradigm": coverage.run_paradigm_command,
    "elicit": elicitation.run_elicit_command,
    "answer": elicitation.run_answer_command,
    "erase": erasure.run_erase_command,
    "export": exports.run_export_command,
    "import-archive": exports.run_import_archive_command,
    "forecast": forecasts.run_forecast_command,
    "study": forecasts.run_study_command,
    "import": imports.run_import_command,
    "reference": imports.run_reference_command,
    "labels": labels.run_labels_command,
    "scheme": scheme.run_scheme_command,
    "serve": server.run_serve_command,
    "demo": server.run_demo_command,
    "suggest": suggestions.run_suggest_command,
    "train": training.run_train_command,
    "inflect": training.run_inflect_command,
}
"""Command functions by command name, in `--help` order."""


def create_cli() -> typer.Typer:
    cli = typer.Typer(
        help="See how much of a language's verb paradigm your texts show, and what to ask next.",
        callback=_declare_global_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, function in COMMANDS.items():
        cli.command(name)(function)
    return cli


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(version("paraquest"))
        raise typer.Exit


def _declare_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
