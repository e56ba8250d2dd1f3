"""Backs up the database, and restores a backup in full or as a copy of one project."""

from pathlib import Path
from tempfile import TemporaryFile

from app.errors import NotFoundError, UserError
from app.project import Project
from app.services.exports.archive_export import write_archive
from app.services.exports.archive_import import import_archive
from app.services.projects import generate_unique_name, list_projects
from app.store import backups, projects, restore, source_integrity
from app.store.accounts import Account
from app.store.backups import BackupFile, BackupReason
from app.store.database import Store, get_utc_now
from app.store.files import DATABASE_FILE_NAME, copy_database
from app.store.output_files import validate_output_path

MAX_COPY_NAME_PREFIX_LENGTH = 40
"""Leaves room within `MAX_NAME_LENGTH` for a date and a numeric suffix."""


def list_backups(directory: Path) -> list[BackupFile]:
    return backups.list_backup_files(directory)


def create_backup(store: Store, target: Path | None = None) -> Path:
    """Copy the database to the file or directory `target`, and return the backup's path.

    If `target` is None, the backup is added to those in the data directory.
    """
    with store.get_lock("backup"):
        if target is None:
            return backups.create_backup_file(store.directory, BackupReason.ON_REQUEST)
        if target.is_dir():
            target /= f"paraquest-{get_utc_now():%Y-%m-%dT%H%M%SZ}.db"
        if target.exists(follow_symlinks=False):
            raise UserError(f"{target} exists already. Choose a new name for the backup.")
        validate_output_path(store.directory, target)
        copy_database(store.directory / DATABASE_FILE_NAME, target)
        source_integrity.verify_backup(store.directory, target)
        return target


def describe_backup_damage(store: Store) -> list[str]:
    """Return a message for each source, in any project, that a backup has found damaged."""
    names = {project.id: project.name for project in list_projects(store, deleted=None)}
    return [
        f"{names[source.project_id]}: {source.message}"
        for source in source_integrity.list_recorded_damage(store.directory)
    ]


def restore_backup(directory: Path, backup: Path) -> Path | None:
    """Replace the database in `directory` with `backup`, which is a path or a backup's name.

    Returns the path at which the replaced database was saved, or None if there was none.
    """
    named_backup = _find_backup(directory, str(backup))
    return restore.restore_database(directory, named_backup.path if named_backup else backup)


def restore_project_copy(project: Project, backup_name: str, owner: Account | None) -> Project:
    """Create a new project with the state that `project` had in the backup `backup_name`."""
    store = project.store
    backup = _find_backup(store.directory, backup_name)
    if backup is None:
        raise NotFoundError("That backup is no longer kept. Choose another.")
    with (
        restore.open_backup(backup.path, store.directory) as backup_store,
        TemporaryFile(dir=backup_store.directory) as file,
    ):
        with backup_store.begin_read() as db:
            if all(row.id != project.id for row in projects.list_project_rows(db)):
                raise NotFoundError("This project is newer than that backup. Choose a later one.")
        backup_project = Project(backup_store, project.id, project.name)
        write_archive(backup_project, file, recordings_project=project, include_deleted=True)
        existing_names = [other.name for other in list_projects(store)]
        name = generate_unique_name(
            f"{project.name[:MAX_COPY_NAME_PREFIX_LENGTH]} of {backup.created_at:%Y-%m-%d}",
            existing_names,
        )
        return import_archive(store, backup_name, file, name, owner)


def _find_backup(directory: Path, name: str) -> BackupFile | None:
    return next((backup for backup in list_backups(directory) if backup.path.name == name), None)
