"""Runs the server and its worker as real processes."""

import subprocess
import sys

from app.jobs import get_worker_status
from app.services.models.predictions import get_active_model
from app.services.queries.summary import compute_corpus_counts
from app.state.snapshot import get_snapshot
from benchmarks.support.processes import ServerProcess, has_exited, kill_processes, wait_until


def is_training(project):
    return any(job.name == "quick" for job in get_worker_status(project).running)


def test_killed_worker_is_restarted_and_finishes_training(project, server):
    assert wait_until(lambda: is_training(project))
    killed_workers = server.list_workers()
    kill_processes(killed_workers)
    assert wait_until(lambda: server.list_workers() not in ([], killed_workers))
    assert wait_until(lambda: (model := get_active_model(project)) and model.forms == 12)


def test_worker_exits_with_killed_server_and_resumes_on_restart(project, data_directory):
    with ServerProcess(data_directory) as server:
        assert wait_until(lambda: is_training(project))
        (worker,) = server.list_workers()
        server.process.kill()
        assert wait_until(lambda: has_exited(worker))
    with ServerProcess(data_directory):
        assert wait_until(lambda: (model := get_active_model(project)) and model.effort == "full")
    assert compute_corpus_counts(get_snapshot(project)).placed == 14


def test_server_does_not_import_torch(project):
    script = """
import sys
from fastapi.testclient import TestClient
import app.cli.server
from app.services.projects import open_store
from app.web.application import create_app
client = TestClient(create_app(open_store(), print), base_url="http://127.0.0.1")
for page in ("", "paradigm", "coverage", "elicit", "suggestions", "settings"):
    client.get(f"/p/toy/{page}").raise_for_status()
print("torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
