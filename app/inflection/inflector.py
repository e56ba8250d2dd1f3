"""What all models share: Unicode normalization, stem selection and the file format."""

from collections.abc import Callable, Sequence
from pathlib import Path
from unicodedata import is_normalized, normalize

from pydantic import BaseModel
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from app.errors import UserError
from app.inflection.backend import InflectionBackend, Weights
from app.inflection.config import MAX_WORD_LENGTH
from app.inflection.interface import InflectionExample, InflectionQuery, Prediction, TrainingEffort
from app.inflection.neural.transducer.edit_scripts import COPY, SKIP
from app.inflection.query_mixture import (
    FormDistribution,
    QueryMixture,
    mix_distributions,
    rank_forms,
)
from app.inflection.stem_selection import StemSelector

_METADATA_KEY = "model"


class ModelMetadata(BaseModel, frozen=True):
    """Everything needed to construct a model. It is saved in the header of the weights file."""

    model_name: str
    """A key of `registry.MODEL_REGISTRY`."""
    effort: TrainingEffort
    seed: int
    examples: list[tuple[InflectionQuery, str]]


class Inflector:
    """Implements `InflectionModel` by selecting stems and passing them to a backend."""

    def __init__(
        self,
        metadata: ModelMetadata,
        create_backend: Callable[[Sequence[InflectionExample], int], InflectionBackend],
    ) -> None:
        """Call `create_backend` with the valid, normalized examples and the seed."""
        self._metadata = metadata
        # NFD lets a backend copy or change a diacritic separately from its base character. It also
        # reorders diacritics, so it is used only if NFC restores every form.
        self._uses_nfd = all(is_normalized("NFC", form) for _, form in metadata.examples)
        examples = [self._decompose_example(query, form) for query, form in metadata.examples]
        valid_examples = list(filter(_is_valid_example, examples))
        if not valid_examples:
            raise UserError(
                f"There are no verb forms of up to {MAX_WORD_LENGTH} letters to learn from. "
                "Add some first."
            )
        self._stem_selector = StemSelector(valid_examples)
        self.backend = create_backend(valid_examples, metadata.seed)

    def predict(self, queries: Sequence[InflectionQuery], top_k: int = 3) -> list[list[Prediction]]:
        """A query that yields no form gets its own lemma, with probability 0."""
        mixtures = [self._build_stem_mixture(self._decompose_example(query)) for query in queries]
        distributions = map(self._compose_forms, self.backend.predict(mixtures))
        return [
            _select_predictions(distribution, top_k) or [Prediction(query.lemma, 0.0)]
            for query, distribution in zip(queries, distributions, strict=True)
        ]

    def score_forms(self, queries: Sequence[InflectionQuery], forms: Sequence[str]) -> list[float]:
        examples = map(self._decompose_example, queries, forms, strict=True)
        return self.backend.compute_log_likelihoods(
            [(self._build_stem_mixture(example), example.form) for example in examples]
        )

    def save_to_file(self, path: Path) -> None:
        header = {_METADATA_KEY: self._metadata.model_dump_json()}
        save_file(self.backend.get_weights(), path, header)

    def _build_stem_mixture(self, example: InflectionExample) -> QueryMixture:
        """Return `example.query` with each probable stem as its lemma, except invalid ones."""
        stems = self._stem_selector.predict_stems(example.query)
        mixture = {example.query._replace(lemma=stem): weight for stem, weight in stems.items()}
        return {
            query: weight
            for query, weight in mixture.items()
            if _is_valid_example(InflectionExample(query, example.form))
        }

    def _decompose_example(self, query: InflectionQuery, form: str = "") -> InflectionExample:
        if not self._uses_nfd:
            return InflectionExample(query, form)
        lemma = normalize("NFD", query.lemma)
        stems = tuple(normalize("NFD", stem) for stem in query.dictionary_stems)
        decomposed_query = query._replace(lemma=lemma, dictionary_stems=stems)
        return InflectionExample(decomposed_query, normalize("NFD", form))

    def _compose_forms(self, distribution: FormDistribution) -> FormDistribution:
        """Convert to NFC, which merges forms that differ only in the order of their diacritics."""
        if not self._uses_nfd:
            return distribution
        return mix_distributions(
            *(({normalize("NFC", form): 1.0}, weight) for form, weight in distribution.items())
        )


def read_model_file(path: Path) -> tuple[ModelMetadata, Weights]:
    """Read the file that `Inflector.save_to_file` wrote."""
    with safe_open(path, "numpy") as file:
        header = file.metadata() or {}
    return ModelMetadata.model_validate_json(header[_METADATA_KEY]), load_file(path)


def _select_predictions(distribution: FormDistribution, top_k: int) -> list[Prediction]:
    return [
        Prediction(form, min(probability, 1.0))
        for form, probability in rank_forms(distribution)
        if form
    ][:top_k]


def _is_valid_example(example: InflectionExample) -> bool:
    """Return whether the lemma and the form fit the length limit and have no reserved symbol."""
    return all(
        len(string) <= MAX_WORD_LENGTH and COPY not in string and SKIP not in string
        for string in (example.query.lemma, example.form)
    )
