"""A problem is shown on pages, in the API and by commands, and withholds percentages."""

import json
import re

import pytest

from app.coverage.problems import Problem, ProblemCode
from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.grammar.scheme.serialization import parse_scheme
from app.services.demo import create_demo_project
from app.state import problems
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.cli_runner import run_cli

API = "/api/projects/toy"
PERCENTAGE_PAGES = ["", "verbs", "paradigm?lexeme=go", "coverage"]


@pytest.fixture
def doubted_project(empty_project):
    """The toy scheme, with texts in which the tense follows from the subject."""
    sentences = ["go 1SG PST", "go 2SG FUT", "go 3SG FUT"] * 40
    toy.upload_files(empty_project, {"story.eaf": toy.build_eaf(sentences)})
    append_event(empty_project, SchemeChangeEvent(scheme=parse_scheme(toy.SCHEME_YAML)))
    return empty_project


def list_codes(client):
    return [problem["code"] for problem in client.get(f"{API}/problems").json()]


def get_page_text(client, path):
    html = client.get(f"/p/toy/{path}").raise_for_status().text
    return re.sub(r"<script.*?</script>|<[^>]*>", "", html, flags=re.DOTALL)


@pytest.mark.parametrize("path", [*PERCENTAGE_PAGES, "elicit", "texts", "scheme"])
def test_page_names_problem_and_has_no_percentage(doubted_project, client, path):
    text = get_page_text(client, path)
    assert text.count("tam largely follows from subject") == 1
    assert not re.search(r"\d%", text)


@pytest.mark.parametrize("path", PERCENTAGE_PAGES)
def test_dismissal_restores_percentages_and_returns_to_page(doubted_project, client, path):
    html = client.get(f"/p/toy/{path}").text
    form = {"code": "dependent_dimensions", "verb_class": "plain", "back": path}
    assert f'name="back" value="{path}"' in html
    response = client.post("/p/toy/problems/dismiss", data=form)
    assert response.url.raw_path.decode() == f"/p/toy/{path}"
    text = get_page_text(client, path)
    assert "50%" in text
    assert "withheld" not in text


def test_api_keeps_figures_beside_problem(doubted_project, client):
    coverage = client.get(f"{API}/coverage").json()
    assert coverage["classes"][0]["corpus_coverage"] == 0.5
    assert [problem["code"] for problem in coverage["problems"]] == ["dependent_dimensions"]


def test_dismissal_is_idempotent_and_can_be_undone(doubted_project, client):
    event_count = len(get_snapshot(doubted_project).event_log.rows)
    for _ in range(2):
        client.post(f"{API}/problems/dismiss", json={"code": "dependent_dimensions"})
    (row,) = get_snapshot(doubted_project).event_log.rows[event_count:]
    assert list_codes(client) == []
    client.put(f"{API}/history/{row.id}", json={"undone": True})
    assert list_codes(client) == ["dependent_dimensions"]


def test_unknown_code_and_problem_that_needs_fix_are_refused(project, client):
    toy.upload_files(project, {"new.eaf": toy.build_eaf(["go 1SG ZZZ"] * 20)})
    for code, message in ("many_unplaced", "cannot be dismissed"), ("x", "not the code"):
        response = client.post(f"{API}/problems/dismiss", json={"code": code})
        assert response.is_client_error
        assert message in response.json()["detail"]
    assert list_codes(client) == ["many_unplaced"]


def test_dismissal_covers_only_the_labels_that_it_named(project, client, monkeypatch):
    def list_codes_with_labels(*labels):
        problem = Problem(ProblemCode.UNSURE_LABELS, "", "", labels=labels, dismissible=True)
        monkeypatch.setattr(problems, "find_problems", lambda *arguments: [problem])
        problems.project_cache.evict_project(project)
        return list_codes(client)

    assert list_codes_with_labels("A", "B") == ["unsure_labels"]
    client.post(f"{API}/problems/dismiss", json={"code": "unsure_labels"})
    assert list_codes_with_labels("B") == []
    assert list_codes_with_labels("B", "C") == ["unsure_labels"]


@pytest.mark.parametrize("command", ["coverage", "forecast"])
def test_command_withholds_percentages_until_dismissal(doubted_project, command):
    result = run_cli(command, "toy")
    assert "%" not in result.stdout
    assert "withheld: dependent_dimensions" in result.stdout
    assert "paraquest coverage toy --dismiss dependent_dimensions" in result.stderr
    run_cli("coverage", "toy", "--dismiss", "dependent_dimensions")
    assert "%" in run_cli(command, "toy").stdout


def test_coverage_command_lists_problems_in_json(doubted_project):
    (problem,) = json.loads(run_cli("coverage", "toy", "--json").stdout)["problems"]
    assert problem["code"] == "dependent_dimensions"
    assert "120 tokens fill 3 of its 6 cells" in problem["message"]


def test_import_reports_problems_in_api_and_command(project, client, tmp_path):
    path = tmp_path / "new.eaf"
    path.write_bytes(toy.build_eaf(["go 1SG ZZZ"] * 20))
    response = client.post(f"{API}/texts", files={"files": (path.name, path.read_bytes())})
    result = run_cli("import", "toy", path, "--json")
    assert [problem["code"] for problem in response.json()["problems"]] == ["many_unplaced"]
    assert json.loads(result.stdout)["problems"] == response.json()["problems"]
    assert "20 of 34 verb tokens are in no cell" in result.stderr


def test_labels_page_names_problem(doubted_project, client):
    assert get_page_text(client, "labels").count("tam largely follows from subject") == 1


def test_demo_has_no_problem(store):
    assert problems.list_open_problems(get_snapshot(create_demo_project(store))) == []
