"""The event log as the History page lists it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from app.events.scheme import SchemeChangeEvent
from app.services.pagination import ResultPage, paginate_rows
from app.services.queries.redaction import list_visible_events
from app.state.snapshot import Snapshot
from app.store.events import EventRow

HISTORY_PAGE_SIZE = 50


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    """One event. Timestamps are in UTC."""

    id: int
    kind: str
    summary: str
    author: str
    made_at: datetime
    undone_by: str | None
    undone_at: datetime | None
    is_replaced: bool
    """Whether this is a scheme change that a later, complete scheme has superseded."""
    is_lost: bool
    """Whether the event is orphaned: it is active, but all or part of it no longer applies."""


def list_history_entries(snapshot: Snapshot, page: int = 1) -> ResultPage[HistoryEntry]:
    """Return a page of all events, including undone ones, newest first."""
    base_event_id = snapshot.analysis.scheme_history.base_event_id or 0
    orphaned_ids = set(snapshot.analysis.orphaned_event_ids)

    def build_entries(rows: Sequence[EventRow]) -> list[HistoryEntry]:
        return [
            HistoryEntry(
                id=row.id,
                kind=row.kind,
                summary=row.summary,
                author=row.author,
                made_at=row.made_at,
                undone_by=row.undone_by,
                undone_at=row.undone_at,
                is_replaced=row.kind == SchemeChangeEvent.kind and row.id < base_event_id,
                is_lost=row.id in orphaned_ids,
            )
            for row in rows
        ]

    return paginate_rows(
        list_visible_events(snapshot)[::-1], page, HISTORY_PAGE_SIZE, build_entries
    )
