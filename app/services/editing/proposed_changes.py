"""Changes that Review offers. Nothing is computed until one is previewed or applied."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from app.events.base import Event
from app.events.log import append_event
from app.grammar.scheme.operations.registry import AnySchemeOperation
from app.services.editing.scheme_changes import (
    SchemeChangePreview,
    SchemeChangeRequest,
    preview_event,
    preview_scheme_change,
    save_scheme_change,
)
from app.services.editing.word_samples import WordSample
from app.state.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class ProposedChange:
    apply: Callable[[], object]
    """Appends one event."""
    preview: Callable[[], SchemeChangePreview]
    accepts_draft: bool = False


@dataclass(frozen=True, slots=True)
class FixPreview:
    """The effect of a quick fix or an answer, with the most frequent words that it concerns."""

    text: str
    effect: SchemeChangePreview
    accepts_draft: bool
    samples: list[WordSample]


def preview_change(change: ProposedChange, text: str, samples: list[WordSample]) -> FixPreview:
    return FixPreview(text, change.preview(), change.accepts_draft, samples)


def propose_event(snapshot: Snapshot, build_event: Callable[[], Event]) -> ProposedChange:
    return ProposedChange(
        apply=lambda: append_event(snapshot.project, build_event()),
        preview=lambda: preview_event(snapshot, build_event()),
    )


def propose_operation(
    snapshot: Snapshot, operation: AnySchemeOperation, question_code: str = ""
) -> ProposedChange:
    """Propose `operation`, which also resolves the draft question `question_code`, if given."""
    request = SchemeChangeRequest(amendment=operation)
    return ProposedChange(
        apply=partial(save_scheme_change, snapshot, request, question_code),
        preview=partial(preview_scheme_change, snapshot, request),
        accepts_draft=snapshot.analysis.is_drafted,
    )
