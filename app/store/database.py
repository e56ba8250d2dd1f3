"""Opens a data directory, and provides its transactions and locks."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import BaseFileLock, FileLock
from sqlalchemy import URL, Connection, create_engine, event

from app.errors import UserError
from app.store import backups
from app.store.files import (
    BUSY_TIMEOUT_SECONDS,
    DATABASE_FILE_NAME,
    create_directory,
    enable_durable_writes,
    is_database_empty,
    translate_sqlite_errors,
)
from app.store.migration import list_known_revisions, migrate_database, read_database_revision

TEMP_DIRECTORY_NAME = "scratch"


class MissingDatabaseError(UserError):
    """The database in `directory` is absent or empty, but other files show that it had data."""

    def __init__(self, directory: Path) -> None:
        super().__init__(
            f"{directory / DATABASE_FILE_NAME} is missing or empty, but the files beside it show "
            "that it held projects. Nothing was changed. Run `paraquest restore` to list the "
            "backups, and `paraquest restore BACKUP` with a listed name or the path of a backup "
            "on another disk. To start with no projects instead, move everything in "
            f"{directory} to another folder."
        )


class Store:
    """One data directory, migrated on opening.

    Raises UserError, and modifies no file, if its format is newer or its database has been lost.
    """

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._database_path = directory / DATABASE_FILE_NAME
        # Checked before the revision is read. In the opposite order, another process could create
        # the database and its first project in between, and the database would seem lost.
        has_earlier_data = self._has_earlier_data()
        revision = read_database_revision(self._database_path)
        if revision is None and has_earlier_data:
            raise MissingDatabaseError(directory)
        create_data_directory(directory)
        if revision != list_known_revisions()[0]:
            self._migrate_with_backup()
        self._engine = create_engine(
            URL.create("sqlite", database=str(self._database_path)),
            # Disable the driver's implicit BEGIN, so that each transaction can choose its mode.
            connect_args={"timeout": BUSY_TIMEOUT_SECONDS, "isolation_level": None},
            max_overflow=-1,
            # Parameters hold the user's data, and logs may be attached to bug reports.
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _configure_connection)

    def begin_read(self) -> AbstractContextManager[Connection]:
        """Open a read transaction: a consistent view that blocks no writer."""
        return self._begin_transaction("BEGIN")

    def begin_write(self) -> AbstractContextManager[Connection]:
        """Open a write transaction. SQLite allows one writer, so keep it short."""
        return self._begin_transaction("BEGIN IMMEDIATE")

    def get_lock(self, name: str) -> BaseFileLock:
        """Return the inter-process lock `name`, which the system releases if its holder dies."""
        return FileLock(self.directory / "locks" / name)

    def ensure_project_directory(self, project_id: int) -> Path:
        """Create and return the directory for a project's large files, such as weights."""
        directory = self.directory / "projects" / str(project_id)
        create_directory(directory)
        return directory

    def get_max_directory_id(self) -> int:
        """Return the highest project id with a directory. After a restore, it may have no row."""
        names = (directory.name for directory in self.directory.glob("projects/*"))
        return max((int(name) for name in names if name.isdecimal()), default=0)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _begin_transaction(self, begin_statement: str) -> Iterator[Connection]:
        with translate_sqlite_errors(self._database_path), self._engine.begin() as db:
            db.exec_driver_sql(begin_statement)
            yield db

    def _has_earlier_data(self) -> bool:
        """Return whether the directory has files that imply an initialized database."""
        has_orphaned_wal = Path(f"{self._database_path}-wal").exists() and is_database_empty(
            self._database_path
        )
        return bool(
            has_orphaned_wal
            or self.get_max_directory_id()
            or backups.list_backup_files(self.directory)
        )

    def _migrate_with_backup(self) -> None:
        with self.get_lock("backup"):
            # Check again: another process may have migrated it while this one waited for the lock.
            if read_database_revision(self._database_path) in list_known_revisions()[1:]:
                backups.create_backup_file(self.directory, backups.BackupReason.BEFORE_MIGRATION)
            migrate_database(self._database_path)


def create_data_directory(data_directory: Path) -> None:
    """Create `data_directory` if absent, with mode 0700 because texts may be restricted."""
    data_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    (data_directory / "locks").mkdir(exist_ok=True)


@contextmanager
def create_temp_directory(data_directory: Path) -> Iterator[Path]:
    """Yield a temporary directory inside `data_directory`, to share its permissions and disk."""
    (data_directory / TEMP_DIRECTORY_NAME).mkdir(exist_ok=True)
    with TemporaryDirectory(
        dir=data_directory / TEMP_DIRECTORY_NAME, ignore_cleanup_errors=True
    ) as directory:
        yield Path(directory)


def get_utc_now() -> datetime:
    """Return the current UTC time as a naive datetime, since SQLite stores no time zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def _configure_connection(connection: sqlite3.Connection, _: object) -> None:
    enable_durable_writes(connection)
    for pragma in ("journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
