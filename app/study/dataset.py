"""The input of a study: natural-speech tokens, their scheme, and any reference paradigms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from app.coverage.attestation import Paradigm, ParadigmKey, Paradigms, build_paradigms
from app.coverage.tokens import TokenTable
from app.grammar.analysis.models import Lexeme
from app.grammar.scheme.cells import Cell, CellSpace
from app.inflection.features import build_example, build_query
from app.inflection.interface import InflectionExample, InflectionQuery


class ReferenceParadigm(NamedTuple):
    """A paradigm from outside the corpus, which supplies gold forms for testing."""

    lexeme: Lexeme
    """The corpus's lexeme, if the verb occurs in the corpus."""
    space: CellSpace
    paradigm: Paradigm


class CorpusForm(NamedTuple):
    """A distinct form in one cell. A syncretic form has one instance per cell."""

    key: ParadigmKey
    cell: Cell
    example: InflectionExample
    token_count: int


@dataclass(frozen=True, eq=False)
class StudyDataset:
    speech_tokens: TokenTable
    spaces: Mapping[str, CellSpace]
    lexemes: Mapping[str, Lexeme]
    references: Sequence[ReferenceParadigm] = ()

    @cached_property
    def attested_paradigms(self) -> Paradigms:
        return build_paradigms(self.speech_tokens)

    @cached_property
    def paradigm_keys_by_class(self) -> dict[str, list[ParadigmKey]]:
        """The paradigms of each class that has both cells and verbs, most frequent first."""
        return {
            class_name: keys
            for class_name, space in self.spaces.items()
            if space.cells
            and (keys := [key for key in self.attested_paradigms if key.verb_class == class_name])
        }

    @cached_property
    def corpus_forms(self) -> list[CorpusForm]:
        forms = []
        for key, paradigm in sorted(self.attested_paradigms.items()):
            lexeme, space = self.lexemes[key.lexeme], self.spaces[key.verb_class]
            for cell, cell_forms in sorted(paradigm.forms.items()):
                forms += [
                    CorpusForm(
                        key,
                        cell,
                        build_example(lexeme, space, cell, cell_form.form, cell_form.stem),
                        cell_form.attested,
                    )
                    for cell_form in cell_forms
                    if cell_form.form
                ]
        return forms

    def build_cell_query(self, key: ParadigmKey, cell: Cell) -> InflectionQuery:
        return build_query(self.lexemes[key.lexeme], self.spaces[key.verb_class], cell)
