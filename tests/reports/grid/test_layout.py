from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from app.grammar.scheme.serialization import parse_scheme
from app.reports.grid.layout import (
    AxisPosition,
    build_default_layout,
    build_grid,
    group_cells_by_pane,
)

SPACE = parse_scheme("""
dimensions:
  actor: {values: [1SG, 1PL, 2SG, 2PL, 3SG, 3PL], roles: [A]}
  undergoer: {values: [1SG, 3SG], roles: [P]}
  tam: {values: [PRS, PST, INF]}
classes:
  transitive:
    dimensions: [actor, undergoer, tam]
    exclude: [{actor: [1SG, 1PL], undergoer: 1SG}]
    joins: [{dimension: actor, values: [2SG, 3SG], name: 2|3SG, when: {tam: PST}}]
    parts: [{when: {tam: INF}}]
""").cell_spaces["transitive"]


def build_sample_grid(**positions):
    layout = build_default_layout(SPACE) | positions
    return build_grid(SPACE, layout, group_cells_by_pane(SPACE, layout, SPACE.cells))


def test_default_transitive_layout_is_actor_by_undergoer_with_tense_panes():
    assert build_default_layout(SPACE) == {"actor": "rows", "undergoer": "columns", "tam": "panes"}
    assert [pane.heading for pane in build_sample_grid().panes] == [("PRS",), ("PST",), ("INF",)]


def test_values_syncretic_throughout_pane_share_one_row():
    present, past, _ = build_sample_grid().panes
    assert len(present.rows) == 6
    assert past.rows == [("1SG",), ("1PL",), ("2|3SG",), ("2PL",), ("3PL",)]


def test_values_syncretic_in_one_column_span_adjacent_rows():
    pane = build_sample_grid(tam=AxisPosition.COLUMNS, undergoer=AxisPosition.PANES).panes[1]
    (spanning_slot,) = (slot for row in pane.slots for slot in row if slot.row_span > 1)
    assert spanning_slot.cells == ("actor=2|3SG;undergoer=3SG;tam=PST",)
    assert pane.rows[spanning_slot.row : spanning_slot.row + 2] == [("2SG",), ("3SG",)]


def test_excluded_combination_has_empty_slot():
    assert build_sample_grid().panes[0].slots[0][0].cells == ()


def test_collapsed_dimension_puts_its_cells_in_one_slot():
    (pane,) = build_sample_grid(tam=AxisPosition.COLLAPSED).panes
    assert len(pane.slots[0][1].cells) == 2


@given(st.fixed_dictionaries({axis.name: st.sampled_from(AxisPosition) for axis in SPACE.axes}))
def test_any_layout_includes_every_cell_and_covers_each_position_once(positions):
    panes = build_sample_grid(**positions).panes
    slots = [
        (pane_index, slot)
        for pane_index, pane in enumerate(panes)
        for row in pane.slots
        for slot in row
    ]
    assert {cell for _, slot in slots for cell in slot.cells} == set(SPACE.cells)
    position_counts = Counter(
        (pane_index, slot.row + row_offset, slot.column + column_offset)
        for pane_index, slot in slots
        for row_offset in range(slot.row_span)
        for column_offset in range(slot.column_span)
    )
    assert set(position_counts.values()) == {1}
    assert len(position_counts) == sum(len(pane.rows) * len(pane.columns) for pane in panes)
