"""Scoring of a model's predictions, against gold forms or else by calibrated probability."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, logit

from app.inflection.evaluation.calibration import predict_calibrated
from app.inflection.interface import InflectionExample, InflectionModel
from app.study.design import EvaluationItem, StudyDesign

ItemScores = NDArray[np.float64]

_MIN_PROBABILITY = 1e-6
"""Probabilities are clipped this far from 0 and 1, so that their log odds are finite."""


class _PredictionResults(NamedTuple):
    correct: ItemScores
    log_odds: ItemScores
    classes: NDArray[np.str_]

    def fit_class_offset(self, verb_class: str) -> float:
        """Return the log-odds offset at which the expected correct count matches the observed.

        The offset is shrunk toward that of all classes, which matters for a class with few items.
        """
        class_mask = self.classes == verb_class
        pooled_offset = _fit_log_odds_offset(self.correct, self.log_odds, prior=0)
        return _fit_log_odds_offset(
            self.correct[class_mask], self.log_odds[class_mask], prior=pooled_offset
        )


def _fit_log_odds_offset(correct: ItemScores, log_odds: ItemScores, prior: float) -> float:
    """Return the MAP offset under a unit-variance normal prior with mean `prior`."""

    def compute_gradient(offset: float) -> float:
        return float((correct - expit(log_odds + offset)).sum() - (offset - prior))

    return float(brentq(compute_gradient, prior - len(correct) - 1, prior + len(correct) + 1))


def evaluate_model(
    model: InflectionModel, examples: Sequence[InflectionExample], design: StudyDesign
) -> tuple[float, dict[str, ItemScores]]:
    """Return the dev accuracy, and each test item's score from 0 to 1, by class.

    An item whose cell is in `examples` scores 1: the corpus covers it, regardless of the model.
    """

    def predict_items(items: Sequence[EvaluationItem]) -> _PredictionResults:
        queries = [item.query for item in items]
        predictions = [
            best for best, *_ in predict_calibrated(model, examples, None, queries, top_k=1)
        ]
        is_correct = [
            prediction.form in item.gold_forms
            for item, prediction in zip(items, predictions, strict=True)
        ]
        probabilities = [prediction.probability for prediction in predictions]
        return _PredictionResults(
            correct=np.array(is_correct, float),
            log_odds=logit(np.clip(probabilities, _MIN_PROBABILITY, 1 - _MIN_PROBABILITY)),
            classes=np.array([item.verb_class for item in items], str),
        )

    dev_results = predict_items(design.dev_items)
    calibration_results = predict_items(design.calibration_items)
    training_cells = {(example.query.lexeme, example.query.cell_tags) for example in examples}
    scores = {}
    for class_name, test_set in design.test_sets.items():
        correct, log_odds, _ = predict_items(test_set.items)
        if not test_set.has_gold_forms:
            # A sole verb occurs in training, so it is comparable to the dev set's verbs.
            reference_results = dev_results if test_set.is_sole_verb else calibration_results
            correct = expit(log_odds + reference_results.fit_class_offset(class_name))
        is_in_training = [
            (item.query.lexeme, item.query.cell_tags) in training_cells for item in test_set.items
        ]
        scores[class_name] = np.where(is_in_training, 1.0, correct)
    return float(dev_results.correct.mean()), scores
