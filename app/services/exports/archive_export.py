"""Writes a whole project as a portable zip archive, which `archive_import` reads."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from sqlalchemy import Connection

from app.errors import DiskError
from app.events.log import EventLog
from app.events.texts import RecordingEvent
from app.formats import project_archive
from app.formats.zip_reader import MAX_UNPACKED_BYTES
from app.project import Project
from app.services.exports.earlier_exports import is_earlier_archive
from app.services.imports.recordings import get_recordings_directory
from app.services.queries.redaction import TextRedaction, build_redaction
from app.state.imported_corpus import list_deleted_keys
from app.store import events, projects, source_integrity, sources, texts
from app.store.events import EventRow
from app.store.output_files import OutputWriter, compute_file_digest
from app.store.texts import StoredText
from app.text_format import format_count

COMPRESSION_LEVEL = 3
"""On ELAN files, level 3 takes half the time of the default 6, and the zip is 10% larger."""


class _ArchiveWriter:
    """Adds zip members, within the expansion limit that `ArchiveReader` enforces.

    The reader rejects an archive that expands too much, as a zip bomb does. A million words of ELAN
    XML, which compresses 15:1, would exceed that limit, so members beyond it are stored
    uncompressed.
    """

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._remaining_bytes = MAX_UNPACKED_BYTES

    def add_member(self, name: str, content: bytes | str) -> None:
        content = content.encode() if isinstance(content, str) else content
        method = ZIP_DEFLATED if len(content) <= self._remaining_bytes else ZIP_STORED
        self._archive.writestr(name, content, method, COMPRESSION_LEVEL)
        self._remaining_bytes -= len(content) - 2 * self._archive.getinfo(name).compress_size

    def add_recording(self, path: Path) -> None:
        self._archive.write(path, f"{project_archive.RECORDINGS_DIRECTORY}/{path.name}", ZIP_STORED)


@dataclass(frozen=True, slots=True)
class ArchiveReport:
    """What an archive lacks, as messages for the user."""

    omissions: list[str] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    damaged_source_ids: list[int] = field(default_factory=list)

    @property
    def messages(self) -> list[str]:
        return [*self.damage, *self.omissions]


def write_archive(
    project: Project,
    file: IO[bytes],
    recordings_project: Project | None = None,
    *,
    include_deleted: bool = False,
) -> ArchiveReport:
    """Write `project` to `file`, without its deleted texts unless `include_deleted`.

    Recordings are read from the directory of `recordings_project`, and omitted if that is None.
    """
    report = ArchiveReport()
    # Read in one transaction, so that the event log and the texts are consistent.
    with project.store.begin_read() as db, ZipFile(file, "w", strict_timestamps=False) as zip_file:
        archive = _ArchiveWriter(zip_file)
        all_event_rows = events.list_events(db, project.id)
        stored_texts = [] if include_deleted else texts.list_stored_texts(db, project.id)
        deleted_keys = list_deleted_keys(stored_texts, EventLog(all_event_rows))
        redaction = build_redaction(db, project.id, deleted_keys)
        archived_sources = dict(_write_sources(db, project, redaction, archive, report))
        text_files = []
        for number, stored in enumerate(redaction.retained_texts, 1):
            text_files.append(f"texts/{number}.json")
            text = _to_archived_text(db, stored, archived_sources[stored.source_id].file)
            archive.add_member(text_files[-1], text.model_dump_json())
        vocabulary = project_archive.ArchivedVocabulary(words=list(redaction.retained_words))
        archive.add_member(project_archive.VOCABULARY_FILENAME, vocabulary.model_dump_json())
        event_rows = redaction.redact_events(all_event_rows)
        archived_events = project_archive.ArchivedEventLog(
            decisions=list(map(_to_archived_event, event_rows))
        )
        archive.add_member(
            project_archive.HISTORY_FILENAME, archived_events.model_dump_json(indent=1)
        )
        manifest = project_archive.ArchiveManifest(
            version=project_archive.ARCHIVE_VERSION,
            name=project.name,
            sources=list(archived_sources.values()),
            texts=text_files,
            deleted_texts=len(deleted_keys),
        )
        archive.add_member(project_archive.MANIFEST_FILENAME, manifest.model_dump_json(indent=1))
        _write_recordings(recordings_project, event_rows, archive, report)
        report.omissions.extend(list_manifest_omissions(manifest))
        if report.messages:
            archive.add_member(project_archive.OMISSIONS_FILENAME, "\n".join(report.messages))
        db.rollback()  # SQLite refuses to commit even a read that met a corrupt page.
    if report.damaged_source_ids:
        _publish_damage(project, report.damaged_source_ids)
    return report


def save_archive(
    project: Project, path: Path, *, include_recordings: bool = True
) -> tuple[Path, ArchiveReport]:
    """Write `project` to `path`, which may be an earlier archive of it. Return the path written.

    An archive with damage is written beside an earlier one, which may have the intact files.
    """
    writer = OutputWriter(
        project.store.directory, project.directory, "archive", partial(is_earlier_archive, project)
    )

    def write_file(target_path: Path, is_damage_allowed: bool) -> tuple[Path, ArchiveReport]:
        with writer.replace_file(target_path) as temporary_path, temporary_path.open("wb") as file:
            report = write_archive(project, file, project if include_recordings else None)
            if report.damage and not is_damage_allowed:
                raise _DamageFoundError
        return target_path, report

    try:
        return write_file(path, is_damage_allowed=not (path.is_file() and path.stat().st_size))
    except _DamageFoundError:
        return write_file(path.with_stem(f"{path.stem}-damaged"), is_damage_allowed=True)


class _DamageFoundError(Exception):
    """Abandons a temporary file before it replaces an earlier archive."""


def list_manifest_omissions(manifest: project_archive.ArchiveManifest) -> list[str]:
    """Return a message for the deleted texts that an archive lacks, and for each of their files."""
    messages = [
        f"The archive lacks the file {source.name}, which also held a deleted or erased text. "
        "Its other texts are there, as they were read."
        for source in manifest.sources
        if source.sha256 == sources.EMPTY_SHA256
    ]
    if manifest.deleted_texts:
        text_count = format_count(manifest.deleted_texts, "deleted text")
        messages.insert(0, f"The archive leaves out {text_count}.")
    return messages


def list_recording_files(rows: Sequence[EventRow]) -> dict[str, RecordingEvent]:
    """Return the recordings by file name, including those of undone events, which can be redone."""
    recording_events = EventLog(rows).list_events_including_undone(RecordingEvent)
    return {recording.file: recording for recording in recording_events}


def _write_sources(
    db: Connection,
    project: Project,
    redaction: TextRedaction,
    archive: _ArchiveWriter,
    report: ArchiveReport,
) -> Iterator[tuple[int, project_archive.ArchivedSource]]:
    """Add each source file to `archive`, and yield its id and its manifest entry."""
    rows = sources.list_source_rows(db, project.id)
    for number, row in enumerate((r for r in rows if r.id in redaction.retained_reports), 1):
        member_path = project_archive.build_source_path(number, row.name)
        is_redacted = row in redaction.redacted_sources
        digest = sources.EMPTY_SHA256 if is_redacted else row.sha256
        content = b"" if is_redacted else sources.salvage_source_content(db, row.id)
        # A damaged source is written too, since most of its bytes are usually intact.
        if sources.compute_sha256(content) != digest:
            report.damage.append(source_integrity.describe_damaged_source(row.name))
            report.damaged_source_ids.append(row.id)
        archive.add_member(member_path, content)
        fields = row._asdict() | {
            "sha256": digest,
            "added_at": _to_aware_utc(row.added_at),
            "report": json.loads(redaction.retained_reports[row.id]),
        }
        entries = sources.load_source_entries(db, row.id)
        yield row.id, project_archive.ArchivedSource(file=member_path, entries=entries, **fields)


def _write_recordings(
    project: Project | None,
    rows: Sequence[EventRow],
    archive: _ArchiveWriter,
    report: ArchiveReport,
) -> None:
    for name, recording in list_recording_files(rows).items():
        description = f"the recording {recording.name} of {recording.text}"
        path = get_recordings_directory(project) / name if project else None
        if path is None:
            report.omissions.append(f"The archive leaves out {description}, as you asked.")
        elif not path.exists():
            report.omissions.append(
                f"The archive lacks {description}, which is not on this computer."
            )
        else:
            archive.add_recording(path)
            if compute_file_digest(path) != path.stem:
                report.damage.append(
                    f"The stored copy of {description} is damaged. To repair it, attach it again."
                )


def _publish_damage(project: Project, source_ids: Sequence[int]) -> None:
    """Record `source_ids` as damaged, and refresh open pages, which a download cannot alert."""
    with suppress(DiskError, OSError):
        source_integrity.record_damaged_sources(project.store.directory, source_ids)
        with project.store.begin_write() as db:
            projects.increment_results_revision(db, project.id)


def _to_archived_text(
    db: Connection, stored: StoredText, source_path: str
) -> project_archive.ArchivedText:
    text = stored.indexed_text
    units = [
        project_archive.ArchivedUnit(
            words=text.word_ids[text.get_unit_slice(unit_index)].tolist(),
            transcription=unit.transcription,
            translation=unit.translation,
            speaker=unit.speaker,
            label=unit.label,
            start_ms=unit.start_ms,
            end_ms=unit.end_ms,
        )
        for unit_index, unit in enumerate(texts.load_text_units(db, stored.id))
    ]
    return project_archive.ArchivedText(
        key=text.key, title=text.title, source=source_path, use=stored.use, units=units
    )


def _to_archived_event(row: EventRow) -> project_archive.ArchivedEvent:
    timestamps = {"made_at": _to_aware_utc(row.made_at), "undone_at": _to_aware_utc(row.undone_at)}
    return project_archive.ArchivedEvent(
        **row._asdict() | timestamps | {"body": json.loads(row.body)}
    )


def _to_aware_utc(timestamp: datetime | None) -> datetime | None:
    return timestamp and timestamp.replace(tzinfo=UTC)
