"""A conditional logit model that turns candidate features into probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax
lazy from scipy.optimize import minimize

from app.inflection.logistic_regression import FloatArray
from app.suggestions.candidates import CandidateFeatures, CandidateSet, FallbackLabel
from app.suggestions.training_data import VerbParse

DEFAULT_RANKER_WEIGHTS = CandidateFeatures(
    spelling_score=0.3,
    has_prior_gloss=2.5,
    log_prior_gloss_count=0.5,
    is_non_verb=-1,
    is_new_verb=-3,
    is_other_parse=-2.5,
    affix_score=0.7,
    model_score=0.2,
    lexeme_log_prior=0.3,
    cell_log_prior=-0.2,
    is_new_class=-1.5,
    is_filled_cell=-0.5,
)
"""Used until a project is cross-validated, and as the prior mean of its fitted weights."""
PRIOR_PRECISION = 2.0


class RankingExample(NamedTuple):
    """The candidates of a held-out word, and the label that its gloss gives."""

    candidates: CandidateSet
    gold_label: VerbParse | FallbackLabel


def compute_label_probabilities(
    candidates: CandidateSet, weights: CandidateFeatures
) -> dict[VerbParse | FallbackLabel, float]:
    """Return the probability of each label in `candidates`. The probabilities sum to 1."""
    probabilities = softmax(np.array(list(candidates.features_by_label.values())) @ weights)
    return dict(zip(candidates.features_by_label, probabilities.tolist(), strict=True))


def fit_ranker_weights(examples: Sequence[RankingExample]) -> CandidateFeatures:
    """Return the maximum a posteriori weights, given the gold labels of `examples`."""
    if not examples:
        return DEFAULT_RANKER_WEIGHTS
    features = np.array(
        [row for example in examples for row in example.candidates.features_by_label.values()]
    )
    is_gold = np.array(
        [
            label == example.gold_label
            for example in examples
            for label in example.candidates.features_by_label
        ]
    )
    sizes = [len(example.candidates.features_by_label) for example in examples]
    offsets = np.cumsum([0, *sizes[:-1]])

    def compute_loss_and_gradient(weights: FloatArray) -> tuple[float, FloatArray]:
        scores, prior_deviation = features @ weights, weights - DEFAULT_RANKER_WEIGHTS
        log_probabilities = scores - np.repeat(np.logaddexp.reduceat(scores, offsets), sizes)
        residuals = np.exp(log_probabilities) - is_gold
        gradient = residuals @ features + PRIOR_PRECISION * prior_deviation
        penalty = PRIOR_PRECISION * prior_deviation @ prior_deviation / 2
        return penalty - log_probabilities[is_gold].sum(), gradient

    result = minimize(
        compute_loss_and_gradient, np.array(DEFAULT_RANKER_WEIGHTS), method="L-BFGS-B", jac=True
    )
    return CandidateFeatures(*result.x.tolist())
