"""What a label's spelling and declaration say of it, before its distribution is seen."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from app.grammar.glossing.inventory import (
    LabelMeaning,
    MeaningKind,
    find_label_meanings,
    find_meaning,
    iter_named_meanings,
)
from app.grammar.labeling.models import AGREEMENT, LabelDeclaration, LabelKind

SECONDARY_MEANING_WEIGHT = 0.2
"""The weight of a label's less usual meaning, relative to its usual one."""
KIND_WEIGHT_DECAY = 0.4
"""The weight of each kind of a meaning, relative to the kind that is listed before it."""


class LabelClass(IntEnum):
    """The outcomes of the classifier: `LabelKind`, with agreement apart from other inflection."""

    AGREEMENT = 0
    INFLECTION = 1
    DERIVATION = 2
    OUTER = 3
    INFLECTION_CLASS = 4
    IGNORED = 5

    @property
    def kind(self) -> LabelKind:
        return LabelKind.INFLECTION if self is LabelClass.AGREEMENT else LabelKind[self.name]


_CLASSES_BY_MEANING_KIND = {
    MeaningKind.AGREEMENT: LabelClass.AGREEMENT,
    MeaningKind.INFLECTION_CLASS: LabelClass.INFLECTION_CLASS,
    MeaningKind.DERIVATION: LabelClass.DERIVATION,
    MeaningKind.NOMINAL: LabelClass.OUTER,
    MeaningKind.OUTER: LabelClass.OUTER,
    MeaningKind.WORD: LabelClass.OUTER,
    MeaningKind.IGNORED: LabelClass.IGNORED,
    MeaningKind.FILLER: LabelClass.IGNORED,
}


def get_label_class(kind: MeaningKind) -> LabelClass:
    return _CLASSES_BY_MEANING_KIND.get(kind, LabelClass.INFLECTION)


@dataclass(frozen=True, slots=True)
class LabelPrior:
    weights: dict[tuple[LabelMeaning, MeaningKind], float]
    """The probability of each reading. Empty for an unknown label."""
    allowed_classes: tuple[LabelClass, ...]
    is_exact: bool = True
    """False if the meanings are only mentioned in a longer description."""

    @property
    def class_probabilities(self) -> NDArray[np.float64]:
        probabilities = np.zeros(len(LabelClass))
        for (_, kind), weight in self.weights.items():
            probabilities[get_label_class(kind)] += weight
        return probabilities

    def get_probability(self, *kinds: MeaningKind) -> float:
        return sum(weight for (_, kind), weight in self.weights.items() if kind in kinds)

    def choose_reading(self, label_class: LabelClass) -> tuple[LabelMeaning, MeaningKind] | None:
        """Return the likeliest reading that is of `label_class`, if there is one."""
        readings = [key for key in self.weights if get_label_class(key[1]) is label_class]
        return max(readings, key=self.weights.__getitem__, default=None)


def find_declared_meaning(declaration: LabelDeclaration) -> LabelMeaning | None:
    return find_meaning(declaration.meaning) if declaration.meaning else None


def build_prior(label: str, declaration: LabelDeclaration, *, is_agreement: bool) -> LabelPrior:
    """Return the prior of `label`. `is_agreement` is whether it can be read as agreement.

    A declared kind allows no other. Nor does a meaning that the inventory knows.

    >>> declaration = LabelDeclaration(label="I", meaning="independent")
    >>> [item.name for item in build_prior("I", declaration, is_agreement=True).allowed_classes]
    ['INFLECTION']
    """
    allowed_classes = list(LabelClass if is_agreement else [*LabelClass][1:])
    meaning_weights = _weigh_meanings(label, declaration)
    if meaning := find_declared_meaning(declaration):
        allowed_classes = sorted(set(map(get_label_class, meaning.kinds)))
    if declaration.kind:
        classes = [item for item in LabelClass if item.kind is declaration.kind]
        allowed_classes = [item for item in classes if item in allowed_classes] or classes
    if declaration.dimension:
        is_declared_agreement = declaration.dimension == AGREEMENT
        allowed_classes = [LabelClass.AGREEMENT if is_declared_agreement else LabelClass.INFLECTION]
    weights = {
        (meaning, kind): weight * KIND_WEIGHT_DECAY**index
        for meaning, weight in meaning_weights.items()
        for index, kind in enumerate(meaning.kinds)
    }
    total = sum(weights.values())
    return LabelPrior(
        {key: weight / total for key, weight in weights.items()},
        tuple(allowed_classes),
        is_exact=bool(meaning or not declaration.meaning),
    )


def _weigh_meanings(label: str, declaration: LabelDeclaration) -> dict[LabelMeaning, float]:
    if meaning := find_declared_meaning(declaration):
        return {meaning: 1}
    if declaration.meaning:
        # The last name is the head of an English phrase: a locative converb is a converb.
        meanings = list(iter_named_meanings(declaration.meaning))
        return dict.fromkeys(meanings, KIND_WEIGHT_DECAY) | dict.fromkeys(meanings[-1:], 1)
    weights = {
        meaning: 1 if label.rstrip("0123456789") in meaning.labels else SECONDARY_MEANING_WEIGHT
        for meaning in find_label_meanings(label)
    }
    if not weights and (meaning := find_meaning(label)):
        return {meaning: 1}
    return weights
