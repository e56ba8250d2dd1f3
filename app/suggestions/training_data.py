"""The glossed part of a project, from which analyses of unglossed words are learned."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from app.corpus.models import Word
from app.coverage.attestation import ParadigmCell, ParadigmKey
from app.grammar.analysis.models import Lexeme, Placement, PlacementStatus
from app.grammar.glossing.segments import get_word_category
from app.grammar.glossing.surface_forms import extract_surface_form, find_contrastive_capitals
from app.grammar.scheme.cells import Cell, CellSpace
from app.inflection.features import build_query
from app.inflection.interface import InflectionExample, InflectionQuery


class VerbParse(NamedTuple):
    """One analysis of a word as a verb."""

    lexeme: str
    verb_class: str
    cell: Cell
    form: str
    """The word without its clitics and other outer material."""

    @property
    def paradigm_key(self) -> ParadigmKey:
        return ParadigmKey(self.lexeme, self.verb_class)

    @property
    def paradigm_cell(self) -> ParadigmCell:
        return self.paradigm_key, self.cell


def to_verb_parse(placement: Placement) -> VerbParse:
    return VerbParse(placement.lexeme, placement.verb_class, placement.cell, placement.form)


def is_unglossed(word: Word, placements: Mapping[Word, Placement]) -> bool:
    """Return whether `word` has no gloss, and no part of speech that rules out a verb."""
    placement = placements.get(word)
    return not word.gloss_line and (
        placement.status is PlacementStatus.UNPLACED if placement else not get_word_category(word)
    )


@dataclass(frozen=True, eq=False)
class TrainingData:
    spaces: Mapping[str, CellSpace]
    lexemes: Mapping[str, Lexeme]
    placements: Mapping[Word, Placement]
    word_counts: Mapping[Word, int]
    cells_by_example: Mapping[InflectionExample, ParadigmCell]
    """The inflection model's training examples, including elicited forms."""

    def normalize_spelling(self, form: str) -> str:
        """Return `form` without punctuation or non-contrastive capitals."""
        return extract_surface_form(form, (), (), self._contrastive_capitals)

    def build_parse_query(self, parse: VerbParse) -> InflectionQuery:
        return build_query(self.lexemes[parse.lexeme], self.spaces[parse.verb_class], parse.cell)

    def get_placed_parse(self, word: Word) -> VerbParse | None:
        """Return the parse of `word`, or None unless it is a verb that is placed in a cell."""
        placement = self.placements.get(word)
        return (
            to_verb_parse(placement)
            if placement and placement.status is PlacementStatus.PLACED
            else None
        )

    def is_non_verb(self, word: Word) -> bool:
        """Return whether `word` is annotated as a non-verb, or is set aside, as a filler is."""
        if placement := self.placements.get(word):
            return placement.status is PlacementStatus.SET_ASIDE
        return not is_unglossed(word, self.placements)

    @cached_property
    def stems_by_parse(self) -> Mapping[VerbParse, str]:
        """The stem of each training example, keyed by the example's parse."""
        return {
            VerbParse(*key, cell, example.form): example.query.lemma
            for example, (key, cell) in self.cells_by_example.items()
        }

    @cached_property
    def parse_counts_by_spelling(self) -> Mapping[str, Counter[VerbParse]]:
        """Token counts by normalized spelling and parse. A training form counts at least once."""
        parse_counts: defaultdict[str, Counter[VerbParse]] = defaultdict(Counter)
        for word, count in self.word_counts.items():
            if parse := self.get_placed_parse(word):
                parse_counts[self.normalize_spelling(word.form)][parse] += count
        for parse in self.stems_by_parse:
            parse_counts[parse.form][parse] = parse_counts[parse.form][parse] or 1
        return dict(parse_counts)

    @cached_property
    def non_verb_counts(self) -> Counter[str]:
        """Token counts of non-verbs, by normalized spelling."""
        spelling_counts: Counter[str] = Counter()
        for word, count in self.word_counts.items():
            if self.is_non_verb(word):
                spelling_counts[self.normalize_spelling(word.form)] += count
        return spelling_counts

    def exclude_tokens(self, held_out: Counter[Word]) -> TrainingData:
        """Return a copy without the `held_out` tokens, or the examples that only they attest."""
        remaining_counts = Counter(self.word_counts) - held_out
        remaining_parses = set(map(self.get_placed_parse, remaining_counts))
        removed_parses = set(map(self.get_placed_parse, held_out)) - remaining_parses
        cells_by_example = {
            example: (key, cell)
            for example, (key, cell) in self.cells_by_example.items()
            if VerbParse(*key, cell, example.form) not in removed_parses
        }
        return replace(self, word_counts=remaining_counts, cells_by_example=cells_by_example)

    @cached_property
    def _contrastive_capitals(self) -> frozenset[str]:
        return find_contrastive_capitals(word.form for word in self.placements)
