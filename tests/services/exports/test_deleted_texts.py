"""A deleted text is in no archive, export, page or API response but the list of deleted texts."""

import io
import zipfile

import pytest

from app.events.log import load_event_log
from app.events.texts import TextUse
from app.formats.project_archive import OMISSIONS_FILENAME
from app.services.exports.archive_import import import_archive, list_archive_warnings
from app.services.exports.backups import create_backup, restore_project_copy
from app.services.exports.datasets import ExportFormat
from app.services.imports.text_commands import set_text_use
from app.services.models.study import STUDY_KEY
from app.state.results import save_results
from app.state.snapshot import get_snapshot
from benchmarks.support.openapi import build_full_openapi_schema, get_sample_parameters
from tests.support import toy
from tests.support.sample_project import dump_project_state
from tests.support.sample_study import PLAIN_CLASS_STUDY, REPORT, STUDY
from tests.support.withdrawn_text import (
    KEY,
    MARKER,
    TITLE,
    TWO_TEXT_TOOLBOX,
    add_marked_text,
    contains_marker,
)

API = "/api/projects/toy"


@pytest.fixture
def deleted_project(project, client):
    add_marked_text(project, client)
    set_text_use(project, [KEY], TextUse.DELETED)
    return project


def list_revealing_routes(client, project, key):
    """Request every GET route with `key` and each source id, and return those with the marker."""
    parameters = get_sample_parameters(project) | {"key": key, "text": key, "position": 0}
    revealing_routes = []
    for route, methods in build_full_openapi_schema(client.app)["paths"].items():
        if "get" not in methods or "{project}" not in route:
            continue
        names = [parameter["name"] for parameter in methods["get"]["parameters"]]
        query = {name: parameters[name] for name in names if name in parameters}
        variants = [{"id": source_id} for source_id in range(1, 6)] if "id" in names else [{}]
        if route.endswith("/export"):
            variants = [{"format": name} for name in map(str, ExportFormat)]
        queries = [query | variant for variant in variants]
        queries += [{name: value for name, value in query.items() if value != key}]
        for request_query in queries:
            response = client.get(route.format(**parameters), params=request_query)
            assert response.status_code < 500
            is_key_requested = key in request_query.values()
            content = response.content
            if is_key_requested and not content.startswith(b"PK"):
                content = content.replace(key.encode(), b"")  # A response may repeat its query.
            if key.encode() in content or contains_marker(content):
                revealing_routes.append(route)
    return revealing_routes


def test_no_route_reveals_deleted_text(project, client):
    add_marked_text(project, client)
    assert len(set(list_revealing_routes(client, project, KEY))) > 15
    set_text_use(project, [KEY], TextUse.DELETED)
    assert list_revealing_routes(client, project, KEY) == []
    assert TITLE in client.get("/p/toy/texts?deleted=true").text


@pytest.mark.parametrize(("verb", "is_withheld"), [(f"{MARKER}glossc", True), ("go", False)])
def test_study_is_withheld_while_it_names_verb_of_deleted_text(project, client, verb, is_withheld):
    add_marked_text(project, client)
    trajectory = PLAIN_CLASS_STUDY.trajectories[0].model_copy(update={"lexeme": verb})
    result = PLAIN_CLASS_STUDY.model_copy(
        update={"trajectories": (trajectory,), "tested_verbs": ("eat",)}
    )
    report = REPORT.model_copy(update={"study": STUDY.model_copy(update={"classes": (result,)})})
    save_results(project, "", {STUDY_KEY: report})
    set_text_use(project, [KEY], TextUse.DELETED)
    assert list_revealing_routes(client, project, KEY) == []
    assert client.get(f"{API}/study/files.zip").status_code == (404 if is_withheld else 200)
    assert ("study is hidden" in client.get("/p/toy/study").text) == is_withheld
    set_text_use(project, [KEY], TextUse.NATURAL)
    assert verb in client.get(f"{API}/study").text


def test_restored_text_is_whole(project, client):
    add_marked_text(project, client)
    expected_state = dump_project_state(project) | {"history": None}
    client.put(f"{API}/text/use", params={"key": KEY}, json={"use": "deleted"})
    client.get(f"{API}/archive")
    client.put(f"{API}/text/use", params={"key": KEY}, json={"use": "natural"})
    assert dump_project_state(project) | {"history": None} == expected_state
    assert MARKER in client.get(f"{API}/history").text


def test_archive_keeps_other_texts_and_every_event_position(deleted_project, client, store):
    archive = io.BytesIO(client.get(f"{API}/archive").content)
    assert not contains_marker(archive.getvalue())
    assert zipfile.ZipFile(archive).read(OMISSIONS_FILENAME).endswith(b"out 1 deleted text.")
    copy = import_archive(store, "toy.zip", archive)
    assert list_archive_warnings(copy) == ["The archive leaves out 1 deleted text."]
    state, expected_state = dump_project_state(copy), dump_project_state(deleted_project)
    assert state["tokens"] == expected_state["tokens"]
    assert list(get_snapshot(copy).analysis.text_uses) == ["song.eaf", "story.eaf"]
    assert "wabbo" in client.get(f"/p/{copy.name}/text?key=story.eaf").text
    assert [row.made_at for row in load_event_log(copy).rows] == [
        row.made_at for row in load_event_log(deleted_project).rows
    ]


def test_file_with_deleted_and_retained_texts_is_withheld(project, client, store):
    first_key, second_key = toy.upload_files(project, {"both.txt": TWO_TEXT_TOOLBOX}).files[0].texts
    set_text_use(project, [first_key], TextUse.DELETED)
    assert list_revealing_routes(client, project, first_key) == []
    assert "wabo" in client.get(f"{API}/text/elan", params={"key": second_key}).text
    copy = import_archive(store, "toy.zip", io.BytesIO(client.get(f"{API}/archive").content))
    assert second_key in get_snapshot(copy).analysis.text_uses
    assert "lacks the file both.txt" in list_archive_warnings(copy)[1]


def test_copy_from_backup_keeps_deleted_text_restorable(deleted_project):
    copy = restore_project_copy(deleted_project, create_backup(deleted_project.store).name, None)
    assert get_snapshot(copy).analysis.text_uses[KEY] is TextUse.DELETED
