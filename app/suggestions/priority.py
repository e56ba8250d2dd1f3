"""Ordering of the suggestion queue by the coverage that accepting a suggestion would add."""

from collections.abc import Mapping
from enum import StrEnum

from app.coverage.attestation import Paradigm, Paradigms
from app.suggestions.pipeline import WordSuggestion
from app.suggestions.training_data import VerbParse


class CoverageGain(StrEnum):
    NEW_CLASS_CELL = "new cell for the class"
    NEW_VERB_CELL = "new cell for this verb"
    NEW_FORM = "new form"
    ALREADY_ATTESTED = "already attested"


_GAIN_WEIGHTS = {
    CoverageGain.NEW_CLASS_CELL: 1.5,
    CoverageGain.NEW_VERB_CELL: 1.0,
    CoverageGain.NEW_FORM: 0.2,
    CoverageGain.ALREADY_ATTESTED: 0.05,
}
NEW_CELL_GAINS = (CoverageGain.NEW_CLASS_CELL, CoverageGain.NEW_VERB_CELL)


class PriorityScorer:
    def __init__(self, paradigms: Paradigms, pooled: Mapping[str, Paradigm]) -> None:
        """`pooled` maps each verb class to the union of its lexemes' paradigms."""
        self._paradigms = paradigms
        self._attested_cells_by_class = {
            class_name: paradigm.attested_cells for class_name, paradigm in pooled.items()
        }

    def classify_gain(self, parse: VerbParse) -> CoverageGain:
        if parse.cell not in self._attested_cells_by_class[parse.verb_class]:
            return CoverageGain.NEW_CLASS_CELL
        cell_forms = self._paradigms.get(parse.paradigm_key, Paradigm()).forms.get(parse.cell, ())
        attested_forms = {form.form for form in cell_forms if form.attested}
        if parse.form in attested_forms:
            return CoverageGain.ALREADY_ATTESTED
        return CoverageGain.NEW_FORM if attested_forms else CoverageGain.NEW_VERB_CELL

    def compute_priority(self, suggestion: WordSuggestion) -> tuple[bool, float]:
        """Return a sort key: whether the top analysis adds a cell or verb, then expected gain."""
        gains = [
            (self.classify_gain(parse), probability) for parse, probability in suggestion.analyses
        ]
        is_new = bool(suggestion.new_stem) or gains[0][0] in NEW_CELL_GAINS
        return is_new, sum(_GAIN_WEIGHTS[gain] * probability for gain, probability in gains)
