"""Measures wall-clock time and peak memory."""

import sys
import time
from typing import Self
lazy import resource  # Absent on Windows.


class Stopwatch:
    """A context manager that sets `seconds` to the wall-clock duration of its block."""

    seconds: float

    def __enter__(self) -> Self:
        self._start_time = time.perf_counter()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds = time.perf_counter() - self._start_time


def get_peak_rss_bytes() -> int:
    """Return the peak resident set size of this process. Not available on Windows."""
    # ru_maxrss is in bytes on macOS, and in KiB on Linux.
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit
