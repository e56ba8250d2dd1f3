"""Backtests forecasts: predicts a corpus's attested cell count from its first quarter.

The scheme is drafted from the quarter alone, and the true count uses a scheme drafted from all
texts, so the error includes any change in the draft. Each quarter is also scored under the full
corpus's scheme, to simulate an accepted scheme.
"""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import fmean, median

from app.corpus.index import Corpus, index_texts
from app.coverage.attestation import build_paradigms
from app.coverage.forecasting.backtest import MIN_TEXT_COUNT, run_backtest, select_first_quarter
from app.coverage.forecasting.extrapolation import CoverageProjection, sum_estimates
from app.coverage.forecasting.forecaster import CoverageForecaster
from app.coverage.forecasting.growth_curves import compute_class_growth
from app.coverage.forecasting.sample_size import estimate_data_requirements
from app.coverage.tokens import find_verb_tokens
from app.demo.corpus import generate_wugish_texts
from app.demo.grammar import load_wugish_scheme
from app.grammar.analysis.analyzer import analyze_words
from app.grammar.induction.pipeline import induce_scheme
from app.grammar.scheme.models import Scheme
from benchmarks.support.corpora import SCALE_OF_300_000_WORDS, SHARED_DIRECTORY, iter_texts
from benchmarks.support.measurement import Stopwatch
from benchmarks.support.metrics import Metric

PERMUTATION_COUNT, TOP_VERB_COUNT = 20, 10
CORPUS_PATHS = (
    "elan/komnzo",
    "cldf/tsez",
    "cldf/jarawara",
    "conllu/beja",
    "conllu/chukchi",
    "flex/vatlongos-tuwari/vatlongos.xml",
    "tables/sanzhi",
    "toolbox/kakabe/kakabe.txt",
)
"""The shared corpora that have at least eight texts."""
MAX_ERROR_PERCENTS = {"komnzo": (12, 18), "tsez": (5, 12)}
"""Targets for the median percent error, as (pooled cells, most frequent verbs)."""


class AnalyzedCorpus:
    """A corpus analyzed under `scheme`, or under a scheme drafted from it if `scheme` is None."""

    def __init__(self, corpus: Corpus, scheme: Scheme | None = None) -> None:
        self.scheme = scheme or induce_scheme(corpus.word_frequencies, None).scheme
        self.verb_tokens = find_verb_tokens(
            corpus, analyze_words(corpus.word_frequencies, self.scheme).placements
        )
        self.paradigms = build_paradigms(self.verb_tokens)
        self.forecasters = {
            name: CoverageForecaster(self.verb_tokens, space, is_drafted=scheme is None)
            for name, space in self.scheme.cell_spaces.items()
        }

    def list_most_frequent_lexemes(self) -> list[str]:
        token_counts: Counter[str] = Counter()
        for key, paradigm in self.paradigms.items():
            token_counts[key.lexeme] += paradigm.token_count
        return [lexeme for lexeme, _ in token_counts.most_common(TOP_VERB_COUNT)]

    def compute_projections(self, lexeme: str | None = None) -> list[CoverageProjection]:
        class_names = {key.verb_class for key in self.paradigms if lexeme in (None, key.lexeme)}
        return [self.forecasters[name].project_coverage(lexeme) for name in sorted(class_names)]


@dataclass
class ForecastErrors:
    """Absolute errors as a percentage of the true cell count, over all text permutations."""

    model_errors: list[float] = field(default_factory=list)
    linear_errors: list[float] = field(default_factory=list)
    interval_hits: list[bool] = field(default_factory=list)

    def record_forecast(
        self,
        sample_projections: list[CoverageProjection],
        full_projections: list[CoverageProjection],
        size_multiple: float,
    ) -> None:
        true_count = sum(projection.attested_count for projection in full_projections)
        if sample_projections and true_count:
            expected, low, high = sum_estimates(
                projection.estimate_cell_count(size_multiple) for projection in sample_projections
            )
            linear_estimate = size_multiple * sum(
                projection.attested_count for projection in sample_projections
            )
            self.model_errors.append(100 * abs(expected / true_count - 1))
            self.linear_errors.append(100 * abs(linear_estimate / true_count - 1))
            self.interval_hits.append(round(low) <= true_count <= round(high))

    def __str__(self) -> str:
        return (
            f"{median(self.model_errors):5.1f}% off "
            f"(straight line {median(self.linear_errors):3.0f}%), "
            f"{fmean(self.interval_hits):4.0%} held"
        )


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    paths = data_paths or [SHARED_DIRECTORY / "corpora" / name for name in CORPUS_PATHS]
    corpora = {path.stem: list(iter_texts(path)) for path in paths}
    if not data_paths:
        corpora["wugish"] = generate_wugish_texts()
    metrics, interval_hit_rates = [], []
    for name, texts in corpora.items():
        if len(texts) < MIN_TEXT_COUNT:
            raise SystemExit(f"{name} has {len(texts)} texts; a backtest needs {MIN_TEXT_COUNT}.")
        pooled_errors, verb_errors = _backtest_corpus(name, index_texts(texts))
        pooled_target, verbs_target = MAX_ERROR_PERCENTS.get(name, (None, None))
        ratio = median(pooled_errors.model_errors) / median(pooled_errors.linear_errors)
        metrics += [
            Metric(
                f"{name} pooled % error", median(pooled_errors.model_errors), maximum=pooled_target
            ),
            Metric(f"{name} over straight line", ratio, maximum=0.25),
            Metric(f"{name} verbs % error", median(verb_errors.model_errors), maximum=verbs_target),
        ]
        interval_hit_rates.append(
            (fmean(pooled_errors.interval_hits), fmean(verb_errors.interval_hits))
        )
    for kind, hit_rates in zip(
        ("pooled", "verb"), zip(*interval_hit_rates, strict=True), strict=True
    ):
        metrics.append(
            Metric(f"% of {kind} intervals held", 100 * fmean(hit_rates), minimum=70, maximum=90)
        )
    return [*metrics, Metric("core-seconds on 300,000 words", _time_forecasts(), maximum=1)]


def _backtest_corpus(name: str, corpus: Corpus) -> tuple[ForecastErrors, ForecastErrors]:
    """Print all errors, and return the pooled and per-verb errors under drafted schemes."""
    full_corpus = AnalyzedCorpus(corpus)
    full_projections = {
        lexeme: full_corpus.compute_projections(lexeme)
        for lexeme in (None, *full_corpus.list_most_frequent_lexemes())
    }
    errors = {scheme: (ForecastErrors(), ForecastErrors()) for scheme in ("drafted", "accepted")}
    for seed in range(PERMUTATION_COUNT):
        shuffled = Random(seed).sample(corpus.texts, len(corpus.texts))
        quarter = Corpus(corpus.vocabulary, select_first_quarter(shuffled))
        for (pooled_errors, verb_errors), scheme in zip(
            errors.values(), (None, full_corpus.scheme), strict=True
        ):
            sample_corpus = AnalyzedCorpus(quarter, scheme)
            for lexeme, full_projection in full_projections.items():
                error_record = pooled_errors if lexeme is None else verb_errors
                error_record.record_forecast(
                    sample_corpus.compute_projections(lexeme),
                    full_projection,
                    corpus.unit_count / quarter.unit_count,
                )
    for kind, (pooled_errors, verb_errors) in errors.items():
        print(f"{name:10} {kind:8} pooled {pooled_errors}; verbs {verb_errors}", flush=True)
    return errors["drafted"]


def _time_forecasts() -> float:
    """Time the forecasts of each class and its most frequent verb, and the backtest.

    The analysis of the corpus is not timed.
    """
    analyzed_corpus = AnalyzedCorpus(
        index_texts(generate_wugish_texts(scale=SCALE_OF_300_000_WORDS)), load_wugish_scheme()
    )
    spaces = analyzed_corpus.scheme.cell_spaces
    verb_tokens = analyzed_corpus.verb_tokens
    with Stopwatch() as stopwatch:
        for space in spaces.values():
            growth = compute_class_growth(
                verb_tokens, space, True, lambda key: spaces[key.verb_class].cells
            )
            estimate_data_requirements(
                verb_tokens.corpus, growth.pooled.projection.solve_scale_factor, is_growing=False
            )
        run_backtest(verb_tokens, spaces.values())
    return stopwatch.seconds
