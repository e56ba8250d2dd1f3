"""Checks on new input only. A stored scheme must load even if it fails them."""

from collections.abc import Iterator, Mapping
from typing import Any

from app.grammar.glossing.arguments import find_matching_values, parse_argument
from app.grammar.scheme.components import Dimension, ValueRule, VerbClass
from app.grammar.scheme.models import Scheme, SchemeError, SchemePath, build_choice_error

MAX_DIMENSION_COUNT = 30
MAX_VALUE_COUNT = 1_000
MAX_CLASS_COUNT = 200
MAX_REGION_COUNT = 1_000
"""The limit on each of a class's lists of joins, parts, exclusions and doubtful regions."""


def check_sizes(fields: Mapping[str, Any], replaced: Scheme) -> None:
    """Raise SchemeError if a list in the unvalidated `fields` of a scheme exceeds its limit.

    A list may be as long as the longest of its kind in `replaced`, so that an oversized stored
    scheme remains editable.
    """
    old_sizes = list(_iter_sizes(replaced.model_dump()))
    for path, noun, size, limit in _iter_sizes(fields):
        if size > limit and all(size > old for _, kind, old, _ in old_sizes if kind == noun):
            raise SchemeError(
                path,
                f"there are {size:,} {noun}, and the limit is {limit:,}. "
                "Remove or merge some of them",
            )


def _iter_sizes(fields: Mapping[str, Any]) -> Iterator[tuple[SchemePath, str, int, int]]:
    """Yield the path, the plural noun, the length and the limit of each list that has a limit."""
    region_limits = [
        (key, f"entries under {key}", MAX_REGION_COUNT)
        for key in ("joins", "parts", "exclude", "doubtful")
    ]
    for section, section_limit, limits in [
        ("dimensions", MAX_DIMENSION_COUNT, [("values", "values", MAX_VALUE_COUNT)]),
        ("classes", MAX_CLASS_COUNT, region_limits),
    ]:
        if not isinstance(entries := fields.get(section), dict):
            continue
        yield (section,), section, len(entries), section_limit
        for name, entry in entries.items():
            for key, noun, limit in limits if isinstance(entry, dict) else ():
                if isinstance(entry.get(key), list | tuple):
                    yield (section, name, key), noun, len(entry[key]), limit


def iter_unused_long_names(scheme: Scheme) -> Iterator[SchemeError]:
    """Yield an error for each long name of a value that its dimension does not have."""
    for name, dimension in scheme.dimensions.items():
        values = _list_named_values(scheme, name)
        for value in dimension.long_names:
            if value not in values:
                path = ("dimensions", name, "long_names", value)
                yield build_choice_error(path, value, values, f"a value of {name}")


def iter_invalid_conditions(scheme: Scheme) -> Iterator[SchemeError]:
    """Yield an error for each region that names no value, and each rule that gives none."""
    for name, verb_class in scheme.classes.items():
        for key in ("exclude", "doubtful") if verb_class.dimensions else ():
            for index, region in enumerate(getattr(verb_class, key)):
                if not region:
                    message = "an entry names no value, so it would apply to every cell"
                    yield SchemeError(("classes", name, key, index), message)
    for index, rule in enumerate(scheme.rules):
        for name, value in rule.gives.items():
            if not _is_assignable(value, dimension := scheme.dimensions[name]):
                path = ("rules", index, "gives", name)
                yield build_choice_error(path, value, dimension.values, f"a value of {name}")


def remove_defects(scheme: Scheme) -> Scheme:
    """Return a scheme with the cells of `scheme` in which the two checks above find nothing."""
    dimensions = {}
    for name, dimension in scheme.dimensions.items():
        values = _list_named_values(scheme, name)
        long_names = {key: text for key, text in dimension.long_names.items() if key in values}
        dimensions[name] = dimension.model_copy(update={"long_names": long_names})
    classes = {name: _expand_empty_regions(scheme, item) for name, item in scheme.classes.items()}
    rules = [rule for old_rule in scheme.rules if (rule := _keep_assignable(scheme, old_rule))]
    return scheme.model_copy(update={"dimensions": dimensions, "classes": classes, "rules": rules})


def _list_named_values(scheme: Scheme, dimension: str) -> dict[str, None]:
    """Return the plain and joined values of `dimension`, as an ordered set."""
    joins = (join for verb_class in scheme.classes.values() for join in verb_class.joins)
    joined_names = (join.joined_name for join in joins if join.dimension == dimension)
    return dict.fromkeys([*scheme.dimensions[dimension].values, *joined_names])


def _is_assignable(value: str, dimension: Dimension) -> bool:
    """Return whether `value` is a value of `dimension`, or part of one, as DU is of 1DU."""
    argument = parse_argument(value)
    return value in dimension.values or bool(
        argument and find_matching_values(argument, dimension.values)
    )


def _keep_assignable(scheme: Scheme, rule: ValueRule) -> ValueRule | None:
    gives = {
        name: value
        for name, value in rule.gives.items()
        if _is_assignable(value, scheme.dimensions[name])
    }
    return rule.model_copy(update={"gives": gives}) if gives else None


def _expand_empty_regions(scheme: Scheme, verb_class: VerbClass) -> VerbClass:
    every_cell = {name: scheme.dimensions[name].values for name in verb_class.dimensions[:1]}
    return verb_class.model_copy(
        update={
            "exclude": [region or every_cell for region in verb_class.exclude],
            "doubtful": [region or every_cell for region in verb_class.doubtful],
        }
    )
