"""Records the time and memory of every command, page and API route on one corpus."""

import csv
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import httpx2
import psutil

from app.formats.tabular.writer import write_csv
from app.jobs import get_worker_status
from app.project import Project
from app.services.models.predictions import get_active_model
from app.services.models.training import set_model_choice
from app.services.projects import find_project, open_store
from app.state.snapshot import get_snapshot
from app.web.application import create_app
from benchmarks.support.measurement import Stopwatch
from benchmarks.support.openapi import build_full_openapi_schema, get_sample_parameters
from benchmarks.support.processes import (
    PARAQUEST_COMMAND,
    ServerProcess,
    build_environment,
    wait_until,
)
from benchmarks.support.write_workload import WriteWorkload

REQUESTS_PER_ROUTE = 20
MEMORY_SAMPLE_INTERVAL_SECONDS = 0.1
SLOW_DOWNLOAD_SECONDS = 1.0
"""A route that is not a page is timed only once if its first request takes this long."""
COMMAND_ARGUMENTS = {
    "--help": "",
    "coverage": "{project} --json",
    "scheme": "{project}",
    "paradigm": "{project} {lexeme} --json",
    "forecast": "{project} --json",
    "elicit": "{project} -n 100 --json --out {directory}/sheet.csv",
    "suggest": "{project} --json",
    "export --format verbs": "{project} --out {directory}/verbs.tsv",
    "export --format xlsx": "{project} --out {directory}/grids.xlsx",
    "export --format unimorph": "{project} --out {directory}/forms.tsv",
    "export --format cldf": "{project} --out {directory}/cldf.zip",
    "export --format archive": "{project} --out {directory}/archive.zip",
    "backup": "--out {directory}/backup.db",
    "import-archive": "{directory}/archive.zip --name again",
    "reference": "again {directory}/forms.tsv",
    "restore": "{directory}/backup.db",
}
"""Argument templates by command, in execution order. `inflect` has its own benchmark."""
TRAINING_COMMAND_ARGUMENTS = {"train": "{project}", "study": "{project} --out {directory}/study"}


@dataclass(slots=True)
class PerformanceProfile:
    word_count: int = 0
    seconds: dict[str, float] = field(default_factory=dict)
    megabytes: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def measure_time(self, name: str) -> Iterator[None]:
        with Stopwatch() as stopwatch:
            yield
        self.seconds[name] = stopwatch.seconds

    @contextmanager
    def measure_peak_memory(self, name: str, process: psutil.Process) -> Iterator[None]:
        """Record the peak total RSS of `process` and its descendants while the block runs."""
        stop_event, rss_samples = Event(), [0]

        def sample_memory() -> None:
            while not stop_event.wait(MEMORY_SAMPLE_INTERVAL_SECONDS):
                with suppress(psutil.Error):
                    processes = (process, *process.children(recursive=True))
                    rss_samples.append(sum(p.memory_info().rss for p in processes))

        Thread(target=sample_memory, daemon=True).start()
        yield
        stop_event.set()
        self.megabytes[f"{name}, MB"] = max(rss_samples) / 1e6


def profile_corpus(corpus_path: Path, *, include_training: bool) -> PerformanceProfile:
    """Import the corpus at `corpus_path` into a temporary project, and profile it.

    `include_training` adds the `train` and `study` commands, which take minutes.
    """
    profile = PerformanceProfile()
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        directory = Path(temporary_directory)
        _profile_command(profile, directory, "import", ["timed", str(corpus_path)])
        project = find_project(open_store(directory), "timed")
        profile.word_count = get_snapshot(project).analysis.counted_corpus.word_count
        sample_parameters = get_sample_parameters(project)
        with profile.measure_time("serve, until ready"):
            server = ServerProcess(directory)
        with server, profile.measure_peak_memory("server and worker", server.process):
            with profile.measure_time("serve, until predictions"):
                with profile.measure_time("serve, until the first page"):
                    server.client.get("/p/timed/").raise_for_status()
                wait_until(lambda: get_active_model(project))
            items = server.client.get("/api/projects/timed/elicit").json()
            server.client.post("/api/projects/timed/sheets", json=items).raise_for_status()
            _profile_read_routes(profile, server.client, project, sample_parameters)
            profile.megabytes["server, MB"] = server.process.memory_info().rss / 1e6
        commands = COMMAND_ARGUMENTS | (TRAINING_COMMAND_ARGUMENTS if include_training else {})
        for name, argument_template in commands.items():
            arguments = [
                argument.format(directory=directory, **sample_parameters)
                for argument in argument_template.split()
            ]
            _profile_command(profile, directory, name, arguments)
        sheet_path = _fill_sheet_answers(directory / "sheet.csv")
        _profile_command(profile, directory, "answer", ["timed", str(sheet_path)])
        with ServerProcess(directory) as server:
            if include_training:
                _profile_read_routes(
                    profile, server.client, project, sample_parameters, path_filter="study"
                )
            _profile_write_routes(profile, server.client, project)
    print(f"Timed {profile.word_count:,} words", flush=True)
    return profile


def time_demo_startup() -> tuple[float, float]:
    """Return the seconds from a first `paraquest demo` to its grid, and to its predictions."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        start_time = time.perf_counter()
        with ServerProcess(Path(directory), (*PARAQUEST_COMMAND, "demo")) as server:
            fetch_grid = partial(server.client.get, "/p/wugish/paradigm")
            fetch_grid().raise_for_status()
            seconds_to_grid = time.perf_counter() - start_time
            while '<td class="predicted' not in fetch_grid().text:
                time.sleep(1)
            return seconds_to_grid, time.perf_counter() - start_time


def _profile_command(
    profile: PerformanceProfile, directory: Path, name: str, arguments: list[str]
) -> None:
    environment = build_environment(directory)
    with profile.measure_time(name):
        process = psutil.Popen(
            [*PARAQUEST_COMMAND, *name.split(), *arguments],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        with profile.measure_peak_memory(name, process):
            _, stderr_output = process.communicate()
    if process.returncode:
        raise RuntimeError(stderr_output.decode())


def _fill_sheet_answers(sheet_path: Path) -> Path:
    rows = list(csv.reader(sheet_path.read_text("utf-8-sig").splitlines()))
    header_index, headers = next(
        (header_index, row) for header_index, row in enumerate(rows) if "answer" in row
    )
    for row in rows[header_index + 1 :]:
        row[headers.index("answer")] = "wug"
    sheet_path.write_bytes(write_csv(rows))
    return sheet_path


def _profile_read_routes(
    profile: PerformanceProfile,
    client: httpx2.Client,
    project: Project,
    sample_parameters: dict[str, object],
    path_filter: str = "",
) -> None:
    """Record each GET route's 95th percentile latency, and each page's cold latency.

    Only paths that contain `path_filter` are requested. Before each route, an idle worker is
    given a model to train.
    """
    openapi = build_full_openapi_schema(create_app(project.store, print))
    for path, methods in openapi["paths"].items():
        if "get" not in methods or path_filter not in path:
            continue
        if not get_worker_status(project).running:
            set_model_choice(project, seed=project.load_row().revision)
            wait_until(lambda: get_worker_status(project).running)
        required_parameters = (
            parameter
            for parameter in methods["get"].get("parameters", ())
            if parameter["in"] == "query" and parameter["required"]
        )
        query = {
            parameter["name"]: str(
                sample_parameters.get(parameter["name"], _get_first_enum_value(parameter["schema"]))
            )
            for parameter in required_parameters
        }
        request = partial(client.get, path.format(**sample_parameters), params=query)
        cold_seconds, response = _time_request(request)
        if response.status_code == httpx2.codes.NOT_FOUND:
            continue
        if response.is_server_error:
            raise RuntimeError(f"{path}: {response.text}")
        is_page = "text/html" in response.headers.get("content-type", "")
        name = _abbreviate_route(path)
        warm_seconds = [
            _time_request(request)[0]
            for _ in range(REQUESTS_PER_ROUTE - 1)
            if is_page or cold_seconds < SLOW_DOWNLOAD_SECONDS
        ]
        durations = sorted([cold_seconds, *warm_seconds])
        p95_seconds = durations[round(0.95 * len(durations)) - 1]
        profile.seconds[f"page {name}" if is_page else name] = p95_seconds
        if is_page:
            profile.seconds[f"cold {name}"] = cold_seconds


def _get_first_enum_value(schema: dict[str, list[str]]) -> str:
    return schema.get("enum", ["verbs"])[0]


def _profile_write_routes(
    profile: PerformanceProfile, client: httpx2.Client, project: Project
) -> None:
    client.get("/p/timed/")
    workload = WriteWorkload(client, project)
    workload.send_all_writes()
    for (method, route), seconds in workload.seconds_by_route.items():
        profile.seconds[f"{method.upper()} {_abbreviate_route(route)}"] = seconds


def _abbreviate_route(route: str) -> str:
    return route.replace("/api/projects/{project}", "/api").replace("/p/{project}", "/p")


def _time_request(request: Callable[[], httpx2.Response]) -> tuple[float, httpx2.Response]:
    with Stopwatch() as stopwatch:
        response = request()
    return stopwatch.seconds, response
