"""Each small file in the shared `inputs/` gives the result that `expected.json` lists."""

import csv
import json

from typer.testing import CliRunner

from app.cli.application import create_cli


def run_command(*arguments):
    result = CliRunner().invoke(create_cli(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def find_mismatches(project, path, expected, export_path):
    """Import `path`, and return the keys of `expected` that its report or its verbs contradict."""
    report = json.loads(run_command("import", project, path, "--json"))
    run_command("export", project, "--format", "verbs", "--out", export_path)
    rows = list(csv.DictReader(export_path.read_text("utf-8-sig").splitlines(), delimiter="\t"))
    forms, lexemes = {row["form"] for row in rows}, {row["lexeme"] for row in rows}
    cells = {row["form"]: row["cell"] for row in rows}
    checks = {
        "forms": lambda value: forms == set(value),
        "has_forms": forms.issuperset,
        "lexemes": lambda value: lexemes == set(value),
        "not_lexemes": lexemes.isdisjoint,
        "cell_has": lambda value: all(part in cells.get(form, "") for form, part in value.items()),
    }
    return [
        key
        for key, value in expected.items()
        if not (checks[key](value) if key in checks else report[key] == value)
    ]


def test_every_input_gives_expected_result(shared_directory, tmp_path):
    directory = shared_directory / "inputs"
    expectations = json.loads((directory / "expected.json").read_bytes())
    mismatches = {
        name: find_mismatches(f"p{index}", directory / name, expected, tmp_path / f"{index}.tsv")
        for index, (name, expected) in enumerate(expectations.items())
    }
    assert mismatches == {name: [] for name in expectations}
