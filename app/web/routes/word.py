"""The word editor, which corrects or adds the analysis of one token."""

from typing import Annotated, Literal

from fastapi import Body, Depends
from fastapi.responses import HTMLResponse, RedirectResponse

from app.services.editing.interlinear_lines import InterlinearLines
from app.services.editing.words import CellAssignment, WordDetail, correct_word, get_word_detail
from app.services.queries.examples import TokenPosition
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router
from app.web.forms import MAX_FORM_FIELD_COUNT, SubmittedForm

page_router, api_router = create_page_router(), create_api_router()


def _parse_token_position(text: str, unit: int, position: int) -> TokenPosition:
    return TokenPosition(text, unit, position)


TokenPositionDependency = Annotated[TokenPosition, Depends(_parse_token_position)]
OriginPage = Literal["review", "suggestions", "slips"] | None
"""The page from which the editor was opened, and to which it links back."""


@page_router.get("/word")
def render_word_page(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    token_position: TokenPositionDependency,
    origin: OriginPage = None,
) -> HTMLResponse:
    return page.render_template(
        "word.html",
        snapshot=snapshot,
        detail=get_word_detail(snapshot, token_position),
        origin=origin,
    )


@page_router.post("/word", form_limits={"max_fields": MAX_FORM_FIELD_COUNT})
def handle_word_form(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    token_position: TokenPositionDependency,
    fields: SubmittedForm,
    origin: OriginPage = None,
) -> RedirectResponse:
    # The form's field names are the attribute names of `InterlinearLines`.
    new_analysis: InterlinearLines | CellAssignment = InterlinearLines(
        *map(fields.get_first, InterlinearLines.__slots__)
    )
    if verb_class := fields.get_first("verb_class"):
        new_analysis = CellAssignment(
            fields.get_first("lexeme"), verb_class, fields.parse_dimension_values("cell")
        )
    correct_word(
        snapshot,
        token_position,
        new_analysis,
        bool(fields.get_first("all_alike")),
        fields.get_first("seen"),
    )
    return page.redirect_to(
        "word",
        text=token_position.text,
        unit=token_position.unit,
        position=token_position.position,
        origin=origin,
        saved=1,
    )


@api_router.get("/word")
def read_word(snapshot: CurrentSnapshot, token_position: TokenPositionDependency) -> WordDetail:
    return get_word_detail(snapshot, token_position)


@api_router.put("/word", status_code=204)
def update_word(
    snapshot: CurrentSnapshot,
    token_position: TokenPositionDependency,
    analysis: Annotated[InterlinearLines | CellAssignment, Body()],
    all_alike: Annotated[bool, Body()] = False,
    seen: Annotated[str | None, Body()] = None,
) -> None:
    """Correct a token. `analysis` is either its interlinear lines, or a lexeme and a cell."""
    correct_word(snapshot, token_position, analysis, all_alike, seen)
