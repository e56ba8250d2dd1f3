"""The FastAPI application factory and its list of routers."""

from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from app.resources import get_resource_directory
from app.services.projects import Store
from app.web.body_limits import (
    DEFAULT_MAX_BODY_BYTES,
    BodyLimitMessageMiddleware,
    reject_oversized_body,
)
from app.web.dependencies import ParadigmRequester
from app.web.error_handlers import register_error_handlers
from app.web.middleware import SecurityMiddleware
from app.web.routes import (
    accounts,
    activity,
    auth,
    backups,
    concordance,
    coverage,
    elicitation,
    erasure,
    exports,
    glossary,
    history,
    labels,
    lexeme,
    members,
    overview,
    paradigm,
    projects,
    review,
    scheme,
    settings,
    sheets,
    study,
    suggestions,
    texts,
    uploads,
    verbs,
    word,
)

ROUTERS = (
    accounts.page_router,
    accounts.api_router,
    activity.page_router,
    activity.api_router,
    auth.page_router,
    backups.page_router,
    backups.api_router,
    concordance.page_router,
    concordance.api_router,
    coverage.page_router,
    coverage.api_router,
    elicitation.page_router,
    elicitation.api_router,
    erasure.page_router,
    erasure.api_router,
    exports.api_router,
    glossary.page_router,
    history.page_router,
    history.api_router,
    labels.page_router,
    labels.api_router,
    lexeme.page_router,
    lexeme.api_router,
    members.page_router,
    members.api_router,
    overview.page_router,
    overview.api_router,
    paradigm.page_router,
    paradigm.api_router,
    projects.page_router,
    projects.api_router,
    review.page_router,
    review.api_router,
    scheme.page_router,
    scheme.api_router,
    settings.page_router,
    settings.api_router,
    sheets.page_router,
    sheets.api_router,
    study.page_router,
    study.api_router,
    suggestions.page_router,
    suggestions.api_router,
    texts.page_router,
    texts.api_router,
    uploads.page_router,
    uploads.api_router,
    verbs.page_router,
    verbs.api_router,
    word.page_router,
    word.api_router,
)


def create_app(
    store: Store, request_paradigm: ParadigmRequester, *, shared: bool = False
) -> FastAPI:
    """Create the application. It requires a login if `shared` is true or `store` has accounts.

    Routes call `request_paradigm` to schedule the prediction of a paradigm.
    """
    app = FastAPI(
        title="Paraquest",
        version=version("paraquest"),
        openapi_url="/api/openapi.json",
        # FastAPI's documentation pages load scripts from a CDN.
        docs=None,
        # Requests contain unpublished field data, so no OpenTelemetry setting in the environment
        # may export them.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.store = store
    app.state.shared = shared
    app.state.request_paradigm = request_paradigm
    app.add_middleware(BodyLimitMessageMiddleware)
    # Added last, so that it is the outermost and its headers reach every response.
    app.add_middleware(SecurityMiddleware)
    register_error_handlers(app)
    for router in ROUTERS:
        # A limit on the application itself would be enforced outside the middleware above.
        app.include_router(
            router,
            dependencies=[Depends(reject_oversized_body)],
            max_body_size=DEFAULT_MAX_BODY_BYTES,
        )
    app.mount("/static", StaticFiles(directory=get_resource_directory("static")))
    return app
