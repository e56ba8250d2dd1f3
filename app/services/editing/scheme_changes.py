"""Validation, preview and recording of scheme changes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

from app.corpus.index import concatenate_arrays
from app.errors import ConflictError, UserError
from app.events.base import Event
from app.events.log import EventLog, append_event
from app.events.scheme import ACCEPTED_DRAFT_NOTE, NEW_DRAFT_NOTE, SchemeChangeEvent
from app.events.settings import VerbLabelsEvent
from app.formats.base import SourceFile
from app.formats.encoding import decode_source
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import Placement, PlacementStatus
from app.grammar.scheme.cells import parse_cell, parse_manual_placement
from app.grammar.scheme.edit_checks import check_new_operation
from app.grammar.scheme.identity import SchemeTranslator, SchemeVersion, list_elements
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.operations.registry import (
    AnySchemeOperation,
    apply_scheme_operation,
    reduce_operation,
)
from app.grammar.scheme.rename_inference import infer_renames
from app.grammar.scheme.rename_maps import SchemeRenameMap
from app.grammar.scheme.serialization import parse_scheme
from app.state.analysis import PREVIEW_FINGERPRINT, ProjectAnalysis
from app.state.snapshot import Snapshot
from app.store.events import EventRow

MAX_YAML_LENGTH = 1_000_000
MAX_PREVIEW_MOVE_COUNT = 12
NEN_SCHEME_PATH = files("app.grammar") / "starters" / "nen.yaml"


class SchemeChangeRequest(BaseModel, frozen=True):
    """A scheme change. Exactly one of `amendment`, `yaml` and `start_from` must be set."""

    amendment: AnySchemeOperation | None = None
    yaml: str | None = None
    start_from: Literal["draft", "nen"] | None = None
    seen: str | None = None
    """The expected scheme version. If it is given and stale, the request is rejected."""


@dataclass(frozen=True, slots=True)
class TokenMove:
    """A group of tokens whose placement changes. `before` and `after` name a class or a status."""

    before: str
    after: str
    tokens: int
    example: str


@dataclass(frozen=True, slots=True)
class SchemeChangePreview:
    note: str
    cells: dict[str, tuple[int | None, int | None]]
    """Each class's cell count, before and after. A count is None if the class does not exist."""
    statuses: dict[PlacementStatus, tuple[int, int]]
    moved: int
    """The total number of tokens whose placement changes."""
    moves: list[TokenMove]
    """The largest groups, up to `MAX_PREVIEW_MOVE_COUNT`."""
    long_names: list[tuple[str, str]]
    """The (value, long name) pairs that the change introduces."""


def get_scheme_version(snapshot: Snapshot) -> str:
    return snapshot.event_log.compute_version(SchemeChangeEvent)


def decode_yaml_upload(file_name: str, content: bytes) -> str:
    return decode_source(SourceFile(file_name, content), None).text


def save_scheme_change(
    snapshot: Snapshot, request: SchemeChangeRequest, question_code: str = ""
) -> None:
    """Validate `request` and record it, resolving the draft question `question_code`, if given."""
    event = build_change_event(snapshot, request).model_copy(update={"settles": question_code})
    append_event(snapshot.project, event, expected_version=get_scheme_version(snapshot))


def accept_draft(snapshot: Snapshot) -> None:
    """Store the drafted scheme, so that it no longer changes with the corpus."""
    if snapshot.analysis.is_drafted:
        event = SchemeChangeEvent(
            scheme=snapshot.analysis.scheme_draft.scheme,
            freezes_draft=True,
            note=ACCEPTED_DRAFT_NOTE,
        )
        append_event(snapshot.project, event, expected_version=get_scheme_version(snapshot))


def set_verb_labels(snapshot: Snapshot, labels: Sequence[str] | None) -> None:
    """Set the parts of speech to draft a scheme for. None restores automatic detection."""
    if not snapshot.analysis.is_drafted:
        raise ConflictError("The scheme is no longer a draft. Open the Scheme page again.")
    append_event(
        snapshot.project, VerbLabelsEvent(labels=None if labels is None else tuple(labels))
    )


def preview_scheme_change(snapshot: Snapshot, request: SchemeChangeRequest) -> SchemeChangePreview:
    """Compare the current analysis with one that includes `request`, without storing anything."""
    event = build_change_event(snapshot, request)
    return preview_event(snapshot, event, event.renaming)


def preview_event(
    snapshot: Snapshot,
    event: Event,
    renaming: SchemeRenameMap | None = None,
) -> SchemeChangePreview:
    """Compare the current analysis with one that includes `event`, which makes `renaming`."""
    renaming = renaming or SchemeRenameMap()
    before = snapshot.analysis
    after = analyze_with_event(snapshot, event)
    old_cell_counts = {
        renaming.map_class_name(name): len(space.cells)
        for name, space in before.scheme.cell_spaces.items()
    }
    new_cell_counts = {name: len(space.cells) for name, space in after.scheme.cell_spaces.items()}
    moves = _compute_token_moves(before, after, renaming)
    old_long_names = set(_list_long_names(before))
    old_status_counts = before.verb_tokens.status_counts
    new_status_counts = after.verb_tokens.status_counts
    return SchemeChangePreview(
        note=event.format_summary(),
        cells={
            name: (old_cell_counts.get(name), new_cell_counts.get(name))
            for name in new_cell_counts | old_cell_counts
        },
        statuses={
            status: (old_status_counts[status], new_status_counts[status])
            for status in PlacementStatus
        },
        moved=sum(move.tokens for move in moves),
        moves=moves[:MAX_PREVIEW_MOVE_COUNT],
        long_names=[pair for pair in _list_long_names(after) if pair not in old_long_names],
    )


def build_change_event(snapshot: Snapshot, request: SchemeChangeRequest) -> SchemeChangeEvent:
    if request.seen not in (None, get_scheme_version(snapshot)):
        raise ConflictError(
            "The scheme was changed elsewhere while you were editing, so this was not saved. "
            "Open the page again to see how it stands now."
        )
    analysis = snapshot.analysis
    match request:
        case SchemeChangeRequest(amendment=operation, yaml=None, start_from=None) if operation:
            check_new_operation(analysis.scheme, operation)
            delta = reduce_operation(analysis.scheme, operation)
            if delta is not operation:
                # A delta also rejects rows for missing values, and a value that has two rows.
                apply_scheme_operation(analysis.scheme, delta)
            return SchemeChangeEvent(
                scheme=analysis.scheme_draft.scheme if analysis.is_drafted else None,
                freezes_draft=analysis.is_drafted,
                amendment=delta,
                renaming=operation.build_rename_map(analysis.scheme),
                note=operation.format_summary(),
            )
        case SchemeChangeRequest(amendment=None, yaml=str(text), start_from=None):
            if not text.strip() or len(text) > MAX_YAML_LENGTH:
                raise UserError(f"A scheme needs 1 to {MAX_YAML_LENGTH:,} characters of YAML.")
            scheme = parse_scheme(text, replaced=analysis.scheme)
            return _add_inferred_renames(analysis, SchemeChangeEvent(scheme=scheme))
        case SchemeChangeRequest(amendment=None, yaml=None, start_from="draft"):
            draft = analysis.scheme_draft.scheme
            translator = SchemeTranslator(
                analysis.scheme_history.current.version, SchemeVersion.from_draft(draft)
            )
            event = SchemeChangeEvent(
                scheme=draft,
                renaming=translator.build_rename_map(),
                note=NEW_DRAFT_NOTE,
            )
            return _add_inferred_renames(analysis, event)
        case SchemeChangeRequest(amendment=None, yaml=None, start_from="nen"):
            scheme = parse_scheme(NEN_SCHEME_PATH.read_text("utf-8"))
            event = SchemeChangeEvent(scheme=scheme, note="Started from Nen")
            return _add_inferred_renames(analysis, event)
    raise UserError("Give exactly one of amendment, yaml and start_from.")


def _add_inferred_renames(analysis: ProjectAnalysis, event: SchemeChangeEvent) -> SchemeChangeEvent:
    """Return `event`, which replaces the scheme, with the renames that the two schemes imply."""
    old_scheme, new_scheme = analysis.scheme, event.scheme
    if new_scheme is None or set(list_elements(old_scheme)) <= set(list_elements(new_scheme)):
        return event
    old_placements = analysis.lexeme_history.root_index.analysis.placements
    counts = {
        word: count
        for word, count in analysis.counted_corpus.word_frequencies.items()
        if not parse_manual_placement(word.features)
    }
    placement_pairs = {
        ((old.verb_class, old.cell), (new.verb_class, new.cell))
        for word, new in analyze_words(counts, new_scheme).placements.items()
        if (old := old_placements.get(word)) and old.status is new.status is PlacementStatus.PLACED
    }
    renaming = infer_renames(old_scheme, new_scheme, placement_pairs, event.renaming)
    return event.model_copy(update={"renaming": renaming})


def analyze_with_event(snapshot: Snapshot, event: Event) -> ProjectAnalysis:
    """Return the analysis that appending `event` would give, without storing anything."""
    rows = snapshot.event_log.rows
    event_id = max((row.id for row in rows), default=0) + 1
    body = snapshot.event_log.attach_context(event).model_dump_json()
    row = EventRow(event_id, event.kind, "", "", datetime.min, None, None, body)
    return ProjectAnalysis(
        snapshot.analysis.imported_corpus, EventLog([*rows, row]), PREVIEW_FINGERPRINT
    )


def _list_long_names(analysis: ProjectAnalysis) -> list[tuple[str, str]]:
    return [
        pair
        for dimension in analysis.scheme.dimensions.values()
        for pair in dimension.long_names.items()
    ]


def _compute_token_moves(
    before: ProjectAnalysis, after: ProjectAnalysis, renaming: SchemeRenameMap
) -> list[TokenMove]:
    """Group the tokens whose placement differs between `before` and `after`, largest first."""
    old_word_ids, new_word_ids = (
        concatenate_arrays(text.word_ids for text in analysis.counted_corpus.texts).tolist()
        for analysis in (before, after)
    )
    word_pair_counts = Counter(zip(old_word_ids, new_word_ids, strict=True))
    token_counts: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], str] = {}
    for (old_word_id, new_word_id), count in word_pair_counts.most_common():
        old_placement = before.verb_tokens.placements.get(old_word_id)
        new_placement = after.verb_tokens.placements.get(new_word_id)
        if _is_same_placement(old_placement, new_placement, renaming, after.scheme):
            continue
        labels = _format_move_labels(old_placement, new_placement)
        token_counts[labels] += count
        word = after.counted_corpus.vocabulary[new_word_id]
        examples.setdefault(labels, f"{word.form} {word.gloss_line}")
    return [
        TokenMove(*labels, count, examples[labels]) for labels, count in token_counts.most_common()
    ]


def _is_same_placement(
    old: Placement | None, new: Placement | None, renaming: SchemeRenameMap, new_scheme: Scheme
) -> bool:
    """Compare placements, ignoring `renaming` and the default values of added dimensions."""
    if old is None or new is None:
        return old is new
    if not (old.status is new.status is PlacementStatus.PLACED):
        return old.status is new.status
    old_cell = renaming.map_cell(old.cell)
    new_values = new_scheme.cell_spaces[new.verb_class].strip_added_defaults(new.cell, old_cell)
    return (
        old.lexeme == new.lexeme
        and renaming.map_class_name(old.verb_class) == new.verb_class
        and parse_cell(old_cell) == new_values
    )


def _format_move_labels(old: Placement | None, new: Placement | None) -> tuple[str, str]:
    """Return the `before` and `after` labels of a `TokenMove`."""
    if old and new and old.verb_class and old.verb_class == new.verb_class:
        changed_part = "cell" if old.lexeme == new.lexeme else "verb"
        return old.verb_class, f"another {changed_part} of {new.verb_class}"
    reason_suffix = f": {new.reason}" if new and new.reason else ""
    return _format_placement_label(old), _format_placement_label(new) + reason_suffix


def _format_placement_label(placement: Placement | None) -> str:
    if placement is None:
        return "no verb"
    return placement.verb_class or placement.status.replace("_", " ")
