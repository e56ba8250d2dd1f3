import pytest

from app.demo.corpus import generate_wugish_texts
from app.errors import UserError
from app.study.design import build_study_design
from app.study.results import CorpusSize, StudyOptions
from tests.support.wugish_dataset import build_reference_paradigm, build_wugish_dataset

TEXTS = generate_wugish_texts()


def test_size_conversions_match_paper():
    nen_size = CorpusSize(texts=44, units=6446, words=30_000, forms=2282, dev=282)
    assert [round(nen_size.convert_forms_to_units(forms)) for forms in (100, 900)] == [1079, 3339]
    assert round(nen_size.convert_units_to_forms(3339)) == 900


def test_paper_sized_corpus_reproduces_paper_design():
    references = [build_reference_paradigm(gloss) for gloss in ("be", "balance", "march", "sniff")]
    design = build_study_design(build_wugish_dataset(TEXTS, references), StudyOptions())
    token_counts = [form.token_count for form in design.training_forms]
    assert list(design.training_sizes) == [100 * n for n in range(1, 21)]
    assert token_counts == sorted(token_counts, reverse=True)
    assert len(design.dev_items) == 282
    assert len(design.lemma_examples) == 3
    assert [name for name, test_set in design.test_sets.items() if test_set.is_sole_verb] == [
        "copula"
    ]
    assert len(design.test_sets["transitive"].items) == 1692


@pytest.mark.parametrize(
    "references", [[], [build_reference_paradigm("call"), build_reference_paradigm("sit")]]
)
def test_evaluation_items_are_disjoint_from_training_forms(references):
    design = build_study_design(build_wugish_dataset(TEXTS, references), StudyOptions())
    training_lexemes = {form.example.query.lexeme for form in design.training_forms}
    test_lexemes = {verb for test_set in design.test_sets.values() for verb in test_set.verbs}
    assert training_lexemes & test_lexemes == {"be"}
    assert training_lexemes.isdisjoint(item.query.lexeme for item in design.calibration_items)
    cells = {(form.key.lexeme, form.cell) for form in design.training_forms}
    assert cells.isdisjoint((item.query.lexeme, item.cell) for item in design.dev_items)


def test_random_sampling_reorders_training_forms_and_preserves_dev_set():
    zipfian, random = (
        build_study_design(build_wugish_dataset(TEXTS[:9]), StudyOptions(sampling=strategy))
        for strategy in ("zipfian", "random")
    )
    assert zipfian.dev_items == random.dev_items
    assert zipfian.training_forms != random.training_forms
    assert set(zipfian.training_forms) == set(random.training_forms)


def test_insufficient_training_forms_raise_user_error():
    with pytest.raises(UserError, match="Add more glossed texts"):
        build_study_design(build_wugish_dataset(generate_wugish_texts(scale=0.003)), StudyOptions())
