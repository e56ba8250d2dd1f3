"""The table of labels: what the user declares of a label, and what the draft takes it for."""

from enum import StrEnum
from typing import NamedTuple

from app.grammar.glossing.labels import Slot
from app.grammar.glossing.parser import is_series_label
from app.grammar.glossing.respelling import LABEL_JOINER
from app.grammar.scheme.components import FrozenModel

AGREEMENT = "agreement"
TAM = "tam"
POLARITY = "polarity"
DIRECTION = "direction"
STANDARD_DIMENSIONS = (AGREEMENT, TAM, POLARITY, DIRECTION)


class LabelKind(StrEnum):
    """All but `INFLECTION` are fields of `LabelLists`."""

    INFLECTION = "inflection"
    DERIVATION = "derivation"
    OUTER = "outer"
    INFLECTION_CLASS = "inflection_class"
    IGNORED = "ignored"


class LabelKey(NamedTuple):
    """Identifies one reading of a label."""

    label: str
    """Atomic, and in uppercase unless it is a Greek letter."""
    slot: Slot | None = None
    """None for the reading in every slot that has no reading of its own."""


class LabelDeclaration(FrozenModel):
    """What the user or a list of abbreviations says of a label. An empty field is left to infer.

    Events store it, so a new field needs a default.
    """

    label: str
    slot: Slot | None = None
    kind: LabelKind | None = None
    dimension: str = ""
    """One of `STANDARD_DIMENSIONS`, or any other name. It implies the kind `INFLECTION`."""
    meaning: str = ""
    same_as: str = ""

    @property
    def key(self) -> LabelKey:
        return LabelKey(normalize_atom(self.label), self.slot)


class LabelOption(FrozenModel):
    """One possible classification of a label."""

    kind: LabelKind
    dimension: str = ""
    probability: float


class LabelExample(FrozenModel):
    form: str
    morph_line: str
    gloss_line: str


class LabelRow(FrozenModel):
    """One reading of a label, as the draft has it."""

    label: str
    slot: Slot | None = None
    tokens: int = 0
    """The number of verb tokens with the label. 0 if it is only declared."""
    position: int | None = None
    """The `TemplateSlot.position` of its usual slot. None if `tokens` is 0."""
    morphs: tuple[str, ...] = ()
    """The most frequent forms of its morphs."""
    examples: tuple[LabelExample, ...] = ()
    kind: LabelKind | None = None
    """None only for a label that no verb has and whose declaration implies no kind."""
    dimension: str = ""
    meaning: str = ""
    same_as: str = ""
    confidence: float = 1.0
    """The probability of `kind` and `dimension`. It is 1 if they are declared."""
    reason: str = ""
    """One sentence of evidence for `kind`."""
    options: tuple[LabelOption, ...] = ()
    """The classifications that the evidence allows, most probable first."""

    @property
    def key(self) -> LabelKey:
        return LabelKey(self.label, self.slot)


class TemplateSlot(FrozenModel):
    """One position of the affix template, whose labels rarely occur in two morphs of a word."""

    position: int
    """The distance from the root: negative for a prefix, and 0 for the root's own gloss."""
    labels: tuple[str, ...]
    """Most frequent first."""
    tokens: int
    is_clitic: bool = False


def normalize_atom(label: str) -> str:
    """Return the spelling of an atomic `label` in the table.

    >>> normalize_atom(" pst"), normalize_atom("α")
    ('PST', 'α')
    """
    label = label.strip().replace(LABEL_JOINER, "_")
    return label if is_series_label(label) else label.upper()
