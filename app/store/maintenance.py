"""Automatic maintenance of a data directory: daily backups and removal of temporary files."""

import logging
import shutil
import sqlite3
import time
from datetime import timedelta

from filelock import Timeout

from app.errors import UserError
from app.store import backups
from app.store.backups import BackupReason
from app.store.database import TEMP_DIRECTORY_NAME, Store, get_utc_now
from app.store.files import connect_read_only

ONE_DAY = timedelta(days=1)
_PROJECT_REVISIONS_QUERY = "SELECT id, revision, changed_at FROM projects WHERE revision > 0"
logger = logging.getLogger(__name__)


def run_maintenance(store: Store) -> None:
    """Run the pending maintenance. Failures, such as a full disk, are logged and not raised."""
    try:
        with store.get_lock("backup").acquire(timeout=0):
            _delete_stale_temp_directories(store)
            if _needs_daily_backup(store):
                backups.create_backup_file(store.directory, BackupReason.DAILY)
    except Timeout:
        pass  # Another process holds the lock.
    except (UserError, OSError) as error:
        logger.warning("The daily backup was not made. %s", error)


def _needs_daily_backup(store: Store) -> bool:
    """Return whether the last daily backup is a day old and a project has changed since.

    Backing up unchanged data would expire every older state within a week. A change is detected by
    comparison with the backup's content, since the clock may have been wrong when it was made.
    """
    with store.begin_read() as db:
        revisions = set(map(tuple, db.exec_driver_sql(_PROJECT_REVISIONS_QUERY)))
    daily_backups = backups.list_rotated_backups(store.directory, BackupReason.DAILY)
    if not revisions or not daily_backups:
        return bool(revisions)
    last_backup = daily_backups[0]
    if get_utc_now() < last_backup.created_at + ONE_DAY:
        return False
    try:
        with connect_read_only(last_backup.path) as backup_db:
            return not revisions.issubset(backup_db.execute(_PROJECT_REVISIONS_QUERY))
    except UserError, sqlite3.Error:
        return True  # The last backup is unreadable.


def _delete_stale_temp_directories(store: Store) -> None:
    """Delete temporary directories that are over a day old, which a killed process left."""
    for path in store.directory.glob(f"{TEMP_DIRECTORY_NAME}/*"):
        if time.time() - path.stat().st_mtime > ONE_DAY.total_seconds():
            shutil.rmtree(path, ignore_errors=True)
