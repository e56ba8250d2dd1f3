from collections import defaultdict

import lxml.html
import pytest

from app.state.snapshot import get_snapshot
from tests.support import toy

API = "/api/projects/toy"
PLAIN_CLASS_FIELDS = {"was": "plain", "back": "class"}


def post_preview(client, route, **request):
    version = client.get(f"{API}/scheme").json()["version"]
    request["data"] = request.get("data", {}) | {"seen": version}
    return client.post(f"/p/toy/scheme/preview/{route}", **request)


def submit_dialog(client, dialog):
    assert dialog.status_code == 200, dialog.text
    (form,) = lxml.html.fromstring(dialog.text).forms
    return client.post(form.action, data=dict(form.fields))


@pytest.mark.parametrize(
    ("form", "fields", "expected_yaml"),
    [
        ("exclusion", {"region.tam": "FUT"}, "exclude:\n    - tam: [FUT]"),
        ("join", {"region.subject": ["2SG", "3SG"], "when.tam": "PST"}, "values: [2SG, 3SG]"),
        ("part", {"region.tam": "FUT"}, "parts:"),
        ("rule", {"labels": "α, PFV", "without": "NEG", "gives.tam": "PST"}, "without: [NEG]"),
        ("rule", {"lexemes": "sit", "reason": "A filler"}, "reason: A filler"),
        ("labels", {"outer": "FOC, TOP", "derivation": "CAUS"}, "outer: [FOC, TOP]"),
        ("words", {"categories": ["verb", "adverb"]}, "categories: [verb, adverb]"),
        ("class", {"name": "tensed", "dimensions": "tam", "values.tam": "PST"}, "tensed:"),
    ],
)
def test_each_editor_form_previews_and_saves(project, client, form, fields, expected_yaml):
    assert expected_yaml not in client.get(f"{API}/scheme/yaml").text
    assert (
        submit_dialog(
            client, post_preview(client, f"form/{form}", data=PLAIN_CLASS_FIELDS | fields)
        ).status_code
        == 200
    )
    assert expected_yaml in client.get(f"{API}/scheme/yaml").text


def test_exported_yaml_can_be_uploaded_and_errors_give_line_number(project, client):
    text = client.get(f"{API}/scheme/yaml").text.replace("[PST, FUT]", "[PST, FUT, IMP]")
    submit_dialog(
        client, post_preview(client, "file", files={"file": ("s.yaml", text.encode("utf-16"))})
    )
    assert len(get_snapshot(project).cell_spaces["plain"].cells) == 9
    response = post_preview(
        client, "text", data={"yaml": toy.SCHEME_YAML.replace("roles", "rolls")}
    )
    assert response.status_code == 400 and "at line 4" in response.json()["detail"]


def test_stale_preview_returns_conflict(project, client):
    stale_dialog = post_preview(client, "start", data={"start_from": "nen"})
    submit_dialog(
        client,
        post_preview(client, "form/exclusion", data=PLAIN_CLASS_FIELDS | {"region.tam": "FUT"}),
    )
    assert submit_dialog(client, stale_dialog).status_code == 409


def test_scheme_page_lists_unknown_categories_and_takes_choice_of_them(empty_project, client):
    toy.upload_files(
        empty_project, {"a.eaf": toy.build_eaf(toy.STORY_SENTENCES).replace(b">verb<", b">kata<")}
    )
    page = client.get("/p/toy/scheme").text
    assert "Of 8 verb tokens" in page and "kata (8)" in page
    page = client.post("/p/toy/scheme/verb-labels", data={"categories": "particle"}).text
    assert "No verb was found" in page
    page = client.post("/p/toy/scheme/verb-labels", data={"categories": "kata"}).text
    assert "Of 8 verb tokens" in page


@pytest.mark.parametrize("route", ["lexeme?name=go", "scheme", "scheme/preview/form/ready"])
def test_empty_form_is_rejected(project, client, route):
    assert client.post(f"/p/toy/{route}").status_code == 400


@pytest.mark.parametrize(
    "page", ["scheme", "scheme/class", "scheme/dimension", "review", "history"]
)
def test_editing_pages_render_for_empty_project(empty_project, client, page):
    assert client.get(f"/p/toy/{page}").status_code == 200


def test_abbreviation_is_expanded_in_every_value(project, client):
    scheme = toy.SCHEME_YAML.replace("[PST, FUT]", "[PST, FUT, PST.E, FUT.E, E.NE]")
    client.post(f"{API}/scheme", json={"yaml": scheme})
    page = lxml.html.fromstring(client.get("/p/toy/scheme/dimension?name=tam").text)
    fields = defaultdict(list)
    for field in page.xpath("//form[.//table]//input[@type != 'checkbox' or not(@type)]"):
        fields[field.name].append(field.value or "")
    assert fields["abbreviation"] == ["E", "NE", "FUT", "PST"]
    fields["meaning"] = ["eyewitness", "", "", "far past"]
    dialog = post_preview(client, "form/dimension", data=fields)
    assert "4 new long names" in dialog.text
    submit_dialog(client, dialog)
    assert get_snapshot(project).analysis.scheme.dimensions["tam"].long_names == {
        "PST": "far past",
        "PST.E": "far past eyewitness",
        "FUT.E": "future eyewitness",
        "E.NE": "eyewitness NE",
    }


def test_page_and_api_explain_class_size(project, client):
    exclusion = "tam], exclude: [{subject: 1SG, tam: FUT}]}"
    client.post(
        "/api/projects/toy/scheme", json={"yaml": toy.SCHEME_YAML.replace("tam]}", exclusion)}
    )
    (verb_class,) = client.get("/api/projects/toy/scheme").json()["classes"]
    (reduction,) = verb_class["reductions"]
    reason = "No form has the future with a first-person singular subject."
    assert (verb_class["combinations"], reduction["cells"], verb_class["cells"]) == (6, 1, 5)
    assert reduction["reason"] == reason and reason in client.get("/p/toy/scheme").text
