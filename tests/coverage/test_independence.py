from itertools import product

import pytest

from app.coverage.independence import IndependenceModel
from app.grammar.scheme.models import Scheme

CELLS = {pair: f"x={pair[0]};y={pair[1]}" for pair in product("AB", "CD")}


def fit_model(counts, **class_fields):
    scheme = Scheme(
        dimensions={"x": {"values": ["A", "B"]}, "y": {"values": ["C", "D"]}},
        classes={"verb": {"dimensions": ["x", "y"], **class_fields}},
    )
    cell_counts = {CELLS[tuple(pair)]: count for pair, count in counts.items()}
    return IndependenceModel(scheme.cell_spaces["verb"], cell_counts)


def test_expected_cell_count_follows_from_marginal_frequencies():
    model = fit_model({"AC": 3, "BD": 1})
    probabilities = 9 / 16, 3 / 16, 3 / 16, 1 / 16
    expected = sum(1 - (1 - probability) ** 4 for probability in probabilities)
    assert (model.token_count, model.attested_count) == (4, 2)
    assert model.estimate_attested_count(4) == pytest.approx(expected)


def test_dimension_that_copies_another_is_fully_dependent():
    dependence = fit_model({"AC": 500, "BD": 500}).find_strongest_dependence()
    assert dependence.strength == pytest.approx(1, abs=0.01)


def test_proportional_counts_are_independent():
    dependence = fit_model({"AC": 600, "AD": 300, "BC": 200, "BD": 100}).find_strongest_dependence()
    assert dependence.strength == pytest.approx(0, abs=0.01)


def test_excluded_cell_is_neither_expected_nor_evidence_of_dependence():
    model = fit_model({"AC": 500, "AD": 400, "BD": 500}, exclude=[{"x": "B", "y": "C"}])
    assert model.estimate_attested_count(1400) == pytest.approx(3)
    assert model.find_strongest_dependence().strength == pytest.approx(0, abs=0.01)


def test_nearly_constant_dimensions_have_no_dependence():
    assert fit_model({"AC": 990, "BD": 10}).find_strongest_dependence() is None
