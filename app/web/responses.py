"""Builders for URLs, rendered pages and file downloads."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from app.coverage.problems import Problem
from app.project import Project
from app.reports.template_environment import template_environment
from app.services.permissions import ProjectRole, get_member_roles
from app.state.problems import list_open_problems
from app.state.snapshot import get_snapshot, is_invented_language


def build_project_url(project: Project, page_path: str = "", **query: Any) -> str:
    """Return the URL of `page_path` in `project`. See `_encode_query` for the values of `query`."""
    query_string = _encode_query(query)
    path = f"/p/{quote(project.name, safe='')}/{page_path}"
    return f"{path}?{query_string}" if query_string else path


def _encode_query(query: Mapping[str, Any]) -> str:
    """Encode `query`, repeating the key for each item of a list and omitting values of None."""
    return urlencode({key: value for key, value in query.items() if value is not None}, doseq=True)


@dataclass(frozen=True)
class ProjectPage:
    """The context of one request for a project page. Templates receive it as `page`."""

    request: Request
    project: Project
    role: ProjectRole
    version: str
    """Read before the page's data, so that it is never newer than the rendered content."""

    @property
    def is_invented(self) -> bool:
        return is_invented_language(self.project)

    @property
    def member_roles(self) -> dict[str, ProjectRole]:
        return get_member_roles(self.project)

    @cached_property
    def problems(self) -> list[Problem]:
        return list_open_problems(get_snapshot(self.project))

    @property
    def relative_url(self) -> str:
        """The URL of the request relative to the project, as `redirect_to` takes it."""
        query = self.request.url.query
        page_path = self.request.scope["path"].removeprefix(f"/p/{self.project.name}/")
        return f"{page_path}?{query}" if query else str(page_path)

    def has_problem(self, verb_class: str) -> bool:
        """Return whether the percentages of `verb_class` must be withheld."""
        return any(problem.affects_class(verb_class) for problem in self.problems)

    def build_url(self, page_path: str = "", **query: Any) -> str:
        return build_project_url(self.project, page_path, **query)

    def build_api_url(self, route: str, **query: Any) -> str:
        return "/api/projects" + self.build_url(route, **query).removeprefix("/p")

    def build_query_string(self, **changes: Any) -> str:
        """Return the request's query string updated with `changes`. None removes a parameter."""
        query = self.request.query_params
        return "?" + _encode_query({key: query.getlist(key) for key in query} | changes)

    def render_template(self, template_name: str, **context: Any) -> HTMLResponse:
        return render_template(self.request, template_name, page=self, **context)

    def redirect_to(self, page_path: str = "", **query: Any) -> RedirectResponse:
        return RedirectResponse(self.build_url(page_path, **query), status_code=303)


def render_template(
    request: Request, template_name: str, status_code: int = 200, **context: Any
) -> HTMLResponse:
    account = getattr(request.state, "account", None)
    html = template_environment.get_template(template_name).render(
        request=request, current_account=account, **context
    )
    return HTMLResponse(html, status_code)


def build_download_response(content: bytes | str, filename: str, media_type: str) -> Response:
    return Response(content, media_type=media_type, headers=build_attachment_headers(filename))


def build_attachment_headers(filename: str) -> dict[str, str]:
    """Return the headers of a download. `filename` is percent-encoded, so it may be user input."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}
