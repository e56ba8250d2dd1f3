"""The worker process and the tasks of its two queues.

Jobs and paradigm predictions have separate queues, so that neither blocks the other. The queues
need not be durable: after a restart, comparing fingerprints finds every pending job.
"""

import logging
import multiprocessing
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from huey import SqliteHuey

from app.coverage.attestation import ParadigmKey
from app.errors import DiskError
from app.jobs import run_next_job
from app.project import Project
from app.services.job_registry import ALL_JOBS
from app.services.logs import configure_file_logging
from app.services.models.predictions import predict_pending_paradigms
from app.services.projects import QUEUE_FILE_NAME, Store, find_project, list_projects, open_store

DEBOUNCE_SECONDS = 0.7
"""How long a revision must be unchanged before jobs start, so that ten uploads retrain once."""
LIVENESS_POLL_SECONDS = 1.0

logger = logging.getLogger(__name__)


class TaskQueues:
    """The job queue and the prediction queue, shared by server and worker through SQLite."""

    def __init__(self, store: Store) -> None:
        self._store = store
        queue_path = str(store.directory / QUEUE_FILE_NAME)
        self._job_queue = SqliteHuey("jobs", filename=queue_path, results=False, timeout=60)
        self._prediction_queue = SqliteHuey(
            "predictions", filename=queue_path, results=False, timeout=60
        )
        # A job's own exception is recorded and waits for the user. These retries are for a full
        # disk.
        retrying_task = self._job_queue.task(name="run_job", retries=120, retry_delay=5)
        self._enqueue_job = retrying_task(self._run_next_job)
        self._enqueue_prediction = self._prediction_queue.task(name="predict")(
            self._predict_paradigm
        )

    @classmethod
    def create_empty(cls, store: Store) -> Self:
        """Delete the queue file and create new queues. It may be corrupt: huey skips fsync."""
        for file in store.directory.glob(f"{QUEUE_FILE_NAME}*"):
            # On Windows, the previous worker may still have the file open.
            with suppress(PermissionError):
                file.unlink(missing_ok=True)
        try:
            return cls(store)
        except sqlite3.OperationalError as error:
            raise DiskError from error

    def request_paradigm(self, project: Project, key: ParadigmKey) -> None:
        # On a full disk, the page can still show the attested forms.
        with suppress(sqlite3.OperationalError):
            # The newest request is for the page that the user is viewing.
            self._enqueue_prediction(project.name, key, priority=time.time())

    def request_jobs(self, project: Project, revision: int) -> None:
        self._enqueue_job(project.name, revision)

    def start_consumers(self) -> None:
        # With two job threads, one project's long job does not block another's first model.
        for queue, thread_count in ((self._job_queue, 2), (self._prediction_queue, 1)):
            queue.create_consumer(
                workers=thread_count, periodic=False, initial_delay=0.05, max_delay=0.1
            ).start()

    def _run_next_job(self, project_name: str, revision: int) -> None:
        """Run one job and enqueue the project again, so that projects are served round-robin."""
        for project in list_projects(self._store):
            is_current = project.name == project_name and project.load_row().revision == revision
            if is_current and run_next_job(project, ALL_JOBS):
                self.request_jobs(project, revision)

    def _predict_paradigm(self, project_name: str, key: ParadigmKey) -> None:
        predict_pending_paradigms(find_project(self._store, project_name), [key])


@contextmanager
def supervise_worker(directory: Path) -> Iterator[None]:
    """Run a worker process for the duration of the context, restarting it if it exits."""
    stop_event = threading.Event()

    def restart_until_stopped() -> None:
        while not stop_event.is_set():
            process = multiprocessing.get_context("spawn").Process(
                target=_run_worker, args=(directory,)
            )
            process.start()
            while process.is_alive() and not stop_event.wait(LIVENESS_POLL_SECONDS):
                pass
            process.kill()
            process.join()

    supervisor = threading.Thread(target=restart_until_stopped, name="worker supervisor")
    supervisor.start()
    try:
        yield
    finally:
        stop_event.set()
        supervisor.join()


def _run_worker(directory: Path) -> None:
    """Enqueue the jobs of changed projects until the parent process exits."""
    server = multiprocessing.parent_process()
    assert server is not None
    if hasattr(os, "nice"):
        os.nice(5)  # The server's requests take priority over training.
    store = open_store(directory)
    configure_file_logging(store, "worker")
    queues = TaskQueues(store)
    queues.start_consumers()
    # Ctrl-C signals both processes, and the server terminates this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    previous_revisions: set[tuple[Project, int]] = set()
    enqueued_revisions: set[tuple[Project, int]] = set()
    try:
        while server.is_alive():
            # A revision is enqueued once, after two consecutive polls have returned it.
            current_revisions = {
                (project, project.load_row().revision) for project in list_projects(store)
            }
            stable_revisions = current_revisions & previous_revisions
            for project, revision in stable_revisions - enqueued_revisions:
                queues.request_jobs(project, revision)
            previous_revisions, enqueued_revisions = current_revisions, stable_revisions
            server.join(DEBOUNCE_SECONDS)
    except Exception:
        logger.exception("The worker stopped, and will be started again")
    finally:
        os._exit(0)  # Training threads cannot be joined promptly, and have no unsaved state.
