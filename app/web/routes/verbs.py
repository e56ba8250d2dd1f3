"""The Verbs page: lexemes by frequency."""

from fastapi.responses import HTMLResponse

from app.services.pagination import ResultPage
from app.services.queries.verbs import VerbListItem, list_verbs
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/verbs")
def render_verbs_page(
    page: CurrentPage, snapshot: CurrentSnapshot, q: str = "", verb_class: str = "", p: int = 1
) -> HTMLResponse:
    verbs = list_verbs(snapshot, q, verb_class, p)
    return page.render_template(
        "verbs.html", snapshot=snapshot, verbs=verbs, query=q, verb_class=verb_class
    )


@api_router.get("/verbs")
def read_verb_list(
    snapshot: CurrentSnapshot, q: str = "", verb_class: str = "", p: int = 1
) -> ResultPage[VerbListItem]:
    return list_verbs(snapshot, q, verb_class, p)
