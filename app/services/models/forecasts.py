"""Forecasts the coverage of a larger corpus: per class, per verb and for the model."""

from dataclasses import dataclass
from typing import NamedTuple

from app.corpus.index import Corpus
from app.coverage.forecasting.backtest import BacktestResult, run_backtest
from app.coverage.forecasting.extrapolation import CoverageProjection
from app.coverage.forecasting.growth_curves import ClassGrowth, GrowthCurve, compute_class_growth
from app.coverage.forecasting.learning_curve_fit import LearningCurveFit, fit_learning_curve
from app.coverage.forecasting.sample_size import (
    CorpusSize,
    DataRequirement,
    estimate_data_requirements,
    scale_corpus_size,
)
from app.errors import UserError
from app.reports.charts.base import PlotlyChart
from app.reports.charts.growth import build_growth_chart
from app.reports.forecast_summary import summarize_forecast
from app.services.models.learning_curve import load_learning_curves
from app.state.cache import project_cache
from app.state.snapshot import Snapshot

DEFAULT_SCALE_FACTOR = 2.0
MAX_SCALE_FACTOR = 1000


@dataclass(frozen=True)
class CoverageForecast:
    """Cell counts, with `low` and `high` as an 80% interval. `lexeme` is None if pooled."""

    lexeme: str | None
    attested: int
    expected: int
    low: int
    high: int
    chance_of_new: float
    """The probability that the next token fills an empty cell."""
    needs: list[DataRequirement]


@dataclass(frozen=True, slots=True)
class ModelForecast:
    """Model coverage, as fractions of the paradigm of the class's most frequent verb."""

    today: float
    expected: float
    low: float
    high: float
    ceiling: float
    needs: list[DataRequirement]


@dataclass(frozen=True)
class ClassForecast(CoverageForecast):
    name: str
    cells: int
    is_growing: bool
    verb: CoverageForecast | None
    model: ModelForecast | None
    """None until the learning curve is computed, and for any verb but the most frequent."""


@dataclass(frozen=True, slots=True)
class ProjectForecast:
    size: CorpusSize
    drafted: bool
    summary: str
    classes: list[ClassForecast]


class _ClassCurves(NamedTuple):
    growth: ClassGrowth
    curve_fit: LearningCurveFit | None


def build_forecast(
    snapshot: Snapshot, scale_factor: float = DEFAULT_SCALE_FACTOR, lexeme: str | None = None
) -> ProjectForecast:
    """Forecast the coverage of a corpus `scale_factor` times the current size.

    The forecast covers the verb classes of `lexeme`, or all classes if `lexeme` is None.
    """
    corpus = snapshot.analysis.natural_tokens.corpus
    curves = _build_class_curves(snapshot, scale_factor, lexeme)
    empty_cell_count = sum(
        len(set(space.cells) - snapshot.pooled_paradigms[name].forms.keys())
        for name, space in snapshot.cell_spaces.items()
    )
    return ProjectForecast(
        scale_corpus_size(corpus, scale_factor),
        snapshot.analysis.is_drafted,
        summarize_forecast(corpus, _list_class_growth(snapshot), empty_cell_count),
        [_build_class_forecast(corpus, *curve, scale_factor) for curve in curves],
    )


def build_growth_charts(
    snapshot: Snapshot, scale_factor: float = DEFAULT_SCALE_FACTOR, lexeme: str | None = None
) -> dict[str, PlotlyChart]:
    """Return a chart for each verb class that has tokens, by class name."""
    unit_count = snapshot.analysis.natural_tokens.corpus.unit_count
    return {
        growth.space.name: build_growth_chart(growth, curve_fit, unit_count, scale_factor)
        for growth, curve_fit in _build_class_curves(snapshot, scale_factor, lexeme)
        if growth.pooled.first_units
    }


def get_project_backtest(snapshot: Snapshot) -> BacktestResult | None:
    analysis = snapshot.analysis
    return project_cache.get_or_build(
        snapshot.project,
        "backtest",
        analysis.fingerprint,
        lambda: run_backtest(analysis.natural_tokens, snapshot.cell_spaces.values()),
    )


def _build_class_growth(
    snapshot: Snapshot, verb_class: str, lexeme: str | None = None
) -> ClassGrowth:
    analysis = snapshot.analysis
    return compute_class_growth(
        analysis.natural_tokens,
        snapshot.cell_spaces[verb_class],
        analysis.is_drafted,
        snapshot.get_possible_cells,
        lexeme,
    )


def _list_class_growth(snapshot: Snapshot) -> list[ClassGrowth]:
    return project_cache.get_or_build(
        snapshot.project,
        "growth",
        snapshot.analysis.fingerprint,
        lambda: [_build_class_growth(snapshot, verb_class) for verb_class in snapshot.cell_spaces],
    )


def _build_class_curves(
    snapshot: Snapshot, scale_factor: float, lexeme: str | None
) -> list[_ClassCurves]:
    if not 1 <= scale_factor <= MAX_SCALE_FACTOR:
        raise UserError(
            f"A forecast is for 1 to {MAX_SCALE_FACTOR:,} times today's corpus, "
            f"not {scale_factor:g}."
        )
    if lexeme is None:
        class_growths = _list_class_growth(snapshot)
    else:
        class_growths = [
            _build_class_growth(snapshot, key.verb_class, key.lexeme)
            for key in snapshot.find_paradigm_keys(lexeme)
        ]
    curves_by_class = load_learning_curves(snapshot)
    curves = []
    for growth in class_growths:
        curve = curves_by_class.get(growth.space.name)
        is_same_lexeme = curve and growth.verb and curve.lexeme == growth.verb.lexeme
        curve_fit = fit_learning_curve(curve.points) if curve and is_same_lexeme else None
        curves.append(_ClassCurves(growth, curve_fit))
    return curves


def _build_class_forecast(
    corpus: Corpus, growth: ClassGrowth, curve_fit: LearningCurveFit | None, scale_factor: float
) -> ClassForecast:
    def build_coverage_forecast(curve: GrowthCurve) -> CoverageForecast:
        projection = curve.projection
        requirements = estimate_data_requirements(
            corpus, projection.solve_scale_factor, growth.is_growing
        )
        cell_counts = projection.estimate_cell_count(scale_factor).to_integers()
        return CoverageForecast(
            curve.lexeme,
            projection.attested_count,
            *cell_counts,
            projection.new_cell_probability,
            requirements,
        )

    def build_model_forecast(
        curve_fit: LearningCurveFit, projection: CoverageProjection
    ) -> ModelForecast:
        # An attested cell is covered regardless of the model's upper asymptote.
        requirements = estimate_data_requirements(
            corpus,
            lambda fraction: min(
                curve_fit.solve_scale_factor(fraction), projection.solve_scale_factor(fraction)
            ),
            growth.is_growing,
        )
        return ModelForecast(
            curve_fit.current_point.coverage,
            *curve_fit.estimate_coverage(scale_factor),
            curve_fit.upper_asymptote,
            requirements,
        )

    verb = growth.verb
    return ClassForecast(
        **vars(build_coverage_forecast(growth.pooled)),
        name=growth.space.name,
        cells=len(growth.space.cells),
        is_growing=growth.is_growing,
        verb=build_coverage_forecast(verb) if verb else None,
        model=build_model_forecast(curve_fit, verb.projection) if curve_fit and verb else None,
    )
