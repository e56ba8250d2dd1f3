"""FastAPI dependencies that give a route its store, account, project, snapshot and page.

Every dependency that provides a project goes through `CurrentAccess`, so roles are enforced here.
"""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from app.coverage.attestation import ParadigmKey
from app.errors import NotFoundError
from app.jobs import get_worker_status
from app.project import Project
from app.services.auth.accounts import Account
from app.services.permissions import ForbiddenError, ProjectAccess, ProjectRole, get_project_access
from app.services.projects import Store
from app.state.snapshot import Snapshot, get_snapshot
from app.web.responses import ProjectPage

ParadigmRequester = Callable[[Project, ParadigmKey], None]
SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})


async def _get_store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


async def _get_paradigm_requester(request: Request) -> ParadigmRequester:
    requester: ParadigmRequester = request.app.state.request_paradigm
    return requester


StoreDependency = Annotated[Store, Depends(_get_store)]
ParadigmRequesterDependency = Annotated[ParadigmRequester, Depends(_get_paradigm_requester)]


async def _get_current_account(request: Request) -> Account | None:
    account: Account | None = request.state.account
    return account


OptionalAccount = Annotated[Account | None, Depends(_get_current_account)]
"""None in local mode, which has no accounts."""


async def require_account(account: OptionalAccount) -> Account:
    if account is None:
        raise NotFoundError("This Paraquest is not shared, so it has no accounts.")
    return account


CurrentAccount = Annotated[Account, Depends(require_account)]


async def require_admin(account: OptionalAccount) -> None:
    """Raise `ForbiddenError` unless `account` is the administrator, or None (local mode)."""
    if account and not account.is_admin:
        raise ForbiddenError("Only this server's administrator can do that.")


def _get_current_access(
    store: StoreDependency, account: OptionalAccount, project: str
) -> ProjectAccess:
    return get_project_access(store, account, project)


CurrentAccess = Annotated[ProjectAccess, Depends(_get_current_access)]


async def _get_current_project(request: Request, project_access: CurrentAccess) -> Project:
    return project_access.require_role(
        ProjectRole.VIEWER if request.method in SAFE_METHODS else ProjectRole.EDITOR
    )


async def _get_owned_project(project_access: CurrentAccess) -> Project:
    return project_access.require_role(ProjectRole.OWNER)


CurrentProject = Annotated[Project, Depends(_get_current_project)]
OwnedProject = Annotated[Project, Depends(_get_owned_project)]


def _get_current_snapshot(project: CurrentProject) -> Snapshot:
    return get_snapshot(project)


CurrentSnapshot = Annotated[Snapshot, Depends(_get_current_snapshot)]


class ProjectRoute(APIRoute):
    """Checks the role for a write before its body is read. FastAPI runs dependencies only after."""

    def authorize_write(self, store: Store, account: Account | None, project_name: str) -> None:
        get_project_access(store, account, project_name).require_role(ProjectRole.EDITOR)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle_request = super().get_route_handler()

        async def authorize_and_handle_request(request: Request) -> Response:
            if request.method not in SAFE_METHODS:
                await run_in_threadpool(
                    self.authorize_write,
                    await _get_store(request),
                    await _get_current_account(request),
                    request.path_params["project"],
                )
            return await handle_request(request)

        return authorize_and_handle_request


def create_page_router() -> APIRouter:
    """Create a router for a project's pages. Reads require a viewer, and writes an editor."""
    return APIRouter(
        prefix="/p/{project}",
        dependencies=[Depends(_get_current_project)],
        route_class=ProjectRoute,
        include_in_schema=False,
    )


def create_api_router() -> APIRouter:
    """Create a router for a project's API. Reads require a viewer, and writes an editor."""
    return APIRouter(
        prefix="/api/projects/{project}",
        dependencies=[Depends(_get_current_project)],
        route_class=ProjectRoute,
    )


def _get_current_page(
    request: Request, project: CurrentProject, project_access: CurrentAccess
) -> ProjectPage:
    return ProjectPage(request, project, project_access.role, get_worker_status(project).version)


CurrentPage = Annotated[ProjectPage, Depends(_get_current_page)]
