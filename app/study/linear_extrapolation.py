"""The data required for full coverage under linear extrapolation (the paper's Table 1)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from app.study.results import CorpusSize, StudyResult, VerbClassResult

ALL_CLASSES_LABEL = "All"
ROUNDING_STEP = 1000


class DataRequirement(NamedTuple):
    """One row of the table. The field names are the header of table-1.csv.

    Counts are rounded to `ROUNDING_STEP`, and are None if the curve does not increase.
    """

    verb_class: str
    corpus_units: int | None
    corpus_words: int | None
    model_forms: int | None
    model_units: int | None
    model_words: int | None


def extrapolate_full_coverage(units: Sequence[float], coverage: Sequence[float]) -> float | None:
    """Return the unit count at which `coverage` reaches 1, or None if it never increases.

    The curve is extended from its maximum, with the slope fitted to its running maxima.

    >>> round(extrapolate_full_coverage([100, 200, 300, 400], [0.1, 0.2, 0.15, 0.4]))
    1000
    """
    x, y = np.array(units, float), np.array(coverage, float)
    if (y >= 1).any():
        return float(x[y >= 1][0])
    is_new_maximum = y > np.concatenate([[-np.inf], np.maximum.accumulate(y)[:-1]])
    if len(set(x[is_new_maximum])) < 2:
        return None
    # The intercept is not used: the fitted line lies above a curve that has flattened, and can
    # reach 1 before the last point.
    slope = scipy.stats.linregress(x[is_new_maximum], y[is_new_maximum]).slope
    return float(x[-1] + (1 - y.max()) / slope)


def estimate_data_requirements(study: StudyResult) -> list[DataRequirement]:
    """Return a row with the maximum over all classes, followed by one row per class."""
    required_units = {
        class_result.name: _estimate_required_units(class_result, study.size)
        for class_result in study.classes
    }
    corpus_units, model_units = zip(*required_units.values(), strict=True)
    rows = [
        (
            ALL_CLASSES_LABEL,
            (_get_max_requirement(corpus_units), _get_max_requirement(model_units)),
        ),
        *required_units.items(),
    ]
    return [_build_requirement(class_name, *units, study.size) for class_name, units in rows]


def _estimate_required_units(
    class_result: VerbClassResult, size: CorpusSize
) -> tuple[float | None, float | None]:
    """Return the units for full coverage by the corpus alone, and by the model."""
    units_by_verb = []
    for trajectory in class_result.trajectories:
        first_units = list(trajectory.first_units.values())
        cell_counts = [*range(len(first_units) + 1), len(first_units)]
        coverage = [count / len(class_result.cells) for count in cell_counts]
        units_by_verb.append(extrapolate_full_coverage([0, *first_units, size.units], coverage))
    model_units = extrapolate_full_coverage(
        [size.convert_forms_to_units(score.training_forms) for score in class_result.scores],
        [score.coverage for score in class_result.scores],
    )
    return _get_max_requirement(units_by_verb), model_units


def _get_max_requirement(requirements: Iterable[float | None]) -> float | None:
    """Return the maximum of `requirements`, in which None means unbounded."""
    maximum = max(np.inf if units is None else units for units in requirements)
    return maximum if maximum < np.inf else None


def _build_requirement(
    class_name: str, corpus_units: float | None, model_units: float | None, size: CorpusSize
) -> DataRequirement:
    corpus_values = [corpus_units, corpus_units and size.convert_units_to_words(corpus_units)]
    model_values = [
        model_units and size.convert_units_to_forms(model_units),
        model_units,
        model_units and size.convert_units_to_words(model_units),
    ]
    return DataRequirement(class_name, *map(_round_requirement, corpus_values + model_values))


def _round_requirement(value: float | None) -> int | None:
    return None if value is None else max(1, round(value / ROUNDING_STEP)) * ROUNDING_STEP
