"""Finds everything in a project that comes from given texts, to omit it or to erase it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from sqlalchemy import Connection

from app.corpus.index import Corpus, IndexedText, IntArray, concatenate_arrays
from app.corpus.models import Word
from app.errors import UserError
from app.events.corrections import WordChange
from app.events.elicitation import ItemAddedEvent, SheetCreatedEvent
from app.events.log import EventLog
from app.events.redaction import redact_events
from app.events.texts import TextUse
from app.formats.base import ReadOptions, SourceFile
from app.formats.registry import read_source
from app.grammar.glossing.segments import segment_word
from app.services.imports.import_reports import SourceReport
from app.services.imports.text_matching import COUNTED_USES
from app.state.cache import project_cache
from app.state.imported_corpus import list_deleted_keys, replay_text_uses
from app.state.snapshot import Snapshot
from app.state.text_joins import TokenLocator
from app.store import events, sources, texts
from app.store.events import EventRow
from app.store.sources import SourceRow
from app.store.texts import StoredText


@dataclass(frozen=True, eq=False)
class TextRedaction:
    """A project's texts, words and sources without the texts `hidden_keys`."""

    hidden_keys: Collection[str]
    all_texts: Sequence[StoredText]
    """Their word ids index `all_words`."""
    all_words: Sequence[Word]
    retained_texts: Sequence[StoredText]
    """Their word ids index `retained_words`."""
    retained_words: Sequence[Word]
    hidden_words: Collection[Word]
    """The words of every version of the hidden texts. Some are also retained."""
    removed_sources: Sequence[SourceRow]
    """The sources from which nothing else is in use."""
    redacted_sources: Sequence[SourceRow]
    """The sources that lose their content, and keep their rows for other texts or entries."""
    retained_reports: Mapping[int, str]
    """By source id, the report on each source that keeps its row."""
    _locators: dict[tuple[str, ...], TokenLocator] = field(default_factory=dict, init=False)

    def redact_events(self, rows: Sequence[EventRow]) -> Sequence[EventRow]:
        if not self.hidden_keys:
            return rows
        uses = replay_text_uses(self.all_texts, EventLog(rows))
        retained_keys = [key for key in uses if key not in self.hidden_keys]
        # A copy that is not counted now can be counted later, so it is the fallback.
        key_groups = (
            tuple(key for key in retained_keys if uses[key] in COUNTED_USES),
            tuple(key for key in retained_keys if uses[key] is not TextUse.REFERENCE),
        )
        return redact_events(
            rows,
            [text.indexed_text.key for text in self.all_texts],
            self.hidden_keys,
            self.hidden_words,
            self.retained_words,
            partial(self._relocate_change, key_groups),
        )

    def _relocate_change(
        self, key_groups: Sequence[tuple[str, ...]], change: WordChange
    ) -> list[WordChange]:
        """Anchor a `change` to a hidden text in the first of `key_groups` that has its token."""
        if change.anchor is None or change.anchor.text not in self.hidden_keys:
            return [change]
        for locator in map(self._get_locator, key_groups):
            if changes := [
                change.model_copy(update={"anchor": locator.create_anchor(address)})
                for address in locator.locate_tokens(change.was, change.anchor)
                if address.text not in self.hidden_keys
            ]:
                return changes
        return [change]

    def _get_locator(self, counted_keys: tuple[str, ...]) -> TokenLocator:
        if counted_keys not in self._locators:
            self._locators[counted_keys] = _build_locator(
                self.all_texts, self.all_words, counted_keys
            )
        return self._locators[counted_keys]


def build_redaction(db: Connection, project_id: int, keys: Collection[str]) -> TextRedaction:
    """Return the project `project_id` without the texts `keys`, which need not exist."""
    stored_texts = texts.list_stored_texts(db, project_id)
    vocabulary = texts.load_vocabulary(db, project_id)
    retained_texts = [text for text in stored_texts if text.indexed_text.key not in keys]
    hidden_texts = [text for text in stored_texts if text.indexed_text.key in keys]
    hidden_words = {vocabulary[word_id] for word_id in _list_word_ids(hidden_texts).tolist()}
    current_source_ids = {text.indexed_text.key: text.source_id for text in hidden_texts}
    used_source_ids = {text.source_id for text in retained_texts}
    removed_sources, redacted_sources, retained_reports = [], [], {}
    for row in sources.list_source_rows(db, project_id):
        report = SourceReport.model_validate_json(row.report)
        held_keys = list_held_keys(row, stored_texts).intersection(keys)
        if any(current_source_ids.get(key) != row.id for key in held_keys):
            hidden_words.update(_iter_older_words(db, row, report, keys))
        if held_keys and not (row.id in used_source_ids or report.entries):
            removed_sources.append(row)
            continue
        if held_keys:
            redacted_sources.append(row)
        redacted_report = redact_report(report, keys, is_holder=bool(held_keys))
        retained_reports[row.id] = (
            row.report if redacted_report == report else redacted_report.model_dump_json()
        )
    retained_ids = np.arange(len(vocabulary), dtype=np.int32)
    if keys:
        event_log = EventLog(events.list_events(db, project_id))
        asked_words = _find_asked_former_words(
            stored_texts, vocabulary, keys, hidden_words, event_log
        )
        retained_ids = _list_retained_word_ids(
            vocabulary, retained_texts, hidden_words - asked_words
        )
    return TextRedaction(
        keys,
        stored_texts,
        vocabulary,
        [
            text._replace(indexed_text=_renumber_words(text.indexed_text, retained_ids))
            for text in retained_texts
        ],
        [vocabulary[word_id] for word_id in retained_ids.tolist()],
        hidden_words,
        removed_sources,
        redacted_sources,
        retained_reports,
    )


def list_held_keys(row: SourceRow, stored_texts: Collection[StoredText]) -> set[str]:
    """Return the keys of the texts of which the source `row` holds a version."""
    return {
        *SourceReport.model_validate_json(row.report).texts.values(),
        *(text.indexed_text.key for text in stored_texts if text.source_id == row.id),
    }


def redact_report(report: SourceReport, keys: Collection[str], *, is_holder: bool) -> SourceReport:
    """Return `report` without the texts `keys`. `is_holder` says that its source holds one."""
    changes: dict[str, object] = {"warnings": filter_messages(report.warnings, keys)}
    if is_holder:
        changes = {
            "warnings": (),
            "replacement_warnings": (),
            "letters": "",
            "fields": tuple(replace(entry, samples=()) for entry in report.fields),
            "texts": {title: key for title, key in report.texts.items() if key not in keys},
        }
        if not changes["texts"]:
            changes["abbreviations"] = {}
    return report.model_copy(update=changes)


def filter_messages(messages: Collection[str], keys: Collection[str]) -> tuple[str, ...]:
    """Return the `messages` that name none of the texts `keys`."""
    return tuple(message for message in messages if not any(key in message for key in keys))


def list_visible_events(snapshot: Snapshot) -> Sequence[EventRow]:
    """Return the rows of the event log, without what they quote from deleted texts."""
    project, corpus = snapshot.project, snapshot.analysis.imported_corpus
    keys = list_deleted_keys(corpus.texts.values(), snapshot.event_log)
    if not keys:
        return snapshot.event_log.rows

    def load_redaction() -> TextRedaction:
        with project.store.begin_read() as db:
            return build_redaction(db, project.id, keys)

    redaction = project_cache.get_or_build(
        project, "redaction", (corpus.revision, keys), load_redaction
    )
    return project_cache.get_or_build(
        project,
        "visible_events",
        snapshot.revision,
        lambda: redaction.redact_events(snapshot.event_log.rows),
    )


def _list_word_ids(stored_texts: Collection[StoredText]) -> IntArray:
    word_ids = concatenate_arrays(text.indexed_text.word_ids for text in stored_texts)
    return np.flatnonzero(np.bincount(word_ids)).astype(np.int32)


def _build_locator(
    stored_texts: Sequence[StoredText], vocabulary: Sequence[Word], counted_keys: Iterable[str]
) -> TokenLocator:
    corpus = Corpus(vocabulary, [text.indexed_text for text in stored_texts])
    source_ids = {text.indexed_text.key: text.source_id for text in stored_texts}
    return TokenLocator(corpus, dict.fromkeys(counted_keys), source_ids)


def _find_asked_former_words(
    stored_texts: Sequence[StoredText],
    vocabulary: Sequence[Word],
    hidden_keys: Collection[str],
    hidden_words: Collection[Word],
    event_log: EventLog,
) -> set[Word]:
    """Return the `hidden_words` that a copy or a version replaced, and whose gloss a sheet has."""
    items = [
        *(
            item
            for event in event_log.list_events_including_undone(SheetCreatedEvent)
            for item in event.items
        ),
        *(event.item for event in event_log.list_events_including_undone(ItemAddedEvent)),
    ]
    glosses = {item.gloss for item in items}
    words = {word for word in hidden_words if segment_word(word).gloss in glosses}
    if not words:
        return words
    uses = replay_text_uses(stored_texts, event_log)
    counted_keys = (key for key in uses if uses[key] in COUNTED_USES and key not in hidden_keys)
    locator = _build_locator(stored_texts, vocabulary, counted_keys)
    unreplaced_texts = [
        text
        for text in stored_texts
        if (key := text.indexed_text.key) in hidden_keys and not locator.has_successor(key)
    ]
    return words - {vocabulary[word_id] for word_id in _list_word_ids(unreplaced_texts).tolist()}


def _list_retained_word_ids(
    vocabulary: Sequence[Word],
    retained_texts: Collection[StoredText],
    hidden_words: Collection[Word],
) -> IntArray:
    """Return the sorted ids of the words of `retained_texts`, and of their former analyses.

    An answer follows a reanalyzed verb through its former analyses. Other unused words are
    dropped, since they can be from an older version of a hidden text.
    """
    used_ids = _list_word_ids(retained_texts)
    forms = {vocabulary[word_id].form for word_id in used_ids.tolist()}
    is_retained = np.array(
        [word.form in forms and word not in hidden_words for word in vocabulary], bool
    )
    is_retained[used_ids] = True
    return np.flatnonzero(is_retained).astype(np.int32)


def _renumber_words(text: IndexedText, sorted_ids: IntArray) -> IndexedText:
    return replace(text, word_ids=np.searchsorted(sorted_ids, text.word_ids).astype(np.int32))


def _iter_older_words(
    db: Connection, row: SourceRow, report: SourceReport, keys: Collection[str]
) -> Iterator[Word]:
    """Yield the words that the texts `keys` had in the superseded source `row`, if it parses."""
    with suppress(UserError):
        source = SourceFile(row.name, sources.load_intact_content(db, row))
        options = ReadOptions(encoding=row.encoding, roles=report.chosen_roles)
        result = read_source(source, options)
        yield from result.paradigm_forms
        for text in result.texts:
            if report.texts.get(text.title) in keys:
                yield from (word for unit in text.units for word in unit.words)
