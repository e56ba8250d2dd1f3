"""Features that forms share, through which an answer for one form is informative about another."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from app.inflection.interface import InflectionQuery

TagTuple = tuple[str, ...]

GROUP_KEY_FUNCTIONS: dict[str, Callable[[InflectionQuery], str]] = {
    "all": lambda query: "",
    "lexeme": lambda query: query.lexeme,
    "initial": lambda query: query.lemma[:1],
    "final": lambda query: query.lemma[-1:],
}
"""Groupings of verbs that may inflect alike. Allomorphy often depends on the edge of the stem."""

TAG_SUBSET_FUNCTIONS: dict[str, Callable[[TagTuple], Iterable[TagTuple]]] = {
    "none": lambda tags: [()],
    "single": lambda tags: combinations(tags, 1),
    "pair": lambda tags: combinations(tags, 2),
    "whole": lambda tags: [tags],
}
"""The subsets of a cell's tags that an affix may express."""

FEATURE_WEIGHTS = {
    ("all", "single"): 4.0,
    ("all", "pair"): 4.0,
    ("all", "whole"): 0.5,
    ("lexeme", "none"): 0.5,
    ("lexeme", "single"): 1.0,
    ("lexeme", "pair"): 0.5,
    ("initial", "single"): 0.5,
    ("final", "single"): 0.5,
}
"""The relative uncertainty attributed to an unseen feature, by grouping and subset type."""


class SelectionFeature(NamedTuple):
    """A tag subset within a group of verbs, such as the past tense of stems that begin with k.

    `group` is a key of `GROUP_KEY_FUNCTIONS`.
    """

    group: str
    tags: TagTuple


class FeatureMatrix:
    """A sparse matrix of weights, with one row per query and one column per feature.

    Indexing by column returns that column's `SelectionFeature`.
    """

    def __init__(self, queries: Sequence[InflectionQuery]) -> None:
        cells, cell_indices = _factorize_values(tuple(sorted(query.cell_tags)) for query in queries)
        subsets = {
            name: _build_subset_matrix(cells, list_subsets)
            for name, list_subsets in TAG_SUBSET_FUNCTIONS.items()
        }
        blocks = []
        self._column_blocks = []
        for (group, subset_type), weight in FEATURE_WEIGHTS.items():
            tag_subsets, subset_matrix = subsets[subset_type]
            _, group_indices = _factorize_values(map(GROUP_KEY_FUNCTIONS[group], queries))
            block = subset_matrix[cell_indices].tocoo()
            codes, columns = np.unique(
                group_indices[block.row] * len(tag_subsets) + block.col, return_inverse=True
            )
            shape = len(queries), len(codes)
            blocks.append(csr_array((weight * block.data, (block.row, columns)), shape))
            self._column_blocks.append((group, tag_subsets, codes))
        self.weights: csr_array[np.float64, tuple[int, int]] = csr_array(hstack(blocks))

    def __getitem__(self, column: int) -> SelectionFeature:
        for group, tag_subsets, codes in self._column_blocks:
            if column < len(codes):
                return SelectionFeature(group, tag_subsets[codes[column] % len(tag_subsets)])
            column -= len(codes)
        raise IndexError(column)


def _build_subset_matrix(
    cells: Sequence[TagTuple], list_subsets: Callable[[TagTuple], Iterable[TagTuple]]
) -> tuple[list[TagTuple], csr_array[np.float64]]:
    """Return the distinct subsets, and a cell-by-subset matrix whose non-empty rows sum to 1."""
    subsets_by_cell = [list(list_subsets(cell)) for cell in cells]
    unique_subsets, columns = _factorize_values(
        subset for subsets in subsets_by_cell for subset in subsets
    )
    sizes = np.array([len(subsets) for subsets in subsets_by_cell])
    rows = np.repeat(np.arange(len(cells)), sizes)
    return unique_subsets, csr_array(
        (1 / sizes[rows], (rows, columns)), (len(cells), len(unique_subsets))
    )


def _factorize_values[T: Hashable](values: Iterable[T]) -> tuple[list[T], NDArray[np.int64]]:
    """Return the distinct `values` in first-seen order, and each value's index among them.

    >>> _factorize_values("aba")
    (['a', 'b'], array([0, 1, 0]))
    """
    indices: dict[T, int] = {}
    codes = np.array([indices.setdefault(value, len(indices)) for value in values], np.int64)
    return list(indices), codes
