import pytest

from app.errors import NotFoundError, UserError
from app.events.log import append_event
from app.events.scheme import SchemeChangeEvent
from app.formats.discovery import discover_local_sources
from app.grammar.lexicon.operations import MarkImpossibleOperation
from app.grammar.scheme.cells import parse_cell
from app.grammar.scheme.serialization import parse_scheme
from app.services.editing.lexemes import edit_lexeme
from app.services.elicitation.answers import AnswerInput, record_answer
from app.services.elicitation.candidates import ELICITATION_SAMPLE_JOB, CandidateScope
from app.services.elicitation.grammar_questions import list_grammar_items
from app.services.elicitation.ranking import RankingRequest, list_ranked_items
from app.services.elicitation.sheets import create_sheet, discard_sheet, drop_item
from app.services.imports.importer import import_files
from app.services.models.training import QUICK_MODEL_JOB
from app.state.snapshot import get_snapshot
from tests.support import toy

UNATTESTED_CELL_COUNT = 6 * 6 - len({*toy.STORY_SENTENCES, *toy.SONG_SENTENCES})


def list_items(project, **request_fields):
    return list_ranked_items(get_snapshot(project), RankingRequest(**{"n": 100, **request_fields}))


def describe_items(items):
    return {" ".join([item.lexeme, *parse_cell(item.cell).values()]) for item in items}


@pytest.mark.parametrize("goal", ["teach", "document"])
def test_list_without_model_has_every_unattested_cell(project, goal):
    items = list_items(project, goal=goal)
    assert len(items) == len(describe_items(items)) == UNATTESTED_CELL_COUNT
    assert describe_items(items).isdisjoint([*toy.STORY_SENTENCES, *toy.SONG_SENTENCES])
    assert {item.guess for item in items} == {None}


def test_lexeme_list_has_only_its_unknown_possible_cells(project):
    operation = MarkImpossibleOperation(
        lexeme="go", verb_class="plain", region={"subject": ["3SG"]}
    )
    edit_lexeme(get_snapshot(project), operation)
    assert describe_items(list_items(project, lexeme="kin")) == {"go 1SG FUT", "go 2SG PST"}


def test_sheet_items_are_excluded_until_sheet_is_discarded(project):
    sheet_items = list_items(project, n=5)
    create_sheet(get_snapshot(project), sheet_items)
    drop_item(get_snapshot(project), 1, 2)
    assert describe_items(list_items(project)).isdisjoint(describe_items(sheet_items))
    with pytest.raises(UserError, match="nor on another sheet"):
        create_sheet(get_snapshot(project), sheet_items)

    discard_sheet(get_snapshot(project), 1)
    assert len(list_items(project)) == UNATTESTED_CELL_COUNT
    assert create_sheet(get_snapshot(project), sheet_items) == 2


def test_sample_job_gives_every_item_a_prediction(project):
    toy.run_jobs(project, [QUICK_MODEL_JOB, ELICITATION_SAMPLE_JOB])
    items = list_items(project)
    assert len(items) == UNATTESTED_CELL_COUNT
    assert all(item.guess and item.probability is None for item in items)


def test_skipped_item_returns_at_once_and_is_predicted_by_next_job(project):
    (item,) = list_items(project, n=1)
    create_sheet(get_snapshot(project), [item])
    toy.run_jobs(project, [QUICK_MODEL_JOB, ELICITATION_SAMPLE_JOB])
    record_answer(get_snapshot(project), 1, 1, AnswerInput("?"))
    assert describe_items([item]) <= describe_items(list_items(project))

    toy.run_jobs(project, [ELICITATION_SAMPLE_JOB])
    assert sum(bool(item.guess) for item in list_items(project)) == UNATTESTED_CELL_COUNT


def test_doubtful_region_has_one_item_for_most_frequent_verb_outside_ranked_list(project):
    scheme_yaml = toy.SCHEME_YAML.replace("tam]}", "tam], doubtful: [{subject: 3SG, tam: FUT}]}")
    append_event(project, SchemeChangeEvent(scheme=parse_scheme(scheme_yaml)))
    assert not any("3SG FUT" in cell for cell in describe_items(list_items(project)))
    grammar_items = list_grammar_items(get_snapshot(project), CandidateScope())
    assert describe_items(grammar_items) == {"go 3SG FUT"}

    create_sheet(get_snapshot(project), grammar_items)
    assert list_grammar_items(get_snapshot(project), CandidateScope("eat")) == []

    record_answer(get_snapshot(project), 1, 1, AnswerInput("?"))
    assert list_grammar_items(get_snapshot(project), CandidateScope()) == grammar_items


def test_empty_project_has_empty_list(empty_project):
    assert list_items(empty_project) == []


def test_invalid_request_raises_error(project):
    with pytest.raises(UserError, match="1 to 500"):
        list_items(project, n=0)
    with pytest.raises(NotFoundError, match="no class"):
        list_items(project, verb_class="stative")


def test_komnzo_list_has_no_third_person_imperative_or_andative_come(
    shared_directory, empty_project
):
    import_files(
        empty_project, discover_local_sources([shared_directory / "corpora" / "cldf" / "komnzo"])
    )
    items = list_items(empty_project, n=300)
    imperative_prompts = [item.prompt for item in items if "imperative" in item.prompt]
    assert imperative_prompts
    assert all(prompt.startswith("you") for prompt in imperative_prompts)
    assert not any(item.gloss == "come" and "away" in item.prompt for item in items)
