"""Backtesting: forecast a corpus's coverage from its first quarter, and compare with the actual."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.corpus.index import Corpus, IndexedText
from app.coverage.forecasting.forecaster import CoverageForecaster
from app.coverage.tokens import TokenTable
from app.grammar.scheme.cells import CellSpace

MIN_TEXT_COUNT = 4


@dataclass(frozen=True, slots=True)
class ClassBacktest:
    """The forecast and actual number of attested cells of one class."""

    name: str
    then: int
    """The count in the first quarter of the corpus."""
    expected: int
    low: int
    high: int
    came: int
    """The count in the whole corpus."""


@dataclass(frozen=True, slots=True)
class BacktestResult:
    """The backtest of each class, in pooled cells of the current scheme.

    `texts` and `units` are the size of the first quarter.
    """

    texts: int
    units: int
    classes: list[ClassBacktest]


def select_first_quarter(texts: Sequence[IndexedText]) -> Sequence[IndexedText]:
    """Return the prefix of `texts` whose unit count is closest to a quarter of the total."""
    cumulative_unit_counts = np.cumsum([text.unit_count for text in texts])
    distances = np.abs(cumulative_unit_counts - cumulative_unit_counts[-1] / 4)
    return texts[: int(distances.argmin()) + 1]


def run_backtest(speech_tokens: TokenTable, spaces: Iterable[CellSpace]) -> BacktestResult | None:
    """Backtest each attested class. Return None with fewer than `MIN_TEXT_COUNT` nonempty texts."""
    corpus = speech_tokens.corpus
    if sum(text.unit_count > 0 for text in corpus.texts) < MIN_TEXT_COUNT:
        return None
    training_corpus = Corpus(corpus.vocabulary, select_first_quarter(corpus.texts))
    training_rows = np.flatnonzero(speech_tokens.text_indices < len(training_corpus.texts))
    training_tokens = replace(speech_tokens.select_rows(training_rows), corpus=training_corpus)
    scale_factor = corpus.unit_count / max(training_corpus.unit_count, 1)
    results = []
    for space in spaces:
        projection, actual = (
            CoverageForecaster(tokens, space, is_drafted=False).project_coverage()
            for tokens in (training_tokens, speech_tokens)
        )
        if actual.attested_count:
            forecast = projection.estimate_cell_count(scale_factor).to_integers()
            results.append(
                ClassBacktest(
                    space.name, projection.attested_count, *forecast, actual.attested_count
                )
            )
    return BacktestResult(len(training_corpus.texts), training_corpus.unit_count, results)
