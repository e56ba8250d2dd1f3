"""The cells that can be elicited next, and the model's predictions for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched

from pydantic import BaseModel

from app.coverage.attestation import ParadigmCell, ParadigmKey
from app.coverage.predictions import StoredPrediction
from app.elicitation.selection.sampling import sample_paradigm_cells
from app.inflection.features import build_query
from app.inflection.interface import InflectionQuery
from app.jobs import JobSpec
from app.progress import ProgressCallback
from app.services.models.predictions import get_active_model, load_predictions, predict_for_storage
from app.state.results import compute_fingerprint, load_current_result, load_result, save_results
from app.state.snapshot import Snapshot

SAMPLE_RESULT_KEY = "elicitation sample"
PREDICTION_BATCH_SIZE = 500
MIN_PREDICTED_FRACTION = 0.5
"""If a larger fraction of a sample has predictions, the cells that have none are omitted."""


@dataclass(frozen=True, slots=True)
class CandidateScope:
    """A filter by lexeme, class or both. With neither, it covers the whole project."""

    lexeme: str = ""
    verb_class: str = ""

    def list_paradigm_keys(self, snapshot: Snapshot) -> list[ParadigmKey]:
        """Return the paradigms in scope. Raises NotFoundError for an unknown lexeme or class."""
        if self.verb_class:
            snapshot.get_cell_space(self.verb_class)
        keys = snapshot.find_paradigm_keys(self.lexeme) if self.lexeme else snapshot.known_paradigms
        return [key for key in keys if self.verb_class in ("", key.verb_class)]

    def list_pending_keys(self, snapshot: Snapshot) -> list[ParadigmKey]:
        """Return the paradigms of `lexeme`, if set, that the active model has yet to predict."""
        active_model = get_active_model(snapshot.project)
        keys = self.list_paradigm_keys(snapshot) if self.lexeme else []
        return [key for key in keys if load_predictions(snapshot, key, active_model).is_pending]


class SamplePredictions(BaseModel, frozen=True):
    """The result stored under `SAMPLE_RESULT_KEY`: the best prediction for each sampled cell."""

    predictions: list[tuple[ParadigmCell, StoredPrediction]]


def sample_candidates(
    snapshot: Snapshot, scope: CandidateScope
) -> dict[ParadigmCell, StoredPrediction | None]:
    """Sample the candidate cells in `scope`, and map each to its stored prediction, if any."""
    keys = scope.list_paradigm_keys(snapshot)
    if scope.lexeme:
        sample = _sample_candidate_cells(snapshot, keys)
        predictions = _load_paradigm_predictions(snapshot, keys)
    else:
        scope_keys = set(keys)
        sample = [(key, cell) for key, cell in _sample_project_cells(snapshot) if key in scope_keys]
        predictions = _load_sample_predictions(snapshot)
    # Cells that entered the sample after it was predicted are deferred until the next model,
    # except for skipped ones.
    if len(predictions.keys() & sample) > MIN_PREDICTED_FRACTION * len(sample):
        sample = [
            cell for cell in sample if cell in predictions or cell in snapshot.entries_by_cell
        ]
    return {paradigm_cell: predictions.get(paradigm_cell) for paradigm_cell in sample}


def find_cell_prediction(
    snapshot: Snapshot, paradigm_cell: ParadigmCell
) -> StoredPrediction | None:
    """Look `paradigm_cell` up in the predictions for its paradigm, then in those for the sample."""
    key, _ = paradigm_cell
    prediction = _load_paradigm_predictions(snapshot, [key]).get(paradigm_cell)
    return prediction or _load_sample_predictions(snapshot).get(paradigm_cell)


def predict_sample(snapshot: Snapshot, progress: ProgressCallback) -> None:
    """Predict and store the project's sample, unless the stored result is current.

    Prediction imports torch.
    """
    active_model = get_active_model(snapshot.project)
    fingerprint = _compute_sample_fingerprint(snapshot)
    if active_model is None or fingerprint is None:
        return
    if load_current_result(snapshot.project, SAMPLE_RESULT_KEY, SamplePredictions, fingerprint):
        return
    sample = _sample_project_cells(snapshot)
    predictions: list[StoredPrediction] = []
    for batch in batched(sample, PREDICTION_BATCH_SIZE, strict=False):
        progress(len(predictions) / len(sample))
        queries = [build_cell_query(snapshot, paradigm_cell) for paradigm_cell in batch]
        predictions += [best for best, *_ in predict_for_storage(snapshot, active_model, queries)]
    result = SamplePredictions(predictions=list(zip(sample, predictions, strict=True)))
    save_results(snapshot.project, fingerprint, {SAMPLE_RESULT_KEY: result})


def build_cell_query(snapshot: Snapshot, paradigm_cell: ParadigmCell) -> InflectionQuery:
    key, cell = paradigm_cell
    return build_query(snapshot.lexemes[key.lexeme], snapshot.cell_spaces[key.verb_class], cell)


def is_candidate_cell(snapshot: Snapshot, paradigm_cell: ParadigmCell) -> bool:
    """Return whether `paradigm_cell` has no known form, and every sheet that has it skipped it."""
    key, cell = paradigm_cell
    return cell not in snapshot.known_paradigms[key].forms and all(
        entry.is_skipped for entry in snapshot.entries_by_cell.get(paradigm_cell, ())
    )


def _list_skipped_cells(snapshot: Snapshot) -> list[ParadigmCell]:
    return list(filter(partial(is_candidate_cell, snapshot), snapshot.entries_by_cell))


def _sample_project_cells(snapshot: Snapshot) -> list[ParadigmCell]:
    return _sample_candidate_cells(snapshot, list(snapshot.known_paradigms))


def _sample_candidate_cells(snapshot: Snapshot, keys: Sequence[ParadigmKey]) -> list[ParadigmCell]:
    cells = {key: snapshot.get_possible_cells(key) for key in keys}
    token_counts = {key: snapshot.known_paradigms[key].token_count for key in keys}
    sample = sample_paradigm_cells(cells, token_counts, partial(is_candidate_cell, snapshot))
    skipped_cells = [
        (key, cell) for key, cell in _list_skipped_cells(snapshot) if cell in cells.get(key, ())
    ]
    return list(dict.fromkeys([*sample, *skipped_cells]))


def _load_paradigm_predictions(
    snapshot: Snapshot, keys: Sequence[ParadigmKey]
) -> Mapping[ParadigmCell, StoredPrediction]:
    active_model = get_active_model(snapshot.project)
    return {
        (key, cell): best
        for key in keys
        for cell, (best, *_) in load_predictions(snapshot, key, active_model).by_cell.items()
    }


def _load_sample_predictions(snapshot: Snapshot) -> Mapping[ParadigmCell, StoredPrediction]:
    stored = load_result(snapshot.project, SAMPLE_RESULT_KEY, SamplePredictions)
    return dict(stored.value.predictions) if stored else {}


def _compute_sample_fingerprint(snapshot: Snapshot) -> str | None:
    active_model = get_active_model(snapshot.project)
    if active_model is None:
        return None
    return compute_fingerprint(
        active_model.model_fingerprint,
        snapshot.analysis.fingerprint,
        *map(str, _list_skipped_cells(snapshot)),
    )


ELICITATION_SAMPLE_JOB = JobSpec(
    "questions", "Weighing what to ask next", _compute_sample_fingerprint, predict_sample
)
