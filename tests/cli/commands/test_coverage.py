import json

from app.events.lexemes import LexemeEditEvent
from app.events.log import append_event
from app.grammar.lexicon.operations import RenameLexemeOperation
from tests.support import toy
from tests.support.cli_runner import run_cli


def test_coverage_and_paradigm_report_predictions_after_train(project):
    assert run_cli("train", "toy", "--only", "model", "--seed", 3).stdout == ""

    (class_coverage,) = json.loads(run_cli("coverage", "toy", "--json").stdout)["classes"]
    expected = {"name": "plain", "cells": 6, "attested": 6, "commonest_verb": "go"}
    expected |= {"corpus_coverage": 0.5, "model_coverage": None, "new_verb_coverage": None}
    assert class_coverage.items() >= (expected | {"measured": False}).items()

    cells = json.loads(run_cli("paradigm", "toy", "eat", "--json").stdout)["cells"]
    cells_by_name = {cell.pop("cell"): cell for cell in cells}
    attested_cell, predicted_cell = (
        cells_by_name["subject=1SG;tam=FUT"],
        cells_by_name["subject=1SG;tam=PST"],
    )
    assert attested_cell == {
        "class": "plain",
        "state": "attested",
        "forms": ["namolmu"],
        "probability": None,
        "entries": [{"form": "namolmu", "status": "attested", "tokens": 1, "probability": None}],
    }
    assert (predicted_cell["state"], predicted_cell["forms"]) == ("predicted", ["namolta"])
    assert predicted_cell["probability"] is None


def test_coverage_warns_of_drafted_scheme_and_missing_model(empty_project):
    toy.upload_files(empty_project, {"story.eaf": toy.build_eaf(toy.STORY_SENTENCES)})
    result = run_cli("coverage", "toy", "--json")
    assert json.loads(result.stdout)["drafted"]
    assert "drafted scheme" in result.stderr and "no model yet" in result.stderr


def test_paradigm_finds_lexeme_by_decomposed_unicode_name(project):
    append_event(project, LexemeEditEvent(edit=RenameLexemeOperation(lexeme="go", name="allé")))
    assert "nakinta" in run_cli("paradigm", "toy", "alle\u0301").stdout
