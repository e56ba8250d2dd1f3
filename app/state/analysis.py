"""The analysis of a project's texts under its scheme.

This is the expensive part of a snapshot. Answers and most settings do not invalidate it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from app.corpus.index import Corpus
from app.corpus.models import Word
from app.corpus.normalization import apply_replacements, build_replacer
from app.coverage.attestation import ParadigmKey, Paradigms, build_paradigms
from app.coverage.tokens import TokenTable, find_verb_tokens
from app.events.corrections import CorrectionEvent
from app.events.lexemes import LexemeEditEvent, WordExclusionEvent
from app.events.log import EventLog
from app.events.scheme import LabelEditEvent, SchemeChangeEvent
from app.events.settings import LetterReplacementsEvent, VerbLabelsEvent
from app.events.texts import TextMoveEvent, TextUse, TextUseEvent
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.analysis.models import VerbAnalysis
from app.grammar.induction.models import SchemeDraft
from app.grammar.induction.pipeline import induce_scheme
from app.grammar.labeling.models import LabelDeclaration, LabelKey
from app.grammar.lexicon.identity import LexemeReference, RootIndex
from app.grammar.lexicon.membership import LexemeMembership
from app.grammar.lexicon.operations import AnyLexemeOperation
from app.grammar.lexicon.overrides import LexiconOverlay, WordAssignment
from app.grammar.scheme.cells import Cell, parse_manual_placement
from app.grammar.scheme.models import Scheme
from app.state.abbreviations import load_corpus_declarations
from app.state.cache import project_cache
from app.state.corrections import ActiveChange, CorrectionResult, apply_corrections
from app.state.draft import load_or_create_draft
from app.state.imported_corpus import ImportedCorpus
from app.state.labels import replay_declarations
from app.state.lexemes import LexemeHistory, apply_word_exclusions
from app.state.references import (
    resolve_lexeme_operations,
    resolve_word_assignment,
    resolve_word_changes,
)
from app.state.results import compute_versioned_fingerprint
from app.state.scheme import SchemeHistory
from app.state.text_joins import TokenLocator, build_token_locator

_DRAFT_INPUT_EVENT_TYPES = (
    TextUseEvent,
    TextMoveEvent,
    LetterReplacementsEvent,
    VerbLabelsEvent,
    CorrectionEvent,
)
"""The event types that invalidate the scheme draft, apart from those of its declarations."""
_DRAFT_INPUT_KINDS = frozenset(event_type.kind for event_type in _DRAFT_INPUT_EVENT_TYPES)
PREVIEW_FINGERPRINT = "preview"
"""Marks an analysis of events that are not stored. Its draft is not stored either."""
_COUNTED_USES = TextUse.NATURAL, TextUse.ELICITED


@dataclass(frozen=True, eq=False)
class ProjectAnalysis:
    """Replays `event_log` over `imported_corpus`, in the order that docs/architecture.md gives.

    It is cached across revisions, so `event_log` is current only for the event types in
    `fingerprint`.
    """

    imported_corpus: ImportedCorpus
    event_log: EventLog
    fingerprint: str

    @cached_property
    def text_uses(self) -> Mapping[str, TextUse]:
        return self.imported_corpus.get_text_uses(self.event_log)

    @cached_property
    def correction_result(self) -> CorrectionResult:
        reference_keys = {key for key, use in self.text_uses.items() if use is TextUse.REFERENCE}
        corpus = self.imported_corpus.build_corpus(self.event_log)
        return apply_corrections(corpus, self._active_changes, reference_keys, self._build_locator)

    @cached_property
    def letter_replacements(self) -> Mapping[str, str]:
        """The replacement for each letter sequence that the user has chosen to replace."""
        return (
            self.event_log.get_latest_event(LetterReplacementsEvent) or LetterReplacementsEvent()
        ).pairs

    @cached_property
    def full_corpus(self) -> Corpus:
        """Every text, whatever its use, with corrections and letter replacements applied."""
        corpus = self.correction_result.corpus
        if not self.letter_replacements:
            return corpus
        return Corpus(list(map(self.respell_word, corpus.vocabulary)), corpus.texts)

    def respell_word(self, word: Word) -> Word:
        """Apply `letter_replacements` to `word`, except to the lemma of a manual placement."""
        respelled = apply_replacements(word, self.letter_replacements)
        return (
            respelled._replace(lemma=word.lemma)
            if parse_manual_placement(word.features)
            else respelled
        )

    @cached_property
    def counted_corpus(self) -> Corpus:
        """The natural and elicited texts of `full_corpus`."""
        return self._filter_corpus_by_use(*_COUNTED_USES)

    @cached_property
    def user_declarations(self) -> Mapping[LabelKey, LabelDeclaration]:
        return replay_declarations(self.event_log)

    @cached_property
    def label_declarations(self) -> Sequence[LabelDeclaration]:
        """The constraints on the draft. A later one overrides an earlier one."""
        text_keys = [key for key, use in self.text_uses.items() if use in _COUNTED_USES]
        return [
            *load_corpus_declarations(self.imported_corpus, text_keys),
            *self.user_declarations.values(),
        ]

    @cached_property
    def scheme_draft(self) -> SchemeDraft:
        """The scheme induced from the glosses, ignoring manual placements.

        Otherwise, placing a word manually could remove its target cell from the draft.
        """
        placement_event_ids = {
            event_id
            for event_id, event in self.event_log.get_events_by_id(CorrectionEvent).items()
            if event.is_placement_only
        }
        # Translating a placement's names through these events would need this draft.
        naming_kinds = SchemeChangeEvent.kind, LabelEditEvent.kind
        naming_event_ids = {row.id for row in self.event_log.rows if row.kind in naming_kinds}
        event_log = self.event_log.hide_events(placement_event_ids | naming_event_ids)
        fingerprint = compute_versioned_fingerprint(
            self.imported_corpus.revision,
            event_log.compute_version(*_DRAFT_INPUT_EVENT_TYPES),
            self.label_declarations,
            # A previewed event has the id that the next stored event will have.
            [row.body for row in event_log.rows if row.kind in _DRAFT_INPUT_KINDS][-1:],
        )
        gloss_only_analysis = (
            ProjectAnalysis(self.imported_corpus, event_log, fingerprint)
            if placement_event_ids
            or (naming_event_ids and self.event_log.list_events(CorrectionEvent))
            else self
        )
        labels = (event_log.get_latest_event(VerbLabelsEvent) or VerbLabelsEvent()).labels
        return load_or_create_draft(
            self.imported_corpus.project,
            fingerprint,
            lambda: induce_scheme(
                gloss_only_analysis.counted_corpus.word_frequencies, labels, self.label_declarations
            ),
            is_preview=self.fingerprint == PREVIEW_FINGERPRINT,
        )

    @cached_property
    def scheme_history(self) -> SchemeHistory:
        return SchemeHistory(self.event_log, lambda: self.scheme_draft.scheme)

    @property
    def is_drafted(self) -> bool:
        return self.scheme_history.is_drafted

    @property
    def scheme(self) -> Scheme:
        return self.scheme_history.current.version.scheme

    def analyze_counted_words(self, scheme: Scheme) -> VerbAnalysis:
        """Place the words of `counted_corpus` by `scheme` alone.

        The last result is cached, since many events change neither the words nor their cells:
        confirming a label, giving it a meaning, or storing what was just previewed.
        """
        counts = self.counted_corpus.word_frequencies
        rules = scheme.model_dump(exclude={"dimensions": {"__all__": {"long_names"}}})
        return project_cache.get_or_build(
            self.imported_corpus.project,
            "word_analysis",
            (repr(rules), dict(counts)),
            lambda: analyze_words(counts, scheme),
        )

    @cached_property
    def lexeme_history(self) -> LexemeHistory:
        base_analysis = apply_word_exclusions(
            self.analyze_counted_words(self.scheme),
            self.event_log.list_events(WordExclusionEvent),
            self.respell_word,
        )
        root_index = RootIndex(base_analysis, build_replacer(self.letter_replacements))
        return LexemeHistory(self.event_log, root_index)

    @cached_property
    def lexeme_overrides(self) -> LexiconOverlay:
        history = self.lexeme_history
        operations: list[tuple[int, AnyLexemeOperation | WordAssignment | None]] = [
            *resolve_lexeme_operations(history, self.scheme_history)
        ]
        for event_id, change, is_stale in self._active_changes:
            if parse_manual_placement(change.now.features) and not is_stale:
                word = self.respell_word(change.now)
                reference = LexemeReference(name=word.lemma, root=change.root)
                operations.append(
                    (event_id, resolve_word_assignment(history, event_id, word, reference))
                )
        membership = LexemeMembership(
            self.counted_corpus.word_frequencies, history.root_index.analysis
        )
        return LexiconOverlay(membership, self.scheme, operations, self.imported_corpus.entries)

    @property
    def verb_analysis(self) -> VerbAnalysis:
        return self.lexeme_overrides.analysis

    @property
    def orphaned_event_ids(self) -> list[int]:
        """The ids of the active events that cannot be applied, in whole or in part."""
        return sorted(
            {
                *self.correction_result.orphaned_changes,
                *self.scheme_history.current.orphaned_ids,
                *self.lexeme_overrides.orphaned_keys,
            }
        )

    @cached_property
    def verb_tokens(self) -> TokenTable:
        """The verb tokens of `counted_corpus`."""
        return find_verb_tokens(self.counted_corpus, self.verb_analysis.placements)

    @cached_property
    def natural_tokens(self) -> TokenTable:
        """The verb tokens of natural texts only: the input of growth curves and forecasts."""
        return find_verb_tokens(
            self._filter_corpus_by_use(TextUse.NATURAL), self.verb_analysis.placements
        )

    @cached_property
    def attested_paradigms(self) -> Paradigms:
        return build_paradigms(self.verb_tokens)

    @cached_property
    def reference_analysis(self) -> tuple[VerbAnalysis, Paradigms]:
        """The analysis and paradigms of the reference tables, separate from the corpus's."""
        reference_corpus = self._filter_corpus_by_use(TextUse.REFERENCE)
        verb_analysis = analyze_words(reference_corpus.word_frequencies, self.scheme)
        return verb_analysis, build_paradigms(
            find_verb_tokens(reference_corpus, verb_analysis.placements)
        )

    def get_possible_cells(self, key: ParadigmKey) -> tuple[Cell, ...]:
        """Return the cells of `key`'s class, minus those marked impossible for its lexeme."""
        cells = self.scheme.cell_spaces[key.verb_class].cells
        impossible_cells = self.lexeme_overrides.impossible_cells.get(key)
        return (
            tuple(cell for cell in cells if cell not in impossible_cells)
            if impossible_cells
            else cells
        )

    def resolve_lexeme_name(self, lexeme: str) -> str:
        """Return the current name of `lexeme`, following renames and merges."""
        if lexeme in self.verb_analysis.lexemes:
            return lexeme
        merged_names = (
            name for name, entry in self.scheme.lexemes.items() if lexeme in entry.roots
        )
        lexeme = next(merged_names, lexeme)
        return self.lexeme_overrides.current_names.get(lexeme, lexeme)

    @cached_property
    def former_words(self) -> list[Word]:
        """The words that corrections, new versions and counted copies have replaced everywhere."""
        locator = self._build_locator()
        current_texts = [
            text
            for text in self.full_corpus.texts
            if self.text_uses[text.key] is TextUse.REFERENCE or not locator.has_successor(text.key)
        ]
        frequencies = Corpus(self.full_corpus.vocabulary, current_texts).word_frequencies
        return [word for word in self.full_corpus.vocabulary if word not in frequencies]

    def extend_event_log(self, event_log: EventLog) -> None:
        """Make the events that were appended since this was built available to references."""
        for history in self.scheme_history, self.lexeme_history:
            if len(event_log.rows) > len(history.event_log.rows):
                history.event_log = event_log

    @cached_property
    def _active_changes(self) -> list[ActiveChange]:
        return resolve_word_changes(self.event_log, self.scheme_history)

    def _build_locator(self) -> TokenLocator:
        return build_token_locator(self.imported_corpus, self.event_log)

    def _filter_corpus_by_use(self, *uses: TextUse) -> Corpus:
        texts = [text for text in self.full_corpus.texts if self.text_uses[text.key] in uses]
        return Corpus(self.full_corpus.vocabulary, texts)


def get_project_analysis(imported_corpus: ImportedCorpus, event_log: EventLog) -> ProjectAnalysis:
    """Return the cached analysis, rebuilding it if the texts or relevant events have changed."""
    events_version = event_log.compute_version(
        *_DRAFT_INPUT_EVENT_TYPES,
        LabelEditEvent,
        SchemeChangeEvent,
        LexemeEditEvent,
        WordExclusionEvent,
    )
    fingerprint = compute_versioned_fingerprint(imported_corpus.revision, events_version)

    def build_analysis() -> ProjectAnalysis:
        analysis = ProjectAnalysis(imported_corpus, event_log, fingerprint)
        # Evaluate under the cache's lock, so that concurrent requests do not each compute it.
        _ = analysis.attested_paradigms
        return analysis

    analysis = project_cache.get_or_build(
        imported_corpus.project, "analysis", fingerprint, build_analysis
    )
    analysis.extend_event_log(event_log)
    return analysis
