"""The Labels page and its API."""

import lxml.html
import pytest

from tests.support import labeled_corpus
from tests.support.labeled_corpus import count_cells, set_label

API_URL = "/api/projects/toy/labels"


@pytest.fixture
def project(empty_project):
    return labeled_corpus.populate_project(empty_project)


def fetch_rows(client, project_name="toy"):
    table = client.get(f"/api/projects/{project_name}/labels").json()
    return {row["label"]: row for row in table["labels"]}


def test_api_changes_and_lists_labels(client, project):
    change = {"label": "zpt", "meaning": "past of today", "same_as": "pst"}
    assert client.patch(API_URL, json={"labels": [change]}).json() == {"changed": 1, "skipped": []}
    row = fetch_rows(client)["ZPT"]
    keys = "tokens", "kind", "dimension", "meaning", "same_as", "morphs"
    assert [row[key] for key in keys] == [18, "inflection", "tam", "past of today", "PST", ["-da"]]
    assert client.get(API_URL).json()["cells"] == {"verb": 12}


def test_api_names_the_invalid_row(client, project):
    changes = [{"label": "KQ", "kind": "outer"}, {"label": "ZPT", "kind": "tense"}]
    response = client.patch(API_URL, json={"labels": changes})
    assert (response.status_code, response.json()["detail"][:14]) == (400, 'Row 2: "tense"')
    assert count_cells(project) == 15


def test_api_reads_an_edited_download(client, project):
    content = client.get(f"{API_URL}/file?format=csv").content
    edited = content.replace(b"KQ,36,inflection", b"KQ,36,derivation")
    assert client.post(f"{API_URL}/file", files={"file": ("a.csv", edited)}).json()["changed"] == 1
    assert count_cells(project) == 9


def test_api_applies_labels_to_an_accepted_scheme(client, project):
    client.post("/api/projects/toy/scheme/accept")
    assert client.post(f"{API_URL}/apply").status_code == 409
    set_label(project, "KQ", kind="derivation")
    table = client.get(API_URL).json()
    assert (table["cells"], table["scheme_cells"]) == ({"verb": 9}, {"verb": 15})
    version = client.post(f"{API_URL}/apply/preview").json()["version"]
    assert client.post(f"{API_URL}/apply", json={"seen": version}).status_code == 204
    assert count_cells(project) == 9


def test_archive_retains_labels(client, project):
    set_label(project, "KQ", kind="derivation", meaning="make someone")
    archive = client.get("/api/projects/toy/archive").content
    client.post("/api/archives", files={"archive": ("a.zip", archive)}, data={"name": "copy"})
    assert fetch_rows(client, "copy") == fetch_rows(client)
    assert fetch_rows(client, "copy")["KQ"]["meaning"] == "make someone"


def test_page_tells_guesses_from_declarations_and_links_to_tokens(client, project):
    root = lxml.html.fromstring(client.get("/p/toy/labels").text)
    assert [
        root.xpath(f"//tbody[@id='label-{label}']//select[@name='kind']/@class")
        for label in ("KQ", "FUT")
    ] == [["declared"], ["guessed"]]
    links = root.xpath("//tbody[@id='label-KQ']//a/@href")
    assert len(links) == 3
    for link in links:
        assert "KQ" in lxml.html.fromstring(client.get(link).text).xpath("string(//main)")
    assert "36" in client.get(links[0]).text


def test_pasted_list_names_the_lines_that_it_skips(client, project):
    response = client.post("/p/toy/labels/list", data={"text": "KQ hearsay\nSee page 4"})
    report = lxml.html.fromstring(response.text).get_element_by_id("list-report").text_content()
    assert "1 label changed" in report and "The pasted list, line 2" in report
