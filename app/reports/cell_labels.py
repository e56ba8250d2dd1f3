"""Display order and separators for the values of a cell, as in 1SG > 3PL · PST."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.grammar.induction.usages import UNMARKED
from app.grammar.scheme.cells import ParadigmAxis, list_participant_axes


class CellLabel(NamedTuple):
    separator: str
    """The text that precedes `value`."""
    value: str
    axis: ParadigmAxis


def build_cell_labels(values: Mapping[str, str], axes: Sequence[ParadigmAxis]) -> list[CellLabel]:
    """Return the labels of `values`, participants first.

    As in a gloss, unmarked values are omitted unless the cell has no other value.

    >>> actor = ParadigmAxis("actor", ("1SG",), is_argument=True)
    >>> axes = [ParadigmAxis("tam", ("PST", "unmarked")), actor]
    >>> [label.value for label in build_cell_labels({"tam": "PST", "actor": "1SG"}, axes)]
    ['1SG', 'PST']
    >>> [label.value for label in build_cell_labels({"tam": "unmarked", "actor": "1SG"}, axes)]
    ['1SG']
    """
    participant_axes = [axis for axis in list_participant_axes(axes) if axis.name in values]
    if [values[axis.name] for axis in participant_axes] == [UNMARKED]:
        participant_axes = []
    other_axes = [axis for axis in axes if axis.name in values and axis not in participant_axes]
    marked_axes = [axis for axis in other_axes if values[axis.name] != UNMARKED]
    visible_axes = participant_axes + marked_axes or other_axes
    labels = []
    for index, axis in enumerate(visible_axes):
        separator = " > " if index < len(participant_axes) else " · "
        labels.append(CellLabel(separator if index else "", values[axis.name], axis))
    return labels
