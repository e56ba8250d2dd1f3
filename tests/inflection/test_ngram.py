from math import exp

import pytest

from app.inflection.config import NgramConfig
from app.inflection.ngram import CharacterNgramModel

BIGRAM_CONFIG = NgramConfig(context_length=1, smoothing=1, base_probability=0.1)


def test_probability_interpolates_bigram_unigram_and_base():
    model = CharacterNgramModel(["a", "a"], BIGRAM_CONFIG)
    # "a" and the boundary each occur twice, and always follow each other.
    unigram_probability = (2 + 2 * 0.1) / (4 + 2)
    bigram_probability = (2 + 1 * unigram_probability) / (2 + 1)
    assert exp(model.compute_log_probability("a")) == pytest.approx(bigram_probability**2)


def test_backoff_model_replaces_unigram_counts():
    uniform_model = CharacterNgramModel([], BIGRAM_CONFIG)
    model = CharacterNgramModel(["a", "a"], BIGRAM_CONFIG, uniform_model)
    bigram_probability = (2 + 1 * 0.1) / (2 + 1)
    assert exp(model.compute_log_probability("a")) == pytest.approx(bigram_probability**2)
