"""The Review page: unplaced tokens grouped by reason, and orphaned events."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from app.corpus.models import MAX_WORD_LENGTH, Word
from app.corpus.normalization import normalize_text
from app.errors import NotFoundError, UserError
from app.events.corrections import WordChange
from app.events.log import append_event
from app.events.scheme import ReviewResolvedEvent
from app.events.texts import RedactedEvent, TextUse
from app.grammar.aggregation import sort_by_frequency, sum_counts
from app.grammar.analysis.models import Placement, PlacementStatus, describe_reason
from app.services.editing.corrections import build_correction_event
from app.services.editing.interlinear_lines import list_gloss_elements, replace_gloss_element
from app.services.editing.proposed_changes import (
    FixPreview,
    ProposedChange,
    preview_change,
    propose_event,
)
from app.services.editing.questions import get_resolved_keys
from app.services.editing.quick_fixes import QuickFix, list_quick_fixes
from app.services.editing.word_samples import WordSample, sample_words
from app.services.pagination import ResultPage, paginate_rows
from app.services.queries.examples import (
    InterlinearExample,
    find_token_rows,
    paginate_examples,
)
from app.services.queries.redaction import list_visible_events
from app.state.results import compute_fingerprint
from app.state.snapshot import Snapshot

UNPLACED_GROUP_PAGE_SIZE = 15


@dataclass(frozen=True, slots=True)
class ReasonCount:
    code: str
    reason: str
    tokens: int


@dataclass(frozen=True, slots=True)
class QuickFixOption:
    """The serializable fields of a `QuickFix`."""

    code: str
    text: str
    menu: str


@dataclass(frozen=True, slots=True)
class UnplacedGroup:
    """The words that are unplaced for one reason. `tokens` and `words` are counts."""

    code: str
    reason: str
    tokens: int
    words: int
    samples: list[WordSample]
    """The most frequent words, up to `MAX_SAMPLE_WORD_COUNT`."""
    remedies: dict[str, list[str]]
    """The texts of `quick_fixes`, keyed by menu."""
    quick_fixes: list[QuickFixOption]
    """The likeliest is first."""
    pieces: list[str]
    """The gloss elements that all of the words have, which `replace_in_glosses` can replace."""


@dataclass(frozen=True, slots=True)
class OrphanedEvent:
    """An active event of which all or part no longer applies. `key` identifies it for dismissal."""

    id: int
    key: str
    summary: str
    changes: Sequence[WordChange]
    """For a correction, the changes that are not applied."""


def list_reason_counts(snapshot: Snapshot, status: PlacementStatus) -> list[ReasonCount]:
    """Count the tokens with `status` by reason code. Sort by descending count, then by text."""
    return _count_group_tokens(snapshot, _group_by_reason(snapshot, status))


def count_tokens_by_reason(snapshot: Snapshot, status: PlacementStatus) -> dict[str, int]:
    """Return the counts of `list_reason_counts`, keyed by text."""
    rows = list_reason_counts(snapshot, status)
    return dict(sum_counts((row.reason, row.tokens) for row in rows))


def list_unplaced_groups(snapshot: Snapshot, page: int = 1) -> ResultPage[UnplacedGroup]:
    """Return a page of the unplaced words, grouped by reason, with the most tokens first."""
    groups = _group_by_reason(snapshot, PlacementStatus.UNPLACED)
    return paginate_rows(
        _count_group_tokens(snapshot, groups),
        page,
        UNPLACED_GROUP_PAGE_SIZE,
        lambda rows: [_build_unplaced_group(snapshot, row, groups[row.code]) for row in rows],
    )


def list_examples_for_reason(
    snapshot: Snapshot, reason: str, page: int = 1
) -> ResultPage[InterlinearExample]:
    """Return a page of the tokens that are unplaced or set aside for `reason`, a code or a text."""
    rows = find_token_rows(
        snapshot, lambda _, placement: reason in (placement.reason_code, placement.reason)
    )
    return paginate_examples(snapshot, rows, page)


def apply_quick_fix(snapshot: Snapshot, reason: str, quick_fix_id: str) -> None:
    """Apply `quick_fix_id` to the words unplaced for `reason`. Each is a code or a text."""
    _get_quick_fix(snapshot, reason, quick_fix_id).change.apply()


def preview_quick_fix(snapshot: Snapshot, reason: str, quick_fix_id: str) -> FixPreview:
    quick_fix = _get_quick_fix(snapshot, reason, quick_fix_id)
    words = _get_unplaced_words(snapshot, reason)
    return preview_change(quick_fix.change, quick_fix.text, sample_words(snapshot, words))


def replace_in_glosses(snapshot: Snapshot, reason: str, old_element: str, new_element: str) -> None:
    """Replace `old_element` with `new_element` in the words that are unplaced for `reason`."""
    _propose_gloss_replacement(snapshot, reason, old_element, new_element).apply()


def preview_gloss_replacement(
    snapshot: Snapshot, reason: str, old_element: str, new_element: str
) -> FixPreview:
    change = _propose_gloss_replacement(snapshot, reason, old_element, new_element)
    words = _get_unplaced_words(snapshot, reason)
    text = f"{old_element} should be {new_element}"
    return preview_change(change, text, sample_words(snapshot, words))


def list_orphaned_events(snapshot: Snapshot) -> list[OrphanedEvent]:
    """Return the orphaned events that the user has not dismissed."""
    rows_by_id = {row.id: row for row in list_visible_events(snapshot)}
    resolved_keys = get_resolved_keys(snapshot)
    uses = snapshot.analysis.text_uses
    orphaned_events = []
    for event_id in snapshot.analysis.orphaned_event_ids:
        row = rows_by_id[event_id]
        changes = snapshot.analysis.correction_result.orphaned_changes.get(event_id, ())
        # Dismissals store this key, so its inputs, their types and their order must never change.
        # It includes the count so that the event is listed again if more changes are orphaned.
        key = compute_fingerprint(row.made_at, row.summary, len(changes))
        if key not in resolved_keys and row.kind != RedactedEvent.kind:
            visible_changes = [
                change
                for change in changes
                if not change.anchor or uses.get(change.anchor.text) is not TextUse.DELETED
            ]
            orphaned_events.append(OrphanedEvent(event_id, key, row.summary, visible_changes))
    return orphaned_events


def dismiss_orphaned_event(snapshot: Snapshot, key: str) -> None:
    """Hide the orphaned event with `key`. It stays active, and applies if its target returns."""
    summaries = {event.key: event.summary for event in list_orphaned_events(snapshot)}
    if key not in summaries:
        raise NotFoundError("That is no longer listed in Review.")
    note = f"Noted that this no longer fits: {summaries[key]}"
    append_event(snapshot.project, ReviewResolvedEvent(settles=key, note=note))


def _get_quick_fix(snapshot: Snapshot, reason: str, quick_fix_id: str) -> QuickFix:
    for quick_fix in list_quick_fixes(snapshot, _get_unplaced_words(snapshot, reason)):
        if quick_fix_id in (quick_fix.code, quick_fix.text):
            return quick_fix
    raise UserError("Choose one of the fixes that are offered.")


def _propose_gloss_replacement(
    snapshot: Snapshot, reason: str, old_element: str, new_element: str
) -> ProposedChange:
    new_element = normalize_text(new_element)
    words = {
        word: replace_gloss_element(word, old_element, new_element)
        for word in _get_unplaced_words(snapshot, reason)
    }
    changed_words = {old_word: word for old_word, word in words.items() if word != old_word}
    if not changed_words or not 0 < len(new_element) <= MAX_WORD_LENGTH:
        raise UserError("Choose a part of their glosses, and type what it should be.")
    forms = ", ".join(word.form for word in changed_words)
    note = f"Glossed {old_element} as {new_element} in {forms}"
    return propose_event(snapshot, lambda: build_correction_event(snapshot, changed_words, note))


def _group_by_reason(
    snapshot: Snapshot, status: PlacementStatus
) -> dict[str, dict[Word, Placement]]:
    """Group the placements that have `status` by reason code."""
    groups: dict[str, dict[Word, Placement]] = defaultdict(dict)
    for word, placement in snapshot.analysis.verb_analysis.placements.items():
        if placement.status is status:
            groups[placement.reason_code][word] = placement
    return groups


def _count_group_tokens(
    snapshot: Snapshot, groups: Mapping[str, Iterable[Word]]
) -> list[ReasonCount]:
    frequencies = snapshot.analysis.counted_corpus.word_frequencies
    rows = (
        ReasonCount(code, describe_reason(code), sum(frequencies[word] for word in words))
        for code, words in groups.items()
    )
    return sorted(rows, key=lambda row: (-row.tokens, row.reason, row.code))


def _get_unplaced_words(snapshot: Snapshot, reason: str) -> dict[Word, Placement]:
    for code, placements in _group_by_reason(snapshot, PlacementStatus.UNPLACED).items():
        if reason in (code, describe_reason(code)):
            return placements
    raise NotFoundError("No token is unplaced for that reason any more.")


def _build_unplaced_group(
    snapshot: Snapshot, reason_count: ReasonCount, placements: Mapping[Word, Placement]
) -> UnplacedGroup:
    frequencies = snapshot.analysis.counted_corpus.word_frequencies
    words = sort_by_frequency({word: frequencies[word] for word in placements})
    quick_fixes = [
        QuickFixOption(quick_fix.code, quick_fix.text, quick_fix.menu)
        for quick_fix in list_quick_fixes(snapshot, placements)
        if quick_fix.is_listed
    ]
    texts_by_menu: dict[str, list[str]] = {}
    for quick_fix in quick_fixes:
        texts_by_menu.setdefault(quick_fix.menu, []).append(quick_fix.text)
    return UnplacedGroup(
        code=reason_count.code,
        reason=reason_count.reason,
        tokens=reason_count.tokens,
        words=len(words),
        samples=sample_words(snapshot, words),
        remedies=texts_by_menu,
        quick_fixes=quick_fixes,
        pieces=_list_common_gloss_elements(words),
    )


def _list_common_gloss_elements(words: Sequence[Word]) -> list[str]:
    """Return the gloss elements that all `words` have, in the order of the first word."""
    first_elements, *other_elements = map(list_gloss_elements, words)
    common_elements = set(first_elements).intersection(*other_elements)
    return [element for element in dict.fromkeys(first_elements) if element in common_elements]
