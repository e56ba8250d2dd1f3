"""Suggested analyses and suspected gloss errors. Their pages submit each choice to the API."""

from typing import Annotated

from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, Field

from app.services.exports.elan import export_elan_file
from app.services.pagination import ResultPage
from app.services.queries.examples import TokenPosition
from app.services.queries.suggestion_queue import SuggestionListItem, get_suggestion_queue
from app.services.queries.unglossed_words import list_unglossed_words
from app.services.suggestions import gloss_errors, review
from app.services.suggestions.word_list import WordSuggestion, list_word_suggestions
from app.suggestions.training_data import VerbParse
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router
from app.web.responses import build_download_response

page_router, api_router = create_page_router(), create_api_router()


class TokenRequest(BaseModel):
    """Identifies an item of the suggestion queue by its `word` and the `place` of its example."""

    place: TokenPosition
    word: str
    everywhere: bool = False


class VerbFormRequest(BaseModel):
    lexeme: str
    verb_class: Annotated[str, Field(alias="class")]
    cell: str
    form: str

    @property
    def verb_parse(self) -> VerbParse:
        return VerbParse(self.lexeme, self.verb_class, self.cell, self.form)


class AcceptSuggestionRequest(TokenRequest):
    analysis: VerbFormRequest


class CellCorrectionRequest(VerbFormRequest):
    new_class: str
    new_cell: str


class FormCorrectionRequest(VerbFormRequest):
    new_form: Annotated[str, Field(pattern=r"^\S{1,200}$")]


class EventIdResponse(BaseModel):
    decision: int
    """The id of the appended event, by which `PUT /history/{decision}` undoes it."""


@page_router.get("/suggestions")
def render_suggestions_page(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    lexeme: str = "",
    verb_class: str = "",
    cell: str = "",
    p: int = 1,
) -> HTMLResponse:
    queue = get_suggestion_queue(snapshot)
    return page.render_template(
        "review/suggestions.html",
        snapshot=snapshot,
        queue=queue,
        items=queue.get_page(p, lexeme, verb_class, cell),
        is_filtered=bool(lexeme or verb_class or cell),
        has_unglossed=bool(list_unglossed_words(snapshot)),
    )


@page_router.get("/slips")
def render_gloss_errors_page(
    page: CurrentPage, snapshot: CurrentSnapshot, p: int = 1
) -> HTMLResponse:
    return page.render_template(
        "review/gloss_errors.html",
        snapshot=snapshot,
        gloss_errors=gloss_errors.list_gloss_errors(snapshot, p),
    )


@api_router.get("/suggestions")
def list_queued_suggestions(
    snapshot: CurrentSnapshot, lexeme: str = "", verb_class: str = "", cell: str = "", p: int = 1
) -> ResultPage[SuggestionListItem]:
    """List one item per distinct word, starting with those that would attest a new cell."""
    return get_suggestion_queue(snapshot).get_page(p, lexeme, verb_class, cell)


@api_router.get("/suggestions/words")
def list_suggested_words(snapshot: CurrentSnapshot) -> dict[str, list[WordSuggestion]]:
    return {"words": list_word_suggestions(snapshot)}


@api_router.post("/suggestions/accept")
def submit_acceptance(snapshot: CurrentSnapshot, body: AcceptSuggestionRequest) -> EventIdResponse:
    """Accept `analysis`, which may be any cell of any known verb, even if it was not suggested."""
    parse = body.analysis.verb_parse
    event_id = review.accept_suggestion(
        snapshot, body.place, body.word, parse, everywhere=body.everywhere
    )
    return EventIdResponse(decision=event_id)


@api_router.post("/suggestions/reject")
def submit_rejection(snapshot: CurrentSnapshot, body: TokenRequest) -> EventIdResponse:
    event_id = review.reject_suggestion(snapshot, body.place, body.word, everywhere=body.everywhere)
    return EventIdResponse(decision=event_id)


@api_router.get("/slips")
def read_gloss_errors(snapshot: CurrentSnapshot, p: int = 1) -> gloss_errors.GlossErrorList:
    return gloss_errors.list_gloss_errors(snapshot, p)


@api_router.post("/slips/cell")
def submit_cell_correction(
    snapshot: CurrentSnapshot, body: CellCorrectionRequest
) -> EventIdResponse:
    return EventIdResponse(
        decision=gloss_errors.correct_cell(snapshot, body.verb_parse, body.new_class, body.new_cell)
    )


@api_router.post("/slips/form")
def submit_form_correction(
    snapshot: CurrentSnapshot, body: FormCorrectionRequest
) -> EventIdResponse:
    return EventIdResponse(
        decision=gloss_errors.correct_form(snapshot, body.verb_parse, body.new_form)
    )


@api_router.post("/slips/irregular")
def submit_irregular_form(snapshot: CurrentSnapshot, body: VerbFormRequest) -> EventIdResponse:
    return EventIdResponse(decision=gloss_errors.mark_form_irregular(snapshot, body.verb_parse))


@api_router.get("/text/elan")
def download_elan_file(snapshot: CurrentSnapshot, key: str) -> Response:
    """Export the text `key` with corrections and accepted analyses, but no pending suggestions."""
    file = export_elan_file(snapshot, key)
    return build_download_response(file.content, file.name, "application/xml")
