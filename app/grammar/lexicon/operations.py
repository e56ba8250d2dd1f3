"""The user's operations on one lexeme. They apply under any scheme, drafted or saved."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints

from app.grammar.scheme.components import FrozenModel, Region
from app.grammar.scheme.descriptions import describe_region
from app.grammar.scheme.identity import SchemeTranslator

TrimmedName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
"""A name or stem entered by a user."""
GlossAndStem = tuple[str, str]


class LexemeOperation(FrozenModel):
    lexeme: str

    @property
    def lexeme_names(self) -> dict[str, str]:
        """The lexeme names in this operation, keyed by field."""
        return self.model_dump(include={"lexeme", "into", "name"})

    @property
    def has_scheme_names(self) -> bool:
        return bool(self.model_dump(include={"classes", "verb_class"}, exclude_none=True))

    def translate_names(self, translator: SchemeTranslator) -> Self:
        """Return this operation with each reference to the scheme passed through `translator`."""
        return self


class MergeLexemeOperation(LexemeOperation):
    action: Literal["merge"] = "merge"
    into: str

    def format_summary(self) -> str:
        return f"Merged ‘{self.lexeme}’ into ‘{self.into}’"


class RenameLexemeOperation(LexemeOperation):
    action: Literal["rename"] = "rename"
    name: TrimmedName

    def format_summary(self) -> str:
        return f"Renamed ‘{self.lexeme}’ as ‘{self.name}’"


class SplitLexemeOperation(LexemeOperation):
    """Moves the tokens of `roots` to the new or existing lexeme `name`."""

    action: Literal["split"] = "split"
    roots: tuple[GlossAndStem, ...]
    name: TrimmedName

    def format_summary(self) -> str:
        stems = ", ".join(dict.fromkeys(stem for _, stem in self.roots))
        return f"Split {stems} off ‘{self.lexeme}’, as ‘{self.name}’"


class UpdateLexemeOperation(LexemeOperation):
    """Updates the fields that are not None. Empty `classes` defers to the scheme."""

    action: Literal["describe"] = "describe"
    citation: Annotated[str, Field(max_length=200)] | None = None
    stems: Annotated[tuple[TrimmedName, ...], Field(min_length=1)] | None = None
    classes: tuple[str, ...] | None = None

    def translate_names(self, translator: SchemeTranslator) -> Self:
        classes = self.classes and tuple(map(translator.map_class, self.classes))
        return self.model_copy(update={"classes": classes})

    def format_summary(self) -> str:
        clauses = [
            self.citation is not None and f"citation form {self.citation or 'removed'}",
            self.stems and f"stems {', '.join(self.stems)}",
            self.classes is not None and f"classes {', '.join(self.classes) or 'left open'}",
        ]
        return f"Described ‘{self.lexeme}’: {'; '.join(clause for clause in clauses if clause)}"


class MarkImpossibleOperation(LexemeOperation):
    action: Literal["mark_impossible"] = "mark_impossible"
    verb_class: str
    region: Region

    def translate_names(self, translator: SchemeTranslator) -> Self:
        region = translator.map_region(self.region)
        verb_class = translator.map_class(self.verb_class)
        return self.model_copy(update={"verb_class": verb_class, "region": region})

    def format_summary(self) -> str:
        location = f"{describe_region(self.region)} in {self.verb_class}"
        return f"Marked as impossible for ‘{self.lexeme}’: {location}"


AnyLexemeOperation = Annotated[
    MergeLexemeOperation
    | RenameLexemeOperation
    | SplitLexemeOperation
    | UpdateLexemeOperation
    | MarkImpossibleOperation,
    Field(discriminator="action"),
]
