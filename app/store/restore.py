"""Restores a backup over a data directory's database, which may be lost, corrupt or too new."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import delete

from app.errors import CorruptDatabaseError, UserError
from app.store import backups, tables
from app.store.backups import BackupReason
from app.store.database import Store, create_data_directory, create_temp_directory
from app.store.files import (
    DATABASE_FILE_NAME,
    copy_database,
    create_directory,
    fsync_directory,
    overwrite_database,
)
from app.store.migration import read_database_revision

_DATABASE_FILE_SUFFIXES = ("", "-wal", "-shm", "-journal")


@contextmanager
def open_backup(backup_path: Path, directory: Path) -> Iterator[Store]:
    """Yield a migrated, temporary copy of `backup_path` inside the data directory `directory`."""
    if read_database_revision(backup_path) is None:
        raise UserError(
            f"{backup_path} is not a backup. Run `paraquest restore` to list those kept."
        )
    with create_temp_directory(directory) as temp_directory:
        copy_database(backup_path, temp_directory / DATABASE_FILE_NAME)
        store = Store(temp_directory)
        try:
            yield store
        finally:
            store.close()


def restore_database(directory: Path, backup_path: Path) -> Path | None:
    """Restore `backup_path`. Return the new location of the replaced database, if there was one."""
    with _acquire_all_locks(directory), open_backup(backup_path, directory) as backup_store:
        with backup_store.begin_write() as db:
            # Results refer to weights that may be deleted, and credentials may have been revoked.
            for table in (tables.results, tables.jobs, tables.credentials):
                db.execute(delete(table))
        replaced_path = _back_up_current_database(directory)
        overwrite_database(
            directory / DATABASE_FILE_NAME, backup_store.directory / DATABASE_FILE_NAME
        )
        for weights_path in directory.glob("projects/*/*.safetensors"):
            weights_path.unlink()
    return replaced_path


@contextmanager
def _acquire_all_locks(directory: Path) -> Iterator[None]:
    """Hold every lock in `directory`, since a running process caches the database's content."""
    lock_directory = directory / "locks"
    create_data_directory(directory)
    with ExitStack() as stack:
        try:
            for lock_path in {
                lock_directory / "server",
                lock_directory / "backup",
                *lock_directory.iterdir(),
            }:
                stack.enter_context(FileLock(lock_path, timeout=0))
        except Timeout:
            raise UserError(
                f"Paraquest is running on {directory}. Stop it, and then restore the backup."
            ) from None
        yield


def _back_up_current_database(directory: Path) -> Path | None:
    """Save the database or its remains among the backups. Return None if there are neither."""
    paths = [directory / f"{DATABASE_FILE_NAME}{suffix}" for suffix in _DATABASE_FILE_SUFFIXES]
    if not any(path.exists() for path in paths):
        return None
    try:
        return backups.create_backup_file(directory, BackupReason.BEFORE_RESTORE)
    except CorruptDatabaseError:
        # Keep the corrupt files, from which data may still be recoverable.
        salvage_directory = backups.find_unused_path(directory, "damaged")
        create_directory(salvage_directory)
        for path in filter(Path.exists, paths):
            shutil.move(path, salvage_directory)
        fsync_directory(salvage_directory)
        return salvage_directory
