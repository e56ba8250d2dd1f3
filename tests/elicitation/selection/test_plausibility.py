import pytest

from app.elicitation.selection.plausibility import PlausibilityModel
from tests.elicitation.sample_schemes import GENDER_SCHEME, WUGISH_SCHEME, build_cell


@pytest.fixture(scope="module")
def model():
    tams = WUGISH_SCHEME.dimensions["tam"].values
    cells_by_lexeme = {
        "come": [build_cell("1SG", "3PL", tam, "VEN") for tam in tams],
        "peel": [build_cell("1SG", "3PL", tam) for tam in tams[:3]],
        "grate": ["tam=INF"],
        "see": [
            build_cell("3PL", undergoer, tam) for tam in tams for undergoer in ("1SG", "3PL", "3DU")
        ]
        + [build_cell("3PL", "3PL", "PRF", "AND")],
    }
    return PlausibilityModel(
        WUGISH_SCHEME.cell_spaces["transitive"], {"direction": "neutral"}, cells_by_lexeme
    )


def test_verb_with_one_direction_is_implausible_with_another(model):
    assert model.estimate_plausibility("come", build_cell("1SG", "3DU", "PRF", "VEN")) == 1
    assert model.estimate_plausibility("come", build_cell("1SG", "3DU", "PRF", "AND")) < 0.001


def test_speech_act_object_is_plausible_only_if_attested_with_verb(model):
    scores = [
        model.estimate_plausibility(verb, build_cell("3PL", "2SG", "PRF"))
        for verb in ("see", "grate", "peel")
    ]
    assert scores[0] == 1
    assert max(scores[1:]) < 0.25


def test_attested_direction_does_not_make_other_direction_plausible(model):
    assert model.estimate_plausibility("see", build_cell("3PL", "3PL", "PRF", "AND")) == 1
    assert model.estimate_plausibility("see", build_cell("3PL", "3PL", "PRF", "VEN")) < 0.1


@pytest.mark.parametrize(("verb_count", "is_plausible"), [(10, True), (500, False)])
def test_rare_value_pair_is_implausible_only_in_large_corpus(verb_count, is_plausible):
    frequent_cells = [
        build_cell("3PL", "3PL", "PRF"),
        build_cell("3PL", "3PL", "IRR", "AND"),
        build_cell("3PL", "3PL", "IRR"),
    ]
    rare_cell = build_cell("3PL", "3PL", "PRF", "AND")
    cells_by_lexeme = {f"verb{n}": frequent_cells for n in range(verb_count)} | {"go": [rare_cell]}
    model = PlausibilityModel(
        WUGISH_SCHEME.cell_spaces["transitive"], {"direction": "neutral"}, cells_by_lexeme
    )
    assert model.estimate_plausibility("go", rare_cell) == 1
    assert (model.estimate_plausibility("verb0", rare_cell) > 0.5) is is_plausible


def test_gender_is_plausible_only_if_verb_is_attested_with_agreement():
    unmarked_cell, agreeing_cell, cell = (
        f"gender={value};tam=PST" for value in ("unmarked", "M", "F")
    )
    cells_by_lexeme = {"fall": [unmarked_cell], "go": [unmarked_cell, agreeing_cell]}
    model = PlausibilityModel(
        GENDER_SCHEME.cell_spaces["impersonal"], {"gender": "unmarked"}, cells_by_lexeme
    )
    assert model.estimate_plausibility("go", cell) == 1
    assert model.estimate_plausibility("fall", cell) < 0.1
