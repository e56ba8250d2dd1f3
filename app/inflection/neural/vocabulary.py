"""Encoding of symbol sequences as padded index tensors."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

END_INDEX, UNKNOWN_INDEX = 0, 1
"""Indices that every `Vocabulary` reserves. `END_INDEX` is also the padding."""


class Vocabulary:
    """Assigns an index to each character or tag, in order of first occurrence.

    >>> Vocabulary("kin").encode_batch(["ink", "ki?", ""]).tolist()
    [[3, 4, 2, 0], [2, 3, 1, 0], [0, 0, 0, 0]]
    """

    def __init__(self, symbols: Iterable[str]) -> None:
        self.symbols = ["", "", *dict.fromkeys(symbols)]
        self.indices = {
            symbol: index for index, symbol in enumerate(self.symbols) if index > UNKNOWN_INDEX
        }

    def __len__(self) -> int:
        return len(self.symbols)

    def encode_batch(self, sequences: Iterable[Iterable[str]]) -> Tensor:
        return pad_sequences(
            [
                [self.indices.get(symbol, UNKNOWN_INDEX) for symbol in sequence]
                for sequence in sequences
            ]
        )


def pad_sequences(sequences: Sequence[Sequence[int]]) -> Tensor:
    """Stack `sequences` into one tensor, with at least one `END_INDEX` after each."""
    lengths = np.array([len(sequence) for sequence in sequences])
    batch = np.full((len(sequences), lengths.max() + 1), END_INDEX, np.int64)
    batch[np.arange(batch.shape[1]) < lengths[:, None]] = list(chain.from_iterable(sequences))
    return torch.from_numpy(batch)


def trim_padding(batch: Tensor) -> Tensor:
    """Drop the padding columns after the first `END_INDEX` of the longest row."""
    return batch[:, : int((batch != END_INDEX).sum(1).max()) + 1]


def shift_right(batch: Tensor) -> Tensor:
    """Shift each row right by one column, filling the first column with 0."""
    return nn.functional.pad(batch, (1, -1))


def build_sequence_mask(batch: Tensor) -> Tensor:
    """Return a mask that is True for each row's symbols and its first `END_INDEX`."""
    return nn.functional.pad(batch != END_INDEX, (1, -1), value=True)
