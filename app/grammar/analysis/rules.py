"""Evaluation of a scheme's conditions, and of its rules from labels to values."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from app.grammar.analysis.verb_parser import SlotLabel
from app.grammar.glossing.arguments import VerbArgument, parse_argument
from app.grammar.glossing.labels import get_label_meaning
from app.grammar.glossing.parser import normalize_label, parse_gloss
from app.grammar.glossing.respelling import SLOT_MARK
from app.grammar.scheme.components import ValueRule, WordCondition
from app.grammar.scheme.models import Scheme

_SLOT_ENTRY_PATTERN = re.compile(rf"\d[^{SLOT_MARK}]*{SLOT_MARK}\w+")
"""One agreement label in one slot, such as `3SG.A@CLITIC`."""


class ConditionContext(NamedTuple):
    """The properties of a word that a `WordCondition` can test."""

    slot_labels: tuple[SlotLabel, ...]
    category: str = ""
    lexeme: str = ""


@cache
def parse_label_entries(entries: tuple[str, ...]) -> frozenset[str]:
    """Return the normalized labels in `entries`. `IRR.PFV` and `1SG>3PL` each contain two."""
    compound_entries = [
        entry
        for entry in entries
        if re.search("[.:>]", entry) and not _SLOT_ENTRY_PATTERN.fullmatch(entry)
    ]
    simple_labels = [normalize_label(entry) for entry in entries if entry not in compound_entries]
    return frozenset(simple_labels).union(
        *(parse_gloss(entry, True).labels for entry in compound_entries)
    )


def evaluate_condition(condition: WordCondition, context: ConditionContext) -> bool:
    """Return whether the word described by `context` satisfies `condition`.

    >>> context = ConditionContext((("PST", "suffix"),))
    >>> evaluate_condition(WordCondition(labels="pst", without="NEG"), context)
    True
    >>> evaluate_condition(WordCondition(labels="PST", slot="prefix"), context)
    False
    """
    labels = {label for label, slot in context.slot_labels if condition.slot in (None, slot)}
    return (
        parse_label_entries(condition.labels) <= labels
        and labels.isdisjoint(parse_label_entries(condition.without))
        and (not condition.lexemes or context.lexeme in condition.lexemes)
        and (not condition.categories or context.category in condition.categories)
    )


class RuleEngine:
    """Applies a scheme's explicit rules, and an implicit rule for the labels in each value's name.

    More specific rules run first. Explicit rules precede implicit rules of equal specificity.
    """

    def __init__(self, scheme: Scheme) -> None:
        self._argument_dimensions = {
            name for name, dimension in scheme.dimensions.items() if dimension.roles
        }
        rules = sorted(
            [*scheme.rules, *_iter_implicit_rules(scheme)], key=_compute_specificity, reverse=True
        )
        self._rules = [(parse_label_entries(rule.labels), rule) for rule in rules]
        class_conditions = [verb_class.when for verb_class in scheme.classes.values()]
        label_lists = scheme.labels
        self._reader = scheme.spelling.get_reader()
        self.valueless_labels = parse_label_entries(
            label_lists.outer + label_lists.inflection_class + label_lists.ignored
        )
        """The labels that may occur without assigning a value."""
        self._class_labels = parse_label_entries(
            tuple(label for when in class_conditions for label in when.labels)
        )
        self.used_labels = self._class_labels.union(
            *(parse_label_entries(rule.labels) for rule in (*rules, *scheme.set_aside))
        )
        """The labels that a rule, a value name or a class condition requires."""
        self.conditioned_lexemes = {
            name for condition in (*rules, *class_conditions) for name in condition.lexemes
        }
        """The lexemes that a value rule or a class condition names."""

    def resolve_label_synonyms(self, context: ConditionContext) -> ConditionContext:
        """Replace each unknown label that has exactly one synonym in the scheme: PAST by PST."""
        known_labels = self.used_labels | self.valueless_labels

        def resolve_label(label: str) -> str:
            if label in known_labels:
                return label
            meaning = get_label_meaning(label)
            synonyms = [known for known in known_labels if get_label_meaning(known) == meaning]
            return synonyms[0] if len(synonyms) == 1 else label

        return context._replace(
            slot_labels=tuple((resolve_label(label), slot) for label, slot in context.slot_labels)
        )

    def parse_agreement(self, label: str) -> VerbArgument | None:
        """Parse `label` as agreement, unless it marks a class: M for middle is not masculine."""
        is_other = label in self._class_labels or self._reader.is_literal(label)
        return None if is_other else parse_argument(label)

    def apply_rules(
        self, context: ConditionContext
    ) -> tuple[list[tuple[str, str]], list[SlotLabel]]:
        """Return the (dimension, value) pairs that the rules assign, and the unconsumed labels."""
        assignments: list[tuple[str, str]] = []
        labels = {label for label, _ in context.slot_labels}
        consumed_labels = set()
        for required_labels, rule in self._rules:
            if (
                required_labels <= labels
                and evaluate_condition(rule, context)
                and self._is_compatible(rule, assignments)
            ):
                assignments += rule.gives.items()
                consumed_labels |= {
                    (label, slot)
                    for label, slot in context.slot_labels
                    if label in required_labels and rule.slot in (None, slot)
                }
        return assignments, [
            (label, slot)
            for label, slot in context.slot_labels
            if (label, slot) not in consumed_labels and label not in self.valueless_labels
        ]

    def _is_compatible(self, rule: ValueRule, assignments: list[tuple[str, str]]) -> bool:
        """Return whether `rule` is consistent with the earlier `assignments`.

        The first rule to assign a dimension wins, but rules with labels may each assign part of an
        argument.
        """
        assigned_dimensions = {name for name, _ in assignments} - (
            self._argument_dimensions if rule.labels else set()
        )
        return all(
            (name, value) in assignments or name not in assigned_dimensions
            for name, value in rule.gives.items()
        )


def _iter_implicit_rules(scheme: Scheme) -> Iterator[ValueRule]:
    for name, dimension in scheme.dimensions.items():
        for value in dimension.values:
            if not (dimension.roles and parse_argument(value)):
                yield ValueRule(labels=(value,), gives={name: value})


def _compute_specificity(rule: ValueRule) -> tuple[int, int]:
    constraints = [rule.without, rule.slot, rule.categories, rule.lexemes]
    return len(parse_label_entries(rule.labels)), sum(map(bool, constraints))
