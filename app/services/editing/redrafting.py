"""Carries a scheme's edits, and what refers to its cells, over to a new draft."""

from dataclasses import dataclass
from enum import StrEnum

from app.errors import ConflictError
from app.events.corrections import CorrectionEvent
from app.events.elicitation import AnswersRecordedEvent, SheetCreatedEvent
from app.events.lexemes import LexemeEditEvent
from app.events.log import append_event
from app.events.scheme import LabelEditEvent, SchemeChangeEvent
from app.grammar.analysis.models import Placement, PlacementStatus
from app.grammar.scheme.cells import parse_cell, parse_manual_placement
from app.grammar.scheme.identity import list_elements
from app.grammar.scheme.models import Scheme
from app.grammar.scheme.rename_inference import PlacementPair, infer_renames
from app.grammar.scheme.rename_maps import SchemeRenameMap
from app.services.editing.scheme_changes import (
    SchemeChangePreview,
    SchemeChangeRequest,
    analyze_with_event,
    build_change_event,
    get_scheme_version,
    preview_event,
)
from app.state.analysis import ProjectAnalysis
from app.state.snapshot import Snapshot

_CELL_REFERRING_KINDS = frozenset(
    event_type.kind
    for event_type in (AnswersRecordedEvent, CorrectionEvent, LexemeEditEvent, SheetCreatedEvent)
)


class ApplyAction(StrEnum):
    """How a scheme that is no longer the draft takes up the table of labels."""

    KEEP_EDITS = "keep_edits"
    """The new draft replaces the old one, and the user's edits are replayed on it."""
    START_AGAIN = "start_again"
    """The scheme came from no draft, so the new draft replaces it and its edits."""


@dataclass(frozen=True, slots=True)
class RedraftPreview:
    action: ApplyAction
    change: SchemeChangePreview
    orphaned_edits: list[str]
    """The summaries of the scheme edits that would no longer apply."""
    version: str
    """A client sends it as `seen`, to apply only what was previewed."""


def find_apply_action(analysis: ProjectAnalysis) -> ApplyAction | None:
    """Return None if the scheme is the current draft, with or without edits."""
    history = analysis.scheme_history
    if analysis.is_drafted or history.base_scheme == analysis.scheme_draft.scheme:
        return None
    return ApplyAction.KEEP_EDITS if history.is_based_on_draft else ApplyAction.START_AGAIN


def preview_redraft(snapshot: Snapshot) -> RedraftPreview:
    """Return the effect of `apply_redraft`, without storing anything."""
    action, event = _build_redraft_event(snapshot)
    old_history = snapshot.analysis.scheme_history
    new_history = analyze_with_event(snapshot, event).scheme_history
    orphaned_ids = set(new_history.current.orphaned_ids) - set(old_history.current.orphaned_ids)
    return RedraftPreview(
        action,
        preview_event(snapshot, event, event.renaming),
        [snapshot.event_log.get_row(event_id).summary for event_id in sorted(orphaned_ids)],
        _compute_version(snapshot),
    )


def apply_redraft(snapshot: Snapshot, seen: str | None = None) -> None:
    """Base the scheme on the current draft. `seen` is the `RedraftPreview.version` expected."""
    if seen not in (None, _compute_version(snapshot)):
        raise ConflictError(
            "The labels or the scheme were changed since this preview, so it was not applied. "
            "Preview it again."
        )
    _, event = _build_redraft_event(snapshot)
    append_event(snapshot.project, event, expected_version=get_scheme_version(snapshot))


def infer_label_renames(snapshot: Snapshot, new_analysis: ProjectAnalysis) -> SchemeRenameMap:
    """Return the renames that a label event makes, if any earlier event can refer to a cell."""
    analysis = snapshot.analysis
    if not analysis.is_drafted or _CELL_REFERRING_KINDS.isdisjoint(
        row.kind for row in snapshot.event_log.rows
    ):
        return SchemeRenameMap()
    return _infer_draft_renames(analysis, analysis.scheme, new_analysis.scheme)


def _compute_version(snapshot: Snapshot) -> str:
    return snapshot.event_log.compute_version(SchemeChangeEvent, LabelEditEvent)


def _build_redraft_event(snapshot: Snapshot) -> tuple[ApplyAction, SchemeChangeEvent]:
    analysis = snapshot.analysis
    action = find_apply_action(analysis)
    if action is None:
        raise ConflictError("The scheme already follows these labels.")
    if action is ApplyAction.START_AGAIN:
        return action, build_change_event(snapshot, SchemeChangeRequest(start_from="draft"))
    draft = analysis.scheme_draft.scheme
    return action, SchemeChangeEvent(
        scheme=draft,
        freezes_draft=True,
        replaces_draft=True,
        renaming=_infer_draft_renames(analysis, analysis.scheme_history.base_scheme, draft),
        note="Applied the labels to the scheme, beneath its edits",
    )


def _infer_draft_renames(analysis: ProjectAnalysis, old: Scheme, new: Scheme) -> SchemeRenameMap:
    """Return the renames that tokens prove.

    If HAB becomes derivation, the tokens of PST.HAB are in PST, but as forms of another verb. An
    answer for PST.HAB is then no evidence for PST, so that value has no successor.
    """
    if set(list_elements(old)) <= set(list_elements(new)):
        return SchemeRenameMap()
    old_placements, new_placements = (
        analysis.analyze_counted_words(scheme).placements for scheme in (old, new)
    )
    pairs: set[PlacementPair] = {
        ((before.verb_class, before.cell), (after.verb_class, after.cell))
        for word, after in new_placements.items()
        if not parse_manual_placement(word.features)
        if (before := old_placements.get(word)) and _is_only_renamed(before, after, new)
    }
    renaming = infer_renames(old, new, pairs, SchemeRenameMap())
    attested_values = {item for (_, cell), _ in pairs for item in parse_cell(cell).items()}
    dimensions = {
        name: dimension_map.model_copy(update={"values": values})
        for name, dimension_map in renaming.dimensions.items()
        for values in [
            {
                value: successors
                for value, successors in dimension_map.values.items()
                if (name, value) in attested_values
            }
        ]
    }
    return renaming.model_copy(update={"dimensions": dimensions})


def _is_only_renamed(old: Placement, new: Placement, new_scheme: Scheme) -> bool:
    """Return whether a word has retained its verb and form, and has gained no marked dimension."""
    if not (old.status is new.status is PlacementStatus.PLACED):
        return False
    new_values = new_scheme.cell_spaces[new.verb_class].strip_added_defaults(new.cell, old.cell)
    has_same_axis_count = len(new_values) == len(parse_cell(old.cell))
    return (old.lexeme, old.form) == (new.lexeme, new.form) and has_same_axis_count
