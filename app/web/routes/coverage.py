"""The Coverage page: growth curves, forecasts and the model's accuracy."""

from fastapi.responses import FileResponse, HTMLResponse

from app.coverage.forecasting.backtest import BacktestResult
from app.inflection.evaluation.calibration import ModelCalibration
from app.reports.forecast_summary import describe_size_requirement
from app.reports.study_report import PLOTLY_SCRIPT_PATH
from app.services.models.forecasts import (
    DEFAULT_SCALE_FACTOR,
    ProjectForecast,
    build_forecast,
    build_growth_charts,
    get_project_backtest,
)
from app.services.models.predictions import get_active_model, get_model_status
from app.services.models.study import get_study_status
from app.web.dependencies import (
    CurrentPage,
    CurrentProject,
    CurrentSnapshot,
    create_api_router,
    create_page_router,
)

page_router, api_router = create_page_router(), create_api_router()

DEFAULT_CHART_SCALE_FACTOR = 4


@page_router.get("/coverage")
def render_coverage_page(
    page: CurrentPage,
    snapshot: CurrentSnapshot,
    times: float = DEFAULT_CHART_SCALE_FACTOR,
    lexeme: str = "",
) -> HTMLResponse:
    return page.render_template(
        "coverage/page.html",
        forecast=build_forecast(snapshot, times, lexeme or None),
        charts=build_growth_charts(snapshot, times, lexeme or None),
        describe_size_requirement=describe_size_requirement,
        lexeme=lexeme,
        lexemes=sorted({key.lexeme for key in snapshot.known_paradigms}),
        backtest=get_project_backtest(snapshot),
        model_status=get_model_status(snapshot),
        study_status=get_study_status(snapshot),
    )


@page_router.get("/plotly.js")
def serve_plotly_script() -> FileResponse:
    return FileResponse(PLOTLY_SCRIPT_PATH, headers={"Cache-Control": "private, max-age=86400"})


@api_router.get("/forecast")
def read_forecast(
    snapshot: CurrentSnapshot, times: float = DEFAULT_SCALE_FACTOR, lexeme: str | None = None
) -> ProjectForecast:
    return build_forecast(snapshot, times, lexeme)


@api_router.get("/backtest")
def read_backtest(snapshot: CurrentSnapshot) -> BacktestResult | None:
    return get_project_backtest(snapshot)


@api_router.get("/accuracy")
def read_model_accuracy(project: CurrentProject) -> ModelCalibration | None:
    active_model = get_active_model(project)
    return active_model.calibration if active_model else None
