import pytest

from tests.support import toy

API = "/api/projects/toy"
UPLOAD_URLS = [f"{API}/texts", "/p/toy/texts"]


def test_upload_reports_outcome_of_each_file(client, empty_project):
    files = [
        ("files", ("a.eaf", toy.build_eaf(toy.STORY_SENTENCES))),
        ("files", ("b.eaf", b"<ANNOTATION_DOCUMENT")),
    ]
    report = client.post(f"{API}/texts", files=files).json()
    assert [file["outcome"] for file in report["files"]] == ["added", "failed"]
    assert "b.eaf is damaged" in client.get("/p/toy/texts").text


def test_roles_form_stores_only_changed_roles(client, project):
    form_data = {
        "field": ["ft", "gl"],
        "was": ["translation", "glosses"],
        "role": ["not read", "glosses"],
    }
    client.post("/p/toy/roles", data=form_data | {"source": 1}).raise_for_status()
    assert client.get(f"{API}/source?id=1").json()["report"]["chosen_roles"] == {"ft": "not read"}


@pytest.mark.parametrize("url", UPLOAD_URLS)
def test_upload_over_size_limit_is_rejected_with_advice(client, empty_project, url):
    files = {"files": ("a.txt", b"ibo")}
    response = client.post(url, files=files, headers={"Content-Length": "1000000001"})
    assert response.status_code == 400
    assert "more than 1 GB at once. Add the files in several goes" in response.json()["detail"]
    assert "Content-Security-Policy" in response.headers


@pytest.mark.parametrize("url", UPLOAD_URLS)
@pytest.mark.parametrize(
    ("file_count", "expected_message"),
    [(5000, "use is one of natural"), (5001, "Maximum number of files is 5000")],
)
def test_upload_is_limited_to_5000_files(client, empty_project, url, file_count, expected_message):
    files = [("files", ("a.txt", b""))] * file_count
    # The invalid `use` stops the request after the form is parsed and before the slow import.
    response = client.post(url, files=files, data={"use": "invalid"})
    assert response.status_code == 400
    assert expected_message in response.json()["detail"]


@pytest.mark.parametrize("files", [None, {"files": ("", b"")}])
def test_upload_without_files_is_rejected(client, empty_project, files):
    response = client.post(f"{API}/texts", files=files)
    assert response.status_code == 400
    assert response.json()["detail"] == "Choose at least one file to add."
