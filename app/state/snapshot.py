"""A project's complete state at one revision, derived from its sources and events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.corpus.models import Word
from app.corpus.normalization import apply_replacements, normalize_text, revert_replacements
from app.coverage.attestation import Paradigm, ParadigmCell, ParadigmKey, Paradigms, pool_paradigms
from app.elicitation.answers.orthography import OrthographyNormalizer
from app.elicitation.models import ReplyOutcome
from app.errors import NotFoundError
from app.events.elicitation import TrainOnAcceptedEvent
from app.events.log import EventLog, load_event_log
from app.events.settings import InventedLanguageEvent
from app.grammar.analysis.models import Lexeme
from app.grammar.scheme.cells import Cell, CellSpace
from app.inflection.features import build_example
from app.inflection.interface import InflectionExample
from app.project import Project
from app.state.analysis import ProjectAnalysis, get_project_analysis
from app.state.cache import project_cache
from app.state.imported_corpus import get_imported_corpus
from app.state.results import compute_versioned_fingerprint
from app.state.sheets import Sheet, SheetEntry, replay_sheets
from app.text_format import format_alternatives


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Immutable, since requests share it. Each cached property is computed on first access."""

    project: Project
    revision: int
    event_log: EventLog
    analysis: ProjectAnalysis

    @property
    def cell_spaces(self) -> Mapping[str, CellSpace]:
        return self.analysis.scheme.cell_spaces

    @property
    def lexemes(self) -> Mapping[str, Lexeme]:
        return self.analysis.verb_analysis.lexemes

    @cached_property
    def sheets_by_number(self) -> Mapping[int, Sheet]:
        return replay_sheets(self.event_log, self.analysis)

    @cached_property
    def entries_by_cell(self) -> Mapping[ParadigmCell, Sequence[SheetEntry]]:
        """The entries of all sheets, by paradigm and cell."""
        entries: dict[ParadigmCell, list[SheetEntry]] = {}
        for sheet in self.sheets_by_number.values():
            for entry in sheet.entries:
                if entry.pair:
                    entries.setdefault(entry.pair, []).append(entry)
        return entries

    @cached_property
    def known_paradigms(self) -> Paradigms:
        """The attested paradigms plus the answers on sheets, most frequent paradigm first."""
        return self.merge_answers(self.analysis.attested_paradigms)

    def merge_answers(self, paradigms: Paradigms, speaker: str = "") -> Paradigms:
        """Return `paradigms` plus the forms that `speaker`, or anyone, gave or rejected."""
        merged = dict(paradigms)
        for (key, cell), entries in self.entries_by_cell.items():
            for entry in entries:
                answers = [
                    answer
                    for answer in entry.answers
                    if speaker.casefold() in ("", answer.speaker.casefold())
                ]
                paradigm = merged.get(key, Paradigm())
                for known_form in replace(entry, answers=answers).known_forms:
                    respelled = replace(known_form, form=self.normalize_spelling(known_form.form))
                    paradigm = paradigm.with_evidence(cell, respelled)
                for reply in (reply for answer in answers for reply in answer.replies):
                    if reply.outcome is ReplyOutcome.REJECTED:
                        paradigm = paradigm.with_rejection(
                            cell, self.normalize_spelling(reply.form)
                        )
                merged[key] = paradigm
        return merged

    def normalize_spelling(self, form: str) -> str:
        """Convert an answer's `form` to the corpus's spelling. The stored answer is unchanged."""
        replacements = self.analysis.letter_replacements
        # If k is replaced by kh, an answer that already has kh must not become khh.
        expanding_replacements = {old: new for old, new in replacements.items() if old in new}
        return self._corpus_orthography.normalize_form(
            apply_replacements(
                revert_replacements(Word(form), expanding_replacements), replacements
            ).form
        )

    @cached_property
    def _corpus_orthography(self) -> OrthographyNormalizer:
        form_lists = (
            forms
            for paradigm in self.analysis.attested_paradigms.values()
            for forms in paradigm.forms.values()
        )
        return OrthographyNormalizer(
            known_form.form for forms in form_lists for known_form in forms
        )

    @cached_property
    def trains_on_accepted_predictions(self) -> bool:
        event = self.event_log.get_latest_event(TrainOnAcceptedEvent)
        return event is not None and event.train

    @cached_property
    def paradigm_keys_by_class(self) -> dict[str, list[ParadigmKey]]:
        """The keys of each class's paradigms, most frequent first."""
        keys_by_class: dict[str, list[ParadigmKey]] = {name: [] for name in self.cell_spaces}
        for key in self.known_paradigms:
            keys_by_class[key.verb_class].append(key)
        return keys_by_class

    @cached_property
    def pooled_paradigms(self) -> dict[str, Paradigm]:
        return {
            name: pool_paradigms(self.known_paradigms[key] for key in keys)
            for name, keys in self.paradigm_keys_by_class.items()
        }

    @cached_property
    def example_origins(self) -> dict[InflectionExample, tuple[ParadigmKey, Cell]]:
        """The paradigm and cell of each training example."""
        origins = {}
        for key in sorted(self.known_paradigms):
            lexeme, space = self.lexemes[key.lexeme], self.cell_spaces[key.verb_class]
            for cell, forms in sorted(self.known_paradigms[key].forms.items()):
                for known_form in sorted(forms, key=lambda known_form: known_form.form):
                    if known_form.form and (
                        self.trains_on_accepted_predictions or not known_form.offered
                    ):
                        texts = frozenset(known_form.texts)
                        example = build_example(
                            lexeme, space, cell, known_form.form, known_form.stem, texts
                        )
                        origins[example] = key, cell
        return origins

    @cached_property
    def training_examples(self) -> list[InflectionExample]:
        """The model's training data, in an order that is independent of the order of the texts."""
        return list(self.example_origins)

    @cached_property
    def examples_fingerprint(self) -> str:
        """Changes only with `training_examples` or the application's version."""
        return compute_versioned_fingerprint(
            [(*example.query, example.form) for example in self.training_examples]
        )

    def get_cell_space(self, verb_class: str) -> CellSpace:
        if verb_class not in self.cell_spaces:
            raise NotFoundError(f'The scheme has no class called "{verb_class}".')
        return self.cell_spaces[verb_class]

    def get_possible_cells(self, key: ParadigmKey) -> tuple[Cell, ...]:
        """Return the cells of `key`'s class, minus those marked impossible for its lexeme."""
        return self.analysis.get_possible_cells(key)

    def find_paradigm_keys(self, name: str) -> list[ParadigmKey]:
        """Return a lexeme's paradigm keys, most frequent first.

        `name` may also be a gloss, citation form or stem. Raises NotFoundError unless it matches
        exactly one lexeme with a paradigm.
        """
        if name not in self.lexemes:
            name = self._find_lexeme_name(normalize_text(name))
        keys = [
            key
            for verb_class in self.cell_spaces
            if (key := ParadigmKey(name, verb_class)) in self.known_paradigms
        ]
        if not keys:
            raise NotFoundError(f'No token of "{name}" is in a cell yet. The Review page says why.')
        return sorted(keys, key=lambda key: -self.known_paradigms[key].token_count)

    def _find_lexeme_name(self, name: str) -> str:
        if name in self.lexemes:
            return name
        matches = [
            lexeme.name
            for lexeme in self.lexemes.values()
            if name and name in (lexeme.gloss, lexeme.citation, *lexeme.stems)
        ]
        if not matches:
            raise NotFoundError(f'No verb is called "{name}". The Verbs page lists them.')
        if len(matches) > 1:
            raise NotFoundError(
                f'"{name}" could be several verbs. Choose {format_alternatives(matches)}.'
            )
        return matches[0]


def get_snapshot(project: Project) -> Snapshot:
    """Return the cached snapshot of `project`, rebuilding it if the revision has changed."""
    revision = project.load_row().revision

    def build_snapshot() -> Snapshot:
        # Load the events first, so that the corpus includes every text that they refer to.
        event_log = load_event_log(project)
        return Snapshot(
            project,
            revision,
            event_log,
            get_project_analysis(get_imported_corpus(project), event_log),
        )

    return project_cache.get_or_build(project, "snapshot", revision, build_snapshot)


def is_invented_language(project: Project) -> bool:
    return get_snapshot(project).event_log.get_latest_event(InventedLanguageEvent) is not None
