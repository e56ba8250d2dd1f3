"""The Texts page, the interlinear view of a text, and the details of an imported source."""

from typing import Annotated

from fastapi import Body, Form, UploadFile
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse, Response

from app.events.texts import TextUse, get_recordings_by_text
from app.formats.base import FieldRole
from app.services.exports import erasure
from app.services.imports.import_reports import ImportReport
from app.services.imports.recordings import attach_recording, find_recording_file
from app.services.imports.text_commands import move_text, set_text_use
from app.services.pagination import ResultPage
from app.services.queries.examples import (
    InterlinearExample,
    get_text_page,
    get_visible_text,
    sample_source_examples,
)
from app.services.queries.suggestion_queue import get_suggestion_queue
from app.services.queries.summary import compute_corpus_counts
from app.services.queries.texts import (
    SourceDetail,
    TextListItem,
    get_source_detail,
    list_damaged_sources,
    list_texts,
    load_original_source,
    load_visible_import_report,
)
from app.web.body_limits import MAX_MEDIA_UPLOAD_BYTES
from app.web.dependencies import (
    CurrentPage,
    CurrentProject,
    CurrentSnapshot,
    OwnedProject,
    create_api_router,
    create_page_router,
)
from app.web.forms import BodyString, FormString
from app.web.responses import build_download_response

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/texts")
def render_texts_page(
    page: CurrentPage, snapshot: CurrentSnapshot, p: int = 1, deleted: bool = False
) -> HTMLResponse:
    report = load_visible_import_report(page.project)
    first_source_id = report.first_source_id if report else None
    return page.render_template(
        "texts/list.html",
        snapshot=snapshot,
        counts=compute_corpus_counts(snapshot),
        texts=list_texts(snapshot, p, deleted=deleted),
        show_deleted=deleted,
        queue=get_suggestion_queue(snapshot),
        report=report,
        damaged_sources=list_damaged_sources(page.project),
        erasure_notice=erasure.TEXT_ERASURE_NOTICE,
        first_source=first_source_id and get_source_detail(page.project, first_source_id),
        sample_examples=sample_source_examples(snapshot, first_source_id)
        if first_source_id
        else [],
        text_uses=list(TextUse),
        field_roles=list(FieldRole),
    )


@page_router.get("/text")
def render_text_page(
    page: CurrentPage, snapshot: CurrentSnapshot, key: str, p: int = 1
) -> HTMLResponse:
    return page.render_template(
        "texts/text.html",
        text=get_visible_text(snapshot, key),
        use=snapshot.analysis.text_uses[key],
        units=get_text_page(snapshot, key, p),
        recording=get_recordings_by_text(snapshot.event_log).get(key),
        erasure_notice=erasure.TEXT_ERASURE_NOTICE,
    )


@page_router.get("/source")
def render_source_page(page: CurrentPage, snapshot: CurrentSnapshot, id: int) -> HTMLResponse:
    source = get_source_detail(page.project, id)
    return page.render_template(
        "texts/source.html",
        source=source,
        sample_examples=sample_source_examples(snapshot, id),
        field_roles=list(FieldRole),
    )


@page_router.post("/text/use")
def handle_text_use_form(
    page: CurrentPage, key: str, use: Annotated[TextUse, Form()], p: int = 1
) -> RedirectResponse:
    set_text_use(page.project, [key], use)
    return page.redirect_to("texts", p=p)


@page_router.post("/text/place")
def handle_text_position_form(
    page: CurrentPage, key: str, place: Annotated[int, Form()], p: int = 1
) -> RedirectResponse:
    move_text(page.project, key, place)
    return page.redirect_to("texts", p=p)


@page_router.post("/text/recording", max_body_size=MAX_MEDIA_UPLOAD_BYTES)
def handle_recording_form(page: CurrentPage, key: str, file: UploadFile) -> RedirectResponse:
    upload_recording(page.project, key, file)
    return page.redirect_to("text", key=key)


@page_router.post("/text/erase")
def handle_text_erasure_form(
    page: CurrentPage, project: OwnedProject, key: str, confirm: FormString = ""
) -> RedirectResponse:
    erasure.erase_text(project, key, confirm)
    return page.redirect_to("texts")


@api_router.get("/texts")
def read_text_list(
    snapshot: CurrentSnapshot, p: int = 1, deleted: bool = False
) -> ResultPage[TextListItem]:
    return list_texts(snapshot, p, deleted=deleted)


@api_router.get("/texts/report")
def read_import_report(project: CurrentProject) -> ImportReport | None:
    return load_visible_import_report(project)


@api_router.get("/text")
def list_text_units(
    snapshot: CurrentSnapshot, key: str, p: int = 1
) -> ResultPage[InterlinearExample]:
    return get_text_page(snapshot, key, p)


@api_router.put("/text/use", status_code=204)
def update_text_use(
    project: CurrentProject, key: str, use: Annotated[TextUse, Body(embed=True)]
) -> None:
    set_text_use(project, [key], use)


@api_router.post("/text/erase", status_code=204)
def erase_text(project: OwnedProject, key: str, confirm: BodyString) -> None:
    """Erase the text for good, from the backups too. `confirm` must be its title or key."""
    erasure.erase_text(project, key, confirm)


@api_router.put("/text/place", status_code=204)
def update_text_position(
    project: CurrentProject, key: str, place: Annotated[int, Body(embed=True)]
) -> None:
    move_text(project, key, place)


@api_router.put("/text/recording", status_code=204, max_body_size=MAX_MEDIA_UPLOAD_BYTES)
def upload_recording(project: CurrentProject, key: str, file: UploadFile) -> None:
    attach_recording(project, key, file.filename or "", file.file)


@api_router.get("/text/recording")
def download_recording(snapshot: CurrentSnapshot, key: str) -> FileResponse:
    get_visible_text(snapshot, key)
    path, media_type = find_recording_file(snapshot.project, key)
    return FileResponse(path, media_type=media_type)


@api_router.get("/source")
def read_source_detail(project: CurrentProject, id: int) -> SourceDetail:
    return get_source_detail(project, id)


@api_router.get("/source/damage")
def read_source_damage(project: CurrentProject) -> list[str]:
    """Return a message for each source that a backup or an archive has found damaged."""
    return list_damaged_sources(project)


@api_router.get("/source/file")
def download_source(project: CurrentProject, id: int) -> Response:
    source = load_original_source(project, id)
    return build_download_response(
        source.content, source.file_stem + source.file_suffix, "application/octet-stream"
    )
