import json

import pytest

from app.services.editing.scheme_changes import accept_draft
from app.state.snapshot import get_snapshot
from tests.support import labeled_corpus
from tests.support.cli_runner import run_cli
from tests.support.labeled_corpus import count_cells


@pytest.fixture
def project(empty_project):
    return labeled_corpus.populate_project(empty_project)


def test_printed_table_and_json_are_edited_and_read_back(project, tmp_path):
    path = tmp_path / "labels.txt"
    printed = run_cli("labels", "toy").stdout
    path.write_text(printed.replace("KQ\t36\tinflection", "KQ\t36\tderivation"), "utf-8")
    table = json.loads(run_cli("labels", "toy", "--set", path, "--json").stdout)
    rows = {row["label"]: row for row in table["labels"]}
    assert (table["changed"], table["cells"]) == (1, {"verb": 9})
    keys = "tokens", "kind", "dimension", "meaning", "same_as"
    assert [rows["KQ"][key] for key in keys] == [36, "derivation", "", "", ""]

    rows["ZPT"]["same_as"] = "PST"
    path.write_text(json.dumps(table), "utf-8")
    assert (
        "Changed 1 label.\nThe draft has 6 cells" in run_cli("labels", "toy", "--set", path).stderr
    )


def test_invalid_table_fails_and_names_the_row(project, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("label,kind\nKQ,outer\nZPT,tense\n", "utf-8")
    result = run_cli("labels", "toy", "--set", path, check=False)
    assert result.returncode != 0 and 'labels.csv, row 3: "tense"' in result.stderr
    assert count_cells(project) == 15


def test_accepted_scheme_needs_apply(project, tmp_path):
    accept_draft(get_snapshot(project))
    path = tmp_path / "labels.csv"
    path.write_text("label,kind\nKQ,derivation\n", "utf-8")
    assert (
        "still has 15 cells in verb. Add --apply" in run_cli("labels", "toy", "--set", path).stderr
    )
    assert count_cells(project) == 15
    assert "36 tokens moved" in run_cli("labels", "toy", "--apply").stderr
    assert count_cells(project) == 9
