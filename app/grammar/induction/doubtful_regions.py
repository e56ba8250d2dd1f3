"""Detection of impossible (excluded) and poorly attested (doubtful) regions of a paradigm."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from app.grammar.aggregation import MIN_EXPECTED_COUNT
from app.grammar.codes import format_code, format_legacy_region, format_region_code
from app.grammar.glossing.arguments import parse_argument
from app.grammar.induction.models import (
    AnswerKind,
    DraftAnswer,
    DraftQuestion,
    InductionLog,
    QuestionGroup,
    QuestionKind,
)
from app.grammar.induction.usages import (
    ACTOR,
    MIN_TOKEN_COUNT,
    RECIPIENT,
    STRONG_EVIDENCE_COUNT,
    UNDERGOER,
    UNMARKED,
)
from app.grammar.labeling.models import POLARITY, TAM
from app.grammar.scheme.components import Region
from app.grammar.scheme.descriptions import describe_region
from app.grammar.scheme.list_edits import ListEdit
from app.grammar.scheme.models import Scheme
from app.text_format import format_count, format_truncated_list

UsageValues = Mapping[str, Sequence[str]]
"""The possible values of one usage, in each dimension that its TAM is crossed with."""

MAX_RARE_USAGE_FRACTION = Fraction(1, 5)
"""Rare values are doubtful only if they cover less than this fraction of a class's usages."""
MAX_INCOMPLETE_GLOSS_FRACTION = Fraction(1, 10)
"""If a smaller fraction of a TAM's forms lack an argument, their glosses may have omitted it."""
SLIP_RATE = Fraction(1, 400)
"""The fraction of all tokens that the slips in one value may amount to."""
MIN_MARKED_RATIO = Fraction(1, 50)
"""An optional dimension is doubtful below this ratio of marked to unmarked tokens."""


class DoubtfulRegion(NamedTuple):
    region: Region
    reason: str


def list_reflexive_regions(values: Region) -> list[Region]:
    """Return the 1>1 and 2>2 regions, which languages express with a reflexive construction."""
    regions = [
        {name: _filter_by_person(values.get(name, ()), person) for name in (ACTOR, other)}
        for other in (UNDERGOER, RECIPIENT)
        for person in "12"
    ]
    return [region for region in regions if all(region.values())]


def _filter_by_person(values: Sequence[str], *persons: str) -> tuple[str, ...]:
    """Return the `values` that can have one of `persons`. A noun class counts as third person."""
    persons_by_value = {
        value: argument.persons or (argument.genders and {"3"})
        for value in values
        if (argument := parse_argument(value))
    }
    return tuple(value for value in persons_by_value if persons_by_value[value] & set(persons))


def iter_rare_values(
    values: Region, support: Mapping[tuple[str, str], int], rows: Sequence[UsageValues]
) -> Iterator[DoubtfulRegion]:
    """Yield a region for each value with so few tokens in `support` that they may be slips.

    A dimension is skipped if rare values are typical of it, as they are in a small corpus.
    """
    for name, dimension_values in values.items():
        min_count = MIN_TOKEN_COUNT
        if name == TAM:
            slip_count = SLIP_RATE * sum(count for key, count in support.items() if key[0] == TAM)
            min_count = max(min_count, min(STRONG_EVIDENCE_COUNT, int(slip_count)))
        rare_values = [value for value in dimension_values if support[name, value] < min_count]
        rare_count = sum(name in row and set(rare_values).issuperset(row[name]) for row in rows)
        if rare_count < MAX_RARE_USAGE_FRACTION * len(rows):
            for value in rare_values:
                reason = f"It has only {format_count(support[name, value], 'token')}."
                yield DoubtfulRegion({name: (value,)}, reason)


def iter_marginal_values(
    values: Region,
    support: Mapping[tuple[str, str], int],
    defaults: Mapping[str, str],
    rows: Sequence[UsageValues],
) -> Iterator[DoubtfulRegion]:
    """Yield the marked values of each dimension of `defaults` that is too rare to be shown free.

    Crossing it would double the paradigm, on the evidence of a few tokens. Any class is presumed
    to have a polarity that the others have.
    """
    for name, default in defaults.items():
        marked_values = tuple(
            value
            for value in values[name]
            if value != default and support[name, value] >= MIN_TOKEN_COUNT
        )
        marked_count = sum(support[name, value] for value in marked_values)
        is_marginal = 0 < marked_count < MIN_MARKED_RATIO * support[name, default]
        for value in () if is_marginal else marked_values:
            if support[name, value] < SLIP_RATE * support[name, default]:
                reason = f"It has only {format_count(support[name, value], 'token')}."
                yield DoubtfulRegion({name: (value,)}, reason)
        if is_marginal:
            reason = (
                f"Only {format_count(marked_count, 'token')} have it, "
                f"and {support[name, default]:,} do not."
            )
            yield DoubtfulRegion({name: marked_values}, reason)
        elif marked_count and name != POLARITY:
            form_count = sum(row.get(name, (default,)) != (default,) for row in rows)
            if form_count < MIN_EXPECTED_COUNT <= MAX_RARE_USAGE_FRACTION * len(rows):
                reason = f"Only {format_count(form_count, 'form')} of this class have it."
                yield DoubtfulRegion({name: marked_values}, reason)


def iter_unattested_zero_arguments(
    values: Region, rows: Sequence[UsageValues]
) -> Iterator[DoubtfulRegion]:
    """Yield the regions that combine an unmarked argument with TAMs that nearly always mark it."""
    for name, dimension_values in values.items():
        if (
            UNMARKED in dimension_values
            and any(map(parse_argument, dimension_values))
            and name != TAM
        ):
            tam_counts = Counter(tam for row in rows if name in row for tam in row.get(TAM, ()))
            unmarked_counts = Counter(
                tam for row in rows if row.get(name) == (UNMARKED,) for tam in row.get(TAM, ())
            )
            if marked_tams := tuple(
                tam
                for tam in values.get(TAM, ())
                if unmarked_counts[tam] < MAX_INCOMPLETE_GLOSS_FRACTION * tam_counts[tam]
            ):
                yield DoubtfulRegion(
                    {TAM: marked_tams, name: (UNMARKED,)},
                    f"Those forms nearly always show their {name}.",
                )


def iter_unattested_imperatives(
    values: Region,
    rows: Sequence[UsageValues],
    defaults: Mapping[str, str],
    imperative_values: Collection[str],
) -> Iterator[DoubtfulRegion]:
    """Yield the region of imperatives whose subject is neither second person nor attested.

    An imperative without agreement gets the subject's value in `defaults`, which is no evidence for
    that value's person.
    """
    subject = next((name for name in (ACTOR, UNDERGOER) if name in values), ACTOR)
    imperatives = tuple(value for value in values.get(TAM, ()) if value in imperative_values)
    subject_values = [
        row[subject] for row in rows if subject in row and set(row.get(TAM, ())) & set(imperatives)
    ]
    default_subject = (defaults.get(subject),)
    non_second_values = [
        options
        for options in subject_values
        if options != default_subject and not _filter_by_person(options, "2")
    ]
    attested_persons = {
        person
        for person in "134"
        if sum(bool(_filter_by_person(options, person)) for options in non_second_values)
        >= MIN_TOKEN_COUNT
    }
    unattested_values = _filter_by_person(
        values.get(subject, ()), *sorted(set("134") - attested_persons)
    )
    if default_subject in subject_values:
        unattested_values = tuple(
            value for value in unattested_values if value not in default_subject
        )
    if subject_values and unattested_values:
        second_person_count = len(subject_values) - len(non_second_values)
        form_total = format_count(len(subject_values), "imperative form")
        reason = f"The second person has {second_person_count} of {form_total}."
        yield DoubtfulRegion({TAM: imperatives, subject: unattested_values}, reason)


def iter_unattested_pairs(
    values: Region, rows: Sequence[UsageValues], skipped_regions: Collection[Region]
) -> Iterator[DoubtfulRegion]:
    """Yield the unattested value pairs whose expected count is at least `MIN_EXPECTED_COUNT`."""
    for first, second in combinations(sorted(values, key=lambda name: name != TAM), 2):
        joint_counts = Counter(
            (tuple(row[first]), tuple(row[second]))
            for row in rows
            if first in row and second in row
        )
        first_counts, second_counts = Counter[str](), Counter[str]()
        pairs: set[tuple[str, str]] = set()
        for (first_values, second_values), count in joint_counts.items():
            first_counts.update(dict.fromkeys(first_values, count))
            second_counts.update(dict.fromkeys(second_values, count))
            pairs.update(product(first_values, second_values))
        for region in skipped_regions:
            if region.keys() == {first, second}:
                pairs.update(product(region[first], region[second]))
        for first_value in values[first]:
            expected_counts = {
                second_value: first_counts[first_value]
                * second_counts[second_value]
                / max(1, joint_counts.total())
                for second_value in values[second]
            }
            missing = tuple(
                second_value
                for second_value, expected_count in expected_counts.items()
                if expected_count >= MIN_EXPECTED_COUNT and (first_value, second_value) not in pairs
            )
            if missing:
                min_expected_count = min(expected_counts[second_value] for second_value in missing)
                reason = (
                    "It is never seen, though chance would have shown it in "
                    f"{min_expected_count:.0f} forms."
                )
                yield DoubtfulRegion({first: (first_value,), second: missing}, reason)


def add_region_questions(
    regions_by_class: Mapping[str, Sequence[DoubtfulRegion]],
    scheme: Scheme,
    induction_log: InductionLog,
) -> None:
    """Log one question for each doubtful region, covering all the classes that have it."""
    groups: dict[str, dict[str, DoubtfulRegion]] = {}
    for name, doubtful_regions in regions_by_class.items():
        for doubtful_region in doubtful_regions:
            code = format_region_code(QuestionKind.DOUBT, doubtful_region.region)
            groups.setdefault(code, {})[name] = doubtful_region
    for code, classes in groups.items():
        region, reason = next(iter(classes.values()))
        description = describe_region(region)
        class_list = format_truncated_list(list(classes))
        removal_edits = _build_region_edits("remove", "doubtful", region, classes)
        exclusion_edits = _build_region_edits("add", "exclude", region, classes)
        induction_log.add_evidence("cells", f"In {class_list}, {description} is doubtful.", reason)
        question = DraftQuestion(
            code=code,
            key=f"doubt {format_legacy_region(region)}",
            topic="cells",
            text=f"Does {description} exist, in {class_list}?",
            reason=reason,
            answers=(
                DraftAnswer(
                    code=format_code(AnswerKind.INCLUDE),
                    text="It exists: count it",
                    edits=removal_edits,
                ),
                DraftAnswer(
                    code=format_code(AnswerKind.EXCLUDE),
                    text="It does not exist",
                    edits=removal_edits + exclusion_edits,
                ),
            ),
            cells=sum(len(scheme.cell_tables[name].list_cells_in(region)) for name in classes),
        )
        induction_log.add_question(question, description, _build_question_group(region))


def _build_region_edits(
    action: str, list_name: str, region: Region, class_names: Iterable[str]
) -> tuple[ListEdit, ...]:
    item = {dimension: list(values) for dimension, values in region.items()}
    paths = (("classes", name, list_name) for name in class_names)
    return tuple(
        ListEdit.model_validate({"action": action, "path": path, "item": item}) for path in paths
    )


def _build_question_group(region: Region) -> QuestionGroup:
    dimensions = " with ".join(region)
    kind = "rare values" if len(region) == 1 else "unseen combinations"
    return QuestionGroup(
        format_code(QuestionKind.DOUBT_GROUP, *region),
        f"doubts {' with '.join(region)}",
        f"Do these {{}} {kind} of {dimensions} exist?",
        ("They all exist: count them", "None of them exists", "Leave them uncounted"),
        tuple(map(format_code, (AnswerKind.INCLUDE, AnswerKind.EXCLUDE, AnswerKind.KEEP_DOUBTFUL))),
    )
