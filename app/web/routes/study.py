"""The Study page: start or stop the replication of the paper's study, and download its report."""

from typing import Annotated

from fastapi import Form
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from app.inflection.registry import MODEL_DESCRIPTIONS
from app.reports.study_report import build_study_figures, render_report_html
from app.services.models.study import (
    StudyStatus,
    build_study_archive,
    get_study_status,
    load_study_report,
    request_study,
    stop_study,
)
from app.study.results import StudyOptions
from app.web.dependencies import (
    CurrentPage,
    CurrentProject,
    CurrentSnapshot,
    create_api_router,
    create_page_router,
)
from app.web.responses import build_download_response

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/study")
def render_study_page(page: CurrentPage, snapshot: CurrentSnapshot) -> HTMLResponse:
    status = get_study_status(snapshot)
    return page.render_template(
        "study/page.html",
        study_status=status,
        report=status.report,
        figures=build_study_figures(status.report.study) if status.report else None,
        lexemes=list(dict.fromkeys(key.lexeme for key in snapshot.known_paradigms)),
        model_descriptions=MODEL_DESCRIPTIONS,
    )


@page_router.post("/study")
def handle_start_study_form(
    page: CurrentPage, snapshot: CurrentSnapshot, options: Annotated[StudyOptions, Form()]
) -> RedirectResponse:
    request_study(snapshot, options)
    return page.redirect_to("study")


@page_router.post("/study/stop")
def handle_stop_study_form(page: CurrentPage) -> RedirectResponse:
    stop_study(page.project)
    return page.redirect_to("study")


@api_router.get("/study")
def read_study_status(snapshot: CurrentSnapshot) -> StudyStatus:
    return get_study_status(snapshot)


@api_router.post("/study", status_code=202)
def start_study(snapshot: CurrentSnapshot, options: StudyOptions) -> dict[str, float]:
    return {"seconds": request_study(snapshot, options)}


@api_router.delete("/study", status_code=204)
def stop_running_study(project: CurrentProject) -> None:
    stop_study(project)


@page_router.get("/study/report.html")
@api_router.get("/study/report.html", response_class=HTMLResponse)
def download_report(project: CurrentProject) -> Response:
    return build_download_response(
        render_report_html(load_study_report(project)), f"{project.name} study.html", "text/html"
    )


@page_router.get("/study/files.zip")
@api_router.get("/study/files.zip", response_class=Response)
def download_study_archive(project: CurrentProject) -> Response:
    return build_download_response(
        build_study_archive(project), f"{project.name} study.zip", "application/zip"
    )
