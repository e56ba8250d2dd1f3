"""A project's texts as they were imported, before corrections."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.corpus.index import Corpus, IndexedText
from app.corpus.models import LexiconEntry, Unit, Word
from app.errors import NotFoundError
from app.events.log import EventLog
from app.events.texts import (
    TextMoveEvent,
    TextUse,
    TextUseEvent,
    get_use_events_by_text,
)
from app.project import Project
from app.state.cache import project_cache
from app.state.results import count_erasures
from app.store import events, lexicons, projects, texts
from app.store.texts import StoredText


@dataclass(frozen=True, eq=False)
class ImportedCorpus:
    project: Project
    revision: int
    vocabulary: Sequence[Word]
    texts: Mapping[str, StoredText]
    """By key, in import order."""
    entries: Sequence[LexiconEntry]
    vocabulary_epoch: int = 0
    """Word ids are stable, and `vocabulary` is append-only, while this is unchanged."""

    def get_text(self, key: str) -> StoredText:
        if key not in self.texts:
            raise NotFoundError(f'This project has no text called "{key}".')
        return self.texts[key]

    def get_text_uses(self, event_log: EventLog) -> dict[str, TextUse]:
        """Return each text's use by key, in the order that the user's moves give."""
        return replay_text_uses(self.texts.values(), event_log)

    def build_corpus(self, event_log: EventLog) -> Corpus:
        """Return every text, whatever its use, in the order of `get_text_uses`."""
        uses = self.get_text_uses(event_log).items()
        return Corpus(
            self.vocabulary,
            [
                replace(self.texts[key].indexed_text, is_elicited=use is TextUse.ELICITED)
                for key, use in uses
            ],
        )

    def load_source_units(self, key: str) -> list[Unit]:
        """Load the uncorrected units of the text `key`."""
        return self.load_units(self.get_text(key).indexed_text, self.vocabulary)

    def load_units(self, text: IndexedText, vocabulary: Sequence[Word]) -> list[Unit]:
        """Load the units of `text`, looking its word ids up in `vocabulary`, which may be
        corrected.
        """
        with self.project.store.begin_read() as db:
            wordless_units = texts.load_text_units(db, self.get_text(text.key).id)
        # The lengths differ if a new version of the text has just been imported.
        indexed_units = zip(range(text.unit_count), wordless_units, strict=False)
        return [
            _attach_words(unit, text, unit_index, vocabulary) for unit_index, unit in indexed_units
        ]

    def load_units_by_position(
        self, positions: Collection[tuple[str, int]]
    ) -> dict[tuple[str, int], Unit]:
        """Load the uncorrected units at `positions`, which are pairs of text key and unit index."""
        stored_texts = {key: self.get_text(key) for key, _ in positions}
        with self.project.store.begin_read() as db:
            wordless_units = texts.load_units_by_position(
                db, [(stored_texts[key].id, unit_index) for key, unit_index in positions]
            )
        return {
            (key, unit_index): _attach_words(
                wordless_units.get((stored_texts[key].id, unit_index), Unit(())),
                stored_texts[key].indexed_text,
                unit_index,
                self.vocabulary,
            )
            for key, unit_index in positions
        }

    @cached_property
    def speakers_by_text(self) -> dict[str, list[str]]:
        """The speaker of each unit, by text key."""
        with self.project.store.begin_read() as db:
            speakers_by_text_id = texts.load_speakers(db, self.project.id)
        return {
            key: speakers_by_text_id.get(stored_text.id, [])
            for key, stored_text in self.texts.items()
        }

    @property
    def speaker_names(self) -> list[str]:
        """The speakers of the texts that are not deleted now."""
        with self.project.store.begin_read() as db:
            event_log = EventLog(events.list_events(db, self.project.id, TextUseEvent.kind))
        keys = self.texts.keys() - list_deleted_keys(self.texts.values(), event_log)
        return sorted(set[str]().union(*(self._speaker_sets[key] for key in keys)) - {""})

    @cached_property
    def _speaker_sets(self) -> dict[str, set[str]]:
        return {key: set(names) for key, names in self.speakers_by_text.items()}


def replay_text_uses(stored_texts: Iterable[StoredText], event_log: EventLog) -> dict[str, TextUse]:
    """Return each text's use by key, in the order that the user's moves give."""
    uses = {text.indexed_text.key: TextUse(text.use) for text in stored_texts}
    ordered_keys = list(uses)
    for move in event_log.list_events(TextMoveEvent):
        ordered_keys = move.apply_to(ordered_keys)
    uses |= {key: event.use for key, event in get_use_events_by_text(event_log).items()}
    return {key: uses[key] for key in ordered_keys}


def list_deleted_keys(stored_texts: Iterable[StoredText], event_log: EventLog) -> frozenset[str]:
    uses = replay_text_uses(stored_texts, event_log)
    return frozenset(key for key, use in uses.items() if use is TextUse.DELETED)


def _attach_words(
    unit: Unit, text: IndexedText, unit_index: int, vocabulary: Sequence[Word]
) -> Unit:
    word_ids = text.word_ids[text.get_unit_slice(unit_index)].tolist()
    return replace(unit, words=tuple(vocabulary[word_id] for word_id in word_ids))


def get_imported_corpus(project: Project) -> ImportedCorpus:
    """Return the cached corpus. After an import, only the new words are loaded."""
    previous = project_cache.get_cached_value(project, "imported_corpus", ImportedCorpus)

    def load_corpus() -> ImportedCorpus:
        with project.store.begin_read() as db:
            epoch = count_erasures(db, project)
            cached_vocabulary = (
                previous.vocabulary if previous and previous.vocabulary_epoch == epoch else []
            )
            return ImportedCorpus(
                replace(project, erasure_count=epoch),
                projects.get_project_row(db, project.id).texts_revision,
                [
                    *cached_vocabulary,
                    *texts.load_vocabulary(db, project.id, len(cached_vocabulary)),
                ],
                {
                    stored_text.indexed_text.key: stored_text
                    for stored_text in texts.list_stored_texts(db, project.id)
                },
                lexicons.load_lexicon_versions(db, project.id).list_entries(),
                epoch,
            )

    return project_cache.get_or_build(
        project, "imported_corpus", project.load_row().texts_revision, load_corpus
    )
