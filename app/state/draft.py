"""Stores the scheme draft, so that the server, the worker and commands induce it only once."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from pydantic import BaseModel

from app.errors import DiskError
from app.grammar.induction.models import SchemeDraft
from app.project import Project
from app.state.cache import project_cache
from app.state.results import load_current_result, load_result, save_results
from app.store.database import get_utc_now


class DraftSizeChange(BaseModel, frozen=True):
    """The cell count of each class, before and after the draft last changed in size."""

    before: dict[str, int]
    after: dict[str, int]
    at: datetime


def load_or_create_draft(
    project: Project,
    fingerprint: str,
    create_draft: Callable[[], SchemeDraft],
    *,
    is_preview: bool = False,
) -> SchemeDraft:
    """Return the draft stored with `fingerprint`, or else `create_draft()`.

    A new draft is stored, unless `is_preview`.
    """
    if stored_draft := load_current_result(project, "draft", SchemeDraft, fingerprint):
        return stored_draft
    # A change of labels is previewed before it is stored, and its draft is induced only once.
    draft = project_cache.get_or_build(project, "induced_draft", fingerprint, create_draft)
    if is_preview:
        return draft
    last_change = load_draft_size_change(project)
    results: dict[str, BaseModel] = {"draft": draft}
    cell_counts = {name: len(space.cells) for name, space in draft.scheme.cell_spaces.items()}
    if last_change is None or last_change.after != cell_counts:
        results["draft_growth"] = DraftSizeChange(
            before=last_change.after if last_change else {}, after=cell_counts, at=get_utc_now()
        )
    with suppress(DiskError):  # A full disk must not prevent pages from rendering.
        save_results(project, fingerprint, results, refresh_pages=False)
    return draft


def load_draft_size_change(project: Project) -> DraftSizeChange | None:
    stored = load_result(project, "draft_growth", DraftSizeChange)
    return stored.value if stored else None
