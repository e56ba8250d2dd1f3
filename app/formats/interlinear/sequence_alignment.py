"""Monotonic alignment of two sequences whose lengths may differ."""

from collections.abc import Callable
from itertools import zip_longest

AlignmentPair = tuple[range, int | None]
"""A run of left indices and its right index. A gap is an empty range or None."""

_MAX_SEARCH_SIZE = 20_000


def align_by_index(left_count: int, right_count: int) -> list[AlignmentPair]:
    """Pair equal indices, and pair the rest of the longer sequence with gaps."""
    index_pairs = zip_longest(range(left_count), range(right_count))
    return [(range(0) if i is None else range(i, i + 1), j) for i, j in index_pairs]


def align_by_cost(
    left_count: int, right_count: int, cost: Callable[[range, int], float], max_run_length: int
) -> list[AlignmentPair]:
    """Return the minimum-cost alignment, with up to `max_run_length` left items per right item.

    `cost(run, j)` is the cost of pairing the left indices `run` with the right index `j`. A gap
    costs 1. Inputs that exceed `_MAX_SEARCH_SIZE` are aligned by index.

    >>> align_by_cost(3, 2, lambda run, j: 0 if (list(run), j) == ([1, 2], 1) else 5, 2)[-1]
    (range(1, 3), 1)
    """
    if left_count * right_count * max_run_length > _MAX_SEARCH_SIZE:
        return align_by_index(left_count, right_count)
    best_steps: dict[tuple[int, int], tuple[float, AlignmentPair]] = {(0, 0): (0, (range(0), None))}
    for i in range(left_count + 1):
        for j in range(0 if i else 1, right_count + 1):
            runs = [range(i - size, i) for size in range(1, min(max_run_length, i) + 1)]
            candidate_steps: list[tuple[float, AlignmentPair]] = []
            if j:
                candidate_steps += [
                    (best_steps[run.start, j - 1][0] + cost(run, j - 1), (run, j - 1))
                    for run in runs
                ]
                candidate_steps.append((best_steps[i, j - 1][0] + 1, (range(0), j - 1)))
            if i:
                candidate_steps.append((best_steps[i - 1, j][0] + 1, (runs[0], None)))
            best_steps[i, j] = min(candidate_steps, key=lambda step: step[0])
    pairs = []
    while left_count or right_count:
        left_range, right_index = best_steps[left_count, right_count][1]
        pairs.append((left_range, right_index))
        left_count -= len(left_range)
        if right_index is not None:
            right_count -= 1
    return pairs[::-1]
