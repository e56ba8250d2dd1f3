"""The verb tokens of a corpus, in corpus order."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.corpus.index import Corpus, IntArray, concatenate_arrays
from app.corpus.models import Word
from app.grammar.analysis.models import Placement, PlacementStatus


@dataclass(frozen=True, eq=False)
class TokenTable:
    """A columnar table with one row per verb token."""

    corpus: Corpus
    placements: Mapping[int, Placement]
    """Keyed by word ID, which is the word's index in the vocabulary."""
    word_ids: IntArray
    text_indices: IntArray
    """The index of the text in the corpus."""
    unit_indices: IntArray
    """The index of the unit in its text."""
    word_positions: IntArray
    """The index of the word in its unit."""

    def __len__(self) -> int:
        return len(self.word_ids)

    def select_rows(self, rows: NDArray[np.intp]) -> TokenTable:
        columns = (self.word_ids, self.text_indices, self.unit_indices, self.word_positions)
        return TokenTable(self.corpus, self.placements, *(column[rows] for column in columns))

    @cached_property
    def cumulative_unit_numbers(self) -> IntArray:
        """The 1-based number of each token's unit, counted from the start of the corpus."""
        unit_offsets = np.cumsum([0, *(text.unit_count for text in self.corpus.texts)])
        return np.asarray(unit_offsets[self.text_indices] + self.unit_indices + 1, np.int32)

    @cached_property
    def counts_by_word_id(self) -> dict[int, int]:
        """The token count of each word, in order of first occurrence."""
        return Counter(self.word_ids.tolist())

    @cached_property
    def first_unit_by_word_id(self) -> dict[int, int]:
        """The cumulative unit number of each word's first token, in ascending order."""
        first_rows = np.sort(np.unique(self.word_ids, return_index=True)[1])
        word_ids, unit_numbers = self.word_ids[first_rows], self.cumulative_unit_numbers[first_rows]
        return dict(zip(word_ids.tolist(), unit_numbers.tolist(), strict=True))

    @cached_property
    def status_counts(self) -> Counter[PlacementStatus]:
        counter: Counter[PlacementStatus] = Counter()
        for word_id, count in self.counts_by_word_id.items():
            counter[self.placements[word_id].status] += count
        return counter


def find_verb_tokens(corpus: Corpus, placements: Mapping[Word, Placement]) -> TokenTable:
    """Return the table of all tokens in `corpus` whose word is in `placements`."""
    placements_by_word_id = {
        word_id: placement
        for word_id, word in enumerate(corpus.vocabulary)
        if (placement := placements.get(word))
    }
    is_verb = np.zeros(len(corpus.vocabulary), bool)
    is_verb[list(placements_by_word_id)] = True
    word_ids, text_indices, unit_indices, positions = [], [], [], []
    for text_index, text in enumerate(corpus.texts):
        verb_offsets = np.flatnonzero(is_verb[text.word_ids])
        verb_units = np.searchsorted(text.unit_ends, verb_offsets, side="right")
        word_ids.append(text.word_ids[verb_offsets])
        text_indices.append(np.full(len(verb_offsets), text_index))
        unit_indices.append(verb_units)
        positions.append(verb_offsets - np.pad(text.unit_ends, (1, 0))[verb_units])
    return TokenTable(
        corpus,
        placements_by_word_id,
        *map(concatenate_arrays, (word_ids, text_indices, unit_indices, positions)),
    )
