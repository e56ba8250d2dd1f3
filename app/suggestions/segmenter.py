"""Probabilistic segmentation of a word into clitics, affixes and a stem."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from math import log
from typing import NamedTuple

from app.inflection.config import NgramConfig
from app.inflection.interface import InflectionExample
from app.inflection.ngram import CharacterNgramModel
from app.suggestions.training_data import TrainingData

SPELLING_NGRAM_CONFIG = NgramConfig(
    context_length=3, smoothing=1.0, base_probability=1 / 30, boundary_symbol=" "
)
"""For affixes and whole words. The base probability assumes an alphabet of 30 letters."""
STEM_NGRAM_CONFIG = replace(SPELLING_NGRAM_CONFIG, context_length=1)


class StemSegmentation(NamedTuple):
    """A verb form split around its stem. The boundaries need not be morph boundaries."""

    lexeme: str
    """Empty if the stem is new."""
    prefix: str
    stem: str
    suffix: str

    @property
    def full_form(self) -> str:
        return self.prefix + self.stem + self.suffix


def segment_around_stem(lexeme: str, stem: str, form: str) -> StemSegmentation:
    """Split `form` around its longest match with `stem`. With no match, all of it is the stem.

    >>> segment_around_stem("go", "kina", "takinu")
    StemSegmentation(lexeme='go', prefix='ta', stem='kin', suffix='u')
    """
    start, length = form.find(stem), len(stem)
    if start < 0:
        _, start, length = SequenceMatcher(None, stem, form).find_longest_match()
    end = start + (length or len(form))
    return StemSegmentation(lexeme, form[:start], form[start:end], form[end:])


def segment_example(example: InflectionExample) -> StemSegmentation:
    return segment_around_stem(example.query.lexeme, example.query.lemma, example.form)


class StemSegmenter:
    """Scores segmentations by type counts, since unseen forms resemble rare forms."""

    def __init__(self, training_data: TrainingData) -> None:
        segmentations = list(map(segment_example, training_data.cells_by_example))
        self._form_count = len(segmentations)
        self.form_counts_by_lexeme = Counter(segmentation.lexeme for segmentation in segmentations)
        self._lexeme_counts_by_stem: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for segmentation in segmentations:
            self._lexeme_counts_by_stem[segmentation.stem][segmentation.lexeme] += 1
        prefixes = [segmentation.prefix for segmentation in segmentations]
        suffixes = [segmentation.suffix for segmentation in segmentations]
        self._score_stem = _build_cached_scorer(self._lexeme_counts_by_stem, STEM_NGRAM_CONFIG)
        self._score_prefix = _build_cached_scorer(prefixes, SPELLING_NGRAM_CONFIG)
        self._score_suffix = _build_cached_scorer(suffixes, SPELLING_NGRAM_CONFIG)
        clitic_splits = [
            word.partition(parse.form)
            for word, parses in training_data.parse_counts_by_spelling.items()
            for parse in parses
            if parse.form and parse.form in word
        ]
        self._proclitic_log_probabilities = _to_log_probabilities(
            Counter(["", *(proclitic for proclitic, _, _ in clitic_splits)])
        )
        self._enclitic_log_probabilities = _to_log_probabilities(
            Counter(["", *(enclitic for _, _, enclitic in clitic_splits)])
        )

    def segment_word(self, word: str) -> dict[StemSegmentation, float]:
        """Return the log probability of each segmentation of `word`, including its clitics."""
        return {
            segmentation: clitic_score + self.compute_log_probability(segmentation)
            for host, clitic_score in self._find_clitic_hosts(word).items()
            for segmentation in self._iter_segmentations(host)
        }

    def compute_log_probability(self, segmentation: StemSegmentation) -> float:
        """Score the affixes and the stem. A stem unseen with its lexeme is scored by spelling."""
        form_count = (
            self._lexeme_counts_by_stem[segmentation.stem][segmentation.lexeme]
            if segmentation.stem in self._lexeme_counts_by_stem
            else 0
        )
        stem_score = (
            log(form_count / self._form_count)
            if form_count
            else self._score_stem(segmentation.stem)
        )
        return (
            self._score_prefix(segmentation.prefix)
            + stem_score
            + self._score_suffix(segmentation.suffix)
        )

    def _find_clitic_hosts(self, word: str) -> dict[str, float]:
        """Map `word`, and each host left by removing known clitics, to its log probability."""
        length = len(word)
        return {
            word[start:end]: self._proclitic_log_probabilities[word[:start]]
            + self._enclitic_log_probabilities[word[end:]]
            for start in range(length)
            if word[:start] in self._proclitic_log_probabilities
            for end in range(start + 1, length + 1)
            if word[end:] in self._enclitic_log_probabilities
        }

    def _iter_segmentations(self, form: str) -> Iterator[StemSegmentation]:
        """Yield each substring of `form` as a new stem, and once per lexeme that has that stem."""
        for start in range(len(form)):
            for end in range(start + 1, len(form) + 1):
                stem = form[start:end]
                for lexeme in ("", *self._lexeme_counts_by_stem.get(stem, ())):
                    yield StemSegmentation(lexeme, form[:start], stem, form[end:])


def _build_cached_scorer(strings: Iterable[str], config: NgramConfig) -> Callable[[str], float]:
    return cache(CharacterNgramModel(strings, config).compute_log_probability)


def _to_log_probabilities(counts: Counter[str]) -> Mapping[str, float]:
    total = counts.total()
    return {string: log(count / total) for string, count in counts.items()}
