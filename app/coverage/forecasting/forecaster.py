"""Fitting of a coverage projection to the natural-speech tokens of a class or a verb."""

from collections import Counter
from collections.abc import Set
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.coverage.forecasting.cell_rates import CellRateModel
from app.coverage.forecasting.extrapolation import (
    CoverageProjection,
    ParadigmSample,
    fit_projection,
)
from app.coverage.tokens import TokenTable
from app.grammar.analysis.models import PlacementStatus
from app.grammar.scheme.cells import Cell, CellSpace


class CoverageForecaster:
    """Projects the coverage of one class. If `is_drafted`, the class may also gain cells."""

    def __init__(self, speech_tokens: TokenTable, space: CellSpace, is_drafted: bool) -> None:
        cell_indices = {cell: index for index, cell in enumerate(space.cells + space.doubtful)}
        self._speech_tokens, self._space, self._is_drafted = speech_tokens, space, is_drafted
        self._placements = {
            word_id: placement
            for word_id, placement in speech_tokens.placements.items()
            if placement.status is PlacementStatus.PLACED and placement.verb_class == space.name
        }
        cell_index_by_word_id = np.full(len(speech_tokens.corpus.vocabulary), -1)
        cell_index_by_word_id[list(self._placements)] = [
            cell_indices[placement.cell] for placement in self._placements.values()
        ]
        self._cell_indices = cell_index_by_word_id[speech_tokens.word_ids]
        self._counted_mask = (self._cell_indices >= 0) & (self._cell_indices < len(space.cells))

    @cached_property
    def _rate_model(self) -> CellRateModel:
        token_counts = np.bincount(
            self._cell_indices[self._counted_mask], minlength=len(self._space.cells)
        )
        return CellRateModel(self._space, token_counts)

    @cached_property
    def lexemes_by_frequency(self) -> list[str]:
        """The lexemes that have tokens in the class, most frequent first."""
        token_counts: Counter[str] = Counter()
        for word_id, placement in self._placements.items():
            token_counts[placement.lexeme] += self._speech_tokens.counts_by_word_id.get(word_id, 0)
        return sorted(+token_counts, key=lambda lexeme: (-token_counts[lexeme], lexeme))

    def project_coverage(
        self, lexeme: str | None = None, excluded_cells: Set[Cell] = frozenset()
    ) -> CoverageProjection:
        """Fit the projection of `lexeme`, or of the pooled cells of all verbs if it is None.

        `excluded_cells` are the cells that are impossible for `lexeme`.
        """
        word_ids = [
            word_id
            for word_id, placement in self._placements.items()
            if lexeme in (None, placement.lexeme)
        ]
        lexeme_mask = np.isin(self._speech_tokens.word_ids, word_ids)
        rows = lexeme_mask & self._counted_mask
        cell_indices = self._cell_indices[rows]
        token_counts = np.bincount(cell_indices, minlength=len(self._space.cells))
        unit_counts = np.array([text.unit_count for text in self._speech_tokens.corpus.texts], int)
        unique_cell_counts = self._count_unique_cells(rows)
        doubtful_count = len(np.unique(self._cell_indices[lexeme_mask & ~self._counted_mask]))
        rare_count = int(np.count_nonzero(token_counts[self._rate_model.rare_value_mask]))
        rates = (
            self._rate_model.pooled_rates
            if lexeme is None
            else self._rate_model.estimate_verb_rates(token_counts)
        )
        possible_mask = np.array([cell not in excluded_cells for cell in self._space.cells], bool)
        attested_count = int(np.count_nonzero(token_counts[possible_mask]))
        sample = ParadigmSample(len(cell_indices), attested_count, unique_cell_counts, unit_counts)
        provisional_cell_count = doubtful_count + rare_count if self._is_drafted else None
        return fit_projection(sample, rates[possible_mask], provisional_cell_count)

    def _count_unique_cells(self, rows: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Count, for each text, the cells that the tokens in `rows` attest in no other text."""
        cell_indices, text_indices = (
            self._cell_indices[rows],
            self._speech_tokens.text_indices[rows],
        )
        # A cell is unique to a text if all its tokens are in the same text as its last token.
        last_text_indices = np.zeros(len(self._space.cells), int)
        last_text_indices[cell_indices] = text_indices
        is_unique = np.zeros(len(self._space.cells), bool)
        is_unique[cell_indices] = True
        is_unique[cell_indices[text_indices != last_text_indices[cell_indices]]] = False
        text_count = len(self._speech_tokens.corpus.texts)
        return np.bincount(last_text_indices[is_unique], minlength=text_count)
