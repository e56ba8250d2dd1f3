from app.demo.corpus import generate_wugish_files
from benchmarks.support.openapi import build_full_openapi_schema
from benchmarks.support.write_workload import WriteWorkload
from tests.support import toy

ACCOUNT_ROUTE_PREFIXES = ("/api/accounts", "/api/projects/{project}/members")
"""Excluded from the workload: these routes require accounts, and do not modify a corpus."""


def test_write_workload_covers_every_modifying_api_route(empty_project, client):
    toy.upload_files(empty_project, dict(generate_wugish_files(scale=0.2)))
    items = client.get("/api/projects/toy/elicit").json()
    client.post("/api/projects/toy/sheets", json=items).raise_for_status()
    workload = WriteWorkload(client, empty_project)
    workload.send_all_writes()
    assert set(workload.seconds_by_route) == {
        (method, route)
        for route, methods in build_full_openapi_schema(client.app)["paths"].items()
        for method in methods.keys() - {"get"}
        if route.startswith("/api") and not route.startswith(ACCOUNT_ROUTE_PREFIXES)
    }
