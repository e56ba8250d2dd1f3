"""Training and decoding of one transducer network, which reads stems in one direction."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from app.inflection.config import (
    BATCH_LENGTH_JITTER,
    EDGE_SUBSTITUTION_RATE,
    LABEL_SMOOTHING,
    LEARNING_RATE,
    LEXEME_DROPOUT,
    LOSS_DIVISOR,
    MAX_GRADIENT_NORM,
    SUBSTITUTES_PER_UNKNOWN_SYMBOL,
    SUBSTITUTION_RATE,
    TRAINING_BATCH_SIZE,
    WARMUP_FRACTION,
    WEIGHT_DECAY,
)
from app.inflection.neural import beam_search
from app.inflection.neural.transducer.edit_scripts import COPY, SKIP, reverse_script, split_actions
from app.inflection.neural.transducer.network import (
    MASKED_LOGIT,
    SKIP_INDEX,
    DecoderState,
    EncoderOutput,
    ScriptBatch,
    TransducerNetwork,
    get_last_characters,
)
from app.inflection.neural.vocabulary import (
    END_INDEX,
    UNKNOWN_INDEX,
    Vocabulary,
    build_sequence_mask,
    pad_sequences,
    trim_padding,
)


class TransducerInput(NamedTuple):
    stem: str
    tag_indices: Sequence[int]
    """The first is the lexeme's embedding index, or `END_INDEX` if it has none."""
    script: str = ""


class EnsembleMember(nn.Module):
    def __init__(
        self, vocabulary: Vocabulary, tag_count: int, is_reversed: bool, seed: Sequence[int]
    ) -> None:
        super().__init__()
        self.is_reversed, self._vocabulary = is_reversed, vocabulary
        self._rng = np.random.default_rng(seed)
        self.network = TransducerNetwork(len(vocabulary), tag_count, self._rng)

    def iter_training_steps(
        self, inputs: Sequence[TransducerInput], step_count: int
    ) -> Iterator[None]:
        """Train for `step_count` steps, yielding after each."""
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
        self.train()
        for step, batch in zip(range(step_count), self._iter_batches(inputs), strict=False):
            lr_factor = (
                min((step + 1) / WARMUP_FRACTION, (step_count - step) / (1 - WARMUP_FRACTION))
                / step_count
            )
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * lr_factor
            optimizer.zero_grad()
            torch.autograd.backward(self._compute_loss(batch))
            nn.utils.clip_grad_norm_(self.parameters(), MAX_GRADIENT_NORM, foreach=True)
            optimizer.step()
            yield
        self.eval().zero_grad()

    def build_batch(self, inputs: Sequence[TransducerInput]) -> ScriptBatch:
        """Encode `inputs`. All members of an ensemble with this direction can share the result."""
        scripts = [
            split_actions(reverse_script(item.script) if self.is_reversed else item.script)
            for item in inputs
        ]
        offsets = ((len(action) * (action[0] in (COPY, SKIP)) for action in row) for row in scripts)
        return ScriptBatch(
            self._vocabulary.encode_batch(
                item.stem[::-1] if self.is_reversed else item.stem for item in inputs
            ),
            pad_sequences([item.tag_indices for item in inputs]),
            self._vocabulary.encode_batch([action[0] for action in row] for row in scripts),
            pad_sequences([list(accumulate(row)) for row in offsets]).cummax(1).values,
        )

    @torch.inference_mode()
    def score_scripts(self, batch: ScriptBatch) -> Tensor:
        """Return the log probability of each script in `batch`."""
        encoding = self._encode_unique_stems(batch.stems)
        step_log_probabilities, _ = self.network.run_teacher_forcing(encoding, batch)
        return step_log_probabilities.sum(1)

    @torch.inference_mode()
    def generate_scripts(
        self, inputs: Sequence[TransducerInput], max_form_length: int
    ) -> list[tuple[int, str, float]]:
        """Return the beam search results as (index in `inputs`, script, log probability)."""
        stems, tags, *_ = self.build_batch(inputs)
        encoding, position_count = self._encode_unique_stems(stems), stems.shape[1]
        edits = positions = characters = torch.zeros(len(inputs), 1, dtype=torch.long)
        decoder_state: DecoderState | None = None

        def decode_step(query_indices: Tensor, parent_indices: Tensor, prefixes: Tensor) -> Tensor:
            nonlocal edits, positions, characters, decoder_state
            if decoder_state:
                decoder_state = decoder_state.select_rows(parent_indices)
                edits, target_positions = self.network.unpack_actions(
                    prefixes[:, -1:], position_count
                )
                positions = torch.maximum(positions[parent_indices], target_positions)
                output_characters = get_last_characters(stems[query_indices], edits, positions)
                characters = torch.where(
                    edits == SKIP_INDEX, characters[parent_indices], output_characters
                )
            log_probabilities, decoder_state = self.network.decode_steps(
                encoding.select_rows(query_indices),
                tags[query_indices],
                positions,
                edits,
                characters,
                decoder_state,
            )
            log_probabilities[..., UNKNOWN_INDEX] = MASKED_LOGIT
            return log_probabilities[:, 0]

        return [
            (
                hypothesis.query_index,
                self._decode_script(hypothesis.output_indices, position_count),
                hypothesis.log_probability,
            )
            for hypothesis in beam_search.run_beam_search(
                decode_step, len(inputs), position_count + max_form_length
            )
        ]

    def _compute_loss(self, batch: ScriptBatch) -> Tensor:
        """Return the negative log likelihood, with label smoothing over the valid actions."""
        target_log_probabilities, log_probabilities = self.network.run_teacher_forcing(
            self.network.encode_stems(batch.stems), batch
        )
        valid_mask = log_probabilities > MASKED_LOGIT / 2
        mean_log_probabilities = (log_probabilities * valid_mask).sum(2) / valid_mask.sum(2)
        smoothing = LABEL_SMOOTHING * (mean_log_probabilities * build_sequence_mask(batch.edits))
        return -(target_log_probabilities + smoothing).sum() / (LOSS_DIVISOR * len(batch.edits))

    def _encode_unique_stems(self, stems: Tensor) -> EncoderOutput:
        """Encode `stems`, running the encoder once per distinct row."""
        unique_stems, inverse_indices = np.unique(stems.numpy(), axis=0, return_inverse=True)
        return self.network.encode_stems(torch.from_numpy(unique_stems)).select_rows(
            torch.from_numpy(inverse_indices).flatten()
        )

    def _decode_script(self, actions: list[int], position_count: int) -> str:
        """Convert action indices to a left-to-right edit script."""
        symbols, script, stem_position = self._vocabulary.symbols, "", 0
        for action in actions:
            if action < len(symbols):
                script += symbols[action]
            else:
                is_skip, target_position = divmod(action - len(symbols), position_count)
                script += (SKIP if is_skip else COPY) * (target_position - stem_position)
                stem_position = target_position
        return reverse_script(script) if self.is_reversed else script

    def _iter_batches(self, inputs: Sequence[TransducerInput]) -> Iterator[ScriptBatch]:
        """Yield batches of scripts of similar length indefinitely.

        Each epoch resamples the character substitutions, the lexeme dropout and the batches.
        """
        rng = self._rng
        scripts = self.build_batch(inputs)
        direction = -1 if self.is_reversed else 1
        copy_flags = (
            [edit == COPY for edit in item.script if edit in (COPY, SKIP)] for item in inputs
        )
        copy_mask = pad_sequences([row[::direction] for row in copy_flags]).numpy()
        interior_mask = copy_mask * np.roll(copy_mask, 1, axis=1) * np.roll(copy_mask, -1, axis=1)
        substitution_rates = np.where(
            interior_mask, SUBSTITUTION_RATE, EDGE_SUBSTITUTION_RATE * copy_mask
        )
        characters = scripts.stems[scripts.stems != END_INDEX].numpy()
        unknown_count = len(characters) // SUBSTITUTES_PER_UNKNOWN_SYMBOL + 1
        substitutes = np.append(characters, [UNKNOWN_INDEX] * unknown_count)
        lengths = (scripts.edits != END_INDEX).sum(1).numpy()
        while True:
            substitution_mask = rng.random(copy_mask.shape) < substitution_rates
            stems = np.where(
                substitution_mask, rng.choice(substitutes, copy_mask.shape), scripts.stems.numpy()
            )
            tags = scripts.tags.clone()
            tags.numpy()[rng.random(len(inputs)) < LEXEME_DROPOUT, 0] = END_INDEX
            shuffled = np.argsort(lengths + BATCH_LENGTH_JITTER * rng.random(len(inputs)))
            batches = np.array_split(shuffled, math.ceil(len(inputs) / TRAINING_BATCH_SIZE))
            for batch_index in rng.permutation(len(batches)):
                rows = batches[batch_index]
                edits = trim_padding(scripts.edits[rows])
                positions = scripts.positions[rows, : edits.shape[1]]
                yield ScriptBatch(
                    trim_padding(torch.from_numpy(stems[rows])),
                    trim_padding(tags[rows]),
                    edits,
                    positions,
                )
