"""The steps from verbs and declarations to a table of labels."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.corpus.models import Word
from app.grammar.aggregation import sum_counts
from app.grammar.glossing.arguments import CASE_ROLES
from app.grammar.labeling.agreement_notation import infer_agreement_readings, parse_reading
from app.grammar.labeling.classifier import (
    Weights,
    build_class_mask,
    compute_contributions,
    infer_beliefs,
    load_weights,
)
from app.grammar.labeling.constraints import ConstraintChecker
from app.grammar.labeling.decisions import LabelDecision, favor_slot_meanings, link_synonyms
from app.grammar.labeling.declarations import DeclarationTable
from app.grammar.labeling.dimensions import assign_dimensions
from app.grammar.labeling.explanations import explain_class
from app.grammar.labeling.features import FeatureExtractor
from app.grammar.labeling.label_system import LabelSystem
from app.grammar.labeling.models import LabelDeclaration, LabelRow, TemplateSlot
from app.grammar.labeling.occurrences import LabelOccurrences, LabelProfile
from app.grammar.labeling.priors import LabelClass, LabelPrior, build_prior
from app.grammar.labeling.rows import RowBuilder
from app.grammar.labeling.template import AffixTemplate
from app.grammar.scheme.components import GlossSpelling

MIN_ROLE_RATE = 0.9
"""A role label is agreement if it completes a person, as in `3SG.P`, this often."""


@dataclass(frozen=True, slots=True)
class Labeling:
    rows: tuple[LabelRow, ...]
    template: tuple[TemplateSlot, ...]
    system: LabelSystem


class LabelEvidence:
    """All that is known of the labels of `verbs`. `counts` has every word of the corpus."""

    def __init__(
        self,
        verbs: Collection[Word],
        counts: Mapping[Word, int],
        declarations: DeclarationTable,
        word_spelling: GlossSpelling,
    ) -> None:
        self.counts, self.declarations = counts, declarations
        self.word_spelling = word_spelling
        self.reader = word_spelling.get_reader()
        self.occurrences = LabelOccurrences(verbs, counts, self.reader, declarations)
        self.profiles = self.occurrences.profiles
        self.template = AffixTemplate(self.occurrences)

    @cached_property
    def readings(self) -> dict[str, str]:
        """The standard spelling of each label that could mark agreement."""
        token_counts = sum_counts(
            (label, profile.token_count)
            for profile in self.profiles
            if not profile.is_lexical or profile.key in self.declarations
            for label in {key.label for key in self.declarations.list_synonym_chain(profile.key)}
        )
        roles = {
            item.key.label: item.key.label
            for item in self.profiles
            if _is_case_role(item, self.profiles)
        }
        readings = roles | infer_agreement_readings(token_counts, self.declarations)
        targets = {item.key.label: self._get_target_label(item) for item in self.profiles}
        return {
            label: readings[target]
            for label, target in ({label: label for label in readings} | targets).items()
            if target in readings
        }

    def _get_target_label(self, profile: LabelProfile) -> str:
        return self.declarations.list_synonym_chain(profile.key)[-1].label

    def build_prior(self, profile: LabelProfile, declaration: LabelDeclaration) -> LabelPrior:
        label = self._get_target_label(profile)
        prior = build_prior(
            label.partition(".")[0], declaration, is_agreement=label in self.readings
        )
        argument = parse_reading(self.readings.get(label, ""))
        # A person that is declared for one slot says nothing of the label's other slots.
        has_other_reading = (
            declaration.slot is None and len(self.declarations.list_readings(label)) > 1
        )
        is_person = argument.persons and (profile.has_person or not has_other_reading)
        is_role_of_person = (
            argument.roles and profile.merged_count >= MIN_ROLE_RATE * profile.token_count
        )
        if (is_person or is_role_of_person) and LabelClass.AGREEMENT in prior.allowed_classes:
            return replace(prior, allowed_classes=(LabelClass.AGREEMENT,))
        return prior

    def build_extractor(self, priors: Sequence[LabelPrior]) -> FeatureExtractor:
        return FeatureExtractor(self.occurrences, self.template, priors, self.readings)


def classify_labels(evidence: LabelEvidence) -> Labeling:
    decisions = _decide_classes(evidence, load_weights()) if evidence.profiles else []
    favor_slot_meanings(decisions, evidence.template)
    link_synonyms(decisions, evidence.declarations)
    assign_dimensions(decisions, evidence.occurrences, evidence.template)
    builder = RowBuilder(evidence.counts, evidence.reader, evidence.declarations, evidence.template)
    return Labeling(
        rows=builder.build_rows(decisions, evidence.readings),
        template=evidence.template.list_slots(),
        system=LabelSystem(decisions, evidence.readings, evidence.word_spelling),
    )


def _decide_classes(evidence: LabelEvidence, weights: Weights) -> list[LabelDecision]:
    profiles = evidence.profiles
    declarations = [evidence.declarations.resolve(profile.key) for profile in profiles]
    priors = list(map(evidence.build_prior, profiles, declarations, strict=True))
    extractor, class_mask = evidence.build_extractor(priors), build_class_mask(priors)
    beliefs, features = infer_beliefs(extractor, class_mask, weights)
    rule_reasons = {}
    checker = ConstraintChecker(evidence.occurrences, priors, beliefs)
    for profile, allowed_classes, reason in checker.iter_violations():
        mask = class_mask[profile.index] & [item in allowed_classes for item in LabelClass]
        if mask.any() and not declarations[profile.index].kind:
            class_mask[profile.index], rule_reasons[profile.index] = mask, reason
    if rule_reasons:
        beliefs, features = infer_beliefs(extractor, class_mask, weights)
    contributions = compute_contributions(features, weights)
    decisions = []
    for profile, declaration, prior in zip(profiles, declarations, priors, strict=True):
        decision = LabelDecision(profile, declaration, prior, beliefs[profile.index].tolist(), "")
        if declaration.kind:
            decision.reason = "You said so."
        elif len(prior.allowed_classes) == 1:
            decision.reason = "That follows from its meaning."
        elif profile.index in rule_reasons:
            decision.reason = rule_reasons[profile.index]
        else:
            decision.reason = explain_class(
                profile.index, decision.label_class, features, contributions
            )
        decisions.append(decision)
    return decisions


def _is_case_role(profile: LabelProfile, profiles: Sequence[LabelProfile]) -> bool:
    """Return whether the label is a case that mostly names the role of a person: `3SG.DAT`."""
    if profile.key.label not in CASE_ROLES:
        return False
    return profile.compute_fusion_rate({item for item in profiles if item.has_person}) > 1 / 2
