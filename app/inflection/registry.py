"""The list of inflection models, and training and loading by name.

To add a model, subclass `backend.InflectionBackend` in a new module, and add an entry to
`MODEL_REGISTRY`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

lazy from safetensors import SafetensorError

from app.errors import UserError
from app.inflection import config
from app.inflection.backend import BackendConfig, InflectionBackend
from app.inflection.interface import InflectionExample, InflectionModel, TrainingEffort
from app.progress import ProgressCallback, ignore_progress
lazy from app.inflection.inflector import Inflector, ModelMetadata, read_model_file
lazy from app.inflection.neural.transducer.model import TransducerModel
lazy from app.inflection.neural.transformer import TransformerModel


@dataclass(frozen=True, slots=True)
class ModelSpec[Config: BackendConfig]:
    description: str
    """Shown to users beside the model's name."""
    build_config: Callable[[TrainingEffort, int], Config]
    """Takes the effort and the example count. The server calls it, so it must not import torch."""
    get_backend_class: Callable[
        [], Callable[[Config, Sequence[InflectionExample], int], InflectionBackend]
    ]
    """A lambda, because evaluating a lazily imported name imports its module, and torch with it."""


DEFAULT_MODEL_NAME = "transducer"
MODEL_REGISTRY: Mapping[str, ModelSpec[Any]] = {
    "transducer": ModelSpec(
        "Edits a stem. The most accurate, and takes a minute",
        config.build_transducer_config,
        lambda: TransducerModel,
    ),
    "transformer": ModelSpec(
        "The Nen paper's Transformer. Takes hours without a GPU",
        config.build_transformer_config,
        lambda: TransformerModel,
    ),
    "small-transformer": ModelSpec(
        "A smaller Transformer. Takes minutes",
        config.build_small_transformer_config,
        lambda: TransformerModel,
    ),
}
MODEL_DESCRIPTIONS = {name: spec.description for name, spec in MODEL_REGISTRY.items()}


def train_model(
    examples: Sequence[InflectionExample],
    *,
    model_name: str = DEFAULT_MODEL_NAME,
    effort: TrainingEffort = TrainingEffort.QUICK,
    seed: int = 0,
    progress: ProgressCallback = ignore_progress,
    checkpoint_path: Path | None = None,
) -> InflectionModel:
    """Train the model `model_name`. A Transformer saves to `checkpoint_path` and resumes from it.

    Raise `UserError` if `model_name` is unknown or no example is usable.
    """
    metadata = ModelMetadata(
        model_name=model_name,
        effort=effort,
        seed=seed,
        examples=[(example.query, example.form) for example in examples],
    )
    model = _create_model(_get_model_spec(model_name), metadata)
    model.backend.fit(progress, checkpoint_path)
    return model


def load_model(path: Path) -> InflectionModel:
    """Load the model that `save_to_file` wrote. Raise `UserError` if the file is not usable."""
    try:
        metadata, weights = read_model_file(path)
        model = _create_model(MODEL_REGISTRY[metadata.model_name], metadata)
        model.backend.set_weights(weights)
    except (SafetensorError, KeyError, ValueError) as error:
        raise UserError(
            f"{path.name} is damaged, or is from another version. Train the model again."
        ) from error
    return model


def estimate_training_seconds(model_name: str, effort: TrainingEffort, example_count: int) -> float:
    """Estimate the training time on two cores without a GPU. This does not import torch."""
    model_config: BackendConfig = _get_model_spec(model_name).build_config(effort, example_count)
    return model_config.estimated_seconds


def _get_model_spec(model_name: str) -> ModelSpec[Any]:
    if model_name not in MODEL_REGISTRY:
        choices = ", ".join(MODEL_REGISTRY)
        raise UserError(f'There is no model called "{model_name}". Choose one of {choices}.')
    return MODEL_REGISTRY[model_name]


def _create_model(spec: ModelSpec[Any], metadata: ModelMetadata) -> Inflector:
    model_config = spec.build_config(metadata.effort, len(metadata.examples))
    return Inflector(metadata, partial(spec.get_backend_class(), model_config))
