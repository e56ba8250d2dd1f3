"""An index of verb tokens, from which the example sentences for prompts are chosen."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from app.coverage.attestation import ParadigmKey
from app.coverage.tokens import TokenTable
from app.grammar.analysis.models import PlacementStatus
from app.grammar.scheme.cells import Cell, ParadigmAxis, parse_cell

PREFERRED_SENTENCE_LENGTH = 4
"""In words: long enough to give the verb context, and short enough to read aloud quickly."""


class SentenceIndex(NamedTuple):
    """The `TokenTable` rows of placed tokens, nearest to `PREFERRED_SENTENCE_LENGTH` first."""

    rows_by_paradigm: dict[ParadigmKey, list[int]]
    rows_by_cell: dict[str, dict[Cell, list[int]]]
    """Keyed by class name, then by cell."""


def build_sentence_index(tokens: TokenTable) -> SentenceIndex:
    unit_lengths = [np.diff(text.unit_ends, prepend=0) for text in tokens.corpus.texts]
    sentence_lengths = np.concatenate([[], *unit_lengths])[tokens.cumulative_unit_numbers - 1]
    length_deviations = abs(sentence_lengths - PREFERRED_SENTENCE_LENGTH)
    index = SentenceIndex({}, {})
    for row in np.argsort(length_deviations, kind="stable").tolist():
        placement = tokens.placements[int(tokens.word_ids[row])]
        if placement.status is PlacementStatus.PLACED:
            key = ParadigmKey(placement.lexeme, placement.verb_class)
            index.rows_by_paradigm.setdefault(key, []).append(row)
            class_rows = index.rows_by_cell.setdefault(placement.verb_class, {})
            class_rows.setdefault(placement.cell, []).append(row)
    return index


def find_nearest_cell(
    target_cell: Cell, cells: Iterable[Cell], axes: Sequence[ParadigmAxis]
) -> Cell:
    """Return the member of `cells`, which must not be empty, that best matches `target_cell`.

    Dimensions are compared lexicographically, starting with the hardest to infer: non-arguments
    precede arguments, and larger dimensions (tense) precede smaller ones (polarity).

    >>> axes = [ParadigmAxis("actor", ("1", "2"), is_argument=True), ParadigmAxis("tam", ("PST",))]
    >>> find_nearest_cell("actor=1;tam=PST", ["actor=1;tam=FUT", "actor=2;tam=PST"], axes)
    'actor=2;tam=PST'
    """
    target_values = parse_cell(target_cell)
    sorted_axes = sorted(axes, key=lambda axis: (axis.is_argument, -len(axis.values)))

    def compute_similarity(cell: Cell) -> list[bool]:
        values = parse_cell(cell)
        return [values.get(axis.name) == target_values.get(axis.name) for axis in sorted_axes]

    return max(cells, key=compute_similarity)
