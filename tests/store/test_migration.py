import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from app.errors import UserError
from app.resources import get_resource_directory
from app.services.projects import find_project, open_store
from app.state.snapshot import get_snapshot
from app.store import backups
from app.store.migration import list_known_revisions, read_database_revision
from app.store.tables import metadata

LATER_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{head}"

def upgrade():
    with op.batch_alter_table("projects", recreate="always") as table:
        table.add_column(sa.Column("extra", sa.Text))
    {extra_statement}
"""


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    """A function that adds a migration, which rebuilds the table that all others refer to."""

    def write_migration(extra_statement=""):
        directory = shutil.copytree(get_resource_directory("migrations"), tmp_path / "migrations")
        script = LATER_MIGRATION.format(
            head=list_known_revisions()[0], extra_statement=extra_statement
        )
        (directory / "versions" / "9999_later.py").write_text(script)
        monkeypatch.setattr("app.store.migration.get_resource_directory", lambda name: directory)

    return write_migration


def read_directory_contents(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def test_migration_file_names_sort_in_revision_order():
    scripts = ScriptDirectory(str(get_resource_directory("migrations"))).walk_revisions()
    assert list_known_revisions() == [script.revision for script in scripts]


def test_migrations_match_table_definitions(store):
    with store.begin_read() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_migration_creates_backup_and_preserves_rows(project, data_directory, add_migration):
    old_revision = list_known_revisions()[0]
    add_migration()
    assert len(get_snapshot(find_project(open_store(), "toy")).analysis.verb_tokens) == 14
    revisions = {
        backup.reason: read_database_revision(backup.path)
        for backup in backups.list_backup_files(data_directory)
    }
    assert revisions == {"before-update": old_revision, "daily": "9999"}


def test_failed_migration_rolls_back(project, data_directory, add_migration):
    old_revision = list_known_revisions()[0]
    add_migration(extra_statement="raise RuntimeError('power cut')")
    with pytest.raises(RuntimeError):
        open_store()
    assert read_database_revision(data_directory / "paraquest.db") == old_revision
    with project.store.begin_read() as db:
        assert "extra" not in db.exec_driver_sql("SELECT * FROM projects").keys()  # noqa: SIM118


def test_newer_format_is_rejected_without_modifying_files(project, data_directory):
    project.store.close()
    shutil.rmtree(data_directory / "locks")
    with closing(sqlite3.connect(data_directory / "paraquest.db")) as db, db:
        db.execute("UPDATE alembic_version SET version_num = 'future'")
    expected = read_directory_contents(data_directory)
    with pytest.raises(UserError, match="newer version"):
        open_store()
    assert read_directory_contents(data_directory) == expected


def test_full_disk_raises_user_error_and_rolls_back(project):
    with pytest.raises(UserError, match="disk is full"), project.store.begin_write() as db:
        db.exec_driver_sql("DELETE FROM decisions")
        db.exec_driver_sql("PRAGMA max_page_count = 1")
        db.exec_driver_sql("UPDATE sources SET content = zeroblob(1000000)")
    assert not get_snapshot(project).analysis.is_drafted
