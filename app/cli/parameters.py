"""Arguments and options that several commands share."""

from typing import Annotated

import typer

MAX_SEED = 2**31 - 1

ProjectNameArgument = Annotated[str, typer.Argument(metavar="PROJECT", help="The project's name.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for a script to read.")]
ModelOption = Annotated[str | None, typer.Option(help="The model's name.")]
SeedOption = Annotated[int, typer.Option(min=0, max=MAX_SEED)]
