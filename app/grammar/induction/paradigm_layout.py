"""Construction of each class's values, defaults, partial paradigms, joins and excluded regions."""

from collections.abc import Collection, Mapping, Sequence
from itertools import permutations
from math import prod

from app.grammar.aggregation import MIN_EXPECTED_COUNT, sum_counts
from app.grammar.glossing.arguments import find_matching_values, parse_argument
from app.grammar.induction.argument_dimensions import RolesByDimension, infer_argument_values
from app.grammar.induction.default_values import (
    build_partial_paradigms,
    exceeds_noise_threshold,
    get_default_value,
    infer_partial_crossings,
    infer_unmarked_argument,
    is_object,
    log_default_value,
)
from app.grammar.induction.dimension_values import get_value_sort_key
from app.grammar.induction.doubtful_regions import (
    DoubtfulRegion,
    UsageValues,
    iter_marginal_values,
    iter_rare_values,
    iter_unattested_imperatives,
    iter_unattested_pairs,
    iter_unattested_zero_arguments,
    list_reflexive_regions,
)
from app.grammar.induction.models import InductionLog
from app.grammar.induction.syncretism import SyncretismDetector
from app.grammar.induction.usages import (
    ACTOR,
    MIN_TOKEN_COUNT,
    UNDERGOER,
    UNMARKED,
    VerbUsage,
    group_usages,
)
from app.grammar.induction.verb_classes import ClassCandidate
from app.grammar.labeling.label_system import OBJECT
from app.grammar.labeling.models import DIRECTION, POLARITY, TAM
from app.grammar.scheme.cell_table import MAX_CELL_COUNT
from app.grammar.scheme.components import Dimension, Region, ValueJoin, VerbClass
from app.grammar.scheme.models import has_join_conflict
from app.text_format import format_truncated_list


class ParadigmLayout:
    """The dimensions of one class, and the values of its usages in them.

    `inventory` has the values of each dimension over all classes. `shared_tams` are the TAMs that
    the class has although none of its usages shows them.
    """

    def __init__(
        self,
        candidate: ClassCandidate,
        inventory: Mapping[str, tuple[str, ...]],
        other_dimensions: Sequence[str],
        shared_tams: Collection[str],
        induction_log: InductionLog,
    ) -> None:
        self.candidate = candidate
        usages = candidate.usages
        marked_dimensions = [
            name for name in other_dimensions if any(name in usage.values for usage in usages)
        ]
        optional = [name for name in marked_dimensions if name != TAM]
        self.crossings = (
            infer_partial_crossings(
                candidate.name, usages, candidate.arguments, optional, induction_log
            )
            if TAM in marked_dimensions
            else {}
        )
        self.defaults: dict[str, str] = {}
        for name in (*candidate.arguments, *marked_dimensions):
            if is_object(name, candidate.arguments):
                continue
            crossed_usages = [usage for usage in usages if self.is_crossed(usage.tam_value, name)]
            unmarked_usages = [usage for usage in crossed_usages if not usage.has_dimension(name)]
            if (
                name in optional and (unmarked_usages or name in (POLARITY, DIRECTION, OBJECT))
            ) or exceeds_noise_threshold(unmarked_usages, crossed_usages):
                value = (
                    infer_unmarked_argument(name, inventory[name], crossed_usages)
                    if name in candidate.arguments
                    else get_default_value(name)
                )
                self.defaults[name] = value
                log_default_value(candidate.name, name, value, unmarked_usages, induction_log)
        self.values: Region = {}
        for name in (*candidate.arguments, *marked_dimensions):
            tams = {*shared_tams, *(usage.tam_value for usage in usages if TAM in usage.values)}
            dimension_values = [
                *(tams if name == TAM else inventory[name]),
                *filter(None, [self.defaults.get(name)]),
            ]
            self.values[name] = _sort_values(dimension_values, name in candidate.arguments)
        self.rows = {usage: self._get_usage_values(usage) for usage in usages}

    def is_crossed(self, tam: str, dimension: str) -> bool:
        return dimension == TAM or dimension in self.crossings.get(tam, [dimension])

    def _get_usage_values(self, usage: VerbUsage) -> UsageValues:
        row: Region = {name: (value,) for name, value in (self.defaults | usage.values).items()}
        for name, argument in usage.arguments.items():
            row[name] = find_matching_values(argument, self.values[name])
        return {name: row[name] for name in row if self.is_crossed(usage.tam_value, name)}

    def find_doubtful_regions(self, support: Mapping[tuple[str, str], int]) -> list[DoubtfulRegion]:
        """Return the doubtful regions, given the token count of each (dimension, value) pair."""
        values, rows = self.values, list(self.rows.values())
        optional_defaults = {
            name: value
            for name, value in self.defaults.items()
            if name not in (TAM, *self.candidate.arguments)
        }
        imperatives = {usage.tam_value for usage in self.rows if usage.is_imperative}
        regions = [
            *iter_rare_values(values, support, rows),
            *iter_marginal_values(values, support, optional_defaults, rows),
            *iter_unattested_imperatives(values, rows, self.defaults, imperatives),
            *iter_unattested_zero_arguments(values, rows),
        ]
        skipped_regions = [
            *list_reflexive_regions(values),
            *(doubtful_region.region for doubtful_region in regions),
        ]
        return [*regions, *iter_unattested_pairs(values, rows, skipped_regions)]

    def list_joins(
        self, detectors: Mapping[str, SyncretismDetector], induction_log: InductionLog
    ) -> list[ValueJoin]:
        candidate, joins = self.candidate, list[ValueJoin]()
        for name in candidate.arguments:
            tams = [tam for tam in self.values.get(TAM, [UNMARKED]) if self.is_crossed(tam, name)]
            joins += detectors[name].infer_joins(
                candidate.name, candidate.usages, tams, induction_log
            )
        for name, other in permutations(candidate.arguments, 2):
            rivals = [join for join in joins if join.dimension == name]
            for join in detectors[name].infer_argument_joins(self.rows, other, [*rivals]):
                if not any(has_join_conflict(join, rival) for rival in rivals):
                    rivals.append(join)
                    joins.append(join)
                    induction_log.add_evidence(
                        "cells",
                        f"In {candidate.name}, the {name} {join.joined_name} is one cell with the "
                        f"{other} {format_truncated_list([*join.when[other]])}.",
                        "The glosses mostly join it there.",
                    )
        return joins


def build_paradigms(
    candidates: list[ClassCandidate],
    roles: RolesByDimension,
    other_dimensions: Sequence[str],
    induction_log: InductionLog,
) -> tuple[dict[str, Dimension], dict[str, VerbClass], dict[str, list[DoubtfulRegion]]]:
    """Return the scheme's dimensions, its classes, and the doubtful regions of each class.

    A class with more than `MAX_CELL_COUNT` cells is omitted.
    """
    usages = [usage for candidate in candidates for usage in candidate.usages]
    inventory = {name: infer_argument_values(usages, name) for name in roles}
    inventory |= {
        name: tuple({usage.values[name] for usage in usages if name in usage.values})
        for name in other_dimensions
    }
    detectors = {name: SyncretismDetector(usages, name, inventory[name]) for name in roles}
    layouts = [
        ParadigmLayout(
            candidate,
            inventory,
            other_dimensions,
            _find_shared_tams(candidate, candidates),
            induction_log,
        )
        for candidate in candidates
    ]
    layouts = [layout for layout in layouts if _is_within_cell_limit(layout, induction_log)]
    support = sum_counts(
        ((name, value), usage.token_count)
        for layout in layouts
        for usage, row in layout.rows.items()
        for name in row
        for value in row[name]
    )
    dimensions = {
        name: Dimension(values=_sort_values(used_values, name in roles), roles=roles.get(name, ()))
        for name in inventory
        if (used_values := [value for layout in layouts for value in layout.values.get(name, ())])
    }
    classes, regions_by_class = {}, {}
    for layout in layouts:
        candidate, values = layout.candidate, layout.values
        regions_by_class[candidate.name] = layout.find_doubtful_regions(support)
        classes[candidate.name] = VerbClass(
            dimensions=tuple(name for name in dimensions if name in values),
            values={
                name: class_values
                for name, class_values in values.items()
                if class_values != dimensions[name].values
            },
            when=candidate.condition,
            lexemes=tuple(candidate.lexemes),
            closed=candidate.is_closed,
            absent=layout.defaults,
            joins=tuple(layout.list_joins(detectors, induction_log)),
            parts=build_partial_paradigms(
                {tam: crossed for tam, crossed in layout.crossings.items() if tam in values[TAM]}
            ),
            exclude=tuple(list_reflexive_regions(values)),
            doubtful=tuple(
                doubtful_region.region for doubtful_region in regions_by_class[candidate.name]
            ),
        )
    return dimensions, classes, regions_by_class


def _find_shared_tams(candidate: ClassCandidate, candidates: Sequence[ClassCandidate]) -> set[str]:
    """Return the finite TAMs of the intransitives that the transitives lack only by chance."""
    if UNDERGOER not in candidate.arguments or ACTOR not in candidate.arguments:
        return set()
    frame = tuple(name for name in candidate.arguments if name != UNDERGOER)
    usages = next((other.usages for other in candidates if other.arguments == frame), [])
    return {
        tam
        for tam, group in group_usages(usages, lambda usage: usage.tam_value).items()
        if TAM in group[0].values
        and not group[0].is_non_finite
        and sum(ACTOR in usage.arguments for usage in group) >= MIN_TOKEN_COUNT
        and len(group) * len(candidate.usages) < MIN_EXPECTED_COUNT * len(usages)
    }


def _is_within_cell_limit(layout: ParadigmLayout, induction_log: InductionLog) -> bool:
    """Return whether `layout` fits in `MAX_CELL_COUNT` cells, and log evidence if it does not."""
    cell_count = prod(map(len, layout.values.values()))
    if cell_count > MAX_CELL_COUNT:
        reason = (
            f"It would have {cell_count:,} cells. Some of its labels may be derivation or outer."
        )
        induction_log.add_evidence(
            "classes", f"The class {layout.candidate.name} is left out.", reason
        )
    return cell_count <= MAX_CELL_COUNT


def _sort_values(values: Sequence[str], is_argument: bool) -> tuple[str, ...]:
    """Deduplicate `values` and sort them in conventional order, with the unmarked value first."""
    sort_key = _get_argument_sort_key if is_argument else _get_label_value_sort_key
    return tuple(sorted(set(values), key=sort_key))


def _get_argument_sort_key(value: str) -> tuple[object, ...]:
    argument = parse_argument(value)
    return argument.sort_key if argument else ()


def _get_label_value_sort_key(value: str) -> tuple[object, ...]:
    is_default = value.islower() or value == "AFF"
    return not is_default, get_value_sort_key(value)
