"""Erasure removes every byte of a text or a project from the data directory, and nothing else."""

import io
import subprocess
import sys
import threading

import pytest

from app.corpus.models import Morph, Text, Unit
from app.coverage.attestation import ParadigmKey
from app.errors import UserError
from app.events.texts import TextUse
from app.formats.elan.writer import write_elan
from app.jobs import JobSpec, run_next_job
from app.services.exports.backups import create_backup, restore_project_copy
from app.services.exports.erasure import erase_project, erase_text
from app.services.imports.recordings import attach_recording, find_recording_file
from app.services.imports.text_commands import set_text_use
from app.services.imports.version_separation import keep_both_versions
from app.services.models import predictions
from app.services.models.training import QUICK_MODEL_JOB
from app.services.permissions import set_member_role
from app.services.projects import create_project, list_projects, open_store
from app.state.snapshot import get_snapshot
from app.store.accounts import ProjectRole
from tests.services.imports.test_text_matching import build_csv, upload_file
from tests.support import toy
from tests.support.cli_runner import run_cli
from tests.support.sample_project import append_all_event_types, dump_project_state
from tests.support.shared_server import SharedServer
from tests.support.withdrawn_text import (
    KEY,
    MARKER,
    TITLE,
    TWO_TEXT_TOOLBOX,
    add_marked_text,
    build_marked_eaf,
    list_marked_files,
)

CRASH_SCRIPT = """
import os, sys
from app.services.exports import erasure as service
from app.services.projects import find_project, open_store
from app.store import erasure, projects
module = {"erasure": erasure, "projects": projects}[sys.argv[1]]
original, calls = getattr(module, sys.argv[2]), []
def simulate_crash(*arguments):
    calls.append(1)
    return os._exit(9) if len(calls) == int(sys.argv[3]) else original(*arguments)
setattr(module, sys.argv[2], simulate_crash)
service.erase_text(find_project(open_store(), "toy"), sys.argv[4], sys.argv[4])
"""


@pytest.fixture
def marked_project(project, client):
    """The toy project with the marked text, which is also in a backup and in derived files."""
    add_marked_text(project, client)
    client.get("/p/toy/scheme")
    create_backup(project.store)
    for name in ("worker.log", "server.log.1", "queue.db", "projects/1/a.safetensors", "scratch/a"):
        (project.store.directory / name).parent.mkdir(exist_ok=True)
        (project.store.directory / name).write_text(MARKER)
    return project


def dump_derived_state(project):
    state = dump_project_state(project)
    texts = [text for text in state["texts"] if text[0] != KEY]
    return texts, *(state[name] for name in ("tokens", "cells", "sheets", "scheme", "entries"))


def test_erased_text_is_in_no_file_and_all_else_is_whole(project, client, data_directory):
    append_all_event_types(project)
    add_marked_text(project, client)
    backup = create_backup(project.store)
    set_text_use(project, [KEY], TextUse.DELETED)
    expected_state = dump_derived_state(project)
    assert len(list_marked_files(data_directory)) >= 3
    erase_text(project, KEY, TITLE)
    assert list_marked_files(data_directory) == []
    assert dump_derived_state(project) == expected_state
    assert find_recording_file(project, "draft.eaf")[0].read_bytes() == b"RIFF"
    assert dump_derived_state(restore_project_copy(project, backup.name, None)) == expected_state


def test_erasure_by_another_process_reaches_cached_vocabulary(marked_project, data_directory):
    toy.upload_files(marked_project, {"later.eaf": toy.build_eaf(["run 1SG PST", "sit 3SG FUT"])})
    set_text_use(marked_project, [KEY], TextUse.DELETED)
    expected_state = dump_derived_state(marked_project)
    result = run_cli("erase", "toy", "--text", TITLE, "--confirm", TITLE)
    assert "cannot reach copies elsewhere" in result.stderr
    assert dump_derived_state(marked_project) == expected_state
    assert MARKER not in repr(get_snapshot(marked_project).analysis.full_corpus.vocabulary)
    assert list_marked_files(data_directory) == []


def test_other_text_of_same_file_survives(project, data_directory):
    first_key, second_key = toy.upload_files(project, {"both.txt": TWO_TEXT_TOOLBOX}).files[0].texts
    for key in (first_key, second_key):
        attach_recording(project, key, "session.wav", io.BytesIO(b"RIFF"))
    erase_text(project, first_key, "first")
    assert list_marked_files(data_directory) == []
    (unit,) = get_snapshot(project).analysis.imported_corpus.load_source_units(second_key)
    assert unit.words[0].form == "wabo"
    assert find_recording_file(project, second_key)[0].exists()
    toy.upload_files(project, {"both.txt": TWO_TEXT_TOOLBOX})
    assert list(get_snapshot(project).analysis.text_uses)[2:] == [second_key, first_key]


def test_erased_project_is_in_no_file_and_others_are_whole(marked_project, client, data_directory):
    store = marked_project.store
    other_project = create_project(store, "other")
    toy.populate_project(other_project)
    expected_state = dump_project_state(other_project)
    backup = create_backup(store)
    client.delete("/api/projects/toy")
    assert "Erase <bdi>toy</bdi> for good" in client.get("/").text
    client.post("/p/toy/erase", data={"confirm": "toy"}).raise_for_status()
    assert list_marked_files(data_directory) == []
    assert list_projects(store, deleted=None) == [other_project]
    assert (
        dump_project_state(restore_project_copy(other_project, backup.name, None)) == expected_state
    )


def test_new_project_does_not_reuse_id_of_erased_one(project, store):
    erase_project(project, "toy")
    assert create_project(store, "toy").id != project.id


def test_other_project_with_same_id_in_a_backup_is_kept(project, store, tmp_path):
    other_store = open_store(tmp_path / "other_store")
    toy.upload_files(create_project(other_store, "other"), {"both.txt": TWO_TEXT_TOOLBOX})
    create_backup(store)
    create_backup(other_store).rename(store.directory / "backups/foreign.db")
    erase_project(project, "toy")
    assert list_marked_files(store.directory) == ["backups/foreign.db"]


@pytest.mark.parametrize("confirmation", ["", "yes", "song"])
def test_wrong_confirmation_changes_nothing(project, client, confirmation):
    revision = project.load_row().revision
    for route in ("erase", "text/erase?key=story.eaf"):
        response = client.post(f"/api/projects/toy/{route}", json={"confirm": confirmation})
        assert response.is_client_error
    assert project.load_row().revision == revision


def test_only_owner_can_erase(project):
    server = SharedServer(project.store)
    owner, editor = map(server.create_signed_in_client, ("Ama", "Edu"))
    set_member_role(project, "Edu", ProjectRole.EDITOR)
    for route, name in (("text/erase?key=story.eaf", "story"), ("erase", "toy")):
        assert editor.post(f"/p/toy/{route}", data={"confirm": name}).status_code == 403
        url, body = f"/api/projects/toy/{route}", {"confirm": name}
        assert [user.post(url, json=body).status_code for user in (editor, owner)] == [403, 204]


def test_unreadable_backup_is_named_and_kept(marked_project, data_directory):
    damaged_path = data_directory / "backups/2020-01-01T000000Z-daily.db"
    damaged_path.write_text(MARKER * 100)
    with pytest.raises(UserError, match=damaged_path.name):
        erase_text(marked_project, KEY, TITLE)
    damaged_path.unlink()
    erase_text(marked_project, KEY, TITLE)
    assert list_marked_files(data_directory) == []


@pytest.mark.parametrize(
    ("module", "function", "call_count", "is_committed"),
    [
        ("erasure", "copy_database", 1, False),
        ("projects", "delete_derived_rows", 2, False),
        ("erasure", "_remove_residue", 1, True),
    ],
)
def test_crash_damages_nothing_and_erasure_can_finish(
    marked_project, data_directory, module, function, call_count, is_committed
):
    set_text_use(marked_project, [KEY], TextUse.DELETED)
    expected_state = dump_derived_state(marked_project)
    command = [sys.executable, "-c", CRASH_SCRIPT, module, function, str(call_count), KEY]
    assert subprocess.run(command).returncode == 9
    assert dump_derived_state(marked_project) == expected_state
    assert (KEY not in get_snapshot(marked_project).analysis.text_uses) == is_committed
    open_store()
    if not is_committed:
        erase_text(marked_project, KEY, TITLE)
    assert list_marked_files(data_directory) == []


def test_running_job_is_cancelled_before_files_are_removed(marked_project, data_directory):
    started = threading.Event()

    def run_forever(snapshot, progress):
        started.set()
        while True:
            (marked_project.directory / "checkpoint.safetensors").write_text(MARKER)
            progress(0.5)

    job = JobSpec("endless", "Endless", lambda snapshot: "constant", run_forever)
    thread = threading.Thread(target=run_next_job, args=(marked_project, [job]), daemon=True)
    thread.start()
    started.wait()
    erase_text(marked_project, KEY, TITLE)
    thread.join()
    assert list_marked_files(data_directory) == []


def test_draft_of_earlier_snapshot_is_not_stored_after_erasure(project, data_directory):
    verb = toy.build_verb("go", "1SG", "PST")
    marked_verb = verb._replace(morphs=(*verb.morphs, Morph(MARKER, f"{MARKER}gloss", "verb")))
    toy.upload_files(project, {KEY: write_elan(Text("", (Unit((marked_verb,)),) * 9))})
    analysis = get_snapshot(project).analysis
    erase_text(project, KEY, TITLE)
    assert MARKER in analysis.scheme_draft.model_dump_json()
    assert list_marked_files(data_directory) == []


def test_prediction_that_overlaps_erasure_is_not_stored(project, data_directory, monkeypatch):
    toy.upload_files(project, {KEY: build_marked_eaf(["a"])})
    toy.run_jobs(project, [QUICK_MODEL_JOB])
    predict_forms = predictions.predict_forms

    def predict_and_erase(*arguments):
        ranked_predictions = predict_forms(*arguments)
        erase_text(project, KEY, TITLE)
        return ranked_predictions

    monkeypatch.setattr(predictions, "predict_forms", predict_and_erase)
    predictions.predict_pending_paradigms(project, [ParadigmKey(f"{MARKER}glossa", "plain")])
    assert list_marked_files(data_directory) == []


def test_separated_list_is_erased_from_backup_where_it_was_a_version(project, data_directory):
    first_list = build_csv(range(20))
    upload_file(project, "list.csv", first_list)
    report = upload_file(project, "list.csv", first_list.replace(b"kin3x0", MARKER.encode()))
    create_backup(project.store)
    keep_both_versions(project, report.source)
    erase_text(project, "list.csv (2)", "list")
    assert list_marked_files(data_directory) == []
    assert get_snapshot(project).analysis.text_uses["list.csv"] is TextUse.NATURAL
