"""Interpretation of tokens that do not mark one of the dimensions of their class."""

from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction

from app.grammar.aggregation import sum_counts
from app.grammar.glossing.arguments import VerbArgument, find_matching_values, parse_argument
from app.grammar.induction.dimension_values import get_value_sort_key
from app.grammar.induction.models import InductionLog
from app.grammar.induction.usages import (
    ACTOR,
    MIN_TOKEN_COUNT,
    RECIPIENT,
    UNDERGOER,
    UNMARKED,
    VerbUsage,
    count_tokens,
    group_usages,
)
from app.grammar.labeling.models import DIRECTION, POLARITY, TAM
from app.grammar.scheme.components import PartialParadigm
from app.text_format import format_count, format_truncated_list

GLOSSING_ERROR_RATE = Fraction(1, 50)
"""The fraction of tokens that glossing errors may account for."""
MAX_GLOSSING_ERROR_RATE = Fraction(1, 4)
MAX_GLOSSING_ERROR_COUNT = 20
"""A subset that reaches this count, or `MAX_GLOSSING_ERROR_RATE`, is never noise."""
MIN_ABSENCE_RATIO = 10
"""A TAM may lack an argument if the expected count is this many times the observed count."""

_THIRD_SINGULAR = "3SG"
_DEFAULTS_BY_DIMENSION = {POLARITY: "AFF", DIRECTION: "neutral"}


def exceeds_noise_threshold(subset: Collection[VerbUsage], usages: Collection[VerbUsage]) -> bool:
    """Return whether `subset` has too many of the tokens of `usages` to be glossing errors."""
    count, total = count_tokens(subset), count_tokens(usages)
    return bool(subset) and (
        (count >= MIN_TOKEN_COUNT and count >= GLOSSING_ERROR_RATE * total)
        or count >= MAX_GLOSSING_ERROR_RATE * total
        or count >= MAX_GLOSSING_ERROR_COUNT
    )


def is_object(dimension: str, arguments: Collection[str]) -> bool:
    """Return whether `dimension` is what tells a class with `arguments` from the intransitives.

    A form that does not mark it is then intransitive, unless its TAM never does.
    """
    return dimension in (UNDERGOER, RECIPIENT) and ACTOR in arguments


def infer_partial_crossings(
    class_name: str,
    usages: list[VerbUsage],
    arguments: Sequence[str],
    other_dimensions: Sequence[str],
    induction_log: InductionLog,
) -> dict[str, tuple[str, ...]]:
    """Map each TAM that lacks some dimension to the dimensions that it is crossed with.

    A non-finite TAM has only the `other_dimensions` that it marks. An argument may be zero-marked,
    so a TAM lacks it only if its absence is significant, or if the TAM is non-finite and most
    non-finite forms lack it.
    """
    rates = {
        name: sum(usage.has_dimension(name) for usage in usages) / len(usages) for name in arguments
    }
    non_finite = [usage for usage in usages if usage.is_non_finite]
    finite_only = [
        name
        for name in arguments
        if sum(usage.has_dimension(name) for usage in non_finite) < len(non_finite) / 2
    ]
    has_prohibitive = any("PROH" in usage.tam_value for usage in usages)
    crossings = {}
    for tam, group in group_usages(usages, lambda usage: usage.tam_value).items():
        marked_counts = {
            name: count_tokens(usage for usage in group if usage.has_dimension(name))
            for name in (*arguments, *other_dimensions)
        }
        # A prohibitive is the negative imperative, so neither varies in polarity.
        optional = [POLARITY] if has_prohibitive and group[0].is_imperative else []
        missing_dimensions = [
            name
            for name in other_dimensions
            if (group[0].is_non_finite or name in optional) and not marked_counts[name]
        ]
        for name in arguments:
            expected_count = rates[name] * count_tokens(group)
            is_absent = marked_counts[name] <= expected_count / MIN_ABSENCE_RATIO and (
                (group[0].is_non_finite and name in finite_only)
                or expected_count >= MIN_TOKEN_COUNT
            )
            if is_absent or (is_object(name, arguments) and not marked_counts[name]):
                missing_dimensions.append(name)
        if missing_dimensions:
            crossings[tam] = tuple(name for name in marked_counts if name not in missing_dimensions)
    for part in build_partial_paradigms(crossings):
        crossed = " and ".join(part.crossed_with) or "nothing"
        tam_list = format_truncated_list(list(part.when[TAM]))
        decision = f"In {class_name}, {tam_list} is crossed with {crossed}."
        induction_log.add_evidence("cells", decision, "Its tokens show no other dimension.")
    return crossings


def build_partial_paradigms(crossings: dict[str, tuple[str, ...]]) -> tuple[PartialParadigm, ...]:
    """Group the TAMs of `crossings` that are crossed with the same dimensions."""
    tams_by_crossing: dict[tuple[str, ...], list[str]] = {}
    for tam in sorted(crossings, key=get_value_sort_key):
        tams_by_crossing.setdefault(crossings[tam], []).append(tam)
    return tuple(
        PartialParadigm(when={TAM: tuple(tams)}, crossed_with=crossed_dimensions)
        for crossed_dimensions, tams in tams_by_crossing.items()
    )


def get_default_value(dimension: str) -> str:
    """Return the value of a non-argument `dimension` in tokens that have no label for it."""
    return _DEFAULTS_BY_DIMENSION.get(dimension, UNMARKED)


def infer_unmarked_argument(
    dimension: str, values: tuple[str, ...], usages: Collection[VerbUsage]
) -> str:
    """Return the value of the `usages` that do not mark the argument `dimension`.

    If they outnumber those that are glossed 3SG, that is the form that may go unmarked.
    """
    marked_usages = [usage for usage in usages if TAM in usage.values] or usages
    argument_counts = Counter(usage.arguments.get(dimension) for usage in marked_usages)
    labels = sum_counts(
        (argument and argument.without_roles.canonical_label, count)
        for argument, count in argument_counts.items()
    )
    is_third_singular = _THIRD_SINGULAR in values and labels[None] > labels[_THIRD_SINGULAR]
    return _THIRD_SINGULAR if is_third_singular else infer_zero_marked_value(values)


def infer_zero_marked_value(values: tuple[str, ...]) -> str:
    """Return the singular that `values` lack, or `UNMARKED` unless there is exactly one.

    If any of `values` marks person, the only candidate is 3SG.

    >>> infer_zero_marked_value(("I.PL", "II.SG", "II.PL"))
    'I.SG'
    >>> infer_zero_marked_value(("1SG", "3SG", "3PL"))
    'unmarked'
    """
    arguments = [argument for value in values if (argument := parse_argument(value))]
    singular = frozenset(["SG"])
    candidates = {
        VerbArgument(argument.persons, singular, genders=argument.genders)
        for argument in arguments
        if argument.numbers == {"PL"}
    }
    if any(argument.persons for argument in arguments):
        candidates = {VerbArgument(frozenset("3"), singular)}
    gaps = [
        argument.canonical_label
        for argument in candidates
        if not find_matching_values(argument, values)
    ]
    return gaps[0] if len(gaps) == 1 else UNMARKED


def log_default_value(
    class_name: str,
    dimension: str,
    value: str,
    unmarked_usages: Collection[VerbUsage],
    induction_log: InductionLog,
) -> None:
    decision = f"In {class_name}, no {dimension} means {value}."
    induction_log.add_evidence(
        "cells",
        decision,
        f"{format_count(count_tokens(unmarked_usages), 'token')} have no label for it.",
    )
