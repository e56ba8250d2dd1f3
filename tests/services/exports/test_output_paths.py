"""A command that writes to a path that the user names replaces only its own earlier export."""

import io
import os
import zipfile

import pytest

from app.errors import UserError
from app.reports.study_report import build_report_files
from app.services.exports.archive_export import save_archive
from app.services.exports.backups import create_backup
from app.services.exports.dataset_files import save_dataset
from app.services.exports.datasets import ExportFormat
from app.services.imports.recordings import attach_recording
from app.services.models.study import STUDY_FILE_NAMES, prepare_study_directory
from app.services.projects import create_project
from app.state.snapshot import get_snapshot
from app.store.output_files import LEDGER_FILE_NAME
from tests.support import toy
from tests.support.cli_runner import run_cli
from tests.support.sample_study import REPORT

TARGETS = [
    ("verbs", "out.tsv"),
    ("xlsx", "out.xlsx"),
    ("unimorph", "out.tsv"),
    ("cldf", "out.zip"),
    ("cldf", "out"),
    ("archive", "out.zip"),
]
parametrize_targets = pytest.mark.parametrize(("format_name", "file_name"), TARGETS)


def export_to_path(project, format_name, path):
    if format_name == "archive":
        save_archive(project, path)
    else:
        snapshot = get_snapshot(project)
        save_dataset(snapshot, ExportFormat(format_name), path, include_predictions=False)


def read_files(path):
    return {file: file.read_bytes() for file in [path, *path.rglob("*")] if file.is_file()}


def assert_refused(project, format_name, path):
    expected_files = read_files(path)
    with pytest.raises(UserError, match=r"nothing was written|is a file"):
        export_to_path(project, format_name, path)
    assert read_files(path) == expected_files


@parametrize_targets
@pytest.mark.parametrize("has_ledger", [True, False])
def test_nightly_export_replaces_earlier_one(project, tmp_path, format_name, file_name, has_ledger):
    path = tmp_path / file_name
    for sentence in ("run 1SG PST", "sit 3SG FUT"):
        export_to_path(project, format_name, path)
        earlier_files = read_files(path)
        if not has_ledger:
            (project.directory / LEDGER_FILE_NAME).unlink()
        toy.upload_files(project, {f"{sentence}.eaf": toy.build_eaf([sentence])})
        export_to_path(project, format_name, path)
        assert read_files(path) != earlier_files
        assert read_files(path).keys() == earlier_files.keys()


@pytest.mark.parametrize("format_name", ["paradigms", "paralex", "flextext"])
def test_export_replaces_only_its_unedited_predecessor(project, tmp_path, format_name):
    path = tmp_path / "out"
    export_to_path(project, format_name, path)
    earlier_files = read_files(path)
    toy.upload_files(project, {"more.eaf": toy.build_eaf(["run 1SG PST"])})
    export_to_path(project, format_name, path)
    assert read_files(path) != earlier_files
    with (path / "forms.csv" if path.is_dir() else path).open("ab") as file:
        file.write(b"a note")
    assert_refused(project, format_name, path)


@parametrize_targets
def test_unrelated_file_is_kept(project, tmp_path, format_name, file_name):
    path = tmp_path / file_name
    for content in (toy.build_eaf(["go 1SG PST"]), b"kin\tkinzo\tV;1;SG;PST\n", b"PK\x03\x04"):
        path.write_bytes(content)
        assert_refused(project, format_name, path)


@parametrize_targets
def test_export_of_other_project_is_kept(project, store, tmp_path, format_name, file_name):
    other_project = create_project(store, "other")
    toy.populate_project(other_project)
    toy.upload_files(other_project, {"other.eaf": toy.build_eaf(["run 1SG PST"])})
    export_to_path(other_project, format_name, tmp_path / file_name)
    assert_refused(project, format_name, tmp_path / file_name)


@parametrize_targets
def test_edited_export_is_kept(project, tmp_path, format_name, file_name):
    path = tmp_path / file_name
    export_to_path(project, format_name, path)
    with (path / "forms.csv" if path.is_dir() else path).open("ab") as file:
        file.write(b"a note")
    assert_refused(project, format_name, path)


def test_edited_cldf_directory_without_ledger_is_kept(project, tmp_path):
    export_to_path(project, "cldf", tmp_path / "out")
    (project.directory / LEDGER_FILE_NAME).unlink()
    edit_time = (tmp_path / "out/forms.csv").stat().st_mtime + 3600
    os.utime(tmp_path / "out/forms.csv", (edit_time, edit_time))
    assert_refused(project, "cldf", tmp_path / "out")


def test_dataset_does_not_replace_archive(project, tmp_path):
    export_to_path(project, "archive", tmp_path / "out.zip")
    assert_refused(project, "cldf", tmp_path / "out.zip")


@pytest.mark.parametrize("name", ["forms.csv", "Wordlist-metadata.json"])
def test_directory_of_other_dataset_is_kept(project, tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("theirs")
    assert_refused(project, "cldf", tmp_path / "out")


def test_no_writer_accepts_path_in_data_directory(project, data_directory, tmp_path):
    (tmp_path / "link").symlink_to(data_directory)
    for path in (data_directory / "paraquest.db", tmp_path / "link/paraquest.db-journal"):
        for format_name, _ in TARGETS:
            assert_refused(project, format_name, path)
        with pytest.raises(UserError, match=r"own data folder|exists already"):
            create_backup(project.store, path)
        with pytest.raises(UserError, match="own data folder"):
            prepare_study_directory(project, path)
    result = run_cli("elicit", "toy", "--out", data_directory / "sheet.csv", check=False)
    assert "own data folder" in result.stderr


def test_failed_export_keeps_earlier_one(project, tmp_path):
    path = tmp_path / "out" / "toy.zip"
    path.parent.mkdir()
    export_to_path(project, "archive", path)
    expected_files = read_files(path.parent)
    with project.store.begin_write() as db:
        db.exec_driver_sql("UPDATE decisions SET body = 'not JSON'")
    with pytest.raises(ValueError, match="Expecting value"):
        export_to_path(project, "archive", path)
    assert read_files(path.parent) == expected_files


def test_study_replaces_only_its_own_report(project, tmp_path):
    contents = build_report_files(REPORT)
    assert tuple(contents) == STUDY_FILE_NAMES
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    prepare_study_directory(project, tmp_path)
    (tmp_path / "report.html").write_text("<title>My grant report</title>")
    with pytest.raises(UserError, match=r"report\.html exists"):
        prepare_study_directory(project, tmp_path)


def test_archive_has_recordings_unless_declined(project, client, tmp_path):
    attach_recording(project, "story.eaf", "story.wav", io.BytesIO(b"RIFF"))
    path = tmp_path / "toy.zip"
    assert run_cli("export", "toy", "--format", "archive", "--out", path).stderr == ""
    for content in (path.read_bytes(), client.get("/api/projects/toy/archive").content):
        assert "recordings/" in str(zipfile.ZipFile(io.BytesIO(content)).namelist())
    result = run_cli("export", "toy", "--format", "archive", "--no-recordings", "--out", path)
    assert "leaves out the recording story.wav" in result.stderr
    assert "story.wav" in run_cli("import-archive", path).stderr
