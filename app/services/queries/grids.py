"""Lays a paradigm out as a grid, with the axis positions that the user chose."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.reports.grid.layout import (
    AxisPosition,
    GridLayout,
    ParadigmGrid,
    build_default_layout,
    build_grid,
    group_cells_by_pane,
)
from app.reports.grid.slots import (
    DISPLAY_MODE_LABELS,
    HEAT_MAP_LEGEND,
    DisplayMode,
    DisplayStyle,
    GridDisplay,
)
from app.reports.grid.tables import GridTable, build_grid_tables
from app.services.pagination import ResultPage, paginate_rows
from app.services.queries.paradigms import ParadigmView
from app.state.snapshot import Snapshot, is_invented_language

CELLS_PER_PAGE = 4000


@dataclass(frozen=True, slots=True)
class GridView:
    layout: GridLayout
    grid: ParadigmGrid
    pagination: ResultPage[object]
    """The page of panes. They are paginated at about `CELLS_PER_PAGE` cells."""


def build_grid_view(
    paradigm: ParadigmView, sides: Sequence[AxisPosition], page: int | None = None
) -> GridView:
    """Lay out the panes on `page` of `paradigm`, or all panes if `page` is None.

    `sides` has one position for each dimension, in order. If its length differs, the default layout
    is used.
    """
    space = paradigm.space
    layout = build_default_layout(space)
    if len(sides) == len(layout):
        layout = dict(zip(layout, sides, strict=True))
    panes = list(group_cells_by_pane(space, layout, paradigm.cell_contents).items())
    cell_count = max(len(paradigm.cell_contents), 1)
    page_size = len(panes) * CELLS_PER_PAGE // cell_count if page else len(panes)
    pane_page = paginate_rows(panes, page or 1, max(page_size, 1), list)
    return GridView(layout, build_grid(space, layout, dict(pane_page.items)), pane_page)


def build_grid_display(
    paradigm: ParadigmView, mode: DisplayMode, style: DisplayStyle | None = None
) -> GridDisplay:
    """Return the display of `paradigm`. A pooled one has no predictions, so it ignores `mode`."""
    return GridDisplay(paradigm.cell_contents, mode if paradigm.key else DisplayMode.CORPUS, style)


def describe_view(paradigm: ParadigmView, display: GridDisplay) -> str:
    """Name the mode and the filter of a grid, as in "Model view, only speaker AB"."""
    scope = f"only {paradigm.filter_description}" if paradigm.filter_description else ""
    return f"{DISPLAY_MODE_LABELS[display.mode]} view, {scope or 'all speakers and texts'}"


def build_paradigm_tables(
    snapshot: Snapshot, paradigm: ParadigmView, sides: Sequence[AxisPosition], display: GridDisplay
) -> list[GridTable]:
    """Return all panes of the grid as plain tables, whose captions name the view and filter."""
    grid = build_grid_view(paradigm, sides).grid
    verb_label = f"‘{paradigm.key.lexeme}’" if paradigm.key else "All verbs"
    invented_note = ", in an invented language" if is_invented_language(snapshot.project) else ""
    title = f"{verb_label} ({paradigm.space.name}{invented_note})"
    notes = [describe_view(paradigm, display)]
    if collapsed_axes := grid.axes[AxisPosition.COLLAPSED]:
        notes.append(f"Cells are counted over {', '.join(axis.name for axis in collapsed_axes)}")
    if display.style is DisplayStyle.HEAT:
        notes.append(HEAT_MAP_LEGEND)
    reason = paradigm.model_status.missing_calibration_reason
    if reason and display.mode is not DisplayMode.CORPUS:
        notes.append(f"Probabilities: {reason}")
    return build_grid_tables(title, ". ".join(notes), grid, display)
