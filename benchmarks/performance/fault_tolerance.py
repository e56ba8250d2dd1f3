"""Kills the server and worker at random, simulates a full disk, and runs 20 concurrent clients.

The project holds a small Wugish corpus, plus any corpora in `data_paths`.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event

import httpx2
import psutil

from app.demo.corpus import generate_wugish_texts
from app.formats.discovery import discover_local_sources
from app.jobs import get_worker_status
from app.project import Project
from app.services.demo import create_demo_project
from app.services.imports.importer import import_files
from app.services.models.predictions import get_model_status
from app.services.models.training import set_model_choice
from app.services.projects import open_store
from app.state.snapshot import get_snapshot
from benchmarks.support.metrics import Metric
from benchmarks.support.processes import ServerProcess, has_exited, kill_processes, wait_until
from benchmarks.support.write_log import WriteLog, passes_integrity_check

CORPUS_SCALE = 0.02
CLIENT_COUNT = 20
PAGE_PATHS = (
    "",
    "texts",
    "verbs",
    "paradigm",
    "concordance",
    "elicit",
    "sheet?sheet=1",
    "activity",
)
WRITE_FRACTION = 0.2
SAMPLE_INTERVAL_SECONDS = 0.5
MAX_IDLE_SAMPLE_COUNT = 6
"""After this many consecutive samples of an idle worker, the load test requests a new model."""

RequestFunction = Callable[[httpx2.Client, Random], httpx2.Response]


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    with TemporaryDirectory() as crash_directory, TemporaryDirectory() as load_directory:
        return [
            *run_fault_injection(
                prepare_project(Path(crash_directory), data_paths), kill_count=100
            ),
            *run_load_test(prepare_project(Path(load_directory), data_paths), duration_seconds=60),
        ]


def prepare_project(directory: Path, data_paths: list[Path]) -> WriteLog:
    project = create_demo_project(open_store(directory), scale=CORPUS_SCALE)
    import_files(project, discover_local_sources(data_paths))
    return WriteLog(
        project, [unit for text in generate_wugish_texts(1, CORPUS_SCALE) for unit in text.units]
    )


def run_fault_injection(write_log: WriteLog, kill_count: int) -> list[Metric]:
    """Kill the server, the worker or both `kill_count` times, then check for lost writes."""
    project, directory, rng = write_log.project, write_log.project.store.directory, Random(0)
    server, integrity_failure_count, orphan_count = ServerProcess(directory), 0, 0
    try:
        for iteration in range(kill_count):
            # The last kill occurs during training, so that only the restart can resume the job.
            is_training = (kill_count - iteration) % 2 == 1
            kill_target = ("server", "worker", "both")[iteration % 3]
            orphan_count += _kill_at_random_time(server, write_log, kill_target, is_training, rng)
            if kill_target != "worker":
                server.stop_processes()
                # An open connection in this process would let SQLite skip crash recovery.
                project.store.close()
                server = ServerProcess(directory)
            integrity_failure_count += not passes_integrity_check(directory)
            phase = "training" if is_training else "writes"
            print(f"{iteration + 1}: killed {kill_target} during {phase}", flush=True)
        has_resumed = wait_until(lambda: _is_model_current(project))
        # Only Linux can set RLIMIT_FSIZE on a running process.
        full_disk_metrics = _simulate_full_disk(server, write_log, rng) if psutil.LINUX else []
    finally:
        server.stop_processes()
    return [
        Metric("kills", kill_count),
        Metric(
            "acknowledged writes",
            len(write_log.acknowledged_uploads | write_log.acknowledged_markers),
            minimum=kill_count,
        ),
        Metric("lost", len(write_log.find_lost_writes()), maximum=0),
        Metric("half-imported texts", len(write_log.find_partial_imports()), maximum=0),
        Metric(
            "failed integrity checks",
            integrity_failure_count + (not passes_integrity_check(directory)),
            maximum=0,
        ),
        Metric("workers that outlived the server", orphan_count, maximum=0),
        Metric("work resumes", has_resumed, minimum=1),
        *full_disk_metrics,
    ]


def run_load_test(write_log: WriteLog, duration_seconds: float) -> list[Metric]:
    """Send concurrent reads and writes for `duration_seconds` while the worker trains.

    The worker defers the jobs of a project that keeps changing, so it trains a second project.
    """
    store = write_log.project.store
    training_project = create_demo_project(store, "trainee", scale=CORPUS_SCALE)

    def send_random_request(client: httpx2.Client, rng: Random) -> httpx2.Response:
        if rng.random() < WRITE_FRACTION:
            return rng.choice(write_log.write_requests)(client, rng)
        project = rng.choice([write_log.project, training_project])
        return client.get(f"/p/{project.name}/{rng.choice(PAGE_PATHS)}")

    server, training_samples = ServerProcess(store.directory), []
    try:
        wait_until(lambda: get_worker_status(training_project).running)
        with _run_concurrent_clients(
            server, [send_random_request] * CLIENT_COUNT, Random(0)
        ) as status_counts:
            for iteration in range(int(duration_seconds / SAMPLE_INTERVAL_SECONDS)):
                time.sleep(SAMPLE_INTERVAL_SECONDS)
                training_samples.append(bool(get_worker_status(training_project).running))
                if not any(training_samples[-MAX_IDLE_SAMPLE_COUNT:]):
                    set_model_choice(training_project, seed=iteration)
    finally:
        server.stop_processes()
    print(f"Answers by status, with 0 for none: {dict(status_counts)}")
    logs = "".join(log.read_text("utf-8") for log in store.directory.glob("*.log*"))
    return [
        Metric("crowd's requests", status_counts.total(), minimum=CLIENT_COUNT),
        Metric(
            "5xx or unanswered",
            sum(count for status, count in status_counts.items() if not 0 < status < 500),
            maximum=0,
        ),
        Metric("database is locked", logs.count("database is locked"), maximum=0),
        Metric(
            "crowd's writes",
            len(write_log.acknowledged_uploads | write_log.acknowledged_markers),
            minimum=1,
        ),
        Metric(
            "of those lost",
            len(write_log.find_lost_writes() | write_log.find_partial_imports()),
            maximum=0,
        ),
        Metric(
            "share of the time training", sum(training_samples) / len(training_samples), minimum=0.5
        ),
    ]


def _kill_at_random_time(
    server: ServerProcess, write_log: WriteLog, kill_target: str, is_training: bool, rng: Random
) -> int:
    """Kill `kill_target` after a random delay, and return the number of orphaned workers."""
    wait_until(server.list_workers)
    if is_training:
        write_log.submit_answer(server.client, rng).raise_for_status()
        previous_jobs = get_worker_status(write_log.project).running
        if not wait_until(
            lambda: get_worker_status(write_log.project).running not in ([], previous_jobs)
        ):
            raise RuntimeError("Timed out waiting for the worker to start training.")
    with _run_concurrent_clients(server, [] if is_training else write_log.write_requests, rng):
        time.sleep(rng.uniform(0.2, 1.5))
        workers = server.list_workers()
        kill_processes([] if kill_target == "worker" else [server.process])
        kill_processes([] if kill_target == "server" else workers)
    return sum(not wait_until(partial(has_exited, worker)) for worker in workers)


def _simulate_full_disk(server: ServerProcess, write_log: WriteLog, rng: Random) -> list[Metric]:
    """Simulate a full disk with RLIMIT_FSIZE during training, then check the recovery."""
    project = write_log.project
    write_log.submit_answer(server.client, rng).raise_for_status()
    wait_until(lambda: get_worker_status(project).running)
    processes = [server.process, *server.list_workers()]
    _, hard_limit = server.process.rlimit(psutil.RLIMIT_FSIZE)
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (1, hard_limit))
    responses = [write(server.client, rng) for write in write_log.write_requests]
    can_read_source = server.client.get(f"/p/{project.name}/paradigm").is_success
    time.sleep(3)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.rlimit(psutil.RLIMIT_FSIZE, (hard_limit, hard_limit))
    # Retry any failed job, as a user would.
    server.client.post(f"/api/projects/{project.name}/activity/retry").raise_for_status()
    has_resumed = wait_until(lambda: _is_model_current(project))
    can_write = all(write(server.client, rng).is_success for write in write_log.write_requests)
    return [
        Metric(
            "full disk is named",
            all("disk is full" in response.text for response in responses),
            minimum=1,
        ),
        Metric("pages open on a full disk", can_read_source, minimum=1),
        Metric("work resumes with room", has_resumed and can_write, minimum=1),
    ]


@contextmanager
def _run_concurrent_clients(
    server: ServerProcess, request_functions: list[RequestFunction], rng: Random
) -> Iterator[Counter[int]]:
    """Call each of `request_functions` repeatedly in its own thread while the block runs.

    The yielded counter of status codes is filled on exit. Code 0 means a transport error.
    """
    stop_event, status_counts = Event(), Counter[int]()

    def repeat_request(request: RequestFunction, client_rng: Random) -> list[int]:
        status_codes = []
        while not stop_event.is_set():
            try:
                status_codes.append(request(server.client, client_rng).status_code)
            except httpx2.TransportError:
                status_codes.append(0)
            stop_event.wait(client_rng.uniform(0, 0.1))
        return status_codes

    with ThreadPoolExecutor(CLIENT_COUNT) as pool:
        futures = [
            pool.submit(repeat_request, request, Random(rng.random()))
            for request in request_functions
        ]
        try:
            yield status_counts
        finally:
            stop_event.set()
    status_counts.update(status for future in futures for status in future.result())


def _is_model_current(project: Project) -> bool:
    status = get_model_status(get_snapshot(project))
    return status.serving is not None and not status.is_behind
