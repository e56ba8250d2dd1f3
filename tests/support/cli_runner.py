"""Runs the `paraquest` command in a subprocess."""

import subprocess

from benchmarks.support.processes import PARAQUEST_COMMAND


def run_cli(*arguments, check=True):
    """Run a command on the test's data directory. If `check`, assert that it succeeds."""
    result = subprocess.run(
        [*PARAQUEST_COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0 or not check, result.stderr
    return result
