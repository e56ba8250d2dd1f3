"""The Labels page, on which the user corrects what the draft takes each gloss label for."""

from typing import Annotated

from fastapi import Body, File, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from app.elicitation.sheet_io.writer import SHEET_FILE_FORMATS
from app.errors import UserError
from app.events.scheme import LabelEditEvent
from app.formats.base import SourceFile
from app.formats.label_table import MAX_FILE_BYTES
from app.services.editing import labels, redrafting
from app.services.editing.label_checks import MAX_FIELD_LENGTHS, SLOTS
from app.services.editing.label_table import (
    LabelFileFormat,
    LabelTable,
    get_label_table,
    write_label_file,
)
from app.services.editing.labels import LabelInput, LabelUpdateReport
from app.services.editing.redrafting import RedraftPreview
from app.services.queries.summary import compute_corpus_counts
from app.services.queries.texts import load_visible_import_report
from app.state.snapshot import Snapshot, get_snapshot
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router
from app.web.forms import FormString, get_upload_name
from app.web.responses import ProjectPage, build_download_response

page_router, api_router = create_page_router(), create_api_router()

PASTED_LIST_NAME = "The pasted list"


@page_router.get("/labels")
def render_labels_page(
    page: CurrentPage, snapshot: CurrentSnapshot, imported: bool = False
) -> HTMLResponse:
    return _render_page(page, snapshot, shows_import=imported)


@page_router.post("/labels/list")
def handle_label_list_form(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    # A file input with no selection may be submitted as an empty string.
    file: Annotated[UploadFile | str, File()] = "",
    text: FormString = "",
) -> HTMLResponse:
    if not isinstance(file, str) and file.filename:
        if text.strip():
            raise UserError("Either paste a list or choose a file, and then add the other.")
        source = _read_upload(file)
    else:
        source = SourceFile(PASTED_LIST_NAME, text.encode())
    report = labels.import_label_file(snapshot, source)
    return _render_page(page, get_snapshot(page.project), report=report)


@page_router.post("/labels/apply/preview")
def preview_apply_form(page: CurrentPage, snapshot: CurrentSnapshot) -> HTMLResponse:
    return page.render_template("labels/preview.html", redraft=redrafting.preview_redraft(snapshot))


@page_router.post("/labels/apply")
def handle_apply_form(
    page: CurrentPage, snapshot: CurrentSnapshot, seen: FormString
) -> RedirectResponse:
    redrafting.apply_redraft(snapshot, seen)
    return page.redirect_to("labels")


@api_router.get("/labels")
def read_label_table(snapshot: CurrentSnapshot) -> LabelTable:
    return get_label_table(snapshot)


@api_router.patch("/labels")
def update_labels(
    snapshot: CurrentSnapshot, inputs: Annotated[list[LabelInput], Body(alias="labels", embed=True)]
) -> LabelUpdateReport:
    """Change the given fields of each of `labels`, as one event."""
    return labels.update_labels(snapshot, inputs)


@api_router.get("/labels/file")
def download_labels(snapshot: CurrentSnapshot, format: LabelFileFormat = "xlsx") -> Response:
    return build_download_response(
        write_label_file(get_label_table(snapshot).labels, format),
        f"{snapshot.project.name} labels.{format}",
        SHEET_FILE_FORMATS[format].media_type,
    )


@api_router.post("/labels/file")
def upload_labels(snapshot: CurrentSnapshot, file: UploadFile) -> LabelUpdateReport:
    """Read a table of labels or a list of abbreviations, as one event."""
    return labels.import_label_file(snapshot, _read_upload(file))


@api_router.post("/labels/apply/preview")
def preview_applied_labels(snapshot: CurrentSnapshot) -> RedraftPreview:
    return redrafting.preview_redraft(snapshot)


@api_router.post("/labels/apply", status_code=204)
def apply_labels(
    snapshot: CurrentSnapshot, seen: Annotated[str | None, Body(embed=True)] = None
) -> None:
    """Base a scheme that is no longer the draft on the current draft."""
    redrafting.apply_redraft(snapshot, seen)


def _read_upload(file: UploadFile) -> SourceFile:
    return SourceFile(get_upload_name(file), file.file.read(MAX_FILE_BYTES + 1))


def _render_page(
    page: ProjectPage,
    snapshot: Snapshot,
    *,
    shows_import: bool = False,
    report: LabelUpdateReport | None = None,
) -> HTMLResponse:
    event_log, table = snapshot.event_log, get_label_table(snapshot)
    return page.render_template(
        "labels/page.html",
        table=table,
        kinds_by_label={entry.label: entry.kind for entry in reversed(table.labels)},
        counts=compute_corpus_counts(snapshot),
        last_event=next(
            (
                row
                for row in reversed(event_log.rows)
                if row.kind == LabelEditEvent.kind and not row.undone_at
            ),
            None,
        ),
        import_report=load_visible_import_report(page.project) if shows_import else None,
        report=report,
        slots=SLOTS,
        max_lengths=MAX_FIELD_LENGTHS,
    )
