"""Sampling of the paradigm cells to rank, since a project has too many to predict them all."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from math import sqrt
from zlib import crc32

import numpy as np

from app.coverage.attestation import ParadigmCell, ParadigmKey
from app.grammar.scheme.cells import Cell

SAMPLE_SIZE = 3000
MIN_CLASS_SAMPLE_SIZE = 500
"""The minimum quota of a class. It is also the longest list, so that one class can fill a list."""


def sample_paradigm_cells(
    cells: Mapping[ParadigmKey, Sequence[Cell]],
    token_counts: Mapping[ParadigmKey, int],
    is_eligible: Callable[[ParadigmCell], bool],
) -> list[ParadigmCell]:
    """Sample about `SAMPLE_SIZE` of the `cells` that satisfy `is_eligible`, stratified by class.

    A paradigm's quota is proportional to the square root of its token count, because speakers
    know frequent verbs best and texts need them most. Each paradigm has a fixed shuffled order,
    so recording an answer changes little of the sample.
    """
    weights = {key: sqrt(token_counts[key] + 1) for key in cells}
    total_weight = sum(weights.values())
    sample: list[ParadigmCell] = []
    for class_name in dict.fromkeys(key.verb_class for key in cells):
        keys = [key for key in cells if key.verb_class == class_name]
        remaining_weight = sum(weights[key] for key in keys)
        class_quota = max(
            MIN_CLASS_SAMPLE_SIZE, round(SAMPLE_SIZE * remaining_weight / total_weight)
        )
        # Paradigms that cannot fill their quota come first, so that the others receive the rest.
        for key in sorted(keys, key=lambda key: len(cells[key]) / weights[key]):
            order = np.random.default_rng(_compute_seed(key)).permutation(len(cells[key]))
            shuffled_cells = ((key, cells[key][index]) for index in map(int, order))
            paradigm_quota = round(class_quota * weights[key] / remaining_weight)
            selected_cells = list(islice(filter(is_eligible, shuffled_cells), paradigm_quota))
            sample += selected_cells
            class_quota -= len(selected_cells)
            remaining_weight -= weights[key]
    return sample


def _compute_seed(key: ParadigmKey) -> int:
    # Any change to this string changes every project's sample, and thus its ranked list.
    seed_text = f"ParadigmKey(lexeme={key.lexeme!r}, verb_class={key.verb_class!r})"
    return crc32(seed_text.encode())
