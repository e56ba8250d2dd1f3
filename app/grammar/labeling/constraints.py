"""The rules that exclude some classes for a label, whatever the classifier's weights say."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np

from app.grammar.aggregation import compute_intraclass_correlation
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.parser import is_roman_numeral, is_series_label
from app.grammar.labeling.features import Array
from app.grammar.labeling.occurrences import (
    MIN_TESTABLE_FORM_COUNT,
    LabelOccurrences,
    LabelProfile,
    VerbLayout,
    count_roots,
)
from app.grammar.labeling.priors import LabelClass, LabelPrior

MIN_CONSTANT_CORRELATION = 0.7
MIN_PRODUCTIVE_ROOT_COUNT = 3
"""A label is constant for each verb if it has that correlation, with this many roots."""
MIN_NUMERAL_CONSTANCY = 0.9
"""Numerals are conjugations if this fraction of their forms have their verb's usual one."""
MIN_CLASS_FRACTION = 0.08
"""A constant label on a smaller fraction of the verb tokens may be derivation."""
MIN_ENCLOSED_RATE = 0.25
"""A label that stands inside inflection in this fraction of its tokens is not outer material."""
MIN_REDUNDANT_DEPENDENCE = 0.9
"""A label is redundant above this dependence on the labels that it follows from."""
MAX_OPTIONAL_FRACTION = 0.1
"""A clitic on a smaller fraction of the verb tokens is optional."""
MIN_FUSION_RATE = 0.9
"""Two labels are one exponent if they share a morph in this fraction of the tokens."""

_ALL_CLASSES = frozenset(LabelClass)
_INFLECTION_CLASSES = frozenset([LabelClass.AGREEMENT, LabelClass.INFLECTION])
_ROLE_LETTERS = frozenset("SAPOU")


class _Rule(NamedTuple):
    applies_to: Callable[[LabelProfile], bool]
    checked_classes: Collection[LabelClass]
    allowed_classes: Collection[LabelClass]
    reason: str


class Violation(NamedTuple):
    profile: LabelProfile
    allowed_classes: Collection[LabelClass]
    reason: str


class ConstraintChecker:
    """Checks the likeliest classes of `beliefs`. `priors` is by `LabelProfile.index`."""

    def __init__(
        self,
        occurrences: LabelOccurrences,
        priors: list[LabelPrior],
        beliefs: Array,
    ) -> None:
        self._occurrences, self._priors = occurrences, priors
        self._classes = [LabelClass(index) for index in np.argmax(beliefs, axis=1)]

    def iter_violations(self) -> Iterator[Violation]:
        """Yield the first rule that each label breaks."""
        rules = [
            _Rule(
                self._is_redundant_series,
                _ALL_CLASSES,
                {LabelClass.IGNORED},
                "It names a series of affixes, which follows from the TAM.",
            ),
            _Rule(
                self._is_constant,
                _INFLECTION_CLASSES | {LabelClass.DERIVATION},
                {LabelClass.INFLECTION_CLASS},
                "It is nearly constant for each verb.",
            ),
            _Rule(
                self._is_role_without_person,
                {LabelClass.AGREEMENT},
                _ALL_CLASSES - {LabelClass.AGREEMENT},
                "It is spelled like agreement, but never goes with a person.",
            ),
            _Rule(
                self._is_added_clitic,
                {LabelClass.INFLECTION},
                {LabelClass.OUTER},
                "It is a clitic on verbs that have a TAM without it.",
            ),
            _Rule(
                self._follows_from_agreement,
                {LabelClass.INFLECTION},
                {LabelClass.IGNORED},
                "It follows from the agreement.",
            ),
            _Rule(
                self._is_second_root,
                {LabelClass.INFLECTION, LabelClass.OUTER},
                {LabelClass.DERIVATION},
                "It is a second root.",
            ),
            _Rule(
                self._is_derivational_affix,
                {LabelClass.OUTER},
                {LabelClass.DERIVATION},
                "That is its usual meaning, and only verbs have it.",
            ),
            _Rule(
                self._is_often_enclosed,
                {LabelClass.OUTER},
                {LabelClass.DERIVATION, LabelClass.IGNORED},
                "It often stands inside the inflection, so it cannot be cut off.",
            ),
        ]
        for profile, label_class in zip(self._occurrences.profiles, self._classes, strict=True):
            violations = (
                Violation(profile, rule.allowed_classes, rule.reason)
                for rule in rules
                if label_class in rule.checked_classes and rule.applies_to(profile)
            )
            if violation := next(violations, None):
                yield violation

    def _has_kind(self, profile: LabelProfile, *kinds: MeaningKind) -> bool:
        return self._priors[profile.index].get_probability(*kinds) > 1 / 2

    def _is_redundant_series(self, profile: LabelProfile) -> bool:
        if not is_series_label(profile.key.label):
            return False
        tam = {item for item in self._occurrences.profiles if self._has_kind(item, MeaningKind.TAM)}
        return self._occurrences.compute_dependence([profile], tam) > MIN_REDUNDANT_DEPENDENCE

    def _is_constant(self, profile: LabelProfile) -> bool:
        if (
            profile.usual_slot == "clitic"
            or profile.has_person
            or profile.is_lexical
            # Valency is constant for each verb too, and so are the roles of its persons.
            or 2 * profile.merged_count > profile.token_count
            or self._has_kind(profile, MeaningKind.POLARITY, MeaningKind.NON_FINITE)
        ):
            return False
        is_rare = profile.token_count < MIN_CLASS_FRACTION * self._occurrences.token_count
        is_derivation = self._classes[profile.index] is LabelClass.DERIVATION
        if is_derivation and is_rare and not self._has_kind(profile, MeaningKind.TAM):
            return False
        is_numeral = is_roman_numeral(profile.key.label) and not is_derivation
        return (is_numeral and self._are_numerals_constant()) or (
            len(profile.root_counts) >= MIN_PRODUCTIVE_ROOT_COUNT
            and compute_intraclass_correlation(profile.root_counts, self._occurrences.root_counts)
            > MIN_CONSTANT_CORRELATION
        )

    def _are_numerals_constant(self) -> bool:
        """Return whether each verb keeps to one Roman numeral, as it would not to one gender."""
        numerals = [item for item in self._occurrences.profiles if is_roman_numeral(item.key.label)]
        totals = {root: count for root, count in count_roots(numerals).items() if count > 1}
        usual_count = sum(max(item.root_counts[root] for item in numerals) for root in totals)
        form_count = sum(totals.values())
        return (
            len(numerals) > 1
            and form_count >= MIN_TESTABLE_FORM_COUNT
            and usual_count >= MIN_NUMERAL_CONSTANCY * form_count
        )

    def _is_role_without_person(self, profile: LabelProfile) -> bool:
        """Return whether it is, or is fused with, a role letter that no person ever has."""
        letters = [item for item in self._occurrences.profiles if item.key.label in _ROLE_LETTERS]
        persons = {item for item in self._occurrences.profiles if item.has_person}
        unused_letters = {item for item in letters if not item.compute_fusion_rate(persons)}
        return (
            not profile.has_person
            and profile.compute_fusion_rate(unused_letters) >= MIN_FUSION_RATE
        )

    def _list_profiles(self, label_class: LabelClass) -> set[LabelProfile]:
        return {
            item for item in self._occurrences.profiles if self._classes[item.index] is label_class
        }

    def _is_added_clitic(self, profile: LabelProfile) -> bool:
        """Return whether it is an optional clitic of one TAM label, beside the verb's own TAM."""
        if profile.usual_slot != "clitic" or not self._has_kind(profile, MeaningKind.TAM):
            return False
        others = self._list_profiles(LabelClass.INFLECTION) - {profile}
        tam = {item for item in others if self._has_kind(item, MeaningKind.TAM)}
        added_count = sum(
            layout.token_count
            for layout in profile.layouts
            if [profile] in layout.profiles
            and any(not tam.isdisjoint(labels) for labels in layout.profiles)
        )
        is_optional = profile.token_count < MAX_OPTIONAL_FRACTION * self._occurrences.token_count
        return is_optional and 2 * added_count > profile.token_count

    def _follows_from_agreement(self, profile: LabelProfile) -> bool:
        """An unknown label is exempt, because a mood too may be confined to one person."""
        if not self._has_kind(
            profile, MeaningKind.VOICE, MeaningKind.HONORIFIC, MeaningKind.VERBAL_NUMBER
        ):
            return False
        agreement = self._list_profiles(LabelClass.AGREEMENT)
        return self._occurrences.compute_dependence([profile], agreement) > MIN_REDUNDANT_DEPENDENCE

    def _is_second_root(self, profile: LabelProfile) -> bool:
        """Without other evidence, a word that is no clitic is a root if few verbs have it."""
        label, occurrences = profile.key.label, self._occurrences
        is_outer = self._classes[profile.index] is LabelClass.OUTER
        is_rare = is_outer and len(profile.root_counts) < MIN_PRODUCTIVE_ROOT_COUNT
        return profile.is_lexical and (
            label in occurrences.root_labels or (is_rare and label in occurrences.free_labels)
        )

    def _is_derivational_affix(self, profile: LabelProfile) -> bool:
        """Return whether only its position suggests that it is outer, as for a final causative."""
        is_affix = profile.usual_slot != "clitic" and not profile.is_lexical
        is_derivation = self._has_kind(profile, MeaningKind.DERIVATION)
        return is_affix and is_derivation and not profile.non_verb_count

    def _is_often_enclosed(self, profile: LabelProfile) -> bool:
        enclosed_count = sum(
            layout.token_count for layout in profile.layouts if self._is_enclosed(profile, layout)
        )
        return enclosed_count >= MIN_ENCLOSED_RATE * profile.token_count

    def _is_enclosed(self, profile: LabelProfile, layout: VerbLayout) -> bool:
        """Return whether an inflectional morph stands between the label and the word's edge.

        Whatever follows the case of a non-finite form is outer too, and `DEF.PL` is no inflection.
        """
        morphs = layout.profiles
        index = next(index for index, labels in enumerate(morphs) if profile in labels)
        if index == layout.root_index or any(
            self._has_kind(item, MeaningKind.NON_FINITE) for labels in morphs for item in labels
        ):
            return False
        outer_morphs = morphs[:index] if index < layout.root_index else morphs[index + 1 :]
        return any(
            LabelClass.OUTER not in classes and not classes.isdisjoint(_INFLECTION_CLASSES)
            for classes in (
                {self._classes[item.index] for item in labels} for labels in outer_morphs
            )
        )
