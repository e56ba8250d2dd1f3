"""A corpus as arrays of word IDs, so that a million words are counted in milliseconds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.corpus.models import Text, Word

IntArray = NDArray[np.int32]


@dataclass(frozen=True, slots=True, eq=False)
class IndexedText:
    key: str
    """A stable identifier, the same across versions of the text's source and across machines."""
    title: str
    word_ids: IntArray
    """The index of each token in `Corpus.vocabulary`."""
    unit_ends: IntArray
    """The exclusive end index of each unit in `word_ids`."""
    duration_ms: int = 0
    """The duration of the recording that the units span, or 0 if they have no timestamps."""
    is_elicited: bool = False

    @property
    def unit_count(self) -> int:
        return len(self.unit_ends)

    def get_unit_slice(self, unit_index: int) -> slice:
        """Return the slice of `word_ids` for the unit at the zero-based `unit_index`."""
        return slice(
            int(self.unit_ends[unit_index - 1]) if unit_index else 0,
            int(self.unit_ends[unit_index]),
        )


@dataclass(frozen=True, eq=False)
class Corpus:
    """An ordered sequence of texts that share one vocabulary of distinct words."""

    vocabulary: Sequence[Word]
    texts: Sequence[IndexedText]

    @cached_property
    def word_frequencies(self) -> dict[Word, int]:
        """The token count of each word that occurs at least once."""
        counts_by_id = np.bincount(concatenate_arrays(text.word_ids for text in self.texts))
        frequencies: Counter[Word] = Counter()
        # Letter replacements can make two vocabulary entries equal, so counts are summed.
        for word_id in np.flatnonzero(counts_by_id).tolist():
            frequencies[self.vocabulary[word_id]] += int(counts_by_id[word_id])
        return frequencies

    @cached_property
    def unit_count(self) -> int:
        return sum(text.unit_count for text in self.texts)

    @cached_property
    def word_count(self) -> int:
        return sum(word.tokens * count for word, count in self.word_frequencies.items())


def concatenate_arrays(arrays: Iterable[NDArray[np.integer]]) -> IntArray:
    """Concatenate `arrays`, which may be empty, into one int32 array."""
    return np.concatenate([np.empty(0, np.int32), *arrays]).astype(np.int32, copy=False)


def index_text(key: str, text: Text, ids_by_word: dict[Word, int]) -> IndexedText:
    """Convert the words of `text` to IDs, adding each new word to `ids_by_word`."""
    word_ids = [
        ids_by_word.setdefault(word, len(ids_by_word)) for unit in text.units for word in unit.words
    ]
    timestamps_ms = [
        ms for unit in text.units for ms in (unit.start_ms, unit.end_ms) if ms is not None
    ]
    return IndexedText(
        key,
        text.title,
        np.array(word_ids, np.int32),
        np.cumsum([len(unit.words) for unit in text.units], dtype=np.int32),
        max(timestamps_ms, default=0) - min(timestamps_ms, default=0),
    )


def index_texts(texts: Iterable[Text]) -> Corpus:
    """Build a corpus from texts outside any project. A text's key is its index in `texts`."""
    ids_by_word: dict[Word, int] = {}
    indexed_texts = [index_text(str(index), text, ids_by_word) for index, text in enumerate(texts)]
    return Corpus(list(ids_by_word), indexed_texts)
