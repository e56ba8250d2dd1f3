import io
import os
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from app.errors import UserError
from app.events.log import append_event
from app.events.settings import ModelChoiceEvent
from app.services.exports.backups import (
    create_backup,
    list_backups,
    restore_backup,
    restore_project_copy,
)
from app.services.imports.recordings import attach_recording, find_recording_file
from app.services.models.predictions import get_active_model
from app.services.models.training import QUICK_MODEL_JOB
from app.services.projects import create_project, find_project, list_projects, open_store
from app.state.snapshot import get_snapshot
from app.store.maintenance import run_maintenance
from tests.support import toy
from tests.support.cli_runner import run_cli
from tests.support.shared_server import SharedServer


def load_text_titles(name="toy"):
    """Return the text titles of project `name` from a newly opened store, which bypasses caches."""
    return [
        text.title
        for text in get_snapshot(find_project(open_store(), name)).analysis.counted_corpus.texts
    ]


def add_text(project):
    toy.upload_files(project, {"later.eaf": toy.build_eaf(["run 1SG PST"])})


def backdate_backups(directory, **age):
    """Rename each backup in `directory` so that its timestamp is earlier by `timedelta(**age)`."""
    for backup in reversed(list_backups(directory)):
        timestamp = backup.created_at - timedelta(**age)
        backup.path.rename(
            backup.path.with_name(f"{timestamp:%Y-%m-%dT%H%M%SZ}-{backup.reason}.db")
        )


def test_maintenance_retains_seven_daily_backups(project, store, data_directory):
    manual_backup_content = create_backup(store).read_bytes()
    for day in range(9):
        for seed in range(2):
            append_event(project, ModelChoiceEvent(seed=seed))
            run_maintenance(store)
        assert len(list_backups(data_directory)) == 1 + min(day + 1, 7)
        backdate_backups(data_directory, days=1)
    assert list_backups(data_directory)[-1].path.read_bytes() == manual_backup_content


def test_unchanged_database_gets_no_daily_backup(project, store, data_directory):
    run_maintenance(store)
    backdate_backups(data_directory, days=3)
    run_maintenance(store)
    assert len(list_backups(data_directory)) == 1


@pytest.mark.parametrize("year", [1999, 2999])
def test_change_under_wrong_clock_is_backed_up_once(project, store, data_directory, year):
    run_maintenance(store)
    append_event(project, ModelChoiceEvent(seed=1))
    with store.begin_write() as db:
        db.exec_driver_sql(f"UPDATE projects SET changed_at = '{datetime(year, 1, 1)}'")
    for _ in range(3):
        backdate_backups(data_directory, days=2)
        run_maintenance(store)
    assert len(list_backups(data_directory)) == 2


def test_unreadable_daily_backup_is_followed_by_new_one(project, store, data_directory):
    run_maintenance(store)
    backdate_backups(data_directory, days=2)
    list_backups(data_directory)[0].path.write_bytes(b"")
    run_maintenance(store)
    assert [backup.size_bytes > 0 for backup in list_backups(data_directory)] == [True, False]


def test_future_dated_backups_neither_expire_nor_displace_others(project, store, data_directory):
    run_maintenance(store)
    (first_backup,) = list_backups(data_directory)
    future_names = [f"2999-01-0{day}T000000Z-daily.db" for day in range(7, 0, -1)]
    past_names = [f"2020-01-0{day}T000000Z-daily.db" for day in range(7, 0, -1)]
    for name in future_names + past_names:
        first_backup.path.copy(first_backup.path.with_name(name))
    first_backup.path.unlink()
    append_event(project, ModelChoiceEvent(seed=1))
    run_maintenance(store)
    _, *older_names = (backup.path.name for backup in list_backups(data_directory))
    assert older_names == past_names[:6] + future_names


def test_restore_is_reversible(project, store, data_directory):
    backup = create_backup(store)
    add_text(project)
    replaced_path = restore_backup(data_directory, backup)
    assert load_text_titles() == ["story", "song"]
    restore_backup(data_directory, replaced_path)
    assert load_text_titles() == ["story", "song", "later"]


def test_restore_deletes_model_and_triggers_retraining(project, store, data_directory):
    toy.run_jobs(project, [QUICK_MODEL_JOB])
    restore_backup(data_directory, create_backup(store))
    restored_project = find_project(open_store(), "toy")
    assert (
        get_active_model(restored_project),
        list(restored_project.directory.glob("*.safetensors")),
    ) == (
        None,
        [],
    )
    assert toy.run_jobs(restored_project, [QUICK_MODEL_JOB]) == [QUICK_MODEL_JOB.label]


def test_project_created_after_restore_gets_unused_directory(project, store, data_directory):
    backup = create_backup(store)
    discarded_project = create_project(store, "lost")
    restore_backup(data_directory, backup)
    assert create_project(open_store(), "new").directory != discarded_project.directory


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_restore_creates_owner_only_directory(project, store, tmp_path):
    restore_backup(tmp_path / "new laptop", create_backup(store))
    assert (tmp_path / "new laptop").stat().st_mode & 0o077 == 0


def test_restore_does_not_reactivate_revoked_session(project, store, data_directory):
    signed_in_client = SharedServer(store).create_signed_in_client("Ama")
    cookie_copy_client = SharedServer(store).create_anonymous_client(
        cookies=dict(signed_in_client.cookies)
    )
    backup = create_backup(store)
    signed_in_client.post("/logout")
    restore_backup(data_directory, backup)
    assert cookie_copy_client.get("/api/projects").status_code == 401


def test_restore_replaces_corrupt_database_and_saves_copy(project, store, data_directory):
    backup = create_backup(store)
    store.close()
    (data_directory / "paraquest.db").write_bytes(b"rubble" * 1000)
    with pytest.raises(UserError, match="paraquest restore"):
        open_store()
    salvage_directory = restore_backup(data_directory, backup)
    assert (salvage_directory / "paraquest.db").read_bytes() == b"rubble" * 1000
    assert load_text_titles() == ["story", "song"]


def test_invalid_backup_is_rejected_without_changes(project, store, data_directory, tmp_path):
    valid_backup = create_backup(store, tmp_path / "whole.db")
    newer_backup = create_backup(store, tmp_path / "newer.db")
    with closing(sqlite3.connect(newer_backup)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = 'future'")
    invalid_contents = {
        "empty": b"",
        "text": b"notes" * 99,
        "cut": valid_backup.read_bytes()[:-9000],
    }
    for name, content in invalid_contents.items():
        (tmp_path / name).write_bytes(content)
    for name in [*invalid_contents, "newer.db", "absent"]:
        with pytest.raises(UserError, match=name):
            restore_backup(data_directory, tmp_path / name)
    assert list_backups(data_directory) == []
    assert load_text_titles() == ["story", "song"]


def test_restore_raises_user_error_while_lock_is_held(project, store, data_directory):
    backup = create_backup(store)
    for lock_name in ("server", f"work-{project.id}"):
        with store.get_lock(lock_name), pytest.raises(UserError, match="Stop it"):
            restore_backup(data_directory, backup)


def test_backup_to_existing_file_raises_user_error(project, store, data_directory):
    with pytest.raises(UserError, match="exists already"):
        create_backup(store, data_directory / "paraquest.db")


def test_restored_project_copy_includes_recordings(project, store):
    attach_recording(project, "story.eaf", "story.wav", io.BytesIO(b"sound"))
    backup = create_backup(store)
    add_text(project)
    project_copy = restore_project_copy(project, backup.name, None)
    assert (
        load_text_titles(project_copy.name),
        len(load_text_titles()),
        len(list_projects(store)),
    ) == (
        ["story", "song"],
        3,
        2,
    )
    assert find_recording_file(project_copy, "story.eaf")[0].read_bytes() == b"sound"
    with pytest.raises(UserError, match="newer than that backup"):
        restore_project_copy(project_copy, backup.name, None)


def test_cli_restores_backup_into_new_data_directory(project, tmp_path, monkeypatch):
    backup = run_cli("backup", "--out", tmp_path).stdout.strip()
    assert "daily.db" in run_cli("restore").stdout
    monkeypatch.setenv("PARAQUEST_DATA", str(tmp_path / "new laptop"))
    run_cli("restore", backup)
    assert load_text_titles() == ["story", "song"]
