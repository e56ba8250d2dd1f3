"""The options and results of a study. Both are stored, so their field names must not change."""

from enum import StrEnum

from pydantic import BaseModel, Field

from app.grammar.scheme.cells import Cell, ParadigmAxis
from app.inflection.interface import TrainingEffort
from app.inflection.registry import DEFAULT_MODEL_NAME


class SamplingStrategy(StrEnum):
    ZIPFIAN = "zipfian"
    RANDOM = "random"


class StudyOptions(BaseModel, frozen=True):
    verbs: tuple[str, ...] = ()
    """The verbs whose trajectories are reported. A class with none of them uses its most frequent.
    """
    sampling: SamplingStrategy = SamplingStrategy.ZIPFIAN
    model: str = DEFAULT_MODEL_NAME
    effort: TrainingEffort = TrainingEffort.QUICK
    seed: int = Field(0, ge=0, lt=2**31)


class CorpusSize(BaseModel, frozen=True):
    """Converts between the paper's three measures of data, at the corpus's average ratios."""

    texts: int
    units: int
    words: int
    forms: int
    dev: int
    """The number of forms in the dev set."""

    def convert_forms_to_units(self, training_form_count: float) -> float:
        """Return the unit count that yields `training_form_count` forms plus the dev set."""
        return (training_form_count + self.dev) * self.units / self.forms

    def convert_units_to_forms(self, unit_count: float) -> float:
        return unit_count * self.forms / self.units - self.dev

    def convert_units_to_words(self, unit_count: float) -> float:
        return unit_count * self.words / self.units


class VerbTrajectory(BaseModel, frozen=True):
    """The growth of one verb's attested paradigm over the corpus."""

    lexeme: str
    per_thousand_words: float
    first_units: dict[Cell, int]
    """The unit number at which each cell is first attested, in ascending order."""


class CoverageScore(BaseModel, frozen=True):
    """One model's coverage of one class, with a standard deviation over four partitions."""

    training_forms: int
    coverage: float
    deviation: float


class CellResult(BaseModel, frozen=True):
    tokens: int
    """The token count over all verbs of the class."""
    accuracy: float | None
    """The accuracy of the model with the most training forms, or None if the cell is untested."""


class VerbClassResult(BaseModel, frozen=True):
    name: str
    axes: tuple[ParadigmAxis, ...]
    cells: dict[Cell, CellResult]
    trajectories: tuple[VerbTrajectory, ...]
    tested_verbs: tuple[str, ...]
    measured: bool
    """Whether `scores` were measured against gold forms rather than estimated."""
    is_sole_verb: bool
    scores: tuple[CoverageScore, ...]


class StudyResult(BaseModel, frozen=True):
    options: StudyOptions
    size: CorpusSize
    dev_accuracy: dict[int, float]
    """Keyed by the number of training forms."""
    classes: tuple[VerbClassResult, ...]
