import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

from app.inflection.config import TransformerConfig
from app.inflection.neural.transformer import TransformerModel, TransformerNetwork
from app.inflection.registry import load_model, train_model
from app.progress import ignore_progress
from tests.support.inflection_examples import STEMS, build_toy_examples, predict_best_forms

TINY_CONFIG = TransformerConfig(
    layer_count=1,
    embedding_size=16,
    feedforward_size=16,
    batch_size=8,
    warmup_steps=4,
    step_count=12,
    checkpoint_count=4,
    thread_count=1,
)
EXAMPLES = [
    example._replace(texts=frozenset(STEMS))
    for example in build_toy_examples(STEMS + [stem[::-1] for stem in STEMS])
]
QUERIES = [example.query for example in EXAMPLES[:6]]


@pytest.fixture(scope="module")
def model():
    return train_model(build_toy_examples()[1:], model_name="small-transformer")


def test_held_out_form_is_predicted(model):
    assert predict_best_forms(model, build_toy_examples()[:6]) == [
        example.form for example in build_toy_examples()[:6]
    ]


def test_loaded_model_score_matches_predicted_probability(model, tmp_path):
    model.save_to_file(tmp_path / "model")
    [[prediction]] = model.predict(QUERIES[:1], 1)
    [score] = load_model(tmp_path / "model").score_forms(QUERIES[:1], [prediction.form])
    assert math.exp(score) == pytest.approx(prediction.probability, abs=1e-4)


def test_default_network_has_published_parameter_count():
    weights = TransformerNetwork(TransformerConfig(), character_count=30, tag_count=20).parameters()
    assert round(sum(weight.numel() for weight in weights) / 1e6, 1) == 7.4


def train_and_score(checkpoint_path, progress=ignore_progress, seed=0):
    model = TransformerModel(TINY_CONFIG, EXAMPLES, seed)
    model.fit(progress, checkpoint_path)
    return model.score_examples(EXAMPLES[:6])


def write_interrupted_checkpoint(checkpoint_path):
    """Interrupt a run at step 8, two steps after its last checkpoint."""

    def interrupt_training(fraction):
        if fraction > 0.6:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train_and_score(checkpoint_path, interrupt_training)


@pytest.fixture
def interrupted_checkpoint(tmp_path):
    write_interrupted_checkpoint(tmp_path / "checkpoint")
    return tmp_path / "checkpoint"


def test_resumed_run_matches_uninterrupted_run(interrupted_checkpoint):
    fractions = []
    assert train_and_score(interrupted_checkpoint, fractions.append) == train_and_score(None)
    assert fractions[0] == 7 / 12
    assert not interrupted_checkpoint.exists()


def test_checkpoint_of_another_seed_is_ignored(interrupted_checkpoint):
    assert train_and_score(interrupted_checkpoint, seed=1) == train_and_score(None, seed=1)


def test_corrupt_checkpoint_is_ignored(interrupted_checkpoint):
    interrupted_checkpoint.write_bytes(interrupted_checkpoint.read_bytes()[:100])
    assert train_and_score(interrupted_checkpoint) == train_and_score(None)


def test_checkpoint_resumes_in_process_with_another_hash_seed(tmp_path):
    checkpoint_path = tmp_path / "checkpoint"
    code = """
import pathlib, sys
from tests.inflection.neural.test_transformer import write_interrupted_checkpoint

write_interrupted_checkpoint(pathlib.Path(sys.argv[1]))
"""
    subprocess.run(
        [sys.executable, "-c", code, checkpoint_path],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"PYTHONHASHSEED": "random"},
        check=True,
    )
    fractions = []
    train_and_score(checkpoint_path, fractions.append)
    assert fractions[0] == 7 / 12
