import json

import pytest

from app.corpus.models import Text, Unit, Word
from app.coverage.attestation import ParadigmKey
from app.events.log import append_event, set_event_undone
from app.events.scheme import SchemeChangeEvent
from app.events.texts import TextUse
from app.formats.elan.writer import write_elan
from app.grammar.scheme.serialization import parse_scheme
from app.services.imports.text_commands import set_text_use
from app.services.models.training import QUICK_MODEL_JOB
from app.services.queries.suggestion_queue import get_suggested_cells
from app.services.suggestions.jobs import SUGGESTION_JOB
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.cli_runner import run_cli

API_PREFIX = "/api/projects/toy"
SEE_PARADIGM_KEY = ParadigmKey("see", "plain")
NEW_CELL = "subject=3SG;tam=FUT"
TRANSCRIPTION = b"Nakinta wabo.\nYotepmu wabo.\nwabo yotepmu\n"
"""One token of 'I went', which the corpus glosses, and two of 'he will see', which it lacks."""


def run_suggestion_jobs(project):
    return toy.run_jobs(project, (QUICK_MODEL_JOB, SUGGESTION_JOB))


@pytest.fixture
def queue_fetcher(project, client):
    """Import `TRANSCRIPTION`, run the jobs, and return a function that fetches queue items."""
    toy.upload_files(project, {"new.txt": TRANSCRIPTION})
    run_suggestion_jobs(project)
    return lambda **query: client.get(f"{API_PREFIX}/suggestions", params=query).json()["items"]


def post_review(client, action, item, **extra_fields):
    body = {"place": item["example"]["place"], "word": item["word"]}
    body["analysis"] = item["analyses"][0]
    return client.post(f"{API_PREFIX}/suggestions/{action}", json=body | extra_fields)


def list_form_counts(project, key=SEE_PARADIGM_KEY, cell=NEW_CELL):
    return [
        (known_form.form, known_form.attested)
        for known_form in get_snapshot(project).known_paradigms[key].forms.get(cell, ())
    ]


def test_new_cell_suggestion_ranks_first_and_is_not_attested(project, queue_fetcher):
    new_cell_item, known_cell_item = queue_fetcher()
    assert (new_cell_item["word"], new_cell_item["tokens"], known_cell_item["word"]) == (
        "yotepmu",
        2,
        "nakinta",
    )
    assert (new_cell_item["analyses"][0]["cell"], new_cell_item["analyses"][0]["adds"]) == (
        NEW_CELL,
        "new cell for this verb",
    )
    assert NEW_CELL in get_suggested_cells(get_snapshot(project), SEE_PARADIGM_KEY)
    assert list_form_counts(project) == []
    assert "yotepmu" not in [example.form for example in get_snapshot(project).training_examples]
    assert [item["word"] for item in queue_fetcher(lexeme="go")] == ["nakinta"]


def test_accept_applies_to_one_or_all_tokens_and_is_undoable(project, client, queue_fetcher):
    event_id = post_review(client, "accept", queue_fetcher()[0]).json()["decision"]
    assert list_form_counts(project) == [("yotepmu", 1)]
    assert NEW_CELL not in get_suggested_cells(get_snapshot(project), SEE_PARADIGM_KEY)
    assert {item["word"]: item["tokens"] for item in queue_fetcher()} == {
        "yotepmu": 1,
        "nakinta": 1,
    }

    set_event_undone(project, event_id, True)
    post_review(client, "accept", queue_fetcher()[0], everywhere=True)
    assert list_form_counts(project) == [("yotepmu", 2)]
    assert get_snapshot(project).lexemes["see"].stems == ("tep",)

    toy.upload_files(project, {"later.txt": b"yotepmu\n"})
    assert list_form_counts(project) == [("yotepmu", 2)]

    post_review(client, "accept", queue_fetcher(lexeme="go")[0])
    assert (
        get_snapshot(project).analysis.counted_corpus.word_frequencies[
            toy.build_verb("go", "1SG", "PST")._replace(form="Nakinta")
        ]
        == 1
    )


def test_rejection_persists_across_retraining_and_imports(project, client, queue_fetcher):
    new_cell_item, known_cell_item = queue_fetcher()
    post_review(client, "reject", new_cell_item)
    post_review(client, "reject", known_cell_item, everywhere=True)
    toy.upload_files(
        project, {"more.eaf": toy.build_eaf(["run 1SG PST"]), "later.txt": b"nakinta\n"}
    )
    assert run_suggestion_jobs(project) == [QUICK_MODEL_JOB.label, SUGGESTION_JOB.label]
    (remaining_item,) = queue_fetcher()
    assert remaining_item["example"]["place"] == {"text": "new.txt", "unit": 2, "position": 1}


@pytest.mark.parametrize("use", [TextUse.LEFT_OUT, TextUse.DELETED])
def test_rejection_follows_text_that_is_joined_to_another(project, client, queue_fetcher, use):
    post_review(client, "reject", queue_fetcher()[0])
    toy.upload_files(project, {"all.txt": b"Wabo wabo.\n" + TRANSCRIPTION})
    set_text_use(project, ["new.txt"], use)
    set_text_use(project, ["all.txt"], TextUse.NATURAL)
    item = queue_fetcher(lexeme="see")[0]
    assert (item["tokens"], item["example"]["place"]) == (
        1,
        {"text": "all.txt", "unit": 3, "position": 1},
    )


def test_rejection_survives_version_that_moves_and_annotates_its_word(project, client):
    def upload_version(first_forms, word):
        units = [Unit((Word(form), word), translation=form) for form in first_forms]
        toy.upload_files(
            project, {"new.eaf": write_elan(Text("", (*units, toy.build_unit("go 1SG PST"))))}
        )
        run_suggestion_jobs(project)
        return client.get(f"{API_PREFIX}/suggestions?lexeme=see").json()["items"][0]

    post_review(client, "reject", upload_version(["aa", "bb", "cc"], Word("yotepmu")))
    item = upload_version(["bb", "cc", "aa"], Word("yotepmu", category="verb"))
    assert (item["tokens"], item["example"]["place"]["unit"]) == (2, 0)


def test_stale_or_invalid_accept_request_is_rejected(project, client, queue_fetcher):
    new_cell_item, known_cell_item = queue_fetcher()
    assert (
        post_review(
            client, "accept", new_cell_item, analysis=new_cell_item["analyses"][0] | {"form": "x"}
        ).status_code
        == 400
    )
    assert post_review(client, "accept", known_cell_item).status_code == 200
    assert post_review(client, "accept", known_cell_item).status_code == 409

    append_event(
        project, SchemeChangeEvent(scheme=parse_scheme(toy.SCHEME_YAML.replace(", FUT", "")))
    )
    assert post_review(client, "accept", new_cell_item).status_code == 409
    assert NEW_CELL not in json.dumps([item["analyses"] for item in queue_fetcher()])


def test_accepted_form_excludes_clitic(project, client):
    toy.upload_files(project, {"new.txt": b"yotepmuhe\n"})
    analysis = {"lexeme": "see", "class": "plain", "cell": NEW_CELL, "form": "yotepmu"}
    position = {"text": "new.txt", "unit": 0, "position": 0}
    post_review(
        client,
        "accept",
        {"example": {"place": position}, "word": "yotepmuhe", "analyses": [analysis]},
    )
    assert list_form_counts(project) == [("yotepmu", 1)]


def test_cli_trains_model_and_lists_each_token(project):
    toy.upload_files(project, {"new.txt": TRANSCRIPTION})
    words = json.loads(run_cli("suggest", "toy", "--json").stdout)["words"]
    assert [
        (word["text"], word["unit"], word["form"], word["analyses"][0]["lexeme"]) for word in words
    ] == [
        ("new", 1, "Nakinta", "go"),
        ("new", 2, "Yotepmu", "see"),
        ("new", 3, "yotepmu", "see"),
    ]
    assert words[1]["analyses"][0]["cell"] == NEW_CELL
    assert words[1]["analyses"][0]["probability"] is None  # The toy corpus is too small.
