"""What each label is taken for: its class, its meaning, and the label that it is the same as."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from string import digits

from app.grammar.aggregation import sum_counts
from app.grammar.glossing.inventory import LabelMeaning, MeaningKind
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.models import LabelDeclaration, LabelKey
from app.grammar.labeling.occurrences import LabelProfile
from app.grammar.labeling.priors import LabelClass, LabelPrior, get_label_class
from app.grammar.labeling.template import AffixTemplate

SLOT_MEANING_FACTOR = 8
"""How much likelier a meaning is if all the other labels of its slot are of its kind."""
MIN_MEANING_SHARE = 0.6
"""A meaning is assumed only if it has this share of the label's meanings of its class."""

_STRAY_CHARACTERS = '?!*{}"'
"""A prime is no stray character: PST' may be another tense than PST."""


@dataclass(eq=False, slots=True)
class LabelDecision:
    profile: LabelProfile
    declaration: LabelDeclaration
    """Completed from the labels that it is declared the same as."""
    prior: LabelPrior
    probabilities: Sequence[float]
    """By `LabelClass`."""
    reason: str
    same_as: str = ""
    dimension: str = ""

    @property
    def label_class(self) -> LabelClass:
        return max(LabelClass, key=self.probabilities.__getitem__)

    @property
    def outcome(self) -> tuple[LabelClass, str, str, str]:
        """What must differ for two readings of a label to be told apart."""
        meaning = self.declaration.meaning if self.label_class is LabelClass.INFLECTION else ""
        return self.label_class, self.dimension, self.same_as, meaning.casefold()

    @property
    def meaning_kind(self) -> MeaningKind | None:
        reading = self.prior.choose_reading(self.label_class)
        return reading[1] if reading else None

    @property
    def meaning(self) -> LabelMeaning | None:
        """The inventory's meaning, unless the label has none of its class, or several."""
        reading = self.prior.choose_reading(self.label_class)
        if reading is None:
            return None
        own_weight = sum(
            weight
            for (meaning, kind), weight in self.prior.weights.items()
            if meaning is reading[0] and get_label_class(kind) is self.label_class
        )
        total = self.prior.class_probabilities[self.label_class]
        return reading[0] if own_weight >= MIN_MEANING_SHARE * total else None

    @property
    def meaning_text(self) -> str:
        if self.declaration.meaning or not self.meaning:
            return self.declaration.meaning
        label = self.profile.key.label
        return f"{self.meaning.name} {label.removeprefix(label.rstrip(digits) or label)}".strip()


def favor_slot_meanings(decisions: Sequence[LabelDecision], template: AffixTemplate) -> None:
    """Favor the meanings of the kind that a label's slot has: DIR beside INV is a voice."""

    def get_group(kind: MeaningKind | None) -> MeaningKind | None:
        return MeaningKind.TAM if kind is MeaningKind.NON_FINITE else kind

    kinds = [get_group(decision.meaning_kind) for decision in decisions]
    for decision in decisions:
        members = template.list_members(int(template.positions[decision.profile.index]))
        kind_counts = sum_counts(
            (kinds[member.index], member.token_count)
            for member in members
            if member is not decision.profile
        )
        total = max(1, kind_counts.total())
        weights = {
            reading: weight * (1 + SLOT_MEANING_FACTOR * kind_counts[get_group(reading[1])] / total)
            for reading, weight in decision.prior.weights.items()
        }
        weight_sum = sum(weights.values())
        decision.prior = replace(
            decision.prior,
            weights={reading: weight / weight_sum for reading, weight in weights.items()},
        )


def link_synonyms(decisions: Sequence[LabelDecision], declarations: DeclarationTable) -> None:
    """Set each `same_as`, and give a label the class of the one that it is the same as.

    Undeclared synonyms have one meaning or differ only in stray punctuation, and never meet.
    """
    by_key = {decision.profile.key: decision for decision in decisions}
    by_identity: dict[object, LabelDecision] = {}
    for decision in decisions:
        key = decision.profile.key
        target_key = declarations.list_synonym_chain(key)[-1]
        target = _find_decision(by_key, target_key) if target_key != key else None
        if target_key == key:
            candidates = (
                by_identity.setdefault(item, decision) for item in _list_identities(decision)
            )
            target = next((item for item in [*candidates] if _are_synonyms(decision, item)), None)
        if target:
            decision.probabilities, decision.prior = target.probabilities, target.prior
            target_key = LabelKey(target.same_as) if target.same_as else target.profile.key
        if target_key.label != key.label:
            decision.same_as = target_key.label
            decision.reason = f"It is another spelling of {target_key.label}."


def _find_decision(by_key: Mapping[LabelKey, LabelDecision], key: LabelKey) -> LabelDecision | None:
    return by_key.get(key) or by_key.get(LabelKey(key.label))


def _list_identities(decision: LabelDecision) -> list[object]:
    label = decision.profile.key.label
    has_own_meaning = (
        decision.label_class is LabelClass.INFLECTION
        and not decision.profile.is_lexical
        and not label[-1].isdigit()
        and decision.meaning
        and decision.prior.is_exact
        # "past (of statives)" and "past (of others)" are two things.
        and not re.search("[(,;:]", decision.declaration.meaning)
    )
    identities = [label.strip(_STRAY_CHARACTERS), has_own_meaning and decision.meaning]
    return list(filter(None, identities))


def _are_synonyms(decision: LabelDecision, other: LabelDecision) -> bool:
    meanings = {item.declaration.meaning.casefold() for item in (decision, other)} - {""}
    return (
        decision.profile.key.label != other.profile.key.label
        # A label that is declared the same as itself is the same as no other.
        and not (decision.declaration.same_as or other.declaration.same_as)
        and len(meanings) <= 1
        and (not decision.declaration.kind or decision.label_class is other.label_class)
        and decision.declaration.dimension in ("", other.declaration.dimension)
        and set(decision.profile.layouts).isdisjoint(other.profile.layouts)
    )
