"""Progress reporting and cancellation for long-running operations."""

from collections.abc import Callable

ProgressCallback = Callable[[float], None]
"""Called frequently with the completed fraction, from 0 to 1. Raises to cancel the operation."""


def ignore_progress(fraction: float) -> None:
    """Discard `fraction`. This is the no-op `ProgressCallback`."""


def scale_progress(
    progress: ProgressCallback, step_index: int, step_count: int
) -> ProgressCallback:
    """Return a callback that maps step `step_index` of `step_count` equal steps onto `progress`.

    >>> scale_progress(print, 1, 4)(0.5)
    0.375
    """
    return lambda fraction: progress((step_index + fraction) / step_count)
