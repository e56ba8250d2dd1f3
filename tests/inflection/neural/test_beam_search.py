import math

import pytest
import torch

from app.inflection.neural.beam_search import run_beam_search


def test_best_hypothesis_is_found_when_first_step_ranks_second():
    # Row: the previous output. Columns: the probabilities of END_INDEX, of 1 and of 2.
    probabilities = torch.tensor([[0.0, 0.6, 0.4], [0.3, 0.35, 0.35], [1.0, 0.0, 0.0]])

    def decode_step(query_indices, parent_indices, prefixes):
        return probabilities[prefixes[:, -1] if prefixes.shape[1] else query_indices * 0].log()

    best = max(
        run_beam_search(decode_step, 1, max_steps=9),
        key=lambda hypothesis: hypothesis.log_probability,
    )
    assert best.output_indices == [2]
    assert math.exp(best.log_probability) == pytest.approx(0.4)


def test_unfinished_hypothesis_is_dropped_at_max_steps():
    def decode_step(query_indices, *_):
        return torch.tensor([[0.0, 1.0]]).log()[query_indices]

    assert run_beam_search(decode_step, 1, max_steps=5) == []
