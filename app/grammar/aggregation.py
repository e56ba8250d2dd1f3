"""Counting helpers. Ties are broken by key, so results do not depend on the order of the texts."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

MIN_EXPECTED_COUNT = 5
"""A pattern with this expected count is absent by chance with probability e^-5, under 1%."""
MAX_BASE_RATE = 0.95
"""A property of more than this fraction of all members cannot be shown to vary by group."""


def sum_counts[Key: Hashable](counts: Iterable[tuple[Key, int]]) -> Counter[Key]:
    totals: Counter[Key] = Counter()
    for key, count in counts:
        totals[key] += count
    return totals


def sort_by_frequency[Key: Hashable](counts: Mapping[Key, int]) -> list[Key]:
    """Return the keys of `counts` by descending count, then in ascending order.

    >>> sort_by_frequency({"b": 1, "a": 1, "c": 2})
    ['c', 'a', 'b']
    """
    return sorted(counts, key=lambda key: (-counts[key], key))


def get_most_frequent(counts: Mapping[str, int]) -> str:
    """Return the key with the highest count, or "" if `counts` is empty."""
    return next(iter(sort_by_frequency(counts)), "")


def remove_duplicates[T](items: Iterable[T]) -> tuple[T, ...]:
    """Return the first occurrence of each of `items`, in order."""
    return tuple(dict.fromkeys(items))


def compute_intraclass_correlation[Key](
    positive_counts: Mapping[Key, int], group_sizes: Mapping[Key, int]
) -> float:
    """Return how strongly a binary property depends on the group, from 0 to 1.

    The result is 1 if the property is constant within each group, and 0 if it is distributed at
    random or the sample is too small. `positive_counts` is the number of members of each group that
    have the property.

    >>> sizes = {"go": 6, "say": 6}
    >>> compute_intraclass_correlation({"go": 6}, sizes)
    1.0
    >>> compute_intraclass_correlation({"go": 3, "say": 3}, sizes)
    0.0
    """
    testable_counts = {key: k for key, k in positive_counts.items() if group_sizes[key] > 1}
    base_rate = sum(positive_counts.values()) / max(1, sum(group_sizes.values()))
    if sum(testable_counts.values()) < MIN_EXPECTED_COUNT or base_rate > MAX_BASE_RATE:
        return 0.0
    co_occurrences = sum(
        k * (k - 1) / (group_sizes[key] - 1) for key, k in sorted(testable_counts.items(), key=str)
    )
    return max(0.0, (co_occurrences / sum(testable_counts.values()) - base_rate) / (1 - base_rate))
