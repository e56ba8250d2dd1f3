"""The models that a scheme is composed of. `docs/schemes.md` shows each of them as YAML."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from app.grammar.glossing.arguments import ArgumentRole
from app.grammar.glossing.labels import Slot
from app.grammar.glossing.respelling import GlossReader, get_gloss_reader


def _coerce_to_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _validate_name(name: str) -> str:
    if not name.strip() or ";" in name or "=" in name:
        raise ValueError(f"“{name}” cannot be a name, which must hold something and no ; or =")
    return name


ValidName = Annotated[str, AfterValidator(_validate_name)]
NameTuple = Annotated[tuple[ValidName, ...], BeforeValidator(_coerce_to_list)]
StringTuple = Annotated[tuple[str, ...], BeforeValidator(_coerce_to_list)]

Region = dict[str, NameTuple]
"""The cells that have one of the listed values in each of the named dimensions."""


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Return a copy with `update` applied. Unlike pydantic's, it validates and drops caches."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return self.model_validate(fields | dict(update or {}))


class WordFilter(FrozenModel):
    """The criteria that select the words that have paradigms."""

    categories: StringTuple = ()
    """Parts of speech, of the word or of its root."""
    unreliable_categories: StringTuple = ()
    """A word with one of these parts of speech is treated as having none."""
    labels: StringTuple = ()
    """A word with no part of speech is selected if its gloss has one of these labels."""
    glosses: StringTuple = ()
    """A word with no part of speech is also selected if its root has one of these glosses."""
    without: StringTuple = ()
    """`glosses` selects no word that has one of these labels."""


class Dimension(FrozenModel):
    """An axis of the paradigm. A value is matched by the labels in its name, or by a rule."""

    values: NameTuple = Field(min_length=1)
    roles: Annotated[tuple[ArgumentRole | Slot, ...], BeforeValidator(_coerce_to_list)] = ()
    """If set, the dimension is an argument, matched by agreement labels with these roles.

    A label with no role matches the dimension that lists its slot, or else counts as S.
    """
    long_names: dict[str, str] = {}


class WordCondition(FrozenModel):
    """A predicate on words: the conjunction of all fields that are set."""

    labels: StringTuple = ()
    """The word has all of these labels."""
    without: StringTuple = ()
    """The word has none of these labels."""
    slot: Slot | None = None
    """Restricts `labels` and `without` to this slot."""
    categories: StringTuple = ()
    """The word has one of these parts of speech."""
    lexemes: StringTuple = ()
    """The word is a form of one of these lexemes."""


class ValueRule(WordCondition):
    """Assigns the values in `gives` to matching words. Rules with more labels take precedence."""

    gives: dict[str, ValidName] = Field(min_length=1)


class SetAsideRule(WordCondition):
    """Excludes matching words from every paradigm."""

    reason: str = Field(min_length=1)


class ValueJoin(FrozenModel):
    """Syncretic values of one dimension, which share a cell within the region `when`."""

    dimension: str
    values: NameTuple = Field(min_length=2)
    name: ValidName | None = None
    when: Region = {}

    @property
    def joined_name(self) -> str:
        return self.name or "|".join(self.values)


class PartialParadigm(FrozenModel):
    """A region, such as the infinitive, that is crossed with only some other dimensions."""

    when: Region = Field(min_length=1)
    crossed_with: StringTuple = ()


class VerbClass(FrozenModel):
    """The dimensions that a class of words inflects for, minus impossible combinations.

    A token is assigned to a class that admits it and has a cell for it. Among several, the first
    with a matching `when` wins, then the most frequent class of its lexeme, then the largest.
    """

    dimensions: StringTuple = ()
    values: Region = {}
    """The allowed values of each dimension that the class uses only in part."""
    when: WordCondition = WordCondition()
    lexemes: StringTuple = ()
    """The known members. A lexeme that any class lists belongs only to the classes that list it."""
    closed: bool = False
    """Whether the class admits only `lexemes`."""
    absent: dict[str, ValidName] = {}
    """Default values by dimension. A token with neither a label nor a default is unplaced."""
    joins: tuple[ValueJoin, ...] = ()
    parts: tuple[PartialParadigm, ...] = ()
    exclude: tuple[Region, ...] = ()
    doubtful: tuple[Region, ...] = ()


class LabelLists(FrozenModel):
    """Labels that assign no dimension value."""

    derivation: StringTuple = ()
    """Each derives a separate lexeme."""
    outer: StringTuple = ()
    """Their morphs are stripped from the edges of the form."""
    inflection_class: StringTuple = ()
    """Each is a trait of the lexeme, and an input of the inflection model."""
    ignored: StringTuple = ()
    """Their morphs, such as thematic vowels, remain in the form."""


class GlossSpelling(FrozenModel):
    """How the corpus's labels differ from the standard notation. It applies before all else."""

    read_as: dict[str, str] = {}
    """The replacement of each atomic label. The key `D@suffix` applies only in that slot."""
    not_agreement: StringTuple = ()
    """Labels that are spelled like agreement, but are none: `I` for "independent"."""
    clitic_verbs: StringTuple = ()
    """A clitic with one of these labels is the verb, and its host is outer material."""

    def get_reader(self) -> GlossReader:
        return get_gloss_reader(self.read_as, self.not_agreement, self.clitic_verbs)


class LexemeEntry(FrozenModel):
    """Groups several roots into one lexeme."""

    roots: StringTuple = ()
    """Each is a gloss and a stem, as in `hit (kom)`, or a gloss alone for all of its stems."""
    citation: str = ""
