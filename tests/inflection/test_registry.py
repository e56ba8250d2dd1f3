import math
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.errors import UserError
from app.inflection.backend import BasicConfig, InflectionBackend
from app.inflection.features import build_unimorph_example, build_unimorph_query
from app.inflection.interface import InflectionExample, InflectionQuery, Prediction, TrainingEffort
from app.inflection.registry import (
    MODEL_REGISTRY,
    ModelSpec,
    estimate_training_seconds,
    load_model,
    train_model,
)
from tests.support.inflection_examples import (
    build_toy_example,
    build_toy_examples,
    predict_best_forms,
)

HELD_OUT_CELL = ("2", "PST")
TRAINING_EXAMPLES = [
    example for example in build_toy_examples() if example.query.tags[1:] != HELD_OUT_CELL
]
UNSEEN_EXAMPLES = build_toy_examples(["dur", "nek"])
QUERIES = [example.query for example in UNSEEN_EXAMPLES]


class StopError(Exception):
    pass


@pytest.fixture(scope="module")
def model():
    return train_model(TRAINING_EXAMPLES, effort=TrainingEffort.FULL)


def test_unseen_verbs_are_inflected_in_unseen_cell(model):
    assert predict_best_forms(model, UNSEEN_EXAMPLES) == [
        example.form for example in UNSEEN_EXAMPLES
    ]


def test_unseen_characters_are_copied(model):
    assert predict_best_forms(model, [build_toy_example("žø̃ŋ", "1", "PST")]) == ["tažø̃ŋra"]


def test_correct_form_scores_above_incorrect_forms(model):
    query = build_toy_example("dur", "1", "PST").query
    correct_score, *incorrect_scores = model.score_forms(
        [query] * 4, ["tadurra", "midurra", "tadur", "ʔ"]
    )
    assert max(incorrect_scores) < correct_score < 0


def test_overlong_lemma_is_returned_with_zero_probability(model):
    overlong_lemma = "ka" * 5000
    assert model.predict([InflectionQuery("x", overlong_lemma, ("1",))]) == [
        [Prediction(overlong_lemma, 0.0)]
    ]
    assert model.predict([]) == model.score_forms([], []) == []


def test_loaded_model_predicts_like_saved_model(model, tmp_path):
    model.save_to_file(tmp_path / "model")
    assert load_model(tmp_path / "model").predict(QUERIES) == model.predict(QUERIES)


def test_corrupt_file_raises_user_error(tmp_path):
    (tmp_path / "model").write_bytes(b"half a model")
    with pytest.raises(UserError, match="Train the model again"):
        load_model(tmp_path / "model")


def test_seeded_training_is_reproducible_beside_another_thread(model):
    with ThreadPoolExecutor() as pool:
        concurrent_run = pool.submit(train_model, TRAINING_EXAMPLES, seed=1)
        retrained = train_model(TRAINING_EXAMPLES, effort=TrainingEffort.FULL)
    assert (
        retrained.predict(QUERIES)
        == model.predict(QUERIES)
        != concurrent_run.result().predict(QUERIES)
    )


def test_progress_exception_stops_training_and_its_threads():
    def interrupt_training(fraction):
        if fraction > 0.05:
            raise StopError

    initial_threads = set(threading.enumerate())
    with pytest.raises(StopError):
        train_model(TRAINING_EXAMPLES, effort=TrainingEffort.FULL, progress=interrupt_training)
    assert set(threading.enumerate()) <= initial_threads


def test_verb_with_two_stems_uses_stem_of_tense():
    def reverse_stem(example):
        stem = example.query.lemma[::-1]
        return InflectionExample(
            example.query._replace(lemma=stem), example.form.replace(example.query.lemma, stem)
        )

    examples = [
        reverse_stem(example) if "PST" in example.query.tags else example
        for example in build_toy_examples()
    ]
    held_out = [build_toy_example("kin", "3", tense) for tense in ("PRS", "PST")]
    training = [
        example
        for example in examples
        if not (example.query.lexeme == "kin" and "3" in example.query.tags)
    ]
    assert predict_best_forms(train_model(training), held_out) == ["okin", "onikra"]


@pytest.mark.parametrize("lemma", ["kin", ""])
def test_single_example_trains_model(lemma):
    example = InflectionExample(InflectionQuery("go", lemma, ()), "takin")
    assert predict_best_forms(train_model([example]), [example]) == ["takin"]


def test_non_canonical_diacritic_order_is_preserved():
    form = "kina\u0301\u0323"
    model = train_model([build_unimorph_example("kin", form, "V")])
    assert model.predict([build_unimorph_query("kin", "V")])[0][0].form == form


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"examples": []}, "no verb forms"),
        ({"examples": UNSEEN_EXAMPLES, "model_name": "oracle"}, "transducer"),
    ],
)
def test_invalid_training_arguments_raise_user_error(arguments, message):
    with pytest.raises(UserError, match=message):
        train_model(**arguments)


def test_full_transformer_estimate_exceeds_five_hours():
    assert estimate_training_seconds("transformer", TrainingEffort.FULL, 700) > 5 * 3600


def test_server_side_functions_do_not_import_torch():
    code = """
import sys
from app.inflection import features, registry, similarity
from app.inflection.evaluation import calibration
from app.inflection.interface import TrainingEffort

for name in registry.MODEL_DESCRIPTIONS:
    registry.estimate_training_seconds(name, TrainingEffort.FULL, 700)
print("torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


class SuffixModel(InflectionBackend):
    """A model without torch or weights, which appends the suffix last seen in the cell."""

    def __init__(self, config, examples, seed):
        self._suffixes = {
            query.cell_tags: form.removeprefix(query.lemma) for query, form, _ in examples
        }

    def generate_forms(self, queries):
        return [{self._inflect_lemma(query): 1.0} for query in queries]

    def score_examples(self, examples):
        return [
            0.0 if form == self._inflect_lemma(query) else -math.inf for query, form, _ in examples
        ]

    def _inflect_lemma(self, query):
        return query.lemma + self._suffixes.get(query.cell_tags, "")


@pytest.fixture
def suffix_model_path(monkeypatch, tmp_path):
    """The file of a `SuffixModel` that was registered and trained as "suffix"."""
    spec = ModelSpec(
        "Appends a suffix", lambda effort, _: BasicConfig(effort, 1), lambda: SuffixModel
    )
    monkeypatch.setitem(MODEL_REGISTRY, "suffix", spec)
    model = train_model([build_unimorph_example("kin", "kinra", "V;PST")], model_name="suffix")
    model.save_to_file(tmp_path / "model")
    return tmp_path / "model"


def test_registered_non_neural_model_trains_saves_loads_and_predicts(suffix_model_path):
    model = load_model(suffix_model_path)
    query = build_unimorph_query("pól", "V;PST")
    assert model.predict([query]) == [[Prediction("pólra", 1.0)]]
    correct_score, incorrect_score = model.score_forms([query] * 2, ["pólra", "pól"])
    assert -math.inf < incorrect_score < correct_score == 0
    assert estimate_training_seconds("suffix", TrainingEffort.FULL, 700) == 1


def test_file_of_unregistered_model_raises_user_error(suffix_model_path, monkeypatch):
    monkeypatch.delitem(MODEL_REGISTRY, "suffix")
    with pytest.raises(UserError, match="from another version"):
        load_model(suffix_model_path)


def test_weights_of_another_architecture_raise_user_error(suffix_model_path, monkeypatch):
    monkeypatch.setitem(MODEL_REGISTRY, "suffix", MODEL_REGISTRY["transducer"])
    with pytest.raises(UserError, match="from another version"):
        load_model(suffix_model_path)
