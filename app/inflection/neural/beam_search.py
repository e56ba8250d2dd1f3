"""Batched beam search. Finished and pruned hypotheses are removed from the batch."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from app.inflection.config import BEAM_PRUNING_MARGIN, BEAM_WIDTH
from app.inflection.neural.vocabulary import END_INDEX

type DecodeStep = Callable[[Tensor, Tensor, Tensor], Tensor]
"""Takes each live hypothesis's query index, its parent's row in the previous call, and its output
prefix. Returns the log probabilities of each hypothesis's next output."""

_INITIAL_BEST_SCORE = -1e3
"""Finite, so that outputs with a masked logit are pruned even if a query has no other."""


class BeamHypothesis(NamedTuple):
    query_index: int
    output_indices: list[int]
    log_probability: float


def run_beam_search(
    decode_step: DecodeStep, query_count: int, max_steps: int
) -> list[BeamHypothesis]:
    """Return the hypotheses that emit `END_INDEX` within `max_steps`. A query may have none."""
    query_indices = parent_indices = torch.arange(query_count)
    prefixes = torch.zeros(query_count, 0, dtype=torch.long)
    scores = torch.zeros(query_count)
    best_finished_scores = torch.full((query_count,), _INITIAL_BEST_SCORE)
    hypotheses: list[BeamHypothesis] = []
    while len(query_indices) and prefixes.shape[1] < max_steps:
        candidate_scores = scores[:, None] + decode_step(query_indices, parent_indices, prefixes)
        scores, outputs = candidate_scores.topk(min(BEAM_WIDTH, candidate_scores.shape[1]))
        parent_indices = torch.arange(len(query_indices)).repeat_interleave(outputs.shape[1])
        scores, outputs = scores.flatten(), outputs.flatten()
        selected = _prune_beams(query_indices[parent_indices], scores, best_finished_scores)
        parent_indices = parent_indices[selected]
        scores, outputs = scores[selected], outputs[selected]
        query_indices, prefixes = query_indices[parent_indices], prefixes[parent_indices]
        is_finished = outputs == END_INDEX

        best_finished_scores.scatter_reduce_(
            0, query_indices[is_finished], scores[is_finished], "amax"
        )
        hypotheses += map(
            BeamHypothesis,
            query_indices[is_finished].tolist(),
            prefixes[is_finished].tolist(),
            scores[is_finished].tolist(),
            strict=True,
        )
        prefixes = torch.cat([prefixes, outputs[:, None]], 1)
        is_live = ~is_finished
        query_indices, parent_indices = query_indices[is_live], parent_indices[is_live]
        scores, prefixes = scores[is_live], prefixes[is_live]
    return hypotheses


def _prune_beams(query_indices: Tensor, scores: Tensor, best_finished_scores: Tensor) -> Tensor:
    """Return the indices of each query's best `BEAM_WIDTH` hypotheses, sorted by query."""
    best_scores = best_finished_scores.scatter_reduce(0, query_indices, scores, "amax")
    order = torch.nonzero(scores > best_scores[query_indices] - BEAM_PRUNING_MARGIN)[:, 0]
    order = order[scores[order].argsort(descending=True, stable=True)]
    order = order[query_indices[order].argsort(stable=True)]
    rank = torch.arange(len(order)) - torch.searchsorted(query_indices[order], query_indices[order])
    return order[rank < BEAM_WIDTH]
