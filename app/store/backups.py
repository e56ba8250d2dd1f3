"""The database backups in a data directory, named by timestamp and reason."""

import re
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from app.store import source_integrity
from app.store.files import DATABASE_FILE_NAME, copy_database, create_directory


class BackupReason(StrEnum):
    DAILY = "daily"
    BEFORE_MIGRATION = "before-update"
    ON_REQUEST = "on-request"
    BEFORE_RESTORE = "before-restoring"


MAX_BACKUP_COUNTS = {BackupReason.DAILY: 7, BackupReason.BEFORE_MIGRATION: 3}
"""The retention limit by reason. Other backups are never deleted automatically."""
_MAX_CLOCK_SKEW = timedelta(minutes=5)
_TIMESTAMP_FORMAT = "%Y-%m-%dT%H%M%SZ"
_FILE_NAME_PATTERN = re.compile(rf"(\d{{4}}-\d\d-\d\dT\d{{6}}Z)-({'|'.join(BackupReason)})\.db")


class BackupFile(NamedTuple):
    created_at: datetime
    reason: BackupReason
    path: Path
    size_bytes: int

    @property
    def is_future_dated(self) -> bool:
        """Whether the clock was wrong then or is wrong now, so that the backup's age is unknown."""
        return self.created_at.replace(tzinfo=UTC) > datetime.now(UTC) + _MAX_CLOCK_SKEW


def list_backup_files(directory: Path) -> list[BackupFile]:
    """Return the backups of the data directory `directory`, newest first, future-dated last."""
    backup_files = [
        BackupFile(
            datetime.strptime(name_match[1], _TIMESTAMP_FORMAT),
            BackupReason(name_match[2]),
            path,
            path.stat().st_size,
        )
        for path in (directory / "backups").glob("*.db")
        if (name_match := _FILE_NAME_PATTERN.fullmatch(path.name))
    ]
    return sorted(
        backup_files, key=lambda backup: (not backup.is_future_dated, backup), reverse=True
    )


def list_rotated_backups(directory: Path, reason: BackupReason) -> list[BackupFile]:
    """Return the backups that count towards the retention limit of `reason`, newest first.

    A future-dated backup neither counts nor expires: if the clock is wrong now, it is the newest.
    """
    return [
        backup
        for backup in list_backup_files(directory)
        if backup.reason is reason and not backup.is_future_dated
    ]


def create_backup_file(directory: Path, reason: BackupReason) -> Path:
    """Create and verify a backup, then delete expired ones. The caller holds the backup lock."""
    older_backups = list_rotated_backups(directory, reason)
    path = find_unused_path(directory, f"{reason}.db")
    for partial_path in path.parent.glob("*.unfinished*"):
        partial_path.unlink()
    copy_database(directory / DATABASE_FILE_NAME, path)
    damaged_sources = source_integrity.verify_backup(directory, path)
    if reason in MAX_BACKUP_COUNTS:
        old_paths = [backup.path for backup in older_backups[MAX_BACKUP_COUNTS[reason] - 1 :]]
        for expired_path in source_integrity.filter_superseded_backups(old_paths, damaged_sources):
            expired_path.unlink()
    return path


def find_unused_path(directory: Path, suffix: str) -> Path:
    """Return a new timestamped path that ends in `suffix`, in the backups directory."""
    create_directory(directory / "backups")
    timestamp = datetime.now(UTC)
    while (path := directory / "backups" / f"{timestamp:{_TIMESTAMP_FORMAT}}-{suffix}").exists():
        timestamp += timedelta(seconds=1)
    return path
