"""Verifies stored sources against their SHA-256 digests, and repairs them.

SQLite's integrity check covers the structure of its pages, and not the bytes of a BLOB.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from app.errors import CorruptDatabaseError, UserError
from app.store.files import DATABASE_FILE_NAME, connect_read_only

_MARKER_DIRECTORY_NAME = "damaged"
"""Holds an empty file for the id of each source that a backup or an export found damaged."""


class DamagedSource(NamedTuple):
    id: int
    project_id: int
    name: str
    sha256: str

    @property
    def message(self) -> str:
        return describe_damaged_source(self.name)


def describe_damaged_source(name: str) -> str:
    return (
        f"The stored copy of {name} is damaged. What was read from it is stored separately. "
        "To repair it, add the same file to the project again."
    )


def find_damaged_sources(
    database_path: Path, source_ids: Iterable[int] | None = None
) -> list[DamagedSource]:
    """Return the damaged sources among `source_ids`, or among all sources if that is None."""
    selected_ids = None if source_ids is None else set(source_ids)
    with connect_read_only(database_path) as db:
        db.execute("BEGIN")
        rows = db.execute("SELECT id, project_id, name, sha256 FROM sources ORDER BY id").fetchall()
        return [
            source
            for source in map(DamagedSource._make, rows)
            if (selected_ids is None or source.id in selected_ids) and not _is_intact(db, source)
        ]


def verify_backup(directory: Path, backup_path: Path) -> list[DamagedSource]:
    """Return and record the damaged sources in a new backup of the data directory `directory`."""
    damaged_sources = find_damaged_sources(backup_path)
    record_damaged_sources(directory, (source.id for source in damaged_sources))
    return damaged_sources


def filter_superseded_backups(
    older_paths: Sequence[Path], damaged_sources: Sequence[DamagedSource]
) -> list[Path]:
    """Return the `older_paths` that have no intact copy of a new backup's `damaged_sources`."""
    return [
        path
        for path in older_paths
        if not (damaged_sources and _has_intact_copy(path, damaged_sources))
    ]


def record_damaged_sources(directory: Path, source_ids: Iterable[int]) -> None:
    """Record `source_ids`, so that pages can report them without hashing every source."""
    for source_id in source_ids:
        (directory / _MARKER_DIRECTORY_NAME).mkdir(exist_ok=True)
        (directory / _MARKER_DIRECTORY_NAME / str(source_id)).touch()


def list_recorded_damage(directory: Path) -> list[DamagedSource]:
    """Return the recorded sources of the data directory `directory` that are still damaged."""
    markers = directory.glob(f"{_MARKER_DIRECTORY_NAME}/*")
    source_ids = [int(marker.name) for marker in markers if marker.name.isdecimal()]
    return find_damaged_sources(directory / DATABASE_FILE_NAME, source_ids) if source_ids else []


def _is_intact(db: sqlite3.Connection, source: DamagedSource) -> bool:
    try:
        (content,) = db.execute("SELECT content FROM sources WHERE id = ?", (source.id,)).fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
        return False
    return sha256(content).hexdigest() == source.sha256


def _has_intact_copy(backup_path: Path, sources: Sequence[DamagedSource]) -> bool:
    try:
        with connect_read_only(backup_path) as db:
            stored_sources = set(db.execute("SELECT id, sha256 FROM sources"))
            return any(
                (source.id, source.sha256) in stored_sources and _is_intact(db, source)
                for source in sources
            )
    except CorruptDatabaseError:
        return False
    except UserError:
        return True  # It cannot be opened now, so it may be intact.
