"""The concordance, and the export of single examples as text or LaTeX."""

from typing import Annotated

from fastapi import Depends
from fastapi.responses import HTMLResponse, PlainTextResponse

from app.reports.latex import ExampleFormat
from app.services.pagination import ResultPage
from app.services.queries.concordance import (
    SearchField,
    SearchQuery,
    list_filter_options,
    search_concordance,
)
from app.services.queries.examples import InterlinearExample, TokenPosition, export_example
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/concordance")
def render_concordance_page(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    search: Annotated[SearchQuery, Depends()],
    p: int = 1,
) -> HTMLResponse:
    return page.render_template(
        "concordance.html",
        search=search,
        examples=search_concordance(snapshot, search, p),
        filter_options=list_filter_options(snapshot),
        search_fields=list(SearchField),
        space=snapshot.cell_spaces.get(search.verb_class),
    )


@api_router.get("/concordance")
def list_concordance_examples(
    snapshot: CurrentSnapshot, search: Annotated[SearchQuery, Depends()], p: int = 1
) -> ResultPage[InterlinearExample]:
    return search_concordance(snapshot, search, p)


@api_router.get("/example", response_class=PlainTextResponse)
def read_formatted_example(
    snapshot: CurrentSnapshot, text: str, unit: int, notation: ExampleFormat = ExampleFormat.TEXT
) -> str:
    return export_example(snapshot, TokenPosition(text, unit), notation)
