"""Fits `label_weights.tsv` to the gold tables of the development languages, and rewrites it.

It reports the accuracy on each language of weights that were fitted without that language.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from app.grammar.induction.models import InductionLog
from app.grammar.induction.pipeline import collect_label_evidence
from app.grammar.induction.verb_detection import infer_category_filter
from app.grammar.labeling.classifier import WEIGHTS_PATH, Weights, build_class_mask, infer_beliefs
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.features import Array
from app.grammar.labeling.models import AGREEMENT, LabelDeclaration
from app.grammar.labeling.priors import LabelClass, LabelPrior
from benchmarks.support.gold import DEVELOPMENT_CORPORA, GoldLanguage, load_language
from benchmarks.support.metrics import Metric
from benchmarks.tuning.invented_languages import generate_language

L2_PENALTY = 0.6
"""Against a total weight of about 50 for each language."""
CLASS_DEVIATION_PENALTY = 2
"""On the differences between the classes' weights for a feature that has a value for each."""
LANGUAGE_WEIGHT = 50
INVENTED_LANGUAGE_COUNT = 30
INVENTED_LANGUAGE_WEIGHT = 10
REFIT_COUNT = 2
"""The features depend on the weights, through the beliefs about neighboring labels."""
MASKED_GROUP_COUNT = 3
"""Each label is also shown with its meaning hidden, along with one in this many of the others."""
MASKED_WEIGHT = 0.5


class TrainingBatch(NamedTuple):
    features: dict[str, Array]
    class_mask: NDArray[np.bool_]
    targets: NDArray[np.int64]
    weights: Array


class TrainingLanguage:
    """The labels of one language, with the class that its gold table gives each, or -1."""

    def __init__(self, language: GoldLanguage, total_weight: float = LANGUAGE_WEIGHT) -> None:
        counts = language.counts
        category_filter = infer_category_filter(counts, None, InductionLog())
        evidence = collect_label_evidence(counts, category_filter, DeclarationTable([]))
        profiles = evidence.profiles
        self.priors = [
            evidence.build_prior(profile, evidence.declarations[profile.key])
            for profile in profiles
        ]
        self.extractor = evidence.build_extractor(self.priors)
        self.class_mask = build_class_mask(self.priors)
        self.targets = np.array(
            [_get_class(language.find_declaration(item.key, item.usual_slot)) for item in profiles]
        )
        self.token_counts = np.array([profile.token_count for profile in profiles]) * (
            self.targets >= 0
        )
        is_reachable = self.class_mask[np.arange(len(profiles)), self.targets]
        weights = np.sqrt(self.token_counts) * is_reachable
        self.weights = total_weight * weights / weights.sum()

    def iter_batches(self, weights: Weights | None) -> Iterator[TrainingBatch]:
        """Yield the labels as they are, and then in groups with their meanings hidden."""
        yield self._build_batch(self.priors, self.weights, weights)
        for group in range(MASKED_GROUP_COUNT):
            is_masked = np.arange(len(self.priors)) % MASKED_GROUP_COUNT == group
            is_masked &= ~self.class_mask[:, LabelClass.AGREEMENT]
            priors = [
                replace(prior, weights={}) if flag else prior
                for prior, flag in zip(self.priors, is_masked, strict=True)
            ]
            yield self._build_batch(priors, MASKED_WEIGHT * self.weights * is_masked, weights)

    def _build_batch(
        self, priors: Sequence[LabelPrior], label_weights: Array, weights: Weights | None
    ) -> TrainingBatch:
        self.extractor.set_priors(priors)
        if weights:
            _, features = infer_beliefs(self.extractor, self.class_mask, weights)
        else:
            features = self.extractor.extract_features(self.extractor.prior_probabilities)
        return TrainingBatch(features, self.class_mask, self.targets, label_weights)

    def measure_accuracy(self, weights: Weights) -> float:
        """Return the fraction of the tokens whose label is given the right kind."""
        self.extractor.set_priors(self.priors)
        beliefs, _ = infer_beliefs(self.extractor, self.class_mask, weights)
        kinds = np.array([label_class.kind for label_class in LabelClass])
        is_right = kinds[beliefs.argmax(axis=1)] == kinds[self.targets]
        return float(np.average(is_right, weights=self.token_counts))


def _get_class(declaration: LabelDeclaration | None) -> int:
    if declaration is None or declaration.kind is None:
        return -1
    is_agreement = declaration.dimension == AGREEMENT
    return LabelClass.AGREEMENT if is_agreement else LabelClass[declaration.kind.name]


def run_benchmark(data_paths: list[Path]) -> list[Metric]:
    languages = {name: TrainingLanguage(load_language(name)) for name in DEVELOPMENT_CORPORA}
    write_weights(fit_weights(list(languages.values())))
    accuracies = {
        name: language.measure_accuracy(
            fit_weights([other for other in languages.values() if other is not language])
        )
        for name, language in languages.items()
    }
    print({name: f"{accuracy:.1%}" for name, accuracy in accuracies.items()})
    return [Metric("cross-validated kinds", fmean(accuracies.values()))]


def write_weights(weights: Weights) -> None:
    header = ["feature", *(label_class.name.lower() for label_class in LabelClass)]
    rows = [[name, *(f"{value:.2f}" for value in values)] for name, values in weights.items()]
    WEIGHTS_PATH.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")


@cache
def _list_invented_languages() -> list[TrainingLanguage]:
    languages = map(generate_language, range(INVENTED_LANGUAGE_COUNT))
    return [TrainingLanguage(language, INVENTED_LANGUAGE_WEIGHT) for language in languages]


def fit_weights(real_languages: Sequence[TrainingLanguage]) -> Weights:
    languages = [*real_languages, *_list_invented_languages()]
    weights = _maximize_likelihood(
        [batch for item in languages for batch in item.iter_batches(None)]
    )
    for _ in range(REFIT_COUNT):
        batches = [batch for language in languages for batch in language.iter_batches(weights)]
        weights = _maximize_likelihood(batches)
    return weights


def _maximize_likelihood(batches: Sequence[TrainingBatch]) -> Weights:
    """Fit a multinomial logistic regression, with each label's impossible classes masked."""
    names, class_count = list(batches[0].features), len(LabelClass)
    label_weights = np.concatenate([batch.weights for batch in batches])
    is_used = label_weights > 0
    columns = (
        np.concatenate([batch.features[name] for batch in batches])[is_used] for name in names
    )
    shape = is_used.sum(), class_count
    inputs = np.stack([np.broadcast_to(item.reshape(len(item), -1), shape) for item in columns], 1)
    offsets = np.where(np.concatenate([batch.class_mask for batch in batches])[is_used], 0, -1e9)
    targets = np.eye(class_count)[np.concatenate([batch.targets for batch in batches])[is_used]]
    label_weights = label_weights[is_used, None]
    is_by_class = np.array([batches[0].features[name].ndim == 2 for name in names])[:, None]

    def compute_loss(flat_weights: Array) -> tuple[float, Array]:
        weights = flat_weights.reshape(len(names), class_count)
        log_probabilities = log_softmax(np.einsum("nfc,fc->nc", inputs, weights) + offsets, axis=1)
        deviations = (weights - weights.mean(axis=1, keepdims=True)) * is_by_class
        penalties = L2_PENALTY * weights * np.where(is_by_class, 1 / class_count, 1)
        penalties += CLASS_DEVIATION_PENALTY * deviations
        errors = label_weights * (np.exp(log_probabilities) - targets)
        loss = (penalties * weights).sum() - (label_weights * targets * log_probabilities).sum()
        return loss, (np.einsum("nfc,nc->fc", inputs, errors) + 2 * penalties).ravel()

    result = minimize(compute_loss, np.zeros(len(names) * class_count), jac=True, method="L-BFGS-B")
    return dict(zip(names, result.x.reshape(len(names), class_count), strict=True))
