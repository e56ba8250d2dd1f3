"""The Backups page, on which an owner restores an earlier state of a project as a copy."""

from fastapi import Depends
from fastapi.responses import HTMLResponse, RedirectResponse

from app.services.exports.backups import create_backup, list_backups, restore_project_copy
from app.services.queries.texts import list_damaged_sources
from app.web.dependencies import (
    CurrentPage,
    CurrentProject,
    OptionalAccount,
    OwnedProject,
    create_api_router,
    create_page_router,
    require_admin,
)
from app.web.forms import BodyString, FormString
from app.web.responses import build_project_url

page_router, api_router = create_page_router(), create_api_router()


@page_router.get("/backups")
def render_backups_page(page: CurrentPage) -> HTMLResponse:
    return page.render_template(
        "settings/backups.html",
        backups=list_backups(page.project.store.directory),
        damaged_sources=list_damaged_sources(page.project),
    )


@page_router.post("/backups", dependencies=[Depends(require_admin)])
def handle_backup_form(page: CurrentPage) -> RedirectResponse:
    create_backup(page.project.store)
    return page.redirect_to("backups")


@page_router.post("/backups/copy")
def handle_backup_copy_form(
    project: OwnedProject, account: OptionalAccount, backup: FormString = ""
) -> RedirectResponse:
    return RedirectResponse(build_project_url(restore_project_copy(project, backup, account)), 303)


@api_router.get("/backups")
def list_backup_names(project: CurrentProject) -> list[str]:
    return [backup.path.name for backup in list_backups(project.store.directory)]


@api_router.post("/backups", status_code=201, dependencies=[Depends(require_admin)])
def add_backup(project: CurrentProject) -> str:
    """Back up all projects on the server, and return the name of the backup."""
    return create_backup(project.store).name


@api_router.post("/backups/copy", status_code=201)
def create_project_from_backup(
    project: OwnedProject, account: OptionalAccount, backup: BodyString
) -> str:
    """Restore this project from `backup` as a new project, and return its name."""
    return restore_project_copy(project, backup, account).name
