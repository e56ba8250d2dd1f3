"""Inference of the values of non-argument dimensions from attested label combinations."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import partial
from itertools import groupby

from app.grammar.aggregation import (
    compute_intraclass_correlation,
    remove_duplicates,
    sort_by_frequency,
)
from app.grammar.analysis.rules import parse_label_entries
from app.grammar.glossing.display_names import format_long_name
from app.grammar.glossing.inventory import MeaningKind
from app.grammar.glossing.labels import get_default_kind, get_label_sort_key
from app.grammar.induction.models import InductionLog
from app.grammar.induction.usages import (
    STRONG_EVIDENCE_COUNT,
    VerbUsage,
    count_tokens,
    group_usages,
)
from app.grammar.labeling.label_system import LabelSystem
from app.grammar.labeling.models import AGREEMENT, TAM
from app.grammar.scheme.components import ValueRule
from app.text_format import format_count, format_truncated_list

LabelCombination = tuple[str, ...]

MIN_PREDICTOR_CORRELATION = 0.6
"""Above this intraclass correlation, a predictor determines which of two combinations is used."""


def assign_dimension_values(
    usages: list[VerbUsage],
    label_system: LabelSystem,
    induction_log: InductionLog,
) -> tuple[list[ValueRule], dict[str, str]]:
    """Populate `VerbUsage.values`, and the flags that depend on TAM.

    Return a rule for each label combination whose value is named after a different combination,
    and the long names of the values whose labels have no standard meaning.
    """
    rules, long_names = [], {}
    fused_labels = label_system.fused_tokens
    agreement_labels = label_system.get_tokens(AGREEMENT)
    for name, labels in label_system.tokens_by_dimension.items():
        groups = group_usages(usages, partial(_get_label_combination, labels=labels))
        groups.pop((), None)
        aliases = (
            _find_redundant_combinations(groups, agreement_labels, induction_log)
            if name == TAM
            else {}
        )
        variants = _find_incomplete_glosses(groups, fused_labels, induction_log)
        variants |= _find_spelling_variants(groups, induction_log)
        aliases |= {variant: aliases.get(target, target) for variant, target in variants.items()}
        value_names = set()
        for combination, group in groups.items():
            canonical = aliases.get(combination, combination)
            ordered_labels = _order_labels(canonical, groups[canonical])
            value = ".".join(map(label_system.name_token, ordered_labels))
            value_names.add(value)
            long_names[value] = _compose_long_name(ordered_labels, label_system)
            is_non_finite = name == TAM and label_system.is_non_finite(canonical)
            is_imperative = name == TAM and label_system.is_imperative(canonical)
            for usage in group:
                usage.values[name] = value
                usage.is_non_finite |= is_non_finite
                usage.is_imperative |= is_imperative
            if parse_label_entries((value,)) != set(combination):
                rule_labels = tuple(map(label_system.format_token, combination))
                rules.append(ValueRule(labels=rule_labels, gives={name: value}))
        if value_names:
            values = sorted(value_names, key=get_value_sort_key)
            token_count = sum(map(count_tokens, groups.values()))
            induction_log.add_evidence(
                "dimensions",
                f"{name} has the values {format_truncated_list(values, max_count=15)}.",
                f"These are the combinations seen, in {format_count(token_count, 'token')}.",
            )
    return rules, {
        value: name for value, name in long_names.items() if name != format_long_name(value)
    }


def _compose_long_name(labels: LabelCombination, label_system: LabelSystem) -> str:
    phrases = (
        label_system.get_meaning(label) or label_system.name_token(label) for label in labels
    )
    return " ".join(word for word, _ in groupby(" ".join(phrases).split()))


def get_value_sort_key(value: str) -> tuple[bool, list[tuple[int, str]]]:
    """Return a key that sorts finite values first, and then by the conventional label order."""
    labels = value.split(".")
    is_non_finite = MeaningKind.NON_FINITE in map(get_default_kind, labels)
    return is_non_finite, sorted(map(get_label_sort_key, labels))


def _order_labels(combination: LabelCombination, usages: list[VerbUsage]) -> LabelCombination:
    """Return the labels of `combination` in their most frequent order in `usages`."""
    order_counts = Counter(
        remove_duplicates(label for label, _ in usage.slot_labels if label in combination)
        for usage in usages
    )
    return sort_by_frequency(order_counts)[0]


def _get_label_combination(usage: VerbUsage, labels: Collection[str]) -> LabelCombination:
    return tuple(
        sorted({label for label, _ in usage.slot_labels if label in labels}, key=get_label_sort_key)
    )


def _find_incomplete_glosses(
    groups: Mapping[LabelCombination, list[VerbUsage]],
    fused_labels: Mapping[str, Collection[str]],
    induction_log: InductionLog,
) -> dict[LabelCombination, LabelCombination]:
    """Map a combination that omits labels to the full one: `SEQ`, if it is nearly always `SEQ:D`.

    `fused_labels` has the labels that nearly always share a morph with each label.
    """
    aliases = {}
    for combination, group in groups.items():
        implied_labels = (other for label in combination for other in fused_labels.get(label, ()))
        completed = tuple(sorted({*combination, *implied_labels}, key=get_label_sort_key))
        full_group = groups.get(completed, []) if completed != combination else []
        if count_tokens(full_group) > count_tokens(group) and not _has_own_label(group, full_group):
            aliases[combination] = completed
            induction_log.add_evidence(
                "dimensions",
                f"{'.'.join(combination)} and {'.'.join(completed)} are one value.",
                "One morph nearly always has all of those labels, so the rest were left out.",
            )
    return aliases


def _has_own_label(usages: list[VerbUsage], other_usages: list[VerbUsage]) -> bool:
    """Return whether all `usages` have a label that no other has: STAT, in place of an aspect."""
    labels = set.intersection(*({label for label, _ in usage.slot_labels} for usage in usages))
    return bool(labels - {label for usage in other_usages for label, _ in usage.slot_labels})


def _find_spelling_variants(
    groups: Mapping[LabelCombination, list[VerbUsage]], induction_log: InductionLog
) -> dict[LabelCombination, LabelCombination]:
    """Map each spelling to its most frequent variant, as `PSTPFV` to `PST.PFV`."""
    canonical_by_letters: dict[str, LabelCombination] = {}
    aliases = {}
    token_counts = {combination: count_tokens(group) for combination, group in groups.items()}
    for combination in sort_by_frequency(token_counts):
        labels = _order_labels(combination, groups[combination])
        canonical = canonical_by_letters.setdefault("".join(labels), combination)
        if canonical != combination:
            aliases[combination] = canonical
            canonical_labels = _order_labels(canonical, groups[canonical])
            decision = f"{'.'.join(labels)} and {'.'.join(canonical_labels)} are one value."
            induction_log.add_evidence(
                "dimensions", decision, "They are two ways of writing the same labels."
            )
    return aliases


def _find_redundant_combinations(
    groups: Mapping[LabelCombination, list[VerbUsage]],
    agreement_labels: Collection[str],
    induction_log: InductionLog,
) -> dict[LabelCombination, LabelCombination]:
    """Map each combination to a canonical one from which it differs by a predictable label.

    A label is predictable if the lexeme or the person determines it. For example, only some verbs
    may change their stem for a mood that a prefix also marks.
    """
    predictors: dict[str, Callable[[VerbUsage], Hashable]] = {
        "the verb": lambda usage: usage.lexeme,
        "the person": lambda usage: _get_label_combination(usage, agreement_labels),
    }
    frequent_combinations = [
        combination for combination in groups if len(groups[combination]) >= STRONG_EVIDENCE_COUNT
    ]
    frequent_combinations.sort(
        key=lambda combination: (-count_tokens(groups[combination]), combination)
    )
    clusters = {combination: [combination] for combination in frequent_combinations}
    for subset in frequent_combinations:
        supersets = (
            other
            for other in frequent_combinations
            if set(subset) < set(other) and len(other) == len(subset) + 1
        )
        if not (superset := next(supersets, None)):
            continue
        for predictor_name, key in predictors.items():
            is_merged = clusters[subset] is clusters[superset]
            if not is_merged and _is_predicted_by(groups[superset], groups[subset], key):
                merged = clusters[subset] + clusters[superset]
                clusters |= dict.fromkeys(merged, merged)
                decision = f"{'.'.join(subset)} and {'.'.join(superset)} are one value."
                induction_log.add_evidence(
                    "dimensions", decision, f"Which is used follows from {predictor_name}."
                )
    aliases = {
        combination: max(cluster, key=lambda member: (len(member), len(groups[member]), member))
        for combination, cluster in clusters.items()
    }
    return {alias: canonical for alias, canonical in aliases.items() if canonical != alias}


def _is_predicted_by(
    first_usages: list[VerbUsage],
    second_usages: list[VerbUsage],
    key: Callable[[VerbUsage], Hashable],
) -> bool:
    """Return whether `key` predicts which of the two lists a usage is in."""
    first_counts, second_counts = (
        Counter(filter(None, map(key, side))) for side in (first_usages, second_usages)
    )
    group_sizes = first_counts + second_counts
    return all(
        compute_intraclass_correlation(counts, group_sizes) > MIN_PREDICTOR_CORRELATION
        for counts in (first_counts, second_counts)
    )
