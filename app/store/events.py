"""Queries on the event log. Undoing an event updates its row, and never deletes it."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, insert, select, update

from app.store import projects
from app.store.database import get_utc_now
from app.store.tables import events


class EventRow(NamedTuple):
    id: int
    kind: str
    summary: str
    author: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None
    body: str


def insert_event(
    db: Connection, project_id: int, kind: str, summary: str, author: str, body: str
) -> int:
    """Append an event, increment the project's revision, and return the event's id."""
    values = {"kind": kind, "summary": summary, "author": author, "body": body}
    statement = insert(events).values(project_id=project_id, made_at=get_utc_now(), **values)
    projects.increment_revision(db, project_id)
    return int(db.execute(statement.returning(events.c.id)).scalar_one())


def insert_archived_events(db: Connection, project_id: int, rows: Iterable[EventRow]) -> None:
    """Insert `rows` from an archive in their order, with new ids."""
    for row in rows:
        db.execute(insert(events), row._asdict() | {"id": None, "project_id": project_id})


def list_events(db: Connection, project_id: int, kind: str | None = None) -> list[EventRow]:
    """Return the events of `project_id`, of `kind` if given, oldest first, undone or not."""
    query = select(*events.c[EventRow._fields]).where(events.c.project_id == project_id)
    if kind:
        query = query.where(events.c.kind == kind)
    return [EventRow(*row) for row in db.execute(query.order_by(events.c.id))]


def update_undone(db: Connection, project_id: int, event_id: int, undone_by: str | None) -> bool:
    """Undo `event_id`, or redo it if `undone_by` is None. Return False if it does not exist."""
    result = db.execute(
        update(events)
        .where(events.c.project_id == project_id, events.c.id == event_id)
        .values(undone_by=undone_by, undone_at=None if undone_by is None else get_utc_now())
    )
    projects.increment_revision(db, project_id)
    return result.rowcount == 1


def update_event_content(db: Connection, row: EventRow) -> None:
    """Overwrite the content of the event `row.id`. Only erasing a text does this."""
    values = {"kind": row.kind, "summary": row.summary, "body": row.body}
    db.execute(update(events).where(events.c.id == row.id).values(values))
