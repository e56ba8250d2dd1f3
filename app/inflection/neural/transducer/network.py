"""The LSTM encoder-decoder that predicts each action of an edit script.

An action inserts a character, ends the form, or copies or skips the stem up to a position. Action
indices list the symbols first, then each position to copy to, then each position to skip to.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from app.inflection.config import (
    ATTENTION_SCALE,
    CHARACTER_EMBEDDING_SIZE,
    DECODER_HIDDEN_SIZE,
    DECODER_OUTPUT_SCALE,
    ENCODER_HIDDEN_SIZE,
    INPUT_DROPOUT,
    INVERSE_TEMPERATURE,
    STATE_DROPOUT,
    TAG_EMBEDDING_SIZE,
)
from app.inflection.neural.vocabulary import END_INDEX, build_sequence_mask, shift_right

COPY_INDEX, SKIP_INDEX = 2, 3
"""The indices of `COPY` and `SKIP` in the symbol vocabulary."""
MASKED_LOGIT = -1e4

type LstmState = tuple[Tensor, Tensor]
"""The hidden state and the cell state."""


class DecoderState(NamedTuple):
    lstm_state: LstmState
    attention_coverage: Tensor
    """The sum of each tag's gate over the decoded steps."""

    def select_rows(self, indices: Tensor) -> DecoderState:
        return DecoderState(
            (self.lstm_state[0][indices], self.lstm_state[1][indices]),
            self.attention_coverage[indices],
        )


class ScriptBatch(NamedTuple):
    """Padded index tensors, with one row per script."""

    stems: Tensor
    tags: Tensor
    edits: Tensor
    positions: Tensor
    """The number of stem characters consumed after each edit."""


class EncoderOutput(NamedTuple):
    """The encoding of each stem, at every position before, between and after its characters."""

    contexts: Tensor
    pointer_keys: Tensor
    """Attention keys for selecting the position at which a copy or skip ends."""
    lengths: Tensor

    def select_rows(self, indices: Tensor) -> EncoderOutput:
        return EncoderOutput(*(tensor[indices] for tensor in self))


class CachedMaskDropout(nn.Module):
    """Dropout that slices its masks from a buffer drawn from `rng`.

    It is faster than drawing each mask, and does not use torch's global generator.
    """

    def __init__(self, rate: float, rng: np.random.Generator) -> None:
        super().__init__()
        self._rate = rate
        self._rng = rng
        self._mask_buffer = torch.empty(0)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        size = values.numel()
        if len(self._mask_buffer) < 2 * size:
            keep_mask = self._rng.random(4 * size, np.float32) >= self._rate
            self._mask_buffer = torch.from_numpy(keep_mask) / (1 - self._rate)
        start = self._rng.integers(len(self._mask_buffer) - size + 1)
        return values * self._mask_buffer[start : start + size].view(values.shape)


class TransducerNetwork(nn.Module):
    def __init__(self, symbol_count: int, tag_count: int, rng: np.random.Generator) -> None:
        super().__init__()
        self.symbol_count = symbol_count
        # Each layer draws from torch's generator, so reordering them changes seeded results.
        self.character_embedding = nn.Embedding(symbol_count, CHARACTER_EMBEDDING_SIZE)
        self.edit_embedding = nn.Embedding(symbol_count, CHARACTER_EMBEDDING_SIZE)
        self.tag_embedding = nn.Embedding(tag_count, TAG_EMBEDDING_SIZE)
        self.tag_key_embedding = nn.Embedding(tag_count, TAG_EMBEDDING_SIZE)
        for embedding in (
            self.character_embedding,
            self.edit_embedding,
            self.tag_embedding,
            self.tag_key_embedding,
        ):
            nn.init.uniform_(embedding.weight, -1, 1)
        self.coverage_embedding = nn.Embedding(tag_count, TAG_EMBEDDING_SIZE)
        nn.init.uniform_(self.coverage_embedding.weight, -0.5, 0.5)
        self.forward_encoder = nn.LSTM(
            CHARACTER_EMBEDDING_SIZE, ENCODER_HIDDEN_SIZE, batch_first=True
        )
        self.backward_encoder = nn.LSTM(
            CHARACTER_EMBEDDING_SIZE, ENCODER_HIDDEN_SIZE, batch_first=True
        )
        self.pointer_key_projection = nn.Linear(2 * ENCODER_HIDDEN_SIZE, 2 * ENCODER_HIDDEN_SIZE)
        self.decoder = nn.LSTM(
            2 * ENCODER_HIDDEN_SIZE + 2 * CHARACTER_EMBEDDING_SIZE + TAG_EMBEDDING_SIZE,
            DECODER_HIDDEN_SIZE,
            batch_first=True,
        )
        self.layer_norm = nn.LayerNorm(DECODER_HIDDEN_SIZE)
        self.tag_query_projection = nn.Linear(DECODER_HIDDEN_SIZE, TAG_EMBEDDING_SIZE)
        self.hidden_projection = nn.Linear(
            DECODER_HIDDEN_SIZE + 2 * TAG_EMBEDDING_SIZE + 2 * ENCODER_HIDDEN_SIZE,
            DECODER_HIDDEN_SIZE,
        )
        self.symbol_projection = nn.Linear(DECODER_HIDDEN_SIZE, symbol_count)
        self.pointer_query_projection = nn.Linear(DECODER_HIDDEN_SIZE, 2 * 2 * ENCODER_HIDDEN_SIZE)
        self.dropout = CachedMaskDropout(INPUT_DROPOUT, rng)
        self.state_dropout = CachedMaskDropout(STATE_DROPOUT, rng)

    def encode_stems(self, stems: Tensor) -> EncoderOutput:
        lengths = (stems != END_INDEX).sum(1, keepdim=True)
        # Reverse each row within its own length, so that the backward encoder reads padding last.
        reversed_indices = (lengths - torch.arange(stems.shape[1])) % stems.shape[1]
        embeddings = self.dropout(self.character_embedding(stems))
        forward_states, _ = self._run_lstm(
            self.forward_encoder, nn.functional.pad(embeddings, (0, 0, 1, -1))
        )
        backward_states, _ = self._run_lstm(
            self.backward_encoder, _gather_positions(embeddings, reversed_indices)
        )
        contexts = self.dropout(
            torch.cat([forward_states, _gather_positions(backward_states, reversed_indices)], 2)
        )
        return EncoderOutput(contexts, self.pointer_key_projection(contexts).relu(), lengths)

    def decode_steps(
        self,
        encoding: EncoderOutput,
        tags: Tensor,
        positions: Tensor,
        last_edits: Tensor,
        last_characters: Tensor,
        decoder_state: DecoderState | None = None,
    ) -> tuple[Tensor, DecoderState]:
        """Return the action log probabilities at each step, and the state after the last step.

        `positions`, `last_edits` and `last_characters` have one column per step.
        """
        contexts = _gather_positions(encoding.contexts, positions)
        tag_mask = (tags != END_INDEX)[..., None]
        tag_embeddings = self.tag_embedding(tags) * tag_mask
        cell_embedding = tag_embeddings.sum(1, keepdim=True).expand(-1, positions.shape[1], -1)
        step_embeddings = torch.cat(
            [
                cell_embedding,
                self.edit_embedding(last_edits),
                self.character_embedding(last_characters),
            ],
            2,
        )
        inputs = torch.cat([contexts, self.dropout(step_embeddings)], 2)
        hidden, lstm_state = self._run_lstm(
            self.decoder, inputs, decoder_state.lstm_state if decoder_state else None
        )
        hidden = self.state_dropout(self.layer_norm(hidden) * DECODER_OUTPUT_SCALE)
        # Independent gates, instead of a softmax, tie an affix to one tag whatever the others are.
        gates = torch.sigmoid(
            self.tag_query_projection(hidden) @ self.tag_key_embedding(tags).mT * ATTENTION_SCALE
        )
        # `attention_coverage` sums each tag's gate over the decoded steps, so that a tag is
        # expressed exactly once.
        attention_coverage = gates.cumsum(1) + (
            decoder_state.attention_coverage if decoder_state else 0
        )
        coverage_context = torch.exp(gates - attention_coverage) @ (
            self.coverage_embedding(tags) * tag_mask
        )
        projected = self.hidden_projection(
            torch.cat([hidden, gates @ tag_embeddings, coverage_context, contexts], 2)
        ).relu()

        symbol_logits = self.symbol_projection(projected)
        # Each step has two pointer queries: one to copy and one to skip.
        pointer_queries = self.pointer_query_projection(projected).view(
            len(projected), -1, 2 * ENCODER_HIDDEN_SIZE
        )
        pointer_logits = pointer_queries @ encoding.pointer_keys.mT * ATTENTION_SCALE
        pointer_logits = (
            pointer_logits.view(*positions.shape, 2, -1)
            + symbol_logits[..., COPY_INDEX : SKIP_INDEX + 1, None]
        )
        logits = torch.cat([symbol_logits, pointer_logits.flatten(2)], 2)
        if not self.training:
            logits = logits * INVERSE_TEMPERATURE
        invalid_mask = self._mask_invalid_actions(encoding, positions, last_edits)
        log_probabilities = logits.masked_fill(invalid_mask, MASKED_LOGIT).log_softmax(2)
        return log_probabilities, DecoderState(lstm_state, attention_coverage[:, -1:])

    def run_teacher_forcing(
        self, encoding: EncoderOutput, batch: ScriptBatch
    ) -> tuple[Tensor, Tensor]:
        """Return the log probabilities of each step's target action (0 at padding) and of all."""
        stems, tags, edits, positions = batch
        characters = get_last_characters(stems, edits, positions)
        characters = torch.where(edits == SKIP_INDEX, shift_right(characters), characters)
        log_probabilities, _ = self.decode_steps(
            encoding, tags, shift_right(positions), shift_right(edits), shift_right(characters)
        )
        is_pointer_action = (edits == COPY_INDEX) | (edits == SKIP_INDEX)
        target_actions = torch.where(
            is_pointer_action,
            self.symbol_count + (edits - COPY_INDEX) * stems.shape[1] + positions,
            edits,
        )
        target_log_probabilities = log_probabilities.gather(2, target_actions[..., None])[..., 0]
        return target_log_probabilities * build_sequence_mask(edits), log_probabilities

    def unpack_actions(self, actions: Tensor, position_count: int) -> tuple[Tensor, Tensor]:
        """Return each action's edit symbol and its target position, which is 0 for a symbol."""
        pointer_actions = (actions - self.symbol_count).clamp(min=0)
        edits = torch.where(
            actions < self.symbol_count, actions, COPY_INDEX + pointer_actions // position_count
        )
        return edits, pointer_actions % position_count

    def _run_lstm(
        self, lstm: nn.LSTM, inputs: Tensor, state: LstmState | None = None
    ) -> tuple[Tensor, LstmState]:
        """Run `lstm` over `inputs`: fused in training, and one step at a time otherwise.

        Torch's fused LSTM caches a workspace per input shape. Training has few shapes, but
        inference has hundreds of large ones, which take gigabytes. Stepping is barely slower.
        """
        if self.training:
            outputs, (hidden, cell) = lstm(inputs)
            return outputs, (hidden[0], cell[0])
        zeros = inputs.new_zeros(len(inputs), lstm.hidden_size)
        state, hidden_states = state or (zeros, zeros), []
        for step_input in inputs.unbind(1):
            state = torch.lstm_cell(step_input, state, *lstm.parameters())
            hidden_states.append(state[0])
        return torch.stack(hidden_states, 1), state

    def _mask_invalid_actions(
        self, encoding: EncoderOutput, positions: Tensor, last_edits: Tensor
    ) -> Tensor:
        """Return a mask that is True for each invalid action.

        Positions only increase, and a script ends only after consuming the whole stem. A copy
        cannot follow a copy, and a skip can only start the script or follow a copy.
        """
        symbol_mask = torch.zeros(*positions.shape, self.symbol_count, dtype=torch.bool)
        symbol_mask[..., END_INDEX] = positions != encoding.lengths
        symbol_mask[..., COPY_INDEX : SKIP_INDEX + 1] = True
        target_positions = torch.arange(encoding.contexts.shape[1])
        out_of_range = (target_positions <= positions[..., None]) | (
            target_positions > encoding.lengths[..., None]
        )
        previous_edits = last_edits[..., None]
        copy_mask = out_of_range | (previous_edits == COPY_INDEX)
        skip_mask = out_of_range | ((previous_edits != END_INDEX) & (previous_edits != COPY_INDEX))
        return torch.cat([symbol_mask, copy_mask, skip_mask], 2)


def get_last_characters(stems: Tensor, edits: Tensor, positions: Tensor) -> Tensor:
    """Return the last character that each copy outputs, and the edit itself for other edits."""
    return torch.where(edits == COPY_INDEX, stems.gather(1, (positions - 1).clamp(min=0)), edits)


def _gather_positions(vectors: Tensor, positions: Tensor) -> Tensor:
    return vectors.gather(1, positions[..., None].expand(-1, -1, vectors.shape[2]))
