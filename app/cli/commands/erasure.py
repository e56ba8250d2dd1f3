"""The `erase` command."""

from typing import Annotated

import typer

from app.cli.parameters import ProjectNameArgument
from app.cli.terminal import print_message
lazy from app.services.exports import erasure
lazy from app.services.projects import find_project, open_store
lazy from app.services.queries.texts import find_text_key


def run_erase_command(
    project_name: ProjectNameArgument,
    text: Annotated[
        str | None, typer.Option(help="Erase only this text, named by its title or key.")
    ] = None,
    confirm: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name again, in place of typing it.")
    ] = None,
) -> None:
    """Erase a project or one text for good, from the backups too. This cannot be undone."""
    project = find_project(open_store(), project_name, deleted=None if text is None else False)
    key = None if text is None else find_text_key(project, text)
    notice = erasure.PROJECT_ERASURE_NOTICE if key is None else erasure.TEXT_ERASURE_NOTICE
    print_message("\n".join(notice))
    name = text or project.name
    if confirm is None:
        confirm = typer.prompt(f'This cannot be undone. To erase it, type "{name}"', err=True)
    if key is None:
        erasure.erase_project(project, confirm)
    else:
        erasure.erase_text(project, key, confirm)
    print_message(f'Erased "{name}".')
