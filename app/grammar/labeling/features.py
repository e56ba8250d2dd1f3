"""The evidence on each label, as the input of the classifier.

Some features are fixed. Others depend on the current beliefs about the neighboring labels.
"""

from collections.abc import Mapping, Sequence
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from app.grammar.aggregation import compute_intraclass_correlation
from app.grammar.glossing.arguments import VerbArgument
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.parser import is_roman_numeral, is_series_label
from app.grammar.labeling.agreement_notation import parse_reading
from app.grammar.labeling.neighbors import LabelNeighbors
from app.grammar.labeling.occurrences import LabelOccurrences, LabelProfile, count_roots
from app.grammar.labeling.priors import LabelClass, LabelPrior
from app.grammar.labeling.template import AffixTemplate

Array = NDArray[np.float64]

FULL_SHARE = 0.15
"""The fraction of the verb tokens at which a label is as frequent as can matter."""
SMOOTHING_COUNT = 2
"""The number of imaginary tokens that pull a rate toward having no effect."""


class FeatureExtractor:
    """`priors` is by `LabelProfile.index`. `readings` spells labels as agreement."""

    def __init__(
        self,
        occurrences: LabelOccurrences,
        template: AffixTemplate,
        priors: Sequence[LabelPrior],
        readings: Mapping[str, str],
    ) -> None:
        self._occurrences, self._template = occurrences, template
        profiles = occurrences.profiles
        self._neighbors = LabelNeighbors(occurrences)
        self._arguments = [parse_reading(readings.get(item.key.label, "")) for item in profiles]
        self._has_person = np.array([bool(argument.persons) for argument in self._arguments])
        self._slot_root_counts = {
            position: count_roots(template.list_members(position))
            for position in set(template.positions.tolist())
        }
        rows = [self._describe_distribution(profile) for profile in profiles]
        self._distribution = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        self.set_priors(priors)

    def set_priors(self, priors: Sequence[LabelPrior]) -> None:
        self.prior_probabilities = np.array([prior.class_probabilities for prior in priors])
        self.prior_probabilities[self._has_person] = np.eye(len(LabelClass))[LabelClass.AGREEMENT]
        self._kind_shares = {
            kind: np.array([prior.get_probability(kind) for prior in priors]) * ~self._has_person
            for kind in MeaningKind
        }

    def extract_features(self, beliefs: Array) -> dict[str, Array]:
        """Return each feature by label, or by label and class, given each label's `beliefs`."""
        shares, fixed, prior = self._kind_shares, self._distribution, self.prior_probabilities
        other_share = shares[MeaningKind.POLARITY] + shares[MeaningKind.DIRECTION]
        tam = beliefs[:, LabelClass.INFLECTION] * (1 - other_share)
        groups = {
            "agreement": beliefs[:, LabelClass.AGREEMENT],
            "person": beliefs[:, LabelClass.AGREEMENT] * self._has_person,
            "tam": tam,
            "non_finite": tam * np.minimum(1, 2 * shares[MeaningKind.NON_FINITE]),
            "derivation": beliefs[:, LabelClass.DERIVATION],
            "outer": beliefs[:, LabelClass.OUTER],
        }
        rates = self._neighbors.compute_rates(groups)
        is_unknown = 1 - prior.sum(axis=1)
        tam_rate = self._neighbors.compute_overall_rate(tam)
        replaces_tam = np.maximum(0, tam_rate - rates["tam_elsewhere"])
        return {
            "prior": prior,
            "prior_root": np.sqrt(prior),
            "prior_of_word": prior * fixed["word"][:, None],
            "slot_beliefs": self._average_slot_beliefs(beliefs),
            "fused_beliefs": self._neighbors.average_fused_beliefs(beliefs),
            "unknown": is_unknown,
            "usually_nominal": shares[MeaningKind.NOMINAL],
            "usually_non_finite": shares[MeaningKind.NON_FINITE],
            "usually_direction": shares[MeaningKind.DIRECTION],
            "usually_polarity": shares[MeaningKind.POLARITY],
            **fixed,
            "person_fused": rates["person_fused"] * ~self._has_person,
            "non_finite_inside": rates["non_finite_inside"],
            "replaces_tam": replaces_tam * (1 - fixed["word"]),
            **{
                f"{group}_{relation}": rates[f"{group}_{relation}"]
                for group in ("agreement", "tam", "derivation", "outer")
                for relation in ("inside", "outside")
            },
        }

    def _average_slot_beliefs(self, beliefs: Array) -> Array:
        """Return the mean belief about the other labels of each label's slot."""
        positions = self._template.positions
        weights = np.sqrt([profile.token_count for profile in self._occurrences.profiles])
        members = (positions[:, None] == positions) * weights
        np.fill_diagonal(members, 0)
        return np.asarray(members @ beliefs / (members.sum(axis=1)[:, None] + SMOOTHING_COUNT))

    def _describe_distribution(self, profile: LabelProfile) -> dict[str, float]:
        occurrences, label = self._occurrences, profile.key.label
        argument, morph_count = self._arguments[profile.index], profile.slot_counts.total()
        position = int(self._template.positions[profile.index])
        return {
            "bias": 1,
            "prefix": profile.slot_counts["prefix"] / morph_count,
            "in_root": profile.slot_counts["root"] / morph_count,
            "clitic": profile.slot_counts["clitic"] / morph_count,
            "word": profile.lexical_count / morph_count,
            "frequent": sqrt(min(1, profile.token_count / occurrences.token_count / FULL_SHARE)),
            "many_roots": log(1 + len(profile.root_counts)) / log(1 + len(occurrences.root_counts)),
            "constant_per_verb": compute_intraclass_correlation(
                profile.root_counts, occurrences.root_counts
            ),
            "constant_in_slot": compute_intraclass_correlation(
                profile.root_counts, self._slot_root_counts[position]
            ),
            "on_non_verbs": profile.non_verb_count
            / (profile.non_verb_count + profile.token_count + SMOOTHING_COUNT),
            "at_edge": self._neighbors.edge_rates[profile.index],
            "beside_root": self._neighbors.adjacency_rates[profile.index],
            "number": bool(argument.numbers or argument.clusivity) and not argument.persons,
            "gender": bool(argument.genders) and not argument.persons,
            "role": bool(argument.roles) and argument.without_roles == VerbArgument(),
            "completes_person": profile.merged_count / morph_count * (not argument.persons),
            "clashes": self._measure_clashes(profile),
            "contrasts": self._measure_contrast(profile),
            "numeral": is_roman_numeral(label) or is_series_label(label),
        }

    def _measure_clashes(self, profile: LabelProfile) -> float:
        """Return how often a gender or role shares its morph with a rival, as in `3SBJ.A`."""
        argument = self._arguments[profile.index]
        if argument.persons or argument == VerbArgument():
            return 0
        clash_count = sum(
            layout.token_count
            for layout in profile.layouts
            for labels in layout.profiles
            if profile in labels
            and sum(self._has_person[other.index] for other in labels) < 2
            and any(
                not argument.unify_with(rival) or (argument.roles and rival.roles)
                for rival in (
                    self._arguments[other.index] for other in labels if other is not profile
                )
            )
        )
        return clash_count / profile.slot_counts.total()

    def _measure_contrast(self, profile: LabelProfile) -> float:
        """Return how well a gender or number is matched by rivals of its type, from 0 to 1."""
        argument = self._arguments[profile.index]
        if argument.persons or argument.without_roles == VerbArgument():
            return 0
        is_numeral = is_roman_numeral(profile.key.label)
        rival_count = sum(
            other.token_count
            for other, other_argument in zip(
                self._occurrences.profiles, self._arguments, strict=True
            )
            if not argument.unify_with(other_argument.without_roles)
            and is_numeral == is_roman_numeral(other.key.label)
        )
        return sqrt(min(1, rival_count / profile.token_count))
