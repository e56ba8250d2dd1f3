"""Counts a file that was taken as a new version beside the one that it replaced."""

from collections.abc import Iterator

from app.corpus.fingerprints import compute_sentence_checksums
from app.corpus.models import Text
from app.errors import NotFoundError
from app.events.texts import TextUse
from app.formats.base import ReadOptions, SourceFile
from app.formats.registry import read_source
from app.project import Project
from app.services.imports.import_reports import FileReport, ImportOutcome, ImportReport
from app.services.imports.importer import LAST_IMPORT_KEY, load_last_import_report, reimport_sources
from app.services.imports.text_matching import COUNTED_USES, TextMatch
from app.services.imports.text_writer import TextWriter, iter_texts, open_text_writer
from app.services.imports.transcripts import build_transcript
from app.state.imported_corpus import get_imported_corpus
from app.state.results import save_results
from app.store import lexicons, sources


def keep_both_versions(project: Project, source_id: int) -> None:
    """Restore the texts and the lexicon that `source_id` replaced, and count its own beside them.

    A restored text keeps its key, and so its corrections and its recording. A text with the same
    sentences in both files remains one text. Nothing changes if `source_id` replaced nothing.
    """
    with open_text_writer(project) as writer:
        if source_id not in writer.sources:
            raise NotFoundError("This project has no such file.")
        report = writer.get_report(source_id)
        matches, keys_by_title = [], dict(report.texts)
        for previous_id, previous_match in _iter_replaced_texts(writer, source_id):
            if match := _build_separate_text(writer, source_id, previous_match):
                matches += [(previous_id, previous_match), (source_id, match)]
                keys_by_title[match.text.title] = match.key
        with project.store.begin_read() as db:
            previous_lexicon_ids = lexicons.load_lexicon_versions(db, project.id).previous_ids
        if not (matches or source_id in previous_lexicon_ids):
            return
        changes = {"texts": keys_by_title, "replacement_warnings": (), "keeps_previous": True}
        with project.store.begin_write() as db:
            writer.write_texts(db, matches)
            sources.update_report(
                db, source_id, report.model_copy(update=changes).model_dump_json()
            )
    _update_last_report(project, source_id, tuple(keys_by_title.values()))
    # The field roles may have changed since the restored texts were parsed.
    reimport_sources(project)


def keep_all_versions(
    project: Project, report: ImportReport, previous_report: ImportReport | None
) -> ImportReport:
    """Apply `keep_both_versions` to the files of the last import, and return its new `report`.

    Of several unchanged files, only those that `previous_report` warned of are meant.
    """
    previous_files = previous_report.files if previous_report else ()
    doubtful_ids = {file.source for file in previous_files if file.replacement_warnings}
    for file in report.files:
        is_selected = len(report.files) == 1 or file.source in doubtful_ids
        if file.source and (is_selected or file.outcome is not ImportOutcome.UNCHANGED):
            keep_both_versions(project, file.source)
    return load_last_import_report(project) or report


def _iter_replaced_texts(writer: TextWriter, source_id: int) -> Iterator[tuple[int, TextMatch]]:
    """Yield the previous version of each current text of `source_id`, after its source's id."""
    keys = {key for key, known in writer.known_texts.items() if known.source_id == source_id}
    for row in reversed(writer.sources.values()):
        report = writer.get_report(row.id)
        if row.id >= source_id or keys.isdisjoint(report.texts.values()):
            continue
        with writer.project.store.begin_read() as db:
            source = SourceFile(row.name, sources.load_intact_content(db, row))
        options = ReadOptions(encoding=row.encoding, roles=report.chosen_roles)
        for text, use in iter_texts(source, read_source(source, options)):
            if (key := report.texts.get(text.title, "")) in keys:
                keys.remove(key)
                checksums = compute_sentence_checksums(text.units)
                yield row.id, TextMatch(text, key, use, is_version=True, checksums=checksums)


def _build_separate_text(
    writer: TextWriter, source_id: int, previous_match: TextMatch
) -> TextMatch | None:
    """Return the current version of `previous_match` as a new text, or None if both agree."""
    known = writer.known_texts[previous_match.key]
    units = tuple(get_imported_corpus(writer.project).load_source_units(known.key))
    previous_sentences = build_transcript(previous_match.text.units).sentence_counts
    if build_transcript(units).sentence_counts == previous_sentences:
        return None
    text = Text(known.title, units)
    key = writer.matcher.generate_unique_key(SourceFile(writer.sources[source_id].name, b""), text)
    use = known.use if known.use in (*COUNTED_USES, TextUse.REFERENCE) else previous_match.use
    return TextMatch(text, key, use, is_version=False, checksums=compute_sentence_checksums(units))


def _update_last_report(project: Project, source_id: int, keys: tuple[str, ...]) -> None:
    def update_file(file: FileReport) -> FileReport:
        if file.source != source_id:
            return file
        notice = f"{file.name} is now counted beside the earlier file with that name."
        changes = {"outcome": ImportOutcome.ADDED, "message": "", "replacement_warnings": ()}
        return file.model_copy(
            update=changes | {"texts": keys, "warnings": (notice, *file.warnings)}
        )

    if report := load_last_import_report(project):
        report = ImportReport(files=tuple(map(update_file, report.files)))
        save_results(project, "", {LAST_IMPORT_KEY: report})
