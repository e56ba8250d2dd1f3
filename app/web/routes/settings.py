"""The Settings page: letter replacements and the model. Other modules serve its other forms."""

from typing import Annotated

from fastapi import Body, Form
from fastapi.responses import HTMLResponse, RedirectResponse

from app.events.texts import TextUse
from app.services.exports.erasure import PROJECT_ERASURE_NOTICE
from app.services.imports.spelling import SpellingSummary, get_spelling_summary, replace_letter
from app.services.models.model_options import ModelOptionList, list_model_options
from app.services.models.training import set_model_choice
from app.services.queries.texts import list_damaged_sources
from app.web.dependencies import (
    CurrentPage,
    CurrentProject,
    CurrentSnapshot,
    create_api_router,
    create_page_router,
)
from app.web.forms import BodyString, FormString

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/settings")
def render_settings_page(page: CurrentPage, snapshot: CurrentSnapshot) -> HTMLResponse:
    return page.render_template(
        "settings.html",
        spelling=get_spelling_summary(snapshot),
        model_options=list_model_options(snapshot),
        damaged_sources=list_damaged_sources(page.project),
        deleted_text_count=list(snapshot.analysis.text_uses.values()).count(TextUse.DELETED),
        erasure_notice=PROJECT_ERASURE_NOTICE,
    )


@page_router.post("/settings/letters")
def handle_letters_form(
    page: CurrentPage,
    old: FormString = "",
    new: FormString = "",
    remove: Annotated[bool, Form()] = False,
) -> RedirectResponse:
    replace_letter(page.project, old, None if remove else new)
    return page.redirect_to("settings")


@page_router.post("/settings/model")
def handle_model_form(page: CurrentPage, name: FormString) -> RedirectResponse:
    set_model_choice(page.project, name)
    return page.redirect_to("settings")


@api_router.get("/letters")
def read_letters(snapshot: CurrentSnapshot) -> SpellingSummary:
    return get_spelling_summary(snapshot)


@api_router.put("/letters", status_code=204)
def update_letter_replacement(
    project: CurrentProject, old: Annotated[str, Body()], new: Annotated[str | None, Body()] = None
) -> None:
    """Replace `old` with `new` in derived forms. A null `new` removes the replacement."""
    replace_letter(project, old, new)


@api_router.get("/model")
def read_model_options(snapshot: CurrentSnapshot) -> ModelOptionList:
    return list_model_options(snapshot)


@api_router.put("/model", status_code=204)
def update_model_choice(project: CurrentProject, name: BodyString) -> None:
    set_model_choice(project, name)
