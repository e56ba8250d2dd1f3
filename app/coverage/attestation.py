"""Paradigms built from verb tokens, and the first attestation of each cell."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from app.coverage.tokens import TokenTable
from app.grammar.analysis.models import PlacementStatus
from app.grammar.scheme.cells import Cell, CellSpace


class ParadigmKey(NamedTuple):
    lexeme: str
    verb_class: str


ParadigmCell = tuple[ParadigmKey, Cell]
WHOLE_CELL = ""
"""In place of a rejected form: the speaker rejected the cell itself."""


class FormStatus(StrEnum):
    """The source of a form, from the strongest evidence for it to the weakest."""

    ATTESTED = "attested"
    ELICITED = "elicited"
    ACCEPTED = "accepted"
    """A speaker agreed to the form when it was offered, and nobody produced it."""
    PREDICTED = "predicted"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class FormEvidence:
    """One form of one cell, with the evidence for it."""

    form: str
    stem: str = ""
    attested: int = 0
    """The token count in natural texts."""
    elicited: int = 0
    """The number of tokens in elicited texts plus answers on elicitation sheets."""
    texts: tuple[str, ...] = ()
    """The sorted keys of the texts that contain the form."""
    offered: bool = False
    """Whether a speaker only accepted the model's prediction. Displayed, but not trained on."""

    @property
    def status(self) -> FormStatus:
        if self.attested:
            return FormStatus.ATTESTED
        return FormStatus.ACCEPTED if self.offered else FormStatus.ELICITED


@dataclass(frozen=True, slots=True)
class Paradigm:
    """The known forms of one lexeme in one class. Each cell's forms are most frequent first."""

    forms: Mapping[Cell, Sequence[FormEvidence]] = field(default_factory=dict)
    rejected_forms: Mapping[Cell, Sequence[str]] = field(default_factory=dict)
    """The forms that speakers rejected, which may include `WHOLE_CELL`."""

    @property
    def token_count(self) -> int:
        return sum(evidence.attested for forms in self.forms.values() for evidence in forms)

    @property
    def attested_cells(self) -> set[Cell]:
        return {cell for cell, forms in self.forms.items() if any(form.attested for form in forms)}

    def with_evidence(self, cell: Cell, evidence: FormEvidence) -> Paradigm:
        """Return a copy with `evidence` merged into `cell`."""
        merged = merge_evidence([*self.forms.get(cell, ()), evidence])
        return replace(self, forms={**self.forms, cell: merged})

    def with_rejection(self, cell: Cell, form: str) -> Paradigm:
        """Return a copy in which `form` is rejected for `cell`."""
        forms = sorted({*self.rejected_forms.get(cell, ()), form})
        return replace(self, rejected_forms={**self.rejected_forms, cell: forms})


Paradigms = Mapping[ParadigmKey, Paradigm]


def merge_evidence(evidence: Sequence[FormEvidence]) -> Sequence[FormEvidence]:
    """Sum `evidence` by form, and sort the result by descending frequency.

    An acceptance adds nothing to a form that somebody produced.

    >>> merged = merge_evidence([FormEvidence(form, attested=1) for form in ("a", "b", "b")])
    >>> [(evidence.form, evidence.attested) for evidence in merged]
    [('b', 2), ('a', 1)]
    """
    if len(evidence) == 1:
        return evidence
    evidence_by_form = defaultdict(list)
    for item in evidence:
        evidence_by_form[item.form].append(item)
    groups = {
        form: [item for item in group if not item.offered] or group
        for form, group in evidence_by_form.items()
    }
    merged = [
        FormEvidence(
            form,
            max(group, key=lambda item: (item.attested + item.elicited, item.stem)).stem,
            sum(item.attested for item in group),
            sum(item.elicited for item in group),
            tuple(sorted({text for item in group for text in item.texts})),
            all(item.offered for item in group),
        )
        for form, group in groups.items()
    ]
    return sorted(
        merged, key=lambda item: (-item.attested, item.offered, -item.elicited, item.form)
    )


def build_paradigms(tokens: TokenTable) -> dict[ParadigmKey, Paradigm]:
    """Group the placed `tokens` into paradigms, in descending order of token count."""
    texts = tokens.corpus.texts
    in_elicited_text = np.array([text.is_elicited for text in texts], bool)[tokens.text_indices]
    elicited_counts = Counter(tokens.word_ids[in_elicited_text].tolist())
    text_keys_by_word_id = defaultdict(set)
    for word_id, index in zip(tokens.word_ids.tolist(), tokens.text_indices.tolist(), strict=True):
        text_keys_by_word_id[word_id].add(texts[index].key)

    evidence: dict[ParadigmKey, dict[Cell, list[FormEvidence]]] = defaultdict(dict)
    for word_id, count in tokens.counts_by_word_id.items():
        placement = tokens.placements[word_id]
        if placement.status is PlacementStatus.PLACED:
            elicited_count = elicited_counts[word_id]
            form_evidence = FormEvidence(
                placement.form,
                placement.stem,
                count - elicited_count,
                elicited_count,
                tuple(sorted(text_keys_by_word_id[word_id])),
            )
            cells = evidence[ParadigmKey(placement.lexeme, placement.verb_class)]
            cells.setdefault(placement.cell, []).append(form_evidence)
    paradigms = {
        key: Paradigm({cell: merge_evidence(forms) for cell, forms in cells.items()})
        for key, cells in evidence.items()
    }
    ranked_keys = sorted(
        paradigms, key=lambda key: (-paradigms[key].token_count, -len(paradigms[key].forms), key)
    )
    return {key: paradigms[key] for key in ranked_keys}


def pool_paradigms(paradigms: Iterable[Paradigm]) -> Paradigm:
    """Return the union of `paradigms`, in which a cell is filled if any verb fills it.

    Rejections are omitted, since each holds for one verb only.
    """
    forms: dict[Cell, list[FormEvidence]] = defaultdict(list)
    for paradigm in paradigms:
        for cell, evidence in paradigm.forms.items():
            forms[cell] += evidence
    return Paradigm(dict(forms))


def find_first_attestations(
    speech_tokens: TokenTable, space: CellSpace, lexemes: Collection[str] | None = None
) -> dict[Cell, int]:
    """Return the unit number at which each cell of `space` is first attested, in ascending order.

    Only tokens of `lexemes` count, or of all verbs if it is None. Doubtful cells are omitted.
    """
    possible_cells = set(space.cells)
    first_units: dict[Cell, int] = {}
    for word_id, unit in speech_tokens.first_unit_by_word_id.items():
        placement = speech_tokens.placements[word_id]
        if (
            placement.status is PlacementStatus.PLACED
            and placement.verb_class == space.name
            and placement.cell in possible_cells
            and (lexemes is None or placement.lexeme in lexemes)
        ):
            first_units.setdefault(placement.cell, unit)
    return first_units
