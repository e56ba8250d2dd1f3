"""Model coverage of each class's most frequent verb, as a function of corpus size."""

from collections import defaultdict
from dataclasses import replace
from random import Random

import numpy as np
from pydantic import BaseModel

from app.coverage.attestation import Paradigm, ParadigmKey
from app.coverage.forecasting.growth_curves import PossibleCellsGetter
from app.coverage.forecasting.learning_curve_fit import LearningCurvePoint
from app.inflection.evaluation.calibration import (
    ModelCalibration,
    estimate_coverage,
    predict_calibrated,
)
from app.inflection.registry import train_model
from app.progress import ProgressCallback, scale_progress
from app.study.dataset import StudyDataset

CORPUS_FRACTIONS = (0.1, 0.2, 0.4, 0.7, 1.0)
CELL_SAMPLE_SIZE = 300


class LearningCurve(BaseModel, frozen=True):
    lexeme: str
    points: list[LearningCurvePoint]


def compute_learning_curves(
    dataset: StudyDataset,
    get_possible_cells: PossibleCellsGetter,
    calibration: ModelCalibration,
    model_name: str,
    seed: int,
    progress: ProgressCallback,
) -> dict[str, LearningCurve]:
    """Return the learning curve of each class.

    Each point comes from a quick model trained on a prefix of the corpus, one for each of
    `CORPUS_FRACTIONS`. A prefix without verb forms is skipped.
    """
    speech_tokens = dataset.speech_tokens
    most_frequent_keys = [keys[0] for keys in dataset.paradigm_keys_by_class.values()]
    points: dict[ParadigmKey, list[LearningCurvePoint]] = defaultdict(list)
    for step, fraction in enumerate(CORPUS_FRACTIONS):
        unit_count = round(fraction * speech_tokens.corpus.unit_count)
        rows = np.flatnonzero(speech_tokens.cumulative_unit_numbers <= unit_count)
        subset = replace(dataset, speech_tokens=speech_tokens.select_rows(rows))
        if not (examples := [form.example for form in subset.corpus_forms]):
            continue
        step_progress = scale_progress(progress, step, len(CORPUS_FRACTIONS))
        model = train_model(examples, model_name=model_name, seed=seed, progress=step_progress)
        for key in most_frequent_keys:
            cells = get_possible_cells(key)
            paradigm = subset.attested_paradigms.get(key, Paradigm())
            shuffled = Random(seed).sample(cells, len(cells))
            unknown_cells = [cell for cell in shuffled if cell not in paradigm.forms]
            queries = [
                dataset.build_cell_query(key, cell) for cell in unknown_cells[:CELL_SAMPLE_SIZE]
            ]
            predictions = predict_calibrated(model, examples, calibration, queries, top_k=1)
            # The sample represents all the unknown cells, so it is repeated to their count.
            probabilities = np.resize(
                [best.probability for best, *_ in predictions], len(unknown_cells)
            )
            estimate = estimate_coverage(
                len(cells) - len(unknown_cells), probabilities, calibration
            )
            points[key].append(LearningCurvePoint(unit_count, *estimate))
    return {
        key.verb_class: LearningCurve(lexeme=key.lexeme, points=curve)
        for key, curve in points.items()
    }
