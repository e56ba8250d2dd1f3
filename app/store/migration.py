"""Migrates a database to the current format, and rejects one with a newer format."""

from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine, event
lazy from alembic import command
lazy from alembic.config import Config

from app.errors import UserError
from app.resources import get_resource_directory
from app.store.files import (
    BUSY_TIMEOUT_SECONDS,
    connect_read_only,
    enable_durable_writes,
    is_database_empty,
    translate_sqlite_errors,
)


def list_known_revisions() -> list[str]:
    """Return the migrations' revision ids, newest first. Each is the prefix of a file name."""
    files = (get_resource_directory("migrations") / "versions").glob("[0-9]*.py")
    return sorted((file.name.partition("_")[0] for file in files), reverse=True)


def read_database_revision(database_path: Path) -> str | None:
    """Return the revision of `database_path`, or None if it is not a Paraquest database.

    Modifies no file. Raises UserError if the revision is unknown.
    """
    if is_database_empty(database_path):
        return None
    with connect_read_only(database_path) as db:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
            return None
        revision = str(db.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])
    if revision not in list_known_revisions():
        raise UserError(
            f"{database_path} was written by a newer version of Paraquest, and has been left as "
            "it is. Update Paraquest to open it."
        )
    return revision


def migrate_database(database_path: Path) -> None:
    """Apply the pending migrations to `database_path` in one transaction."""
    config = Config()
    config.set_main_option(
        "script_location", str(get_resource_directory("migrations")).replace("%", "%%")
    )
    # Foreign keys stay disabled: SQLite alters a table by dropping it, which would cascade.
    engine = create_engine(
        URL.create("sqlite", database=str(database_path)),
        connect_args={"timeout": BUSY_TIMEOUT_SECONDS, "isolation_level": None},
        poolclass=NullPool,
    )
    event.listen(engine, "connect", enable_durable_writes)
    with translate_sqlite_errors(database_path), engine.begin() as db:
        db.exec_driver_sql("PRAGMA journal_mode = WAL")
        db.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = db
        command.upgrade(config, "head")
