"""Aligns two sequences as difflib does, but in subquadratic time even if items repeat."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice


def align_sequences(items: Sequence[Hashable], other_items: Sequence[Hashable]) -> dict[int, int]:
    """Map indices of `items` to those of equal `other_items`, in order and longest blocks first.

    >>> align_sequences("abc", "a-abxc")
    {0: 2, 1: 3, 2: 5}
    """
    offset = len(items)
    index = _BlockIndex([*items, *other_items])
    alignment: dict[int, int] = {}
    gaps = [(range(offset), range(offset, offset + len(other_items)))]
    while gaps:
        gap, other_gap = gaps.pop()
        if not (size := index.find_longest_size(gap, other_gap)):
            continue
        other_starts = defaultdict(list)
        for other_start, key in enumerate(index.iter_keys(other_gap, size), other_gap.start):
            other_starts[key].append(other_start)
        end, other_end = gap.start, other_gap.start
        for start, key in enumerate(index.iter_keys(gap, size), gap.start):
            candidates = other_starts[key]
            if start >= end and candidates and candidates[-1] >= other_end:
                other_start = candidates[bisect_left(candidates, other_end)]
                alignment |= {start + step: other_start + step - offset for step in range(size)}
                gaps.append((range(end, start), range(other_end, other_start)))
                end, other_end = start + size, other_start + size
        gaps.append((range(end, gap.stop), range(other_end, other_gap.stop)))
    return alignment


class _BlockIndex:
    """Compares blocks of `items` in constant time, by prefix doubling."""

    def __init__(self, items: Sequence[Hashable]) -> None:
        self._levels = [_assign_ids(items)]
        """`_levels[k][i]` identifies the block of `2**k` items that starts at index `i`."""
        while 2 * (size := 2 ** (len(self._levels) - 1)) <= len(items):
            ids = self._levels[-1]
            self._levels.append(_assign_ids(zip(ids, islice(ids, size, None), strict=False)))

    def iter_keys(self, indices: range, size: int) -> Iterable[tuple[int, int]]:
        """Return a key for each block of `size` items in `indices`. Equal blocks share a key."""
        level = size.bit_length() - 1
        ids, shift = self._levels[level], size - 2**level
        starts = range(indices.start, indices.stop - size + 1)
        return ((ids[start], ids[start + shift]) for start in starts)

    def find_longest_size(self, indices: range, other_indices: range) -> int:
        """Return the size of the longest block that occurs in both ranges."""

        def has_no_common_block(size: int) -> bool:
            keys = set(self.iter_keys(indices, size))
            return keys.isdisjoint(self.iter_keys(other_indices, size))

        sizes = range(1, min(len(indices), len(other_indices)) + 1)
        return bisect_left(sizes, True, key=has_no_common_block)


def _assign_ids(items: Iterable[Hashable]) -> list[int]:
    ids: dict[Hashable, int] = {}
    return [ids.setdefault(item, len(ids)) for item in items]
