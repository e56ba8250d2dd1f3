"""Erases a text or a project from every file in the data directory.

The target is first marked as deleted, and its rows in the database go last. So after a crash it is
either in the list of deleted items, from which it can be erased again, or gone.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection

from app.errors import UserError
from app.events.texts import RedactedEvent, TextUse
from app.jobs import suspend_jobs
from app.project import Project
from app.services.exports.archive_export import list_recording_files
from app.services.imports.recordings import get_recordings_directory
from app.services.imports.text_commands import set_text_use
from app.services.names import casefold_name
from app.services.projects import set_project_deleted
from app.services.queries.redaction import build_redaction, list_held_keys
from app.state.cache import project_cache
from app.state.imported_corpus import get_imported_corpus
from app.store import erasure, events, projects, sources, texts
from app.store.output_files import LEDGER_FILE_NAME

_UNREACHABLE_COPIES_NOTICE = (
    "Paraquest cannot reach copies elsewhere: your own files, archives, exports, printed sheets, "
    "backups on other disks, other projects (even copies of this one), and what the system's own "
    "backups or the disk itself retain."
)
TEXT_ERASURE_NOTICE = (
    "The text is removed from this project and from the backups that Paraquest keeps: its "
    "sentences, its recording, the corrections to it, and every version of its original file. "
    "If that file holds other texts, they stay, but the file itself goes. The logs are emptied, "
    "and the model is trained again.",
    "Answers, sheets and the scheme stay, with any verb stems and glosses that they name. So does "
    "a copy that was added as another text, which counts instead until you erase that too.",
    _UNREACHABLE_COPIES_NOTICE,
)
PROJECT_ERASURE_NOTICE = (
    "The project is removed from the data folder and from the backups that Paraquest keeps: all "
    "its texts, files, recordings, corrections, sheets, answers, history and models. The logs are "
    "emptied.",
    _UNREACHABLE_COPIES_NOTICE,
)


def erase_text(project: Project, key: str, confirmation: str) -> None:
    """Erase the text `key`. `confirmation` must be its title or its key."""
    title = get_imported_corpus(project).get_text(key).indexed_text.title
    _validate_confirmation(confirmation, title, key)
    set_text_use(project, [key], TextUse.DELETED)
    with _lock_project(project):
        with project.store.begin_read() as db:
            stored_texts = texts.list_stored_texts(db, project.id)
            source_rows = sources.list_source_rows(db, project.id)
            event_rows = events.list_events(db, project.id)
            retained_rows = build_redaction(db, project.id, {key}).redact_events(event_rows)
        holders = [row for row in source_rows if key in list_held_keys(row, stored_texts)]
        digests = {row.sha256 for row in holders if not row.is_redacted}
        other_keys = set().union(*(list_held_keys(row, stored_texts) for row in holders)) - {key}
        identity = _ProjectIdentity(project, {row.sha256 for row in source_rows})
        erased_recordings = set(list_recording_files(event_rows))

        def erase_rows(db: Connection) -> bool:
            if not identity.is_stored_in(db):
                return False
            # Its source may have had other keys, under earlier field roles or as a new version.
            source_ids = {
                row.id for row in sources.list_source_rows(db, project.id) if row.sha256 in digests
            }
            former_keys = {
                text.indexed_text.key
                for text in texts.list_stored_texts(db, project.id)
                if text.source_id in source_ids
            }
            keys = {key, *former_keys} - other_keys
            erased_recordings.update(_erase_text_rows(db, project.id, keys))
            return True

        erasure.erase_from_backups(project.store, erase_rows)
        recordings_directory = get_recordings_directory(project)
        for name in erased_recordings.difference(list_recording_files(retained_rows)):
            erasure.delete_path(recordings_directory / name)
        _delete_project_files(project, {recordings_directory.name, LEDGER_FILE_NAME})
        with erasure.begin_erasure(project.store) as db:
            _erase_text_rows(db, project.id, {key})
            event = RedactedEvent()
            author, body = project.current_author, event.model_dump_json()
            events.insert_event(db, project.id, event.kind, "Erased a text for good", author, body)


def erase_project(project: Project, confirmation: str) -> None:
    """Erase `project`, deleted or not. `confirmation` must be its name."""
    _validate_confirmation(confirmation, project.name)
    set_project_deleted(project, True)
    with _lock_project(project):
        with project.store.begin_read() as db:
            digests = {row.sha256 for row in sources.list_source_rows(db, project.id)}
        identity = _ProjectIdentity(project, digests)

        def erase_rows(db: Connection) -> bool:
            if is_stored := identity.is_stored_in(db):
                projects.delete_project(db, project.id)
            return is_stored

        erasure.erase_from_backups(project.store, erase_rows)
        # The empty directory stays, so that no new project gets an id that caches may hold.
        _delete_project_files(project, retained_names=())
        with erasure.begin_erasure(project.store) as db:
            projects.delete_project(db, project.id)


@dataclass(frozen=True, slots=True)
class _ProjectIdentity:
    """Recognizes a project in a backup. After a restore, an id alone can be another project's."""

    project: Project
    source_digests: Collection[str]

    def is_stored_in(self, db: Connection) -> bool:
        project = self.project
        has_name = any(
            (row.id, row.name) == (project.id, project.name)
            for row in projects.list_project_rows(db)
        )
        return has_name or any(
            row.sha256 in self.source_digests for row in sources.list_source_rows(db, project.id)
        )


def _validate_confirmation(confirmation: str, *names: str) -> None:
    if casefold_name(confirmation) not in filter(None, map(casefold_name, names)):
        raise UserError(f'Nothing was erased. To confirm, type the name "{names[0]}".')


@contextmanager
def _lock_project(project: Project) -> Iterator[None]:
    """Exclude jobs, imports and backups, which could write the erased content again."""
    store = project.store
    with suspend_jobs(project), store.get_lock(f"import-{project.id}"), store.get_lock("backup"):
        try:
            yield
        finally:
            project_cache.evict_project(project)


def _erase_text_rows(db: Connection, project_id: int, keys: Collection[str]) -> set[str]:
    """Erase the texts `keys`, and return the file names of the recordings that only they had."""
    redaction = build_redaction(db, project_id, keys)
    event_rows = events.list_events(db, project_id)
    redacted_rows = redaction.redact_events(event_rows)
    for row, redacted_row in zip(event_rows, redacted_rows, strict=True):
        if redacted_row != row:
            events.update_event_content(db, redacted_row)
    texts.delete_texts(db, project_id, keys)
    texts.replace_vocabulary(db, project_id, redaction.retained_words, redaction.retained_texts)
    for source in redaction.removed_sources:
        sources.delete_source(db, source.id)
    for source in redaction.redacted_sources:
        sources.redact_source(db, source.id)
    for source_id, report in redaction.retained_reports.items():
        sources.update_report(db, source_id, report)
    projects.delete_derived_rows(db, project_id)
    projects.increment_revision(db, project_id, texts_changed=True)
    return {*list_recording_files(event_rows)} - {*list_recording_files(redacted_rows)}


def _delete_project_files(project: Project, retained_names: Collection[str]) -> None:
    for path in project.directory.iterdir():
        if path.name not in retained_names:
            erasure.delete_path(path)
