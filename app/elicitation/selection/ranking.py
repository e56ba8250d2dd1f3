"""Greedy selection of the most informative cells to elicit.

The model's uncertainty about a form is attributed to those of its features that few known forms
have. An answer increments the count of each of its features, and so reduces the uncertainty of
every form that shares one.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.elicitation.selection.features import FeatureMatrix, SelectionFeature
from app.inflection.interface import InflectionQuery

FloatVector = NDArray[np.float64]


class SelectionGoal(StrEnum):
    TEACH = "teach"
    """Prefer the answers that most reduce the uncertainty of the model's other predictions."""
    DOCUMENT = "document"
    """Prefer the forms that neither the model nor further recording is likely to supply."""


class RankingCandidate(NamedTuple):
    query: InflectionQuery
    confidence: float | None = None
    """The probability that the model's prediction is correct, or None if there is none."""
    weight: float = 1.0
    """A prior weight. It scales both the score and the benefit of reducing this uncertainty."""


class RankedSelection(NamedTuple):
    candidate_index: int
    """The index into the `candidates` of `rank_candidates`."""
    top_feature: SelectionFeature
    """The candidate's feature with the largest reduction in uncertainty."""
    known_form_count: int
    """The number of known forms that have `top_feature`."""


def rank_candidates(
    candidates: Sequence[RankingCandidate],
    known_queries: Sequence[InflectionQuery],
    limit: int,
    goal: SelectionGoal = SelectionGoal.TEACH,
    pending_queries: Sequence[InflectionQuery] = (),
) -> list[RankedSelection]:
    """Select up to `limit` of `candidates`, best first.

    Each is scored as if `pending_queries` and all earlier selections had been answered.
    """
    if not candidates:
        return []
    features = FeatureMatrix(
        [*(candidate.query for candidate in candidates), *known_queries, *pending_queries]
    )
    feature_weights = features.weights[: len(candidates)]
    incidence = feature_weights.sign()
    existing_incidence = features.weights[len(candidates) :].sign()
    known_counts: FloatVector = existing_incidence[: len(known_queries)].sum(axis=0)
    # Scale each row so that its weighted feature uncertainties sum to the candidate's uncertainty.
    uncertainty_scales = _compute_uncertainties(candidates) / np.asarray(
        feature_weights @ _compute_feature_uncertainty(known_counts)
    )
    row_scales = np.array([candidate.weight for candidate in candidates]) * uncertainty_scales
    feature_importance = row_scales @ feature_weights

    selections: list[RankedSelection] = []
    form_counts: FloatVector = existing_incidence.sum(axis=0)
    for _ in range(min(limit, len(candidates))):
        feature_uncertainty = _compute_feature_uncertainty(form_counts)
        uncertainty_reduction = feature_importance * (
            feature_uncertainty - _compute_feature_uncertainty(form_counts + 1)
        )
        scores = row_scales * (feature_weights @ feature_uncertainty)
        if goal is SelectionGoal.TEACH:
            scores *= incidence @ uncertainty_reduction
        scores[[selection.candidate_index for selection in selections]] = -1
        best_index = int(scores.argmax())
        feature_indices = incidence.indices[
            incidence.indptr[best_index] : incidence.indptr[best_index + 1]
        ]
        top_feature_index = int(feature_indices[uncertainty_reduction[feature_indices].argmax()])
        selections.append(
            RankedSelection(
                best_index, features[top_feature_index], int(known_counts[top_feature_index])
            )
        )
        form_counts[feature_indices] += 1
    return selections


def _compute_feature_uncertainty(form_counts: FloatVector) -> FloatVector:
    return 1 / (form_counts + 1)


def _compute_uncertainties(candidates: Sequence[RankingCandidate]) -> FloatVector:
    """Return 1 - confidence for each candidate, imputing the mean where there is no prediction."""
    confidences = [c.confidence for c in candidates if c.confidence is not None]
    mean_confidence = float(np.mean(confidences)) if confidences else 0.0
    return np.array(
        [1 - (mean_confidence if c.confidence is None else c.confidence) for c in candidates]
    )
