"""Stores expensive results, each with a fingerprint of its input."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection

from app.events.texts import RedactedEvent
from app.project import Project
from app.store import events, projects, results

APP_VERSION = version("paraquest")


@dataclass(frozen=True, slots=True)
class StoredResult[R: BaseModel]:
    value: R
    fingerprint: str


def compute_fingerprint(*inputs: object) -> str:
    """Return a short hash of the repr of `inputs`.

    Pass no sets, whose order differs between processes. Some events store a fingerprint, so the
    algorithm must never change.
    """
    return sha256(repr(inputs).encode()).hexdigest()[:16]


def compute_versioned_fingerprint(*inputs: object) -> str:
    """Return a fingerprint that includes APP_VERSION, so that an upgrade invalidates it."""
    return compute_fingerprint(APP_VERSION, *inputs)


def count_erasures(db: Connection, project: Project) -> int:
    """Return a number that each erasure of a text increases, since it adds a `RedactedEvent`."""
    return len(events.list_events(db, project.id, RedactedEvent.kind))


def save_results(
    project: Project,
    fingerprint: str,
    values: Mapping[str, BaseModel],
    *,
    refresh_pages: bool = True,
) -> None:
    """Store `values` by key in one transaction. If `refresh_pages`, open pages reload.

    Nothing is stored if `project` is a corpus's handle and a text has been erased since that was
    loaded, since `values` may quote the text. Erasing does not wait for drafts or predictions.
    """
    bodies = {key: value.model_dump_json() for key, value in values.items()}
    with project.store.begin_write() as db:
        if project.erasure_count not in (None, count_erasures(db, project)):
            return
        for key, body in bodies.items():
            results.upsert_result(db, project.id, key, fingerprint, body)
        if refresh_pages:
            projects.increment_results_revision(db, project.id)


def load_result[R: BaseModel](
    project: Project, key: str, result_type: type[R]
) -> StoredResult[R] | None:
    """Return the result under `key`, even if stale, or None if absent or not a `result_type`."""
    with project.store.begin_read() as db:
        row = results.get_result_row(db, project.id, key)
    try:
        return (
            StoredResult(result_type.model_validate_json(row.body), row.fingerprint)
            if row
            else None
        )
    except ValidationError:
        return None


def load_current_result[R: BaseModel](
    project: Project, key: str, result_type: type[R], fingerprint: str | None
) -> R | None:
    """Return the result stored under `key` only if it has `fingerprint`."""
    stored = load_result(project, key, result_type)
    return stored.value if stored and stored.fingerprint == fingerprint else None
