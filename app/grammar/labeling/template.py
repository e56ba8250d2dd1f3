"""The affix template: slots of labels, ordered by the order of morphs and by which never meet."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from app.grammar.labeling.models import TemplateSlot
from app.grammar.labeling.occurrences import LabelOccurrences, LabelProfile

NEW_SLOT_COST = 0.15
"""The fraction of a label's forms that may contradict a slot before it gets one of its own."""
DEPTH_COST = 0.02
"""The cost of each morph by which a label's mean distance from the root differs from a slot's."""


class AffixTemplate:
    """Assigns each label a position: negative before the root, 0 in it, and positive after it."""

    def __init__(self, occurrences: LabelOccurrences) -> None:
        self._profiles = occurrences.profiles
        size = len(self._profiles)
        # Indexed by side: 0 for the root, 1 after it, and -1 before it.
        self._form_counts, self._depth_sums = np.zeros((2, 3, size))
        self._precedence_counts, self._fusion_counts = np.zeros((2, 3, size, size))
        self._count_orders(occurrences)
        sides = np.array([0, 1, -1])[self._form_counts.argmax(axis=0)]
        self.positions = np.zeros(size, dtype=np.int64)
        """By `LabelProfile.index`."""
        for side in (-1, 1):
            indices = np.flatnonzero(sides == side).tolist()
            for distance, members in enumerate(self._order_slots(indices, side), 1):
                self.positions[members] = side * distance

    def _count_orders(self, occurrences: LabelOccurrences) -> None:
        pairs: list[tuple[int, int, int, int, bool]] = []
        singles: list[tuple[int, int, int, int]] = []
        for layout in occurrences.layouts:
            root_index, weight = layout.root_index, len(layout.roots)
            labels = [
                ((index > root_index) - (index < root_index), abs(index - root_index), item.index)
                for index, profiles in enumerate(layout.profiles)
                for item in profiles
            ]
            for side, depth, label in labels:
                singles.append((side, label, weight, depth))
                pairs += [
                    (side, label, other, weight, depth == other_depth)
                    for other_side, other_depth, other in labels
                    if other_side == side and other != label and depth <= other_depth
                ]
        sides, labels_array, weights, depths = np.array(singles, np.int64).reshape(-1, 4).T
        np.add.at(self._form_counts, (sides, labels_array), weights)
        np.add.at(self._depth_sums, (sides, labels_array), weights * depths)
        sides, inner, outer, weights, is_fused = np.array(pairs, np.int64).reshape(-1, 5).T
        np.add.at(self._fusion_counts, (sides, inner, outer), weights * is_fused)
        np.add.at(self._precedence_counts, (sides, inner, outer), weights * (1 - is_fused))

    def _order_slots(self, indices: Sequence[int], side: int) -> list[list[int]]:
        """Insert each label, most frequent first, where it contradicts the fewest forms."""
        slots: list[list[int]] = []
        form_counts, depth_sums = self._form_counts[side], self._depth_sums[side]
        for index in indices:
            before, after, fused = (
                _sum_by_slot(counts, slots) / form_counts[index]
                for counts in (
                    self._precedence_counts[side, index],
                    self._precedence_counts[side, :, index],
                    self._fusion_counts[side, index],
                )
            )
            # The cost of standing outside the first n slots, and inside the others.
            gap_costs = (
                np.cumsum([0, *(before + fused)]) + np.cumsum([0, *(after + fused)[::-1]])[::-1]
            )
            slot_depths = _sum_by_slot(depth_sums, slots) / _sum_by_slot(form_counts, slots)
            depth_differences = np.abs(slot_depths - depth_sums[index] / form_counts[index])
            slot_costs = gap_costs[:-1] + before - fused + DEPTH_COST * depth_differences
            if slots and slot_costs.min() <= gap_costs.min() + NEW_SLOT_COST:
                slots[slot_costs.argmin()].append(index)
            else:
                slots.insert(int(gap_costs.argmin()), [index])
        return slots

    def list_members(self, position: int) -> list[LabelProfile]:
        return [self._profiles[index] for index in np.flatnonzero(self.positions == position)]

    def list_slots(self) -> tuple[TemplateSlot, ...]:
        """Return the slots from left to right. The root is included even if it has no labels."""
        positions = {0, *self.positions.tolist()} if self._profiles else set()
        return tuple(map(self._build_slot, sorted(positions)))

    def _build_slot(self, position: int) -> TemplateSlot:
        members = self.list_members(position)
        layouts = {layout for profile in members for layout in profile.layouts}
        clitic_count = sum(profile.slot_counts["clitic"] for profile in members)
        return TemplateSlot(
            position=position,
            labels=tuple(dict.fromkeys(profile.key.label for profile in members)),
            tokens=sum(layout.token_count for layout in layouts),
            is_clitic=2 * clitic_count > sum(profile.slot_counts.total() for profile in members),
        )


def _sum_by_slot(values: NDArray[np.float64], slots: list[list[int]]) -> NDArray[np.float64]:
    return np.array([values[members].sum() for members in slots])
