"""Creation and editing of elicitation sheets."""

from collections.abc import Sequence

from app.coverage.attestation import ParadigmKey
from app.elicitation.models import ElicitationItem
from app.elicitation.selection.sheet_order import sort_sheet_items
from app.errors import ConflictError, NotFoundError, UserError
from app.events.elicitation import (
    CoverageRecord,
    ItemAddedEvent,
    ItemDroppedEvent,
    SheetCreatedEvent,
)
from app.events.log import append_event, set_event_undone
from app.grammar.scheme.cells import Cell
from app.services.elicitation.candidates import find_cell_prediction, is_candidate_cell
from app.services.elicitation.ranking import MAX_ITEM_COUNT, build_item
from app.services.queries.summary import compute_class_coverage
from app.state.sheets import Sheet, SheetEntry
from app.state.snapshot import Snapshot

MAX_SHEET_ITEM_COUNT = 2 * MAX_ITEM_COUNT


def get_sheet(snapshot: Snapshot, sheet_number: int) -> Sheet:
    if sheet_number not in snapshot.sheets_by_number:
        raise NotFoundError(
            f"There is no sheet {sheet_number}. If it was discarded, see the History page."
        )
    return snapshot.sheets_by_number[sheet_number]


def get_sheet_entry(snapshot: Snapshot, sheet_number: int, item_number: int) -> SheetEntry:
    for entry in get_sheet(snapshot, sheet_number).entries:
        if entry.number == item_number:
            return entry
    raise NotFoundError(f"Sheet {sheet_number} has no item {item_number}.")


def create_sheet(snapshot: Snapshot, items: Sequence[ElicitationItem]) -> int:
    """Create a sheet of `items`, and return its number.

    Items that have become known or been put on a sheet since they were listed are omitted.
    """
    if len(items) > MAX_SHEET_ITEM_COUNT:
        raise UserError(f"A sheet holds at most {MAX_SHEET_ITEM_COUNT:,} questions.")
    for item in items:
        _validate_cell(snapshot, item.paradigm_key, item.cell)
    new_items = {
        (item.paradigm_key, item.cell): item
        for item in items
        if is_candidate_cell(snapshot, (item.paradigm_key, item.cell))
    }
    if not new_items:
        raise UserError("A sheet needs a question that is neither answered nor on another sheet.")
    return _append_sheet_event(snapshot, list(new_items.values()))


def add_cell_to_sheet(
    snapshot: Snapshot, sheet_number: int | None, key: ParadigmKey, cell: Cell
) -> int:
    """Add `cell` to a sheet, or to a new one if `sheet_number` is None. Return the sheet's number.

    A known cell can be added too, in order to verify it.
    """
    _validate_cell(snapshot, key, cell)
    # A known cell is in the training data, so its prediction would not test the model.
    is_known = cell in snapshot.known_paradigms[key].forms
    prediction = None if is_known else find_cell_prediction(snapshot, (key, cell))
    item = build_item(snapshot, (key, cell), "Chosen from the grid", prediction)
    if sheet_number is None:
        return _append_sheet_event(snapshot, [item])
    target_sheet = get_sheet(snapshot, sheet_number)
    if any(entry.pair == (key, cell) for entry in target_sheet.active_entries):
        raise ConflictError(f"This cell is on sheet {sheet_number} already.")
    used_numbers = (
        event.number
        for event in snapshot.event_log.list_events_including_undone(ItemAddedEvent)
        if event.sheet == sheet_number
    )
    item_number = 1 + max(
        [*used_numbers, *(entry.number for entry in target_sheet.entries)], default=0
    )
    event = ItemAddedEvent(sheet=sheet_number, number=item_number, item=item)
    append_event(
        snapshot.project, event, expected_version=snapshot.event_log.compute_version(ItemAddedEvent)
    )
    return sheet_number


def drop_item(snapshot: Snapshot, sheet_number: int, item_number: int) -> None:
    """Remove an unanswered item from its sheet. Its cell does not return to the ranked list."""
    entry = get_sheet_entry(snapshot, sheet_number, item_number)
    if entry.answers:
        raise ConflictError(
            f"Item {item_number} has an answer, so it stays. Clear the answer first."
        )
    if not entry.is_dropped:
        append_event(snapshot.project, ItemDroppedEvent(sheet=sheet_number, number=item_number))


def discard_sheet(snapshot: Snapshot, sheet_number: int) -> None:
    """Undo the creation of a sheet that has no answers. Its cells return to the ranked list."""
    if any(entry.answers for entry in get_sheet(snapshot, sheet_number).entries):
        raise ConflictError(f"Sheet {sheet_number} has answers, so it stays.")
    for event_id, event in snapshot.event_log.get_events_by_id(SheetCreatedEvent).items():
        if event.sheet == sheet_number:
            set_event_undone(snapshot.project, event_id, True)


def compute_coverage_records(snapshot: Snapshot) -> dict[str, CoverageRecord]:
    """Return the number of known cells and the model coverage of each class."""
    return {
        coverage.name: CoverageRecord(
            known=sum(
                len(snapshot.known_paradigms[key].forms)
                for key in snapshot.paradigm_keys_by_class[coverage.name]
            ),
            model_coverage=coverage.model_coverage,
        )
        for coverage in compute_class_coverage(snapshot)
    }


def _validate_cell(snapshot: Snapshot, key: ParadigmKey, cell: Cell) -> None:
    doubtful_cells = snapshot.get_cell_space(key.verb_class).doubtful
    if key not in snapshot.known_paradigms or not (
        cell in snapshot.get_possible_cells(key) or cell in doubtful_cells
    ):
        raise ConflictError(
            f'"{key.lexeme}" has no possible cell {cell} in the class {key.verb_class}. '
            "The scheme may have changed: open the page again."
        )


def _append_sheet_event(snapshot: Snapshot, items: Sequence[ElicitationItem]) -> int:
    # Undone events count, so that the number of a printed sheet or item is never reused.
    sheet_number = 1 + len(snapshot.event_log.list_events_including_undone(SheetCreatedEvent))
    event = SheetCreatedEvent(
        sheet=sheet_number,
        items=sort_sheet_items(items, snapshot.cell_spaces),
        before=compute_coverage_records(snapshot),
    )
    append_event(
        snapshot.project,
        event,
        expected_version=snapshot.event_log.compute_version(SheetCreatedEvent),
    )
    return sheet_number
