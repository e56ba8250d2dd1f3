"""The results of analysis: each verb is placed in a cell, set aside, or unplaced with a reason."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from app.corpus.models import Word
from app.grammar.codes import parse_code
from app.grammar.scheme.cells import Cell
from app.text_format import format_alternatives


class PlacementStatus(StrEnum):
    PLACED = "placed"
    SET_ASIDE = "set_aside"
    UNPLACED = "unplaced"


class ReasonKind(StrEnum):
    """The kinds of `Placement.reason_code`. `describe_reason` shows the parameters of each."""

    NO_GLOSS = "no_gloss"
    SET_ASIDE_BY_RULE = "set_aside_by_rule"
    SET_ASIDE_BY_USER = "set_aside_by_user"
    NO_CLASS = "no_class"
    NOT_IN_CLASS = "not_in_class"
    UNKNOWN_LABEL = "unknown_label"
    UNKNOWN_COMBINATION = "unknown_combination"
    UNKNOWN_AGREEMENT = "unknown_agreement"
    UNKNOWN_VALUE = "unknown_value"
    MISSING_VALUE = "missing_value"
    AMBIGUOUS_VALUE = "ambiguous_value"
    UNUSED_DIMENSION = "unused_dimension"
    AMBIGUOUS_CELL = "ambiguous_cell"
    EXCLUDED_CELL = "excluded_cell"
    REMOVED_CELL = "removed_cell"
    IMPOSSIBLE_CELL = "impossible_cell"


def describe_reason(code: str) -> str:  # noqa: C901 (one case per kind)
    """Return the user-facing text for `code`, or `code` itself if it is not a reason code.

    >>> describe_reason("unknown_value:middle:tam:IMP")
    'The class middle has no tam IMP.'
    """
    match parse_code(code):
        case [ReasonKind.NO_GLOSS]:
            text = "It has no gloss that says which verb it is."
        case [ReasonKind.SET_ASIDE_BY_RULE, rule_reason]:
            text = rule_reason
        case [ReasonKind.SET_ASIDE_BY_USER]:
            text = "You set it aside."
        case [ReasonKind.NO_CLASS]:
            text = "No class of the scheme admits it."
        case [ReasonKind.NOT_IN_CLASS, lexeme, verb_class]:
            text = f"‘{lexeme}’ is not in the class {verb_class}, where this would belong."
        case [ReasonKind.UNKNOWN_LABEL, label]:
            text = f"The scheme does not know the label {label}."
        case [ReasonKind.UNKNOWN_COMBINATION, gloss]:
            text = f"No value is glossed {gloss}."
        case [ReasonKind.UNKNOWN_AGREEMENT, *labels]:
            text = f"No class has a place for the agreement {' with '.join(labels)}."
        case [ReasonKind.UNKNOWN_VALUE, verb_class, dimension, value]:
            text = f"The class {verb_class} has no {dimension} {value}."
        case [ReasonKind.MISSING_VALUE, dimension]:
            text = f"Its gloss gives no {dimension}."
        case [ReasonKind.AMBIGUOUS_VALUE, dimension, value, options, *context]:
            alternatives = format_alternatives(options.split(";"))
            text = (
                f"The {dimension} {value} is too vague: "
                f"in {' '.join(context)} it is {alternatives}."
            )
        case [ReasonKind.UNUSED_DIMENSION, dimension, *context]:
            text = f"In {' '.join(context)} there is no {dimension}."
        case [ReasonKind.AMBIGUOUS_CELL]:
            text = "It could be in several cells."
        case [ReasonKind.EXCLUDED_CELL, verb_class, *pairs]:
            values = " with ".join(pair.replace("=", " ", 1) for pair in pairs)
            text = f"The class {verb_class} excludes {values or 'it'}."
        case [ReasonKind.REMOVED_CELL, verb_class, cell]:
            text = f"It was put in {cell}, which the class {verb_class} no longer has."
        case [ReasonKind.IMPOSSIBLE_CELL, lexeme]:
            text = f"It is in a cell that you marked as impossible for ‘{lexeme}’."
        case _:
            text = code
    return text


class PlacementFault(NamedTuple):
    """The cause of an unplaced verb, as structured data from which quick fixes are built."""

    kind: Literal["label", "combination", "value", "absence", "excluded", "vague", "membership"]
    verb_class: str = ""
    values: tuple[tuple[str, str], ...] = ()
    """Dimension and value pairs that are missing, excluded or possible, depending on `kind`."""
    cells: tuple[Cell, ...] = ()
    """The cells that an ambiguous gloss could denote."""


@dataclass(frozen=True, slots=True)
class Placement:
    """The analysis of one distinct verb, shared by all of its tokens."""

    status: PlacementStatus
    form: str
    """The word as transcribed, without punctuation and the outer morphs at its edges."""
    lexeme: str = ""
    stem: str = ""
    verb_class: str = ""
    cell: Cell = ""
    reason_code: str = ""
    """Why the verb has no cell. Verbs that one fix would place have the same code."""
    reason: str = field(default="", init=False)
    """The user-facing text for `reason_code`."""
    labels: tuple[str, ...] = ()
    """The gloss labels that `reason_code` refers to."""
    fault: PlacementFault | None = None

    def __post_init__(self) -> None:
        if self.reason_code:
            object.__setattr__(self, "reason", describe_reason(self.reason_code))


@dataclass(frozen=True, slots=True)
class Lexeme:
    """A dictionary verb."""

    name: str
    """Unique in its project: the gloss, followed by a stem for the rarer of two homonyms."""
    gloss: str
    stems: tuple[str, ...]
    """Most frequent first."""
    citation: str = ""
    traits: tuple[str, ...] = ()
    """Inflection classes: inputs of the model that are never crossed with a dimension."""
    dictionary_stems: tuple[str, ...] = ()
    """Unlike the rest of `stems`, these are known without the texts, even to a held-out test."""


@dataclass(frozen=True, slots=True)
class VerbAnalysis:
    """The analysis of a corpus's distinct words under one scheme. Non-verbs are omitted."""

    placements: Mapping[Word, Placement]
    lexemes: Mapping[str, Lexeme]
