"""Audits every page with empty and populated data, in both themes and at two viewport widths.

The accessibility checks need axe-core, which `.ci/run` installs in the virtual environment.
"""

import socket
import sys
import threading
from pathlib import Path
from urllib.parse import urlencode

import pytest
import uvicorn

from app.services.auth.accounts import create_setup_link
from app.services.elicitation.candidates import ELICITATION_SAMPLE_JOB
from app.services.exports.backups import create_backup
from app.services.models import study
from app.services.models.training import QUICK_MODEL_JOB
from app.services.projects import create_project
from app.services.suggestions.jobs import SUGGESTION_JOB
from app.state.results import save_results
from benchmarks.support.openapi import build_full_openapi_schema, get_sample_parameters
from tests.conftest import skip_or_fail
from tests.support import sample_study, toy
from tests.support.sample_project import append_all_event_types
from tests.support.shared_server import PASSWORD, SharedServer

AXE_PATH = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
LIST_AXE_VIOLATIONS_SCRIPT = """async (options) =>
  (await axe.run({ ...options, resultTypes: ["violations"] }))
  .violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`)"""
AXE_OPTIONS_BY_THEME = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
"""A theme changes only colors, so the dark theme runs only the color rules."""
OPEN_DETAILS_SCRIPT = """() => document.querySelectorAll("details").forEach((details) => {
  details.name = "";
  details.open = true;
})"""
CHARTS_RENDERED_SCRIPT = '() => !document.querySelector("[data-chart]:not(.js-plotly-plot)")'
FITS_VIEWPORT_SCRIPT = "() => document.documentElement.scrollWidth <= innerWidth"
WIDE_VIEWPORT, NARROW_VIEWPORT = {"width": 1280, "height": 900}, {"width": 390, "height": 800}
LONG_BIDI_TEXT = "ŋ̩̃́ǟ̰" + "kintaraptakinolongo" * 3 + "كَتَبْ"


class PageAuditor:
    """Collects script errors, external requests, overflow and accessibility violations."""

    def __init__(self, context, base_url):
        self.page = context.new_page()
        self.base_url = base_url
        self.violations = []
        context.on("weberror", lambda error: self.record_violations(error.error))
        context.on("console", self.check_console_message)
        context.on("request", self.check_request)
        if AXE_PATH.exists():
            context.add_init_script(path=AXE_PATH)

    def record_violations(self, *violations):
        self.violations += [f"{self.page.url}: {violation}" for violation in violations]

    def check_request(self, request):
        if not request.url.startswith(f"{self.base_url}/"):
            self.record_violations(request.url)

    def check_console_message(self, message):
        # Chromium logs an error page's own HTTP status as a console error.
        is_own_status = message.location["url"] == self.page.url and "status of" in message.text
        if message.type == "error" and not is_own_status:
            self.record_violations(message.text)

    def audit_url(self, url):
        page = self.page
        page.set_viewport_size(NARROW_VIEWPORT)
        page.goto(url)
        page.evaluate(OPEN_DETAILS_SCRIPT)
        while not page.evaluate(CHARTS_RENDERED_SCRIPT) and not self.violations:
            page.wait_for_timeout(50)
        if not page.evaluate(FITS_VIEWPORT_SCRIPT):
            self.record_violations("horizontal overflow in the narrow viewport")
        page.set_viewport_size(WIDE_VIEWPORT)
        for theme, axe_options in AXE_OPTIONS_BY_THEME.items():
            page.emulate_media(color_scheme=theme)
            axe_violations = (
                page.evaluate(LIST_AXE_VIOLATIONS_SCRIPT, axe_options) if AXE_PATH.exists() else []
            )
            self.record_violations(*(f"{violation}, in {theme}" for violation in axe_violations))

    def probe_url(self, url):
        """Return the status code of `url`, and whether it is a page, not a fragment or download."""
        response = self.page.request.get(url, headers={"Accept": "text/html"})
        is_document = response.body().lower().startswith(b"<!doctype html")
        return response.status, is_document and "content-disposition" not in response.headers


@pytest.fixture
def populated_project(project, monkeypatch):
    """The toy project with data on every page, including a long bidirectional form."""
    monkeypatch.setitem(toy.STEMS, "go", LONG_BIDI_TEXT)
    toy.upload_files(
        project, {"more.eaf": toy.build_eaf(["go 1SG FUT", "go 2SG PST", "go 1SG IMP"])}
    )
    toy.upload_files(project, {f"{LONG_BIDI_TEXT}.txt": f"Yotepmu {LONG_BIDI_TEXT}.\n".encode()})
    append_all_event_types(project, LONG_BIDI_TEXT)
    toy.run_jobs(project, [QUICK_MODEL_JOB, SUGGESTION_JOB, ELICITATION_SAMPLE_JOB])
    save_results(project, "sample", {study.STUDY_KEY: sample_study.REPORT})
    create_backup(project.store)
    return project


@pytest.fixture
def app(store):
    return SharedServer(store).app


@pytest.fixture
def auditor(browser, app):
    """An auditor of the shared-mode app, which has every page and no worker to change them."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server_thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        server_thread.start()
        with browser.new_context(base_url=url) as context:
            context.set_default_timeout(90_000)
            yield PageAuditor(context, url)
        server.should_exit = True
        server_thread.join()


def iter_page_urls(app, sample_parameters):
    """Yield a URL for each GET route outside the API, with its required query parameters."""
    for path, methods in build_full_openapi_schema(app)["paths"].items():
        if "get" in methods and not path.startswith("/api/"):
            parameters = methods["get"].get("parameters", [])
            required_names = [
                parameter["name"]
                for parameter in parameters
                if parameter["in"] == "query" and parameter["required"]
            ]
            query = {name: sample_parameters[name] for name in required_names}
            yield f"{path.format(**sample_parameters)}?{urlencode(query)}"


def list_variant_urls(sample_parameters):
    """Return the URLs of pages whose layout depends on optional query parameters."""
    variants = [
        ("paradigm", {"lexeme": sample_parameters["lexeme"], "cell": sample_parameters["cell"]}),
        ("paradigm", {"lexeme": sample_parameters["lexeme"], "style": "heat"}),
        ("scheme/class", {"name": sample_parameters["verb_class"]}),
        ("scheme/dimension", {"name": sample_parameters["dimension"]}),
    ]
    return [
        f"/p/{sample_parameters['project']}/{path}?{urlencode(query)}" for path, query in variants
    ]


@pytest.mark.filterwarnings("ignore:Duplicate Operation ID")
def test_pages_have_no_errors_external_requests_or_accessibility_violations(
    populated_project, store, app, auditor
):
    create_project(store, "empty")
    sample_parameters = get_sample_parameters(populated_project) | {
        "reason": "The scheme does not know the label IMP."
    }
    setup_link = create_setup_link(store)
    auditor.audit_url(setup_link)
    account = {
        "key": setup_link.partition("key=")[2],
        "name": LONG_BIDI_TEXT[-50:],
        "password": PASSWORD,
    }
    auditor.page.request.post("/join", form=account)

    populated_urls = [
        *iter_page_urls(app, sample_parameters),
        *list_variant_urls(sample_parameters),
        "/no-such-page",
    ]
    empty_urls = [
        url
        for url in iter_page_urls(app, sample_parameters | {"project": "empty"})
        if url not in populated_urls
    ]
    probe_results = {url: auditor.probe_url(url) for url in populated_urls + empty_urls}
    failed_urls = [url for url in populated_urls if probe_results[url][0] != 200]
    assert failed_urls == ["/join?", "/no-such-page"]
    assert {probe_results[url][0] for url in empty_urls} <= {200, 404}

    page_urls = [
        url for url, (status, is_page) in probe_results.items() if is_page and status == 200
    ]
    assert len(page_urls) > 40
    for url in [*page_urls, "/no-such-page"]:
        auditor.audit_url(url)
    assert not auditor.violations, "\n".join(auditor.violations)
    if not AXE_PATH.exists():
        skip_or_fail("the accessibility checks need axe-core: install it as .ci/run does")
