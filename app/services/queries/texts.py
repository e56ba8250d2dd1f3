"""Lists a project's texts with their statistics, and loads their source files."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from app.coverage.attestation import find_first_attestations
from app.errors import NotFoundError
from app.events.log import EventLog
from app.events.texts import TextUse, TextUseEvent
from app.formats.base import SourceFile
from app.project import Project
from app.services.imports.import_reports import (
    FileReport,
    ImportOutcome,
    ImportReport,
    SourceReport,
)
from app.services.imports.importer import load_last_import_report
from app.services.pagination import ResultPage, paginate_rows
from app.services.queries.redaction import filter_messages, list_held_keys, redact_report
from app.state.imported_corpus import get_imported_corpus, list_deleted_keys
from app.state.snapshot import Snapshot
from app.store import events, source_integrity, sources
from app.store.sources import SourceRow
from app.text_format import format_alternatives

TEXTS_PER_PAGE = 100


@dataclass(frozen=True, slots=True)
class TextListItem:
    key: str
    title: str
    use: TextUse
    source: int
    units: int
    words: int
    verbs: int | None
    """The number of verb tokens, or None if the text is not counted."""
    new_cells: int | None
    """The number of cells that no earlier text attests for any verb of the class.

    None unless the text is natural speech.
    """


@dataclass(frozen=True, slots=True)
class SourceVersion:
    id: int
    name: str
    author: str
    added_at: datetime


@dataclass(frozen=True, slots=True)
class SourceDetail:
    version: SourceVersion
    report: SourceReport
    namesakes: Sequence[SourceVersion]
    """The other sources with the same file name, which are usually its other versions."""


def list_texts(
    snapshot: Snapshot, page: int = 1, *, deleted: bool = False
) -> ResultPage[TextListItem]:
    """Return one page of the texts that are not deleted or, if `deleted` is true, that are."""
    analysis = snapshot.analysis
    counted_keys = [text.key for text in analysis.counted_corpus.texts]
    token_counts = np.bincount(analysis.verb_tokens.text_indices, minlength=len(counted_keys))
    verb_counts = dict(zip(counted_keys, token_counts.tolist(), strict=True))
    new_cell_counts = _count_new_cells(snapshot)
    texts = [
        text
        for text in analysis.full_corpus.texts
        if (analysis.text_uses[text.key] is TextUse.DELETED) == deleted
    ]
    vocabulary = analysis.full_corpus.vocabulary
    return paginate_rows(
        texts,
        page,
        TEXTS_PER_PAGE,
        lambda page_texts: [
            TextListItem(
                text.key,
                text.title,
                analysis.text_uses[text.key],
                analysis.imported_corpus.texts[text.key].source_id,
                text.unit_count,
                sum([vocabulary[word_id].tokens for word_id in text.word_ids.tolist()]),
                verb_counts.get(text.key),
                new_cell_counts.get(text.key),
            )
            for text in page_texts
        ],
    )


def find_text_key(project: Project, name: str) -> str:
    """Return the key of the text, deleted or not, whose key or else whose title is `name`."""
    stored_texts = get_imported_corpus(project).texts
    keys = [key for key, text in stored_texts.items() if text.indexed_text.title == name]
    if name in stored_texts or not keys:
        return get_imported_corpus(project).get_text(name).indexed_text.key
    if len(keys) > 1:
        raise NotFoundError(f'Several texts are "{name}". Choose {format_alternatives(keys)}.')
    return keys[0]


def get_source_detail(project: Project, source_id: int) -> SourceDetail:
    """Return the details of `source_id`, without anything from a deleted text."""
    visible_sources = _VisibleSources(project)
    row = visible_sources.get_row(source_id)
    same_name_versions = [
        _to_source_version(other)
        for other in visible_sources.rows
        if other.name == row.name and other is not row and visible_sources.is_visible(other)
    ]
    report = redact_report(
        SourceReport.model_validate_json(row.report),
        visible_sources.deleted_keys,
        is_holder=visible_sources.holds_deleted_text(row),
    )
    return SourceDetail(_to_source_version(row), report, same_name_versions)


def load_original_source(project: Project, source_id: int) -> SourceFile:
    """Return the source `source_id`, byte for byte as it was uploaded.

    Raises NotFoundError if it is damaged, or holds a deleted or erased text.
    """
    visible_sources = _VisibleSources(project)
    row = visible_sources.get_row(source_id)
    if visible_sources.holds_deleted_text(row):
        raise NotFoundError(
            f"{row.name} also holds a deleted text. It can be downloaded once that is restored."
        )
    with project.store.begin_read() as db:
        return SourceFile(row.name, sources.load_intact_content(db, row))


def load_visible_import_report(project: Project) -> ImportReport | None:
    """Return the report on the last import, without the texts that have been deleted since."""
    report = load_last_import_report(project)
    visible_sources = _VisibleSources(project)
    deleted_keys = visible_sources.deleted_keys
    if report is None or not deleted_keys:
        return report
    hidden_ids = {row.id for row in visible_sources.rows if not visible_sources.is_visible(row)}

    def redact_file(file: FileReport) -> FileReport | None:
        # If a deleted text was uploaded again, the user must learn why it is not counted.
        reminders = tuple(
            warning
            for warning in file.warnings
            if warning.startswith(tuple(f"{key} is deleted." for key in deleted_keys))
        )
        if file.source in hidden_ids and not reminders:
            return None
        keys = tuple(key for key in file.texts if key not in deleted_keys)
        changes: dict[str, object] = {
            "warnings": filter_messages(file.warnings, deleted_keys) + reminders
        }
        if keys != file.texts:
            source_id = None if file.source in hidden_ids else file.source
            changes = {"warnings": reminders, "texts": keys, "source": source_id}
            changes["replacement_warnings"] = ()
            changes |= {} if file.outcome is ImportOutcome.UNCHANGED else {"message": ""}
        changes["left_out"] = tuple(key for key in file.left_out if key not in deleted_keys)
        return file.model_copy(update=changes)

    files = tuple(filter(None, map(redact_file, report.files)))
    return ImportReport(files=files) if files else None


def list_damaged_sources(project: Project) -> list[str]:
    """Return a message for each source of `project` that a backup or an archive found damaged."""
    damaged_sources = source_integrity.list_recorded_damage(project.store.directory)
    return [source.message for source in damaged_sources if source.project_id == project.id]


class _VisibleSources:
    """A project's sources, of which those with nothing in use but deleted texts are hidden."""

    def __init__(self, project: Project) -> None:
        self._texts = get_imported_corpus(project).texts.values()
        with project.store.begin_read() as db:
            self.rows = sources.list_source_rows(db, project.id)
            use_rows = events.list_events(db, project.id, TextUseEvent.kind)
        self.deleted_keys = list_deleted_keys(self._texts, EventLog(use_rows))
        self._deleted_texts = [t for t in self._texts if t.indexed_text.key in self.deleted_keys]
        self._used_ids = {
            text.source_id for text in self._texts if text.indexed_text.key not in self.deleted_keys
        }

    def get_row(self, source_id: int) -> SourceRow:
        for row in self.rows:
            if row.id == source_id and self.is_visible(row):
                return row
        raise NotFoundError("This project has no such file.")

    def is_visible(self, row: SourceRow) -> bool:
        return row.id in self._used_ids or not self.holds_deleted_text(row)

    def holds_deleted_text(self, row: SourceRow) -> bool:
        return not self.deleted_keys.isdisjoint(list_held_keys(row, self._deleted_texts))


def _to_source_version(row: SourceRow) -> SourceVersion:
    return SourceVersion(row.id, row.name, row.author, row.added_at)


def _count_new_cells(snapshot: Snapshot) -> dict[str, int]:
    """Return, by text key, the number of cells that each natural text is the first to attest."""
    natural_tokens = snapshot.analysis.natural_tokens
    first_units = [
        unit
        for space in snapshot.cell_spaces.values()
        for unit in find_first_attestations(natural_tokens, space).values()
    ]
    text_ends = np.cumsum([text.unit_count for text in natural_tokens.corpus.texts])
    new_cell_counts = np.bincount(np.searchsorted(text_ends, first_units), minlength=len(text_ends))
    return {
        text.key: int(count)
        for text, count in zip(natural_tokens.corpus.texts, new_cell_counts, strict=True)
    }
