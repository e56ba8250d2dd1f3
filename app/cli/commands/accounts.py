"""The `reset-password` command."""

from typing import Annotated

import typer

from app.cli.terminal import print_message
lazy from app.services.auth import accounts
lazy from app.services.projects import open_store


def run_reset_password_command(
    name: Annotated[str, typer.Argument(help="The account's name.")],
) -> None:
    """Sign an account out everywhere, and print a link at which it gets a new password."""
    reset_link = accounts.reset_password(open_store(), name)
    print_message(
        f"Put this after the server's address, and give it to {name} alone. It works once."
    )
    print(reset_link)
