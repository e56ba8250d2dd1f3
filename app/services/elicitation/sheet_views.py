"""View models for a sheet: prompts with example sentences, and a summary of the answers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from app.coverage.attestation import WHOLE_CELL, ParadigmKey
from app.elicitation.models import ItemAnswer, ReplyOutcome
from app.events.elicitation import CoverageRecord
from app.services.elicitation.example_sentences import ExampleSentenceFinder
from app.services.elicitation.ranking import build_cell_prompt, has_pending_suggestion
from app.services.elicitation.sheets import compute_coverage_records
from app.services.imports.spelling import get_spelling_summary
from app.services.models.predictions import ModelStatus, get_model_status
from app.services.queries.examples import InterlinearExample
from app.state.sheets import Sheet, SheetEntry
from app.state.snapshot import Snapshot

MAX_SPECIAL_LETTER_COUNT = 40


@dataclass(frozen=True, slots=True)
class SheetLine:
    entry: SheetEntry
    prompt: str
    """Built from the current long names, unless the item no longer has a cell."""
    same_cell: InterlinearExample | None = None
    """A sentence with a verb in this cell or, if no text has one, in the nearest cell."""
    conflicts: Sequence[str] = ()
    """The attested forms of this cell, if an answer contradicts them."""
    is_waiting: bool = False
    """Whether a pending suggestion would fill this cell from the texts."""
    guess: str | None = None
    """The form to offer: the item's guess, unless a speaker has rejected it."""


@dataclass(frozen=True, slots=True)
class SheetSection:
    """The items for one paradigm. Questions about the grammar follow in separate sections."""

    same_verb: InterlinearExample | None
    lines: Sequence[SheetLine]


@dataclass(frozen=True, slots=True)
class SheetResult:
    guessed: int
    """The number of predicted items where a speaker produced a form or rejected the prediction."""
    right: int
    """The number of those where a speaker produced the predicted form."""
    moves: Mapping[str, tuple[CoverageRecord, CoverageRecord]]
    """For each class with an answer, its coverage when the sheet was created and now."""
    model: ModelStatus


def build_sheet_sections(snapshot: Snapshot, sheet: Sheet) -> list[SheetSection]:
    entries_by_section: dict[tuple[ParadigmKey, bool], list[SheetEntry]] = defaultdict(list)
    for entry in sorted(sheet.active_entries, key=lambda entry: bool(entry.item.doubt)):
        key, _ = entry.last_known_cell
        entries_by_section[key, bool(entry.item.doubt)].append(entry)
    finder = ExampleSentenceFinder(snapshot)
    return [
        SheetSection(
            finder.find_verb_example(entries[0].pair[0]) if entries[0].pair else None,
            [_build_sheet_line(snapshot, entry, finder) for entry in entries],
        )
        for entries in entries_by_section.values()
    ]


def compute_sheet_result(snapshot: Snapshot, sheet: Sheet) -> SheetResult:
    """Score the predictions on `sheet`, excluding those that a speaker only accepted."""
    outcomes = [
        is_correct
        for entry in sheet.answered_entries
        if (is_correct := _is_prediction_correct(snapshot, entry)) is not None
    ]
    current_coverage = compute_coverage_records(snapshot)
    classes = {entry.item.verb_class for entry in sheet.answered_entries}
    coverage_changes = {
        name: (before, current_coverage[name])
        for name, before in sheet.before.items()
        if name in classes and name in current_coverage
    }
    return SheetResult(len(outcomes), sum(outcomes), coverage_changes, get_model_status(snapshot))


def list_special_letters(snapshot: Snapshot) -> list[str]:
    """Return the project's most frequent non-ASCII letters, in lowercase."""
    letters = (letter.text.lower() for letter in get_spelling_summary(snapshot).letters)
    special_letters = dict.fromkeys(letter for letter in letters if not letter.isascii())
    return list(special_letters)[:MAX_SPECIAL_LETTER_COUNT]


def _build_sheet_line(
    snapshot: Snapshot, entry: SheetEntry, finder: ExampleSentenceFinder
) -> SheetLine:
    if entry.pair is None:
        return SheetLine(entry, entry.item.prompt)
    key, cell = entry.pair
    attested_forms = [
        known_form.form
        for known_form in snapshot.analysis.attested_paradigms[key].forms.get(cell, ())
    ]
    has_conflict = any(
        answer.contradicts_forms(attested_forms) for answer in _normalize_answers(snapshot, entry)
    )
    rejected_forms = snapshot.known_paradigms[key].rejected_forms.get(cell, ())
    guess = entry.item.guess or ""
    is_rejected = (
        WHOLE_CELL in rejected_forms or snapshot.normalize_spelling(guess) in rejected_forms
    )
    return SheetLine(
        entry,
        prompt=build_cell_prompt(snapshot, entry.pair),
        same_cell=finder.find_cell_example(entry.pair),
        conflicts=attested_forms if has_conflict else (),
        is_waiting=has_pending_suggestion(snapshot, entry.pair),
        guess=None if is_rejected else entry.item.guess,
    )


def _normalize_answers(snapshot: Snapshot, entry: SheetEntry) -> list[ItemAnswer]:
    return [answer.normalize_forms(snapshot.normalize_spelling) for answer in entry.answers]


def _is_prediction_correct(snapshot: Snapshot, entry: SheetEntry) -> bool | None:
    """Return whether a speaker produced the predicted form, or None if no answer tests it."""
    answers = _normalize_answers(snapshot, entry)
    predicted_form = snapshot.normalize_spelling(entry.item.guess or "")
    produced_forms = [
        form for answer in answers for form in answer.list_forms(ReplyOutcome.PRODUCED)
    ]
    rejected_forms = [
        form for answer in answers for form in answer.list_forms(ReplyOutcome.REJECTED)
    ]
    if not predicted_form or not (produced_forms or predicted_form in rejected_forms):
        return None
    return predicted_form in produced_forms
