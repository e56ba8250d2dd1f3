"""The lexeme editor: describe, rename, merge or split a lexeme, or mark cells as impossible."""

from typing import Annotated

from fastapi import Body
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import TypeAdapter

from app.grammar.lexicon.operations import AnyLexemeOperation
from app.grammar.scheme.descriptions import describe_region
from app.services.editing.lexemes import (
    LexemeDetail,
    edit_lexeme,
    get_cell_region,
    get_lexeme_detail,
)
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router
from app.web.forms import (
    MAX_FORM_FIELD_COUNT,
    FormFields,
    SubmittedForm,
    translate_validation_errors,
)

page_router, api_router = create_page_router(), create_api_router()

_OPERATION_ADAPTER: TypeAdapter[AnyLexemeOperation] = TypeAdapter(AnyLexemeOperation)
_INITIAL_VALUES_ADAPTER = TypeAdapter(dict[str, str | tuple[str, ...]])


@page_router.get("/lexeme")
def render_lexeme_page(
    page: CurrentPage, snapshot: CurrentSnapshot, name: str, verb_class: str = "", cell: str = ""
) -> HTMLResponse:
    """Render the editor, with `cell` of `verb_class` preselected in the impossible-cells form."""
    return page.render_template(
        "lexeme.html",
        snapshot=snapshot,
        detail=get_lexeme_detail(snapshot, name),
        describe_region=describe_region,
        verb_class=verb_class,
        selected_region=get_cell_region(snapshot, verb_class, cell) if verb_class else {},
    )


@page_router.post("/lexeme", form_limits={"max_fields": MAX_FORM_FIELD_COUNT})
def handle_lexeme_form(
    page: CurrentPage, snapshot: CurrentSnapshot, name: str, fields: SubmittedForm
) -> RedirectResponse:
    action = fields.get_first("action")
    with translate_validation_errors():
        operation = _OPERATION_ADAPTER.validate_python(
            {"action": action, "lexeme": name, **_parse_operation_fields(fields)}
        )
    edit_lexeme(snapshot, operation)
    return page.redirect_to("lexeme", name=name, saved=1)


@api_router.get("/lexeme")
def read_lexeme(snapshot: CurrentSnapshot, name: str) -> LexemeDetail:
    return get_lexeme_detail(snapshot, name)


@api_router.post("/lexeme", status_code=204)
def update_lexeme(snapshot: CurrentSnapshot, edit: Annotated[AnyLexemeOperation, Body()]) -> None:
    edit_lexeme(snapshot, edit)


def _parse_operation_fields(fields: FormFields) -> dict[str, object]:
    match fields.get_first("action"):
        case "merge":
            return {"into": fields.get_normalized_text("into")}
        case "split":
            roots = zip(fields.get_all("gloss"), fields.get_all("stem"), strict=False)
            selected_roots = [
                root for index, root in enumerate(roots) if str(index) in fields.get_all("roots")
            ]
            return {"name": fields.get_normalized_text("name"), "roots": selected_roots}
        case "describe":
            list_fields = {
                "stems": fields.parse_list("stems") or None,
                "classes": fields.get_all("classes"),
            }
            submitted_values = {"citation": fields.get_normalized_text("citation"), **list_fields}
            # Omit unedited fields, so that they do not overwrite a change made in another tab.
            initial_values = _INITIAL_VALUES_ADAPTER.validate_json(
                fields.get_first("shown") or "{}"
            )
            return {
                name: value
                for name, value in submitted_values.items()
                if value != initial_values.get(name)
            }
        case "mark_impossible":
            return {
                "verb_class": fields.get_first("verb_class"),
                "region": fields.parse_region("region"),
            }
    return {"name": fields.get_normalized_text("name")}
