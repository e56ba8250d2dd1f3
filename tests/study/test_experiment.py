import pytest

from app.demo.corpus import generate_wugish_texts
from app.study.experiment import run_study
from app.study.results import StudyOptions
from tests.support.wugish_dataset import build_reference_paradigm, build_wugish_dataset

TEXTS = generate_wugish_texts(scale=0.02)


@pytest.fixture(scope="module")
def class_results():
    references = [build_reference_paradigm("be"), build_reference_paradigm("march")]
    study = run_study(build_wugish_dataset(TEXTS, references), StudyOptions(verbs=["tell", "hit"]))
    return {class_result.name: class_result for class_result in study.classes}


def test_coverage_is_measured_only_with_reference_paradigm(class_results):
    assert {name for name, class_result in class_results.items() if class_result.measured} == {
        "copula",
        "middle",
    }
    assert all(0 < class_result.scores[-1].coverage < 1 for class_result in class_results.values())


def test_model_coverage_of_copula_exceeds_corpus_coverage(class_results):
    (be,) = class_results["copula"].trajectories
    assert class_results["copula"].scores[-1].coverage > len(be.first_units) / 120


def test_trajectories_use_selected_verbs_or_most_frequent_verb(class_results):
    assert {verb.lexeme for verb in class_results["transitive"].trajectories} == {"tell", "hit"}
    (speak,) = class_results["middle"].trajectories
    units = [unit for text in TEXTS for unit in text.units]
    unit_numbers = [n for n, unit in enumerate(units, 1) if "-speak-" in unit.words[-1].gloss_line]
    word_count = sum(len(unit.words) for unit in units)
    assert next(iter(speak.first_units.values())) == unit_numbers[0]
    assert speak.per_thousand_words == pytest.approx(1000 * len(unit_numbers) / word_count)
