"""The project list: create, import, delete and restore projects."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse

from app.project import Project
from app.services.exports import erasure
from app.services.exports.archive_import import import_archive, list_archive_warnings
from app.services.permissions import (
    list_accessible_projects,
    restore_deleted_project,
)
from app.services.projects import create_project, set_project_deleted
from app.web.body_limits import MAX_MEDIA_UPLOAD_BYTES
from app.web.dependencies import OptionalAccount, OwnedProject, StoreDependency
from app.web.forms import BodyString, FormString, get_upload_name
from app.web.responses import build_project_url, render_template

page_router = APIRouter(include_in_schema=False)
api_router = APIRouter()


def _import_uploaded_archive(
    store: StoreDependency,
    account: OptionalAccount,
    archive: UploadFile,
    name: FormString = "",
) -> Project:
    return import_archive(store, get_upload_name(archive), archive.file, name, account)


@page_router.get("/")
def render_projects_page(
    request: Request, store: StoreDependency, account: OptionalAccount
) -> HTMLResponse:
    return render_template(
        request,
        "projects.html",
        projects=list_accessible_projects(store, account),
        deleted_projects=list_accessible_projects(store, account, deleted=True),
        build_project_url=build_project_url,
        erasure_notice=erasure.PROJECT_ERASURE_NOTICE,
    )


@page_router.post("/projects")
def handle_new_project_form(
    store: StoreDependency, account: OptionalAccount, name: FormString = ""
) -> RedirectResponse:
    return RedirectResponse(build_project_url(create_project(store, name, account), "texts"), 303)


@page_router.post("/archives", max_body_size=MAX_MEDIA_UPLOAD_BYTES)
def handle_archive_form(
    project: Annotated[Project, Depends(_import_uploaded_archive)],
) -> RedirectResponse:
    page_path = "texts" if list_archive_warnings(project) else ""
    return RedirectResponse(build_project_url(project, page_path), 303)


@page_router.post("/p/{project}/delete")
def handle_delete_form(owned_project: OwnedProject) -> RedirectResponse:
    set_project_deleted(owned_project, True)
    return RedirectResponse("/", 303)


@page_router.post("/p/{project}/undelete")
def handle_undelete_form(
    store: StoreDependency, account: OptionalAccount, project: str
) -> RedirectResponse:
    restored_project = restore_deleted_project(store, account, project)
    return RedirectResponse(build_project_url(restored_project), 303)


@api_router.get("/healthz")
def check_health() -> str:
    return "ok"


@api_router.get("/api/projects")
def list_project_names(
    store: StoreDependency, account: OptionalAccount, deleted: bool = False
) -> list[str]:
    return [project.name for project in list_accessible_projects(store, account, deleted=deleted)]


@api_router.post("/api/projects", status_code=201)
def add_project(store: StoreDependency, account: OptionalAccount, name: BodyString) -> str:
    return create_project(store, name, account).name


@api_router.post("/api/archives", status_code=201, max_body_size=MAX_MEDIA_UPLOAD_BYTES)
def upload_archive(project: Annotated[Project, Depends(_import_uploaded_archive)]) -> str:
    """Create a project from `archive`, and return its name.

    The project's `texts/report` names anything that the archive lacked, or that was damaged.
    """
    return project.name


@api_router.delete("/api/projects/{project}", status_code=204)
def delete_project(owned_project: OwnedProject) -> None:
    """Mark the project as deleted. Its data is retained, and `undelete` restores it."""
    set_project_deleted(owned_project, True)


@api_router.post("/api/projects/{project}/undelete")
def undelete_project(store: StoreDependency, account: OptionalAccount, project: str) -> str:
    return restore_deleted_project(store, account, project).name
