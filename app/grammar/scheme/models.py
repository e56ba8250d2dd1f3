"""The `Scheme` model and the validation of its cross-references."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations
from typing import Self

from pydantic import Field, model_validator

from app.grammar.scheme.cell_table import CellTable
from app.grammar.scheme.cells import CellSpace
from app.grammar.scheme.components import (
    Dimension,
    FrozenModel,
    GlossSpelling,
    LabelLists,
    LexemeEntry,
    Region,
    SetAsideRule,
    ValidName,
    ValueJoin,
    ValueRule,
    VerbClass,
    WordFilter,
)
from app.text_format import format_truncated_list

MAX_LISTED_CHOICE_COUNT = 30

SchemePath = tuple[str | int, ...]
"""The keys and list indices that locate an element of a scheme."""


class SchemeError(ValueError):
    """An inconsistency at `path` of a scheme. `name` is the undefined name, if any."""

    def __init__(self, path: SchemePath, message: str, name: str = "") -> None:
        super().__init__(message)
        self.path = path
        self.name = name


def build_choice_error(
    path: SchemePath, name: str, allowed: Iterable[str], description: str
) -> SchemeError:
    """Build the error for a `name` at `path` that is not one of `allowed`."""
    choices = format_truncated_list(list(allowed), MAX_LISTED_CHOICE_COUNT) or "none yet"
    message = f"“{name}” is not {description}; the choices are {choices}"
    if len(parts := name.replace(",", " ").split()) > 1 and set(parts) <= set(allowed):
        message = f"“{name}” is read as one name. Write a list as [{', '.join(parts)}]"
    return SchemeError(path, message, name)


def format_scheme_path(path: SchemePath) -> str:
    """Return the keys of `path`, without its list indices.

    >>> format_scheme_path(("classes", "middle", "exclude", 0))
    'classes > middle > exclude'
    """
    return " > ".join(
        key for key in path if isinstance(key, str) and not key.startswith(("[key]", "literal["))
    )


class Scheme(FrozenModel):
    """The paradigm structure of a language, with the rules that map glosses to its cells.

    >>> tense = Dimension(values=["PST", "FUT"])
    >>> scheme = Scheme(dimensions={"tam": tense}, classes={"verb": {"dimensions": ["tam"]}})
    >>> scheme.cell_spaces["verb"].cells
    ('tam=PST', 'tam=FUT')
    """

    words: WordFilter = WordFilter()
    dimensions: dict[ValidName, Dimension] = Field(default_factory=dict)
    classes: dict[ValidName, VerbClass] = Field(default_factory=dict)
    rules: tuple[ValueRule, ...] = ()
    labels: LabelLists = LabelLists()
    spelling: GlossSpelling = GlossSpelling()
    set_aside: tuple[SetAsideRule, ...] = ()
    lexemes: dict[str, LexemeEntry] = Field(default_factory=dict)

    @cached_property
    def cell_tables(self) -> dict[str, CellTable]:
        return {
            name: CellTable(name, verb_class, self.dimensions)
            for name, verb_class in self.classes.items()
        }

    @cached_property
    def cell_spaces(self) -> dict[str, CellSpace]:
        """The cell space of each class. Raises UserError if a class has too many cells."""
        return {name: table.space for name, table in self.cell_tables.items()}

    @model_validator(mode="after")
    def _validate_consistency(self) -> Self:
        for name, dimension in self.dimensions.items():
            path = ("dimensions", name)
            if name == "class":
                raise SchemeError(path, "a dimension cannot be called “class”")
            if len(set(dimension.values)) < len(dimension.values):
                raise SchemeError((*path, "values"), f"{name} lists a value twice")
        values = {name: dimension.values for name, dimension in self.dimensions.items()}
        for name, verb_class in self.classes.items():
            _validate_class(("classes", name), verb_class, values)
        for index, rule in enumerate(self.rules):
            for name, value in rule.gives.items():
                _validate_choices(("rules", index, "gives"), [name], values, "a dimension")
                # A rule may assign part of an argument, such as only its number.
                if not self.dimensions[name].roles:
                    _validate_region(("rules", index, "gives"), {name: (value,)}, values)
        return self


def _validate_class(path: SchemePath, verb_class: VerbClass, values: Region) -> None:
    _validate_choices((*path, "dimensions"), verb_class.dimensions, values, "a dimension")
    values = {name: values[name] for name in verb_class.dimensions}
    for index, join in enumerate(verb_class.joins):
        join_path, name = (*path, "joins", index), join.dimension
        _validate_choices((*join_path, "dimension"), [name], values, "a dimension here")
        _validate_choices((*join_path, "values"), join.values, values[name], f"a value of {name}")
    for subpath, region in _iter_regions(verb_class):
        _validate_region((*path, *subpath), region, values)
    for name, value in verb_class.absent.items():
        _validate_region((*path, "absent"), {name: (value,)}, values | verb_class.values)
    for index, part in enumerate(verb_class.parts):
        _validate_choices(
            (*path, "parts", index, "crossed_with"), part.crossed_with, values, "a dimension here"
        )
    for (_, first), (index, second) in combinations(enumerate(verb_class.joins), 2):
        if first.dimension == second.dimension and has_join_conflict(first, second):
            message = (
                f"the join {second.joined_name} overlaps the join {first.joined_name}; "
                "merge the two"
            )
            raise SchemeError((*path, "joins", index), message)
    for index, join in enumerate(verb_class.joins):
        if join.joined_name in set(values[join.dimension]) - set(join.values):
            message = f"the join {join.joined_name} has the name of another value; rename it"
            raise SchemeError((*path, "joins", index), message)


def _iter_regions(verb_class: VerbClass) -> Iterator[tuple[SchemePath, Region]]:
    yield ("values",), verb_class.values
    for index, join in enumerate(verb_class.joins):
        yield ("joins", index, "when"), join.when
    for index, part in enumerate(verb_class.parts):
        yield ("parts", index, "when"), part.when
    for index, region in enumerate(verb_class.exclude):
        yield ("exclude", index), region
    for index, region in enumerate(verb_class.doubtful):
        yield ("doubtful", index), region


def has_join_conflict(first: ValueJoin, second: ValueJoin) -> bool:
    """Return whether two joins of one dimension are incompatible. Nested joins are compatible."""
    first_values, second_values = set(first.values), set(second.values)
    if first.joined_name == second.joined_name:
        return first_values != second_values
    conditions_overlap = all(
        set(first.when[name]) & set(second.when[name])
        for name in first.when.keys() & second.when.keys()
    )
    return (
        conditions_overlap
        and bool(first_values & second_values)
        and not (first_values <= second_values or second_values <= first_values)
    )


def _validate_region(path: SchemePath, region: Region, values: Region) -> None:
    for name, region_values in region.items():
        _validate_choices((*path, name), [name], values, "a dimension here")
        if not region_values:
            raise SchemeError((*path, name), f"no value of {name} is listed")
        _validate_choices((*path, name), region_values, values[name], f"a value of {name}")


def _validate_choices(
    path: SchemePath, names: Iterable[str], allowed: Iterable[str], description: str
) -> None:
    allowed_names = set(allowed)
    for name in names:
        if name not in allowed_names:
            raise build_choice_error(path, name, allowed, description)


def get_class_values(scheme: Scheme, verb_class: VerbClass) -> Region:
    """Return the values that `verb_class` uses in each of its dimensions."""
    return {
        name: verb_class.values.get(name, dimension.values)
        for name, dimension in scheme.dimensions.items()
        if name in verb_class.dimensions
    }
