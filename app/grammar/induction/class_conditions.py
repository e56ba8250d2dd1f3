"""Conditions that may split the verbs of one argument frame into separate classes."""

from collections import Counter
from collections.abc import Collection, Iterator

from app.grammar.aggregation import MIN_EXPECTED_COUNT
from app.grammar.induction.usages import (
    MIN_TOKEN_COUNT,
    STRONG_EVIDENCE_COUNT,
    VerbUsage,
    count_tokens,
    group_usages,
)
from app.grammar.labeling.models import TAM
from app.grammar.scheme.components import WordCondition
from app.text_format import format_count, format_truncated_list

COPULA_CONDITION = WordCondition()
"""Empty, because the copula's class lists its lexemes. Compared by identity."""
CLASS_NAMES_BY_LABEL = {"STAT": "stative", "MID": "middle", "M": "middle"}
MAX_OUTLIER_FRACTION = 0.05
MIN_FREQUENCY_RATIO = 8
"""A value is an outlier in a category if it is on at most `MAX_OUTLIER_FRACTION` of its usages,
and is this many times as frequent in another category.
"""

_COPULA_GLOSSES = ("be", "COP", "to_be")

DimensionValue = tuple[str, str]
"""A dimension name and one of its values."""


def list_candidate_conditions(
    usages: list[VerbUsage], traits: Collection[str]
) -> list[WordCondition]:
    """Return a condition for each inflection class label, group of categories, and the copula."""
    return [
        *(WordCondition(labels=(label,)) for label in sorted(traits)),
        *_iter_category_conditions(usages),
        COPULA_CONDITION,
    ]


def matches_condition(usage: VerbUsage, condition: WordCondition) -> bool:
    """Return whether `usage` matches. An empty `condition` matches the copula."""
    labels = {label for label, _ in usage.slot_labels}
    if condition.labels:
        return not labels.isdisjoint(condition.labels)
    if condition.categories:
        return usage.category in condition.categories and labels.isdisjoint(condition.without)
    return usage.lexeme in _COPULA_GLOSSES


def explain_class_split(
    matching_usages: list[VerbUsage], other_usages: list[VerbUsage], condition: WordCondition
) -> str:
    """Return the reason why `matching_usages` form a separate class, or "" if they do not."""
    if condition.categories:
        other_usages = [usage for usage in other_usages if usage.category]
    token_count = count_tokens(matching_usages)
    if min(token_count, count_tokens(other_usages)) < MIN_EXPECTED_COUNT:
        return ""
    has_enough_lexemes = (
        condition is COPULA_CONDITION
        or len({usage.lexeme for usage in matching_usages}) >= MIN_TOKEN_COUNT
    )
    if has_enough_lexemes and (
        missing_values := _find_missing_values(matching_usages, other_usages)
    ):
        value_list = format_truncated_list(sorted(value for _, value in missing_values))
        return f"In {format_count(token_count, 'token')} there is no {value_list}."
    if any(label in CLASS_NAMES_BY_LABEL for label in condition.labels):
        return f"The label says so, in {format_count(token_count, 'token')}."
    return ""


def _iter_category_conditions(usages: list[VerbUsage]) -> Iterator[WordCondition]:
    """Yield a condition for each group of categories that lack the same values.

    For example, `vi` and `vst` may both lack an object marker. The condition excludes outlier
    usages that have such a value, so that they stay in the class of the verbs that take it.
    """
    groups = group_usages(
        (usage for usage in usages if usage.category), lambda usage: usage.category
    )
    categories_by_key: dict[frozenset[DimensionValue] | str, list[str]] = {}
    for category, category_usages in sorted(groups.items()):
        missing_values = frozenset(
            value
            for other in groups.values()
            for value in _find_missing_values(category_usages, other, MAX_OUTLIER_FRACTION)
        )
        categories_by_key.setdefault(missing_values or category, []).append(category)
    for key, categories in categories_by_key.items():
        observed_values = {
            value for name in categories for usage in groups[name] for value in usage.values.items()
        }
        outliers = sorted(value for _, value in observed_values.intersection(key))
        yield WordCondition(categories=tuple(categories), without=tuple(outliers))


def _find_missing_values(
    usages: list[VerbUsage], other_usages: list[VerbUsage], max_outlier_fraction: float = 0
) -> list[DimensionValue]:
    """Return the finite values that `usages` lack, but that `other_usages` predict to be common."""
    observed_counts = Counter(value for usage in usages for value in usage.values.items())
    if all(usage.arguments for usage in usages):
        other_usages = [other for other in other_usages if other.arguments]
    other_counts = Counter(
        (dimension, value)
        for other in other_usages
        for dimension, value in other.values.items()
        if not (dimension == TAM and other.is_non_finite)
    )
    missing_values = []
    for (dimension, value), other_count in other_counts.items():
        observed_count = observed_counts[dimension, value]
        max_outlier_count = 0 if dimension == TAM else max_outlier_fraction * len(usages)
        expected_count = other_count * min(1, len(usages) / len(other_usages))
        if observed_count <= max_outlier_count and expected_count >= max(
            STRONG_EVIDENCE_COUNT, MIN_FREQUENCY_RATIO * observed_count
        ):
            missing_values.append((dimension, value))
    return missing_values
