"""Queries on projects and their revision counters."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from app.store.database import get_utc_now
from app.store.tables import jobs, projects, results


class ProjectRow(NamedTuple):
    id: int
    name: str
    revision: int
    """Incremented by every import and every event."""
    texts_revision: int
    """Incremented when a source is parsed."""
    results_revision: int
    """Incremented when a job saves a result that pages show."""
    changed_at: datetime
    deleted_at: datetime | None


def insert_project(db: Connection, project_id: int, name: str) -> None:
    db.execute(insert(projects).values(id=project_id, name=name, changed_at=get_utc_now()))


def rename_project(db: Connection, project_id: int, name: str) -> None:
    db.execute(update(projects).where(projects.c.id == project_id).values(name=name))


def update_deleted(db: Connection, project_id: int, deleted: bool) -> None:
    deleted_at = get_utc_now() if deleted else None
    db.execute(update(projects).where(projects.c.id == project_id).values(deleted_at=deleted_at))
    increment_revision(db, project_id)


def delete_project(db: Connection, project_id: int) -> None:
    """Delete the row of `project_id`, and by cascade every row that belongs to it."""
    db.execute(delete(projects).where(projects.c.id == project_id))


def delete_derived_rows(db: Connection, project_id: int) -> None:
    """Delete the results and job runs of `project_id`, which makes every job pending."""
    for table in (results, jobs):
        db.execute(delete(table).where(table.c.project_id == project_id))


def list_project_rows(db: Connection) -> list[ProjectRow]:
    return [ProjectRow(*row) for row in db.execute(select(projects).order_by(projects.c.name))]


def get_project_row(db: Connection, project_id: int) -> ProjectRow:
    return ProjectRow(*db.execute(select(projects).where(projects.c.id == project_id)).one())


def increment_revision(db: Connection, project_id: int, *, texts_changed: bool = False) -> None:
    db.execute(
        update(projects)
        .where(projects.c.id == project_id)
        .values(
            revision=projects.c.revision + 1,
            texts_revision=projects.c.texts_revision + int(texts_changed),
            changed_at=get_utc_now(),
        )
    )


def increment_results_revision(db: Connection, project_id: int) -> None:
    db.execute(
        update(projects)
        .where(projects.c.id == project_id)
        .values(results_revision=projects.c.results_revision + 1)
    )
