"""Lists the available inflection models, with their estimated training time on a project."""

from dataclasses import dataclass

from app.inflection.interface import TrainingEffort
from app.inflection.registry import MODEL_DESCRIPTIONS, estimate_training_seconds
from app.services.models.predictions import get_model_choice
from app.state.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class ModelOption:
    name: str
    description: str
    expected_seconds: float
    """The estimated time of full training on two cores."""


@dataclass(frozen=True, slots=True)
class ModelOptionList:
    chosen: str
    options: list[ModelOption]


def list_model_options(snapshot: Snapshot) -> ModelOptionList:
    options = [
        ModelOption(
            name,
            description,
            estimate_training_seconds(name, TrainingEffort.FULL, len(snapshot.training_examples)),
        )
        for name, description in MODEL_DESCRIPTIONS.items()
    ]
    return ModelOptionList(get_model_choice(snapshot.event_log).name, options)
