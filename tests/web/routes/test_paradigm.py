import csv
import io

import pytest
from lxml import html

from app.services.models.training import QUICK_MODEL_JOB
from tests.support import toy

GO_PARADIGM_URL = "/p/toy/paradigm?lexeme=go"
FIRST_PAST, FIRST_FUTURE = "subject=1SG;tam=PST", "subject=1SG;tam=FUT"


@pytest.fixture
def trained_project(project):
    toy.run_jobs(project, [QUICK_MODEL_JOB])


def fetch_grid_cells(client, url):
    page = html.fromstring(client.get(url).raise_for_status().text)
    return {
        element.get("data-cell"): (element.get("class").split()[0], element.text_content())
        for element in page.xpath("//td[@data-cell]")
    }


def test_grid_shows_attested_forms_without_model(client, project):
    grid = fetch_grid_cells(client, GO_PARADIGM_URL)
    assert len(grid) == 6
    assert (grid[FIRST_PAST], grid[FIRST_FUTURE]) == (("attested", "nakinta 3"), ("unknown", ""))


def test_prediction_is_labeled_and_hidden_in_corpus_mode(client, trained_project):
    state, text = fetch_grid_cells(client, GO_PARADIGM_URL)[FIRST_FUTURE]
    assert (state, text) == ("predicted", "?nakinmu")
    assert fetch_grid_cells(client, f"{GO_PARADIGM_URL}&show=corpus")[FIRST_FUTURE] == (
        "unknown",
        "",
    )
    assert {
        state for state, _ in fetch_grid_cells(client, f"{GO_PARADIGM_URL}&show=model").values()
    } == {"predicted"}


def test_opening_paradigm_requests_its_predictions(client, trained_project):
    client.get("/p/toy/paradigm?lexeme=run")
    states = [state for state, _ in fetch_grid_cells(client, "/p/toy/paradigm?lexeme=run").values()]
    assert sorted(states) == ["attested"] + ["predicted"] * 5


@pytest.mark.parametrize("filter_query", ["speaker=CD", "text=song.eaf"])
def test_grid_filters_by_text_or_speaker(client, project, filter_query):
    assert [
        text
        for _, text in fetch_grid_cells(client, f"{GO_PARADIGM_URL}&{filter_query}").values()
        if text
    ] == ["nakinta 1", "elsewhere", "elsewhere"]


def test_class_grid_pools_all_verbs(client, project):
    assert {
        state for state, _ in fetch_grid_cells(client, "/p/toy/paradigm?verb_class=plain").values()
    } == {"attested"}


def test_cell_detail_lists_examples_or_similar_forms(client, trained_project):
    def fetch_cell_detail(cell):
        query = {"lexeme": "go", "cell": cell}
        return client.get("/api/projects/toy/paradigm/cell", params=query).json()

    assert fetch_cell_detail(FIRST_PAST)["examples"]["total"] == 3
    assert {"nakinta", "namolmu"} <= {
        similar["form"] for similar in fetch_cell_detail(FIRST_FUTURE)["alike"]
    }


def test_exported_grid_labels_or_omits_predictions(client, trained_project):
    def download_table(show):
        file = client.get(f"/api/projects/toy/paradigm/table?lexeme=go&format=csv&show={show}")
        return list(csv.reader(io.StringIO(file.content.decode("utf-8-sig"))))[1:4]

    assert download_table("corpus") == [
        ["tam / subject", "1SG", "2SG", "3SG"],
        ["PST", "nakinta", "", "yokinta"],
        ["FUT", "", "kikinmu", ""],
    ]
    assert download_table("both")[1][2].startswith("(predicted")


def test_unknown_lexeme_returns_404_with_its_name(client, project):
    response = client.get("/p/toy/paradigm?lexeme=fly")
    assert response.status_code == 404 and "fly" in response.text


def test_gender_is_not_laid_out_as_second_participant(client, project):
    scheme_yaml = toy.SCHEME_YAML.replace(
        "  tam:", "  gender: {values: [M, F], roles: [suffix]}\n  tam:"
    )
    scheme_yaml = scheme_yaml.replace(
        "[subject, tam]", "[subject, gender, tam], absent: {gender: M}"
    )
    scheme_yaml = scheme_yaml.replace("[PST, FUT]", "[PST, FUT, IMP]")
    client.post("/api/projects/toy/scheme", json={"yaml": scheme_yaml}).raise_for_status()
    corners = html.fromstring(client.get(GO_PARADIGM_URL).text).find_class("corner")
    assert [corner.text.split() for corner in corners] == [["tam", "↓", "subject", "→"]] * 2


def test_verb_selector_preserves_layout_parameters(client, project):
    page = html.fromstring(client.get(f"{GO_PARADIGM_URL}&side=rows&side=panes&show=corpus").text)
    (form,) = page.xpath("//form[.//select[@name = 'lexeme']]")
    assert len(form.inputs["lexeme"].value_options) == 6
    assert {("side", "rows"), ("side", "panes"), ("show", "corpus")} <= set(form.form_values())
