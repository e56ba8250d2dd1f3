"""The base class of the models in `registry`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from app.inflection.config import MIN_LOG_PROBABILITY
from app.inflection.interface import InflectionExample, InflectionQuery, TrainingEffort
from app.inflection.query_mixture import (
    FormDistribution,
    QueryMixture,
    generate_from_mixtures,
    score_mixture_components,
)
from app.progress import ProgressCallback

type Weights = dict[str, NDArray[Any]]


class BackendConfig(Protocol):
    @property
    def estimated_seconds(self) -> float:
        """Approximate training time on two cores without a GPU."""


class BasicConfig(NamedTuple):
    """The config of a backend that has no config class of its own."""

    effort: TrainingEffort
    estimated_seconds: float


class InflectionBackend(ABC):
    """Maps a stem and tags to forms. `Inflector` adds stem selection, normalization and storage.

    A subclass is constructed as `Backend(config, examples, seed)`, both for training and for
    loading, with the same arguments each time. Training then calls `fit`, and loading calls
    `set_weights`. A backend that learns everything in its constructor overrides neither.
    """

    @abstractmethod
    def generate_forms(self, queries: Sequence[InflectionQuery]) -> list[FormDistribution]:
        """Return the most probable inflections of each query's `lemma`."""

    @abstractmethod
    def score_examples(self, examples: Sequence[InflectionExample]) -> list[float]:
        """Return the log probability of each example's form, given its query."""

    def fit(self, progress: ProgressCallback, checkpoint_path: Path | None) -> None:
        """Train the weights. A slow backend may save to `checkpoint_path` and resume from it."""
        progress(1.0)

    def get_weights(self) -> Weights:
        """Return the arrays that `fit` trained, to be saved."""
        return {}

    def set_weights(self, weights: Weights) -> None:
        """Restore the result of `get_weights`. Raise `ValueError` if `weights` do not match."""
        if weights:
            raise ValueError(f"{type(self).__name__} has no weights, but got {sorted(weights)}.")

    def predict(self, mixtures: Sequence[QueryMixture]) -> list[FormDistribution]:
        """Return the most probable forms of each cell, marginalized over its mixture of stems."""
        return generate_from_mixtures(self, mixtures)

    def compute_log_likelihoods(
        self, mixture_forms: Sequence[tuple[QueryMixture, str]]
    ) -> list[float]:
        """Return the log probability of each form, marginalized over its mixture of stems."""
        log_likelihoods = []
        component_scores = score_mixture_components(self, mixture_forms)
        for (mixture, _), scores in zip(mixture_forms, component_scores, strict=True):
            weighted_scores = (
                score + math.log(weight)
                for score, weight in zip(scores, mixture.values(), strict=True)
            )
            log_likelihood = np.logaddexp.reduce([MIN_LOG_PROBABILITY, *weighted_scores])
            log_likelihoods.append(float(log_likelihood))
        return log_likelihoods
