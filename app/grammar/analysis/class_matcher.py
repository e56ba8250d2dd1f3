"""Matching of a verb's labels against every class of a scheme."""

from collections.abc import Sequence
from functools import cache

from app.grammar.aggregation import remove_duplicates
from app.grammar.analysis.cell_matcher import CellMatch, MatchFailure, MatchStage, match_cell
from app.grammar.analysis.models import PlacementFault, ReasonKind
from app.grammar.analysis.rules import (
    ConditionContext,
    RuleEngine,
    evaluate_condition,
    parse_label_entries,
)
from app.grammar.analysis.verb_parser import SlotLabel
from app.grammar.codes import format_code
from app.grammar.glossing.agreement import unify_arguments
from app.grammar.glossing.arguments import VerbArgument, parse_argument
from app.grammar.scheme.components import WordCondition
from app.grammar.scheme.models import Scheme

_EMPTY_CONDITION = WordCondition()
_NO_CLASS_FAILURE = MatchFailure(MatchStage.LABELS, format_code(ReasonKind.NO_CLASS))


class ClassMatcher:
    """Matches verbs against one scheme, caching the result for each distinct context."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self.rule_engine = RuleEngine(scheme)
        self.reserved_slots = {
            role for dimension in scheme.dimensions.values() for role in dimension.roles
        }
        self._conditional_classes = {
            name
            for name, verb_class in scheme.classes.items()
            if verb_class.when != _EMPTY_CONDITION
        }
        self._match_classes_cached = cache(self._match_classes)
        self._list_eligible_classes_cached = cache(self._list_eligible_classes)

    def find_matches(self, context: ConditionContext) -> list[CellMatch] | MatchFailure:
        """Return the equally good matches for `context` in class order, or the furthest failure."""
        lexeme = context.lexeme
        # Omitting a lexeme that no condition names lets all such lexemes share a cache entry.
        if lexeme not in self.rule_engine.conditioned_lexemes:
            context = ConditionContext(context.slot_labels, context.category)
        outcomes = self._match_classes_cached(context)
        if isinstance(outcomes, MatchFailure):
            return outcomes
        eligible_outcomes = {
            name: outcomes.get(name) for name in self._list_eligible_classes_cached(lexeme)
        }
        if matches := [item for item in eligible_outcomes.values() if isinstance(item, CellMatch)]:
            conditional_matches = [
                match for match in matches if match.verb_class in self._conditional_classes
            ]
            exact_matches = [match for match in matches if match.is_exact]
            return conditional_matches[:1] or exact_matches or matches
        failures = {
            name: outcome
            for name, outcome in eligible_outcomes.items()
            if isinstance(outcome, MatchFailure)
        }
        # Of failures at the same stage, report the one in the class with the fewest dimensions.
        sorted_names = sorted(failures, key=lambda name: len(self._scheme.classes[name].dimensions))
        furthest_failure = max(
            (failures[name] for name in sorted_names),
            key=lambda failure: failure.stage,
            default=_NO_CLASS_FAILURE,
        )
        ineligible_classes = [
            outcome.verb_class for outcome in outcomes.values() if isinstance(outcome, CellMatch)
        ]
        if ineligible_classes and furthest_failure.stage < MatchStage.CELLS:
            reason_code = format_code(ReasonKind.NOT_IN_CLASS, lexeme, ineligible_classes[0])
            fault = PlacementFault("membership", ineligible_classes[0])
            return MatchFailure(MatchStage.MEMBERSHIP, reason_code, fault=fault)
        return furthest_failure

    def _list_eligible_classes(self, lexeme: str) -> list[str]:
        classes = self._scheme.classes
        explicit_classes = [name for name in classes if lexeme in classes[name].lexemes]
        return explicit_classes or [name for name in classes if not classes[name].closed]

    def _match_classes(
        self, context: ConditionContext
    ) -> dict[str, CellMatch | MatchFailure] | MatchFailure:
        context = self.rule_engine.resolve_label_synonyms(context)
        assignments, remaining_labels = self.rule_engine.apply_rules(context)
        for label, _ in remaining_labels:
            if label not in self.rule_engine.used_labels and not parse_argument(label):
                reason_code = format_code(ReasonKind.UNKNOWN_LABEL, label)
                return MatchFailure(
                    MatchStage.LABELS, reason_code, (label,), PlacementFault("label")
                )
        return {
            name: self._match_class(name, context, assignments, remaining_labels)
            for name, verb_class in self._scheme.classes.items()
            if evaluate_condition(verb_class.when, context)
        }

    def _match_class(
        self,
        name: str,
        context: ConditionContext,
        assignments: Sequence[tuple[str, str]],
        remaining_labels: Sequence[SlotLabel],
    ) -> CellMatch | MatchFailure:
        verb_class, dimensions = self._scheme.classes[name], self._scheme.dimensions
        class_labels = parse_label_entries(verb_class.when.labels)
        remaining_labels = [
            (label, slot) for label, slot in remaining_labels if label not in class_labels
        ]
        exponents = [
            (exponent, slot)
            for label, slot in remaining_labels
            if (exponent := self.rule_engine.parse_agreement(label))
        ]
        labels = remove_duplicates(
            label
            for label, _ in context.slot_labels
            if label not in self.rule_engine.valueless_labels
        )
        if len(exponents) < len(remaining_labels):
            other_labels = tuple(
                label for label in labels if not self.rule_engine.parse_agreement(label)
            )
            reason_code = format_code(ReasonKind.UNKNOWN_COMBINATION, ".".join(other_labels))
            return MatchFailure(
                MatchStage.LABELS, reason_code, other_labels, PlacementFault("combination")
            )
        roles = {
            key: dimension.roles
            for key, dimension in dimensions.items()
            if key in verb_class.dimensions
        }
        arguments = unify_arguments(exponents, roles, self.reserved_slots)
        plain_values = {}
        for key, value in assignments:
            if not (argument := dimensions[key].roles and parse_argument(value)):
                plain_values[key] = value
            elif arguments is not None:
                unified = arguments.get(key, VerbArgument()).unify_with(argument)
                arguments = arguments | {key: unified} if unified else None
        if arguments is None:
            agreement_labels = tuple(filter(self.rule_engine.parse_agreement, labels))
            reason_code = format_code(ReasonKind.UNKNOWN_AGREEMENT, *agreement_labels)
            return MatchFailure(MatchStage.ARGUMENTS, reason_code, agreement_labels)
        return match_cell(self._scheme.cell_tables[name], plain_values, arguments)
