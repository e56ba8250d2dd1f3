"""Events that set a text's use, position or recording."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from app.events.base import Event
from app.events.log import EventLog


class TextUse(StrEnum):
    """Determines which figures and models a text contributes to."""

    NATURAL = "natural"
    ELICITED = "elicited"
    """Trains the model, but is excluded from growth curves and forecasts."""
    REFERENCE = "reference"
    """A trusted paradigm table, which tests models and never trains them."""
    LEFT_OUT = "left_out"
    DELETED = "deleted"

    @property
    def display_name(self) -> str:
        return {
            TextUse.NATURAL: "natural speech",
            TextUse.ELICITED: "elicited",
            TextUse.REFERENCE: "a reference paradigm",
            TextUse.LEFT_OUT: "left out of the counts",
            TextUse.DELETED: "deleted",
        }[self]


class TextUseEvent(Event):
    kind = "text_use"
    text: str
    use: TextUse
    is_copy: bool = Field(default=False, exclude_if=lambda value: not value)
    """Whether an import left `text` out, since another text has its sentences."""
    replaces: tuple[str, ...] = Field(default=(), exclude_if=lambda value: not value)
    """The texts that `text` is a copy of. The event applies only while they are all deleted."""

    @property
    def is_automatic(self) -> bool:
        return self.is_copy or bool(self.replaces)

    def format_summary(self) -> str:
        summary = f"Marked {self.text} as {self.use.display_name}"
        if self.replaces:
            return f"{summary}, while the text that it repeats is deleted"
        return f"{summary}, since another text has its sentences" if self.is_copy else summary


class TextMoveEvent(Event):
    kind = "text_move"
    text: str
    before: str | None
    """The key of the text that `text` now precedes, or None to move it to the end."""

    def apply_to(self, keys: Sequence[str]) -> list[str]:
        """Return the text keys `keys` in their order after this move."""
        if self.text not in keys:
            return list(keys)
        other_keys = [key for key in keys if key != self.text]
        index = other_keys.index(self.before) if self.before in other_keys else len(other_keys)
        return [*other_keys[:index], self.text, *other_keys[index:]]

    def format_summary(self) -> str:
        return f"Moved {self.text} " + (f"before {self.before}" if self.before else "to the end")


class RecordingEvent(Event):
    kind = "recording"
    text: str
    name: str
    """The name of the uploaded file."""
    file: Annotated[str, Field(pattern=r"^[0-9a-f]{64}\.\w{1,8}$")]
    """The file name in the project's `recordings` directory: a SHA-256 digest and an extension."""

    def format_summary(self) -> str:
        return f"Attached the recording {self.name} to {self.text}"


class RedactedEvent(Event):
    """Keeps the position of an event that concerned only a deleted or erased text."""

    kind = "redacted"

    def format_summary(self) -> str:
        return "A change to a text that was deleted or erased"


def get_use_events_by_text(event_log: EventLog) -> dict[str, TextUseEvent]:
    """Return the event that determines the use of each text, by text key."""
    use_events = event_log.list_events(TextUseEvent)
    unconditional_events = {event.text: event for event in use_events if not event.replaces}
    deleted_keys = {
        key for key, event in unconditional_events.items() if event.use is TextUse.DELETED
    }
    return {
        event.text: event
        for event in use_events
        if not event.replaces
        or (deleted_keys.issuperset(event.replaces) and event.text not in deleted_keys)
    }


def get_recordings_by_text(event_log: EventLog) -> dict[str, RecordingEvent]:
    """Return the newest active recording of each text, by text key."""
    return {recording.text: recording for recording in event_log.list_events(RecordingEvent)}
