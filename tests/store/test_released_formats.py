"""Data written by released versions. On a failure, write a migration: never regenerate one."""

import json
import shutil

import pytest

from app.events.log import load_event_log, parse_event_row
from app.events.registry import EVENT_TYPES_BY_KIND
from app.services.exports.archive_import import import_archive
from app.services.imports.recordings import find_recording_file
from app.services.projects import find_project, list_projects, open_store
from app.store.migration import list_known_revisions
from tests.support.expected_state import drop_added_keys, fetch_project_state
from tests.support.shared_server import SharedServer, sign_in
from tests.support.storage_fixtures import FORMAT_FIXTURES_DIRECTORY, dump_project_lines

parametrize_formats = pytest.mark.parametrize(
    "fixture", sorted(FORMAT_FIXTURES_DIRECTORY.glob("0*")), ids=lambda f: f.name
)
parametrize_expected_states = pytest.mark.parametrize(
    "state_path",
    sorted(FORMAT_FIXTURES_DIRECTORY.glob("0*/*.json")),
    ids=lambda p: f"{p.parent.name}-{p.stem}",
)

UNRELEASED_EVENT_KINDS = {"labels", "redacted"}
"""Empty this when a fixture of the next release is added."""
INNER_MORPH = "lipo"
"""The project "drafted" has this morph inside 12 words, from which 0.4.0 wrongly cut it."""


def cut_inner_morph(state):
    """Return `state` as 0.4.0 showed it. Each cut form was equal to another form of its cell."""
    for line in state["export?format=verbs"]:
        if INNER_MORPH in line:
            lexeme = line.split("\t")[4]
            (verb,) = (item for item in state["verbs"]["items"] if item["lexeme"]["name"] == lexeme)
            verb["coverage"]["forms"] -= 1
    return state | {
        "export?format=verbs": [
            line.replace(INNER_MORPH, "") for line in state["export?format=verbs"]
        ],
        "export?format=unimorph": [
            line for line in state["export?format=unimorph"] if INNER_MORPH not in line
        ],
    }


def load_expected_state(state_path):
    """Which labels a draft is unsure of is derived anew by each release, so it is not compared."""
    state = json.loads(state_path.read_text("utf-8"))
    questions = [item for item in state["review/questions"] if item["topic"] != "labels"]
    return state | {"review/questions": questions}


def assert_project_matches_fixture(project, fixture):
    assert dump_project_lines(project) == (fixture / "shown.txt").read_text("utf-8").splitlines()
    assert find_recording_file(project, "draft.eaf")[0].read_bytes() == b"RIFF"
    for row in load_event_log(project).rows:
        assert parse_event_row(EVENT_TYPES_BY_KIND[row.kind], row).format_summary()


def test_current_format_has_a_fixture():
    assert any(FORMAT_FIXTURES_DIRECTORY.glob(f"{list_known_revisions()[0]}*")), (
        "run `python -m tests.support.storage_fixtures`"
    )


@parametrize_formats
def test_released_data_directory_opens_without_loss(fixture, data_directory):
    store = open_store(shutil.copytree(fixture / "data", data_directory))
    assert_project_matches_fixture(find_project(store, "toy"), fixture)
    client = SharedServer(store).create_anonymous_client()
    sign_in(client, "Ama")
    assert client.get("/api/projects?deleted=true").json() == ["deleted"]
    for page in ("", "texts", "scheme", "review", "history", "sheet?sheet=1", "settings"):
        assert client.get(f"/p/toy/{page}").status_code == 200


@parametrize_formats
def test_released_archive_imports_without_loss(fixture, store):
    with (fixture / "archive.zip").open("rb") as file:
        assert_project_matches_fixture(import_archive(store, "archive.zip", file), fixture)


def load_event_rows(fixture, data_directory):
    store = open_store(shutil.copytree(fixture / "data", data_directory))
    return [row for project in list_projects(store) for row in load_event_log(project).rows]


@parametrize_formats
def test_stored_events_round_trip_with_no_key_lost(fixture, data_directory):
    for row in load_event_rows(fixture, data_directory):
        expected = json.loads(row.body)
        actual = json.loads(parse_event_row(EVENT_TYPES_BY_KIND[row.kind], row).model_dump_json())
        assert drop_added_keys(actual, expected) == expected


def test_newest_fixture_has_every_released_event_type_and_an_undone_event(data_directory):
    rows = load_event_rows(max(FORMAT_FIXTURES_DIRECTORY.glob("0*")), data_directory)
    assert {row.kind for row in rows} == set(EVENT_TYPES_BY_KIND) - UNRELEASED_EVENT_KINDS
    assert any(row.undone_at for row in rows)


@parametrize_expected_states
def test_released_data_directory_serves_expected_state(state_path, data_directory):
    store = open_store(shutil.copytree(state_path.parent / "data", data_directory))
    client = SharedServer(store).create_anonymous_client()
    sign_in(client, "Ama")
    expected = load_expected_state(state_path)
    actual = cut_inner_morph(fetch_project_state(client, state_path.stem))
    assert drop_added_keys(actual, expected) == expected


@parametrize_expected_states
def test_released_archive_serves_expected_state(state_path, store, client):
    project_name = state_path.stem
    archive_path = state_path.with_name(
        f"{'archive' if project_name == 'toy' else project_name}.zip"
    )
    with archive_path.open("rb") as file:
        import_archive(store, archive_path.name, file)
    expected = load_expected_state(state_path)
    expected.pop("study", None)  # An archive holds no computed results.
    actual = cut_inner_morph(fetch_project_state(client, project_name))
    assert drop_added_keys(actual, expected) == expected
