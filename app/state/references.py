"""Resolves the lexemes, classes and cells that events name against a project's current state.

A name means what it meant when its event was appended. `SchemeHistory` and `LexemeHistory` turn it
into an id in the version that the event saw, and the id into a name in the current version.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from app.corpus.models import Word
from app.coverage.attestation import ParadigmCell, ParadigmKey
from app.elicitation.models import ElicitationItem, ElicitationTarget
from app.events.corrections import CorrectionEvent, WordChange
from app.events.elicitation import AnswersRecordedEvent, ItemAddedEvent, SheetCreatedEvent
from app.events.log import EventLog
from app.grammar.analysis.cell_matcher import CellMatch, match_manual_cell
from app.grammar.codes import parse_code
from app.grammar.glossing.segments import segment_word
from app.grammar.lexicon.identity import LexemeReference, can_have_stem, strip_homonym_suffix
from app.grammar.lexicon.operations import AnyLexemeOperation
from app.grammar.lexicon.overrides import WordAssignment
from app.grammar.scheme.cells import Cell, parse_manual_placement, try_parse_cell
from app.grammar.scheme.components import Region
from app.grammar.scheme.identity import StaleReferenceError
from app.state.corrections import ActiveChange, assign_cell
from app.state.lexemes import LexemeHistory
from app.state.scheme import SchemeHistory
lazy from app.state.analysis import ProjectAnalysis


def resolve_item_target(
    target: ElicitationTarget, event_id: int, analysis: ProjectAnalysis
) -> ParadigmCell | None:
    """Return the current paradigm and cell of `target`, from the event `event_id`, or None.

    If the lexeme has left the class of `target`, the cell must be in exactly one of its others.
    """
    event_id = _find_item_event(analysis.scheme_history.event_log, target, event_id)
    reference = LexemeReference(name=target.lexeme, root=(target.gloss, target.stem))
    lexeme = analysis.lexeme_history.resolve_name(reference, event_id)
    lexeme = lexeme or _find_reanalyzed_lexeme(target, analysis)
    try:
        verb_class, cell = _resolve_cell(
            analysis.scheme_history, event_id, target.verb_class, target.cell
        )
    except StaleReferenceError:
        return None
    tables = analysis.scheme.cell_tables
    classes = [name for name in tables if (lexeme, name) in analysis.attested_paradigms]
    outcomes = (
        match_manual_cell(tables[name], name, cell)
        for name in ([verb_class] if verb_class in classes else classes)
    )
    match [outcome for outcome in outcomes if isinstance(outcome, CellMatch)]:
        case [outcome] if lexeme:
            return ParadigmKey(lexeme, outcome.verb_class), outcome.cell
    return None


def resolve_doubtful_region(
    item: ElicitationItem, event_id: int, scheme_history: SchemeHistory
) -> Region:
    """Return the region that `item` asks about, under current names. It is empty if it has none."""
    if region := _parse_doubtful_region(item):
        event_id = _find_item_event(scheme_history.event_log, item, event_id)
        translator = scheme_history.get_translator(event_id)
        with suppress(StaleReferenceError):
            return translator.map_exact_region(region) if translator else region
    return {}


def resolve_word_changes(event_log: EventLog, scheme_history: SchemeHistory) -> list[ActiveChange]:
    """Return the changes of the active corrections, with manual placements under current names."""

    def resolve_placement(event_id: int, word: Word) -> Word:
        if placement := parse_manual_placement(word.features):
            return assign_cell(
                word, word.lemma, *_resolve_cell(scheme_history, event_id, *placement)
            )
        return word

    def resolve_change(event_id: int, change: WordChange) -> ActiveChange:
        try:
            # An anchored `was` comes from the source. Any other may result from a correction.
            old_word = change.was if change.anchor else resolve_placement(event_id, change.was)
            update = {"was": old_word, "now": resolve_placement(event_id, change.now)}
        except StaleReferenceError:
            return ActiveChange(event_id, change, is_stale=True)
        return ActiveChange(event_id, change.model_copy(update=update))

    return [
        resolve_change(event_id, change)
        for event_id, correction in event_log.get_events_by_id(CorrectionEvent).items()
        for change in correction.changes
    ]


def resolve_lexeme_operations(
    lexeme_history: LexemeHistory, scheme_history: SchemeHistory
) -> Iterator[tuple[int, AnyLexemeOperation | None]]:
    """Yield each active lexeme operation under current names, or None if it cannot be resolved."""
    for event_id, operation in lexeme_history.iter_operations():
        resolved_operation = operation
        if operation and operation.has_scheme_names:
            translator = scheme_history.get_translator(event_id)
            try:
                resolved_operation = (
                    operation.translate_names(translator) if translator else operation
                )
            except StaleReferenceError:
                resolved_operation = None
        yield event_id, resolved_operation


def resolve_word_assignment(
    lexeme_history: LexemeHistory, event_id: int, word: Word, reference: LexemeReference
) -> WordAssignment:
    """Return the lexeme of the manually placed `word`, as of its correction `event_id`."""
    name = lexeme_history.resolve_name(reference, event_id, until_id=event_id)
    if name is None and reference.root and lexeme_history.root_index.get_roots(reference.name):
        # Its lexeme has left the texts, and a homonym has the name.
        name = f"{strip_homonym_suffix(reference.name)} ({reference.root[1]})"
    return WordAssignment(word, name or reference.name)


def _resolve_cell(
    scheme_history: SchemeHistory, event_id: int, verb_class: str, cell: Cell
) -> tuple[str, Cell]:
    translator = scheme_history.get_translator(event_id)
    return translator.map_cell(verb_class, cell) if translator else (verb_class, cell)


def _parse_doubtful_region(item: ElicitationItem) -> Region:
    """Invert `format_region_code`, or `format_legacy_region` for an item that 0.4.0 stored."""
    region: Region = {}
    for pair in parse_code(item.doubt_code)[1:]:
        dimension, _, value = pair.partition("=")
        region[dimension] = (*region.get(dimension, ()), value)
    if region or not item.doubt:
        return region
    # A dimension's name can contain spaces, so the cell supplies the names.
    dimensions = sorted(try_parse_cell(item.cell) or (), key=len, reverse=True)
    for part in item.doubt.split(" with "):
        matches = (name for name in dimensions if part.startswith(f"{name} "))
        dimension = next(matches, part.partition(" ")[0])
        region[dimension] = tuple(part.removeprefix(f"{dimension} ").split(", "))
    return region


def _find_item_event(event_log: EventLog, target: ElicitationTarget, event_id: int) -> int:
    """Return the event that wrote the names in `target`: an answer only holds a copy of them."""
    if event_log.get_row(event_id).kind != AnswersRecordedEvent.kind:
        return event_id
    records = event_log.get_event(AnswersRecordedEvent, event_id).given
    sheets = {record.sheet for record in records if record.item == target}
    for row in reversed(event_log.rows):
        items: Sequence[ElicitationTarget] = ()
        if row.id < event_id and row.kind == SheetCreatedEvent.kind:
            created = event_log.get_event(SheetCreatedEvent, row.id)
            items = created.items if created.sheet in sheets else ()
        elif row.id < event_id and row.kind == ItemAddedEvent.kind:
            added = event_log.get_event(ItemAddedEvent, row.id)
            items = [added.item] if added.sheet in sheets else ()
        if target in items:
            return row.id
    return event_id


def _find_reanalyzed_lexeme(target: ElicitationTarget, analysis: ProjectAnalysis) -> str | None:
    """Return the lexeme of the forms that had the root of `target` until they were glossed anew.

    A shared stem or gloss alone is no evidence, since homophones and homonyms have one too.
    """
    former_words = [
        word
        for word in analysis.former_words
        if can_have_stem(word, [target.stem]) and segment_word(word).gloss
    ]
    own_words = [word for word in former_words if segment_word(word).gloss == target.gloss]
    forms = {
        word.form for word in own_words or former_words if segment_word(word).stem or own_words
    }
    lexemes = {
        placement.lexeme
        for word, placement in analysis.verb_analysis.placements.items()
        if word.form in forms
    }
    return lexemes.pop() if len(lexemes) == 1 else None
