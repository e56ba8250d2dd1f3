"""Events that create elicitation sheets and record answers."""

import re

from pydantic import Field

from app.elicitation.models import ElicitationItem, FrozenRecord, ItemAnswer
from app.events.base import Event
from app.text_format import format_count


class CoverageRecord(FrozenRecord):
    """The coverage of one verb class when a sheet was created."""

    known: int
    """The count of cells with a form, summed over the class's verbs."""
    model_coverage: float | None


class SheetCreatedEvent(Event):
    kind = "sheet"
    sheet: int
    items: tuple[ElicitationItem, ...]
    """In the order of asking. Item numbers start at 1."""
    before: dict[str, CoverageRecord]
    """The coverage of each verb class, by name, before any answer."""

    def format_summary(self) -> str:
        return f"Made sheet {self.sheet}, with {format_count(len(self.items), 'question')}"


class ItemAddedEvent(Event):
    kind = "sheet_item"
    sheet: int
    number: int
    item: ElicitationItem

    def format_summary(self) -> str:
        return f"Added to sheet {self.sheet}: {self.item.prompt}"


class ItemDroppedEvent(Event):
    kind = "sheet_drop"
    sheet: int
    number: int

    def format_summary(self) -> str:
        return f"Dropped item {self.number} from sheet {self.sheet}"


class AnswerRecord(FrozenRecord):
    """An answer with a copy of its item, so that it survives if its sheet is undone."""

    sheet: int
    number: int
    item: ElicitationItem
    answer: ItemAnswer
    is_validated: bool = False
    """False before 0.5.0. Replay validates such an answer, since 0.1.0 stored any text."""


class AnswersRecordedEvent(Event):
    kind = "answers"
    given: tuple[AnswerRecord, ...]
    note: str
    agreeing_items: tuple[tuple[int, int], ...] | None = Field(
        default=None, exclude_if=lambda value: value is None
    )
    """The sheet and item numbers of the anonymous answers that the file repeats. It is set only if
    the file replaced others as a presumed correction, and so may be another speaker's.
    """

    @property
    def file_name(self) -> str | None:
        """The name of the uploaded file, which `note` holds, or None for a typed answer."""
        match = re.fullmatch(r"Recorded [\d,]+ answers? from (.*)", self.note)
        return match[1] if match else None

    def format_summary(self) -> str:
        return self.note


class TrainOnAcceptedEvent(Event):
    kind = "accepted_guesses_train"
    train: bool

    def format_summary(self) -> str:
        return f"{'Let' if self.train else 'Did not let'} accepted guesses train the model"
