"""The jobs that retrain a project's model: quick training, calibration, then full training."""

from functools import partial

from app.errors import UserError
from app.events.log import append_event, load_event_log
from app.events.settings import ModelChoiceEvent
from app.inflection import registry
from app.inflection.evaluation.calibration import fit_calibration
from app.inflection.interface import TrainingEffort
from app.jobs import JobSpec
from app.progress import ProgressCallback
from app.project import Project
from app.services.models.predictions import (
    ActiveModel,
    activate_model,
    compute_training_fingerprint,
    get_active_model,
    get_model_choice,
)
from app.state.snapshot import Snapshot
from app.store.files import atomic_write


def set_model_choice(project: Project, name: str | None = None, seed: int | None = None) -> None:
    """Set the model `name` and the `seed`. An argument that is None keeps its current value."""
    previous_choice = get_model_choice(load_event_log(project))
    if name is not None and name not in registry.MODEL_DESCRIPTIONS:
        raise UserError(f"Choose one of these models: {', '.join(registry.MODEL_DESCRIPTIONS)}.")
    choice = ModelChoiceEvent(
        name=name or previous_choice.name, seed=previous_choice.seed if seed is None else seed
    )
    if choice != previous_choice:
        append_event(project, choice)


def _run_training_job(
    effort: TrainingEffort, snapshot: Snapshot, progress: ProgressCallback
) -> None:
    project = snapshot.project
    choice = get_model_choice(snapshot.event_log)
    previous_model = get_active_model(snapshot.project)
    compatible_model = (
        previous_model if previous_model and previous_model.name == choice.name else None
    )
    active_model = ActiveModel(
        name=choice.name,
        effort=effort,
        trained_on=compute_training_fingerprint(snapshot) or "",
        forms=len(snapshot.training_examples),
        calibration=compatible_model.calibration if compatible_model else None,
        calibrated_on=compatible_model.calibrated_on if compatible_model else "",
    )
    path = active_model.get_weights_path(project)
    model = registry.train_model(
        snapshot.training_examples,
        model_name=choice.name,
        effort=effort,
        seed=choice.seed,
        progress=progress,
        checkpoint_path=path.with_suffix(".checkpoint.safetensors"),
    )
    with atomic_write(path) as temporary_path:
        model.save_to_file(temporary_path)
    activate_model(snapshot, active_model)
    # Keep the previous model's weights, since another thread may be about to load them.
    retained_paths = {path, previous_model and previous_model.get_weights_path(project)}
    for obsolete_path in set(project.directory.glob("*.safetensors*")) - retained_paths:
        obsolete_path.unlink(missing_ok=True)


def _run_calibration_job(snapshot: Snapshot, progress: ProgressCallback) -> None:
    active_model = get_active_model(snapshot.project)
    choice = get_model_choice(snapshot.event_log)
    if active_model is None or not _is_model_current(snapshot):
        raise UserError("There is no model to check, because its training did not finish.")
    calibration = fit_calibration(
        snapshot.training_examples, model_name=choice.name, seed=choice.seed, progress=progress
    )
    changes = {"calibration": calibration, "calibrated_on": active_model.trained_on}
    activate_model(snapshot, active_model.model_copy(update=changes))


def _is_model_current(snapshot: Snapshot, *, calibrated: bool = False, full: bool = False) -> bool:
    """Return whether the active model was trained on the current data.

    `calibrated` also requires a current calibration, and `full` requires full training effort.
    """
    active_model = get_active_model(snapshot.project)
    return (
        active_model is not None
        and active_model.trained_on == compute_training_fingerprint(snapshot)
        and (active_model.calibrated_on == active_model.trained_on or not calibrated)
        and (active_model.effort is TrainingEffort.FULL or not full)
    )


QUICK_MODEL_JOB = JobSpec(
    "quick",
    "Training a quick model",
    compute_training_fingerprint,
    partial(_run_training_job, TrainingEffort.QUICK),
    _is_model_current,
)
CALIBRATION_JOB = JobSpec(
    "calibration",
    "Testing the model on held-out texts",
    compute_training_fingerprint,
    _run_calibration_job,
    partial(_is_model_current, calibrated=True),
)
FULL_MODEL_JOB = JobSpec(
    "full",
    "Training the full model",
    compute_training_fingerprint,
    partial(_run_training_job, TrainingEffort.FULL),
    partial(_is_model_current, full=True),
)
