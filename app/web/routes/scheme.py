"""The Scheme page and its editors. An edit is previewed in a dialog, which then saves it."""

from typing import Annotated, Literal

from fastapi import Body, Form, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from app.errors import NotFoundError
from app.grammar.glossing.display_names import format_long_name
from app.grammar.scheme.components import VerbClass, WordCondition
from app.grammar.scheme.descriptions import LABEL_KIND_DESCRIPTIONS, describe_item
from app.grammar.scheme.models import get_class_values
from app.grammar.scheme.operations.dimensions import RemoveDimensionOperation
from app.grammar.scheme.operations.lists import (
    build_exclude_doubtful_operation,
    build_remove_operation,
)
from app.grammar.scheme.operations.verb_classes import EditClassOperation, RemoveClassOperation
from app.grammar.scheme.serialization import serialize_scheme
from app.services.editing import scheme_changes
from app.services.editing.abbreviations import list_abbreviations
from app.services.editing.questions import list_open_questions
from app.services.editing.scheme_changes import (
    MAX_YAML_LENGTH,
    SchemeChangePreview,
    SchemeChangeRequest,
)
from app.services.editing.scheme_outline import (
    SchemeOutline,
    count_tokens_by_value,
    get_scheme_outline,
)
from app.services.queries.summary import compute_corpus_counts
from app.state.snapshot import Snapshot
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router
from app.web.forms import (
    MAX_FORM_FIELD_COUNT,
    FormString,
    SubmittedForm,
    get_upload_name,
    translate_validation_errors,
)
from app.web.responses import ProjectPage, build_download_response
from app.web.scheme_forms import FORM_PARSERS

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/scheme")
def render_scheme_page(page: CurrentPage, snapshot: CurrentSnapshot) -> HTMLResponse:
    question_count = len(list_open_questions(snapshot)) if snapshot.analysis.is_drafted else 0
    return _render_editor(
        page,
        snapshot,
        "page",
        outline=get_scheme_outline(snapshot),
        counts=compute_corpus_counts(snapshot),
        question_count=question_count,
    )


@page_router.get("/scheme/dimension")
def render_dimension_editor(
    page: CurrentPage, snapshot: CurrentSnapshot, name: str = ""
) -> HTMLResponse:
    dimension = snapshot.analysis.scheme.dimensions.get(name)
    if name and not dimension:
        raise NotFoundError(f'The scheme has no dimension called "{name}".')
    return _render_editor(
        page,
        snapshot,
        "dimension",
        name=name,
        dimension=dimension,
        token_counts=count_tokens_by_value(snapshot, name),
        format_long_name=format_long_name,
        abbreviations=list_abbreviations(dimension) if dimension else {},
        remove_operation=RemoveDimensionOperation(name=name),
    )


@page_router.get("/scheme/class")
def render_class_editor(
    page: CurrentPage, snapshot: CurrentSnapshot, name: str = ""
) -> HTMLResponse:
    scheme, space = snapshot.analysis.scheme, snapshot.get_cell_space(name) if name else None
    verb_class = scheme.classes.get(name, VerbClass())
    return _render_editor(
        page,
        snapshot,
        "class",
        name=name,
        space=space,
        verb_class=verb_class,
        class_values=get_class_values(scheme, verb_class),
        remove_operation=RemoveClassOperation(name=name),
        build_exclude_doubtful_operation=build_exclude_doubtful_operation,
    )


@page_router.get("/scheme/rules")
def render_rules_editor(page: CurrentPage, snapshot: CurrentSnapshot) -> HTMLResponse:
    return _render_editor(
        page,
        snapshot,
        "rules",
        empty_condition=WordCondition(),
        label_kind_descriptions=LABEL_KIND_DESCRIPTIONS,
    )


@page_router.get("/scheme/text")
def render_yaml_editor(page: CurrentPage, snapshot: CurrentSnapshot) -> HTMLResponse:
    return _render_editor(
        page, snapshot, "yaml", scheme_yaml=serialize_scheme(snapshot.analysis.scheme)
    )


@page_router.post("/scheme/preview/form/{form}", form_limits={"max_fields": MAX_FORM_FIELD_COUNT})
def preview_editor_form(
    page: CurrentPage, snapshot: CurrentSnapshot, form: str, fields: SubmittedForm
) -> HTMLResponse:
    if form not in FORM_PARSERS:
        raise NotFoundError("There is no such form.")
    with translate_validation_errors():
        operation = FORM_PARSERS[form](fields, snapshot.analysis.scheme)
    name = operation.name if isinstance(operation, EditClassOperation) else fields.get_first("was")
    change_request = SchemeChangeRequest(amendment=operation, seen=fields.get_first("seen"))
    return _render_preview_dialog(page, snapshot, change_request, fields.get_first("back"), name)


@page_router.post("/scheme/preview/text")
def preview_yaml_text(
    page: CurrentPage, snapshot: CurrentSnapshot, seen: FormString, yaml: FormString = ""
) -> HTMLResponse:
    return _render_preview_dialog(page, snapshot, SchemeChangeRequest(yaml=yaml, seen=seen))


@page_router.post("/scheme/preview/file")
def preview_yaml_file(
    page: CurrentPage, snapshot: CurrentSnapshot, seen: FormString, file: UploadFile
) -> HTMLResponse:
    # A character has at most 4 bytes, so this reads enough to detect a file over the limit.
    content = file.file.read(4 * (MAX_YAML_LENGTH + 1))
    yaml_text = scheme_changes.decode_yaml_upload(get_upload_name(file), content)
    return _render_preview_dialog(page, snapshot, SchemeChangeRequest(yaml=yaml_text, seen=seen))


@page_router.post("/scheme/preview/start")
def preview_starter_scheme(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    seen: FormString,
    start_from: Annotated[Literal["draft", "nen"], Form()],
) -> HTMLResponse:
    return _render_preview_dialog(
        page, snapshot, SchemeChangeRequest(start_from=start_from, seen=seen)
    )


@page_router.post("/scheme", form_limits={"max_fields": MAX_FORM_FIELD_COUNT})
def handle_save_form(
    page: CurrentPage, snapshot: CurrentSnapshot, fields: SubmittedForm
) -> RedirectResponse:
    with translate_validation_errors():
        change_request = SchemeChangeRequest.model_validate_json(fields.get_first("proposal"))
    scheme_changes.save_scheme_change(snapshot, change_request)
    match fields.get_first("back"):
        case "class":
            return page.redirect_to("scheme/class", name=fields.get_first("name"), saved=1)
        case "rules":
            return page.redirect_to("scheme/rules", saved=1)
    return page.redirect_to("scheme", saved=1)


@page_router.post("/scheme/accept")
def handle_accept_draft_form(page: CurrentPage, snapshot: CurrentSnapshot) -> RedirectResponse:
    scheme_changes.accept_draft(snapshot)
    return page.redirect_to("scheme")


@page_router.post("/scheme/verb-labels", form_limits={"max_fields": MAX_FORM_FIELD_COUNT})
def handle_verb_labels_form(
    page: CurrentPage, snapshot: CurrentSnapshot, fields: SubmittedForm
) -> RedirectResponse:
    scheme_changes.set_verb_labels(
        snapshot, None if fields.get_first("guess") else fields.get_all("categories")
    )
    return page.redirect_to("scheme")


@api_router.get("/scheme")
def read_scheme_outline(snapshot: CurrentSnapshot) -> SchemeOutline:
    return get_scheme_outline(snapshot)


@api_router.get("/scheme/yaml")
def download_scheme(snapshot: CurrentSnapshot) -> Response:
    yaml_text = serialize_scheme(snapshot.analysis.scheme)
    return build_download_response(
        yaml_text, f"{snapshot.project.name} scheme.yaml", "application/yaml"
    )


@api_router.post("/scheme/preview")
def preview_scheme_update(
    snapshot: CurrentSnapshot, proposal: SchemeChangeRequest
) -> SchemeChangePreview:
    return scheme_changes.preview_scheme_change(snapshot, proposal)


@api_router.post("/scheme", status_code=204)
def update_scheme(snapshot: CurrentSnapshot, proposal: SchemeChangeRequest) -> None:
    scheme_changes.save_scheme_change(snapshot, proposal)


@api_router.post("/scheme/accept", status_code=204)
def accept_scheme_draft(snapshot: CurrentSnapshot) -> None:
    scheme_changes.accept_draft(snapshot)


@api_router.put("/scheme/verb-labels", status_code=204)
def update_verb_labels(
    snapshot: CurrentSnapshot, labels: Annotated[list[str] | None, Body(embed=True)] = None
) -> None:
    """Set the parts of speech that the draft treats as verbs. If `labels` is null, infer them."""
    scheme_changes.set_verb_labels(snapshot, labels)


def _render_editor(
    page: ProjectPage, snapshot: Snapshot, template_name: str, **context: object
) -> HTMLResponse:
    return page.render_template(
        f"scheme/{template_name}.html",
        snapshot=snapshot,
        scheme=snapshot.analysis.scheme,
        scheme_version=scheme_changes.get_scheme_version(snapshot),
        build_remove_operation=build_remove_operation,
        describe_item=describe_item,
        **context,
    )


def _render_preview_dialog(
    page: ProjectPage,
    snapshot: Snapshot,
    change_request: SchemeChangeRequest,
    return_page: str = "",
    name: str = "",
) -> HTMLResponse:
    return page.render_template(
        "scheme/preview.html",
        preview=scheme_changes.preview_scheme_change(snapshot, change_request),
        change_request=change_request,
        is_drafted=snapshot.analysis.is_drafted,
        return_page=return_page,
        name=name,
    )
