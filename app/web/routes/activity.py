"""The status of background jobs, which every open page polls once per second."""

from fastapi.responses import HTMLResponse, RedirectResponse

from app.jobs import WorkerStatus, get_worker_status, retry_failed_jobs
from app.web.dependencies import CurrentPage, CurrentProject, create_api_router, create_page_router

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/activity")
def render_activity_fragment(page: CurrentPage) -> HTMLResponse:
    return page.render_template("partials/activity.html", activity=get_worker_status(page.project))


@page_router.post("/activity/retry")
def handle_retry_form(page: CurrentPage) -> RedirectResponse:
    retry_failed_jobs(page.project)
    return page.redirect_to()


@api_router.get("/activity")
def read_activity(project: CurrentProject) -> WorkerStatus:
    return get_worker_status(project)


@api_router.post("/activity/retry", status_code=204)
def request_job_retry(project: CurrentProject) -> None:
    retry_failed_jobs(project)
