"""Learned distances from a queried cell to the known forms of its lexeme."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from app.inflection.config import (
    NEIGHBOR_MAX_PAIR_COUNT,
    NEIGHBOR_MIN_TAG_WEIGHT,
    NEIGHBOR_PAIRS_PER_FORM,
    NEIGHBOR_PRIOR_PRECISION,
)
from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.logistic_regression import FloatArray, fit_logistic_regression

type DissimilarityFunction = Callable[[InflectionExample, InflectionExample], float]
"""Compares two examples of one lexeme, and returns a value in [0, 1]."""


class NeighborIndex:
    """Measures the distance between two cells as the total weight of the tags that differ.

    The weights are fitted to predict `dissimilarity` on pairs of forms. If forms that differ in
    aspect are dissimilar and forms that differ in person are similar, aspect gets more weight.
    """

    def __init__(
        self, examples: Sequence[InflectionExample], dissimilarity: DissimilarityFunction
    ) -> None:
        examples_by_lexeme: dict[str, list[InflectionExample]] = defaultdict(list)
        for example in examples:
            examples_by_lexeme[example.query.lexeme].append(example)
        self.examples_by_lexeme = dict(examples_by_lexeme)
        tags = sorted({tag for example in examples for tag in example.query.tags})
        self._columns_by_tag = {tag: column for column, tag in enumerate(tags)}
        self._tag_matrices = {
            lexeme: self._encode_tags(lexeme_examples)
            for lexeme, lexeme_examples in examples_by_lexeme.items()
        }
        self._tag_weights = self._fit_tag_weights(dissimilarity)

    def compute_distances(self, query: InflectionQuery) -> FloatArray:
        """Return the distance from `query` to each of `examples_by_lexeme[query.lexeme]`."""
        query_tags = self._encode_tags([InflectionExample(query, "")])
        tag_differences = abs(self._tag_matrices[query.lexeme] - query_tags)
        distances: FloatArray = tag_differences @ self._tag_weights
        return distances

    def _fit_tag_weights(self, dissimilarity: DissimilarityFunction) -> FloatArray:
        rng = Random(0)
        pairs = [
            rng.sample(examples, 2)
            for examples in self.examples_by_lexeme.values()
            if len(examples) > 1
            for _ in range(NEIGHBOR_PAIRS_PER_FORM * len(examples))
        ]
        pairs = rng.sample(pairs, min(len(pairs), NEIGHBOR_MAX_PAIR_COUNT))
        left_tags = self._encode_tags([left for left, _ in pairs])
        right_tags = self._encode_tags([right for _, right in pairs])
        intercept = np.ones(len(pairs))
        features = np.c_[abs(left_tags - right_tags), intercept]
        targets = np.array([dissimilarity(*pair) for pair in pairs], float)
        weights = fit_logistic_regression(
            features, targets, np.zeros(features.shape[1]), NEIGHBOR_PRIOR_PRECISION
        )
        return np.maximum(weights[:-1], 0) + NEIGHBOR_MIN_TAG_WEIGHT

    def _encode_tags(self, examples: Sequence[InflectionExample]) -> FloatArray:
        """Return one multi-hot row per example. Unknown tags are ignored."""
        columns = self._columns_by_tag
        matrix = np.zeros((len(examples), len(columns)))
        for row, example in zip(matrix, examples, strict=True):
            row[[columns[tag] for tag in example.query.tags if tag in columns]] = 1
        return matrix
