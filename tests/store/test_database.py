import os
import shutil
import subprocess
import sys

import pytest

from app.errors import UserError
from app.services.exports.backups import create_backup, list_backups, restore_backup
from app.services.projects import find_project, list_projects, open_store
from app.state.imported_corpus import get_imported_corpus
from tests.store.test_migration import read_directory_contents

CREATE_PROJECT_SCRIPT = """
import sys
import alembic.command
from app.services.projects import create_project, open_store
print(flush=True)
sys.stdin.read()
create_project(open_store(), sys.argv[1])
"""


def truncate_database(data_directory, size_bytes):
    """Truncate the database to `size_bytes`, or delete it if that is None."""
    if size_bytes is None:
        (data_directory / "paraquest.db").unlink()
    else:
        os.truncate(data_directory / "paraquest.db", size_bytes)


@pytest.mark.parametrize("size_bytes", [None, 0, 1, 50, 100, 4096, 20_000])
def test_lost_database_is_refused_and_restorable(project, store, data_directory, size_bytes):
    backup = create_backup(store)
    store.close()
    truncate_database(data_directory, size_bytes)
    expected_contents = read_directory_contents(data_directory)
    with pytest.raises(UserError, match="paraquest restore"):
        open_store()
    assert read_directory_contents(data_directory) == expected_contents

    restore_backup(data_directory, backup)
    assert len(get_imported_corpus(find_project(open_store(), "toy")).texts) == 2
    assert [entry.path for entry in list_backups(data_directory) if entry.reason != "daily"] == [
        backup
    ]


@pytest.mark.parametrize("remaining_name", ["backups", "projects"])
def test_backups_or_project_directories_reveal_lost_database(
    project, store, data_directory, tmp_path, remaining_name
):
    create_backup(store)
    other_directory = tmp_path / "other"
    shutil.copytree(data_directory / remaining_name, other_directory / remaining_name)
    with pytest.raises(UserError, match="move everything"):
        open_store(other_directory)
    (other_directory / remaining_name).move_into(tmp_path)
    assert list_projects(open_store(other_directory)) == []


def test_wal_file_of_emptied_database_is_preserved(project, store, data_directory, tmp_path):
    wal_content = (data_directory / "paraquest.db-wal").read_bytes()
    other_directory = tmp_path / "other"
    other_directory.mkdir()
    (other_directory / "paraquest.db").touch()
    (other_directory / "paraquest.db-wal").write_bytes(wal_content)
    with pytest.raises(UserError, match="missing or empty"):
        open_store(other_directory)
    salvage_directory = restore_backup(other_directory, create_backup(store))
    assert (salvage_directory / "paraquest.db-wal").read_bytes() == wal_content


def test_emptied_database_is_not_backed_up(project, store, data_directory):
    store.close()
    truncate_database(data_directory, 0)
    with pytest.raises(UserError, match="paraquest restore"):
        create_backup(store)
    assert list_backups(data_directory) == []


def test_empty_database_in_new_directory_is_initialized(data_directory):
    (data_directory / "backups").mkdir(parents=True)
    (data_directory / "paraquest.db").touch()
    assert list_projects(open_store()) == []


def test_concurrent_processes_initialize_new_directory():
    names = ["one", "three", "two"]
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", CREATE_PROJECT_SCRIPT, name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for name in names
    ]
    for process in processes:
        with process.stdout:
            process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert sorted(project.name for project in list_projects(open_store())) == names
