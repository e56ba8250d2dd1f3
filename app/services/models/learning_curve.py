"""Computes and stores a project's learning curves, from which model coverage is forecast."""

from pydantic import BaseModel

from app.jobs import JobSpec
from app.progress import ProgressCallback
from app.services.models.predictions import get_active_model, get_model_choice
from app.state.results import compute_fingerprint, load_current_result, save_results
from app.state.snapshot import Snapshot
from app.study.dataset import StudyDataset
from app.study.learning_curve import LearningCurve, compute_learning_curves

LEARNING_CURVES_KEY = "learning curves"


class LearningCurves(BaseModel, frozen=True):
    classes: dict[str, LearningCurve]


def load_learning_curves(snapshot: Snapshot) -> dict[str, LearningCurve]:
    """Return the curves by verb class, or an empty dict if they are missing or stale."""
    curves = load_current_result(
        snapshot.project, LEARNING_CURVES_KEY, LearningCurves, _compute_curve_fingerprint(snapshot)
    )
    return curves.classes if curves else {}


def _compute_curve_fingerprint(snapshot: Snapshot) -> str | None:
    active_model = get_active_model(snapshot.project)
    choice = get_model_choice(snapshot.event_log)
    if active_model is None or active_model.calibration is None:
        return None
    return compute_fingerprint(snapshot.analysis.fingerprint, choice.name, choice.seed)


def _run_learning_curve_job(snapshot: Snapshot, progress: ProgressCallback) -> None:
    active_model = get_active_model(snapshot.project)
    choice = get_model_choice(snapshot.event_log)
    fingerprint = _compute_curve_fingerprint(snapshot)
    assert active_model and active_model.calibration and fingerprint
    dataset = StudyDataset(snapshot.analysis.natural_tokens, snapshot.cell_spaces, snapshot.lexemes)
    curves = compute_learning_curves(
        dataset,
        snapshot.get_possible_cells,
        active_model.calibration,
        choice.name,
        choice.seed,
        progress,
    )
    save_results(
        snapshot.project, fingerprint, {LEARNING_CURVES_KEY: LearningCurves(classes=curves)}
    )


LEARNING_CURVE_JOB = JobSpec(
    "learning curve",
    "Drawing the model's learning curve",
    _compute_curve_fingerprint,
    _run_learning_curve_job,
)
