"""Project membership: the People section of the Settings page."""

from typing import Annotated

from fastapi import Body, Form
from fastapi.responses import RedirectResponse

from app.services.permissions import ProjectRole, get_member_roles, set_member_role
from app.web.dependencies import CurrentProject, OwnedProject, create_api_router, create_page_router
from app.web.forms import FormString
from app.web.responses import build_project_url

page_router, api_router = create_page_router(), create_api_router()


@page_router.post("/settings/people")
def handle_member_form(
    project: OwnedProject,
    name: FormString = "",
    role: Annotated[ProjectRole | None, Form()] = None,
) -> RedirectResponse:
    set_member_role(project, name, role)
    has_left = project.current_author not in get_member_roles(project)
    return RedirectResponse("/" if has_left else build_project_url(project, "settings"), 303)


@api_router.get("/members")
def read_member_roles(project: CurrentProject) -> dict[str, ProjectRole]:
    return get_member_roles(project)


@api_router.put("/members", status_code=204)
def update_member(
    project: OwnedProject,
    name: Annotated[str, Body()],
    role: Annotated[ProjectRole | None, Body()] = None,
) -> None:
    """Assign `role` in this project to the account `name`. A null `role` removes the member."""
    set_member_role(project, name, role)
