"""The active inflection model, and the stored predictions for each paradigm.

A corpus has too many (lexeme, cell) pairs to predict them all. The most frequent paradigm of each
class is predicted after training, and any other when it is first requested.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from app.coverage.attestation import ParadigmKey
from app.coverage.predictions import StoredPrediction
from app.errors import UserError
from app.events.log import EventLog
from app.events.settings import ModelChoiceEvent
from app.grammar.scheme.cells import Cell
from app.inflection import registry
from app.inflection.config import MIN_CALIBRATION_EXAMPLE_COUNT
from app.inflection.evaluation.calibration import ModelCalibration, predict_calibrated
from app.inflection.features import build_query
from app.inflection.interface import InflectionModel, InflectionQuery, Prediction, TrainingEffort
from app.project import Project
from app.state.cache import project_cache
from app.state.results import (
    compute_fingerprint,
    compute_versioned_fingerprint,
    load_result,
    save_results,
)
from app.state.snapshot import Snapshot, get_snapshot

ACTIVE_MODEL_KEY = "model"


class ActiveModel(BaseModel, frozen=True):
    """The metadata of the last model whose training completed."""

    name: str
    effort: TrainingEffort
    trained_on: str
    """The value of `compute_training_fingerprint` at training time."""
    forms: int
    calibration: ModelCalibration | None = None
    """Inherited from the previous model until this one's calibration job finishes."""
    calibrated_on: str = ""
    """The `trained_on` of the model that `calibration` was computed for."""

    @property
    def model_fingerprint(self) -> str:
        return compute_fingerprint(self.model_dump_json())

    def get_weights_path(self, project: Project) -> Path:
        """Return the path of the weights file.

        It depends on the application version, since weights and calibration are valid only for the
        network that produced them.
        """
        fingerprint = compute_versioned_fingerprint(self.trained_on)
        return project.directory / f"{fingerprint}-{self.effort}.safetensors"


class PredictionsRecord(BaseModel, frozen=True):
    by_cell: dict[Cell, list[StoredPrediction]]


@dataclass(frozen=True, slots=True)
class ParadigmPredictions:
    by_cell: dict[Cell, list[StoredPrediction]]
    """Each cell's predictions, best first. They may be from an earlier model and lack new cells."""
    is_pending: bool
    """Whether the active model has yet to predict this paradigm."""


@dataclass(frozen=True, slots=True)
class ModelStatus:
    serving: ActiveModel | None
    is_behind: bool
    """Whether the training fingerprint has changed since `serving` was trained."""

    @property
    def missing_calibration_reason(self) -> str:
        """The text shown in place of a probability, or "" if the model is calibrated or absent."""
        if self.serving is None or self.serving.calibration:
            return ""
        if self.serving.calibrated_on or self.serving.forms < MIN_CALIBRATION_EXAMPLE_COUNT:
            return "too little data"
        return "not tested yet"


def get_model_choice(event_log: EventLog) -> ModelChoiceEvent:
    """Return the latest active choice of model and seed, or the defaults."""
    return event_log.get_latest_event(ModelChoiceEvent) or ModelChoiceEvent()


def compute_training_fingerprint(snapshot: Snapshot) -> str | None:
    """Return a fingerprint of all training inputs, or None if there are no training examples."""
    choice = get_model_choice(snapshot.event_log)
    if not snapshot.training_examples:
        return None
    return compute_fingerprint(snapshot.examples_fingerprint, choice.name, choice.seed)


def get_active_model(project: Project) -> ActiveModel | None:
    """Return the active model, or None if there is none or its weights file is missing."""
    stored = load_result(project, ACTIVE_MODEL_KEY, ActiveModel)
    return stored.value if stored and stored.value.get_weights_path(project).exists() else None


def get_model_status(snapshot: Snapshot) -> ModelStatus:
    active_model = get_active_model(snapshot.project)
    if active_model is None:
        return ModelStatus(None, is_behind=False)
    is_stale = active_model.trained_on != compute_training_fingerprint(snapshot)
    return ModelStatus(active_model, is_behind=is_stale)


def load_model(project: Project, active_model: ActiveModel) -> InflectionModel:
    """Load and cache the network of `active_model`.

    This imports torch, so the server process leaves it and its callers to the worker.
    """
    path = active_model.get_weights_path(project)
    try:
        return project_cache.get_or_build(project, "model", path, lambda: registry.load_model(path))
    except UserError:
        path.unlink(missing_ok=True)  # A missing file makes the training job pending again.
        raise


def predict_forms(
    snapshot: Snapshot, active_model: ActiveModel, queries: Sequence[InflectionQuery]
) -> list[list[Prediction]]:
    """Return the top predictions for each of `queries`, calibrated if `active_model` is."""
    return predict_calibrated(
        load_model(snapshot.project, active_model),
        snapshot.training_examples,
        active_model.calibration,
        queries,
    )


def predict_for_storage(
    snapshot: Snapshot, active_model: ActiveModel, queries: Sequence[InflectionQuery]
) -> list[list[StoredPrediction]]:
    """Like `predict_forms`, but each prediction records whether its probability is calibrated."""
    is_calibrated = active_model.calibration is not None
    return [
        [StoredPrediction(*prediction, is_calibrated) for prediction in ranked]
        for ranked in predict_forms(snapshot, active_model, queries)
    ]


def load_predictions(
    snapshot: Snapshot, key: ParadigmKey, active_model: ActiveModel | None
) -> ParadigmPredictions:
    """Return the stored predictions for paradigm `key`, without running the model."""
    if active_model is None:
        return ParadigmPredictions({}, is_pending=False)
    stored = load_result(snapshot.project, _build_result_key(key), PredictionsRecord)
    if stored is None:
        return ParadigmPredictions({}, is_pending=True)
    by_cell = stored.value.by_cell
    is_complete = all(cell in by_cell for cell in snapshot.cell_spaces[key.verb_class].cells)
    return ParadigmPredictions(
        by_cell, is_pending=stored.fingerprint != active_model.model_fingerprint or not is_complete
    )


def predict_pending_paradigms(project: Project, keys: Iterable[ParadigmKey]) -> None:
    """Predict and store those of the paradigms `keys` that the active model has not predicted."""
    snapshot = get_snapshot(project)
    active_model = get_active_model(project)
    for key in keys:
        if (
            active_model
            and key in snapshot.known_paradigms
            and load_predictions(snapshot, key, active_model).is_pending
        ):
            save_results(
                snapshot.analysis.imported_corpus.project,
                active_model.model_fingerprint,
                {_build_result_key(key): _predict_paradigm(snapshot, active_model, key)},
            )


def list_most_frequent_keys(snapshot: Snapshot) -> list[ParadigmKey]:
    """Return the key of the most frequent paradigm of each verb class that has one."""
    return [keys[0] for keys in snapshot.paradigm_keys_by_class.values() if keys]


def activate_model(snapshot: Snapshot, active_model: ActiveModel) -> None:
    """Make `active_model` active, atomically with its predictions of the most frequent paradigms.

    Its weights file must already exist.
    """
    initial_predictions = {
        _build_result_key(key): _predict_paradigm(snapshot, active_model, key)
        for key in list_most_frequent_keys(snapshot)
    }
    save_results(
        snapshot.project,
        active_model.model_fingerprint,
        {ACTIVE_MODEL_KEY: active_model, **initial_predictions},
    )


def _predict_paradigm(
    snapshot: Snapshot, active_model: ActiveModel, key: ParadigmKey
) -> PredictionsRecord:
    lexeme = snapshot.lexemes[key.lexeme]
    space = snapshot.cell_spaces[key.verb_class]
    queries = [build_query(lexeme, space, cell) for cell in space.cells]
    predictions = predict_for_storage(snapshot, active_model, queries)
    return PredictionsRecord(by_cell=dict(zip(space.cells, predictions, strict=True)))


def _build_result_key(key: ParadigmKey) -> str:
    return f"paradigm/{key.verb_class}/{key.lexeme}"
