"""The Paradigm page: the grid of one verb or a whole class, and the details of each cell."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Depends, Query
from fastapi.responses import HTMLResponse, Response

from app.reports.grid.layout import AxisPosition
from app.reports.grid.markup import build_thumbnail_paths, render_row
from app.reports.grid.slots import (
    DISPLAY_MODE_LABELS,
    DISPLAY_STYLE_LABELS,
    STATUS_LABELS,
    DisplayMode,
    DisplayStyle,
)
from app.reports.grid.tables import TABLE_WRITERS
from app.services.queries.concordance import SearchQuery
from app.services.queries.grids import (
    build_grid_display,
    build_grid_view,
    build_paradigm_tables,
    describe_view,
)
from app.services.queries.paradigms import (
    CellDetail,
    CellListItem,
    ParadigmView,
    build_paradigm_view,
    get_cell_detail,
    list_cells,
    list_paradigm_filter_options,
)
from app.web.dependencies import (
    CurrentPage,
    CurrentSnapshot,
    ParadigmRequesterDependency,
    create_api_router,
    create_page_router,
)
from app.web.responses import build_download_response

page_router, api_router = create_page_router(), create_api_router()

SearchDependency = Annotated[SearchQuery, Depends()]


@dataclass(frozen=True, slots=True)
class GridDisplayOptions:
    side: Annotated[list[AxisPosition], Query(default_factory=list)]
    show: DisplayMode = DisplayMode.BOTH
    style: DisplayStyle = DisplayStyle.FORMS


def _prepare_paradigm(
    snapshot: CurrentSnapshot,
    search: SearchDependency,
    request_paradigm: ParadigmRequesterDependency,
) -> ParadigmView:
    """Build the view for `search`, and schedule its predictions if they are pending."""
    paradigm = build_paradigm_view(snapshot, search)
    if paradigm.key and paradigm.predictions.is_pending:
        request_paradigm(snapshot.project, paradigm.key)
    return paradigm


CurrentParadigm = Annotated[ParadigmView, Depends(_prepare_paradigm)]


@page_router.get("/paradigm")
def render_paradigm_page(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    search: SearchDependency,
    request_paradigm: ParadigmRequesterDependency,
    display_options: Annotated[GridDisplayOptions, Depends()],
    p: int = 1,
) -> HTMLResponse:
    if not snapshot.known_paradigms:
        return page.render_template("paradigm/empty.html")
    paradigm = _prepare_paradigm(snapshot, search, request_paradigm)
    return page.render_template(
        "paradigm/page.html",
        snapshot=snapshot,
        paradigm=paradigm,
        grid_view=build_grid_view(paradigm, display_options.side, p),
        display_options=display_options,
        display=build_grid_display(paradigm, display_options.show, display_options.style),
        build_grid_display=build_grid_display,
        mode_labels=DISPLAY_MODE_LABELS,
        style_labels=DISPLAY_STYLE_LABELS,
        status_labels=STATUS_LABELS,
        DisplayMode=DisplayMode,
        render_row=render_row,
        build_thumbnail_paths=build_thumbnail_paths,
        filter_options=list_paradigm_filter_options(snapshot),
        detail=get_cell_detail(snapshot, paradigm, search.cell),
    )


@page_router.get("/paradigm/cell")
def render_cell_fragment(
    page: CurrentPage, snapshot: CurrentSnapshot, paradigm: CurrentParadigm, cell: str
) -> HTMLResponse:
    detail = get_cell_detail(snapshot, paradigm, cell)
    return page.render_template(
        "paradigm/cell.html",
        snapshot=snapshot,
        paradigm=paradigm,
        detail=detail,
        status_labels=STATUS_LABELS,
    )


@api_router.get("/paradigm")
def read_paradigm(
    snapshot: CurrentSnapshot, request_paradigm: ParadigmRequesterDependency, lexeme: str
) -> dict[str, list[CellListItem]]:
    """List the cells of `lexeme`, and schedule their prediction.

    A cell with no known form is `unknown` until the worker has predicted it.
    """
    for key in snapshot.find_paradigm_keys(lexeme):
        request_paradigm(snapshot.project, key)
    return {"cells": list_cells(snapshot, lexeme)}


@api_router.get("/paradigm/cell")
def read_cell_detail(
    snapshot: CurrentSnapshot, paradigm: CurrentParadigm, cell: str
) -> CellDetail | None:
    return get_cell_detail(snapshot, paradigm, cell)


@api_router.get("/paradigm/table")
def download_grid(
    snapshot: CurrentSnapshot,
    paradigm: CurrentParadigm,
    display_options: Annotated[GridDisplayOptions, Depends()],
    format: Literal["csv", "html", "tex"],
) -> Response:
    """Export the grid as tables, in the same view and under the same filter as the page."""
    display = build_grid_display(paradigm, display_options.show, display_options.style)
    tables = build_paradigm_tables(snapshot, paradigm, display_options.side, display)
    writer, media_type = TABLE_WRITERS[format]
    subject = paradigm.search.lexeme or paradigm.space.name
    filename = f"{subject}, {describe_view(paradigm, display)}.{format}"
    return build_download_response(writer(tables), filename, media_type)
