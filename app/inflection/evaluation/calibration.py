"""Calibration of a model's probabilities, and the paradigm coverage estimated from them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel
from scipy.special import expit, logit

from app.inflection.config import (
    FULL_DATA_LOG_ODDS_OFFSET,
    MIN_CALIBRATION_EXAMPLE_COUNT,
    PRIOR_TRIAL_COUNT,
    RELIABILITY_BIN_COUNT,
    SHIFT_VARIANCE,
    TRIAL_VARIANCE,
)
from app.inflection.evaluation import cross_validation
from app.inflection.evaluation.confidence_features import (
    IDENTITY_WEIGHTS,
    PRIOR_PRECISION,
    PRIOR_WEIGHTS,
    ConfidenceFeatureExtractor,
    ConfidenceFeatures,
)
from app.inflection.interface import InflectionExample, InflectionModel, InflectionQuery, Prediction
from app.inflection.logistic_regression import fit_logistic_regression
from app.inflection.registry import DEFAULT_MODEL_NAME, train_model
from app.progress import ProgressCallback, ignore_progress, scale_progress

Z_SCORE_90 = 1.645
"""Half-width of a 90% normal interval, in standard deviations."""
_MIN_DENOMINATOR = 1e-9


class AccuracyCount(BaseModel, frozen=True):
    right: int
    total: int

    @property
    def correct_fraction(self) -> float | None:
        return self.right / self.total if self.total else None


class SplitAccuracy(AccuracyCount, frozen=True):
    """Accuracy on held-out forms, by whether their lexeme and their cell occur in training."""

    seen_lexeme: bool
    seen_cell: bool


class ReliabilityBin(AccuracyCount, frozen=True):
    """Accuracy on held-out forms whose calibrated probability is between `low` and `high`."""

    low: float
    high: float
    confidence: float
    """Mean calibrated probability in the bin."""


class ModelCalibration(BaseModel, frozen=True):
    by_text: bool
    """True if whole texts were held out, False if single forms were."""
    accuracy: AccuracyCount
    """Accuracy on held-out pairs of lexeme and cell that do not occur in training."""
    splits: tuple[SplitAccuracy, ...]
    bins: tuple[ReliabilityBin, ...]
    new_verbs: dict[str, AccuracyCount]
    """Accuracy on the forms of held-out lexemes, by verb class."""
    weights: ConfidenceFeatures

    @property
    def calibration_error(self) -> float:
        return compute_calibration_error(self.bins)


class CoverageEstimate(NamedTuple):
    """A fraction of a paradigm, with a 90% interval."""

    fraction: float
    low: float
    high: float


class _HeldOutPrediction(NamedTuple):
    query: InflectionQuery
    features: ConfidenceFeatures
    is_correct: bool


def fit_calibration(
    examples: Sequence[InflectionExample],
    *,
    model_name: str = DEFAULT_MODEL_NAME,
    seed: int = 0,
    progress: ProgressCallback = ignore_progress,
) -> ModelCalibration | None:
    """Fit a calibration by cross-validating quick models. Return None if `examples` are too few."""
    if len(examples) < MIN_CALIBRATION_EXAMPLE_COUNT:
        return None
    text_folds = cross_validation.split_by_text(examples, seed)
    main_folds = text_folds or cross_validation.split_by_form(examples, seed)
    folds = main_folds + cross_validation.split_by_lexeme(examples, seed)
    fold_results = [
        _evaluate_fold(fold, model_name, seed, scale_progress(progress, index, len(folds)))
        for index, fold in enumerate(folds)
    ]
    results = [result for fold in fold_results[: len(main_folds)] for result in fold]
    if not results:
        return None

    features = np.array([result.features for result in results])
    correct = [result.is_correct for result in results]
    weights = fit_logistic_regression(
        features, np.array(correct, float), np.array(PRIOR_WEIGHTS), np.array(PRIOR_PRECISION)
    )
    splits = _count_correct_by(
        results,
        lambda result: (result.features.log_lexeme_count > 0, not result.features.is_unseen_cell),
    )
    unseen_lexeme_results = (result for fold in fold_results[len(main_folds) :] for result in fold)
    return ModelCalibration(
        by_text=text_folds is not None,
        accuracy=AccuracyCount(right=sum(correct), total=len(correct)),
        splits=tuple(
            SplitAccuracy(seen_lexeme=seen_lexeme, seen_cell=seen_cell, **count.model_dump())
            for (seen_lexeme, seen_cell), count in sorted(splits.items())
        ),
        bins=compute_reliability_bins(expit(features @ weights).tolist(), correct),
        new_verbs=_count_correct_by(unseen_lexeme_results, lambda result: result.query.verb_class),
        weights=ConfidenceFeatures(weights[0] + FULL_DATA_LOG_ODDS_OFFSET, *weights[1:]),
    )


def predict_calibrated(
    model: InflectionModel,
    examples: Sequence[InflectionExample],
    calibration: ModelCalibration | None,
    queries: Sequence[InflectionQuery],
    top_k: int = 3,
) -> list[list[Prediction]]:
    """Return the predictions of `model`, trained on `examples`, with calibrated probabilities.

    If `calibration` is None, the prior weights apply. With fewer than
    `MIN_CALIBRATION_EXAMPLE_COUNT` examples, the model's own probabilities do.
    """
    default_weights = (
        PRIOR_WEIGHTS if len(examples) >= MIN_CALIBRATION_EXAMPLE_COUNT else IDENTITY_WEIGHTS
    )
    weights = np.array(calibration.weights if calibration else default_weights)
    extractor = ConfidenceFeatureExtractor(examples)
    return [
        _rescale_predictions(
            predictions, float(expit(weights @ extractor.extract_features(query, predictions)))
        )[:top_k]
        for query, predictions in zip(queries, model.predict(queries, max(top_k, 2)), strict=True)
    ]


def estimate_coverage(
    known_count: int, probabilities: Iterable[float], calibration: ModelCalibration | None
) -> CoverageEstimate:
    """Estimate the fraction of a paradigm that is known or correctly predicted.

    `known_count` cells are known, and `probabilities` has the top probability of each other cell.
    The interval combines sampling error with a shift of the log odds that all cells share.

    >>> round(estimate_coverage(2, [0.9, 0.5], None).fraction, 2)
    0.85
    """
    probability_array = np.fromiter(probabilities, float)
    trial_count = calibration.accuracy.total if calibration else 0
    shift = Z_SCORE_90 * np.sqrt(
        SHIFT_VARIANCE + TRIAL_VARIANCE / (trial_count + PRIOR_TRIAL_COUNT)
    )
    sampling_margin = Z_SCORE_90 * np.sqrt(probability_array @ (1 - probability_array))
    expected = probability_array.sum()
    lower_margin, upper_margin = (
        np.hypot(expit(logit(probability_array) + offset).sum() - expected, sampling_margin)
        for offset in (-shift, shift)
    )
    correct_counts = np.clip(
        [expected, expected - lower_margin, expected + upper_margin], 0, len(probability_array)
    )
    cell_count = max(known_count + len(probability_array), 1)
    return CoverageEstimate(*((known_count + correct_counts) / cell_count).tolist())


def compute_reliability_bins(
    probabilities: Sequence[float], correct: Sequence[bool]
) -> tuple[ReliabilityBin, ...]:
    """Group predictions into equal-width probability bins. Empty bins are omitted."""
    outcomes_by_bin = defaultdict(list)
    for probability, is_correct in zip(probabilities, correct, strict=True):
        bin_index = min(int(probability * RELIABILITY_BIN_COUNT), RELIABILITY_BIN_COUNT - 1)
        outcomes_by_bin[bin_index].append((probability, is_correct))
    return tuple(
        ReliabilityBin(
            low=bin_index / RELIABILITY_BIN_COUNT,
            high=(bin_index + 1) / RELIABILITY_BIN_COUNT,
            confidence=fmean(probability for probability, _ in outcomes),
            right=sum(is_correct for _, is_correct in outcomes),
            total=len(outcomes),
        )
        for bin_index, outcomes in sorted(outcomes_by_bin.items())
    )


def compute_calibration_error(bins: Sequence[ReliabilityBin]) -> float:
    """Return the expected calibration error: the mean gap between confidence and accuracy."""
    total_gap = sum(
        abs(reliability_bin.right - reliability_bin.confidence * reliability_bin.total)
        for reliability_bin in bins
    )
    return total_gap / sum(reliability_bin.total for reliability_bin in bins)


def _evaluate_fold(
    fold: cross_validation.ValidationFold, model_name: str, seed: int, progress: ProgressCallback
) -> list[_HeldOutPrediction]:
    model = train_model(fold.training_examples, model_name=model_name, seed=seed, progress=progress)
    extractor = ConfidenceFeatureExtractor(fold.training_examples)
    queries = list(fold.gold_forms)
    return [
        _HeldOutPrediction(
            query,
            extractor.extract_features(query, predictions),
            predictions[0].form in fold.gold_forms[query],
        )
        for query, predictions in zip(queries, model.predict(queries, top_k=2), strict=True)
    ]


def _count_correct_by[Key](
    results: Iterable[_HeldOutPrediction], key: Callable[[_HeldOutPrediction], Key]
) -> dict[Key, AccuracyCount]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result.is_correct)
    return {
        group: AccuracyCount(right=sum(outcomes), total=len(outcomes))
        for group, outcomes in groups.items()
    }


def _rescale_predictions(
    predictions: Sequence[Prediction], calibrated_probability: float
) -> list[Prediction]:
    """Assign `calibrated_probability` to the top prediction, and scale the others.

    The order is preserved, and the probabilities sum to at most 1.
    """
    first, *others = predictions
    top_probability = max(first.probability, _MIN_DENOMINATOR)
    remaining_probability = max(1 - first.probability, _MIN_DENOMINATOR)
    scale = min(
        calibrated_probability / top_probability,
        (1 - calibrated_probability) / remaining_probability,
    )
    return [
        Prediction(first.form, calibrated_probability),
        *(Prediction(form, probability * scale) for form, probability in others),
    ]
