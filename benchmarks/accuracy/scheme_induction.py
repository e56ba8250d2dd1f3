"""Measures drafted schemes against `benchmarks/gold` and against Wugish's grammar, and their speed.

In the table that it prints, `!` marks a draft that shows a problem. For a corpus that is given by
its path, it reports the class sizes and the fraction of verb tokens placed.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from app.corpus.models import Word
from app.coverage.problems import find_problems
from app.demo.corpus import generate_wugish_texts
from app.demo.grammar import load_wugish_scheme
from app.grammar.aggregation import get_most_frequent, sum_counts
from app.grammar.analysis.analyzer import NO_GLOSS_REASON, analyze_words
from app.grammar.analysis.models import PlacementStatus, VerbAnalysis
from app.grammar.glossing.segments import segment_word
from app.grammar.induction.pipeline import induce_scheme
from app.grammar.labeling.models import LabelDeclaration
from app.grammar.scheme.models import Scheme
from benchmarks.support.corpora import (
    SCALE_OF_300_000_WORDS,
    count_words,
    iter_texts,
)
from benchmarks.support.gold import (
    DEVELOPMENT_CORPORA,
    HELD_OUT_CORPORA,
    DraftScore,
    GoldLanguage,
    load_language,
    score_draft,
)
from benchmarks.support.measurement import Stopwatch
from benchmarks.support.metrics import Metric

SEEDS = range(1, 6)
TARGET_EXPECTATION_FRACTION = 0.98
MAX_CORRECTION_COUNT = 20
"""The simulated linguist gives up after this many corrections."""


class LanguageResult(NamedTuple):
    drafted: DraftScore
    declared: DraftScore
    """The score with the gold table of labels."""
    correction_count: float
    """Infinite if the simulated linguist does not reach the targets."""


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    metrics = [*_measure_speed()]
    for path in data_paths:
        counts = count_words(iter_texts(path))
        scheme = induce_scheme(counts).scheme
        print(path.name, {space.name: len(space.cells) for space in scheme.cell_spaces.values()})
        placed_fraction = compute_placed_fraction(counts, analyze_words(counts, scheme))
        metrics.append(Metric(f"{path.name} placed", placed_fraction, minimum=0.85))
    if data_paths:
        return metrics
    for group, names in [("development", DEVELOPMENT_CORPORA), ("held-out", HELD_OUT_CORPORA)]:
        print(f"{group}: expectations, kinds, largest class; with the table; range; corrections")
        metrics += _summarize_results(
            group, [_score_language(load_language(name)) for name in names]
        )
    for seed in SEEDS:
        errors = compute_class_size_errors(
            count_words(generate_wugish_texts(seed)), load_wugish_scheme()
        )
        print(f"Wugish seed {seed}", {name: f"{error:.1%}" for name, error in errors.items()})
        metrics.append(Metric(f"seed {seed} worst size error", max(errors.values()), maximum=0.2))
    return metrics


def _score_language(language: GoldLanguage) -> LanguageResult:
    drafted, declared = score_draft(language), score_draft(language, language.table)
    result = LanguageResult(drafted, declared, count_corrections(drafted))
    print(
        f"  {language.name:10} {drafted.expectation_fraction:6.1%} {drafted.kind_fraction:6.1%}",
        f"{drafted.largest_size:5}{' !' if _has_problem(drafted) else '  '};",
        f"{declared.expectation_fraction:6.1%}",
        f"{declared.largest_size:5}{' !' if _has_problem(declared) else '  '};",
        f"{language.expectations['largest_class_cells']!s:12}; {result.correction_count}",
        flush=True,
    )
    return result


def count_corrections(score: DraftScore) -> float:
    """Return how many times a linguist corrects the topmost wrong label to reach the targets."""
    corrections: list[LabelDeclaration] = []
    while score.expectation_fraction < TARGET_EXPECTATION_FRACTION or not score.is_size_in_range:
        correction = score.find_first_wrong_label(corrections)
        if correction is None or len(corrections) == MAX_CORRECTION_COUNT:
            return inf
        corrections.append(correction)
        score = score_draft(score.language, corrections)
    return len(corrections)


def _has_problem(score: DraftScore) -> bool:
    draft = score.draft
    return bool(find_problems(score.language.counts, draft.scheme, score.analysis, draft))


def _summarize_results(group: str, results: Sequence[LanguageResult]) -> list[Metric]:
    drafted, declared = [item.drafted for item in results], [item.declared for item in results]
    silent_count = sum(
        not (score.is_size_in_range or _has_problem(score)) for score in drafted + declared
    )
    metrics = [
        Metric("expectations", fmean(score.expectation_fraction for score in drafted), 0.92),
        Metric("kinds", fmean(score.kind_fraction for score in drafted), 0.9),
        Metric("sizes in range", fmean(score.is_size_in_range for score in drafted), 0.8),
        Metric(
            "expectations with table",
            fmean(score.expectation_fraction for score in declared),
            minimum=TARGET_EXPECTATION_FRACTION,
        ),
        Metric("sizes with table", fmean(score.is_size_in_range for score in declared), 1),
        Metric("out of range with no problem", silent_count, maximum=0),
        Metric("median corrections", median(item.correction_count for item in results), maximum=10),
    ]
    return [replace(metric, name=f"{group} {metric.name}") for metric in metrics]


def compute_placed_fraction(counts: Mapping[Word, int], analysis: VerbAnalysis) -> float:
    """Return the fraction of glossed verb tokens that are placed. Set-aside tokens are misses."""
    glossed_placements = {
        word: placement
        for word, placement in analysis.placements.items()
        if placement.reason_code != NO_GLOSS_REASON
    }
    status_counts = sum_counts(
        (placement.status, counts[word]) for word, placement in glossed_placements.items()
    )
    return status_counts[PlacementStatus.PLACED] / max(1, status_counts.total())


def compute_class_size_errors(counts: Mapping[Word, int], true_scheme: Scheme) -> dict[str, float]:
    """Return the relative error in cell count for each class of `true_scheme`.

    A true class is matched with the drafted class that has most of its tokens. The error is 1.0 if
    it has no match, or shares its match with another true class.
    """
    drafted_scheme = induce_scheme(counts).scheme
    drafted_placements = analyze_words(counts, drafted_scheme).placements
    true_placements = analyze_words(counts, true_scheme).placements
    class_matches = {
        name: get_most_frequent(
            sum_counts(
                (drafted_placements[word].verb_class, counts[word])
                for word in true_placements
                if true_placements[word].verb_class == name
            )
        )
        for name in true_scheme.classes
    }
    match_counts = Counter(class_matches.values())
    return {
        name: abs(
            len(drafted_scheme.cell_spaces[match].cells) / len(true_scheme.cell_spaces[name].cells)
            - 1
        )
        if match and match_counts[match] == 1
        else 1.0
        for name, match in class_matches.items()
    }


def _measure_speed() -> Iterator[Metric]:
    """Time drafting, then time analysis with the segmentation cache cleared."""
    counts = count_words(generate_wugish_texts(SEEDS[0], SCALE_OF_300_000_WORDS))
    print(f"{counts.total():,} words, {len(counts):,} of them distinct")
    with Stopwatch() as stopwatch:
        scheme = induce_scheme(counts).scheme
    yield Metric("draft seconds", stopwatch.seconds, maximum=3)
    segment_word.cache_clear()
    with Stopwatch() as stopwatch:
        analyze_words(counts, scheme.model_copy())
    yield Metric("placing seconds", stopwatch.seconds, maximum=1)
