"""Erasing a project, which may already be deleted."""

from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import RedirectResponse

from app.project import Project
from app.services.auth.accounts import Account
from app.services.exports import erasure
from app.services.permissions import ProjectRole, get_project_access
from app.services.projects import Store
from app.web.dependencies import OptionalAccount, ProjectRoute, StoreDependency
from app.web.forms import BodyString, FormString


def _get_erasable_project(
    store: StoreDependency, account: OptionalAccount, project: str
) -> Project:
    return get_project_access(store, account, project, deleted=None).require_role(ProjectRole.OWNER)


ErasableProject = Annotated[Project, Depends(_get_erasable_project)]


class _ErasureRoute(ProjectRoute):
    def authorize_write(self, store: Store, account: Account | None, project_name: str) -> None:
        _get_erasable_project(store, account, project_name)


page_router = APIRouter(route_class=_ErasureRoute, include_in_schema=False)
api_router = APIRouter(route_class=_ErasureRoute)


@page_router.post("/p/{project}/erase")
def handle_erasure_form(
    owned_project: ErasableProject, confirm: FormString = ""
) -> RedirectResponse:
    erasure.erase_project(owned_project, confirm)
    return RedirectResponse("/", 303)


@api_router.post("/api/projects/{project}/erase", status_code=204)
def erase_project(owned_project: ErasableProject, confirm: BodyString) -> None:
    """Erase the project for good, from the backups too. `confirm` must be its name."""
    erasure.erase_project(owned_project, confirm)
