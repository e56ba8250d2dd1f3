"""A character n-gram language model."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import log

from app.inflection.config import LANGUAGE_NGRAM_CONFIG, NgramConfig

_PROBABILITY_CACHE_SIZE = 100_000


class CharacterNgramModel:
    """Character n-grams with interpolated Witten-Bell smoothing.

    >>> score = CharacterNgramModel(["ta", "ta", "mu", "tan"]).compute_log_probability
    >>> score("ta") > score("mun") > score("xyz")
    True
    """

    def __init__(
        self,
        strings: Iterable[str],
        config: NgramConfig = LANGUAGE_NGRAM_CONFIG,
        backoff_model: CharacterNgramModel | None = None,
    ) -> None:
        """Count the n-grams of `strings`, including repeated strings.

        `backoff_model` replaces the unigram counts and `config.base_probability`. It must have the
        same context length and boundary symbol.
        """
        self._config = config
        self._backoff_model = backoff_model
        order_count = config.context_length + (0 if backoff_model else 1)
        counts_by_context: defaultdict[str, Counter[str]] = defaultdict(Counter)
        # `iter` stops Counter from reading the values of a mapping as counts.
        for string, count in Counter(iter(strings)).items():
            for ngram in list_ngrams(string, config):
                for start in range(order_count):
                    counts_by_context[ngram[start:-1]][ngram[-1]] += count
        self._counts_by_context = dict(counts_by_context)
        self._get_probability = lru_cache(_PROBABILITY_CACHE_SIZE)(self._compute_probability)

    def compute_log_probability(self, string: str) -> float:
        """Return the log probability of `string`, including its end boundary."""
        return sum(map(log, map(self._get_probability, list_ngrams(string, self._config))))

    def _compute_probability(self, ngram: str) -> float:
        """Return the probability of the last character of `ngram`, given the preceding ones."""
        probability = (
            self._backoff_model._get_probability(ngram)
            if self._backoff_model
            else self._config.base_probability
        )
        for start in reversed(range(len(ngram))):
            if counts := self._counts_by_context.get(ngram[start:-1]):
                # The more distinct characters follow a context, the more the shorter one weighs.
                backoff_weight = self._config.smoothing * len(counts)
                smoothed_count = counts[ngram[-1]] + backoff_weight * probability
                probability = smoothed_count / (counts.total() + backoff_weight)
        return probability


def list_ngrams(string: str, config: NgramConfig) -> list[str]:
    """Return the n-gram that ends at each character of `string` and at its end boundary.

    >>> list_ngrams("kin", NgramConfig(context_length=3, smoothing=1, boundary_symbol="#"))
    ['###k', '##ki', '#kin', 'kin#']
    """
    padded = config.boundary_symbol * config.context_length + string + config.boundary_symbol
    ngram_length = config.context_length + 1
    return [padded[start : start + ngram_length] for start in range(len(string) + 1)]
