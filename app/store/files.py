"""File-level operations: durable writes, atomic database copies and error translation."""

import errno
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote
lazy import fcntl

from sqlalchemy.exc import DBAPIError

from app.errors import CorruptDatabaseError, DiskError, UserError

DATABASE_FILE_NAME = "paraquest.db"
BUSY_TIMEOUT_SECONDS = 60
_HEADER_SIZE_BYTES = 100
_UNSUPPORTED_SYNC_ERRNOS = (errno.EINVAL, errno.ENOTSUP, errno.ENOTTY, errno.EBADF)
"""The errors with which a file system, such as a network share, declines a kind of sync."""


@contextmanager
def translate_sqlite_errors(database_path: Path) -> Iterator[None]:
    """Convert SQLite's disk, permission and corruption errors into UserError subclasses."""
    try:
        yield
    except (sqlite3.Error, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        # The low byte of an extended result code is the primary result code.
        match getattr(cause, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY:
                raise DiskError from error
            case sqlite3.SQLITE_CANTOPEN:
                raise UserError(
                    f"{database_path} cannot be opened. Check that its folder exists, that you may "
                    "write to it, and that its disk has room."
                ) from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise CorruptDatabaseError(database_path) from error
        raise


def is_database_empty(database_path: Path) -> bool:
    """Return whether `database_path` is absent or shorter than an SQLite header.

    Check this before connecting: SQLite deletes the WAL file of an empty database on opening it.
    """
    return not database_path.exists() or database_path.stat().st_size < _HEADER_SIZE_BYTES


def enable_durable_writes(connection: sqlite3.Connection, _: object = None) -> None:
    """Make the commits and checkpoints of `connection` survive a power failure.

    Both settings are per connection. On macOS, only `fullfsync` flushes the drive's cache, and it
    covers checkpoints too. The second parameter lets this serve as SQLAlchemy's connect listener.
    """
    connection.execute("PRAGMA fullfsync = ON")
    connection.execute("PRAGMA synchronous = FULL")


@contextmanager
def connect_database(database: Path | str) -> Iterator[sqlite3.Connection]:
    """Yield a connection with durable writes to `database`, which is a path or a `file:` URI."""
    is_uri = isinstance(database, str)
    with closing(sqlite3.connect(database, timeout=BUSY_TIMEOUT_SECONDS, uri=is_uri)) as db:
        enable_durable_writes(db)
        yield db


@contextmanager
def connect_read_only(database_path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a connection for reading that modifies neither the database nor its directory."""
    # On closing, mode=rw checkpoints an existing WAL file, and mode=ro leaves a new one behind.
    mode = "ro" if Path(f"{database_path}-wal").exists() else "rw"
    # Not Path.as_uri, whose form of a Windows network path SQLite refuses.
    path = database_path.resolve().as_posix()
    uri = f"file:///{quote(path.removeprefix('/'))}?mode={mode}"
    with translate_sqlite_errors(database_path), connect_database(uri) as db:
        yield db


def overwrite_database(database_path: Path, source_path: Path) -> None:
    """Replace the content of `database_path` with that of `source_path` in one transaction.

    Other connections to either may be open.
    """
    with connect_read_only(source_path) as db, connect_database(database_path) as target:
        db.backup(target)


def copy_database(database_path: Path, target_path: Path) -> None:
    """Copy `database_path` to the single file `target_path`, if the copy passes quick_check."""
    if is_database_empty(database_path):
        raise CorruptDatabaseError(database_path)
    with atomic_write(target_path) as temp_path:
        overwrite_database(temp_path, database_path)
        with translate_sqlite_errors(database_path), connect_database(temp_path) as db:
            db.execute("PRAGMA journal_mode = DELETE")
            has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
            if not has_tables or db.execute("PRAGMA quick_check").fetchone() != ("ok",):
                raise CorruptDatabaseError(database_path)


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path, then fsync it and rename it to `path` or its link's target."""
    if path.is_symlink():
        path = path.resolve()
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give the name of a file to write.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent} to write {path.name} in.")
    temp_path = path.with_name(f"{path.name}.unfinished")
    try:
        temp_path.write_bytes(b"")
        yield temp_path
        replace_file(temp_path, path)
    finally:
        temp_path.unlink(missing_ok=True)


def replace_file(source_path: Path, target_path: Path) -> None:
    """Rename `source_path` to `target_path`, so that content and name survive a power failure."""
    fsync_file(source_path)
    source_path.replace(target_path)
    fsync_directory(target_path.parent)


def create_directory(path: Path) -> None:
    """Create the directory `path` and its parents if absent, and flush them to the disk."""
    if not path.is_dir():
        create_directory(path.parent)
        path.mkdir(exist_ok=True)
        fsync_directory(path.parent)


def fsync_file(path: Path) -> None:
    """Flush `path` to the disk, so that it survives a power failure."""
    with path.open("r+b") as file:
        _fsync_descriptor(file.fileno())


def fsync_directory(path: Path) -> None:
    """Flush the entries of the directory `path` to the disk, where the system allows it."""
    # Windows cannot open a directory, nor can any system open one that is write-only.
    with suppress(PermissionError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            with _suppress_unsupported_sync():
                _fsync_descriptor(descriptor)
        finally:
            os.close(descriptor)


def _fsync_descriptor(descriptor: int) -> None:
    if sys.platform == "darwin":
        # On macOS, fsync leaves the data in the drive's cache.
        with _suppress_unsupported_sync():
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


@contextmanager
def _suppress_unsupported_sync() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _UNSUPPORTED_SYNC_ERRNOS:
            raise
