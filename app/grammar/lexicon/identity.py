"""Persistent ids of lexemes, and the names that a sequence of lexeme operations gives them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from app.corpus.models import Word
from app.corpus.normalization import transform_forms
from app.grammar.analysis.lexeme_resolver import MIN_STEM_VARIANT_SIMILARITY
from app.grammar.analysis.models import Placement, VerbAnalysis
from app.grammar.glossing.segments import segment_word
from app.grammar.lexicon.operations import GlossAndStem
from app.grammar.scheme.cells import parse_manual_placement
from app.grammar.scheme.components import FrozenModel

type LexemeId = str | int
"""A lexeme of the unedited analysis, by its key there, or the id of the event that split one off.

Ids are never stored. An event stores a `LexemeReference`, whose root yields the id at each replay.
"""

_HOMONYM_SUFFIX_PATTERN = re.compile(r" \((.*)\)(?=$|\+)")


class LexemeReference(FrozenModel):
    """A lexeme's name when an event was appended, and a root that distinguishes homonyms."""

    name: str
    root: GlossAndStem | None = None


class RootIndex:
    """Finds the lexemes of an unedited `analysis` by root, since homonyms can swap names."""

    def __init__(self, analysis: VerbAnalysis, normalize_spelling: Callable[[str], str]) -> None:
        """`normalize_spelling` applies letter replacements, which may postdate a reference."""
        self.analysis, self._normalize_spelling = analysis, normalize_spelling
        self._words_by_lexeme: defaultdict[LexemeId, list[Word]] = defaultdict(list)
        for word, placement in analysis.placements.items():
            if not parse_manual_placement(word.features):
                self._words_by_lexeme[placement.lexeme].append(word)
        self._roots_by_lexeme: dict[LexemeId, set[GlossAndStem]] = {}

    def get_roots(self, key: LexemeId) -> set[GlossAndStem]:
        """Return the roots of the lexeme `key`, except those of manually placed words."""
        if key not in self._roots_by_lexeme:
            self._roots_by_lexeme[key] = {
                get_gloss_and_stem(word, self.analysis.placements[word])
                for word in self._words_by_lexeme[key]
            }
        return self._roots_by_lexeme[key]

    def get_stems(self, lexeme_id: LexemeId) -> set[str]:
        return {stem for _, stem in self.get_roots(lexeme_id)}

    def list_spellings(self, text: str) -> tuple[str, str]:
        return text, self._normalize_spelling(text)

    def respell_word(self, word: Word) -> Word:
        return transform_forms(word, self._normalize_spelling)

    @cached_property
    def words_by_root(self) -> Mapping[GlossAndStem, set[Word]]:
        """Omits the manually placed words."""
        words = defaultdict(set)
        for word in (word for group in self._words_by_lexeme.values() for word in group):
            words[get_gloss_and_stem(word, self.analysis.placements[word])].add(word)
        return dict(words)

    def find_roots(self, words: Iterable[Word]) -> set[GlossAndStem]:
        """Return the roots of those of the stored `words` that are verbs in the analysis."""
        placements = self.analysis.placements
        verbs = placements.keys() & map(self.respell_word, words)
        return {get_gloss_and_stem(word, placements[word]) for word in verbs}

    def find_lexeme(self, reference: LexemeReference, version: LexiconVersion) -> str | None:
        """Return the key of the lexeme that `reference` denotes, or None if that is not certain.

        `version` has the operations that were active when `reference` was made.
        """
        names = self.list_spellings(reference.name)
        if reference.root is None:
            return next((name for name in names if name in self.analysis.lexemes), None)
        gloss, stem = reference.root
        stems = set(self.list_spellings(stem))
        homonyms = {key for name in names for key in self._homonyms[strip_homonym_suffix(name)]}

        def has_root(key: str) -> bool:
            # The scheme can group roots under any name. A derived lexeme shares its base's root.
            return "+" not in key + reference.name and any(
                (gloss, spelling) in self.get_roots(key) for spelling in stems
            )

        # A homonym's name can have a stem of its own, while the root came from a merge.
        suffix_stems = {s for name in names for s in _HOMONYM_SUFFIX_PATTERN.findall(name)}
        for keys, is_match in (
            (homonyms, lambda key: not suffix_stems.isdisjoint(self.get_stems(key))),
            (homonyms, lambda key: not stems.isdisjoint(self.get_stems(key))),
            (homonyms, lambda key: not stems.isdisjoint(version.added_stems.get(key, ()))),
            (self.analysis.lexemes, has_root),
        ):
            if matches := list(filter(is_match, keys)):
                exact_matches = [key for key in matches if key in names] or matches
                return exact_matches[0] if len(exact_matches) == 1 else None
        # The name is no evidence here, since it can have passed to a homonym.
        scores = {key: self._score_stem(key, gloss, stem) for key in homonyms}
        threshold = max([MIN_STEM_VARIANT_SIMILARITY, *scores.values()])
        matches = [key for key in scores if scores[key] >= threshold]
        return matches[0] if len(matches) == 1 else None

    def _score_stem(self, key: str, gloss: str, stem: str) -> float:
        """Return how well the lexeme `key` fits a root that it no longer has, from 0 to 1."""
        words = [word for word in self._words_by_lexeme[key] if segment_word(word).gloss == gloss]
        if not words:
            return MIN_STEM_VARIANT_SIMILARITY
        # The stem of an unsegmented word is inferred, so it changes as texts are added.
        if any(can_have_stem(word, self.list_spellings(stem)) for word in words):
            return 1
        others = {self.analysis.placements[word].stem for word in words}
        others |= {word.form for word in words if not segment_word(word).stem}
        return max(SequenceMatcher(None, stem, other).ratio() for other in others)

    @cached_property
    def _homonyms(self) -> Mapping[str, list[str]]:
        keys = defaultdict(list)
        for key in self.analysis.lexemes:
            keys[strip_homonym_suffix(key)].append(key)
        return keys


class LexemeMove(NamedTuple):
    """A merge if `roots` is None, or else a split."""

    source: LexemeId
    target: LexemeId
    roots: tuple[GlossAndStem, ...] | None = None


@dataclass(frozen=True, slots=True)
class LexiconVersion:
    """The effect of a sequence of lexeme operations on names and ids."""

    given_names: Mapping[LexemeId, str] = field(default_factory=dict)
    """The names from renames and splits. Any other lexeme has its key as its name."""
    moves: tuple[LexemeMove, ...] = ()
    added_stems: Mapping[LexemeId, frozenset[str]] = field(default_factory=dict)
    """The stems that operations have given a lexeme, besides those of its own words."""

    def get_name(self, lexeme_id: LexemeId) -> str | None:
        """Return the name of `lexeme_id`, or None if its split is not in this version."""
        lexeme_id = self.follow_moves(lexeme_id)
        return self.given_names.get(lexeme_id, lexeme_id if isinstance(lexeme_id, str) else None)

    def find_named_id(self, name: str) -> LexemeId | None:
        """Return the lexeme to which a rename or a split has given `name`."""
        return next((key for key, given in self.given_names.items() if given == name), None)

    def follow_moves(
        self, lexeme_id: LexemeId, is_own_root: Callable[[GlossAndStem], bool] = lambda root: False
    ) -> LexemeId:
        """Follow `lexeme_id` through merges, and through the splits of a root of `is_own_root`."""
        for source, target, roots in self.moves:
            if source == lexeme_id and (roots is None or any(map(is_own_root, roots))):
                lexeme_id = target
        return lexeme_id

    def with_name(self, lexeme_id: LexemeId, name: str) -> LexiconVersion:
        return replace(self, given_names={**self.given_names, lexeme_id: name})

    def with_stems(self, lexeme_id: LexemeId, stems: Iterable[str]) -> LexiconVersion:
        all_stems = self.added_stems.get(lexeme_id, frozenset()).union(stems)
        return replace(self, added_stems={**self.added_stems, lexeme_id: all_stems})

    def with_move(self, move: LexemeMove) -> LexiconVersion:
        if move.source == move.target:
            return self
        given_names = dict(self.given_names)
        if move.roots is None:
            given_names.pop(move.source, None)
        return replace(self, given_names=given_names, moves=(*self.moves, move))


def can_have_stem(word: Word, stems: Collection[str]) -> bool:
    """Return whether the stem of `word` is among `stems`, or occurs in it if it is unsegmented."""
    own_stem = segment_word(word).stem
    return own_stem in stems if own_stem else any(stem in word.form for stem in stems)


def get_gloss_and_stem(word: Word, placement: Placement) -> GlossAndStem:
    """Return the root of `word`, by which the tokens of a lexeme can be split."""
    return segment_word(word).gloss, placement.stem


def strip_homonym_suffix(name: str) -> str:
    """Remove the parenthesized stem from a homonym's `name`, leaving its gloss."""
    return _HOMONYM_SUFFIX_PATTERN.sub("", name)
