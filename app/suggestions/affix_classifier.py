"""A classifier that shortlists, from a form's affixes, the cells for the model to score."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray
lazy from scipy.optimize import minimize
lazy from scipy.sparse import csr_array
lazy from scipy.special import log_softmax, softmax

from app.grammar.analysis.models import Lexeme
from app.grammar.scheme.cells import Cell
from app.inflection.features import build_query
from app.inflection.logistic_regression import FloatArray
from app.suggestions.segmenter import StemSegmentation, segment_example
from app.suggestions.training_data import TrainingData

MAX_EXAMPLE_COUNT = 4000
MAX_AFFIX_NGRAM_LENGTH = 4
L2_PENALTY = 1.0
"""Selected by `python run.py bench affix-penalty`."""
CURVATURE_PER_EXAMPLE = 0.02
"""Approximate second derivative that one example adds to the loss, for preconditioning."""
GRADIENT_TOLERANCE = 0.3
MAX_ITERATION_COUNT = 25
"""Bounds the training time. Full convergence takes up to ten times longer, for little gain."""
_MIN_PROBABILITY = np.finfo(np.float32).tiny


class AffixClassifier:
    """A log-linear model with one weight per feature and tag, so it can predict unseen cells."""

    def __init__(self, training_data: TrainingData, l2_penalty: float = L2_PENALTY) -> None:
        cell_counts = Counter(
            (key.verb_class, cell) for key, cell in training_data.cells_by_example.values()
        )
        possible_cells = [
            (space.name, cell)
            for space in training_data.spaces.values()
            for cell in space.cells + space.doubtful
        ]
        self.cells: list[tuple[str, Cell]] = list(dict.fromkeys([*cell_counts, *possible_cells]))
        """Pairs of verb class and cell, in the order of `log_priors` and of the predictions."""
        self.cell_indices = {cell: index for index, cell in enumerate(self.cells)}
        # Good-Turing: the unseen cells together are about as probable as the cells seen once.
        pseudocount = (1 + list(cell_counts.values()).count(1)) / (len(self.cells) + 1)
        counts = np.array([cell_counts[cell] + pseudocount for cell in self.cells])
        self.log_priors: FloatArray = np.log(counts / counts.sum())
        self._cell_tag_matrix, _ = _build_incidence_matrix(
            [_list_cell_tags(training_data, *cell) for cell in self.cells]
        )

        examples = Random(0).sample(
            list(training_data.cells_by_example),
            min(len(training_data.cells_by_example), MAX_EXAMPLE_COUNT),
        )
        features, self._feature_indices = _build_incidence_matrix(
            [list(_iter_affix_features(segment_example(example))) for example in examples]
        )
        targets = [
            self.cell_indices[key.verb_class, cell]
            for key, cell in map(training_data.cells_by_example.__getitem__, examples)
        ]
        self._weights = self._fit_weights(features, targets, l2_penalty)

    def predict_log_probabilities(self, segmentation: StemSegmentation) -> FloatArray:
        """Return the log probability of each of `cells`, given `segmentation`."""
        feature_indices = [
            self._feature_indices[feature]
            for feature in _iter_affix_features(segmentation)
            if feature in self._feature_indices
        ]
        scores: FloatArray = (
            self._cell_tag_matrix @ self._weights[feature_indices].sum(0) + self.log_priors
        )
        return log_softmax(scores)

    def _fit_weights(
        self, features: csr_array, targets: list[int], l2_penalty: float
    ) -> NDArray[np.float32]:
        """Minimize the L2-regularized cross-entropy by conjugate gradients.

        For speed, the softmax covers only the cells in `targets`, and arithmetic is in float32.
        """
        target_cells, labels = np.unique(targets, return_inverse=True)
        tag_matrix = self._cell_tag_matrix[target_cells].toarray()
        log_priors = self.log_priors[target_cells].astype(np.float32)
        target_entries = np.arange(len(labels)), labels
        # Feature frequencies span three orders of magnitude. Optimizing `weights / scale`, with
        # `scale` from the approximate diagonal of the Hessian, takes far fewer iterations.
        cooccurrence_counts = features.T @ tag_matrix[labels]
        scale: NDArray[np.float32] = (
            l2_penalty + CURVATURE_PER_EXAMPLE * cooccurrence_counts
        ) ** -0.5

        def to_weights(parameters: FloatArray) -> NDArray[np.float32]:
            return parameters.reshape(scale.shape).astype(np.float32) * scale

        def compute_loss_and_gradient(parameters: FloatArray) -> tuple[float, FloatArray]:
            weights = to_weights(parameters)
            probabilities = softmax(features @ weights @ tag_matrix.T + log_priors, axis=1)
            likelihoods = np.maximum(probabilities[target_entries], _MIN_PROBABILITY)
            penalty = l2_penalty * np.square(weights).sum(dtype=np.float64) / 2
            loss = penalty - np.log(likelihoods).sum(dtype=np.float64)
            residuals = probabilities
            residuals[target_entries] -= 1
            gradient = features.T @ (residuals @ tag_matrix) + l2_penalty * weights
            return loss, (gradient * scale).ravel()

        # L-BFGS-B is several times slower here: it runs in scipy's BLAS thread pool, which competes
        # with numpy's.
        result = minimize(
            compute_loss_and_gradient,
            np.zeros(scale.size, np.float32),
            method="CG",
            jac=True,
            options={"gtol": GRADIENT_TOLERANCE, "maxiter": MAX_ITERATION_COUNT},
        )
        return to_weights(result.x)


def _iter_affix_features(segmentation: StemSegmentation) -> Iterator[str]:
    """Yield the bias, the lexeme, its stem, and each affix with its character n-grams."""
    yield "bias"
    yield f"lexeme {segmentation.lexeme}"
    yield f"stem {segmentation.lexeme} {segmentation.stem}"
    for side, affix in (
        ("prefix", f"^{segmentation.prefix}$"),
        ("suffix", f"^{segmentation.suffix}$"),
    ):
        ngrams = {
            affix[start : start + length]
            for length in range(1, MAX_AFFIX_NGRAM_LENGTH + 1)
            for start in range(len(affix))
        }
        yield from (f"{side} {ngram}" for ngram in sorted({affix, *ngrams} - {"^", "$"}))


def _list_cell_tags(training_data: TrainingData, verb_class: str, cell: Cell) -> list[str]:
    """Return the tags that the inflection model uses for `cell`, without any lexeme's traits."""
    return list(build_query(Lexeme("", "", ()), training_data.spaces[verb_class], cell).tags)


def _build_incidence_matrix(rows: list[list[str]]) -> tuple[csr_array, dict[str, int]]:
    """Return a binary matrix with one column per distinct string, and each string's column."""
    column_indices: dict[str, int] = {}
    columns = [
        column_indices.setdefault(string, len(column_indices)) for row in rows for string in row
    ]
    row_offsets = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(columns), np.float32), columns, row_offsets)), column_indices
