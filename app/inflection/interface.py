"""The inputs and outputs of every inflection model."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple, Protocol

CLASS_TAG_PREFIX = "class="
"""Prefix of the tag that names the verb class."""
TRAIT_TAG_PREFIX = "trait="
"""Prefix of a tag that describes the lexeme, such as its inflection class, instead of the cell."""


class TrainingEffort(StrEnum):
    QUICK = "quick"
    FULL = "full"


class InflectionQuery(NamedTuple):
    """One cell of one lexeme."""

    lexeme: str
    """Identifier that links the query to the training examples of the same verb."""
    lemma: str
    """The stem or citation form to inflect. It is used only if `lexeme` has no examples."""
    tags: tuple[str, ...]
    dictionary_stems: tuple[str, ...] = ()
    """The lexeme's stems in a dictionary, of which the examples may lack some."""

    @property
    def cell_tags(self) -> frozenset[str]:
        """The tags that identify the cell: all except the lexeme's traits."""
        return frozenset(tag for tag in self.tags if not tag.startswith(TRAIT_TAG_PREFIX))

    @property
    def verb_class(self) -> str:
        """The value of the class tag, or "" if there is none."""
        class_tags = (tag for tag in self.tags if tag.startswith(CLASS_TAG_PREFIX))
        return next(class_tags, "").removeprefix(CLASS_TAG_PREFIX)


class InflectionExample(NamedTuple):
    """An attested or elicited form. `query.lemma` is the stem that occurs in `form`."""

    query: InflectionQuery
    form: str
    texts: frozenset[str] = frozenset()
    """Keys of the texts that contain the form, so that cross-validation can hold out texts."""


class Prediction(NamedTuple):
    form: str
    probability: float


class InflectionModel(Protocol):
    """A trained model, as `registry.train_model` and `registry.load_model` return it."""

    def predict(self, queries: Sequence[InflectionQuery], top_k: int = 3) -> list[list[Prediction]]:
        """Return 1 to `top_k` predictions per query, in descending order of probability."""

    def score_forms(self, queries: Sequence[InflectionQuery], forms: Sequence[str]) -> list[float]:
        """Return the log probability of each form, given the query at the same index."""

    def save_to_file(self, path: Path) -> None:
        """Write the whole model to `path` as one safetensors file."""
