import os
import shutil

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from app.services.projects import create_project, open_store
from benchmarks.support.corpora import SHARED_DIRECTORY
from benchmarks.support.processes import ServerProcess
from tests.support import toy
from tests.support.shared_server import create_workerless_app

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
expect.set_options(timeout=90_000)


@pytest.fixture(scope="session")
def shared_directory():
    """The directory of real corpora. CI has it, so its absence there is a failure."""
    if not SHARED_DIRECTORY.is_dir():
        skip_or_fail(f"needs the real corpora in {SHARED_DIRECTORY}; or set PARAQUEST_SHARED")
    return SHARED_DIRECTORY


def skip_or_fail(reason):
    """Skip the test with `reason`, or fail it in CI, which installs every prerequisite."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def data_directory(tmp_path, monkeypatch):
    """Isolate every test from the user's real data directory."""
    monkeypatch.setenv("PARAQUEST_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def store(data_directory):
    return open_store(data_directory)


@pytest.fixture
def empty_project(store):
    return create_project(store, "toy")


@pytest.fixture
def project(empty_project):
    """The project "toy", with the texts and scheme of `tests.support.toy`, and no model."""
    toy.populate_project(empty_project)
    return empty_project


@pytest.fixture
def client(store):
    """A client with no worker: predictions are synchronous, and `toy.run_jobs` runs the jobs."""
    return TestClient(create_workerless_app(store), base_url="http://127.0.0.1")


@pytest.fixture
def server(data_directory):
    """`paraquest serve` and its worker, on the same data directory as `store`."""
    with ServerProcess(data_directory) as process:
        yield process


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not shutil.which(path):
            skip_or_fail("needs Chromium: install it, or run `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, server):
    """A browser page on `server`. A script error or a request to another host fails the test."""
    errors = []
    with browser.new_context(
        base_url=server.url, viewport={"width": 1280, "height": 900}
    ) as context:
        context.set_default_timeout(90_000)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on(
            "console",
            lambda message: (
                "Content Security Policy" in message.text and errors.append(message.text)
            ),
        )
        context.on(
            "request", lambda request: server.url in request.url or errors.append(request.url)
        )
        yield context.new_page()
    assert errors == []
