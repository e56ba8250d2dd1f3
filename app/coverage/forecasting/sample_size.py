"""The amount of data that each coverage target requires, in units, words and hours."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from app.corpus.index import Corpus

COVERAGE_TARGETS = (0.5, 0.8, 0.95, 1.0)
MAX_RELIABLE_SCALE_FACTOR = 10
"""A forecast beyond this multiple of the current corpus is speculative."""
MAX_FEASIBLE_WORD_COUNT = 1_000_000
"""Very few documentation projects have glossed more words than this."""
_MILLISECONDS_PER_HOUR = 3.6e6


@dataclass(frozen=True, slots=True)
class CorpusSize:
    times: float
    """The size as a multiple of the current corpus."""
    units: int
    words: int
    hours: float | None
    """The recording time, or None unless most of the current units are in timed texts."""

    @property
    def is_speculative(self) -> bool:
        return self.times > MAX_RELIABLE_SCALE_FACTOR


class TargetStatus(StrEnum):
    REACHED = "reached"
    PROJECTED = "projected"
    SPECULATION = "speculation"
    OUT_OF_REACH = "out_of_reach"
    UNKNOWN = "unknown"
    """The scheme is still growing, so full coverage is undefined."""


@dataclass(frozen=True, slots=True)
class DataRequirement:
    coverage: float
    verdict: TargetStatus
    size: CorpusSize | None = None
    """The total size of the required corpus, including the current one."""


def scale_corpus_size(corpus: Corpus, scale_factor: float) -> CorpusSize:
    timed_texts = [text for text in corpus.texts if text.duration_ms]
    timed_unit_count = sum(text.unit_count for text in timed_texts)
    hours = None
    if timed_unit_count > corpus.unit_count / 2:
        timed_duration_ms = sum(text.duration_ms for text in timed_texts)
        timed_hours = scale_factor * timed_duration_ms / _MILLISECONDS_PER_HOUR
        hours = timed_hours * corpus.unit_count / timed_unit_count
    return CorpusSize(
        scale_factor,
        round(scale_factor * corpus.unit_count),
        round(scale_factor * corpus.word_count),
        hours,
    )


def compute_max_scale_factor(corpus: Corpus) -> float:
    """Return the largest multiple of `corpus` that is feasible to collect."""
    return max(MAX_RELIABLE_SCALE_FACTOR, MAX_FEASIBLE_WORD_COUNT / max(corpus.word_count, 1))


def estimate_data_requirements(
    corpus: Corpus, solve_scale_factor: Callable[[float], float], is_growing: bool
) -> list[DataRequirement]:
    """Return the requirement for each of `COVERAGE_TARGETS`.

    `solve_scale_factor` maps a coverage fraction to the multiple of `corpus` that reaches it.
    """

    def estimate_requirement(target: float) -> DataRequirement:
        if target == 1 and is_growing:
            return DataRequirement(target, TargetStatus.UNKNOWN)
        scale_factor = solve_scale_factor(target)
        if scale_factor <= 1:
            return DataRequirement(target, TargetStatus.REACHED)
        if scale_factor > compute_max_scale_factor(corpus):
            return DataRequirement(target, TargetStatus.OUT_OF_REACH)
        size = scale_corpus_size(corpus, scale_factor)
        status = TargetStatus.SPECULATION if size.is_speculative else TargetStatus.PROJECTED
        return DataRequirement(target, status, size)

    return [estimate_requirement(target) for target in COVERAGE_TARGETS]
