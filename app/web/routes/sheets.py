"""Elicitation sheets: display, download, editing and the recording of answers."""

import datetime
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Body, Depends, Form, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from app.coverage.attestation import ParadigmKey
from app.elicitation.answers.notation import NOTATION_LEGEND
from app.elicitation.sheet_io.reader import MAX_SHEET_BYTES
from app.elicitation.sheet_io.writer import SHEET_FILE_FORMATS, format_row_id
from app.formats.base import SourceFile
from app.services.elicitation.answer_separation import find_presumed_correction, keep_both_answers
from app.services.elicitation.answers import AnswerInput, record_answer
from app.services.elicitation.sheet_files import render_sheet_file
from app.services.elicitation.sheet_uploads import SheetUploadReport, import_sheet_answers
from app.services.elicitation.sheet_views import (
    SheetResult,
    SheetSection,
    build_sheet_sections,
    compute_sheet_result,
    list_special_letters,
)
from app.services.elicitation.sheets import add_cell_to_sheet, discard_sheet, drop_item, get_sheet
from app.state.sheets import Sheet
from app.web.dependencies import (
    CurrentPage,
    CurrentProject,
    CurrentSnapshot,
    create_api_router,
    create_page_router,
)
from app.web.forms import BodyString, FormString, get_upload_name
from app.web.responses import build_download_response

page_router, api_router = create_page_router(), create_api_router()


def _get_current_sheet(snapshot: CurrentSnapshot, sheet: int) -> Sheet:
    return get_sheet(snapshot, sheet)


CurrentSheet = Annotated[Sheet, Depends(_get_current_sheet)]


@dataclass(frozen=True, slots=True)
class SheetResponse:
    sections: list[SheetSection]
    result: SheetResult


@page_router.get("/sheet")
def render_sheet_page(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    current_sheet: CurrentSheet,
    guesses: bool = False,
    recorded: int | None = None,
    repeated: int = 0,
    replaced: int = 0,
    file: str = "",
) -> HTMLResponse:
    correction = find_presumed_correction(snapshot, file)
    correction_notice = correction.message if correction else ""
    return page.render_template(
        "elicitation/sheet.html",
        snapshot=snapshot,
        sheet=current_sheet,
        sheet_view=read_sheet(snapshot, current_sheet),
        show_predictions=guesses,
        notation_legend=NOTATION_LEGEND,
        upload_report=None
        if recorded is None
        else SheetUploadReport([], recorded, repeated, replaced, [], correction_notice),
        upload_name=file,
    )


@page_router.get("/sheet/answers")
def render_answers_page(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    current_sheet: CurrentSheet,
    speaker: str | None = None,
    date: str = "",
    guesses: bool = False,
) -> HTMLResponse:
    return page.render_template(
        "elicitation/answers.html",
        snapshot=snapshot,
        sheet=current_sheet,
        sheet_view=read_sheet(snapshot, current_sheet),
        speaker=next(iter(current_sheet.speaker_names), "") if speaker is None else speaker.strip(),
        show_predictions=guesses,
        format_row_id=format_row_id,
        date=date or datetime.date.today(),
        notation_legend=NOTATION_LEGEND,
        special_letters=list_special_letters(snapshot),
    )


@page_router.post("/sheet/items")
def handle_add_item_form(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    lexeme: str,
    verb_class: str,
    cell: str,
    sheet: Annotated[int | None, Form()] = None,
) -> RedirectResponse:
    """Add `cell` to a sheet, and redirect to the grid with its query parameters preserved."""
    add_cell_to_sheet(snapshot, sheet, ParadigmKey(lexeme, verb_class), cell)
    return RedirectResponse(page.build_url("paradigm") + page.build_query_string(), status_code=303)


@page_router.post("/sheet/drop")
def handle_remove_item_form(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    sheet: int,
    number: Annotated[int, Form()],
    guesses: bool = False,
) -> RedirectResponse:
    drop_item(snapshot, sheet, number)
    return page.redirect_to("sheet", sheet=sheet, guesses=guesses or None)


@page_router.post("/sheet/discard")
def handle_discard_form(
    page: CurrentPage, snapshot: CurrentSnapshot, sheet: int
) -> RedirectResponse:
    discard_sheet(snapshot, sheet)
    return page.redirect_to("elicit")


@page_router.post("/answers", max_body_size=MAX_SHEET_BYTES)
def handle_answer_upload_form(
    page: CurrentPage,
    file: UploadFile,
    speaker: FormString = "",
    date: FormString = "",
    encoding: FormString = "",
    correction: Annotated[bool, Form()] = False,
) -> RedirectResponse:
    upload_report = upload_answers(page.project, file, speaker, date, encoding, correction)
    upload_report.raise_for_errors()
    return page.redirect_to(
        "sheet",
        sheet=upload_report.sheets[0],
        recorded=upload_report.recorded,
        repeated=upload_report.repeated,
        replaced=upload_report.replaced,
        file=get_upload_name(file) if upload_report.correction_notice else None,
    )


@page_router.post("/answers/keep-both")
def handle_keep_both_answers_form(
    page: CurrentPage, snapshot: CurrentSnapshot, sheet: int, file: str, speaker: FormString = ""
) -> RedirectResponse:
    keep_both_answers(snapshot, file, speaker)
    return page.redirect_to("sheet", sheet=sheet)


@api_router.get("/sheets")
def list_sheets(snapshot: CurrentSnapshot) -> list[Sheet]:
    return list(snapshot.sheets_by_number.values())


@api_router.get("/sheet")
def read_sheet(snapshot: CurrentSnapshot, current_sheet: CurrentSheet) -> SheetResponse:
    return SheetResponse(
        build_sheet_sections(snapshot, current_sheet), compute_sheet_result(snapshot, current_sheet)
    )


@api_router.delete("/sheet", status_code=204)
def delete_sheet(snapshot: CurrentSnapshot, sheet: int) -> None:
    discard_sheet(snapshot, sheet)


@api_router.get("/sheet/file")
def download_sheet(
    snapshot: CurrentSnapshot,
    current_sheet: CurrentSheet,
    format: Literal["xlsx", "csv", "tsv", "eaf"] = "xlsx",
    guesses: bool = False,
) -> Response:
    filename = f"{snapshot.project.name} sheet {current_sheet.number}.{format}"
    content = render_sheet_file(snapshot, current_sheet, format, include_predictions=guesses)
    return build_download_response(content, filename, SHEET_FILE_FORMATS[format].media_type)


@api_router.post("/sheet/items", status_code=201)
def create_sheet_item(
    snapshot: CurrentSnapshot, lexeme: str, verb_class: str, cell: str, sheet: int | None = None
) -> int:
    """Add `cell` to `sheet`, or to a new sheet if it is omitted, and return the sheet's number."""
    return add_cell_to_sheet(snapshot, sheet, ParadigmKey(lexeme, verb_class), cell)


@api_router.delete("/sheet/item", status_code=204)
def delete_sheet_item(snapshot: CurrentSnapshot, sheet: int, number: int) -> None:
    drop_item(snapshot, sheet, number)


@api_router.put("/sheet/answer", status_code=204)
def update_item_answer(
    snapshot: CurrentSnapshot, sheet: int, number: int, answer: Annotated[AnswerInput, Body()]
) -> None:
    """Record or replace one speaker's answer to item `number`. An empty answer retracts it.

    A bare `+` accepts `guess`, the form that the client displayed, and is refused without one.
    """
    record_answer(snapshot, sheet, number, answer)


@api_router.post("/answers", max_body_size=MAX_SHEET_BYTES)
def upload_answers(
    project: CurrentProject,
    file: UploadFile,
    speaker: FormString = "",
    date: FormString = "",
    encoding: FormString = "",
    correction: Annotated[bool, Form()] = False,
) -> SheetUploadReport:
    """Import the answers in `file`. `speaker` and `date` are defaults for rows that lack them.

    With `correction`, a row may replace an answer that names no speaker.
    """
    source = SourceFile(get_upload_name(file), file.file.read(MAX_SHEET_BYTES + 1))
    return import_sheet_answers(project, source, speaker, date, encoding or None, correction)


@api_router.post("/answers/keep-both", status_code=204)
def keep_both_uploads(snapshot: CurrentSnapshot, file: str, speaker: BodyString) -> None:
    """Restore the answers that the upload named `file` replaced, and give its own to `speaker`."""
    keep_both_answers(snapshot, file, speaker)
