import pytest

from app import jobs
from app.errors import UserError
from app.events.texts import TextUse
from app.jobs import JobSpec, get_worker_status, retry_failed_jobs, run_next_job
from app.services.imports.text_commands import move_text, set_text_use
from app.services.models.predictions import get_active_model, get_model_status, load_model
from app.services.models.training import CALIBRATION_JOB, FULL_MODEL_JOB, QUICK_MODEL_JOB
from app.services.projects import find_project, open_store
from app.services.queries.summary import compute_class_coverage
from app.state.snapshot import get_snapshot
from tests.support import toy

TRAINING_JOBS = (QUICK_MODEL_JOB, CALIBRATION_JOB, FULL_MODEL_JOB)


def build_job_spec(run_job):
    return JobSpec(
        "count",
        "Counting",
        lambda snapshot: str(snapshot.analysis.counted_corpus.unit_count),
        run_job,
    )


def test_training_jobs_run_once_in_priority_order(project):
    assert toy.run_jobs(project, TRAINING_JOBS) == [spec.label for spec in TRAINING_JOBS]
    assert get_active_model(project).effort == "full"
    move_text(project, "song.eaf", 1)
    assert toy.run_jobs(project, TRAINING_JOBS) == []


def test_stale_model_stays_active_until_retrained(project):
    toy.run_jobs(project, [QUICK_MODEL_JOB])
    toy.upload_files(project, {"new.eaf": toy.build_eaf(["run 3SG PST"])})
    status = get_model_status(get_snapshot(project))
    assert (status.serving.forms, status.is_behind) == (12, True)
    toy.run_jobs(project, [QUICK_MODEL_JOB])
    status = get_model_status(get_snapshot(project))
    assert (status.serving.forms, status.is_behind) == (13, False)


def test_missing_weights_file_triggers_retraining(project):
    toy.run_jobs(project, [QUICK_MODEL_JOB])
    get_active_model(project).get_weights_path(project).unlink()
    assert toy.run_jobs(project, [QUICK_MODEL_JOB]) == [QUICK_MODEL_JOB.label]


def test_corrupt_weights_file_triggers_retraining(project):
    toy.run_jobs(project, [QUICK_MODEL_JOB])
    get_active_model(project).get_weights_path(project).write_bytes(b"half a model")
    restarted = find_project(open_store(), project.name)
    with pytest.raises(UserError, match="damaged"):
        load_model(restarted, get_active_model(restarted))
    assert toy.run_jobs(restarted, [QUICK_MODEL_JOB]) == [QUICK_MODEL_JOB.label]


def test_model_coverage_is_none_with_insufficient_data(project):
    toy.run_jobs(project, [QUICK_MODEL_JOB, CALIBRATION_JOB])
    (plain,) = compute_class_coverage(get_snapshot(project))
    assert (plain.corpus_coverage, plain.model_coverage) == (0.5, None)


def test_job_restarts_when_its_input_changes(project, monkeypatch):
    monkeypatch.setattr(jobs, "PROGRESS_INTERVAL_SECONDS", 0)
    unit_counts = []

    def run_job(snapshot, progress):
        set_text_use(project, ["song.eaf"], TextUse.LEFT_OUT)
        progress(0.5)
        unit_counts.append(snapshot.analysis.counted_corpus.unit_count)

    assert len(toy.run_jobs(project, [build_job_spec(run_job)])) == 2
    assert unit_counts == [8]


def test_failed_job_records_error_and_waits_for_retry(project):
    failing_specs = [build_job_spec(lambda snapshot, progress: 1 / 0)]
    assert len(toy.run_jobs(project, failing_specs)) == 1
    assert "division by zero" in get_worker_status(project).failed[0].error
    retry_failed_jobs(project)
    assert len(toy.run_jobs(project, failing_specs)) == 1


def test_keyboard_interrupts_do_not_fail_job(project):
    def raise_interrupt(snapshot, progress):
        raise KeyboardInterrupt

    for _ in range(4):
        with pytest.raises(KeyboardInterrupt):
            run_next_job(project, [build_job_spec(raise_interrupt)])
    assert (get_worker_status(project).running, get_worker_status(project).failed) == ([], [])


def test_job_fails_after_max_start_count(project):
    def exit_process(snapshot, progress):
        raise SystemExit

    for _ in range(3):
        with pytest.raises(SystemExit):
            run_next_job(project, [build_job_spec(exit_process)])
    assert toy.run_jobs(project, [build_job_spec(exit_process)]) == []
    assert "again and again" in get_worker_status(project).failed[0].error
