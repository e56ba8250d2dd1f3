"""Inference of each usage's argument frame, including the arguments that it leaves unmarked."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, log

from app.grammar.aggregation import (
    MIN_EXPECTED_COUNT,
    compute_intraclass_correlation,
    sort_by_frequency,
)
from app.grammar.analysis.lexeme_resolver import choose_majority_classes
from app.grammar.glossing.arguments import VerbArgument
from app.grammar.induction.models import InductionLog
from app.grammar.induction.usages import (
    ACTOR,
    MIN_TOKEN_COUNT,
    RECIPIENT,
    STRONG_EVIDENCE_COUNT,
    UNDERGOER,
    VerbUsage,
    count_tokens,
    group_usages,
)
from app.text_format import format_count, format_truncated_list, quote_items

ArgumentFrame = tuple[str, ...]
"""The argument dimensions of a class."""

MIN_DIAGNOSTIC_RATIO = 10
"""A value identifies a role if it is this many times as frequent in it as in the other role."""
MIN_ROLE_CORRELATION = 0.5
"""The correlation with the lexeme at which the role of a sole argument is lexically determined."""
MIN_FRAME_FRACTION = Fraction(1, 100)
"""A frame or subject dimension on less than this fraction of the tokens is rare."""
MAX_STRAY_MARKING_FRACTION = Fraction(1, 50)
"""A lexeme does not mark a dimension if at most this fraction of its tokens do."""
MIN_OBLIGATORY_MARKING_FRACTION = Fraction(1, 3)
"""Agreement is optional if the lexemes that have it mark it on a smaller fraction of tokens."""
MIN_SINGLE_VERB_CLASS_FRACTION = Fraction(1, 20)
"""A single non-agreeing verb is a class only if it has this fraction of the tokens."""


def reassign_undergoer_subjects(usages: list[VerbUsage], induction_log: InductionLog) -> bool:
    """Move the sole argument from actor to undergoer for verbs that mark it like an undergoer.

    These verbs are identified by values that, in transitive forms, only undergoers have. Modify
    `usages` in place, and return whether the corpus has such verbs.
    """
    counts_by_dimension = {ACTOR: Counter[VerbArgument](), UNDERGOER: Counter[VerbArgument]()}
    for usage in usages:
        if ACTOR in usage.arguments and UNDERGOER in usage.arguments:
            for name, counts in counts_by_dimension.items():
                counts[usage.arguments[name].without_roles] += 1
    diagnostic_values = {
        argument: name
        for name, other in [(ACTOR, UNDERGOER), (UNDERGOER, ACTOR)]
        for argument, count in counts_by_dimension[name].items()
        if argument.persons
        and count
        >= max(MIN_TOKEN_COUNT, MIN_DIAGNOSTIC_RATIO * counts_by_dimension[other][argument])
        and any(
            argument.unify_with(other_argument)
            for other_argument, other_count in counts_by_dimension[other].items()
            if other_count >= MIN_TOKEN_COUNT
        )
    }
    options = {
        usage: (dimension,)
        if (dimension := diagnostic_values.get(usage.arguments[ACTOR].without_roles))
        else tuple(counts_by_dimension)
        for usage in usages
        if list(usage.arguments) == [ACTOR] and usage.arguments[ACTOR].roles != {"A"}
    }
    unambiguous_counts = Counter(
        usage.lexeme for usage, names in options.items() if len(names) == 1
    )
    undergoer_counts = Counter(
        usage.lexeme for usage, names in options.items() if names == (UNDERGOER,)
    )
    if compute_intraclass_correlation(undergoer_counts, unambiguous_counts) < MIN_ROLE_CORRELATION:
        return False
    for group in group_usages(options, lambda usage: usage.lexeme).values():
        majority_dimensions = choose_majority_classes(
            [(usage.stem, options[usage], usage.token_count) for usage in group]
        )
        for usage, name in zip(group, majority_dimensions, strict=True):
            usage.arguments = {name: usage.arguments[ACTOR]}
    values = sorted(
        argument.canonical_label
        for argument, name in diagnostic_values.items()
        if name == UNDERGOER
    )
    verb_list = format_truncated_list(quote_items(sort_by_frequency(undergoer_counts)), max_count=4)
    induction_log.add_evidence(
        "classes",
        "Some verbs mark their only argument as an undergoer.",
        f"{verb_list} take {format_truncated_list(values)}, which actors do not.",
    )
    return True


def group_by_frame(
    usages: list[VerbUsage], dimensions: Sequence[str], induction_log: InductionLog
) -> dict[ArgumentFrame, list[VerbUsage]]:
    """Group `usages` by argument frame, omitting frames that are too rare to be a class.

    A usage whose TAM marks no argument joins the most frequent frame of its lexeme.
    """
    argumentless_tams = _find_argumentless_tams(usages)
    informative_usages = [
        usage for usage in usages if usage.tam_value not in argumentless_tams
    ] or usages
    frames = {usage: set(usage.arguments) for usage in informative_usages}
    for name in dimensions:
        if name not in (UNDERGOER, RECIPIENT):
            for usage in _select_usages_with_dimension(informative_usages, name, induction_log):
                frames[usage].add(name)
    groups = group_usages(
        informative_usages,
        lambda usage: tuple(name for name in dimensions if name in frames[usage]),
    )
    min_token_count = min(STRONG_EVIDENCE_COUNT, ceil(MIN_FRAME_FRACTION * count_tokens(usages)))
    groups = {
        frame: group for frame, group in groups.items() if count_tokens(group) >= min_token_count
    }
    counts_by_lexeme: dict[str, Counter[ArgumentFrame]] = {}
    for frame in sorted(groups):
        for usage in groups[frame]:
            counts_by_lexeme.setdefault(usage.lexeme, Counter())[frame] += usage.token_count
    lexeme_counts = Counter(
        frame for frame_counts in counts_by_lexeme.values() for frame in frame_counts
    )
    for usage in usages:
        if usage not in frames and (
            frame_counts := counts_by_lexeme.get(usage.lexeme, lexeme_counts)
        ):
            groups[max(sorted(frame_counts), key=frame_counts.__getitem__)].append(usage)
    return groups


def _find_argumentless_tams(usages: list[VerbUsage]) -> set[str]:
    """Return the TAMs that never mark an argument, and so do not reveal a verb's frame."""
    if not any(usage.arguments for usage in usages):
        return set()
    return {
        tam
        for tam, group in group_usages(usages, lambda usage: usage.tam_value).items()
        if not any(usage.arguments for usage in group)
        and (len(group) >= MIN_TOKEN_COUNT or group[0].is_non_finite)
    }


def _select_usages_with_dimension(
    usages: list[VerbUsage], dimension: str, induction_log: InductionLog
) -> list[VerbUsage]:
    """Return the usages whose class has the subject `dimension`.

    The result is empty if `dimension` is rare. Otherwise it omits the verbs whose lack of
    `dimension` is significant.
    """
    lexemes = group_usages(usages, lambda usage: usage.lexeme)
    token_counts = {name: count_tokens(group) for name, group in lexemes.items()}
    marked_counts = {
        name: count_tokens(usage for usage in group if dimension in usage.arguments)
        for name, group in lexemes.items()
    }
    total_count, marked_count = sum(token_counts.values()), sum(marked_counts.values())
    if marked_count < MIN_FRAME_FRACTION * total_count:
        return []
    # An isolated marked token is no evidence that a frequent verb agrees.
    marking_lexemes = {
        name
        for name, count in marked_counts.items()
        if count > MAX_STRAY_MARKING_FRACTION * token_counts[name]
    }
    rates = _compute_marking_rates(
        [usage for usage in usages if usage.lexeme in marking_lexemes], dimension
    )
    # The expected number of marked usages if the lexeme agreed like `marking_lexemes`.
    expected_counts = {
        name: sum(rates.get(usage.tam_value, 0) for usage in group)
        for name, group in lexemes.items()
    }
    testable_lexemes = [name for name in lexemes if expected_counts[name] >= MIN_EXPECTED_COUNT]
    unmarked_counts = {
        name: token_counts[name] for name in testable_lexemes if name not in marking_lexemes
    }
    # The absence of optional agreement, such as a clitic, is no evidence of a class.
    marking_token_count = sum(token_counts[name] for name in marking_lexemes)
    if not unmarked_counts or marked_count < MIN_OBLIGATORY_MARKING_FRACTION * marking_token_count:
        return usages
    # The higher the prior odds of a non-agreeing verb, the less evidence a rare verb requires.
    odds = len(unmarked_counts) / (len(testable_lexemes) - len(unmarked_counts) + 1)
    unmarked_lexemes = {
        name for name in lexemes.keys() - marking_lexemes if expected_counts[name] > -log(odds)
    }
    most_frequent = sort_by_frequency(unmarked_counts)[0]
    # A single verb forms a class only if it is as frequent as a copula.
    if (
        len(unmarked_lexemes) == 1
        and unmarked_counts[most_frequent] < MIN_SINGLE_VERB_CLASS_FRACTION * total_count
    ):
        return usages
    adverb = "hardly ever" if marked_counts[most_frequent] else "never"
    induction_log.add_evidence(
        "classes",
        f"There is no {dimension} in {format_count(len(unmarked_lexemes), 'verb')}.",
        f"‘{most_frequent}’ {adverb} marks it in "
        f"{format_count(unmarked_counts[most_frequent], 'token')}.",
    )
    # If the verbs with no actor mark an undergoer, any usage with an undergoer joins their class.
    has_undergoer_only = dimension == ACTOR and any(
        lexemes[name][0].has_dimension(UNDERGOER) for name in unmarked_counts
    )
    return [
        usage
        for usage in usages
        if usage.lexeme not in unmarked_lexemes
        and not (has_undergoer_only and usage.has_dimension(UNDERGOER))
    ]


def _compute_marking_rates(usages: list[VerbUsage], dimension: str) -> dict[str, float]:
    """Return the fraction of `usages` that mark `dimension`, by TAM."""
    groups = group_usages(usages, lambda usage: usage.tam_value)
    return {
        tam: sum(usage.has_dimension(dimension) for usage in group) / len(group)
        for tam, group in groups.items()
    }
