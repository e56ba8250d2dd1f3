"""The classifications that Review offers for an unknown label, with their probabilities."""

from app.grammar.glossing.inventory import MeaningKind, find_label_meanings
from app.grammar.labeling.models import STANDARD_DIMENSIONS, TAM, LabelKind
from app.grammar.scheme.descriptions import LABEL_KIND_DESCRIPTIONS
from app.state.snapshot import Snapshot

Classification = tuple[LabelKind, str]
"""A kind and, for inflection, a dimension."""

MIN_PROBABILITY = 0.001
"""Given to the classifications that are offered for every label, if nothing supports them."""
_EQUIVALENT_KINDS = {MeaningKind.NON_FINITE: TAM, MeaningKind.NOMINAL: LabelKind.OUTER.value}


def estimate_classifications(snapshot: Snapshot, label: str) -> dict[Classification, float]:
    """Return the probability of each classification of `label`, from the draft or the inventory.

    TAM and every kind other than inflection are always included.
    """
    rows = [row for row in snapshot.analysis.scheme_draft.labels if row.label == label]
    row = max(rows, key=lambda row: row.tokens, default=None)
    probabilities = {
        (option.kind, option.dimension): option.probability
        for option in (row.options if row else ())
    }
    if row and row.kind and not probabilities:
        probabilities = {(row.kind, row.dimension): row.confidence}
    standard_options = [(LabelKind(kind), "") for kind in LABEL_KIND_DESCRIPTIONS]
    return dict.fromkeys([(LabelKind.INFLECTION, TAM), *standard_options], MIN_PROBABILITY) | (
        probabilities or _estimate_from_inventory(label)
    )


def describe_classification(kind: LabelKind, dimension: str) -> str:
    """Return the complement of "The label is".

    >>> describe_classification(LabelKind.INFLECTION, "tam")
    'tense or aspect'
    """
    if kind is not LabelKind.INFLECTION:
        return LABEL_KIND_DESCRIPTIONS[kind]
    return "tense or aspect" if dimension == TAM else f"inflection for {dimension}"


def are_synonyms(label: str, other_label: str) -> bool:
    """Return whether two labels have the same usual meaning. A numeric suffix distinguishes them.

    >>> are_synonyms("PAST", "PST"), are_synonyms("PST2", "PST"), are_synonyms("XX", "YY")
    (True, False, False)
    """
    return any(
        label in meaning.labels and other_label in meaning.labels
        for meaning in find_label_meanings(label)
    )


def _estimate_from_inventory(label: str) -> dict[Classification, float]:
    """Give each kind of each meaning of `label` half the probability of the previous one."""
    kinds = (kind for meaning in find_label_meanings(label) for kind in meaning.kinds)
    probabilities: dict[Classification, float] = {}
    for rank, kind in enumerate(kinds, 1):
        name = _EQUIVALENT_KINDS.get(kind, kind.value)
        if name in STANDARD_DIMENSIONS:
            probabilities.setdefault((LabelKind.INFLECTION, name), 0.5**rank)
        elif name in LabelKind:
            probabilities.setdefault((LabelKind(name), ""), 0.5**rank)
    return probabilities
