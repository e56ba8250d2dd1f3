from collections import Counter

import pytest

from app.coverage.attestation import ParadigmKey
from app.elicitation.selection.sampling import SAMPLE_SIZE, sample_paradigm_cells

FREQUENT = ParadigmKey("go", "a")
RARE = ParadigmKey("sit", "a")
COPULA = ParadigmKey("be", "b")
LARGE_PARADIGM = [f"tam={n}" for n in range(20_000)]
CELLS = {FREQUENT: LARGE_PARADIGM, RARE: LARGE_PARADIGM, COPULA: LARGE_PARADIGM[:40]}
TOKEN_COUNTS = {FREQUENT: 899, RARE: 99, COPULA: 0}


def test_quota_grows_with_frequency_and_small_class_is_fully_sampled():
    sample_counts = Counter(
        key for key, _ in sample_paradigm_cells(CELLS, TOKEN_COUNTS, lambda _: True)
    )
    assert sample_counts[COPULA] == 40
    assert round(sample_counts[FREQUENT] / sample_counts[RARE]) == 3
    assert sample_counts[FREQUENT] + sample_counts[RARE] <= SAMPLE_SIZE


def test_excluding_one_cell_replaces_only_that_cell():
    before = sample_paradigm_cells(CELLS, TOKEN_COUNTS, lambda _: True)
    after = sample_paradigm_cells(
        CELLS, TOKEN_COUNTS, lambda paradigm_cell: paradigm_cell != before[0]
    )
    assert set(before) - set(after) == {before[0]}
    assert len(after) == len(before)


@pytest.mark.parametrize(
    ("key", "expected_order"),
    [
        (ParadigmKey("go", "plain"), [5, 6, 2, 1, 3, 0, 4, 7]),
        (ParadigmKey("ŋa'a", "middle"), [2, 0, 1, 4, 7, 5, 6, 3]),
    ],
)
def test_seeded_order_matches_version_0_4_0(key, expected_order):
    cells = LARGE_PARADIGM[:8]
    sample = sample_paradigm_cells({key: cells}, {key: 0}, lambda _: True)
    assert sample == [(key, cells[index]) for index in expected_order]
