"""Writes parsed sources into a project, under the keys that `text_matching` gives their texts."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection

from app.corpus.fingerprints import SentenceIndex
from app.corpus.index import index_text
from app.corpus.models import Text, Unit, Word
from app.events.log import load_event_log
from app.events.texts import TextUse, TextUseEvent
from app.formats.base import ReadOptions, ReadResult, SourceFile
from app.project import Project
from app.services.imports import version_warnings
from app.services.imports.import_reports import SourceReport
from app.services.imports.text_matching import KnownText, SourceMatch, TextMatch, TextMatcher
from app.services.imports.unit_changes import describe_unit_changes
from app.state.imported_corpus import get_imported_corpus
from app.store import events, lexicons, projects, sources, texts

MAX_REPORTED_LETTER_COUNT = 80


@dataclass(frozen=True, slots=True)
class WriteResult:
    source_id: int
    report: SourceReport
    changes: dict[str, str]
    """A description of the differences for each text that replaced a previous version, by title."""
    redundant_keys: tuple[str, ...]
    """The texts that were left out of the counts, since another has their sentences."""


class TextWriter:
    """Holds a project's texts and vocabulary during one import. Use `open_text_writer`."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._previous_corpus = get_imported_corpus(project)
        self._word_ids = {
            word: word_id for word_id, word in enumerate(self._previous_corpus.vocabulary)
        }
        self._saved_word_count = len(self._word_ids)
        self.source_id_by_text = {
            key: stored.source_id for key, stored in self._previous_corpus.texts.items()
        }
        with project.store.begin_read() as db:
            self.sources = {row.id: row for row in sources.list_source_rows(db, project.id)}
            sentence_index = SentenceIndex(texts.load_sentence_checksums(db, project.id))
        self.known_texts = self._load_known_texts()
        self.matcher = TextMatcher(
            self.known_texts.values(), sentence_index, self._previous_corpus.load_source_units
        )

    def write_source(
        self,
        source: SourceFile,
        read_result: ReadResult,
        options: ReadOptions,
        use: TextUse | None = None,
        existing_source_id: int | None = None,
    ) -> WriteResult:
        """Store `source` and the texts of `read_result` in one transaction.

        If `existing_source_id` is given, that source's texts are replaced and no source is added.
        Otherwise `use` overrides the default use of the texts.
        """
        parsed_texts = list(iter_texts(source, read_result))
        previous_report = SourceReport()
        if existing_source_id:
            previous_report = self.get_report(existing_source_id)
            source_match = self.matcher.match_reparsed_source(
                source, parsed_texts, existing_source_id, previous_report.texts
            )
        else:
            source_match = self.matcher.match_new_source(source, parsed_texts, use)
        changes, truncation_warnings, replacement_warnings = self._describe_versions(source_match)
        report = _build_source_report(
            source,
            read_result,
            options,
            previous_report,
            {match.text.title: match.key for match in source_match.texts},
            [*read_result.warnings, *truncation_warnings, *source_match.warnings],
        )
        project = self.project
        with project.store.begin_write() as db:
            source_id = existing_source_id or sources.insert_source(
                db, project.id, source.name, source.content, project.current_author
            )
            sources.update_read_result(
                db, source_id, options.encoding, report.model_dump_json(), read_result.entries
            )
            if not existing_source_id:
                replacement_warnings += self._describe_replaced_entries(db, source_id, read_result)
                report = report.model_copy(
                    update={"replacement_warnings": tuple(replacement_warnings)}
                )
                sources.update_report(db, source_id, report.model_dump_json())
            self._delete_dropped_texts(db, source_id, source_match, previous_report.texts)
            self.write_texts(db, [(source_id, match) for match in source_match.texts])
            self._leave_out_copies(db, source_match.redundant_keys)
            self.sources[source_id] = sources.get_source_row(db, source_id)
        self._saved_word_count = len(self._word_ids)
        self.source_id_by_text |= {match.key: source_id for match in source_match.texts}
        return WriteResult(source_id, report, changes, tuple(source_match.redundant_keys))

    def write_texts(self, db: Connection, matches: Iterable[tuple[int, TextMatch]]) -> None:
        """Store the texts of `matches`, each paired with its source id, and their new words."""
        project_id = self.project.id
        for source_id, match in matches:
            # A version keeps its stored use, to which undoing a change of use returns.
            use = self._previous_corpus.texts[match.key].use if match.is_version else match.use
            indexed_text = index_text(match.key, match.text, self._word_ids)
            texts.upsert_text(
                db, project_id, source_id, use, indexed_text, match.text.units, match.checksums
            )
        texts.insert_words(db, project_id, self._list_unsaved_words(), self._saved_word_count)
        projects.increment_revision(db, project_id, texts_changed=True)

    def get_report(self, source_id: int) -> SourceReport:
        return SourceReport.model_validate_json(self.sources[source_id].report)

    def _load_known_texts(self) -> dict[str, KnownText]:
        event_log = load_event_log(self.project)
        uses = self._previous_corpus.get_text_uses(event_log)
        chosen_keys = {
            event.text for event in event_log.list_events(TextUseEvent) if not event.is_automatic
        }
        return {
            key: KnownText(
                key,
                stored.indexed_text.title,
                stored.source_id,
                self.sources[stored.source_id].name,
                uses[key],
                is_use_chosen=key in chosen_keys,
            )
            for key, stored in self._previous_corpus.texts.items()
        }

    def _describe_versions(
        self, source_match: SourceMatch
    ) -> tuple[dict[str, str], list[str], list[str]]:
        """Return each new version's changes by title, and truncation and replacement warnings."""
        changes, truncation_warnings, replacement_warnings = {}, [], []
        for match in source_match.texts:
            if match.is_version:
                units = match.text.units
                previous_units = self._previous_corpus.load_source_units(match.key)
                changes[match.text.title] = describe_unit_changes(previous_units, units)
                truncation_warnings += version_warnings.build_truncation_warnings(
                    match.key, len(previous_units), len(units)
                )
                replacement_warnings += version_warnings.build_replaced_sentence_warnings(
                    match.key, previous_units, units
                )
        return changes, truncation_warnings, replacement_warnings

    def _describe_replaced_entries(
        self, db: Connection, source_id: int, read_result: ReadResult
    ) -> list[str]:
        if not read_result.entries:
            return []
        previous_ids = lexicons.load_lexicon_versions(db, self.project.id).previous_ids
        if (previous_id := previous_ids.get(source_id)) is None:
            return []
        return version_warnings.build_replaced_entry_warnings(
            self.sources[previous_id].name,
            sources.load_source_entries(db, previous_id),
            read_result.entries,
        )

    def _delete_dropped_texts(
        self,
        db: Connection,
        source_id: int,
        source_match: SourceMatch,
        previous_keys: Mapping[str, str],
    ) -> None:
        """Delete the texts that `source_id` had and that are not in `source_match`."""
        removed_keys = {
            key for key in previous_keys.values() if self.source_id_by_text.get(key) == source_id
        } - {match.key for match in source_match.texts}
        texts.delete_texts(db, self.project.id, removed_keys)

    def _leave_out_copies(self, db: Connection, keys: Iterable[str]) -> None:
        for key in keys:
            event = TextUseEvent(text=key, use=TextUse.LEFT_OUT, is_copy=True)
            author, body = self.project.current_author, event.model_dump_json()
            events.insert_event(
                db, self.project.id, event.kind, event.format_summary(), author, body
            )

    def _list_unsaved_words(self) -> list[Word]:
        """Return the words that were given ids since the last write, in id order."""
        unsaved_count = len(self._word_ids) - self._saved_word_count
        # Iterating from the end avoids a pass over the whole vocabulary for each source.
        return list(islice(reversed(self._word_ids), unsaved_count))[::-1]


@contextmanager
def open_text_writer(project: Project) -> Iterator[TextWriter]:
    """Yield a writer under the project's import lock, since word ids are allocated in sequence."""
    with project.store.get_lock(f"import-{project.id}"):
        yield TextWriter(project)


def iter_texts(source: SourceFile, read_result: ReadResult) -> Iterator[tuple[Text, TextUse]]:
    """Yield each text with its default use. Paradigm forms become one elicited text."""
    for text in read_result.texts:
        yield text, TextUse.NATURAL
    if read_result.paradigm_forms:
        units = tuple(Unit((word,), word.form) for word in read_result.paradigm_forms)
        yield Text(source.file_stem, units), TextUse.ELICITED


def _build_source_report(
    source: SourceFile,
    read_result: ReadResult,
    options: ReadOptions,
    previous_report: SourceReport,
    keys_by_title: dict[str, str],
    warnings: list[str],
) -> SourceReport:
    forms = [
        *(word.form for text in read_result.texts for unit in text.units for word in unit.words),
        *(word.form for word in read_result.paradigm_forms),
        *(entry.headword for entry in read_result.entries),
    ]
    letters = sorted(letter for letter in set("".join(forms)) if not letter.isascii())
    if letters and not options.encoding and not read_result.encoding.startswith(("utf", "unicode")):
        warnings = [_format_encoding_warning(source, read_result.encoding, letters), *warnings]
    report = SourceReport(
        format=read_result.format_name,
        encoding=read_result.encoding,
        letters="".join(letters[:MAX_REPORTED_LETTER_COUNT]),
        fields=read_result.fields,
        texts=previous_report.texts | keys_by_title,
        entries=len(read_result.entries),
        abbreviations=dict(read_result.abbreviations),
        warnings=tuple(warnings),
        replacement_warnings=previous_report.replacement_warnings,
        keeps_previous=previous_report.keeps_previous,
    )
    return report.model_copy(update={"chosen_roles": report.filter_roles(options.roles)})


def _format_encoding_warning(source: SourceFile, encoding: str, letters: list[str]) -> str:
    return (
        f"{source.name} is not Unicode, and was read as {encoding}. Its special letters are "
        f"{' '.join(letters[:MAX_REPORTED_LETTER_COUNT])}. If they look wrong, add the file again "
        "and name its encoding."
    )
