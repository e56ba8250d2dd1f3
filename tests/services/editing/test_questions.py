import pytest

from app.errors import NotFoundError
from app.events.log import set_event_undone
from app.grammar.induction.models import DraftAnswer, DraftQuestion
from app.grammar.labeling.models import LabelDeclaration
from app.services.editing.questions import (
    answer_question,
    list_open_questions,
    list_question_labels,
)
from app.services.editing.scheme_changes import accept_draft
from app.services.queries.summary import compute_corpus_counts
from app.state.snapshot import get_snapshot
from tests.services.editing.glossed_corpus import upload_glosses
from tests.support import toy
from tests.support.editing_actions import (
    get_last_event_id,
    get_scheme,
    submit_class_form,
    submit_dimension_form,
)


def find_questions(project, prefix):
    return [
        question
        for question in list_open_questions(get_snapshot(project))
        if question.text.startswith(prefix)
    ]


@pytest.mark.parametrize(("answer_index", "expected_lexemes"), [(0, {"go"}), (1, {"go", "walk"})])
def test_answered_question_is_closed_until_answer_is_undone(
    empty_project, answer_index, expected_lexemes
):
    project = empty_project
    upload_glosses(project, *["go 1SG PST"] * 5, *["walk 1SG FUT"] * 4)
    (question,) = find_questions(project, "Are ‘go’ and ‘walk’")
    answer_ids = question.key, question.answers[answer_index].text
    answer_question(get_snapshot(project), *answer_ids)
    upload_glosses(project, "go 2SG PST", stem="kim")
    snapshot = get_snapshot(project)
    assert (
        find_questions(project, "Are"),
        set(snapshot.lexemes),
        snapshot.analysis.is_drafted,
    ) == (
        [],
        expected_lexemes,
        True,
    )
    with pytest.raises(NotFoundError):
        answer_question(snapshot, *answer_ids)
    set_event_undone(project, snapshot.event_log.rows[-1].id, True)
    assert len(find_questions(project, "Are ‘go’ and ‘walk’")) == 1


@pytest.mark.parametrize(("answer_index", "cells", "unplaced"), [(0, 9, 0), (1, 6, 1)])
def test_answer_includes_or_excludes_doubtful_value(empty_project, answer_index, cells, unplaced):
    frequent_glosses = [f"go {person} {tense}" for person in toy.PERSONS for tense in toy.TENSES]
    upload_glosses(empty_project, *frequent_glosses * 60, "go 1SG IRR")
    (question,) = find_questions(empty_project, "Does")
    answer_question(get_snapshot(empty_project), question.key, question.answers[answer_index].text)
    snapshot = get_snapshot(empty_project)
    (space,) = snapshot.cell_spaces.values()
    assert (len(space.cells), space.doubtful, compute_corpus_counts(snapshot).unplaced) == (
        cells,
        (),
        unplaced,
    )
    assert list_open_questions(snapshot) == []


def test_question_labels_are_distinct_labels_of_its_declarations():
    answers = tuple(
        DraftAnswer(code=kind, text=kind, declaration=LabelDeclaration(label="BACK", kind=kind))
        for kind in ("outer", "derivation")
    )
    question = DraftQuestion(code="", key="", topic="labels", text="", reason="", answers=answers)
    assert list_question_labels(question) == ["BACK"]


def test_question_stays_open_under_new_names_and_can_be_answered(empty_project):
    project = empty_project
    frequent_glosses = [f"go {person} {tense}" for person in toy.PERSONS for tense in toy.TENSES]
    upload_glosses(project, *frequent_glosses * 60, "go 1SG IRR")
    (old_question,) = find_questions(project, "Does tam IRR exist")
    submit_dimension_form(project, "tam", name="tense", renames={"IRR": "MAYBE"})
    submit_class_form(project, *get_scheme(project).classes, name="regular")
    (question,) = find_questions(project, "Does tense MAYBE exist, in regular?")
    assert question.code == old_question.code
    answer_question(get_snapshot(project), question.code, "exclude")
    verb_class = get_scheme(project).classes["regular"]
    assert (verb_class.doubtful, verb_class.exclude) == ((), ({"tense": ("MAYBE",)},))
    assert find_questions(project, "Does") == []


@pytest.mark.parametrize("answer_code", ["keep_separate", "merge"])
@pytest.mark.parametrize("is_accepted", [False, True])
def test_question_on_homonyms_stays_closed_when_names_swap(empty_project, answer_code, is_accepted):
    project = empty_project
    upload_glosses(project, *["go 1SG PST"] * 6)
    upload_glosses(project, *["go 1SG PST"] * 4, stem="pul")
    if is_accepted:
        accept_draft(get_snapshot(project))
    (question,) = find_questions(project, "Are ‘go’ and ‘go (pul)’")
    answer_question(get_snapshot(project), question.code, answer_code)
    event_id = get_last_event_id(project)
    upload_glosses(project, *["go 1SG PST"] * 9, stem="pul")
    assert find_questions(project, "Are") == []
    set_event_undone(project, event_id, True)
    assert len(find_questions(project, "Are")) == 1
