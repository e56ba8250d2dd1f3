"""Inference of verb classes from argument frames, attested values and parts of speech."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from app.grammar.aggregation import sort_by_frequency, sum_counts
from app.grammar.glossing.labels import get_label_meaning
from app.grammar.induction.argument_frames import ArgumentFrame
from app.grammar.induction.class_conditions import (
    CLASS_NAMES_BY_LABEL,
    COPULA_CONDITION,
    explain_class_split,
    list_candidate_conditions,
    matches_condition,
)
from app.grammar.induction.models import InductionLog
from app.grammar.induction.usages import (
    ACTOR,
    GENDER,
    RECIPIENT,
    UNDERGOER,
    VerbUsage,
    count_tokens,
)
from app.grammar.scheme.components import WordCondition
from app.text_format import format_count, format_truncated_list, quote_items

MIN_FREQUENT_VERB_TOKEN_COUNT = 20
"""A verb with this many tokens is assumed to have occurred in all of its classes."""
MAX_OUTLIER_COUNT = 2
MAX_OUTLIER_FRACTION = Fraction(1, 100)
"""A frequent verb's tokens in a class can be outliers only within either of these limits."""
MIN_NAMING_FRACTION = 0.9
"""A class is named after the copula or a label that has more than this fraction of its tokens."""

_FRAME_NAMES: dict[ArgumentFrame, str] = {
    (ACTOR, UNDERGOER, RECIPIENT): "ditransitive",
    (ACTOR, UNDERGOER): "transitive",
    (ACTOR, RECIPIENT): "actor and recipient",
    (UNDERGOER, RECIPIENT): "undergoer and recipient",
    (UNDERGOER,): "undergoer only",
    (RECIPIENT,): "recipient only",
}


@dataclass
class ClassCandidate:
    """A verb class before its paradigm is built."""

    arguments: ArgumentFrame
    usages: list[VerbUsage]
    condition: WordCondition = field(default_factory=WordCondition)
    is_closed: bool = False
    """Whether only the listed `lexemes` belong to the class."""
    name: str = ""
    lexemes: list[str] = field(default_factory=list)


def infer_classes(
    frames: dict[ArgumentFrame, list[VerbUsage]],
    traits: Collection[str],
    induction_log: InductionLog,
) -> list[ClassCandidate]:
    """Split `frames` into named classes, most frequent first.

    `traits` are the inflection class labels.
    """
    candidates = [
        candidate
        for frame, usages in frames.items()
        for candidate in _split_candidate(
            ClassCandidate(frame, usages, is_closed=_is_closed_frame(frame, frames)),
            traits,
            induction_log,
        )
    ]
    candidates.sort(key=lambda candidate: (-count_tokens(candidate.usages), candidate.arguments))
    name_counts: Counter[str] = Counter()
    for candidate in candidates:
        name = _choose_class_name(candidate, list(frames))
        name_counts[name] += 1
        candidate.name = name if name_counts[name] == 1 else f"{name} {name_counts[name]}"
    _assign_lexemes(candidates, induction_log)
    candidates = [candidate for candidate in candidates if candidate.usages]
    for candidate in candidates:
        verbs = sort_by_frequency(_count_tokens_by_lexeme(candidate.usages))
        verb_list = format_truncated_list(quote_items(verbs), max_count=4)
        marked_arguments = " and ".join(candidate.arguments) or "no argument"
        induction_log.add_evidence(
            "classes",
            f"The class {candidate.name} marks {marked_arguments}.",
            f"It has {format_count(count_tokens(candidate.usages), 'token')} of {verb_list}.",
        )
    return candidates


def _is_closed_frame(frame: ArgumentFrame, frames: Collection[ArgumentFrame]) -> bool:
    """Return whether `frame` lacks the subject agreement of a larger frame.

    Its verbs must then be listed, because the forms of other verbs may also omit that agreement.
    """
    missing = [set(other) - set(frame) for other in frames if set(frame) < set(other)]
    optional = {UNDERGOER, RECIPIENT} | (
        {ACTOR} if UNDERGOER in frame or RECIPIENT in frame else set()
    )
    return any(names.isdisjoint(optional) for names in missing)


def _count_tokens_by_lexeme(usages: list[VerbUsage]) -> Counter[str]:
    return sum_counts((usage.lexeme, usage.token_count) for usage in usages)


def _split_candidate(
    candidate: ClassCandidate, traits: Collection[str], induction_log: InductionLog
) -> Iterator[ClassCandidate]:
    """Split off the verbs of each label, category or the copula that inflect differently."""
    remaining_usages = candidate.usages
    for condition in list_candidate_conditions(remaining_usages, traits):
        matching_usages = [
            usage for usage in remaining_usages if matches_condition(usage, condition)
        ]
        other_usages = [
            usage for usage in remaining_usages if not matches_condition(usage, condition)
        ]
        if reason := explain_class_split(matching_usages, other_usages, condition):
            condition_labels = [*condition.labels, *condition.categories]
            subject = (
                f"Verbs with {format_truncated_list(condition_labels)}"
                if condition_labels
                else "The copula"
            )
            induction_log.add_evidence("classes", f"{subject}: a class apart.", reason)
            yield replace(
                candidate,
                usages=matching_usages,
                condition=condition,
                is_closed=candidate.is_closed or condition is COPULA_CONDITION,
            )
            remaining_usages = other_usages
    yield replace(candidate, usages=remaining_usages)


def _choose_class_name(candidate: ClassCandidate, frames: list[ArgumentFrame]) -> str:
    token_count = count_tokens(candidate.usages)
    copula_count = count_tokens(
        usage for usage in candidate.usages if matches_condition(usage, COPULA_CONDITION)
    )
    if copula_count > MIN_NAMING_FRACTION * token_count and RECIPIENT not in candidate.arguments:
        return "copula"
    for label, name in CLASS_NAMES_BY_LABEL.items():
        condition = WordCondition(labels=(label,))
        # M beside a gender dimension is masculine, not middle.
        label_count = count_tokens(
            usage
            for usage in candidate.usages
            if matches_condition(usage, condition) and not usage.has_dimension(GENDER)
        )
        if label_count > MIN_NAMING_FRACTION * token_count:
            return name
    core_arguments = tuple(
        name for name in (ACTOR, UNDERGOER, RECIPIENT) if name in candidate.arguments
    )
    has_undergoer = any(UNDERGOER in frame for frame in frames)
    name = _FRAME_NAMES.get(core_arguments, "intransitive" if has_undergoer else "verb")
    if not candidate.arguments and any(frames):
        name = "non-agreeing"
    elif GENDER in candidate.arguments and any(GENDER not in frame for frame in frames):
        name = "agreeing" if name == "verb" else f"agreeing {name}"
    elif (
        name == "verb"
        and GENDER not in candidate.arguments
        and any(GENDER in frame for frame in frames)
    ):
        name = "genderless"
    qualifiers = [
        get_label_meaning(label)
        for label in (*candidate.condition.labels, *candidate.condition.categories)
    ]
    name += f" ({', '.join(qualifiers)})" if qualifiers else ""
    return name.replace(";", ",").replace("=", "")


def _assign_lexemes(candidates: list[ClassCandidate], induction_log: InductionLog) -> None:
    """List the frequent verbs of each class, and remove the usages that are outliers in it.

    This prevents an isolated token from adding a frequent verb to another class.
    """
    if len(candidates) <= 1:
        return
    counts_by_class = {
        candidate.name: _count_tokens_by_lexeme(candidate.usages) for candidate in candidates
    }
    totals: Counter[str] = sum(counts_by_class.values(), Counter())
    listed_lexemes = {
        name for name, total in totals.items() if total >= MIN_FREQUENT_VERB_TOKEN_COUNT
    }
    listed_lexemes |= {
        name
        for candidate in candidates
        if candidate.is_closed
        for name in counts_by_class[candidate.name]
    }
    for candidate in candidates:
        counts = counts_by_class[candidate.name]
        outliers = {
            name
            for name, count in counts.items()
            if count * MIN_FREQUENT_VERB_TOKEN_COUNT <= totals[name]
            and (count <= MAX_OUTLIER_COUNT or count <= MAX_OUTLIER_FRACTION * totals[name])
        }
        candidate.lexemes = sorted(listed_lexemes & counts.keys() - outliers)
        candidate.usages = [usage for usage in candidate.usages if usage.lexeme not in outliers]
        for name in sorted(outliers):
            reason = f"Only {counts[name]} of its {format_count(totals[name], 'token')} would be."
            induction_log.add_evidence(
                "classes", f"‘{name}’ is not in the class {candidate.name}.", reason
            )
