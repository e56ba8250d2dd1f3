"""Which of a model's predictions may be shown for a cell, and with which probability."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from app.coverage.attestation import WHOLE_CELL


class StoredPrediction(NamedTuple):
    """A model's raw output. It may rank cells, but only `filter_predictions` makes it showable."""

    form: str
    probability: float
    is_calibrated: bool = False


class CellPrediction(NamedTuple):
    form: str
    probability: float | None
    """None unless it is calibrated."""


def filter_predictions(
    ranked: Sequence[StoredPrediction], rejected_forms: Collection[str]
) -> list[CellPrediction]:
    """Return the `ranked` predictions of one cell, minus `rejected_forms`.

    A calibration does not cover a cell whose best prediction is known to be wrong, so the
    runners-up then have no probability.

    >>> ranked = [StoredPrediction("kina", 0.9, True), StoredPrediction("kino", 0.05, True)]
    >>> filter_predictions(ranked, ["kino"])
    [CellPrediction(form='kina', probability=0.9)]
    >>> filter_predictions(ranked, ["kina"])
    [CellPrediction(form='kino', probability=None)]
    """
    if not ranked or WHOLE_CELL in rejected_forms:
        return []
    is_best_rejected = ranked[0].form in rejected_forms
    return [
        CellPrediction(form, probability if is_calibrated and not is_best_rejected else None)
        for form, probability, is_calibrated in ranked
        if form.strip() and form not in rejected_forms
    ]
