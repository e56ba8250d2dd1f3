"""Removes what deleted rows leave in a data directory: free pages, logs and temporary files."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import Timeout
from sqlalchemy import Connection

from app.errors import DiskError, UserError
from app.store import restore
from app.store.database import TEMP_DIRECTORY_NAME, Store
from app.store.files import (
    DATABASE_FILE_NAME,
    connect_database,
    copy_database,
    fsync_directory,
    translate_sqlite_errors,
)

QUEUE_FILE_NAME = "queue.db"
_PENDING_MARKER_NAME = "erasure-unfinished"
"""Exists from before an erasure is committed until its residue is gone. It is empty."""

logger = logging.getLogger(__name__)


def erase_from_backups(store: Store, erase_rows: Callable[[Connection], bool]) -> None:
    """Apply `erase_rows` to each backup, and atomically replace those for which it returns True.

    The caller holds the backup lock. A backup that cannot be read raises UserError, since it may
    hold both the content to erase and the only copy of other data.
    """
    backup_directory = store.directory / "backups"
    for partial_path in backup_directory.glob("*.unfinished*"):
        partial_path.unlink()
    if salvage_directory := next(backup_directory.glob("*-damaged"), None):
        raise _build_backup_error(salvage_directory)
    for path in sorted(backup_directory.glob("*.db")):
        with ExitStack() as stack:
            try:
                backup_store = stack.enter_context(restore.open_backup(path, store.directory))
            except DiskError:
                raise
            except UserError as error:
                raise _build_backup_error(path) from error
            with backup_store.begin_write() as db:
                has_changed = erase_rows(db)
            if has_changed:
                _compact_database(backup_store.directory / DATABASE_FILE_NAME)
                copy_database(backup_store.directory / DATABASE_FILE_NAME, path)


@contextmanager
def begin_erasure(store: Store) -> Iterator[Connection]:
    """Open a write transaction, and remove the residue of the rows that it deletes.

    The caller holds the backup lock. After a crash, `resume_erasure` removes the residue.
    """
    (store.directory / _PENDING_MARKER_NAME).touch()
    fsync_directory(store.directory)
    with store.begin_write() as db:
        yield db
    _remove_residue(store)


def resume_erasure(store: Store) -> None:
    """Finish an interrupted erasure, if there is one. A failure is logged, and retried later."""
    if not (store.directory / _PENDING_MARKER_NAME).exists():
        return
    try:
        with store.get_lock("backup").acquire(timeout=0):
            _remove_residue(store)
    except Timeout:
        pass  # The erasure is still running.
    except (UserError, OSError) as error:
        logger.warning("An erasure is not finished. %s", error)


def delete_path(path: Path) -> None:
    """Delete the file or directory `path`, if it exists."""
    with suppress(FileNotFoundError):
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


def _remove_residue(store: Store) -> None:
    _compact_database(store.directory / DATABASE_FILE_NAME)
    _clear_queue(store)
    for log_path in store.directory.glob("*.log*"):
        os.truncate(log_path, 0)  # Not deleted, since a running process has it open.
    for temporary_path in store.directory.glob(f"{TEMP_DIRECTORY_NAME}/*"):
        delete_path(temporary_path)
    (store.directory / _PENDING_MARKER_NAME).unlink(missing_ok=True)


def _clear_queue(store: Store) -> None:
    """Remove finished tasks, which name lexemes, from the free pages of the worker's queue."""
    try:
        with store.get_lock("server").acquire(timeout=0):
            for path in store.directory.glob(f"{QUEUE_FILE_NAME}*"):
                path.unlink()
    except Timeout:
        if (store.directory / QUEUE_FILE_NAME).exists():
            _compact_database(store.directory / QUEUE_FILE_NAME)


def _compact_database(path: Path) -> None:
    """Rebuild `path` from its live rows, and truncate its WAL file.

    `secure_delete` alone would miss the pages that earlier deletions freed without it.
    """
    with translate_sqlite_errors(path), connect_database(path) as db:
        db.execute("PRAGMA secure_delete = ON")
        db.execute("VACUUM")
        is_blocked, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_blocked:
        raise UserError(
            f"It is erased, but traces remain in {path.name}, which another program is reading. "
            "They are removed when Paraquest is next started."
        )


def _build_backup_error(path: Path) -> UserError:
    return UserError(
        f"Erasing is not finished, because the backup {path} is damaged or from a newer version, "
        "so nothing can be removed from it. Delete it or move it elsewhere, and then erase again."
    )
