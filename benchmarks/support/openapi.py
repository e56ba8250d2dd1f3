"""Enumerates the application's routes, so that tests and benchmarks cover every one."""

from copy import copy
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute, iter_route_contexts

from app.project import Project
from app.state.snapshot import get_snapshot


def build_full_openapi_schema(app: FastAPI) -> dict[str, Any]:
    """Return the OpenAPI schema of `app`, including the page routes that it normally omits."""
    all_routes = [context.original_route for context in iter_route_contexts(app.routes)]
    routes = [copy(route) for route in all_routes if isinstance(route, APIRoute)]
    for route in routes:
        route.include_in_schema = True
    return get_openapi(title="Paraquest", version="0", routes=routes)


def get_sample_parameters(project: Project) -> dict[str, object]:
    """Return values that exist in `project`, keyed by route parameter name."""
    snapshot = get_snapshot(project)
    key, paradigm = next(iter(snapshot.known_paradigms.items()))
    text_key = list(snapshot.analysis.text_uses)[:2][-1]
    return {
        **dict.fromkeys(["lexeme", "name", "into"], key.lexeme),
        **dict.fromkeys(["text", "key"], text_key),
        **dict.fromkeys(["sheet", "number", "id", "position"], 1),
        "unit": 0,
        "project": project.name,
        "verb_class": key.verb_class,
        "dimension": snapshot.cell_spaces[key.verb_class].axes[0].name,
        "cell": next(iter(paradigm.forms)),
    }
