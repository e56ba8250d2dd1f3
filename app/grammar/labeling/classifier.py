"""The classifier of labels: a log-linear model, applied to all labels at once.

Each label's class depends on its neighbors' classes, so the beliefs are updated in rounds (mean
field inference). `benchmarks/tuning/label_weights.py` fits `label_weights.tsv`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.grammar.labeling.features import Array, FeatureExtractor
from app.grammar.labeling.priors import LabelClass, LabelPrior

WEIGHTS_PATH = Path(__file__).with_name("label_weights.tsv")
ROUND_COUNT = 4
DAMPING = 0.3
"""The share of its previous belief that a label keeps, so that two labels cannot oscillate."""
INITIAL_SMOOTHING = 0.02

Weights = Mapping[str, Array]
"""The weight of each feature for each `LabelClass`."""


@cache
def load_weights() -> Weights:
    _, *rows = (line.split("\t") for line in WEIGHTS_PATH.read_text("utf-8").splitlines())
    return {name: np.array(values, dtype=float) for name, *values in rows}


def build_class_mask(priors: Sequence[LabelPrior]) -> NDArray[np.bool_]:
    return np.array([[item in prior.allowed_classes for item in LabelClass] for prior in priors])


def compute_contributions(features: Mapping[str, Array], weights: Weights) -> dict[str, Array]:
    """Return what each feature adds to the score of each label and class."""
    return {
        name: values.reshape(len(values), -1) * weights[name] for name, values in features.items()
    }


def infer_beliefs(
    extractor: FeatureExtractor, class_mask: NDArray[np.bool_], weights: Weights
) -> tuple[Array, dict[str, Array]]:
    """Return the probability of each class for each label, and the features that gave them."""
    beliefs = _normalize_rows((extractor.prior_probabilities + INITIAL_SMOOTHING) * class_mask)
    for _ in range(ROUND_COUNT):
        features = extractor.extract_features(beliefs)
        scores = np.sum(list(compute_contributions(features, weights).values()), axis=0)
        probabilities = _normalize_rows(np.exp(scores - scores.max(axis=1)[:, None]) * class_mask)
        beliefs = DAMPING * beliefs + (1 - DAMPING) * probabilities
    return probabilities, features


def _normalize_rows(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=1)[:, None])
