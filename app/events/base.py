"""The base class of all events."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema


class Event(BaseModel):
    """One change by a user, stored permanently as JSON.

    A new field needs a default. Renaming or removing a field needs a migration, since an unknown
    key is an error. Events hold no row ids, so they stay valid when an archive is imported
    elsewhere. A name in an event means what it meant when the event was appended.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")
    kind: ClassVar[str]
    """The stored identifier of the event type. It must be unique and never change."""
    undone_before: SkipJsonSchema[tuple[int, ...] | None] = Field(
        default=None, exclude_if=lambda value: value is None
    )
    """The scheme, label and lexeme events that were undone when this one was appended, by their
    indices in the log. `append_event` sets it for the event types that hold names.
    """

    def format_summary(self) -> str:
        """Return the line that the History page shows. It is stored with the event."""
        raise NotImplementedError
