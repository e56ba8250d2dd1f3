"""Opens the data directory, and creates, finds and deletes its projects.

Some names are re-exported for the layers that may not import `app.store`.
"""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from platformdirs import user_data_path
from sqlalchemy import Connection

from app.errors import ConflictError, NotFoundError
from app.project import Project
from app.services.names import MAX_NAME_LENGTH, casefold_name, validate_name
from app.store import accounts, projects
from app.store.accounts import Account, ProjectRole
from app.store.database import Store as Store
from app.store.erasure import QUEUE_FILE_NAME as QUEUE_FILE_NAME
from app.store.erasure import resume_erasure
from app.store.maintenance import run_maintenance as run_maintenance


class ProjectNotFoundError(NotFoundError):
    """The project does not exist or is not accessible.

    The two cases are indistinguishable, since a project's name may itself be private.
    """

    def __init__(self, name: str) -> None:
        super().__init__(f'You have no project called "{name}". Importing texts creates one.')


def get_data_directory() -> Path:
    """Return `$PARAQUEST_DATA` if it is set, else the platform's user data directory."""
    configured_path = os.environ.get("PARAQUEST_DATA") or user_data_path(
        "Paraquest", appauthor=False
    )
    return Path(configured_path).expanduser().resolve()


def open_store(directory: Path | None = None) -> Store:
    """Open the store in `directory`, by default the data directory, and run its maintenance."""
    store = Store(directory or get_data_directory())
    resume_erasure(store)
    run_maintenance(store)
    return store


def list_projects(store: Store, *, deleted: bool | None = False) -> list[Project]:
    """Return the deleted projects, the others, or all if `deleted` is None."""
    with store.begin_read() as db:
        rows = projects.list_project_rows(db)
    return [
        Project(store, row.id, row.name) for row in rows if deleted in (None, bool(row.deleted_at))
    ]


def find_project(store: Store, name: str, *, deleted: bool | None = False) -> Project:
    """Return the project called `name`, ignoring case, or raise ProjectNotFoundError."""
    for project in list_projects(store, deleted=deleted):
        if casefold_name(project.name) == casefold_name(name):
            return project
    raise ProjectNotFoundError(name)


def create_project(store: Store, name: str, owner: Account | None = None) -> Project:
    with begin_project_creation(store, name, owner) as (project, _):
        return project


@contextmanager
def begin_project_creation(
    store: Store, name: str, owner: Account | None
) -> Iterator[tuple[Project, Connection]]:
    """Yield a new project and its open transaction, so that it can be populated atomically.

    Raises ConflictError if `name` is in use. A deleted project of that name is renamed instead.
    """
    name = validate_name(name)
    with store.begin_write() as db:
        rows_by_name = {casefold_name(row.name): row for row in projects.list_project_rows(db)}
        if existing_row := rows_by_name.get(casefold_name(name)):
            if not existing_row.deleted_at:
                raise ConflictError(f'The name "{existing_row.name}" is taken. Choose another.')
            projects.rename_project(db, existing_row.id, generate_unique_name(name, rows_by_name))
        # Skip the ids of existing directories, whose recordings the project would inherit.
        project_id = 1 + max(
            [store.get_max_directory_id(), *(row.id for row in rows_by_name.values())]
        )
        projects.insert_project(db, project_id, name)
        store.ensure_project_directory(project_id)
        if owner:
            accounts.set_role(db, project_id, owner.id, ProjectRole.OWNER)
        yield Project(store, project_id, name), db


def find_or_create_project(store: Store, name: str) -> Project:
    try:
        return create_project(store, name)
    except ConflictError:
        return find_project(store, name)


def set_project_deleted(project: Project, deleted: bool) -> None:
    """Soft-delete `project`, or restore it if `deleted` is false. No data is removed."""
    with project.store.begin_write() as db:
        projects.update_deleted(db, project.id, deleted)


def generate_unique_name(name: str, existing_names: Collection[str]) -> str:
    """Return `name`, with a numeric suffix if it is among `existing_names`, ignoring case.

    >>> generate_unique_name("Wugish", ["wugish", "Wugish (2)"])
    'Wugish (3)'
    """
    existing_keys = set(map(casefold_name, existing_names))
    suffixes = (f" ({number})" if number > 1 else "" for number in count(1))
    candidates = (name[: MAX_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(
        candidate for candidate in candidates if casefold_name(candidate) not in existing_keys
    )
