import csv

from tests.support.cli_runner import run_cli


def test_verbs_export_has_one_row_per_verb_token(project, tmp_path):
    run_cli("export", "toy", "--format", "verbs", "--out", tmp_path / "verbs.tsv")
    with (tmp_path / "verbs.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 14
    assert rows[0] == {
        "text": "story",
        "unit": "1",
        "form": "nakinta",
        "gloss": "1SG-go-PST",
        "lexeme": "go",
        "class": "plain",
        "cell": "subject=1SG;tam=PST",
        "status": "placed",
        "reason": "",
        "evidence": "attested",
    }
