"""Events that change the scheme or its labels, or dismiss an item on the Review page."""

from typing import Literal, Self

from app.events.base import Event
from app.grammar.glossing.labels import Slot
from app.grammar.labeling.models import LabelDeclaration, LabelKey, LabelKind, normalize_atom
from app.grammar.lexicon.identity import LexemeReference
from app.grammar.scheme.components import FrozenModel
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.operations.registry import StoredSchemeOperation
from app.grammar.scheme.rename_maps import SchemeRenameMap
from app.text_format import format_count, format_truncated_list

LABEL_FIELD_NAMES = ("kind", "dimension", "meaning", "same_as")
ACCEPTED_DRAFT_NOTE = "Accepted the drafted scheme"
NEW_DRAFT_NOTE = "Started again from a new draft"
_DRAFT_NOTES = ACCEPTED_DRAFT_NOTE, NEW_DRAFT_NOTE
"""Stored events are recognized by these notes, so their spelling must never change."""


class SchemeChangeEvent(Event):
    """A complete `scheme`, an operation (`amendment`), or both for the first edit of a draft.

    While an event with a complete scheme is active, the draft is not used.
    """

    kind = "scheme"
    scheme: Scheme | None = None
    amendment: StoredSchemeOperation | None = None
    renaming: SchemeRenameMap = SchemeRenameMap()
    """The names that this change replaced. Replay reads it only if there is no `amendment`."""
    freezes_draft: bool = False
    """Whether `scheme` is the draft. It then lies beneath the other events, and replaces none."""
    replaces_draft: bool = False
    """Whether the draft that it freezes replaces the one beneath the earlier events."""
    note: str = "Replaced the scheme"
    settles: str = ""
    """The code of the question that it answers, or its key if 0.4.0 stored the event."""

    def format_summary(self) -> str:
        return self.note

    @property
    def has_draft(self) -> bool:
        """Whether `scheme` was a draft. For an event that 0.4.0 stored, only its note may tell."""
        return self.freezes_draft or bool(self.amendment) or self.note in _DRAFT_NOTES


class LabelChange(FrozenModel):
    """A change to one `LabelDeclaration`. None leaves a field as it is, and "" clears it."""

    label: str
    slot: Slot | None = None
    kind: LabelKind | Literal[""] | None = None
    dimension: str | None = None
    meaning: str | None = None
    same_as: str | None = None

    @classmethod
    def from_declaration(cls, declaration: LabelDeclaration) -> Self:
        """Return the change that sets the non-empty fields of `declaration`."""
        return cls.model_validate(declaration.model_dump(exclude_defaults=True))

    @property
    def key(self) -> LabelKey:
        return LabelKey(normalize_atom(self.label), self.slot)

    @property
    def changed_fields(self) -> dict[str, str]:
        return self.model_dump(include=set(LABEL_FIELD_NAMES), exclude_none=True)

    def format_name(self) -> str:
        return f"{self.label} ({self.slot})" if self.slot else self.label

    def format_summary(self) -> str:
        """Describe the change in one line.

        >>> LabelChange(label="I", kind="inflection_class", meaning="").format_summary()
        'Label I: kind ‘inflection class’, meaning left to the draft'
        """
        fields = self.changed_fields | ({"kind": self.kind.replace("_", " ")} if self.kind else {})
        descriptions = (
            name.replace("_", " ") + (f" ‘{value}’" if value else " left to the draft")
            for name, value in fields.items()
        )
        return f"Label {self.format_name()}: {', '.join(descriptions)}"


class LabelEditEvent(Event):
    """Changes to the table of labels. They constrain the draft, and do not end it."""

    kind = "labels"
    changes: tuple[LabelChange, ...]
    renaming: SchemeRenameMap = SchemeRenameMap()
    """The names that it changed in the draft, if an earlier event could refer to one."""

    def format_summary(self) -> str:
        if len(self.changes) == 1:
            return self.changes[0].format_summary()
        names = [change.format_name() for change in self.changes]
        return f"Changed {format_count(len(names), 'label')}: {format_truncated_list(names)}"


class ReviewResolvedEvent(Event):
    """Hides the question or orphaned event that `settles` identifies, and changes nothing else."""

    kind = "settled"
    settles: str
    note: str
    lexemes: tuple[LexemeReference, ...] = ()
    """The two lexemes of a merge question, whose code changes if homonyms swap names."""

    def format_summary(self) -> str:
        return self.note
