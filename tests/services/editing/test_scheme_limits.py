"""An oversized or defective scheme change is refused, by whichever route it comes."""

import json

import pytest

from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.grammar.scheme.models import Scheme
from app.services.editing.scheme_changes import get_scheme_version
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.resource_limits import run_with_limits

SCHEME_URL = "/api/projects/toy/scheme"
POST_REQUESTS = """
import json, os, sys
from pathlib import Path
from fastapi.testclient import TestClient
from app.services.projects import open_store
from tests.support.shared_server import create_workerless_app

store = open_store(Path(os.environ["PARAQUEST_DATA"]))
client = TestClient(create_workerless_app(store), base_url="http://127.0.0.1")
for request in json.loads(Path(sys.argv[1]).read_text()):
    response = client.post(**request)
    print(json.dumps([response.status_code, response.text]))
"""


def list_values(count):
    return [f"T{index}" for index in range(count)]


def build_yaml(value_count):
    return toy.SCHEME_YAML.replace("PST, FUT", ", ".join(list_values(value_count)))


def build_dimension_operation(value_count):
    rows = [{"name": value} for value in list_values(value_count)]
    return {"action": "edit_dimension", "name": "mood", "values": rows, "classes": ["plain"]}


def test_oversized_dimension_is_refused_under_resource_limits(project, tmp_path):
    form_url = "/p/toy/scheme/preview/form/dimension"
    values = list_values(6_000)
    form = {"name": "mood", "value": values, "value_was": [""] * 6_000, "long_name": [""] * 6_000}
    requests = [
        {"url": SCHEME_URL, "json": {"yaml": build_yaml(9_091)}},
        {"url": SCHEME_URL, "json": {"amendment": build_dimension_operation(9_091)}},
        {"url": f"{SCHEME_URL}/preview", "json": {"yaml": build_yaml(9_091)}},
        {"url": form_url, "data": form | {"seen": get_scheme_version(get_snapshot(project))}},
    ]
    expected_scheme = get_snapshot(project).analysis.scheme
    (path := tmp_path / "requests.json").write_text(json.dumps(requests))
    result = run_with_limits(POST_REQUESTS, path)
    assert result.returncode == 0, result.stderr
    responses = list(map(json.loads, result.stdout.splitlines()))
    assert [status for status, _ in responses] == [400] * len(requests), responses
    assert all("values, and the limit is 1,000" in text for _, text in responses)
    assert "line 5" in responses[0][1]
    assert get_snapshot(project).analysis.scheme == expected_scheme


@pytest.mark.parametrize(("value_count", "status_code"), [(1_000, 204), (1_001, 400)])
def test_value_limit_is_exact(project, client, value_count, status_code):
    response = client.post(SCHEME_URL, json={"yaml": build_yaml(value_count)})
    assert response.status_code == status_code


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"dimensions": {name: {"values": "X"} for name in list_values(65)}}, "65 dimensions"),
        ({"classes": {name: {} for name in list_values(201)}}, "201 classes"),
        ({"classes": {"plain": {"joins": [{}] * 1_001}}}, "1,001 entries under joins"),
    ],
)
def test_other_oversized_lists_are_refused(project, client, fields, message):
    assert message in client.post(SCHEME_URL, json={"yaml": json.dumps(fields)}).json()["detail"]


def test_oversized_stored_scheme_can_be_saved_from_its_own_yaml(project, client):
    append_event(
        project,
        SchemeChangeEvent(scheme=Scheme(dimensions={"tam": {"values": list_values(1_500)}})),
    )
    text = client.get(f"{SCHEME_URL}/yaml").text
    assert client.post(SCHEME_URL, json={"yaml": text}).status_code == 204


def test_operation_cannot_add_exclusion_of_every_cell(project, client):
    edit = {"action": "add", "path": ["classes", "plain", "exclude"], "item": {}}
    operation = {"action": "edit_lists", "edits": [edit], "note": "Excluded"}
    response = client.post(SCHEME_URL, json={"amendment": operation})
    assert "would apply to every cell" in response.json()["detail"]
