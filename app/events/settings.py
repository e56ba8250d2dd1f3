"""Project-wide settings. The newest active event of each type applies."""

from pydantic import Field

from app.events.base import Event
from app.formats.base import FieldRole
from app.inflection.registry import DEFAULT_MODEL_NAME
from app.study.results import StudyOptions


class InventedLanguageEvent(Event):
    """Marks the project's language as invented on every page, sheet and report."""

    kind = "invented"

    def format_summary(self) -> str:
        return "Created as a demonstration, in an invented language"


class FieldRolesEvent(Event):
    """The user's overrides of the inferred roles of tiers, markers and columns."""

    kind = "field_roles"
    roles: dict[str, FieldRole] = Field(default_factory=dict)

    def format_summary(self) -> str:
        role_list = ", ".join(f"{name} as {role}" for name, role in self.roles.items())
        return f"Read {role_list}" if role_list else "Left all tiers and columns to be recognised"


class VerbLabelsEvent(Event):
    """The part-of-speech labels of verbs for scheme induction, or None to infer them."""

    kind = "verb_labels"
    labels: tuple[str, ...] | None = None

    def format_summary(self) -> str:
        if self.labels is None:
            return "Left the labels of verbs to be recognised"
        return f"Counted as verbs: {', '.join(self.labels)}"


class LetterReplacementsEvent(Event):
    """Letter substitutions for derived forms. Sources are never modified."""

    kind = "replacements"
    pairs: dict[str, str] = Field(default_factory=dict)

    def format_summary(self) -> str:
        pairs = ", ".join(f"{old} as {new or 'nothing'}" for old, new in self.pairs.items())
        return f"Read {pairs}" if pairs else "Removed all replacements of letters"


class ModelChoiceEvent(Event):
    kind = "model"
    name: str = DEFAULT_MODEL_NAME
    seed: int = 0

    def format_summary(self) -> str:
        return f"Chose the model {self.name}, with seed {self.seed}"


class StudyRequestEvent(Event):
    """Starts or cancels a study. It takes minutes, so new data does not rerun it."""

    kind = "study"
    options: StudyOptions | None
    """None cancels the study."""

    def format_summary(self) -> str:
        if self.options is None:
            return "Stopped the study"
        return f"Started the study, with seed {self.options.seed}"
