"""Helpers for commands. Results go to standard output, and messages to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

lazy from pydantic_core import to_json
lazy from rich.console import Console
lazy from rich.progress import Progress
lazy from rich.table import Column, Table

from app.progress import ProgressCallback
lazy from app.project import Project
lazy from app.services.projects import find_project, open_store

PIPED_TABLE_WIDTH = 1000
"""In columns. Wide enough that a script receives each row on one line."""


def open_project(project_name: str) -> Project:
    return find_project(open_store(), project_name)


def print_message(message: str) -> None:
    """Print `message` to standard error."""
    print(message, file=sys.stderr)


def print_json(result: object) -> None:
    print(to_json(result, indent=2, by_alias=True, inf_nan_mode="null").decode())


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(
        *(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False
    )
    for row in rows:
        table.add_row(*map(str, row))
    width = None if sys.stdout.isatty() else PIPED_TABLE_WIDTH
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


@contextmanager
def show_progress_bars() -> Iterator[Callable[[str], ProgressCallback]]:
    """Yield a function that starts a bar with a given label and returns its progress callback.

    Each bar replaces the previous one. If standard error is not a terminal, only the labels are
    printed.
    """
    with Progress(
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    ) as progress_display:

        def start_bar(label: str) -> ProgressCallback:
            for finished_task_id in progress_display.task_ids:
                progress_display.remove_task(finished_task_id)
            progress_display.console.print(f"{label}…", markup=False, highlight=False)
            task_id = progress_display.add_task("", total=1)
            return lambda fraction: progress_display.update(task_id, completed=fraction)

        yield start_bar
