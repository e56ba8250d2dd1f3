"""Features that predict whether a prediction is correct, for quick and full models alike."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import log, log1p
from typing import NamedTuple

from app.inflection.config import (
    CALIBRATION_PRIOR_PRECISION,
    CALIBRATION_PRIOR_WEIGHTS,
    CONFIDENCE_CLIP_PROBABILITY,
    CONFIDENCE_MARGIN_SMOOTHING,
)
from app.inflection.interface import InflectionExample, InflectionQuery, Prediction


class ConfidenceFeatures(NamedTuple):
    """A feature vector, or its weights. The API serves it as an array, so the order is fixed."""

    intercept: float = 0.0
    log_odds: float = 0.0
    """Uncalibrated log odds of the top prediction."""
    log_margin: float = 0.0
    """Log ratio of the top probability to the second."""
    log_lexeme_count: float = 0.0
    log_cell_count: float = 0.0
    is_unseen_cell: float = 0.0
    has_unseen_tag: float = 0.0
    log_unseen_pair_count: float = 0.0
    """Counts the pairs of tags that never co-occur in training."""
    log_length: float = 0.0
    """Length of the top form. A model loses a little probability at each character."""


IDENTITY_WEIGHTS = ConfidenceFeatures(log_odds=1.0)
"""Weights that leave a model's probabilities unchanged."""
PRIOR_WEIGHTS = ConfidenceFeatures(**CALIBRATION_PRIOR_WEIGHTS)
PRIOR_PRECISION = ConfidenceFeatures(**CALIBRATION_PRIOR_PRECISION)


class ConfidenceFeatureExtractor:
    """Computes `ConfidenceFeatures` for a model that was trained on `examples`."""

    def __init__(self, examples: Sequence[InflectionExample]) -> None:
        self._lexeme_counts = Counter(example.query.lexeme for example in examples)
        self._cell_counts = Counter(example.query.cell_tags for example in examples)
        self._seen_tags = {tag for cell in self._cell_counts for tag in cell}
        self._seen_tag_pairs = {
            pair for cell in self._cell_counts for pair in combinations(sorted(cell), 2)
        }

    def extract_features(
        self, query: InflectionQuery, predictions: Sequence[Prediction]
    ) -> ConfidenceFeatures:
        cell = query.cell_tags
        top_probability = min(
            max(predictions[0].probability, CONFIDENCE_CLIP_PROBABILITY),
            1 - CONFIDENCE_CLIP_PROBABILITY,
        )
        unseen_pairs = set(combinations(sorted(cell), 2)) - self._seen_tag_pairs
        second_probability = predictions[1].probability if len(predictions) > 1 else 0.0
        return ConfidenceFeatures(
            intercept=1.0,
            log_odds=log(top_probability / (1 - top_probability)),
            log_margin=-log(second_probability / top_probability + CONFIDENCE_MARGIN_SMOOTHING),
            log_lexeme_count=log1p(self._lexeme_counts[query.lexeme]),
            log_cell_count=log1p(self._cell_counts[cell]),
            is_unseen_cell=float(cell not in self._cell_counts),
            has_unseen_tag=float(not cell <= self._seen_tags),
            log_unseen_pair_count=log1p(len(unseen_pairs)),
            log_length=log(max(len(predictions[0].form), 1)),
        )
