"""Runs Python code under limits on memory and CPU time, for tests of refusals."""

import subprocess
import sys

import pytest

MAX_ADDRESS_SPACE_BYTES = 2 * 1024**3
MAX_CPU_SECONDS = 30


def run_with_limits(code, *arguments, max_cpu_seconds=MAX_CPU_SECONDS):
    """Run `code` in a new interpreter with `arguments`, and return the completed process.

    The limit is on CPU time, not wall-clock time, so a busy machine does not fail a test.
    """
    if sys.platform != "linux":
        pytest.skip("needs the resource limits of Linux")
    preamble = (
        "import os, resource\n"
        # Each BLAS thread reserves address space, and their count depends on the machine.
        "os.environ['OPENBLAS_NUM_THREADS'] = '1'\n"
        f"resource.setrlimit(resource.RLIMIT_AS, ({MAX_ADDRESS_SPACE_BYTES},) * 2)\n"
        f"resource.setrlimit(resource.RLIMIT_CPU, ({max_cpu_seconds},) * 2)\n"
    )
    command = [sys.executable, "-c", preamble + code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")
