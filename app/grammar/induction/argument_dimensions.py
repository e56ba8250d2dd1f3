"""Assignment of agreement labels to argument dimensions, and inference of their values."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations

from app.grammar.aggregation import sort_by_frequency
from app.grammar.analysis.verb_parser import SlotLabel
from app.grammar.glossing.agreement import unify_arguments
from app.grammar.glossing.arguments import (
    ArgumentRole,
    VerbArgument,
    find_matching_values,
    parse_argument,
)
from app.grammar.glossing.labels import Slot
from app.grammar.induction.models import InductionLog
from app.grammar.induction.usages import (
    ACTOR,
    GENDER,
    MIN_TOKEN_COUNT,
    RECIPIENT,
    STRONG_EVIDENCE_COUNT,
    UNDERGOER,
    VerbUsage,
    count_tokens,
)
from app.grammar.scheme.components import ValueRule
from app.text_format import format_count

AgreementExponent = tuple[VerbArgument, Slot]
AgreementExponents = tuple[AgreementExponent, ...]
RolesByDimension = dict[str, tuple[ArgumentRole | Slot, ...]]

MAX_STRAY_PERSON_FRACTION = Fraction(1, 10)
"""Person marking on less than this fraction of a slot's tokens is disregarded."""
MIN_GENDER_FRACTION = Fraction(1, 20)
"""A slot can be a gender dimension only if more than this fraction of its tokens mark gender."""
MIN_GENDER_TOKEN_FRACTION = Fraction(1, 50)
"""A slot that agrees in a smaller fraction of all verb tokens is no dimension of its own."""
MIN_CONFLICTS_PER_EXPONENT = Fraction(1, 10)
MIN_CONFLICTS_PER_PAIR = Fraction(1, 3)
"""A slot is a separate argument if its agreement conflicts with another's at both rates."""
MIN_NOUN_CLASS_FRACTION = Fraction(1, 10)
"""Genders without person are noun classes only above this fraction of a dimension's tokens."""
MAX_VARIANT_RATIO = Fraction(1, 10)
"""Below this ratio to the count of an overlapping value, a value is a variant of it."""
MAX_COMPLEMENTARY_OVERLAP = Fraction(1, 4)
"""Two roles are complementary if under this fraction of the rarer one's forms share a TAM."""
MIN_CONFLICTS_PER_FORM = Fraction(1, 50)
"""Conflicts in a smaller fraction of all forms are slips, and make no second gender."""

_SECOND_PERSON = frozenset("2")


def assign_arguments(
    usages: list[VerbUsage], agreement_labels: Collection[str], induction_log: InductionLog
) -> tuple[RolesByDimension, list[ValueRule], list[VerbUsage]]:
    """Populate `VerbUsage.arguments` for each of `usages`.

    Return the roles of each argument dimension, the rules for reinterpreted gender labels, and the
    usages whose agreement labels unify.
    """
    exponents = {usage: _extract_exponents(usage.slot_labels, agreement_labels) for usage in usages}
    roles = _infer_roles(exponents, induction_log)
    if _are_roles_complementary(exponents):
        roles[ACTOR] += (*roles.pop(UNDERGOER), *roles.pop(RECIPIENT))
        induction_log.add_evidence(
            "dimensions",
            "The subject and the object are one dimension.",
            "Some TAMs mark the one, and the rest the other.",
        )
    reinterpretations = _reinterpret_gender_labels(
        {pair for usage_exponents in exponents.values() for pair in usage_exponents},
        roles.get(GENDER, ()),
    )
    slots = {role for dimension_roles in roles.values() for role in dimension_roles}
    core_dimensions = [name for name in roles if name not in (UNDERGOER, RECIPIENT)]
    frames = [
        core_dimensions,
        [*core_dimensions, RECIPIENT],
        [*core_dimensions, UNDERGOER],
        list(roles),
    ]

    @cache
    def unify_exponents(usage_exponents: AgreementExponents) -> dict[str, VerbArgument] | None:
        reinterpreted = tuple(
            (reinterpretations.get((argument, slot), argument), slot)
            for argument, slot in usage_exponents
        )
        candidates = (
            unify_arguments(
                reinterpreted, {name: roles[name] for name in frame if name in roles}, slots
            )
            for frame in frames
        )
        return next((candidate for candidate in candidates if candidate is not None), None)

    matching_usages = []
    for usage in usages:
        if (arguments := unify_exponents(exponents[usage])) is not None:
            usage.arguments = dict(arguments)
            if ACTOR in arguments and not arguments[ACTOR].persons and usage.is_imperative:
                usage.arguments[ACTOR] = arguments[ACTOR]._replace(persons=_SECOND_PERSON)
            matching_usages.append(usage)
    rules = [
        ValueRule(
            labels=(argument.canonical_label,),
            slot=slot,
            gives={GENDER: replacement.canonical_label},
        )
        for (argument, slot), replacement in sorted(
            reinterpretations.items(), key=lambda item: (item[0][0].sort_key, item[0][1])
        )
    ]
    return roles, rules, matching_usages


def _extract_exponents(
    slot_labels: Iterable[SlotLabel], agreement_labels: Collection[str]
) -> AgreementExponents:
    pairs = (
        (parse_argument(label), slot) for label, slot in slot_labels if label in agreement_labels
    )
    return tuple((argument, slot) for argument, slot in pairs if argument)


def _are_roles_complementary(exponents: Mapping[VerbUsage, AgreementExponents]) -> bool:
    """Return whether the TAM decides if the actor or the undergoer is marked (split ergativity)."""
    tam_counts = {role: Counter[str]() for role in "AP"}
    both_count = 0
    for usage, usage_exponents in exponents.items():
        roles = [
            role
            for role in tam_counts
            if any(argument.roles == {role} for argument, _ in usage_exponents)
        ]
        both_count += len(roles) > 1
        for role in roles:
            tam_counts[role][usage.tam_value] += 1
    actors, undergoers = tam_counts.values()
    rarer_count = min(actors.total(), undergoers.total())
    overlap_count = max(both_count, (actors & undergoers).total())
    return rarer_count >= STRONG_EVIDENCE_COUNT and (
        overlap_count < MAX_COMPLEMENTARY_OVERLAP * rarer_count
    )


def _infer_roles(
    exponents: Mapping[VerbUsage, AgreementExponents], induction_log: InductionLog
) -> RolesByDimension:
    """Assign each slot whose labels name no role to the subject, the undergoer or a gender."""
    roles: RolesByDimension = {ACTOR: ("A", "S"), UNDERGOER: ("P",), RECIPIENT: ("IO",)}
    counts_by_slot: dict[Slot, Counter[VerbArgument]] = {}
    for usage, usage_exponents in exponents.items():
        for argument, slot in usage_exponents:
            if not argument.roles:
                counts_by_slot.setdefault(slot, Counter())[argument] += usage.token_count
    subject_slots: list[str] = []
    min_gender_count = MIN_GENDER_TOKEN_FRACTION * count_tokens(exponents)
    has_persons = any(argument.persons for pairs in exponents.values() for argument, _ in pairs)
    slot_totals = {slot: counts.total() for slot, counts in counts_by_slot.items()}
    for slot in sort_by_frequency(slot_totals):
        total = slot_totals[slot]
        person_count = sum(
            count for argument, count in counts_by_slot[slot].items() if argument.persons
        )
        gender_count = sum(
            count for argument, count in counts_by_slot[slot].items() if argument.genders
        )
        # Persons that alternate with genders in one slot, and occur in no other, form one series.
        has_few_persons = person_count < MAX_STRAY_PERSON_FRACTION * total
        is_separate = has_few_persons or _has_person_in_other_slot(exponents, slot)
        is_separate &= total >= min_gender_count and not _repeats_subject_features(exponents, slot)
        if (
            not has_persons
            and GENDER in roles
            and not _has_agreement_conflict(exponents, slot, roles[GENDER])
        ):
            name, reason = GENDER, "It shows the number or gender of the same argument."
        elif (
            person_count < total / 2 and gender_count > MIN_GENDER_FRACTION * total and is_separate
        ):
            is_second_gender = _has_agreement_conflict(
                exponents, slot, roles.get(GENDER, ()), MIN_CONFLICTS_PER_FORM * len(exponents)
            )
            name = f"{slot}_{GENDER}" if is_second_gender else GENDER
            reason = f"Its {format_count(total, 'token')} mostly show gender, and no person."
        elif _has_agreement_conflict(exponents, slot, [*subject_slots, "A", "S"]):
            name, reason = UNDERGOER, "It often differs from the other agreement in its word."
        else:
            subject_slots.append(slot)
            continue
        roles[name] = (*roles.get(name, ()), slot)
        induction_log.add_evidence("dimensions", f"Agreement in the {slot} is {name}.", reason)
    return roles


def _repeats_subject_features(exponents: Mapping[VerbUsage, AgreementExponents], slot: str) -> bool:
    """Return whether the genders in `slot` mostly repeat that of a person elsewhere in the word.

    `go.PTCP.M=COP.3SG.M` marks one argument twice.
    """
    matches = [
        bool(argument.genders & other.genders)
        for usage_exponents in exponents.values()
        for argument, argument_slot in usage_exponents
        if argument_slot == slot and argument.genders and not argument.persons
        for other, other_slot in usage_exponents
        if other_slot != slot and other.persons
    ]
    return len(matches) >= STRONG_EVIDENCE_COUNT and sum(matches) > len(matches) / 2


def _has_person_in_other_slot(exponents: Mapping[VerbUsage, AgreementExponents], slot: str) -> bool:
    """Return whether several usages with agreement in `slot` mark a subject's person elsewhere."""
    usage_count = sum(
        any(exponent_slot == slot for _, exponent_slot in usage_exponents)
        and any(
            argument.persons and argument.roles != {"P"} and exponent_slot != slot
            for argument, exponent_slot in usage_exponents
        )
        for usage_exponents in exponents.values()
    )
    return usage_count >= MIN_TOKEN_COUNT


def _has_agreement_conflict(
    exponents: Mapping[VerbUsage, AgreementExponents],
    slot: str,
    other_roles: Collection[str],
    min_count: Fraction | int = 0,
) -> bool:
    """Return whether the agreement in `slot` often fails to unify with that of `other_roles`.

    `other_roles` holds roles and slots. An exponent that names no role is matched by its slot.
    """
    conflicts = [
        not argument.unify_with(other.without_roles)
        for usage_exponents in exponents.values()
        for argument, argument_slot in usage_exponents
        if argument_slot == slot and not argument.roles
        for other, other_slot in usage_exponents
        if not (other.roles or {other_slot}).isdisjoint(other_roles)
    ]
    exponent_count = sum(
        argument_slot == slot and not argument.roles
        for usage_exponents in exponents.values()
        for argument, argument_slot in usage_exponents
    )
    conflict_count = sum(conflicts)
    return (
        conflict_count >= max(MIN_TOKEN_COUNT, min_count)
        and conflict_count >= MIN_CONFLICTS_PER_EXPONENT * exponent_count
        and conflict_count >= MIN_CONFLICTS_PER_PAIR * len(conflicts)
    )


def _reinterpret_gender_labels(
    exponents: set[AgreementExponent], slots: Collection[str]
) -> dict[AgreementExponent, VerbArgument]:
    """Map the ambiguous labels in the gender `slots` to the values that their context implies.

    `II` is singular if it contrasts with `II.PL`. `NSG` is neuter singular, rather than
    non-singular, if it contrasts with a singular gender such as `HSG`.
    """
    genders = {argument for argument, slot in exponents if slot in slots and not argument.roles}
    singular, plural = frozenset(["SG"]), frozenset(["PL"])
    replacements = {}
    if sum(bool(argument.genders) and argument.numbers == plural for argument in genders) > 1:
        replacements = {
            argument: argument._replace(numbers=singular)
            for argument in genders
            if argument == VerbArgument(genders=argument.genders)
            and argument._replace(numbers=plural) in genders
        }
    if any(argument.genders and argument.numbers == singular for argument in genders):
        replacements[VerbArgument(numbers=frozenset(["DU", "PL"]))] = VerbArgument(
            numbers=singular, genders=frozenset("N")
        )
    return {
        (argument, slot): replacements[argument]
        for argument, slot in exponents
        if argument in replacements and slot in slots
    }


def infer_argument_values(usages: list[VerbUsage], dimension: str) -> tuple[str, ...]:
    """Return the values of `dimension` that `usages` distinguish.

    `2|3SG` contributes two values. `SG` contributes none if more specific values match it.
    """
    argument_counts: Counter[VerbArgument] = Counter()
    for usage in usages:
        if dimension in usage.arguments:
            argument_counts[usage.arguments[dimension].without_roles] += usage.token_count
    has_dual = any(argument.numbers == {"DU"} for argument in argument_counts)
    total = argument_counts.total()
    has_persons = (
        sum(count for argument, count in argument_counts.items() if argument.persons) > total / 2
    )
    # Genders that often occur without person, as noun classes do, are values like the persons.
    gender_only_count = sum(
        count
        for argument, count in argument_counts.items()
        if argument.genders and not argument.persons
    )
    gender_person_count = sum(
        count
        for argument, count in argument_counts.items()
        if argument.genders and argument.persons
    )
    has_noun_classes = (
        gender_only_count > gender_person_count
        and gender_only_count > MIN_NOUN_CLASS_FRACTION * total
    )
    candidate_counts: Counter[VerbArgument] = Counter()
    for argument, count in argument_counts.items():
        if argument.persons or (argument.genders and has_noun_classes) or not has_persons:
            candidate_counts.update(
                dict.fromkeys(argument.expand_alternatives(expand_numbers=has_dual), count)
            )
    names = tuple(
        candidate.canonical_label
        for candidate in candidate_counts
        if not _is_redundant_value(candidate, candidate_counts)
    )
    # A number that no value has is the third person's, if that person is also glossed alone.
    third_person = VerbArgument(frozenset("3"))
    for argument, count in argument_counts.items():
        if not find_matching_values(argument, names):
            completed = third_person in argument_counts and argument.unify_with(third_person)
            candidate_counts[completed or argument] += count
    values = [
        candidate
        for candidate in candidate_counts
        if not _is_redundant_value(candidate, candidate_counts)
    ]
    return tuple(
        candidate.canonical_label
        for candidate in sorted(values, key=lambda candidate: candidate.sort_key)
    )


def _is_redundant_value(value: VerbArgument, counts: Mapping[VerbArgument, int]) -> bool:
    """Return whether `value` is subdivided by others, or is a rare variant of a more frequent one.

    An exclusive is never singular, so `1.EXCL` is redundant with `1PL.EXCL`.
    """

    def is_subdivided(parent: VerbArgument) -> bool:
        subsets = [other for other in counts if other != parent and parent.is_superset_of(other)]
        if parent.clusivity and not parent.numbers:
            return bool(subsets)
        frequent_subsets = [subset for subset in subsets if counts[subset] >= MIN_TOKEN_COUNT]
        return any(
            not first.unify_with(second) for first, second in combinations(frequent_subsets, 2)
        )

    if is_subdivided(value):
        return True
    related_values = [
        other
        for other in counts
        if other != value
        and (other.is_superset_of(value) or value.is_superset_of(other))
        and not is_subdivided(other)
    ]
    return any(
        counts[other] > counts[value]
        and (counts[value] < MIN_TOKEN_COUNT or counts[value] < MAX_VARIANT_RATIO * counts[other])
        for other in related_values
    )
