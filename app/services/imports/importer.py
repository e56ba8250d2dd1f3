"""Imports files into a project, and parses stored sources again when field roles change."""

from collections.abc import Callable, Collection, Iterable, Mapping

from app.elicitation.sheet_io.reader import is_elicitation_sheet
from app.errors import UserError
from app.events.log import EventLog, append_event, load_event_log
from app.events.settings import FieldRolesEvent
from app.events.texts import TextUse
from app.formats.base import FieldRole, NoTextsError, ReadOptions, SourceFile
from app.formats.discovery import SkippedFile, SourceCandidate
from app.jobs import JobSpec
from app.project import Project
from app.services.imports.import_checks import MisreadError, read_checked_source
from app.services.imports.import_reports import (
    FileReport,
    ImportOutcome,
    ImportReport,
    SourceReport,
)
from app.services.imports.recording_matching import RecordingMatcher
from app.services.imports.text_commands import set_text_use
from app.services.imports.text_matching import normalize_file_name
from app.services.imports.text_writer import TextWriter, WriteResult, open_text_writer
from app.state.imported_corpus import get_imported_corpus
from app.state.results import load_result, save_results
from app.state.snapshot import Snapshot
from app.store import lexicons, projects, sources
from app.store.sources import SourceRow

LAST_IMPORT_KEY = "import"
_NO_SOURCES_MESSAGE = (
    "Nothing was imported: no file there holds texts, a lexicon or paradigms. "
    "Check that it is the right folder or zip."
)

_imported_file_counts: dict[Project, int] = {}
"""The progress of each running import. It is not stored, since an import ends with the process."""


def import_files(
    project: Project,
    candidates: Iterable[SourceCandidate | SkippedFile],
    encoding: str | None = None,
    use: TextUse | None = None,
    on_file_imported: Callable[[FileReport], object] = lambda report: None,
) -> ImportReport:
    """Import `candidates`, from `app.formats.discovery`, in one transaction per file.

    A failed file does not stop the others. `encoding` overrides encoding detection, and `use`
    overrides the texts' default or current use.
    """
    options = ReadOptions(encoding=encoding or None, roles=get_field_roles(load_event_log(project)))
    file_reports = []
    recording_matcher = RecordingMatcher()
    previous_uses = get_imported_corpus(project).get_text_uses(load_event_log(project))
    with open_text_writer(project) as writer:
        try:
            for file in candidates:
                if recording_matcher.defer_recording(file):
                    continue
                file_reports.append(_import_file(writer, file, options, use))
                recording_matcher.add_media_names(file, file_reports[-1].texts)
                _imported_file_counts[project] = len(file_reports)
                on_file_imported(file_reports[-1])
        finally:
            _imported_file_counts.pop(project, None)
        corpus = get_imported_corpus(project)
    copy_keys = {key for file in file_reports for key in file.left_out}
    if use:
        keys = [key for file in file_reports for key in file.texts if key not in copy_keys]
        set_text_use(project, keys, use)
    uses = corpus.get_text_uses(load_event_log(project))
    file_reports = [
        _add_use_warnings(file, previous_uses, uses, copy_keys) for file in file_reports
    ]
    for recording_report in recording_matcher.attach_recordings(project):
        file_reports.append(recording_report)
        on_file_imported(recording_report)
    is_empty = all(file.outcome is ImportOutcome.SKIPPED for file in file_reports)
    report = ImportReport(files=tuple(file_reports), error=_NO_SOURCES_MESSAGE if is_empty else "")
    save_results(corpus.project, "", {LAST_IMPORT_KEY: report})
    return report


def get_imported_file_count(project: Project) -> int:
    """Return the number of files that this process's running import has processed, or 0."""
    return _imported_file_counts.get(project, 0)


def load_last_import_report(project: Project) -> ImportReport | None:
    stored = load_result(project, LAST_IMPORT_KEY, ImportReport)
    return stored.value if stored else None


def get_field_roles(event_log: EventLog) -> dict[str, FieldRole]:
    return (event_log.get_latest_event(FieldRolesEvent) or FieldRolesEvent()).roles


def update_field_roles(project: Project, changes: Mapping[str, FieldRole | None]) -> None:
    """Apply `changes` to the field roles, and reimport the affected sources.

    A role of None restores automatic detection for that field.
    """
    event_log = load_event_log(project)
    previous_roles = get_field_roles(event_log)
    roles = {name: role for name, role in {**previous_roles, **changes}.items() if role}
    if roles != previous_roles:
        append_event(
            project,
            FieldRolesEvent(roles=roles),
            expected_version=event_log.compute_version(FieldRolesEvent),
        )
    reimport_sources(project)


def reimport_sources(project: Project) -> None:
    """Reparse each source whose field roles have changed.

    A source that fails to parse keeps its texts, and gets a warning in its report.
    """
    roles = get_field_roles(load_event_log(project))
    with open_text_writer(project) as writer:
        for row in list(writer.sources.values()):
            report = SourceReport.model_validate_json(row.report)
            chosen_roles = report.filter_roles(roles)
            # A replaced lexicon is parsed too, since its headwords identify its next version.
            if report.chosen_roles == chosen_roles or not (
                report.entries or row.id in _get_current_source_ids(writer, row)
            ):
                continue
            options = ReadOptions(encoding=row.encoding, roles=roles)
            try:
                with project.store.begin_read() as db:
                    source = SourceFile(row.name, sources.load_intact_content(db, row))
                read_result, _ = read_checked_source(source, options)
                writer.write_source(source, read_result, options, existing_source_id=row.id)
            except UserError as error:
                warnings = (f"{error} It is still counted as it was last read.",)
                changes = {"warnings": warnings, "chosen_roles": chosen_roles}
                with project.store.begin_write() as db:
                    sources.update_report(
                        db, row.id, report.model_copy(update=changes).model_dump_json()
                    )
                    projects.increment_results_revision(db, project.id)


def _compute_roles_fingerprint(snapshot: Snapshot) -> str | None:
    """Return the version of the field roles, or None if they were never set.

    `update_field_roles` reimports directly, so the job only has work after an undo or a crash.
    """
    has_roles_event = any(row.kind == FieldRolesEvent.kind for row in snapshot.event_log.rows)
    return snapshot.event_log.compute_version(FieldRolesEvent) if has_roles_event else None


REIMPORT_JOB = JobSpec(
    "reread",
    "Reading the sources again",
    _compute_roles_fingerprint,
    lambda snapshot, progress: reimport_sources(snapshot.project),
)


def _import_file(
    writer: TextWriter,
    file: SourceCandidate | SkippedFile,
    options: ReadOptions,
    use: TextUse | None,
) -> FileReport:
    if isinstance(file, SkippedFile):
        outcome = ImportOutcome.FAILED if file.is_error else ImportOutcome.SKIPPED
        return FileReport(name=file.name, outcome=outcome, message=file.message)
    source = file.source
    content_hash = sources.compute_sha256(source.content)
    identical_rows = [row for row in writer.sources.values() if row.sha256 == content_hash]
    if identical_rows and _repair_stored_sources(writer.project, source):
        return FileReport(
            name=source.name,
            outcome=ImportOutcome.UNCHANGED,
            message=f"Repaired the stored copy of {source.name}.",
        )
    duplicate = _find_duplicate_source(writer, source, identical_rows)
    if duplicate and options.encoding in (None, duplicate.encoding):
        report = _build_unchanged_report(writer, source, duplicate)
        writer.matcher.mark_seen(report.texts)
        return report
    no_text_outcome = ImportOutcome.FAILED if file.is_explicit else ImportOutcome.SKIPPED
    if is_elicitation_sheet(source):
        return FileReport(
            name=source.name,
            outcome=no_text_outcome,
            message=f"{source.name} is an elicitation sheet, and no text. Bring its answers back "
            "on the Elicit page, or with `paraquest answer`.",
        )
    try:
        read_result, check_summary = read_checked_source(source, options)
    except NoTextsError as error:
        outcome = ImportOutcome.FAILED if isinstance(error, MisreadError) else no_text_outcome
        return FileReport(
            name=source.name, outcome=outcome, message=str(error), fields=error.fields
        )
    except UserError as error:
        return FileReport(name=source.name, outcome=ImportOutcome.FAILED, message=str(error))
    write_result = writer.write_source(
        source, read_result, options, use, existing_source_id=duplicate.id if duplicate else None
    )
    return _build_file_report(source, write_result, check_summary)


def _repair_stored_sources(project: Project, source: SourceFile) -> bool:
    with project.store.begin_write() as db:
        return sources.repair_sources(db, project.id, source.content)


def _find_duplicate_source(
    writer: TextWriter, source: SourceFile, identical_rows: Iterable[SourceRow]
) -> SourceRow | None:
    """Return the one of `identical_rows` that makes importing `source` needless, if any.

    One with another name does not if its texts are deleted, or if `source` may be a new version of
    a file with its own name.
    """
    current_rows = [
        row for row in identical_rows if _get_current_source_ids(writer, row) == {row.id}
    ]
    if not current_rows:
        return None
    file_name = normalize_file_name(source.name)
    if namesake_ids := {
        row.id for row in writer.sources.values() if normalize_file_name(row.name) == file_name
    }:
        return next((row for row in current_rows if row.id in namesake_ids), None)
    deleted_source_ids = {
        known.source_id for known in writer.known_texts.values() if known.use is TextUse.DELETED
    }
    return next((row for row in current_rows if row.id not in deleted_source_ids), None)


def _get_current_source_ids(writer: TextWriter, row: SourceRow) -> set[int]:
    """Return the ids of the sources with the current versions of the texts or lexicon of `row`."""
    report = writer.get_report(row.id)
    text_keys = writer.source_id_by_text.keys() & report.texts.values()
    if text_keys or not report.entries:
        return {writer.source_id_by_text[key] for key in text_keys}
    with writer.project.store.begin_read() as db:
        versions = lexicons.load_lexicon_versions(db, writer.project.id)
    return {row.id}.intersection(versions.current_entries)


def _build_unchanged_report(
    writer: TextWriter, source: SourceFile, duplicate: SourceRow
) -> FileReport:
    name_suffix = "" if duplicate.name == source.name else f", as {duplicate.name}"
    return FileReport(
        name=source.name,
        outcome=ImportOutcome.UNCHANGED,
        message=f"{source.name} is already here{name_suffix}.",
        source=duplicate.id,
        texts=tuple(
            key for key, source_id in writer.source_id_by_text.items() if source_id == duplicate.id
        ),
    )


def _build_file_report(
    source: SourceFile, write_result: WriteResult, check_summary: str
) -> FileReport:
    changes = " ".join(f"{title}: {change}." for title, change in write_result.changes.items())
    return FileReport(
        name=source.name,
        outcome=ImportOutcome.REPLACED if changes else ImportOutcome.ADDED,
        message=changes and f"The older version is kept. {changes}",
        warnings=write_result.report.warnings,
        check_summary=check_summary,
        source=write_result.source_id,
        texts=tuple(write_result.report.texts.values()),
        left_out=write_result.redundant_keys,
        replacement_warnings=write_result.report.replacement_warnings,
    )


def _add_use_warnings(
    report: FileReport,
    previous_uses: Mapping[str, TextUse],
    uses: Mapping[str, TextUse],
    copy_keys: Collection[str],
) -> FileReport:
    """Return `report` with a warning for each text that is not counted or whose use changed.

    The texts `copy_keys` have such a warning already.
    """
    keys = [key for key in report.texts if key not in copy_keys]
    use_warnings = [
        f"{key} is {uses[key].display_name}. To count it, change its use on the Texts page."
        for key in keys
        if uses.get(key) in (TextUse.DELETED, TextUse.LEFT_OUT)
    ]
    use_warnings += [
        f"{key} was {previous_uses[key].display_name}, and is now {uses[key].display_name}. "
        "Its use can be changed back on the Texts page."
        for key in keys
        if key in previous_uses and previous_uses[key] is not uses.get(key, previous_uses[key])
    ]
    return report.model_copy(update={"warnings": (*report.warnings, *use_warnings)})
