"""The detail view of a lexeme, and validation and recording of edits to it."""

from dataclasses import dataclass

from app.errors import NotFoundError, UserError
from app.events.lexemes import LexemeEditEvent
from app.events.log import append_event
from app.grammar.aggregation import sort_by_frequency, sum_counts
from app.grammar.analysis.models import Lexeme, PlacementStatus
from app.grammar.lexicon.identity import get_gloss_and_stem
from app.grammar.lexicon.operations import (
    AnyLexemeOperation,
    MarkImpossibleOperation,
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
    UpdateLexemeOperation,
)
from app.grammar.scheme.cells import Cell, find_cells_within, try_parse_cell
from app.grammar.scheme.components import Region
from app.state.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class RootFrequency:
    gloss: str
    stem: str
    tokens: int


@dataclass(frozen=True, slots=True)
class LexemeDetail:
    lexeme: Lexeme
    roots: list[RootFrequency]
    tokens: dict[str, int]
    """Token counts by class, most frequent first."""
    unplaced: int
    chosen_classes: tuple[str, ...]
    """The classes that the user assigned. Empty if the scheme determines them."""
    impossible: dict[int, MarkImpossibleOperation]
    """The regions marked as impossible, keyed by the event id that undoes each."""
    merged: list[str]
    """The former names that resolve to this lexeme."""


def get_lexeme(snapshot: Snapshot, name: str) -> Lexeme:
    """Return the lexeme whose current or former name is `name`, or raise NotFoundError."""
    lexeme = snapshot.lexemes.get(snapshot.analysis.resolve_lexeme_name(name))
    if lexeme is None:
        raise NotFoundError(f'There is no verb called "{name}". The Verbs page lists them.')
    return lexeme


def get_lexeme_detail(snapshot: Snapshot, name: str) -> LexemeDetail:
    lexeme = get_lexeme(snapshot, name)
    frequencies = snapshot.analysis.counted_corpus.word_frequencies
    overrides = snapshot.analysis.lexeme_overrides
    placements = [
        (word, placement)
        for word, placement in snapshot.analysis.verb_analysis.placements.items()
        if placement.lexeme == lexeme.name
    ]
    root_counts = sum_counts(
        (get_gloss_and_stem(word, placement), frequencies[word]) for word, placement in placements
    )
    class_counts = sum_counts(
        (placement.verb_class, frequencies[word])
        for word, placement in placements
        if placement.verb_class
    )
    return LexemeDetail(
        lexeme,
        roots=[RootFrequency(*root, root_counts[root]) for root in sort_by_frequency(root_counts)],
        tokens={
            verb_class: class_counts[verb_class] for verb_class in sort_by_frequency(class_counts)
        },
        unplaced=sum(
            frequencies[word]
            for word, placement in placements
            if placement.status is PlacementStatus.UNPLACED
        ),
        chosen_classes=overrides.manual_classes.get(lexeme.name, ()),
        impossible={
            event_id: exclusion
            for event_id, exclusion in overrides.exclusions.items()
            if exclusion.lexeme == lexeme.name
        },
        merged=[
            old_name
            for old_name, new_name in overrides.current_names.items()
            if new_name == lexeme.name != old_name
        ],
    )


def get_cell_region(snapshot: Snapshot, verb_class: str, cell: Cell) -> Region:
    """Return the region that `cell` covers, with joined values expanded.

    `cell` comes from a URL. If it is malformed, the region is empty.
    """
    cell_values = try_parse_cell(cell, allow_empty_pairs=True) or {}
    return {
        axis.name: axis.expand_value(cell_values[axis.name])
        for axis in snapshot.get_cell_space(verb_class).axes
        if axis.name in cell_values
    }


def edit_lexeme(snapshot: Snapshot, operation: AnyLexemeOperation) -> None:
    append_event(snapshot.project, build_lexeme_event(snapshot, operation))


def build_lexeme_event(
    snapshot: Snapshot, operation: AnyLexemeOperation, question_code: str = ""
) -> LexemeEditEvent:
    """Validate `operation` and build its event, which resolves `question_code`, if given.

    The event stores the most frequent root of each lexeme involved, which identifies the lexeme
    if a homonym later takes its name.
    """
    detail = get_lexeme_detail(snapshot, operation.lexeme)
    operation = _normalize_operation(snapshot, operation, detail)
    _validate_operation(snapshot, operation, detail)
    membership = snapshot.analysis.lexeme_overrides.membership
    identifying_roots = {
        name: root
        for name in operation.lexeme_names.values()
        if (root := membership.get_most_frequent_root(name))
    }
    return LexemeEditEvent(edit=operation, settles=question_code, roots=identifying_roots)


def _normalize_operation(
    snapshot: Snapshot, operation: AnyLexemeOperation, detail: LexemeDetail
) -> AnyLexemeOperation:
    """Return `operation` with current lexeme names, and without fields that change nothing."""
    updates: dict[str, str | None] = {"lexeme": detail.lexeme.name}
    match operation:
        case MergeLexemeOperation():
            updates["into"] = get_lexeme(snapshot, operation.into).name
        case UpdateLexemeOperation():
            # Storing an unchanged field would stop it from tracking the corpus.
            current_values = {
                "citation": detail.lexeme.citation,
                "stems": detail.lexeme.stems,
                "classes": detail.chosen_classes,
            }
            for name, value in current_values.items():
                if getattr(operation, name) == value:
                    updates[name] = None
    return operation.model_copy(update=updates)


def _validate_operation(
    snapshot: Snapshot, operation: AnyLexemeOperation, detail: LexemeDetail
) -> None:
    roots = {(root.gloss, root.stem) for root in detail.roots}
    match operation:
        case MergeLexemeOperation() if operation.into == operation.lexeme:
            raise UserError("Choose another verb to merge it with.")
        case RenameLexemeOperation() if operation.name in snapshot.lexemes:
            raise UserError(f"There is already a verb ‘{operation.name}’.")
        case SplitLexemeOperation() if not set() < set(operation.roots) < roots:
            raise UserError("Tick some of its stems, but not all.")
        case SplitLexemeOperation() if operation.name == operation.lexeme:
            raise UserError("Give the stems that go a name of their own.")
        case UpdateLexemeOperation() if operation == UpdateLexemeOperation(lexeme=operation.lexeme):
            raise UserError("Nothing was changed.")
        case UpdateLexemeOperation():
            # `get_cell_space` raises NotFoundError for an unknown class.
            for verb_class in operation.classes or ():
                snapshot.get_cell_space(verb_class)
        case MarkImpossibleOperation(verb_class=verb_class, region=region):
            if not (region and find_cells_within(snapshot.get_cell_space(verb_class), region)):
                raise UserError("No cell lies wholly within what is ticked. Tick more values.")
