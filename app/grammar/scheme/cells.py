"""The string format of cells, and the cell space of a verb class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from app.grammar.glossing.arguments import has_person
from app.grammar.scheme.components import Region

Cell = str
"""Values by dimension, in the scheme's order: `actor=2|3SG;undergoer=3SG.F;tam=IRR.PFV`.

A cell omits the dimensions that it is not crossed with: an infinitive has no actor.
"""


def parse_manual_placement(features: str) -> tuple[str, Cell] | None:
    """Return the class and cell that a user assigned in `features`, or None if there are none.

    >>> parse_manual_placement("class=middle;actor=1SG;tam=PST")
    ('middle', 'actor=1SG;tam=PST')
    """
    if not features.startswith("class="):
        return None
    verb_class, _, cell = features.removeprefix("class=").partition(";")
    return verb_class, cell


def format_manual_placement(verb_class: str, cell: Cell) -> str:
    """Return the `Word.features` string that assigns a word to `cell` of `verb_class`.

    >>> format_manual_placement("middle", "actor=1SG;tam=PST")
    'class=middle;actor=1SG;tam=PST'
    """
    return f"class={verb_class};{cell}"


def format_cell(values: Mapping[str, str]) -> Cell:
    """Serialize `values`, keyed by dimension, in their given order.

    >>> format_cell({"actor": "2|3SG", "tam": "PST"})
    'actor=2|3SG;tam=PST'
    """
    return ";".join(f"{dimension}={value}" for dimension, value in values.items())


@cache
def parse_cell(cell: Cell) -> Mapping[str, str]:
    """Return the values of `cell` by dimension. Raise ValueError if a pair has no `=`.

    >>> parse_cell("actor=2|3SG;tam=PST")
    {'actor': '2|3SG', 'tam': 'PST'}
    """
    return dict(pair.split("=", 1) for pair in cell.split(";") if pair)


def try_parse_cell(text: str, *, allow_empty_pairs: bool = False) -> Mapping[str, str] | None:
    """Parse `text` like `parse_cell`, but return None if it is not a well-formed cell.

    >>> try_parse_cell("tam=PST"), try_parse_cell("noun;sg")
    ({'tam': 'PST'}, None)
    >>> try_parse_cell("tam=PST;"), try_parse_cell("tam=PST;", allow_empty_pairs=True)
    (None, {'tam': 'PST'})
    """
    pairs = [pair for pair in text.split(";") if pair or not allow_empty_pairs]
    return parse_cell(text) if all("=" in pair for pair in pairs) else None


@dataclass(frozen=True, slots=True)
class ParadigmAxis:
    """A dimension, restricted to the values that one class uses."""

    name: str
    values: tuple[str, ...]
    """The plain (unjoined) values, in display order."""
    joined: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The members of each joined value: `2SG` and `3SG` for `2|3SG`."""
    long_names: Mapping[str, str] = field(default_factory=dict)
    """The display names of plain and joined values: `you two`, `remote past`."""
    is_argument: bool = False
    """Whether the values are a participant's person, number or gender."""
    is_gender: bool = False
    """Whether the values only agree with a noun: they have no role, and most have no person."""
    absent: str = ""
    """The default value, for a form with no label in this dimension. Empty if there is none."""

    def expand_value(self, value: str) -> tuple[str, ...]:
        """Return the members of a joined `value`, or else `value` alone."""
        return self.joined.get(value, (value,))


@dataclass(frozen=True, slots=True)
class CellSpace:
    """Every cell of one verb class: the denominator of its coverage."""

    name: str
    axes: tuple[ParadigmAxis, ...]
    cells: tuple[Cell, ...]
    """The possible cells. No two of them overlap."""
    doubtful: tuple[Cell, ...] = ()
    """Cells that may not exist. They can have tokens, but are never counted or elicited."""

    def strip_added_defaults(self, cell: Cell, previous_cell: Cell) -> Mapping[str, str]:
        """Return the values of `cell`, minus defaults of dimensions not in `previous_cell`."""
        previous_values = parse_cell(previous_cell)
        defaults = {axis.name: axis.absent for axis in self.axes}
        return {
            dimension: value
            for dimension, value in parse_cell(cell).items()
            if dimension in previous_values or value != defaults[dimension]
        }


def list_participant_axes(axes: Sequence[ParadigmAxis]) -> list[ParadigmAxis]:
    """Return the `axes` that denote participants.

    A gender or number axis counts only if no axis marks person, and then only the first does.
    """
    argument_axes = [axis for axis in axes if axis.is_argument]
    person_axes = [
        axis for axis in argument_axes if _has_person_values(axis.values) and not axis.is_gender
    ]
    return person_axes or argument_axes[:1]


@cache
def _has_person_values(values: tuple[str, ...]) -> bool:
    return any(map(has_person, values))


def find_cells_within(space: CellSpace, region: Region) -> set[Cell]:
    """Return the cells of `space` entirely inside `region`: `2|3SG` is not inside `2SG`."""
    contained_values = {
        axis.name: {
            value
            for value in (*axis.values, *axis.joined)
            if value in region[axis.name] or set(axis.expand_value(value)) <= set(region[axis.name])
        }
        for axis in space.axes
        if axis.name in region
    }
    return {
        cell
        for cell in space.cells + space.doubtful
        if all(parse_cell(cell).get(name) in contained_values.get(name, ()) for name in region)
    }
