"""The state and content of one paradigm cell. Every view and export takes statuses from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from app.coverage.attestation import FormEvidence, FormStatus, Paradigm
from app.coverage.predictions import CellPrediction, StoredPrediction, filter_predictions
from app.grammar.scheme.cells import Cell


class CellState(StrEnum):
    ATTESTED = "attested"
    ELICITED = "elicited"
    ACCEPTED = "accepted"
    PREDICTED = "predicted"
    REJECTED = "rejected"
    """A speaker rejected the cell, or each of its predictions."""
    ELSEWHERE = "elsewhere"
    """The cell has evidence, but only outside the view's filter."""
    UNKNOWN = "unknown"
    """The cell has neither evidence nor a prediction."""
    IMPOSSIBLE = "impossible"
    DOUBTFUL = "doubtful"
    """The cell may not exist. Its tokens are displayed, but it does not count toward coverage."""


@dataclass(frozen=True, slots=True)
class CellForm:
    form: str
    """Empty if a speaker rejected the whole cell."""
    status: FormStatus
    tokens: int = 0
    """The token count in natural texts."""
    probability: float | None = None


class CellContent(NamedTuple):
    """The forms of a cell. It is served as a JSON array, so new fields go last."""

    state: CellState
    known_forms: Sequence[FormEvidence] = ()
    predicted_form: str = ""
    """The best prediction. With known forms, `state` is never `PREDICTED`."""
    probability: float | None = None
    is_suggested: bool = False
    """Whether an unglossed word may fill this cell. It counts only after a user accepts it."""
    rejected_forms: Sequence[str] = ()
    predictions: Sequence[CellPrediction] = ()
    """The best prediction and its runners-up."""

    @property
    def token_count(self) -> int:
        return sum(form.attested for form in self.known_forms)

    @property
    def has_prediction_mismatch(self) -> bool:
        """Whether the cell has known forms and a predicted form that is not among them."""
        return bool(self.known_forms and self.predicted_form) and not self.find_known_status(
            self.predicted_form
        )

    def find_known_status(self, form: str) -> FormStatus | None:
        """Return the status of `form` if it is one of `known_forms`."""
        return next((known.status for known in self.known_forms if known.form == form), None)

    def list_forms(self) -> list[CellForm]:
        """Return the known forms, or else the best prediction, followed by the rejected forms."""
        forms = [CellForm(known.form, known.status, known.attested) for known in self.known_forms]
        if self.state is CellState.PREDICTED:
            forms.append(CellForm(self.predicted_form, FormStatus.PREDICTED, 0, self.probability))
        return forms + [CellForm(form, FormStatus.REJECTED) for form in self.rejected_forms]


def build_cell_content(
    paradigm: Paradigm,
    cell: Cell,
    ranked: Sequence[StoredPrediction] = (),
    filtered_paradigm: Paradigm | None = None,
) -> CellContent:
    """Combine the evidence for `cell` in `paradigm` with its `ranked` predictions.

    `filtered_paradigm` is the part of `paradigm` that a filter selects. Only its forms are
    returned, but a form that the filter hides does not become a prediction.

    >>> paradigm = Paradigm({"tam=PST": [FormEvidence("kin", elicited=1)]})
    >>> ranked = [StoredPrediction("kin", 0.9)]
    >>> build_cell_content(paradigm, "tam=PST", ranked).state
    <CellState.ELICITED: 'elicited'>
    >>> build_cell_content(paradigm, "tam=PST", ranked, Paradigm()).list_forms()
    []
    """
    visible = filtered_paradigm or paradigm
    known_forms, rejected_forms = visible.forms.get(cell, ()), visible.rejected_forms.get(cell, ())
    all_rejected_forms = paradigm.rejected_forms.get(cell, ())
    predictions = filter_predictions(ranked, all_rejected_forms)
    if all_forms := {known.form for known in paradigm.forms.get(cell, ())}:
        hidden_forms = all_forms - {known.form for known in known_forms}
        predictions = [guess for guess in predictions if guess.form not in hidden_forms]
        # If the best prediction is known but withheld, a runner-up would be a false mismatch.
        is_best_withheld = bool(predictions) and predictions[0].form != ranked[0].form
        if not known_forms or (is_best_withheld and ranked[0].form in all_forms):
            predictions = []

    if known_forms:
        state = CellState(min((known.status for known in known_forms), key=list(FormStatus).index))
    elif predictions:
        state = CellState.PREDICTED
    elif rejected_forms:
        state = CellState.REJECTED
    else:
        state = CellState.ELSEWHERE if all_forms or all_rejected_forms else CellState.UNKNOWN
    predicted_form, probability = predictions[0] if predictions else ("", None)
    return CellContent(
        state, known_forms, predicted_form, probability, False, rejected_forms, predictions
    )
