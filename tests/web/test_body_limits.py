"""Tests of request body limits. They iterate over the route table, so new routes are covered."""

import re

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from fastapi import params
from fastapi.routing import iter_route_contexts

from app.services.permissions import set_member_role
from app.store.accounts import ProjectRole
from tests.support.resource_limits import run_with_limits
from tests.support.shared_server import SharedServer

FILE_UPLOAD_LIMITS = {
    "texts": (1_000_000_000, "1 GB"),
    "answers": (20_000_000, "20 MB"),
    "recording": (50_000_000_000, "50 GB"),
    "archives": (50_000_000_000, "50 GB"),
}
DEFAULT_LIMIT = (10_000_000, "10 MB")
SEND_ENDLESS_JSON_SCRIPT = """
from fastapi.testclient import TestClient
from app.services.projects import open_store
from tests.support.shared_server import create_workerless_app
from tests.web.test_body_limits import send_chunked_body

client = TestClient(create_workerless_app(open_store()), base_url="http://127.0.0.1")
print(send_chunked_body(client, "POST", "/api/projects", 1_000_000)[0].text)
"""
MULTIPART_HEADERS = {"Content-Type": "multipart/form-data; boundary=B"}
MULTIPART_PREAMBLE = b'--B\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'


def list_write_routes(app):
    """Return the method, URL and route context of each route that accepts a write."""
    routes = [
        (method, re.sub(r"{.*?}", "toy", route.path), route)
        for route in iter_route_contexts(app.routes)
        for method in set(route.methods or ()) - {"GET", "HEAD"}
    ]
    assert len(routes) > 60
    return routes


def send_chunked_body(client, method, url, megabyte_count):
    """Stream a body with no Content-Length. Return the response and the megabytes consumed."""
    consumed_count = 0

    async def iter_chunks():
        nonlocal consumed_count
        yield MULTIPART_PREAMBLE
        for _ in range(megabyte_count):
            consumed_count += 1
            yield b" " * 1_000_000

    async def send_request():
        # TestClient reads a whole body before it calls the application.
        async with httpx2.AsyncClient(
            transport=httpx2.ASGITransport(client.app),
            base_url=client.base_url,
            cookies=client.cookies,
        ) as async_client:
            return await async_client.request(
                method, url, content=iter_chunks(), headers=MULTIPART_HEADERS
            )

    # After any browser test, Playwright's event loop occupies the main thread.
    with start_blocking_portal() as portal:
        return portal.call(send_request), consumed_count


def get_expected_limit(route):
    """Return the limit in bytes that the documentation gives for `route`, and its display form."""
    is_form = route.body_field and isinstance(route.body_field.field_info, params.Form)
    return FILE_UPLOAD_LIMITS.get(is_form and route.path.rpartition("/")[2], DEFAULT_LIMIT)


def test_every_route_has_documented_limit(client):
    routes = [route for *_, route in list_write_routes(client.app)]
    assert [(route.path, route.max_body_size) for route in routes] == [
        (route.path, get_expected_limit(route)[0]) for route in routes
    ]


def test_every_route_refuses_declared_oversized_body_without_effect(client, project):
    initial_row = project.load_row()
    for method, url, route in list_write_routes(client.app):
        limit_bytes, limit_text = get_expected_limit(route)
        response = client.request(method, url, headers={"Content-Length": str(limit_bytes + 1)})
        assert response.status_code == 400, url
        assert f"more than {limit_text} at once" in response.json()["detail"]
    assert project.load_row() == initial_row


def test_every_route_stops_reading_chunked_body_at_default_limit(client, empty_project):
    outcomes = {}
    for method, url, route in list_write_routes(client.app):
        if route.body_field and get_expected_limit(route) == DEFAULT_LIMIT:
            response, consumed_count = send_chunked_body(client, method, url, 50)
            outcomes[method, url] = ("more than 10 MB" in response.text, consumed_count)
    assert len(outcomes) > 50
    assert outcomes == dict.fromkeys(outcomes, (True, 10))


def test_endless_json_body_is_refused_under_resource_limits():
    process = run_with_limits(SEND_ENDLESS_JSON_SCRIPT)
    assert "more than 10 MB at once" in process.stdout, process.stderr


def test_recording_may_exceed_default_limit(client, project):
    files = {"file": ("story.wav", bytes(11_000_000))}
    response = client.put("/api/projects/toy/text/recording?key=story.eaf", files=files)
    assert response.status_code == 204


@pytest.mark.parametrize(("role", "expected_status"), [(None, 404), (ProjectRole.VIEWER, 403)])
def test_upload_is_authorized_before_body_is_read(project, role, expected_status):
    server = SharedServer(project.store)
    server.create_signed_in_client("Ama")
    client = server.create_signed_in_client("Vic")
    if role:
        set_member_role(project, "Ama", ProjectRole.OWNER)
        set_member_role(project, "Vic", role)
    outcomes = {}
    for method, url, route in list_write_routes(server.app):
        if "{project}" in route.path and route.body_field:
            response, consumed_count = send_chunked_body(client, method, url, 1)
            outcomes[method, url] = (response.status_code, consumed_count)
    assert outcomes == dict.fromkeys(outcomes, (expected_status, 0))
    assert ("POST", "/api/projects/toy/texts") in outcomes
