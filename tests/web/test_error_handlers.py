import errno

from fastapi.testclient import TestClient


def fetch_failing_page(client, error):
    @client.app.get("/faulty")
    def raise_error():
        raise error

    html_client = TestClient(client.app, "http://127.0.0.1", raise_server_exceptions=False)
    return html_client.get("/faulty", headers={"Accept": "text/html"})


def test_internal_error_page_omits_details_and_logs_them(client, caplog):
    response = fetch_failing_page(client, KeyError("nakinta"))
    assert (response.status_code, "server.log" in response.text) == (500, True)
    assert ("nakinta" in response.text, "nakinta" in caplog.text) == (False, True)


def test_full_disk_returns_507(client):
    response = fetch_failing_page(client, OSError(errno.ENOSPC, "No space left on device"))
    assert (response.status_code, "Make some room" in response.text) == (507, True)


def test_lone_surrogate_is_client_error(client, project):
    body = rb'{"old": "\ud800", "new": "a"}'
    headers = {"Content-Type": "application/json"}
    response = client.put("/api/projects/toy/letters", content=body, headers=headers)
    assert response.is_client_error
