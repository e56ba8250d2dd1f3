"""Reasons, quick fixes, questions and answers are identified by code, not by text."""

import pytest

from app.events.log import append_event
from app.events.scheme import ReviewResolvedEvent
from app.grammar.analysis.models import ReasonKind, describe_reason
from app.grammar.codes import format_code, parse_code
from app.grammar.induction.models import AnswerKind, QuestionKind
from app.services.editing.questions import answer_question, get_resolved_keys, list_open_questions
from app.services.editing.quick_fixes import QuickFixKind
from app.services.editing.review import list_unplaced_groups
from app.services.editing.scheme_changes import SchemeChangeRequest, save_scheme_change
from app.services.elicitation.candidates import CandidateScope
from app.services.elicitation.grammar_questions import list_grammar_items
from app.services.elicitation.sheets import create_sheet
from app.state.snapshot import get_snapshot
from tests.services.editing.glossed_corpus import SCHEME_YAML, upload_glosses
from tests.support import toy

REVIEW_URL = "/api/projects/toy/review"
REASON_TEXTS = {
    "no_gloss": "It has no gloss that says which verb it is.",
    "set_aside_by_rule:Filler%3A skip": "Filler: skip",
    "set_aside_by_user": "You set it aside.",
    "no_class": "No class of the scheme admits it.",
    "not_in_class:go:fixed": "‘go’ is not in the class fixed, where this would belong.",
    "unknown_label:XX": "The scheme does not know the label XX.",
    "unknown_combination:PST.FUT": "No value is glossed PST.FUT.",
    "unknown_agreement:1SG:2SG": "No class has a place for the agreement 1SG with 2SG.",
    "unknown_value:plain:tam:HAB": "The class plain has no tam HAB.",
    "missing_value:tam": "Its gloss gives no tam.",
    "ambiguous_value:actor:SG:1SG;2SG:plain:PST": (
        "The actor SG is too vague: in plain PST it is 1SG or 2SG."
    ),
    "unused_dimension:actor:plain:INF": "In plain INF there is no actor.",
    "ambiguous_cell": "It could be in several cells.",
    "excluded_cell:plain:tam=IMP:actor=1SG": "The class plain excludes tam IMP with actor 1SG.",
    "removed_cell:plain:tam=HAB": "It was put in tam=HAB, which the class plain no longer has.",
    "impossible_cell:go": "It is in a cell that you marked as impossible for ‘go’.",
}
FREQUENT_GLOSSES = [f"go {person} {tense}" for person in toy.PERSONS for tense in toy.TENSES] * 60


@pytest.fixture
def project(empty_project):
    save_scheme_change(get_snapshot(empty_project), SchemeChangeRequest(yaml=SCHEME_YAML))
    return empty_project


def test_parameters_with_separators_round_trip():
    code = format_code(ReasonKind.UNKNOWN_AGREEMENT, "3SG:SBJ", "%3A", "")
    assert parse_code(code) == ["unknown_agreement", "3SG:SBJ", "%3A", ""]


def test_every_reason_kind_has_a_text():
    assert {parse_code(code)[0] for code in REASON_TEXTS} == set(ReasonKind)
    assert {code: describe_reason(code) for code in REASON_TEXTS} == REASON_TEXTS


def test_quick_fix_codes_are_unique_per_reason_and_cover_every_kind(project):
    upload_glosses(
        project, "go 1SG XX", "go 1SG HAB", "go 1SG", "go 1SG IMP", "go SG PST", "go STAT"
    )
    kinds = set()
    for group in list_unplaced_groups(get_snapshot(project)).items:
        codes = [quick_fix.code for quick_fix in group.quick_fixes]
        assert len(codes) == len(set(codes))
        kinds |= {parse_code(code)[0] for code in codes}
    assert kinds == set(QuickFixKind)


@pytest.mark.parametrize(
    ("reason", "quick_fix"),
    [
        ("unknown_label:XX", "map_to_value:tam:FUT"),
        ("The scheme does not know the label XX.", "XX means tam FUT"),
    ],
)
def test_api_selects_reason_and_quick_fix_by_code_or_text(project, client, reason, quick_fix):
    upload_glosses(project, "go 1SG XX", "go 1SG YY")
    (example,) = client.get(f"{REVIEW_URL}/tokens", params={"reason": reason}).json()["items"]
    (verb,) = example["verbs"]
    assert verb["reason_code"] == "unknown_label:XX"
    assert verb["reason"] == REASON_TEXTS["unknown_label:XX"]
    client.post(f"{REVIEW_URL}/remedy", json={"reason": reason, "remedy": quick_fix})
    assert set(get_snapshot(project).known_paradigms["go", "plain"].forms) == {
        "subject=1SG;tam=FUT"
    }


def test_pages_submit_codes_and_display_texts(project, client):
    upload_glosses(project, "go 1SG XX")
    html = client.get("/p/toy/review").text
    assert 'name="reason" value="unknown_label:XX"' in html
    assert 'value="set_aside">Set aside<' in html
    assert 'value="map_to_value:tam:FUT">XX means tam FUT<' in html

    client.post("/p/toy/review/remedy", data={"reason": "unknown_label:XX", "remedy": "set_aside"})
    expected = [{"code": "set_aside_by_user", "reason": "You set it aside.", "tokens": 1}]
    assert client.get(f"{REVIEW_URL}/set-aside-reasons").json() == expected
    # The heading is available even after the last token with this code is gone.
    html = client.get("/p/toy/review/tokens", params={"reason": "unknown_label:XX"}).text
    assert REASON_TEXTS["unknown_label:XX"] in html


@pytest.mark.parametrize(
    ("glosses", "code", "legacy_key", "answer_code"),
    [
        (
            ["go 1SG PST"] * 5 + ["walk 1SG FUT"] * 4,
            "merge:go:walk",
            "merge go walk",
            "keep_separate",
        ),
        ([*FREQUENT_GLOSSES, "go 1SG IRR"], "doubt:tam=IRR", "doubt tam IRR", "exclude"),
    ],
)
@pytest.mark.parametrize("is_legacy_event", [False, True])
def test_question_is_resolved_by_code_or_legacy_key(
    empty_project, glosses, code, legacy_key, answer_code, is_legacy_event
):
    upload_glosses(empty_project, *glosses)
    assert code in {question.code for question in list_open_questions(get_snapshot(empty_project))}
    if is_legacy_event:
        append_event(empty_project, ReviewResolvedEvent(settles=legacy_key, note=""))
    else:
        answer_question(get_snapshot(empty_project), code, answer_code)
        assert get_resolved_keys(get_snapshot(empty_project)) == {code}
    assert code not in {
        question.code for question in list_open_questions(get_snapshot(empty_project))
    }


def test_question_and_answer_codes_are_unique(empty_project):
    upload_glosses(empty_project, *FREQUENT_GLOSSES, "go 1SG IRR", *["walk 1SG ZZ FUT"] * 4)
    questions = list_open_questions(get_snapshot(empty_project))
    assert len({question.code for question in questions}) == len(questions) > 1
    for question in questions:
        assert parse_code(question.code)[0] in QuestionKind
        codes = {answer.code for answer in question.answers}
        assert len(codes) == len(question.answers)
        assert all(parse_code(code)[0] in AnswerKind for code in codes)


@pytest.mark.parametrize("overrides", [{"doubt": "Reworded"}, {"doubt_code": ""}])
def test_sheet_item_is_matched_by_code_or_legacy_doubt(empty_project, overrides):
    toy.populate_project(empty_project)
    scheme = toy.SCHEME_YAML.replace("tam]}", "tam], doubtful: [{subject: 3SG, tam: FUT}]}")
    save_scheme_change(get_snapshot(empty_project), SchemeChangeRequest(yaml=scheme))
    (item,) = list_grammar_items(get_snapshot(empty_project), CandidateScope())
    assert item.doubt == "subject 3SG with tam FUT"
    assert item.doubt_code == "doubt:subject=3SG:tam=FUT"
    create_sheet(get_snapshot(empty_project), [item.model_copy(update=overrides)])
    assert list_grammar_items(get_snapshot(empty_project), CandidateScope("eat")) == []
