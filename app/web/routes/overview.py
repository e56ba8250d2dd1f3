"""The Overview page: corpus and model coverage for each verb class, and their problems."""

from typing import Annotated

from fastapi import Body
from fastapi.responses import HTMLResponse, RedirectResponse

from app.coverage.problems import Problem
from app.reports.forecast_summary import describe_size_requirement
from app.services.editing.problems import dismiss_problems
from app.services.elicitation.ranking import list_top_items
from app.services.models.forecasts import build_forecast, build_growth_charts
from app.services.models.predictions import get_model_status
from app.services.queries.summary import (
    ClassCoverage,
    CorpusCounts,
    compute_class_coverage,
    compute_corpus_counts,
)
from app.state.problems import list_open_problems
from app.web.dependencies import CurrentPage, CurrentSnapshot, create_api_router, create_page_router
from app.web.forms import BodyString, FormString

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/")
def render_overview_page(page: CurrentPage, snapshot: CurrentSnapshot) -> HTMLResponse:
    return page.render_template(
        "overview.html",
        counts=compute_corpus_counts(snapshot),
        class_coverages=compute_class_coverage(snapshot),
        is_drafted=snapshot.analysis.is_drafted,
        model_status=get_model_status(snapshot),
        forecast=build_forecast(snapshot),
        charts=build_growth_charts(snapshot),
        describe_size_requirement=describe_size_requirement,
        top_items=list_top_items(snapshot),
    )


@page_router.post("/problems/dismiss")
def handle_problem_dismissal_form(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    code: FormString,
    verb_class: FormString = "",
    back: FormString = "",
) -> RedirectResponse:
    """Dismiss a problem, and redirect to `back`, a URL relative to the project."""
    dismiss_problems(snapshot, code, verb_class or None)
    return page.redirect_to(back)


@api_router.get("/counts")
def read_counts(snapshot: CurrentSnapshot) -> CorpusCounts:
    return compute_corpus_counts(snapshot)


@api_router.get("/coverage")
def read_coverage(snapshot: CurrentSnapshot) -> dict[str, list[ClassCoverage] | list[Problem]]:
    return {"classes": compute_class_coverage(snapshot), "problems": list_open_problems(snapshot)}


@api_router.get("/problems")
def read_problems(snapshot: CurrentSnapshot) -> list[Problem]:
    return list_open_problems(snapshot)


@api_router.post("/problems/dismiss", status_code=204)
def submit_problem_dismissal(
    snapshot: CurrentSnapshot, code: BodyString, verb_class: Annotated[str | None, Body()] = None
) -> None:
    """Dismiss the open problems with `code`, if any, in `verb_class` or in every class."""
    dismiss_problems(snapshot, code, verb_class)
