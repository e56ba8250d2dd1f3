import pytest

from app.events.log import set_event_undone
from app.services.elicitation.candidates import CandidateScope
from app.services.elicitation.grammar_questions import list_grammar_items
from app.services.elicitation.sheets import create_sheet
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.editing_actions import change_scheme, submit_dimension_form

SCHEME_YAML = toy.SCHEME_YAML.replace(
    "tam]}", "tam], doubtful: [{subject: [2SG, 3SG], tam: IMP}, {subject: [2SG, 3SG], tam: HAB}]}"
).replace("PST, FUT", "PST, FUT, IMP, HAB")


def list_offered_doubts(project):
    return [item.doubt for item in list_grammar_items(get_snapshot(project), CandidateScope())]


def ask_first_question(project, **overrides):
    item = list_grammar_items(get_snapshot(project), CandidateScope())[0]
    create_sheet(get_snapshot(project), [item.model_copy(update=overrides)])


@pytest.mark.parametrize("overrides", [{}, {"doubt_code": ""}], ids=["code", "legacy"])
def test_region_is_asked_once_through_renames_and_undo(project, overrides):
    change_scheme(project, yaml=SCHEME_YAML)
    event_id = submit_dimension_form(project, "tam", name="tense and mood")
    ask_first_question(project, **overrides)
    submit_dimension_form(project, "tense and mood", renames={"IMP": "HAB", "HAB": "IMP"})
    assert list_offered_doubts(project) == ["subject 2SG, 3SG with tense and mood IMP"]
    set_event_undone(project, event_id, True)
    assert list_offered_doubts(project) == ["subject 2SG, 3SG with tam IMP"]
