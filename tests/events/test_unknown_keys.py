"""An unknown key in a stored event is an error, because ignoring it would drop stored data."""

import io
import json
import shutil
import zipfile
from dataclasses import dataclass

import pytest
from pydantic import BaseModel

from app.errors import UserError
from app.events.log import load_event_log, parse_event
from app.events.registry import EVENT_TYPES_BY_KIND
from app.services.exports.archive_import import import_archive
from app.services.projects import list_projects, open_store
from app.store import events
from tests.support.storage_fixtures import FORMAT_FIXTURES_DIRECTORY

FIXTURE = FORMAT_FIXTURES_DIRECTORY / "0001-0.4.0"


def iter_model_paths(value, path=()):
    """Yield the JSON path of each pydantic model in `value`, itself included."""
    if isinstance(value, BaseModel):
        yield path
        children = [(name, getattr(value, name)) for name in type(value).model_fields]
    elif isinstance(value, dict):
        children = value.items()
    else:
        children = enumerate(value) if isinstance(value, tuple) else ()
    for key, child in children:
        yield from iter_model_paths(child, (*path, key))


def test_unknown_key_is_rejected_at_every_depth_of_every_event(data_directory):
    store = open_store(shutil.copytree(FIXTURE / "data", data_directory))
    for row in (row for project in list_projects(store) for row in load_event_log(project).rows):
        event = parse_event(EVENT_TYPES_BY_KIND[row.kind], row.body, "The event")
        for path in iter_model_paths(event):
            body = parent = json.loads(event.model_dump_json())
            for key in path:
                parent = parent[key]
            parent["colour"] = "red"
            with pytest.raises(UserError, match=r'The event has a field, ".*colour"'):
                parse_event(type(event), json.dumps(body), "The event")


def test_unknown_key_is_rejected_in_a_nested_dataclass():
    @dataclass
    class Point:
        x: int

    class PointEvent(BaseModel):
        point: Point

    with pytest.raises(UserError, match=r"point\.y"):
        parse_event(PointEvent, '{"point": {"x": 1, "y": 2}}', "The event")


def test_unknown_key_is_rejected_in_a_named_tuple_stored_as_an_object():
    body = '{"words": [{"form": "kin", "tone": "H"}]}'
    with pytest.raises(UserError, match=r"words\.0\.tone"):
        parse_event(EVENT_TYPES_BY_KIND["irregularity"], body, "The event")


def test_unknown_key_in_the_event_log_is_reported_to_the_user(project, client):
    body = '{"pairs": {}, "colour": "red"}'
    with project.store.begin_write() as connection:
        events.insert_event(connection, project.id, "replacements", "Read a as b", "", body)
    response = client.get("/p/toy/", headers={"accept": "text/html"})
    assert response.status_code == 400
    assert all(text in response.text for text in ("Read a as b", "colour", "Update"))
    assert client.get("/").status_code == 200


def test_archive_with_an_unknown_key_is_not_imported(store):
    archive = io.BytesIO()
    with zipfile.ZipFile(FIXTURE / "archive.zip") as source, zipfile.ZipFile(archive, "w") as copy:
        history = json.loads(source.read("history.json"))
        event = next(event for event in history["decisions"] if event["kind"] == "answers")
        event["body"]["given"][0]["answer"]["colour"] = "red"
        for name in source.namelist():
            copy.writestr(
                name, json.dumps(history) if name == "history.json" else source.read(name)
            )
    message = r"Change \d+ in the archive's history has a field, \"given\.0\.answer\.colour\""
    with pytest.raises(UserError, match=message):
        import_archive(store, "archive.zip", archive)
    assert list_projects(store) == []
