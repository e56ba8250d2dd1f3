"""Runs a project's pending background jobs, and reports their status.

There is no persistent list of pending work. A job is pending whenever the fingerprint of its input
differs from that of its last finished run, so an interrupted job is simply pending again.
"""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import BaseFileLock, Timeout

from app.errors import UserError
from app.progress import ProgressCallback, ignore_progress
from app.project import Project
from app.state.snapshot import Snapshot, get_snapshot
from app.store import jobs, projects
from app.store.jobs import JobRun, JobState

MAX_START_COUNT = 3
"""A job fails after it has killed the worker this many times on one input."""
PROGRESS_INTERVAL_SECONDS = 0.5
SUSPENSION_TIMEOUT_SECONDS = 0.5
"""Longer than `run_next_job` holds the suspension lock."""
ProgressFactory = Callable[[str], ProgressCallback]
"""Takes the label of a job that is starting, and returns the callback for its progress."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class JobSpec:
    """The definition of a background job. `services.job_registry` lists them by priority."""

    name: str
    label: str
    """The text of the status line while the job runs."""
    compute_fingerprint: Callable[[Snapshot], str | None]
    """Returns a fingerprint of the job's whole input, or None if there is nothing to do."""
    run: Callable[[Snapshot, ProgressCallback], None]
    """Saves its own results. It must report progress often: the callback raises to cancel it."""
    has_result: Callable[[Snapshot], bool] = lambda snapshot: True
    """Returns whether the result still exists, for a job whose result another can overwrite."""


@dataclass(frozen=True, slots=True)
class WorkerStatus:
    version: str
    """Changes whenever open pages need to refresh."""
    running: Sequence[JobRun]
    failed: Sequence[JobRun]


class _JobPreemptedError(Exception):
    """The running job's input changed, or a job of higher priority became pending."""


def get_worker_status(project: Project) -> WorkerStatus:
    with project.store.begin_read() as db:
        project_row = projects.get_project_row(db, project.id)
        job_runs = jobs.load_job_runs(db, project.id).values()
    return WorkerStatus(
        f"{project_row.revision}.{project_row.results_revision}",
        [job_run for job_run in job_runs if job_run.state is JobState.RUNNING],
        [job_run for job_run in job_runs if job_run.state is JobState.FAILED],
    )


def retry_failed_jobs(project: Project) -> None:
    """Make the failed jobs of `project` pending again."""
    with project.store.begin_write() as db:
        if jobs.delete_job_runs(db, project.id, JobState.FAILED):
            projects.increment_revision(db, project.id)


def clear_running_jobs(project: Project) -> None:
    """Delete the records of running jobs, so that a clean stop does not count as a crash."""
    with project.store.begin_write() as db:
        jobs.delete_job_runs(db, project.id, JobState.RUNNING)


@contextmanager
def suspend_jobs(project: Project) -> Iterator[None]:
    """Cancel the running job of `project`, in any process, and start none until the exit."""
    with _get_suspension_lock(project), project.store.get_lock(f"work-{project.id}"):
        yield


def run_pending_jobs(
    project: Project, specs: Sequence[JobSpec], create_progress: ProgressFactory
) -> list[JobRun]:
    """Run `specs` until none is pending, and return the failed runs among them."""
    while run_next_job(project, specs, create_progress):
        pass
    names = {spec.name for spec in specs}
    return [job_run for job_run in get_worker_status(project).failed if job_run.name in names]


def run_next_job(
    project: Project,
    specs: Sequence[JobSpec],
    create_progress: ProgressFactory = lambda label: ignore_progress,
) -> bool:
    """Run the first pending job of `specs`. Return False if none is pending."""
    with _get_suspension_lock(project):
        pass  # Wait for `suspend_jobs`, which would otherwise compete for the next lock.
    with project.store.get_lock(f"work-{project.id}"):
        snapshot = get_snapshot(project)
        job_run = _find_pending_job(snapshot, specs)
        if job_run is None:
            clear_running_jobs(project)
            return False
        spec = next(spec for spec in specs if spec.name == job_run.name)
        if job_run.starts > MAX_START_COUNT:
            error = "It stopped again and again, perhaps for lack of memory. Close other programs."
            _save_job_run(project, job_run._replace(state=JobState.FAILED, error=error))
            return True
        _save_job_run(project, job_run)
        try:
            spec.run(
                snapshot,
                _create_progress_callback(snapshot, specs, job_run, create_progress(spec.label)),
            )
        except _JobPreemptedError:
            clear_running_jobs(project)
        except KeyboardInterrupt:
            clear_running_jobs(project)  # Otherwise it counts towards MAX_START_COUNT.
            raise
        except Exception as error:
            logger.exception("%s failed in %s", spec.name, project.name)
            message = str(error) if isinstance(error, UserError) else repr(error)
            _save_job_run(project, job_run._replace(state=JobState.FAILED, error=message))
        else:
            _save_job_run(project, job_run._replace(state=JobState.DONE, progress=1.0))
        return True


def _get_suspension_lock(project: Project) -> BaseFileLock:
    return project.store.get_lock(f"suspend-{project.id}")


def _is_suspended(project: Project) -> bool:
    try:
        with _get_suspension_lock(project).acquire(timeout=SUSPENSION_TIMEOUT_SECONDS):
            return False
    except Timeout:
        return True


def _find_pending_job(snapshot: Snapshot, specs: Sequence[JobSpec]) -> JobRun | None:
    with snapshot.project.store.begin_read() as db:
        runs_by_name = jobs.load_job_runs(db, snapshot.project.id)
    for spec in specs:
        fingerprint, last_run = spec.compute_fingerprint(snapshot), runs_by_name.get(spec.name)
        if fingerprint is None:
            continue
        if (
            last_run is None
            or last_run.stamp != fingerprint
            or (last_run.state is JobState.DONE and not spec.has_result(snapshot))
        ):
            return JobRun(spec.name, spec.label, fingerprint)
        if last_run.state is JobState.RUNNING:
            return JobRun(spec.name, spec.label, fingerprint, starts=last_run.starts + 1)
    return None


def _create_progress_callback(
    initial_snapshot: Snapshot,
    specs: Sequence[JobSpec],
    job_run: JobRun,
    on_progress: ProgressCallback,
) -> ProgressCallback:
    """Return a throttled callback that saves progress, and raises if `job_run` is preempted."""
    project, revision = initial_snapshot.project, initial_snapshot.revision
    last_report_time = time.monotonic()

    def report_progress(fraction: float) -> None:
        nonlocal revision, last_report_time
        if time.monotonic() - last_report_time < PROGRESS_INTERVAL_SECONDS:
            return
        if _is_suspended(project):
            raise _JobPreemptedError
        on_progress(fraction)
        _save_job_run(project, job_run._replace(progress=fraction))
        if project.load_row().revision != revision:
            snapshot = get_snapshot(project)
            revision = snapshot.revision
            next_run = _find_pending_job(snapshot, specs)
            if not (next_run and next_run.name == job_run.name and next_run.stamp == job_run.stamp):
                raise _JobPreemptedError
        last_report_time = time.monotonic()

    return report_progress


def _save_job_run(project: Project, job_run: JobRun) -> None:
    with project.store.begin_write() as db:
        # One job runs at a time, so any other run in the RUNNING state was interrupted.
        jobs.delete_job_runs(db, project.id, JobState.RUNNING)
        jobs.upsert_job(db, project.id, job_run)
