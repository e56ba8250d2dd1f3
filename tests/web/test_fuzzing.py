"""Fuzz every route with Schemathesis. PARAQUEST_FUZZ sets the number of requests per route."""

import os
from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from app.services.projects import set_project_deleted
from benchmarks.support.openapi import build_full_openapi_schema, get_sample_parameters
from tests.support.sample_project import append_all_event_types

REQUESTS_PER_ROUTE = int(os.environ.get("PARAQUEST_FUZZ", 4))


def add_sample_values(node, sample_values):
    """Add `sample_values` as alternatives in the schema `node`, so that fewer requests get 404."""
    if isinstance(node, list):
        node = dict(enumerate(node))
    if not isinstance(node, dict):
        return
    for child in node.values():
        add_sample_values(child, sample_values)
    for name in node.get("properties", {}).keys() & sample_values.keys():
        node["properties"][name] = {
            "anyOf": [{"const": sample_values[name]}, node["properties"][name]]
        }
    if node.get("in") == "query" and node["name"] in sample_values:
        node["schema"] = {"anyOf": [{"const": sample_values[node["name"]]}, node["schema"]]}


def fuzz_operation(operation, project):
    """Send generated requests to `operation`, and return the last one for each status code."""
    requests_by_status = {}
    fixed_parameters = (
        {"path_parameters": {"project": project.name}} if "{project}" in operation.path else {}
    )
    strategies = [
        operation.as_strategy(mode, **fixed_parameters) for mode in schemathesis.GenerationMode
    ]

    @given(st.one_of(strategies))
    @settings(
        max_examples=REQUESTS_PER_ROUTE, phases=[Phase.generate], suppress_health_check=HealthCheck
    )
    def send_request(case):
        response = case.call(base_url="http://127.0.0.1", allow_redirects=False)
        requests_by_status[response.status_code] = f"{operation.label} {case.query} {case.body!r}"
        if project.load_row().deleted_at:
            set_project_deleted(project, False)

    send_request()
    return requests_by_status


def suppress_app_exceptions(app):
    """Wrap `app`, which re-raises after sending a 500 and would otherwise end the fuzzing."""

    async def call_app(scope, receive, send):
        with suppress(Exception):
            await app(scope, receive, send)

    return call_app


@pytest.mark.filterwarnings("ignore:Duplicate Operation ID")
def test_no_generated_request_causes_server_error(project, client):
    append_all_event_types(project)
    openapi_schema = build_full_openapi_schema(client.app)
    add_sample_values(openapi_schema, get_sample_parameters(project))
    schema = schemathesis.openapi.from_dict(openapi_schema)
    schema.app = suppress_app_exceptions(client.app)
    operations = [result.ok() for result in schema.get_all_operations()]
    operations.sort(key=lambda operation: operation.method != "get")
    results = [fuzz_operation(operation, project) for operation in operations]
    assert [
        request
        for requests_by_status in results
        for status, request in requests_by_status.items()
        if status >= 500
    ] == []
    # Half of the requests are invalid on purpose, but the rest must reach the services.
    assert (
        sum(min(requests_by_status) < 400 for requests_by_status in results) > len(operations) / 3
    )
