"""The queue of suggested analyses that await the user's review.

It is built from stored results and never runs a model. Suggestions do not count as attestations.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import Field

from app.corpus.models import Word
from app.coverage.attestation import ParadigmKey
from app.coverage.tokens import find_verb_tokens
from app.events.suggestions import RejectionEvent
from app.grammar.analysis.models import Placement, PlacementStatus
from app.grammar.scheme.cells import Cell
from app.services.pagination import ResultPage, paginate_rows
from app.services.queries.examples import InterlinearExample, TokenPosition, load_examples
from app.services.queries.unglossed_words import list_unglossed_words, load_suggestions
from app.state.cache import project_cache
from app.state.snapshot import Snapshot
from app.state.text_joins import TokenAddress, build_token_locator
from app.suggestions.pipeline import WordSuggestion
from app.suggestions.priority import NEW_CELL_GAINS, CoverageGain, PriorityScorer
from app.suggestions.training_data import VerbParse

ITEMS_PER_PAGE = 25
MIN_MARKER_PROBABILITY = 0.15
"""The minimum probability at which an analysis marks its cell as suggested."""


@dataclass(frozen=True, slots=True)
class PendingSuggestion:
    suggestion: WordSuggestion
    positions: Sequence[TokenPosition]
    """The word's tokens that are neither accepted nor rejected, in corpus order."""


@dataclass(frozen=True, slots=True)
class CandidateAnalysis:
    lexeme: str
    verb_class: Annotated[str, Field(serialization_alias="class")]
    cell: Cell
    form: str
    probability: float | None
    """None unless the queue is calibrated."""
    adds: CoverageGain


@dataclass(frozen=True, slots=True)
class SuggestionListItem:
    word: str
    tokens: int
    example: InterlinearExample
    """The word's first pending token."""
    analyses: Sequence[CandidateAnalysis]
    new_stem: str


@dataclass(frozen=True, eq=False)
class SuggestionQueue:
    snapshot: Snapshot
    pending_suggestions: Mapping[str, PendingSuggestion]
    """Keyed by the word's normalized spelling."""
    is_pending: bool
    """Whether some unglossed words have not been analyzed yet."""
    is_calibrated: bool

    @cached_property
    def suggested_cells(self) -> Mapping[ParadigmKey, AbstractSet[Cell]]:
        """The unattested cells of each paradigm that a pending suggestion would fill."""
        cells = defaultdict(set)
        for pending in self.pending_suggestions.values():
            for parse, probability in pending.suggestion.analyses:
                if (
                    probability >= MIN_MARKER_PROBABILITY
                    and self._priority_scorer.classify_gain(parse) in NEW_CELL_GAINS
                ):
                    cells[parse.paradigm_key].add(parse.cell)
        return dict(cells)

    def list_candidates(self, suggestion: WordSuggestion) -> list[CandidateAnalysis]:
        return [
            CandidateAnalysis(
                *parse,
                probability if self.is_calibrated else None,
                self._priority_scorer.classify_gain(parse),
            )
            for parse, probability in suggestion.analyses
        ]

    def get_page(
        self, page: int = 1, lexeme: str = "", verb_class: str = "", cell: Cell = ""
    ) -> ResultPage[SuggestionListItem]:
        """Return one page of the queue by priority, which ranks new cells first.

        A non-empty `lexeme`, `verb_class` or `cell` selects the words with a matching analysis.
        """
        criteria = lexeme, verb_class, cell

        def matches_criteria(parse: VerbParse) -> bool:
            return all(
                expected in ("", actual) for expected, actual in zip(criteria, parse, strict=False)
            )

        rows = [
            row
            for row in self._ranked_suggestions
            if not any(criteria)
            or any(matches_criteria(parse) for parse, _ in row.suggestion.analyses)
        ]
        return paginate_rows(rows, page, ITEMS_PER_PAGE, self._build_items)

    def _build_items(self, rows: Sequence[PendingSuggestion]) -> list[SuggestionListItem]:
        examples = load_examples(self.snapshot, [row.positions[0] for row in rows])
        return [
            SuggestionListItem(
                row.suggestion.word,
                len(row.positions),
                example,
                self.list_candidates(row.suggestion),
                row.suggestion.new_stem,
            )
            for row, example in zip(rows, examples, strict=True)
        ]

    @cached_property
    def _ranked_suggestions(self) -> list[PendingSuggestion]:
        return sorted(
            self.pending_suggestions.values(),
            key=lambda pending: self._priority_scorer.compute_priority(pending.suggestion),
            reverse=True,
        )

    @cached_property
    def _priority_scorer(self) -> PriorityScorer:
        return PriorityScorer(self.snapshot.known_paradigms, self.snapshot.pooled_paradigms)


def get_suggestion_queue(snapshot: Snapshot) -> SuggestionQueue:
    version = snapshot.revision, snapshot.project.load_row().results_revision
    return project_cache.get_or_build(
        snapshot.project, "queue", version, lambda: _build_queue(snapshot)
    )


def get_suggested_cells(snapshot: Snapshot, key: ParadigmKey) -> AbstractSet[Cell]:
    """Return the unattested cells of paradigm `key` that a pending suggestion would fill."""
    return get_suggestion_queue(snapshot).suggested_cells.get(key, frozenset())


def is_parse_in_scheme(snapshot: Snapshot, parse: VerbParse) -> bool:
    """Return whether the lexeme of `parse` exists and its cell is possible for that lexeme.

    The scheme and the lexicon may have changed since `parse` was stored.
    """
    space = snapshot.cell_spaces.get(parse.verb_class)
    impossible_cells = snapshot.analysis.lexeme_overrides.impossible_cells
    return (
        parse.lexeme in snapshot.lexemes
        and space is not None
        and (parse.cell in space.cells or parse.cell in space.doubtful)
        and parse.cell not in impossible_cells.get(parse.paradigm_key, ())
    )


def _build_queue(snapshot: Snapshot) -> SuggestionQueue:
    words = list_unglossed_words(snapshot)
    if not words:
        return SuggestionQueue(snapshot, {}, is_pending=False, is_calibrated=False)
    stored_suggestions = load_suggestions(snapshot)
    rejections = snapshot.event_log.list_events(RejectionEvent)
    rejected_words = {rejection.word for rejection in rejections if not rejection.token}
    suggestions_by_word: dict[Word, WordSuggestion] = {}
    for word in words:
        suggestion = stored_suggestions.by_form.get(word.form)
        if suggestion and suggestion.word not in rejected_words:
            analyses = tuple(
                analysis
                for analysis in suggestion.analyses
                if is_parse_in_scheme(snapshot, analysis.parse)
            )
            if analyses or suggestion.new_stem:
                suggestions_by_word[word] = suggestion._replace(analyses=analyses)
    positions = defaultdict(list)
    for word, position in _iter_unrejected_tokens(snapshot, list(suggestions_by_word), rejections):
        positions[suggestions_by_word[word].word].append(position)
    pending_suggestions = {
        suggestion.word: PendingSuggestion(suggestion, positions[suggestion.word])
        for suggestion in suggestions_by_word.values()
        if suggestion.word in positions
    }
    is_pending = any(word.form not in stored_suggestions.by_form for word in words)
    return SuggestionQueue(
        snapshot, pending_suggestions, is_pending, stored_suggestions.is_calibrated
    )


def _locate_rejected_tokens(
    snapshot: Snapshot, rejections: Sequence[RejectionEvent]
) -> set[TokenAddress]:
    """Return the tokens of `rejections`, even if a new version has changed their annotations."""
    anchored_tokens = [rejection.token for rejection in rejections if rejection.token]
    if not anchored_tokens:
        return set()
    imported_corpus = snapshot.analysis.imported_corpus
    locator = build_token_locator(imported_corpus, snapshot.event_log)
    words_by_form = defaultdict(list)
    for word in imported_corpus.vocabulary:
        words_by_form[word.form].append(word)
    addresses: set[TokenAddress] = set()
    for rejected_word, anchor in anchored_tokens:
        words = rejected_word, *words_by_form[rejected_word.form]
        matches = (locator.locate_tokens(word, anchor) for word in words)
        addresses.update(next(filter(None, matches), ()))
    return addresses


def _iter_unrejected_tokens(
    snapshot: Snapshot, words: Sequence[Word], rejections: Sequence[RejectionEvent]
) -> Iterator[tuple[Word, TokenPosition]]:
    rejected_tokens = _locate_rejected_tokens(snapshot, rejections)
    corpus = snapshot.analysis.counted_corpus
    tokens = find_verb_tokens(
        corpus, {word: Placement(PlacementStatus.UNPLACED, word.form) for word in words}
    )
    columns = (tokens.word_ids, tokens.text_indices, tokens.unit_indices, tokens.word_positions)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    for word_id, text_index, unit, position in rows:
        text = corpus.texts[text_index]
        if (text.key, text.get_unit_slice(unit).start + position) not in rejected_tokens:
            yield corpus.vocabulary[word_id], TokenPosition(text.key, unit, position)
