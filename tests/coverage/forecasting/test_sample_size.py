from app.corpus.index import index_texts
from app.corpus.models import Text, Unit, Word
from app.coverage.forecasting.sample_size import (
    CorpusSize,
    TargetStatus,
    estimate_data_requirements,
    scale_corpus_size,
)


def build_corpus(*durations):
    """Build a text of 100 units and 500 words for each of `durations` (minutes, or None)."""
    units = [
        Unit((Word("mo"),) * 5, start_ms=minutes and 0, end_ms=minutes and minutes * 60_000)
        for minutes in durations
    ]
    return index_texts(Text("", (unit,) * 100) for unit in units)


def test_hours_are_none_unless_most_units_are_timed():
    assert scale_corpus_size(build_corpus(30, 30, None), 4) == CorpusSize(4, 1200, 6000, 6)
    assert scale_corpus_size(build_corpus(30, None, None), 4).hours is None


def test_target_status_depends_on_scale_factor():
    scale_factors = {0.5: 1, 0.8: 10, 0.95: 11, 1: 2001}
    statuses = [
        requirement.verdict
        for requirement in estimate_data_requirements(
            build_corpus(None), scale_factors.get, is_growing=False
        )
    ]
    assert statuses == ["reached", "projected", "speculation", "out_of_reach"]


def test_full_coverage_status_is_unknown_for_growing_scheme():
    requirement = estimate_data_requirements(build_corpus(None), lambda target: 2, is_growing=True)[
        -1
    ]
    assert (requirement.coverage, requirement.verdict, requirement.size) == (
        1,
        TargetStatus.UNKNOWN,
        None,
    )
