"""A damaged source is reported, costs nothing else, and is repaired by adding it again."""

import io
import re
import zipfile

import pytest

from app.events.texts import TextUse
from app.services.exports.archive_import import import_archive, list_archive_warnings
from app.services.imports.recordings import attach_recording, find_recording_file
from app.services.projects import find_project, open_store
from app.state.snapshot import get_snapshot
from app.store import backups
from app.store.backups import BackupReason
from app.store.source_integrity import find_damaged_sources
from tests.services.exports.test_archive_import import build_archive, corrupt_member, modify_archive
from tests.support import toy
from tests.support.cli_runner import run_cli
from tests.support.sample_project import dump_project_state

PAGE_SIZE_BYTES = 4096
API = "/api/projects/toy"
MESSAGE = "copy of story.eaf is damaged"


def damage_story(project):
    """Zero 512 bytes of story.eaf, and leave the database's structure valid."""
    with project.store.begin_write() as db:
        content = db.exec_driver_sql("SELECT content FROM sources WHERE id = 1").scalar()
        damaged_content = content[:1000] + bytes(512) + content[1512:]
        db.exec_driver_sql("UPDATE sources SET content = ? WHERE id = 1", (damaged_content,))


def test_damaged_archive_is_reported_and_does_not_replace_intact_one(project, store, tmp_path):
    path = tmp_path / "toy.zip"
    run_cli("export", "toy", "--format", "archive", "--out", path)
    intact_content = path.read_bytes()
    damage_story(project)
    result = run_cli("export", "toy", "--format", "archive", "--out", path, check=False)
    assert (result.returncode, MESSAGE in result.stderr) == (1, True)
    assert path.read_bytes() == intact_content
    assert MESSAGE in run_cli("import-archive", tmp_path / "toy-damaged.zip").stderr
    assert dump_project_state(find_project(store, "toy (2)")) == dump_project_state(project)


@pytest.mark.parametrize("has_out", [False, True])
def test_backup_names_damaged_source_and_is_saved(project, tmp_path, has_out):
    damage_story(project)
    result = run_cli("backup", *(["--out", tmp_path] if has_out else []), check=False)
    assert (result.returncode, MESSAGE in result.stderr) == (1, True)
    damaged_sources = find_damaged_sources(tmp_path / result.stdout.strip())
    assert [source.name for source in damaged_sources] == ["story.eaf"]


def test_damaged_backups_never_expire_intact_one(project, data_directory):
    intact_path = backups.create_backup_file(data_directory, BackupReason.DAILY)
    damage_story(project)
    for _ in range(10):
        backups.create_backup_file(data_directory, BackupReason.DAILY)
    assert intact_path.exists()
    assert len(backups.list_backup_files(data_directory)) == 8


def test_pages_report_damage_until_same_file_is_added_again(project, client):
    expected_state = dump_project_state(project)
    damage_story(project)
    assert MESSAGE in client.get(f"{API}/source/file?id=1").text
    assert client.get(f"{API}/archive").headers["Paraquest-Warnings"] == "1"
    for page in ("texts", "settings", "backups"):
        assert MESSAGE in client.get(f"/p/toy/{page}").text
    report = toy.upload_files(project, {"story.eaf": expected_state["sources"][0][-1]})
    assert "Repaired" in report.files[0].message
    assert client.get(f"{API}/source/damage").json() == []
    assert dump_project_state(project) == expected_state


def test_archive_with_unreported_damage_imports_through_page(project, client, store):
    """0.4.0 wrote the damaged bytes with the original digest, and no warning."""
    archive = modify_archive(build_archive(project), "sources/1/story.eaf", bytes(512))
    assert MESSAGE in client.post("/archives", files={"archive": archive.getvalue()}).text
    state = dump_project_state(find_project(store, "toy (2)"))
    assert state["tokens"] == dump_project_state(project)["tokens"]


def test_corrupt_members_are_named_and_others_are_imported(project, store):
    attach_recording(project, "song.eaf", "song.wav", io.BytesIO(b"RIFF" * 100))
    archive = build_archive(project)
    recording_name = find_recording_file(project, "song.eaf")[0].name
    for name in ("sources/2/song.eaf", "texts/1.json", f"recordings/{recording_name}"):
        archive = corrupt_member(archive, name)
    copy = import_archive(store, "toy.zip", archive)
    assert set(get_snapshot(copy).analysis.text_uses) == {"song.eaf", "story.eaf"}
    text_warning, source_warning, recording_warning = list_archive_warnings(copy)
    assert "read again from story.eaf" in text_warning
    assert "song.eaf is damaged" in source_warning
    assert "song.wav" in recording_warning


def test_damaged_recording_is_reported(project):
    attach_recording(project, "song.eaf", "song.wav", io.BytesIO(b"RIFF"))
    find_recording_file(project, "song.eaf")[0].write_bytes(b"RAFF")
    assert b"song.wav of song.eaf is damaged" in zipfile.ZipFile(build_archive(project)).read(
        "LEFT OUT.txt"
    )


def test_archive_is_written_when_page_chain_of_source_is_broken(project, store, data_directory):
    expected_tokens = dump_project_state(project)["tokens"]
    toy.upload_files(
        project, {"long.eaf": toy.build_eaf(["run 1SG PST"] * 60)}, use=TextUse.LEFT_OUT
    )
    store.close()
    database_path = data_directory / "paraquest.db"
    content = bytearray(database_path.read_bytes())
    for match in list(re.finditer(b'TIME_SLOT_ID="ts100"', content)):
        page_offset = match.start() // PAGE_SIZE_BYTES * PAGE_SIZE_BYTES
        content[page_offset : page_offset + 512] = bytes(512)
    database_path.write_bytes(content)
    copy = import_archive(open_store(data_directory / "other"), "toy.zip", build_archive(project))
    assert "long.eaf is damaged" in list_archive_warnings(copy)[0]
    assert dump_project_state(copy)["tokens"] == expected_tokens
