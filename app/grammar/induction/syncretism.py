"""Detection of syncretism: values that the glosses of a class and TAM do not distinguish."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from app.grammar.glossing.arguments import VerbArgument, find_matching_values
from app.grammar.induction.models import InductionLog
from app.grammar.induction.usages import MIN_TOKEN_COUNT, VerbUsage
from app.grammar.labeling.models import TAM
from app.grammar.scheme.components import ValueJoin
from app.text_format import format_count, format_truncated_list

ValueSet = frozenset[str]
ValueSetCounts = Counter[tuple[str, ValueSet]]
"""Token counts by TAM or another argument's value, and by the values that the gloss matches."""


class SyncretismDetector:
    """Counts how often the glosses of one dimension join or distinguish each set of values."""

    def __init__(
        self, usages: Iterable[VerbUsage], dimension: str, values: tuple[str, ...]
    ) -> None:
        self._dimension, self._values = dimension, values
        usages = [usage for usage in usages if dimension in usage.arguments]
        self._global_counts = self._count_value_sets(usages)
        argument_counts = Counter(usage.arguments[dimension].without_roles for usage in usages)
        self._arguments_by_members: dict[ValueSet, VerbArgument] = {}
        for argument in sorted(
            argument_counts, key=lambda argument: (-argument_counts[argument], argument.sort_key)
        ):
            if len(members := self._get_matching_values(argument)) > 1:
                self._arguments_by_members.setdefault(members, argument)

    def infer_joins(
        self,
        class_name: str,
        usages: list[VerbUsage],
        tams: Sequence[str],
        induction_log: InductionLog,
    ) -> list[ValueJoin]:
        """Return the joins of one class. `tams` are those crossed with this dimension."""
        class_counts = self._count_value_sets(
            usage for usage in usages if self._dimension in usage.arguments
        )
        tams_by_members: dict[ValueSet, list[str]] = {
            members: [] for members in self._arguments_by_members
        }
        for tam in tams:
            joined_values: set[str] = set()
            for members in sorted(self._arguments_by_members, key=len, reverse=True):
                if joined_values.isdisjoint(members) and self._is_joined(
                    members, tam, class_counts
                ):
                    joined_values |= members
                    tams_by_members[members].append(tam)
        joins = []
        for members, argument in sorted(
            self._arguments_by_members.items(), key=lambda item: item[1].sort_key
        ):
            if joined_tams := tams_by_members[members]:
                values = tuple(value for value in self._values if value in members)
                when = {} if len(joined_tams) == len(tams) else {TAM: tuple(joined_tams)}
                joins.append(
                    ValueJoin(
                        dimension=self._dimension,
                        values=values,
                        name=argument.canonical_label,
                        when=when,
                    )
                )
                joined_count, distinct_count = _count_votes([members], joined_tams, class_counts)
                induction_log.add_evidence(
                    "cells",
                    f"In {class_name}, the {self._dimension} {argument.canonical_label} is one cell"
                    + (f" in {format_truncated_list(joined_tams)}." if when else "."),
                    f"The glosses join it in {format_count(joined_count, 'token')} there, "
                    f"and part it in {distinct_count:,}.",
                )
        return joins

    def infer_argument_joins(
        self,
        rows: Mapping[VerbUsage, Mapping[str, Sequence[str]]],
        other_dimension: str,
        tam_joins: Sequence[ValueJoin],
    ) -> Iterator[ValueJoin]:
        """Yield the joins that hold for some values of the argument `other_dimension`.

        An agent's number may be marked with a third-person object, and not with the others.
        The usages that this dimension's `tam_joins` account for are no evidence.
        """
        usages = [usage for usage in rows if self._dimension in usage.arguments]
        for members in sorted(self._arguments_by_members, key=len, reverse=True):
            own_joins = [join for join in tam_joins if members <= set(join.values)]
            counts: ValueSetCounts = Counter()
            for usage in usages:
                if not any(
                    usage.tam_value in join.when.get(TAM, [usage.tam_value]) for join in own_joins
                ):
                    matches = self._get_matching_values(usage.arguments[self._dimension])
                    for value in rows[usage].get(other_dimension, ()):
                        counts[value, matches] += usage.token_count
            other_values = sorted({value for value, _ in counts})
            votes = {value: _count_votes([members], [value], counts) for value in other_values}
            joined_values = tuple(
                value for value, (joined, distinct) in votes.items() if joined > distinct
            )
            if sum(votes[value][0] for value in joined_values) >= MIN_TOKEN_COUNT:
                name = self._arguments_by_members[members].canonical_label
                yield ValueJoin(
                    dimension=self._dimension,
                    values=tuple(value for value in self._values if value in members),
                    name=name,
                    when={other_dimension: joined_values},
                )

    def _is_joined(self, members: ValueSet, tam: str, class_counts: ValueSetCounts) -> bool:
        """Decide by majority, backing off to more classes and TAMs while the data are sparse."""
        persons = self._arguments_by_members[members].persons
        same_person_sets = [
            other
            for other, argument in self._arguments_by_members.items()
            if persons and argument.persons == persons
        ]
        all_tams = {tam for tam, _ in self._global_counts}
        for value_sets, tams, counts in [
            ([members], [tam], class_counts),
            ([members], [tam], self._global_counts),
            (same_person_sets, [tam], self._global_counts),
            ([members], all_tams, class_counts),
            ([members], all_tams, self._global_counts),
        ]:
            joined_count, distinct_count = _count_votes(value_sets, tams, counts)
            if joined_count > distinct_count or (
                distinct_count > joined_count and joined_count + distinct_count >= MIN_TOKEN_COUNT
            ):
                break
        return joined_count > distinct_count

    def _get_matching_values(self, argument: VerbArgument) -> ValueSet:
        return frozenset(find_matching_values(argument, self._values))

    def _count_value_sets(self, usages: Iterable[VerbUsage]) -> ValueSetCounts:
        counts: ValueSetCounts = Counter()
        for usage in usages:
            members = self._get_matching_values(usage.arguments[self._dimension])
            counts[usage.tam_value, members] += usage.token_count
        return counts


def _count_votes(
    value_sets: Sequence[ValueSet], tams: Collection[str], counts: ValueSetCounts
) -> tuple[int, int]:
    """Count the tokens of `tams` that join one of `value_sets`, and those that split one."""
    joined_count = distinct_count = 0
    for (tam, members), count in counts.items():
        if tam in tams and members:
            joined_count += count * (members in value_sets)
            distinct_count += count * any(members < value_set for value_set in value_sets)
    return joined_count, distinct_count
