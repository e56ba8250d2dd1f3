"""Reads and appends to a project's event log.

The scheme, settings, corrections and answers have no tables: each is replayed from the active
events, meaning those that are not undone. Every change therefore has an author and a timestamp, and
can be undone on its own.
"""

from collections.abc import Container, Sequence
from datetime import datetime
from typing import cast

from pydantic import BaseModel, ValidationError

from app.errors import ConflictError, NotFoundError, UserError
from app.events.base import Event
from app.events.corrections import CorrectionEvent
from app.events.elicitation import AnswersRecordedEvent, ItemAddedEvent, SheetCreatedEvent
from app.events.lexemes import LexemeEditEvent
from app.events.scheme import LabelEditEvent, SchemeChangeEvent
from app.project import Project
from app.store import events
from app.store.events import EventRow

_UNKNOWN_KEY_ERROR_TYPES = ("extra_forbidden", "unexpected_keyword_argument")
"""Pydantic's error types for an unknown key in a model, and in a dataclass or named tuple."""
_NAMING_EVENT_TYPES = (SchemeChangeEvent, LabelEditEvent, LexemeEditEvent)
"""The event types that determine what a name means."""
_REFERRING_EVENT_TYPES = (
    *_NAMING_EVENT_TYPES,
    CorrectionEvent,
    SheetCreatedEvent,
    ItemAddedEvent,
    AnswersRecordedEvent,
)
"""The event types that hold names of lexemes, classes, dimensions or values."""


class _EventHeader(BaseModel):
    """The field of `Event` that is read without parsing the rest of the body."""

    undone_before: tuple[int, ...] | None = None


def parse_event[E: Event](event_type: type[E], body: str, description: str) -> E:
    """Parse the stored JSON `body` as `event_type`, and reject unknown keys at any depth.

    Ignoring a key would silently drop the data of a field that was renamed, or that a later
    version added. Raises UserError, naming the event by `description`, for an unknown key, and
    ValidationError for any other mismatch.
    """
    try:
        return event_type.model_validate_json(body, extra="forbid")
    except ValidationError as error:
        for details in error.errors():
            if details["type"] in _UNKNOWN_KEY_ERROR_TYPES:
                key_path = ".".join(map(str, details["loc"]))
                raise UserError(
                    f'{description} has a field, "{key_path}", that this version of Paraquest '
                    "does not know. Update, and try again."
                ) from error
        raise


def parse_event_row[E: Event](event_type: type[E], row: EventRow) -> E:
    """Parse `row` of the event log as `event_type`. See `parse_event` for the errors."""
    return parse_event(event_type, row.body, f'The change "{row.summary}" in the history')


class EventLog:
    """An immutable view of a project's events. `rows` includes the undone ones."""

    def __init__(self, rows: Sequence[EventRow]) -> None:
        self.rows = rows
        self._active_rows_by_kind: dict[str, list[EventRow]] = {}
        self._rows_by_kind: dict[str, list[EventRow]] = {}
        self._indices_by_id = {row.id: index for index, row in enumerate(rows)}
        self._parsed_events: dict[int, Event] = {}
        self._contexts: dict[tuple[int, str], tuple[int, ...]] = {}
        for row in rows:
            self._rows_by_kind.setdefault(row.kind, []).append(row)
            if row.undone_at is None:
                self._active_rows_by_kind.setdefault(row.kind, []).append(row)

    def list_events[E: Event](self, event_type: type[E]) -> list[E]:
        """Return the active events of `event_type`, oldest first."""
        return list(self.get_events_by_id(event_type).values())

    def list_events_including_undone[E: Event](self, event_type: type[E]) -> list[E]:
        """Return every event of `event_type` that was ever appended, oldest first."""
        rows = self._rows_by_kind.get(event_type.kind, ())
        return [parse_event_row(event_type, row) for row in rows]

    def get_row(self, event_id: int) -> EventRow:
        return self.rows[self._indices_by_id[event_id]]

    def get_event[E: Event](self, event_type: type[E], event_id: int) -> E:
        """Return the event with `event_id`, whether it is active or undone."""
        if event_id not in self._parsed_events:
            self._parsed_events[event_id] = parse_event_row(event_type, self.get_row(event_id))
        return cast(E, self._parsed_events[event_id])

    def get_context(self, event_id: int, event_type: type[Event]) -> tuple[int, ...]:
        """Return the ids of the `event_type` events that were active when `event_id` was appended.

        For an event that 0.4.0 stored, this is inferred from the timestamps.
        """
        key = event_id, event_type.kind
        if key not in self._contexts:
            row = self.get_row(event_id)
            undone_indices = _EventHeader.model_validate_json(row.body).undone_before
            if undone_indices is None:
                undone_indices = self._list_undone_indices(until=row.made_at)
            self._contexts[key] = tuple(
                other.id
                for other in self._rows_by_kind.get(event_type.kind, ())
                if other.id < event_id and self._indices_by_id[other.id] not in undone_indices
            )
        return self._contexts[key]

    def attach_context[E: Event](self, event: E) -> E:
        """Return `event` as it is stored when it is appended to this log."""
        return event.model_copy(update={"undone_before": self._list_undone_indices()})

    def hide_events(self, event_ids: Container[int]) -> EventLog:
        """Return a log in which `event_ids` have no type. Every event retains its index."""
        return EventLog(
            [row._replace(kind="") if row.id in event_ids else row for row in self.rows]
        )

    def get_events_by_id[E: Event](self, event_type: type[E]) -> dict[int, E]:
        """Return the active events of `event_type` by id, oldest first."""
        return {
            row.id: self.get_event(event_type, row.id)
            for row in self._active_rows_by_kind.get(event_type.kind, ())
        }

    def get_latest_event[E: Event](self, event_type: type[E]) -> E | None:
        """Return the newest active event of `event_type`, if any."""
        rows = self._active_rows_by_kind.get(event_type.kind)
        return parse_event_row(event_type, rows[-1]) if rows else None

    def compute_version(self, *event_types: type[Event]) -> str:
        """Return a hash that changes whenever an event of `event_types` is appended or undone."""
        event_ids = tuple(
            row.id
            for event_type in event_types
            for row in self._active_rows_by_kind.get(event_type.kind, ())
        )
        return f"{hash(event_ids):x}"

    def _list_undone_indices(self, until: datetime = datetime.max) -> tuple[int, ...]:
        return tuple(
            self._indices_by_id[row.id]
            for event_type in _NAMING_EVENT_TYPES
            for row in self._rows_by_kind.get(event_type.kind, ())
            if row.undone_at and row.undone_at < until
        )


def load_event_log(project: Project) -> EventLog:
    with project.store.begin_read() as db:
        return EventLog(events.list_events(db, project.id))


def append_event(project: Project, event: Event, *, expected_version: str | None = None) -> int:
    """Store `event` and return its id.

    `expected_version` is the `EventLog.compute_version` of the event's type when the user loaded
    the page. If it is given and is outdated, as after an edit in another tab, raise ConflictError.
    """
    has_names = isinstance(event, _REFERRING_EVENT_TYPES)
    with project.store.begin_write() as db:
        needs_log = has_names or expected_version is not None
        current_log = EventLog(events.list_events(db, project.id) if needs_log else ())
        if expected_version not in (None, current_log.compute_version(type(event))):
            raise ConflictError(
                "This was changed elsewhere while you were editing, so your change was not "
                "saved. Open the page again to see how it stands now."
            )
        summary = event.format_summary()
        body = (current_log.attach_context(event) if has_names else event).model_dump_json()
        return events.insert_event(
            db, project.id, event.kind, summary, project.current_author, body
        )


def set_event_undone(project: Project, event_id: int, undone: bool) -> None:
    """Undo the event with `event_id`, or redo it if `undone` is False."""
    undone_by = project.current_author if undone else None
    with project.store.begin_write() as db:
        if not events.update_undone(db, project.id, event_id, undone_by):
            raise NotFoundError("That change is not in this project's history.")
