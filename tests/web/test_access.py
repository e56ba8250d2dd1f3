"""Access control tests. They iterate over the route table, so new routes are covered too."""

import re

import pytest

from app.errors import UserError
from app.events.log import load_event_log
from app.services.permissions import get_member_roles, set_member_role
from app.services.projects import set_project_deleted
from app.store.accounts import ProjectRole
from tests.support.shared_server import SharedServer

PUBLIC_PATHS = {"/healthz", "/login", "/join"}
NON_PROJECT_PATH_PATTERN = re.compile(
    r"/(projects|archives|logout|static|account(/\w+)?)?"
    r"|/api/(openapi.json|projects|archives|accounts(/{name})?)"
)


@pytest.fixture
def shared_server(project):
    return SharedServer(project.store)


@pytest.fixture
def owner(shared_server):
    return shared_server.create_signed_in_client("Ama")


def create_member_client(shared_server, project, name, role):
    client = shared_server.create_signed_in_client(name)
    set_member_role(project, name, role)
    return client


def fetch_status_codes(client, routes):
    return {
        (method, path): client.request(method, re.sub(r"{.*?}", "toy", path)).status_code
        for method, path in routes
    }


def list_project_routes(shared_server):
    routes = [(method, path) for method, path in shared_server.list_routes() if "{project}" in path]
    assert len(routes) > 60
    return routes


def filter_unexpected_statuses(status_codes, *expected):
    return {route: status for route, status in status_codes.items() if status not in expected}


def test_every_route_has_project_parameter_or_is_allowlisted(shared_server):
    paths = {
        path for _, path in shared_server.list_routes() if "{project}" not in path
    } - PUBLIC_PATHS
    assert [path for path in paths if not NON_PROJECT_PATH_PATTERN.fullmatch(path)] == []


@pytest.mark.parametrize("has_accounts", [False, True])
def test_private_routes_reject_anonymous_requests(shared_server, has_accounts):
    if has_accounts:
        shared_server.create_signed_in_client("Ama")
    private_routes = [
        route for route in shared_server.list_routes() if route[1] not in PUBLIC_PATHS
    ]
    assert (
        filter_unexpected_statuses(
            fetch_status_codes(shared_server.create_anonymous_client(), private_routes), 401
        )
        == {}
    )


def test_project_routes_return_404_to_non_member(shared_server, owner):
    non_member = shared_server.create_signed_in_client("Oto")
    assert non_member.post("/api/projects", json={"name": "theirs"}).status_code == 201
    assert (
        filter_unexpected_statuses(
            fetch_status_codes(non_member, list_project_routes(shared_server)), 404
        )
        == {}
    )
    assert non_member.get("/api/projects").json() == ["theirs"]
    assert "toy" not in non_member.get("/").text
    forbidden_body, missing_body = (
        non_member.get(f"/api/projects/{name}/counts").text for name in ("toy", "yot")
    )
    assert forbidden_body == missing_body.replace("yot", "toy")


def test_viewer_can_read_but_not_write(shared_server, owner, project):
    viewer = create_member_client(shared_server, project, "Vic", ProjectRole.VIEWER)
    initial_revision = project.load_row().revision
    status_codes = fetch_status_codes(
        viewer,
        [route for route in list_project_routes(shared_server) if "undelete" not in route[1]],
    )
    read_statuses = {route: status for route, status in status_codes.items() if route[0] == "GET"}
    assert (
        filter_unexpected_statuses(
            {route: status for route, status in status_codes.items() if route not in read_statuses},
            403,
        )
        == {}
    )
    assert [route for route, status in read_statuses.items() if status in (401, 403)] == []
    assert project.load_row().revision == initial_revision


def test_only_owner_can_share_delete_and_restore(shared_server, owner, project):
    editor = create_member_client(shared_server, project, "Edu", ProjectRole.EDITOR)
    promotion = {"name": "Edu", "role": "owner"}
    assert editor.put("/api/projects/toy/members", json=promotion).status_code == 403
    assert editor.post("/p/toy/settings/people", data=promotion).status_code == 403
    assert editor.post("/p/toy/backups/copy").status_code == 403
    assert editor.post("/p/toy/delete").status_code == 403
    assert editor.delete("/api/projects/toy").status_code == 403
    assert owner.delete("/api/projects/toy").status_code == 204
    assert editor.get("/api/projects?deleted=true").json() == []
    assert editor.post("/p/toy/undelete").status_code == 403
    assert owner.post("/p/toy/undelete").status_code == 303
    assert editor.get("/api/projects/toy/counts").json()["verb_tokens"] == 14


def test_deleted_project_returns_404_to_owner(shared_server, owner, project):
    set_project_deleted(project, True)
    routes = [
        route
        for route in list_project_routes(shared_server)
        if not route[1].endswith(("{project}/undelete", "{project}/erase"))
    ]
    assert filter_unexpected_statuses(fetch_status_codes(owner, routes), 404) == {}


def test_only_admin_can_manage_accounts_and_backups(shared_server, owner, project):
    non_admin = create_member_client(shared_server, project, "Oto", ProjectRole.OWNER)
    routes = [
        route
        for route in shared_server.list_routes()
        if re.search("/accounts|/invite|account/remove", route[1])
    ]
    routes += [("POST", "/p/toy/backups"), ("POST", "/api/projects/toy/backups")]
    assert filter_unexpected_statuses(fetch_status_codes(non_admin, routes), 403) == {}
    assert owner.get("/api/accounts").json() == ["Ama", "Oto"]


def test_new_project_is_hidden_from_admin(shared_server, owner):
    shared_server.create_signed_in_client("Oto").post("/projects", data={"name": "sacred"})
    assert owner.get("/api/projects").json() == ["toy"]
    assert owner.get("/api/projects/sacred/counts").status_code == 404


def test_project_always_has_an_owner(shared_server, owner, project):
    create_member_client(shared_server, project, "Oto", ProjectRole.OWNER)
    assert get_member_roles(project) == {"Ama": ProjectRole.OWNER, "Oto": ProjectRole.OWNER}
    assert owner.post("/p/toy/settings/people", data={"name": "Ama", "role": ""}).is_redirect
    with pytest.raises(UserError, match="needs an owner"):
        set_member_role(project, "Oto", ProjectRole.EDITOR)
    assert owner.delete("/api/accounts/Oto").status_code == 204
    assert get_member_roles(project) == {"Ama": ProjectRole.OWNER}


def test_event_log_records_author_of_each_change(shared_server, owner, project):
    editor = create_member_client(shared_server, project, "Edu", ProjectRole.EDITOR)
    for reader, writer, train in ((owner, editor, True), (editor, owner, False)):
        # The reader's request caches the snapshot through which the writer appends its event.
        reader.get("/api/projects/toy/counts")
        writer.put("/api/projects/toy/elicit/accepted", json={"train": train})
    assert [row.author for row in load_event_log(project).rows[-2:]] == ["Edu", "Ama"]


def test_local_mode_requires_no_login(client, project):
    assert client.get("/p/toy/settings").status_code == 200
    assert client.get("/account").status_code == 404


@pytest.mark.parametrize(
    "header", ["X-Forwarded-For", "X-Forwarded-Proto", "Forwarded", "Via", "X-Real-IP"]
)
def test_local_mode_rejects_proxied_request(client, project, header):
    response = client.get("/api/projects/toy/counts", headers={header: "127.0.0.1"})
    assert (response.status_code, "--shared" in response.text) == (403, True)


def test_local_mode_rejects_non_loopback_host_header(client):
    assert client.get("/", headers={"Host": "rebound.test"}).status_code == 400


def test_loopback_request_requires_login_once_accounts_exist(client, shared_server, owner):
    assert client.get("/api/projects").status_code == 401


@pytest.mark.parametrize(
    "headers", [{"Origin": "https://other.test"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_cross_site_write_is_rejected(owner, headers):
    assert owner.delete("/api/projects/toy", headers=headers).status_code == 403


def test_authenticated_response_has_csp_and_no_store_headers(owner):
    headers = owner.get("/p/toy/verbs").headers
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert headers["Cache-Control"] == "no-store"
