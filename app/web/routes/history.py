"""The History page: the event log, with undo and redo."""

from typing import Annotated

from fastapi import Body, Form, Path
from fastapi.responses import HTMLResponse, RedirectResponse

from app.events.log import set_event_undone
from app.services.editing.history import HistoryEntry, list_history_entries
from app.services.pagination import ResultPage
from app.web.dependencies import (
    CurrentPage,
    CurrentProject,
    CurrentSnapshot,
    create_api_router,
    create_page_router,
)
from app.web.forms import FormString

page_router, api_router = create_page_router(), create_api_router()

EventIdParameter = Annotated[int, Path(gt=0, lt=2**63)]


@page_router.get("/history")
def render_history_page(page: CurrentPage, snapshot: CurrentSnapshot, p: int = 1) -> HTMLResponse:
    return page.render_template("history.html", entries=list_history_entries(snapshot, p))


@page_router.post("/history/{decision}")
def handle_undo_form(
    page: CurrentPage,
    decision: EventIdParameter,
    undone: Annotated[bool, Form()],
    back: FormString,
) -> RedirectResponse:
    """Undo or redo the event `decision`, and redirect to `back`, a URL relative to the project."""
    set_event_undone(page.project, decision, undone)
    return page.redirect_to(back)


@api_router.get("/history")
def list_history(snapshot: CurrentSnapshot, p: int = 1) -> ResultPage[HistoryEntry]:
    return list_history_entries(snapshot, p)


@api_router.put("/history/{decision}", status_code=204)
def update_undo_state(
    project: CurrentProject, decision: EventIdParameter, undone: Annotated[bool, Body(embed=True)]
) -> None:
    set_event_undone(project, decision, undone)
