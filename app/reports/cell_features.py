"""A cell's features in the project's own labels, which the table readers take back unchanged."""

from collections import Counter
from collections.abc import Iterator

from app.grammar.labeling.models import POLARITY
from app.grammar.scheme.cells import Cell, ParadigmAxis, list_participant_axes, parse_cell
from app.grammar.scheme.models import Scheme

_CASES_BY_ROLES = {"AS": "NOM", "S": "NOM", "A": "ERG", "PS": "ABS", "P": "ACC", "IO": "DAT"}
"""Keyed by a dimension's argument roles, sorted and concatenated."""
_ROLE_SUFFIXES = {"A": ".A", "P": ".OBJ", "IO": ".IO"}


def iter_marked_values(
    scheme: Scheme, verb_class: str, cell: Cell
) -> Iterator[tuple[ParadigmAxis, str]]:
    """Yield the values of `cell`, except a lowercase default such as `neutral`."""
    values = parse_cell(cell)
    for axis in scheme.cell_spaces[verb_class].axes:
        value = values.get(axis.name, "")
        if value and not (value == axis.absent and value.islower()):
            yield axis, value


def assign_cases(scheme: Scheme, verb_class: str) -> dict[str, str]:
    """Return the case that names each participant's dimension, if the class has several.

    A dimension has none if its roles imply no case, or the same case as another's.
    """
    axes = list_participant_axes(scheme.cell_spaces[verb_class].axes)
    cases = {
        axis.name: _CASES_BY_ROLES.get(
            "".join(sorted(filter(str.isupper, scheme.dimensions[axis.name].roles))), ""
        )
        for axis in axes
    }
    # An undergoer that is also some verbs' sole argument is still accusative beside a nominative.
    if "NOM" in cases.values():
        cases = {name: case.replace("ABS", "ACC") for name, case in cases.items()}
    counts = Counter(cases.values())
    return {
        name: case for name, case in cases.items() if case and counts[case] == 1 and len(axes) > 1
    }


def format_cell_features(scheme: Scheme, verb_class: str, cell: Cell) -> str:
    """Return `V;2|3SG;PST`, or with several participants `V;1SG.A;3SG.F.OBJ;PST`.

    As in a gloss, the default polarity has no label.
    """
    is_transitive = len(list_participant_axes(scheme.cell_spaces[verb_class].axes)) > 1
    features = []
    for axis, value in iter_marked_values(scheme, verb_class, cell):
        roles = scheme.dimensions[axis.name].roles
        role = next((role for role in _ROLE_SUFFIXES if role in roles), "")
        if role and (is_transitive or role != "A" or "S" not in roles):
            features.append(value + _ROLE_SUFFIXES[role])
        elif (axis.name, value) != (POLARITY, axis.absent):
            features.append(value)
    return "V;" + ";".join(features)
