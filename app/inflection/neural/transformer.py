"""The character-level Transformer of Wu, Cotterell and Hulden (2021)."""

import math
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from app.inflection.config import (
    MAX_VALIDATION_SIZE,
    MIN_VALIDATION_SIZE,
    VALIDATION_FRACTION,
    TransformerConfig,
)
from app.inflection.interface import InflectionExample, InflectionQuery
from app.inflection.neural import beam_search
from app.inflection.neural.base import InflectionNetwork, use_torch_seed
from app.inflection.neural.checkpoints import CheckpointManager
from app.inflection.neural.vocabulary import (
    END_INDEX,
    UNKNOWN_INDEX,
    Vocabulary,
    build_sequence_mask,
    shift_right,
    trim_padding,
)
from app.inflection.query_mixture import FormDistribution
from app.progress import ProgressCallback


class TransformerNetwork(nn.Module):
    """A pre-norm encoder-decoder. Tags get a type embedding, but no positional encoding."""

    def __init__(self, config: TransformerConfig, character_count: int, tag_count: int) -> None:
        super().__init__()
        embedding_size = self.embedding_size = config.embedding_size
        layer_arguments = (
            embedding_size,
            config.head_count,
            config.feedforward_size,
            config.dropout,
        )
        encoder_layer = nn.TransformerEncoderLayer(
            *layer_arguments, batch_first=True, norm_first=True
        )
        decoder_layer = nn.TransformerDecoderLayer(
            *layer_arguments, batch_first=True, norm_first=True
        )
        self.encoder = nn.TransformerEncoder(
            encoder_layer,
            config.layer_count,
            nn.LayerNorm(embedding_size),
            enable_nested_tensor=False,
        )
        self.decoder = nn.TransformerDecoder(
            decoder_layer, config.layer_count, nn.LayerNorm(embedding_size)
        )
        self.output_projection = nn.Linear(embedding_size, character_count)
        for weight in self.parameters():
            if weight.dim() > 1:
                nn.init.xavier_uniform_(weight)
        self.tag_embedding = nn.Embedding(tag_count, embedding_size)
        self.source_embedding = nn.Embedding(character_count, embedding_size)
        self.target_embedding = nn.Embedding(character_count, embedding_size)
        self.type_embedding = nn.Embedding(2, embedding_size)
        for embedding in (
            self.tag_embedding,
            self.source_embedding,
            self.target_embedding,
            self.type_embedding,
        ):
            nn.init.normal_(embedding.weight, std=embedding_size**-0.5)
        self.dropout = nn.Dropout(config.dropout)

    def encode_source(self, stems: Tensor, tags: Tensor) -> tuple[Tensor, Tensor]:
        """Return the encoding of `tags` followed by `stems`, and its padding mask."""
        tag_type, character_type = self.type_embedding.weight
        characters = self._add_positional_encoding(self.source_embedding(stems) + character_type)
        source = torch.cat(
            [(self.tag_embedding(tags) + tag_type) * math.sqrt(self.embedding_size), characters], 1
        )
        padding_mask = torch.cat([tags <= UNKNOWN_INDEX, ~build_sequence_mask(stems)], 1)
        return self.encoder(self.dropout(source), src_key_padding_mask=padding_mask), padding_mask

    def decode_target(self, encoding: Tensor, padding_mask: Tensor, prefixes: Tensor) -> Tensor:
        """Return the log probabilities of the next character at each position of `prefixes`."""
        causal_mask = nn.Transformer.generate_square_subsequent_mask(
            prefixes.shape[1], prefixes.device
        )
        target = self.dropout(self._add_positional_encoding(self.target_embedding(prefixes)))
        hidden = self.decoder(target, encoding, causal_mask, memory_key_padding_mask=padding_mask)
        return torch.log_softmax(self.output_projection(hidden), 2)

    def _add_positional_encoding(self, embeddings: Tensor) -> Tensor:
        frequencies = 1e-4 ** torch.linspace(0, 1, self.embedding_size // 2)
        angles = torch.outer(torch.arange(embeddings.shape[1]) + 1, frequencies)
        positional_encoding = torch.cat([angles.sin(), angles.cos()], 1).to(embeddings.device)
        return embeddings * math.sqrt(self.embedding_size) + positional_encoding


class TransformerModel(InflectionNetwork):
    """Trains and decodes a `TransformerNetwork`, on a CUDA device if one is available."""

    def __init__(
        self, config: TransformerConfig, examples: Sequence[InflectionExample], seed: int
    ) -> None:
        super().__init__()
        self._config, self._examples, self._seed = config, examples, seed
        self._character_vocabulary = Vocabulary(
            character for query, form, _ in examples for character in query.lemma + form
        )
        self._tag_vocabulary = Vocabulary(tag for example in examples for tag in example.query.tags)
        self._max_form_length = max(len(example.form) for example in examples)
        with use_torch_seed(seed):
            self.network = TransformerNetwork(
                config, len(self._character_vocabulary), len(self._tag_vocabulary)
            )
        self.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def fit(self, progress: ProgressCallback, checkpoint_path: Path | None) -> None:
        config = self._config
        training_tensors, validation_examples = self._split_examples()
        optimizer = torch.optim.Adam(self.network.parameters(), betas=config.adam_betas)
        checkpoints = CheckpointManager(
            checkpoint_path, self._compute_run_id(), self.network, optimizer
        )
        checkpoint_steps = np.linspace(0, config.step_count, config.checkpoint_count + 1, dtype=int)
        torch.set_num_threads(config.thread_count)
        try:
            for step in range(checkpoints.completed_steps + 1, config.step_count + 1):
                progress(step / config.step_count)
                lr_factor = min(step / config.warmup_steps, math.sqrt(config.warmup_steps / step))
                optimizer.param_groups[0]["lr"] = config.learning_rate * lr_factor
                self._run_training_step(training_tensors, step, optimizer)
                if step in checkpoint_steps:
                    checkpoints.save_checkpoint(step, self._compute_accuracy(validation_examples))
        finally:
            torch.set_num_threads(1)
        checkpoints.finalize_training()

    @torch.inference_mode()
    def generate_forms(self, queries: Sequence[InflectionQuery]) -> list[FormDistribution]:
        stems, tags, _ = self._encode_examples([InflectionExample(query, "") for query in queries])
        encoding, padding_mask = self.network.encode_source(stems, tags)

        def decode_step(query_indices: Tensor, parent_indices: Tensor, prefixes: Tensor) -> Tensor:
            decoder_input = nn.functional.pad(prefixes, (1, 0), value=END_INDEX).to(stems.device)
            log_probabilities = self.network.decode_target(
                encoding[query_indices], padding_mask[query_indices], decoder_input
            )[:, -1].cpu()
            log_probabilities[:, UNKNOWN_INDEX] = -math.inf
            return log_probabilities

        distributions: list[FormDistribution] = [{} for _ in queries]
        for hypothesis in beam_search.run_beam_search(
            decode_step, len(queries), stems.shape[1] + self._max_form_length
        ):
            form = "".join(
                self._character_vocabulary.symbols[index] for index in hypothesis.output_indices
            )
            distributions[hypothesis.query_index][form] = math.exp(hypothesis.log_probability)
        return distributions

    @torch.inference_mode()
    def score_examples(self, examples: Sequence[InflectionExample]) -> list[float]:
        log_probabilities, forms = self._run_teacher_forcing(*self._encode_examples(examples))
        character_scores = log_probabilities.gather(2, forms[..., None])[..., 0]
        scores: list[float] = (character_scores * build_sequence_mask(forms)).sum(1).tolist()
        return scores

    def _compute_run_id(self) -> str:
        """Hash the inputs of training, so that only an identical run resumes a checkpoint."""
        # `texts` is omitted: the repr of a frozenset depends on the hash seed of the process.
        examples = [(query, form) for query, form, _ in self._examples]
        return sha256(repr((self._config, self._seed, examples)).encode()).hexdigest()

    def _split_examples(self) -> tuple[Sequence[Tensor], list[InflectionExample]]:
        """Return the encoded training set, and the validation examples, which may be empty."""
        order = np.random.default_rng(self._seed).permutation(len(self._examples))
        shuffled = [self._examples[index] for index in order.tolist()]
        validation_size = min(int(VALIDATION_FRACTION * len(order)), MAX_VALIDATION_SIZE)
        if validation_size < MIN_VALIDATION_SIZE or self._config.checkpoint_count == 1:
            validation_size = 0
        return self._encode_examples(shuffled[validation_size:]), shuffled[:validation_size]

    def _run_training_step(
        self, tensors: Sequence[Tensor], step: int, optimizer: torch.optim.Adam
    ) -> None:
        # Seeding by `step` makes a resumed run identical to an uninterrupted one.
        rng = np.random.default_rng([self._seed, step])
        batch_indices = torch.from_numpy(
            rng.permutation(len(tensors[0]))[: self._config.batch_size]
        )
        self.train()
        with use_torch_seed(int(rng.integers(2**31))):
            log_probabilities, forms = self._run_teacher_forcing(
                *(trim_padding(tensor[batch_indices]) for tensor in tensors)
            )
        mask = build_sequence_mask(forms)
        loss = nn.functional.cross_entropy(
            log_probabilities[mask], forms[mask], label_smoothing=self._config.label_smoothing
        )
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        self.eval()

    @torch.inference_mode()
    def _compute_accuracy(self, examples: Sequence[InflectionExample]) -> float:
        """Return the fraction of `examples` whose form greedy decoding reproduces."""
        if not examples:
            return 0.0
        log_probabilities, forms = self._run_teacher_forcing(*self._encode_examples(examples))
        is_correct = (log_probabilities.argmax(2) == forms) | ~build_sequence_mask(forms)
        return float(is_correct.all(1).float().mean())

    def _run_teacher_forcing(
        self, stems: Tensor, tags: Tensor, forms: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the log probabilities at each position of `forms`, and `forms` itself."""
        encoding, padding_mask = self.network.encode_source(stems, tags)
        return self.network.decode_target(encoding, padding_mask, shift_right(forms)), forms

    def _encode_examples(self, examples: Sequence[InflectionExample]) -> list[Tensor]:
        tensors = (
            self._character_vocabulary.encode_batch(example.query.lemma for example in examples),
            self._tag_vocabulary.encode_batch(example.query.tags for example in examples),
            self._character_vocabulary.encode_batch(example.form for example in examples),
        )
        return [tensor.to(self.network.output_projection.weight.device) for tensor in tensors]
