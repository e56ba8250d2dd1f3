"""How often each label has labels of a given kind beside it, inside it or outside it."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
lazy from scipy import sparse

from app.grammar.labeling.occurrences import LabelOccurrences

Array = NDArray[np.float64]

_MAX_PROBABILITY = 1 - 1e-9
"""Keeps the logarithm of a complement finite."""


class LabelNeighbors:
    """Rates are over a label's distinct forms, and are indexed by `LabelProfile.index`."""

    def __init__(self, occurrences: LabelOccurrences) -> None:
        morphs: list[tuple[int, int, int, bool]] = []
        label_entries: list[tuple[int, int]] = []
        for layout_index, layout in enumerate(occurrences.layouts):
            root_index, last_index = layout.root_index, len(layout.morphs) - 1
            for index, profiles in enumerate(layout.profiles):
                label_entries += [(len(morphs), profile.index) for profile in profiles]
                is_at_edge = index in (0, last_index) and index != root_index
                morphs.append((layout_index, index - root_index, len(layout.roots), is_at_edge))
        layout_indices, offsets, weights, edge_flags = np.array(morphs).T
        self._morph_indices, self._label_indices = np.array(label_entries).T
        entry_count, label_count = len(label_entries), len(occurrences.profiles)
        self._labels_by_morph = sparse.csr_array(
            (np.ones(entry_count), (self._morph_indices, self._label_indices)),
            shape=(len(morphs), label_count),
        )
        entry_weights = weights[self._morph_indices]
        totals = np.bincount(self._label_indices, entry_weights)[self._label_indices]
        self._means_by_label = sparse.csr_array(
            (entry_weights / totals, (self._label_indices, np.arange(entry_count)))
        )
        self._morphs_by_layout = sparse.csr_array(
            (np.ones(len(morphs)), (layout_indices, np.arange(len(morphs))))
        )
        self._layout_weights = np.array([len(layout.roots) for layout in occurrences.layouts])
        pairs = (self._morphs_by_layout.T @ self._morphs_by_layout).tocoo()
        own, other = offsets[pairs.row], offsets[pairs.col]
        masks = {
            "inside": (own * other > 0) & (abs(other) < abs(own)),
            "outside": (own * other > 0) & (abs(other) > abs(own)),
            "elsewhere": own != other,
        }
        self._relations = {
            name: sparse.csr_array((mask * 1.0, (pairs.row, pairs.col)), shape=pairs.shape)
            for name, mask in masks.items()
        }
        self.edge_rates = self._average_by_label(edge_flags)
        self.adjacency_rates = self._average_by_label(abs(offsets) == 1)

    def compute_rates(self, groups: Mapping[str, Array]) -> dict[str, Array]:
        """Return the rates `GROUP_fused`, `GROUP_inside`, `GROUP_outside` and `GROUP_elsewhere`.

        `groups` has the probability that each label is in each group. `tam_inside` is how often
        a morph with TAM stands between the label and the root.
        """
        label_absence = _get_log_complement(np.column_stack(list(groups.values())))
        morph_absence = self._labels_by_morph @ label_absence
        fused_absence = morph_absence[self._morph_indices] - label_absence[self._label_indices]
        rates = {"fused": self._means_by_label @ -np.expm1(fused_absence)}
        for name, relation in self._relations.items():
            rates[name] = self._average_by_label(-np.expm1(relation @ morph_absence))
        return {
            f"{group}_{name}": columns[:, index]
            for name, columns in rates.items()
            for index, group in enumerate(groups)
        }

    def compute_overall_rate(self, probabilities: Array) -> float:
        """Return the fraction of all forms that have a label of the group with `probabilities`."""
        absence = self._morphs_by_layout @ (
            self._labels_by_morph @ _get_log_complement(probabilities)
        )
        return float(np.average(-np.expm1(absence), weights=self._layout_weights))

    def average_fused_beliefs(self, beliefs: Array) -> Array:
        """Return the mean of `beliefs` over the other labels in each label's morphs."""
        sums = (self._labels_by_morph @ beliefs)[self._morph_indices] - beliefs[self._label_indices]
        means = sums / np.maximum(1, sums.sum(axis=1))[:, None]
        return np.asarray(self._means_by_label @ means)

    def _average_by_label(self, morph_values: NDArray[np.generic]) -> Array:
        return np.asarray(self._means_by_label @ morph_values[self._morph_indices])


def _get_log_complement(probabilities: Array) -> Array:
    return np.asarray(np.log1p(-np.minimum(probabilities, _MAX_PROBABILITY)))
