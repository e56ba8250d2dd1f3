"""Mixtures of queries for one cell: one query per candidate stem, or per known source form."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import batched, chain
from typing import Protocol

from app.inflection.config import INFERENCE_BATCH_SIZE
from app.inflection.interface import InflectionExample, InflectionQuery

type QueryMixture = Mapping[InflectionQuery, float]
"""Queries for the same cell, each with its mixture weight."""
type FormDistribution = dict[str, float]
"""Probability by form. The sum is below 1 where improbable forms were pruned."""


class FormGenerator(Protocol):
    def generate_forms(self, queries: Sequence[InflectionQuery]) -> list[FormDistribution]:
        """Return the most probable inflections of each query's `lemma`."""

    def score_examples(self, examples: Sequence[InflectionExample]) -> list[float]:
        """Return the log probability of each example's form, given its query."""


def generate_from_mixtures(
    generator: FormGenerator, mixtures: Sequence[QueryMixture]
) -> list[FormDistribution]:
    """Return, for each mixture, the weighted sum of its queries' distributions."""
    results = _map_in_batches(
        lambda batch: generator.generate_forms([example.query for example in batch]),
        [InflectionExample(query, "") for mixture in mixtures for query in mixture],
    )
    distributions = {example.query: distribution for example, distribution in results.items()}
    return [
        mix_distributions(*((distributions[query], weight) for query, weight in mixture.items()))
        for mixture in mixtures
    ]


def score_mixture_components(
    generator: FormGenerator, mixture_forms: Sequence[tuple[QueryMixture, str]]
) -> list[list[float]]:
    """Return the unweighted log probability of each form under each query of its mixture."""
    examples = [
        [InflectionExample(query, form) for query in mixture] for mixture, form in mixture_forms
    ]
    scores = _map_in_batches(generator.score_examples, list(chain.from_iterable(examples)))
    return [[scores[example] for example in components] for components in examples]


def mix_distributions(*components: tuple[FormDistribution, float]) -> FormDistribution:
    """Return the weighted sum of `components`, which are pairs of distribution and weight.

    >>> mix_distributions(({"kin": 1.0}, 0.5), ({"kin": 0.5, "kun": 0.5}, 0.5))
    {'kin': 0.75, 'kun': 0.25}
    """
    mixed: FormDistribution = defaultdict(float)
    for distribution, weight in components:
        for form, probability in distribution.items():
            mixed[form] += weight * probability
    return dict(mixed)


def rank_forms(distribution: FormDistribution) -> list[tuple[str, float]]:
    """Return the items of `distribution` in descending order of probability."""
    return sorted(distribution.items(), key=lambda item: -item[1])


def _map_in_batches[Result](
    process_batch: Callable[[Sequence[InflectionExample]], list[Result]],
    examples: Sequence[InflectionExample],
) -> dict[InflectionExample, Result]:
    """Process each distinct example once, in batches of similar length to minimize padding."""
    sorted_examples = sorted(
        dict.fromkeys(examples), key=lambda example: len(example.query.lemma) + len(example.form)
    )
    return {
        example: result
        for batch in batched(sorted_examples, INFERENCE_BATCH_SIZE, strict=False)
        for example, result in zip(batch, process_batch(batch), strict=True)
    }
