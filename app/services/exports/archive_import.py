"""Creates a project from an archive, atomically. The archive is validated as untrusted input."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import IO, NamedTuple

from app.corpus.fingerprints import compute_sentence_checksums
from app.corpus.index import IndexedText, index_text
from app.corpus.models import Text, Unit, Word
from app.errors import UserError
from app.events.log import parse_event
from app.events.registry import EVENT_TYPES_BY_KIND
from app.events.texts import TextUse
from app.formats import project_archive
from app.formats.base import ReadOptions, SourceFile
from app.formats.project_archive import ArchiveReader
from app.formats.registry import read_source
from app.project import Project
from app.services.exports.archive_export import list_manifest_omissions, list_recording_files
from app.services.imports.import_reports import (
    FileReport,
    ImportOutcome,
    ImportReport,
    SourceReport,
)
from app.services.imports.importer import LAST_IMPORT_KEY, load_last_import_report
from app.services.imports.recordings import get_recordings_directory
from app.services.imports.text_writer import open_text_writer
from app.services.projects import begin_project_creation, generate_unique_name, list_projects
from app.state.results import save_results
from app.store import events, projects, source_integrity, sources, texts
from app.store.accounts import Account
from app.store.database import Store, create_temp_directory
from app.store.events import EventRow
from app.store.files import fsync_directory, fsync_file
from app.store.sources import SourceRow


class _TextRecord(NamedTuple):
    source: str
    use: str
    indexed_text: IndexedText
    units: tuple[Unit, ...]
    checksums: set[int]


def import_archive(
    store: Store, file_name: str, file: IO[bytes], name: str = "", owner: Account | None = None
) -> Project:
    """Create a project from the archive `file`, which error messages call `file_name`.

    If `name` is empty, the archived name is used, with a numeric suffix if it is taken. What the
    archive lacks or has only in damaged form is listed in the project's import report.
    """
    archive = ArchiveReader(file_name, file)
    name = name or generate_unique_name(
        archive.manifest.name, [other.name for other in list_projects(store)]
    )
    vocabulary = archive.parse_member(
        project_archive.VOCABULARY_FILENAME, project_archive.ArchivedVocabulary
    ).words
    word_ids = {word: word_id for word_id, word in enumerate(dict.fromkeys(vocabulary))}
    text_records = []
    for member in archive.manifest.texts:
        with suppress(project_archive.DamagedArchiveError):
            text_records.append(_read_text_record(archive, member, vocabulary, word_ids))
    if len({text.indexed_text.key for text in text_records}) < len(text_records):
        raise archive.build_error("two of its texts have one key")
    source_records = [
        (source, _to_source_row(archive, source)) for source in archive.manifest.sources
    ]
    event_rows = _read_event_rows(archive)
    warnings = []
    damaged_source_ids = []
    with create_temp_directory(store.directory) as temporary_directory:
        recordings_directory = temporary_directory / project_archive.RECORDINGS_DIRECTORY
        recordings_directory.mkdir()
        for recording_file, recording in list_recording_files(event_rows).items():
            if archive.extract_recording(recording_file, recordings_directory):
                fsync_file(recordings_directory / recording_file)
            else:
                warnings.append(
                    f"The archive has no whole copy of the recording {recording.name}. "
                    f"Attach it again on the page of {recording.text}."
                )
        fsync_directory(recordings_directory)
        with begin_project_creation(store, name, owner) as (project, db):
            source_ids = {}
            for source, row in source_records:
                # Read one source at a time, since together they can be gigabytes.
                content = archive.read_source_content(source)
                source_ids[source.file] = sources.insert_archived_source(
                    db, project.id, row, source.entries, content
                )
                if sources.compute_sha256(content) != source.sha256:
                    damaged_source_ids.append(source_ids[source.file])
                    warnings.insert(0, source_integrity.describe_damaged_source(source.name))
            texts.insert_words(db, project.id, list(word_ids), 0)
            for text in text_records:
                texts.upsert_text(db, project.id, source_ids[text.source], *text[1:])
            events.insert_archived_events(db, project.id, event_rows)
            projects.increment_revision(db, project.id, texts_changed=True)
            recordings_directory.rename(get_recordings_directory(project))
            fsync_directory(project.directory)
    source_integrity.record_damaged_sources(store.directory, damaged_source_ids)
    if len(text_records) < len(archive.manifest.texts):
        warnings[:0] = _recover_lost_texts(project)
    if warnings := [*warnings, *list_manifest_omissions(archive.manifest)]:
        report = FileReport(name=file_name, outcome=ImportOutcome.ADDED, warnings=tuple(warnings))
        save_results(project, "", {LAST_IMPORT_KEY: ImportReport(files=(report,))})
    return project


def list_archive_warnings(project: Project) -> list[str]:
    """Return what the archive lacked from which `project` has just been imported."""
    report = load_last_import_report(project)
    return report.file_warnings if report else []


def _recover_lost_texts(project: Project) -> list[str]:
    """Parse again each source whose text was damaged in the archive. Return a message for each."""
    messages = []
    with open_text_writer(project) as writer:
        # Newest first, so that a text comes from its latest version.
        for row in reversed(list(writer.sources.values())):
            report = SourceReport.model_validate_json(row.report)
            lost_keys = set(report.texts.values()) - writer.source_id_by_text.keys()
            if not lost_keys:
                continue
            options = ReadOptions(encoding=row.encoding, roles=report.chosen_roles)
            outcome = f"It has been read again from {row.name}."
            try:
                with project.store.begin_read() as db:
                    source = SourceFile(row.name, sources.load_intact_content(db, row))
                result = read_source(source, options)
                writer.write_source(source, result, options, existing_source_id=row.id)
            except UserError:
                outcome = f"It could not be read from {row.name}. Copy the archive again."
            lost_names = ", ".join(sorted(lost_keys))
            messages.append(f"The archive is damaged where it held {lost_names}. {outcome}")
    return messages


def _read_text_record(
    archive: ArchiveReader, member: str, vocabulary: list[Word], word_ids: dict[Word, int]
) -> _TextRecord:
    """Parse and validate the text `member`, indexing its words by `word_ids`."""
    text = archive.parse_member(member, project_archive.ArchivedText)
    has_source = any(source.file == text.source for source in archive.manifest.sources)
    has_words = all(word_id < len(vocabulary) for unit in text.units for word_id in unit.words)
    if not (has_source and has_words and text.use in list(TextUse)):
        raise archive.build_error(f"{member} names a source, a word or a use that does not exist")
    units = tuple(
        Unit(
            tuple(vocabulary[word_id] for word_id in unit.words),
            **unit.model_dump(exclude={"words"}),
        )
        for unit in text.units
    )
    indexed_text = index_text(text.key, Text(text.title, units), word_ids)
    return _TextRecord(
        text.source, text.use, indexed_text, units, compute_sentence_checksums(units)
    )


def _to_source_row(archive: ArchiveReader, source: project_archive.ArchivedSource) -> SourceRow:
    with archive.translate_validation_errors(f"the report on {source.name}"):
        report = SourceReport.model_validate(source.report).model_dump_json()
    added_at = _to_naive_utc(source.added_at)
    return SourceRow(
        0, source.name, source.sha256, source.author, added_at, source.encoding, report
    )


def _read_event_rows(archive: ArchiveReader) -> list[EventRow]:
    rows = []
    archived_events = archive.parse_member(
        project_archive.HISTORY_FILENAME, project_archive.ArchivedEventLog
    )
    for number, entry in enumerate(archived_events.decisions, 1):
        if entry.kind not in EVENT_TYPES_BY_KIND:
            raise UserError(
                f'The archive holds a change of a kind, "{entry.kind}", that this version of '
                "Paraquest does not know. Update, and try again."
            )
        body = json.dumps(entry.body, ensure_ascii=False, separators=(",", ":"))
        with archive.translate_validation_errors(
            f"change {number} in {project_archive.HISTORY_FILENAME}"
        ):
            parse_event(
                EVENT_TYPES_BY_KIND[entry.kind], body, f"Change {number} in the archive's history"
            )
        undone_at = _to_naive_utc(entry.undone_at) if entry.undone_at else None
        row = EventRow(number, **dict(entry))
        rows.append(
            row._replace(made_at=_to_naive_utc(entry.made_at), undone_at=undone_at, body=body)
        )
    return rows


def _to_naive_utc(timestamp: datetime) -> datetime:
    return timestamp.astimezone(UTC).replace(tzinfo=None)
