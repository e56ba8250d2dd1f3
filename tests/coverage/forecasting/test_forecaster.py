import pytest

from app.coverage.forecasting.backtest import run_backtest
from app.coverage.forecasting.forecaster import CoverageForecaster
from app.demo.corpus import generate_wugish_texts
from tests.support.wugish_dataset import SCHEME, build_wugish_dataset

TEXTS = generate_wugish_texts(seed=5)


def count_attested_cells(texts, verb_class, lexeme=None):
    paradigms = build_wugish_dataset(texts).attested_paradigms.items()
    matching_paradigms = [
        paradigm
        for key, paradigm in paradigms
        if key.verb_class == verb_class and lexeme in (None, key.lexeme)
    ]
    return len({cell for paradigm in matching_paradigms for cell in paradigm.forms})


@pytest.mark.parametrize(("lexeme", "tolerance"), [(None, 0.1), ("call", 0.2)])
def test_forecast_from_first_quarter_approximates_full_corpus(lexeme, tolerance):
    training_tokens = build_wugish_dataset(TEXTS[:11]).speech_tokens
    projection = CoverageForecaster(
        training_tokens, SCHEME.cell_spaces["transitive"], is_drafted=False
    ).project_coverage(lexeme)
    scale_factor = sum(len(text.units) for text in TEXTS) / training_tokens.corpus.unit_count
    assert projection.attested_count == count_attested_cells(TEXTS[:11], "transitive", lexeme)
    actual_count = count_attested_cells(TEXTS, "transitive", lexeme)
    assert projection.estimate_cell_count(scale_factor).expected == pytest.approx(
        actual_count, rel=tolerance
    )


def test_duplicate_texts_forecast_less_growth_than_distinct_texts():
    def compute_growth_ratio(texts):
        forecaster = CoverageForecaster(
            build_wugish_dataset(texts).speech_tokens,
            SCHEME.cell_spaces["transitive"],
            is_drafted=False,
        )
        projection = forecaster.project_coverage()
        return projection.estimate_cell_count(2).expected / projection.attested_count

    assert compute_growth_ratio(TEXTS[:1] * 8) < compute_growth_ratio(TEXTS[:8])


def test_excluded_cells_lower_asymptote():
    space = SCHEME.cell_spaces["copula"]
    forecaster = CoverageForecaster(
        build_wugish_dataset(TEXTS[:2]).speech_tokens, space, is_drafted=False
    )
    excluded_cells = {cell for cell in space.cells if "AND" in cell}
    projection = forecaster.project_coverage("be", excluded_cells)
    assert projection.estimate_cell_count(1e9).expected == pytest.approx(80, abs=0.5)


def test_backtest_reports_first_quarter_and_full_corpus_counts():
    result = run_backtest(build_wugish_dataset(TEXTS).speech_tokens, SCHEME.cell_spaces.values())
    assert result.units == pytest.approx(6400 / 4, rel=0.1)
    transitive = result.classes[0]
    assert transitive.then == count_attested_cells(TEXTS[: result.texts], "transitive")
    assert transitive.came == count_attested_cells(TEXTS, "transitive")
    assert (
        run_backtest(build_wugish_dataset(TEXTS[:3]).speech_tokens, SCHEME.cell_spaces.values())
        is None
    )
