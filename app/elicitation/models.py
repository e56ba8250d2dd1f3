"""Elicitation items and answers. Events store these models, so field names must not change."""

from collections.abc import Callable, Collection
from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from app.coverage.attestation import ParadigmKey
from app.grammar.scheme.cells import Cell

MAX_FORM_LENGTH = 200
MAX_NOTE_LENGTH = 2000
NoteText = Annotated[str, Field(max_length=MAX_NOTE_LENGTH)]


class FrozenRecord(BaseModel):
    """Base class of the immutable models that elicitation events store."""

    model_config = ConfigDict(frozen=True, populate_by_name=True)


class ElicitationTarget(FrozenRecord):
    """A cell of a lexeme. `gloss` and `stem` identify the lexeme if its name changes."""

    lexeme: str
    gloss: str
    stem: str
    verb_class: str = Field(alias="class")
    cell: Cell

    @property
    def paradigm_key(self) -> ParadigmKey:
        return ParadigmKey(self.lexeme, self.verb_class)


class ElicitationItem(ElicitationTarget):
    """A question for a speaker, with the reason that it was selected."""

    prompt: str
    reason: str
    guess: str | None = None
    """The model's prediction at the time that the item was listed."""
    probability: float | None = None
    doubt: str = ""
    """For a question about the grammar, the doubtful region, from `format_legacy_region`."""
    doubt_code: str = ""
    """The code of that region. Items stored by 0.4.0 have only `doubt`."""


class ReplyOutcome(StrEnum):
    PRODUCED = "produced"
    ACCEPTED = "accepted"
    """The speaker agreed to an offered form. This is weak evidence, as it may be politeness."""
    REJECTED = "rejected"
    """The speaker rejected the reply's form or, if that is empty, the whole cell."""
    SKIPPED = "skipped"


OUTCOME_SYMBOLS = {
    ReplyOutcome.PRODUCED: "",
    ReplyOutcome.ACCEPTED: "+",
    ReplyOutcome.REJECTED: "*",
    ReplyOutcome.SKIPPED: "?",
}


class SpeakerReply(FrozenRecord):
    outcome: ReplyOutcome
    form: str = Field("", max_length=MAX_FORM_LENGTH)

    @property
    def notation(self) -> str:
        return OUTCOME_SYMBOLS[self.outcome] + self.form


class ItemAnswer(FrozenRecord):
    """One speaker's answer to one item. With no replies and no note, it retracts their last."""

    replies: tuple[SpeakerReply, ...] = ()
    speaker: NoteText = ""
    date: NoteText = ""
    """Stored verbatim, because a date such as 01/02 is ambiguous between locales."""
    note: NoteText = ""
    invalid_text: str = ""
    """Entries such as `n/a` that an earlier version stored as forms. They are no evidence."""

    @property
    def reply_notation(self) -> str:
        """The replies in the notation of `parse_replies`, followed by any `invalid_text`."""
        entries = [*(reply.notation for reply in self.replies), self.invalid_text]
        return ", ".join(filter(None, entries))

    @property
    def has_evidence(self) -> bool:
        """Whether the speaker produced, accepted or rejected anything."""
        return any(reply.outcome is not ReplyOutcome.SKIPPED for reply in self.replies)

    def list_forms(self, outcome: ReplyOutcome) -> list[str]:
        return [reply.form for reply in self.replies if reply.outcome is outcome and reply.form]

    def normalize_forms(self, normalize_form: Callable[[str], str]) -> ItemAnswer:
        replies = (
            reply.model_copy(update={"form": normalize_form(reply.form)}) for reply in self.replies
        )
        return self.model_copy(update={"replies": tuple(replies)})

    def contradicts_forms(self, forms: Collection[str]) -> bool:
        """Return whether a reply gives a form outside `forms`, or rejects one or all of them."""
        return any(
            (reply.form in ("", *forms)) == (reply.outcome is ReplyOutcome.REJECTED)
            for reply in self.replies
        )

    def is_duplicate_of(self, previous: ItemAnswer) -> bool:
        """Return whether every non-empty field equals the same field of `previous`."""
        return all(not value or value == getattr(previous, name) for name, value in self)
