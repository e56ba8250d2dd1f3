"""Queries on uploaded files, which are stored byte for byte with their import reports."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import astuple, replace
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import DatabaseError

from app.corpus.models import LexiconEntry, LexiconSense
from app.errors import NotFoundError
from app.store.database import get_utc_now
from app.store.source_integrity import describe_damaged_source
from app.store.tables import sources

EMPTY_SHA256 = sha256(b"").hexdigest()


class SourceRow(NamedTuple):
    id: int
    name: str
    sha256: str
    author: str
    added_at: datetime
    encoding: str | None
    """The encoding that the user chose for this file, if any."""
    report: str

    @property
    def is_redacted(self) -> bool:
        """Whether the content was removed, because it included a deleted or erased text."""
        return self.sha256 == EMPTY_SHA256


def compute_sha256(content: bytes) -> str:
    return sha256(content).hexdigest()


def insert_source(db: Connection, project_id: int, name: str, content: bytes, author: str) -> int:
    statement = insert(sources).values(
        project_id=project_id,
        name=name,
        sha256=compute_sha256(content),
        author=author,
        added_at=get_utc_now(),
        report="{}",
        entries="[]",
        content=content,
    )
    return int(db.execute(statement.returning(sources.c.id)).scalar_one())


def insert_archived_source(
    db: Connection, project_id: int, row: SourceRow, entries: Sequence[LexiconEntry], content: bytes
) -> int:
    """Insert a source from an archive, keeping its author and timestamp. Return its new id."""
    values = row._asdict() | {
        "id": None,
        "entries": _serialize_entries(entries),
        "content": content,
    }
    statement = insert(sources).values(project_id=project_id, **values)
    return int(db.execute(statement.returning(sources.c.id)).scalar_one())


def update_read_result(
    db: Connection,
    source_id: int,
    encoding: str | None,
    report: str,
    entries: Sequence[LexiconEntry],
) -> None:
    values = {"encoding": encoding, "report": report, "entries": _serialize_entries(entries)}
    db.execute(update(sources).where(sources.c.id == source_id).values(values))


def update_report(db: Connection, source_id: int, report: str) -> None:
    db.execute(update(sources).where(sources.c.id == source_id).values(report=report))


def list_source_rows(db: Connection, project_id: int) -> list[SourceRow]:
    """Return the sources of `project_id`, oldest first, including superseded versions."""
    query = select(*sources.c[SourceRow._fields]).where(sources.c.project_id == project_id)
    return [SourceRow(*row) for row in db.execute(query.order_by(sources.c.id))]


def load_source_content(db: Connection, source_id: int) -> bytes:
    return bytes(db.scalars(select(sources.c.content).where(sources.c.id == source_id)).one())


def salvage_source_content(db: Connection, source_id: int) -> bytes:
    """Return the content of `source_id`, unverified, or b"" if its chain of pages is corrupt."""
    try:
        return load_source_content(db, source_id)
    except DatabaseError as error:
        if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
        return b""


def load_intact_content(db: Connection, row: SourceRow) -> bytes:
    """Return the content of `row`. Raise NotFoundError if it is damaged or redacted."""
    if row.is_redacted:
        raise NotFoundError(
            f"{row.name} itself is not kept, because it held a text that was deleted or erased."
        )
    content = salvage_source_content(db, row.id)
    if compute_sha256(content) != row.sha256:
        raise NotFoundError(describe_damaged_source(row.name))
    return content


def repair_sources(db: Connection, project_id: int, content: bytes) -> bool:
    """Store `content` in each damaged source that has its digest. Return whether there was one."""
    query = select(sources.c.id).where(
        sources.c.project_id == project_id, sources.c.sha256 == compute_sha256(content)
    )
    damaged_ids = [
        source_id
        for source_id in db.scalars(query).all()
        if salvage_source_content(db, source_id) != content
    ]
    if damaged_ids:
        db.execute(update(sources).where(sources.c.id.in_(damaged_ids)).values(content=content))
    return bool(damaged_ids)


def redact_source(db: Connection, source_id: int) -> None:
    """Remove the content of `source_id`, and keep its row."""
    values = {"content": b"", "sha256": EMPTY_SHA256}
    db.execute(update(sources).where(sources.c.id == source_id).values(values))


def delete_source(db: Connection, source_id: int) -> None:
    db.execute(delete(sources).where(sources.c.id == source_id))


def load_source_entries(db: Connection, source_id: int) -> list[LexiconEntry]:
    return _deserialize_entries(
        db.scalars(select(sources.c.entries).where(sources.c.id == source_id)).one()
    )


def get_source_row(db: Connection, source_id: int) -> SourceRow:
    query = select(*sources.c[SourceRow._fields]).where(sources.c.id == source_id)
    return SourceRow(*db.execute(query).one())


def _serialize_entries(entries: Sequence[LexiconEntry]) -> str:
    return json.dumps([astuple(entry) for entry in entries])


def _deserialize_entries(entries_json: str) -> list[LexiconEntry]:
    return [_build_entry(*fields) for fields in json.loads(entries_json)]


def _build_entry(*fields: Any) -> LexiconEntry:
    """Build an entry from its JSON array, in which every tuple has become a list."""
    entry = LexiconEntry(*fields)
    senses = (LexiconSense(tuple(glosses), *rest) for glosses, *rest in entry.senses)
    return replace(entry, stems=tuple(entry.stems), senses=tuple(senses))
