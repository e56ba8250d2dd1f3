"""The `paraquest` command line. `application.COMMANDS` lists its commands.

Commands import services with `lazy import`, so that `--help` loads no pydantic, NumPy or
SQLAlchemy.
"""

import gc
import io
import sys

from app.cli.application import create_cli
from app.errors import UserError


def main() -> None:
    """Run the command in `sys.argv`. A `UserError` or `OSError` exits with a message only."""
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe defaults to the ANSI code page, which cannot encode most orthographies.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # With the default thresholds, rendering a few grids triggers a full garbage collection, which
    # traverses the whole corpus and takes 0.2 s.
    gc.set_threshold(50_000, 4, 4)
    cli = create_cli()
    try:
        cli(prog_name="paraquest")
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(_format_os_error(error))


def _format_os_error(error: OSError) -> str:
    """Return a one-line message that names the file and the cause of `error`.

    >>> _format_os_error(FileNotFoundError(2, "No such file or directory", "notes/sheet.csv"))
    'notes/sheet.csv cannot be used: no such file or directory. Check its name and its folder.'
    """
    cause = (error.strerror or str(error)).lower()
    if error.filename is None:
        return f"This was not finished: {cause}."
    if isinstance(error, PermissionError):
        # Windows raises this for a file that is open in Excel.
        return f"{error.filename} cannot be used: {cause}. Is it open in another program?"
    return f"{error.filename} cannot be used: {cause}. Check its name and its folder."
