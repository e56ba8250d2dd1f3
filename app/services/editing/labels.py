"""Validation, preview and recording of what the user declares of gloss labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from app.errors import UserError
from app.events.log import append_event
from app.events.scheme import LABEL_FIELD_NAMES, LabelChange, LabelEditEvent
from app.formats.base import SourceFile
from app.formats.label_table import DECLARED_COLUMN, MAX_ROW_COUNT, LabelRecord, read_label_file
from app.grammar.glossing.inventory import find_label_meanings, is_plain_word
from app.grammar.labeling.models import LabelDeclaration, normalize_atom
from app.services.editing.label_checks import check_label_records, split_label
from app.services.editing.label_table import LabelEntry, list_label_entries
from app.services.editing.redrafting import infer_label_renames
from app.services.editing.scheme_changes import (
    SchemeChangePreview,
    analyze_with_event,
    preview_event,
)
from app.state.snapshot import Snapshot

_EMPTY_CELL_MARKS = ("-", "–", "—", "n/a", "N/A")


class LabelInput(BaseModel, frozen=True, extra="forbid"):
    """What to change in one row. Null leaves a field as it is, and "" lets the draft decide it."""

    label: str
    slot: str | None = None
    kind: str | None = None
    dimension: str | None = None
    meaning: str | None = None
    same_as: str | None = None


@dataclass(frozen=True, slots=True)
class LabelUpdateReport:
    changed: int
    """The number of rows that changed."""
    skipped: list[str]
    """A message for each line, row or column that was not applied."""


def declare_labels(snapshot: Snapshot, declarations: Sequence[LabelDeclaration]) -> None:
    """Record the non-empty fields of `declarations` as one event."""
    _save_changes(snapshot, list(map(LabelChange.from_declaration, declarations)))


def preview_declarations(
    snapshot: Snapshot, declarations: Sequence[LabelDeclaration]
) -> SchemeChangePreview:
    """Return the effect of `declare_labels`, without storing anything.

    It changes no cell unless the scheme is still the draft.
    """
    event = _build_edit_event(snapshot, list(map(LabelChange.from_declaration, declarations)))
    return preview_event(snapshot, event, event.renaming)


def update_labels(snapshot: Snapshot, inputs: Sequence[LabelInput]) -> LabelUpdateReport:
    """Validate `inputs`, and record what they change as one event."""
    if len(inputs) > MAX_ROW_COUNT:
        raise UserError(f"Send at most {MAX_ROW_COUNT:,} labels at once, not {len(inputs):,}.")
    records = (
        LabelRecord(
            f"Row {number}" if len(inputs) > 1 else "This label", item.model_dump(exclude_none=True)
        )
        for number, item in enumerate(inputs, 1)
    )
    return _save_records(snapshot, records)


def import_label_file(snapshot: Snapshot, source: SourceFile) -> LabelUpdateReport:
    """Read a table of labels or a list of abbreviations, and record it as one event."""
    entries: dict[tuple[str, str], LabelEntry] = {
        (entry.label, entry.slot or ""): entry for entry in list_label_entries(snapshot)
    }
    corpus_labels = {label for (label, _), entry in entries.items() if entry.tokens}

    def is_known_label(word: str) -> bool:
        label = normalize_atom(word)
        is_listed = label in corpus_labels or bool(find_label_meanings(label))
        return is_listed and not is_plain_word(word.casefold())

    content = read_label_file(source, is_known_label)
    if not content.records:
        causes = content.skipped[:1] or ['Give one label to a line, such as "PST = past".']
        raise UserError(f"{source.name} has no label that could be read. {causes[0]}")
    records = (_select_stated_fields(record, entries) for record in content.records)
    report = _save_records(snapshot, records)
    return LabelUpdateReport(report.changed, content.skipped + report.skipped)


def _select_stated_fields(
    record: LabelRecord, entries: Mapping[tuple[str, str], LabelEntry]
) -> LabelRecord:
    """Return `record` without its empty cells.

    A table that Paraquest wrote also holds the draft's guesses. There, a guess that was not edited
    stays a guess, and emptying a declared cell clears it.
    """
    fields = {
        name: "" if value.strip() in _EMPTY_CELL_MARKS else value.strip()
        for name, value in record.fields.items()
    }
    # An affix glossed `go.around` is one label of the table.
    phrase = "_".join(split_label(fields.get("label", "")))
    if "_" in phrase and (phrase, "") in entries:
        fields["label"] = phrase
    declared_text = fields.pop(DECLARED_COLUMN, None)
    stated_fields = {name: value for name, value in fields.items() if value}
    entry = entries.get((normalize_atom(fields.get("label", "")), fields.get("slot", "")))
    if declared_text is not None and entry:
        for name in fields.keys() & LABEL_FIELD_NAMES:
            is_declared = name in declared_text.split()
            if fields[name] == entry.format_field(name):
                if name in entry.declared or not is_declared:
                    stated_fields.pop(name, None)
            elif is_declared:
                stated_fields[name] = fields[name]
    return record._replace(fields=stated_fields)


def _save_records(snapshot: Snapshot, records: Iterable[LabelRecord]) -> LabelUpdateReport:
    changes, skipped = check_label_records(records, snapshot.analysis.user_declarations)
    if changes:
        _save_changes(snapshot, changes)
    return LabelUpdateReport(len(changes), skipped)


def _save_changes(snapshot: Snapshot, changes: Sequence[LabelChange]) -> None:
    append_event(snapshot.project, _build_edit_event(snapshot, changes))


def _build_edit_event(snapshot: Snapshot, changes: Sequence[LabelChange]) -> LabelEditEvent:
    event = LabelEditEvent(changes=tuple(changes))
    new_analysis = analyze_with_event(snapshot, event)
    # The draft is induced before the event is stored, so that a failure cannot lock the project.
    _ = new_analysis.scheme_draft
    return event.model_copy(update={"renaming": infer_label_renames(snapshot, new_analysis)})
