import pytest

from app.suggestions.candidates import CandidateFeatures, CandidateSet, FallbackLabel
from app.suggestions.ranker import RankingExample, compute_label_probabilities, fit_ranker_weights


def test_fitted_probability_matches_label_frequency():
    features_by_label = {
        FallbackLabel.NON_VERB: CandidateFeatures(is_non_verb=1),
        FallbackLabel.NEW_VERB: CandidateFeatures(is_new_verb=1),
    }
    candidates = CandidateSet("pur", features_by_label, "")
    labels = [FallbackLabel.NEW_VERB] * 700 + [FallbackLabel.NON_VERB] * 300
    weights = fit_ranker_weights([RankingExample(candidates, label) for label in labels])
    probabilities = compute_label_probabilities(candidates, weights)
    assert probabilities[FallbackLabel.NEW_VERB] == pytest.approx(0.7, abs=0.01)
