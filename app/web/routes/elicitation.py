"""The Elicit page: ranked elicitation items, and the creation of sheets from them."""

from typing import Annotated

from fastapi import Body, Depends, Form
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Json

from app.elicitation.models import ElicitationItem
from app.services.elicitation.answers import set_train_on_accepted
from app.services.elicitation.grammar_questions import list_grammar_items
from app.services.elicitation.ranking import (
    MAX_ITEM_COUNT,
    RankingRequest,
    has_pending_suggestion,
    list_ranked_items,
)
from app.services.elicitation.sheets import create_sheet
from app.services.models.predictions import get_model_status
from app.web.dependencies import (
    CurrentPage,
    CurrentSnapshot,
    ParadigmRequesterDependency,
    create_api_router,
    create_page_router,
)

page_router, api_router = create_page_router(), create_api_router()


def _prepare_ranking_request(
    snapshot: CurrentSnapshot,
    ranking_request: Annotated[RankingRequest, Depends()],
    request_paradigm: ParadigmRequesterDependency,
) -> RankingRequest:
    """Schedule the full paradigm predictions that a ranking for a single verb needs."""
    for key in ranking_request.candidate_scope.list_pending_keys(snapshot):
        request_paradigm(snapshot.project, key)
    return ranking_request


RankingRequestDependency = Annotated[RankingRequest, Depends(_prepare_ranking_request)]


@page_router.get("/elicit")
def render_elicitation_page(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    ranking_request: RankingRequestDependency,
    guesses: bool = False,
) -> HTMLResponse:
    return page.render_template(
        "elicitation/list.html",
        snapshot=snapshot,
        ranking_request=ranking_request,
        max_item_count=MAX_ITEM_COUNT,
        show_predictions=guesses,
        has_pending_suggestion=has_pending_suggestion,
        model_status=get_model_status(snapshot),
        items=list_ranked_items(snapshot, ranking_request),
        grammar_items=list_grammar_items(snapshot, ranking_request.candidate_scope),
    )


@page_router.post("/sheets")
def handle_new_sheet_form(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    item: Annotated[list[Json[ElicitationItem]], Form(default_factory=list)],
) -> RedirectResponse:
    return page.redirect_to("sheet", sheet=create_sheet(snapshot, item))


@page_router.post("/elicit/accepted")
def handle_training_setting_form(
    page: CurrentPage, snapshot: CurrentSnapshot, train: Annotated[bool, Form()] = False
) -> RedirectResponse:
    set_train_on_accepted(snapshot, train)
    return page.redirect_to("elicit")


@api_router.get("/elicit")
def list_elicitation_items(
    snapshot: CurrentSnapshot, ranking_request: RankingRequestDependency
) -> dict[str, list[ElicitationItem]]:
    """Return `items` in rank order, and `doubts`, which test the scheme's doubtful combinations."""
    return {
        "items": list_ranked_items(snapshot, ranking_request),
        "doubts": list_grammar_items(snapshot, ranking_request.candidate_scope),
    }


@api_router.post("/sheets", status_code=201)
def add_sheet(
    snapshot: CurrentSnapshot, items: Annotated[list[ElicitationItem], Body(embed=True)]
) -> int:
    """Create a sheet from `items` returned by `/elicit`, and return its number."""
    return create_sheet(snapshot, items)


@api_router.put("/elicit/accepted", status_code=204)
def update_training_setting(
    snapshot: CurrentSnapshot, train: Annotated[bool, Body(embed=True)]
) -> None:
    set_train_on_accepted(snapshot, train)
