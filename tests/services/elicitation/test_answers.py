import pytest

from app.corpus.models import Text, Unit, Word
from app.coverage.attestation import ParadigmKey
from app.coverage.cell_states import CellState
from app.coverage.predictions import StoredPrediction
from app.elicitation.models import ElicitationItem, ItemAnswer, SpeakerReply
from app.errors import ConflictError, UserError
from app.events.elicitation import AnswerRecord, AnswersRecordedEvent
from app.events.log import append_event, load_event_log, set_event_undone
from app.events.scheme import SchemeChangeEvent
from app.formats.elan.writer import write_elan
from app.grammar.lexicon.operations import MarkImpossibleOperation, MergeLexemeOperation
from app.grammar.scheme.rename_maps import SchemeRenameMap
from app.grammar.scheme.serialization import parse_scheme
from app.services.editing.corrections import correct_tokens
from app.services.editing.lexemes import edit_lexeme
from app.services.editing.scheme_changes import (
    SchemeChangeRequest,
    preview_scheme_change,
    save_scheme_change,
)
from app.services.elicitation.answers import AnswerInput, record_answer, set_train_on_accepted
from app.services.elicitation.ranking import RankingRequest, build_item, list_ranked_items
from app.services.elicitation.sheet_files import render_sheet_file
from app.services.elicitation.sheet_views import build_sheet_sections, compute_sheet_result
from app.services.elicitation.sheets import add_cell_to_sheet, create_sheet, drop_item
from app.services.imports.spelling import replace_letter
from app.services.queries.concordance import SearchQuery
from app.services.queries.examples import TokenPosition
from app.services.queries.paradigms import build_paradigm_view
from app.services.queries.summary import compute_corpus_counts
from app.state.corrections import assign_cell
from app.state.snapshot import get_snapshot
from tests.support import toy

GO = ParadigmKey("go", "plain")
CELLS = ["subject=1SG;tam=FUT", "subject=2SG;tam=PST", "subject=3SG;tam=FUT"]


@pytest.fixture
def project(project):
    """The toy project with sheet 1: the three unattested cells of 'go', predicted as `nakinmu`."""
    fields = {"lexeme": "go", "gloss": "go", "stem": "kin", "verb_class": "plain", "reason": ""}
    items = [
        ElicitationItem(**fields, cell=cell, prompt="", guess="nakinmu") for cell in reversed(CELLS)
    ]
    create_sheet(get_snapshot(project), items)
    return project


def submit_answer(project, item_number, text, speaker="EF", guess="nakinmu"):
    record_answer(get_snapshot(project), 1, item_number, AnswerInput(text, speaker, guess=guess))


def get_cell_content(project, cell=CELLS[0], lexeme="go"):
    return build_paradigm_view(get_snapshot(project), SearchQuery(lexeme=lexeme)).cell_contents[
        cell
    ]


def list_forms(project, **cell_selector):
    return [evidence.form for evidence in get_cell_content(project, **cell_selector).known_forms]


def get_training_forms(project):
    return {example.form for example in get_snapshot(project).training_examples}


def list_sheet_lines(project):
    snapshot = get_snapshot(project)
    return [
        line
        for section in build_sheet_sections(snapshot, snapshot.sheets_by_number[1])
        for line in section.lines
    ]


def test_produced_form_is_training_example_but_not_token(project):
    submit_answer(project, 1, "nakinmu")
    assert get_cell_content(project).state is CellState.ELICITED
    assert "nakinmu" in get_training_forms(project)
    assert compute_corpus_counts(get_snapshot(project)).verb_tokens == 14


def test_accepted_prediction_is_training_example_only_if_enabled(project):
    submit_answer(project, 1, "+")
    assert [
        (evidence.form, evidence.offered) for evidence in get_cell_content(project).known_forms
    ] == [("nakinmu", True)]
    assert "nakinmu" not in get_training_forms(project)
    set_train_on_accepted(get_snapshot(project), True)
    assert "nakinmu" in get_training_forms(project)


def test_rejection_is_stored_and_cell_is_marked_rejected(project):
    submit_answer(project, 1, "*")
    assert get_cell_content(project).state is CellState.REJECTED
    assert list_sheet_lines(project)[0].entry.answers[0].reply_notation == "*"


def test_each_speaker_has_one_replaceable_answer(project):
    submit_answer(project, 1, "nakimu", speaker="")
    submit_answer(project, 1, "nakinmo")
    submit_answer(project, 1, "nakinmu")
    submit_answer(project, 1, "nakinma", speaker="GH")
    assert list_forms(project) == ["nakinma", "nakinmu"]
    submit_answer(project, 1, "", speaker="GH")
    assert list_forms(project) == ["nakinmu"]


def test_conflicting_answer_is_listed_with_attested_forms(project):
    add_cell_to_sheet(get_snapshot(project), 1, GO, "subject=1SG;tam=PST")
    submit_answer(project, 4, "nakinto")
    assert list_forms(project, cell="subject=1SG;tam=PST") == ["nakinta", "nakinto"]
    assert [list(line.conflicts) for line in list_sheet_lines(project)] == [[], [], [], ["nakinta"]]


@pytest.mark.parametrize("text", ["Nakinta", "na-kin-ta", "nakinta.", "naqinta"])
def test_spelling_variant_is_normalized_to_attested_form(project, text):
    replace_letter(project, "q", "k")
    add_cell_to_sheet(get_snapshot(project), 1, GO, "subject=1SG;tam=PST")
    submit_answer(project, 4, text)
    assert list_forms(project, cell="subject=1SG;tam=PST") == ["nakinta"]
    line = list_sheet_lines(project)[3]
    assert (line.entry.answers[0].reply_notation, list(line.conflicts)) == (text, [])


@pytest.mark.parametrize("text", ["nakinmu", "nakhinmu"])
def test_answer_accepts_either_spelling_of_replaced_letter(project, text):
    replace_letter(project, "k", "kh")
    submit_answer(project, 1, text)
    assert list_forms(project) == ["nakhinmu"]


def test_prediction_matches_capitalized_answer(project):
    submit_answer(project, 1, "Nakinmu")
    snapshot = get_snapshot(project)
    assert compute_sheet_result(snapshot, snapshot.sheets_by_number[1]).right == 1


@pytest.mark.parametrize(
    ("text", "message"), [("nakinmu or nakimu", "Put a comma"), ("nakinmu*", "before it")]
)
def test_informal_annotation_is_rejected_unless_corpus_uses_it(project, text, message):
    with pytest.raises(UserError, match=message):
        submit_answer(project, 1, text)
    toy.upload_files(project, {"more.txt": b"wabo or wa*bo\n"})
    submit_answer(project, 1, text)
    assert list_forms(project) == [text]


def test_prompts_have_verb_and_cell_examples(project):
    snapshot = get_snapshot(project)
    (section,) = build_sheet_sections(snapshot, snapshot.sheets_by_number[1])
    assert " go " in section.same_verb.unit.translation
    assert [line.prompt for line in section.lines[:2]] == ["I: go; future", "you (one): go; past"]
    assert section.lines[1].same_cell.unit.translation.endswith("2SG PST.")


def test_sheet_result_scores_only_produced_forms(project):
    for item_number, text in enumerate(["nakinmu", "kikinta", "+"], 1):
        submit_answer(project, item_number, text)
    snapshot = get_snapshot(project)
    result = compute_sheet_result(snapshot, snapshot.sheets_by_number[1])
    assert snapshot.sheets_by_number[1].is_finished
    assert (result.right, result.guessed) == (1, 2)
    assert [coverage.known for coverage in result.moves["plain"]] == [12, 15]


def test_answer_follows_merged_lexeme(project):
    submit_answer(project, 1, "nakinmu")
    edit_lexeme(get_snapshot(project), MergeLexemeOperation(lexeme="go", into="run"))
    assert list_forms(project, lexeme="run") == ["nakinmu"]
    snapshot = get_snapshot(project)
    assert b",run,kin,I: run; future," in render_sheet_file(
        snapshot, snapshot.sheets_by_number[1], "csv", include_predictions=False
    )


def test_unanswered_item_in_impossible_cell_is_dropped(project):
    submit_answer(project, 1, "*")
    operation = MarkImpossibleOperation(lexeme="go", verb_class="plain", region={"tam": ("FUT",)})
    edit_lexeme(get_snapshot(project), operation)
    assert [line.entry.number for line in list_sheet_lines(project)] == [1, 2]


def test_answer_follows_renamed_value(project):
    submit_answer(project, 1, "nakinmu")
    scheme = toy.SCHEME_YAML.replace("FUT", "IRR") + "rules: [{labels: [FUT], gives: {tam: IRR}}]"
    renaming = SchemeRenameMap(dimensions={"tam": {"name": "tam", "values": {"FUT": ["IRR"]}}})
    append_event(project, SchemeChangeEvent(scheme=parse_scheme(scheme), renaming=renaming))
    assert list_forms(project, cell="subject=1SG;tam=IRR") == ["nakinmu"]


def test_answer_and_manual_placement_take_default_of_new_dimension(project):
    submit_answer(project, 1, "nakinmu")
    placed_word = assign_cell(Word("kikinta"), *GO, CELLS[1])
    correct_tokens(get_snapshot(project), {TokenPosition("story.eaf", 0, 0): placed_word}, "Added")
    scheme = toy.SCHEME_YAML.replace("classes:", "  polarity: {values: [AFF, NEG]}\nclasses:")
    request = SchemeChangeRequest(
        yaml=scheme.replace("tam]}", "tam, polarity], absent: {polarity: AFF}}")
    )
    assert preview_scheme_change(get_snapshot(project), request).moved == 0
    save_scheme_change(get_snapshot(project), request)
    forms_by_cell = [list_forms(project, cell=f"{cell};polarity=AFF") for cell in CELLS[:2]]
    assert forms_by_cell == [["nakinmu"], ["kikinta"]]


def test_orphaned_answer_is_listed_and_applies_when_cell_is_restored(project):
    submit_answer(project, 1, "nakinmu")
    append_event(
        project, SchemeChangeEvent(scheme=parse_scheme(toy.SCHEME_YAML.replace(", FUT", "")))
    )
    entry = list_sheet_lines(project)[0].entry
    assert (entry.pair, entry.answers[0].reply_notation) == (None, "nakinmu")
    assert "nakinmu" not in get_training_forms(project)

    append_event(project, SchemeChangeEvent(scheme=parse_scheme(toy.SCHEME_YAML)))
    assert list_forms(project) == ["nakinmu"]


def test_answer_survives_drop_attempt_and_undone_sheet(project):
    sheet_event_id = load_event_log(project).rows[-1].id
    submit_answer(project, 1, "nakinmu")
    with pytest.raises(ConflictError, match="has an answer"):
        drop_item(get_snapshot(project), 1, 1)
    set_event_undone(project, sheet_event_id, True)
    assert list_forms(project) == ["nakinmu"]


@pytest.mark.parametrize("text", ["?takinmu", "takinmu?", "takinmu (?)"])
def test_form_with_question_mark_raises_user_error(project, text):
    with pytest.raises(UserError, match="If the form is doubtful"):
        submit_answer(project, 1, text)
    assert list_forms(project) == []


def test_question_mark_is_accepted_if_corpus_has_it(project):
    toy.upload_files(project, {"glottal.txt": b"ta?a mi?o\n"})
    submit_answer(project, 1, "?takinmu")
    assert "?takinmu" in get_training_forms(project)


def test_example_search_falls_back_to_translated_texts(project):
    words = toy.build_unit("go 1SG PST").words
    untranslated = Text("", (Unit((*words, words[0], words[0])),) * 10)
    toy.upload_files(project, {"new.eaf": write_elan(untranslated)})
    snapshot = get_snapshot(project)
    (section,) = build_sheet_sections(snapshot, snapshot.sheets_by_number[1])
    assert " go " in section.same_verb.unit.translation


@pytest.mark.parametrize("text", ["+", "accepted", "nakinma, +"])
def test_bare_plus_without_shown_guess_is_refused(project, text):
    with pytest.raises(UserError, match="Write the form that the speaker accepted"):
        submit_answer(project, 1, text, guess="")
    assert list_forms(project) == []


@pytest.mark.parametrize(
    ("text", "expected"), [("*", None), ("*Nakinmu", None), ("*nakinma", "nakinmu")]
)
def test_rejected_form_is_not_offered_as_guess(project, text, expected):
    submit_answer(project, 1, text)
    snapshot = get_snapshot(project)
    assert list_sheet_lines(project)[0].guess == expected
    assert (
        build_item(snapshot, (GO, CELLS[0]), "", StoredPrediction("nakinmu", 0.9)).guess == expected
    )
    content = render_sheet_file(
        snapshot, snapshot.sheets_by_number[1], "csv", include_predictions=True
    )
    assert content.count(b"?nakinmu") == (3 if expected else 2)


def list_offered_items(project):
    return list_ranked_items(get_snapshot(project), RankingRequest(lexeme="go"))


def test_skipped_question_is_offered_until_it_is_on_another_sheet(project):
    for item_number, text in enumerate(["?", "*", "?"], 1):
        submit_answer(project, item_number, text)
    submit_answer(project, 3, "*", speaker="GH")
    (item,) = list_offered_items(project)
    assert (item.cell, "skipped on sheet 1" in item.reason) == (CELLS[0], True)
    assert create_sheet(get_snapshot(project), [item]) == 2
    assert list_offered_items(project) == []


def store_unvalidated_forms(project, forms):
    """Store `forms` as the answer to item 1, as 0.1.0 did after splitting at commas and slashes."""
    replies = [SpeakerReply(outcome="produced", form=form) for form in forms]
    item = get_snapshot(project).sheets_by_number[1].entries[0].item
    answer = ItemAnswer(replies=replies, speaker="EF")
    record = AnswerRecord(sheet=1, number=1, item=item, answer=answer)
    append_event(project, AnswersRecordedEvent(given=[record], note="Recorded"))


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        (["n", "a"], "n/a"),
        (["#N", "A"], "#N/A"),
        (["#DIV", "0!"], "#DIV/0!"),
        (["ta35", "55"], "ta35/55"),
        (["?takin"], "?takin"),
        (["takin (rare", "old)"], "takin (rare, old)"),
        (["takin or tokin"], "takin or tokin"),
        (["takin ~ tokin"], "takin ~ tokin"),
        (["2027-01-02"], "2027-01-02"),
    ],
)
def test_stored_non_form_is_no_evidence_until_it_is_retyped(project, client, forms, expected):
    training_forms = get_training_forms(project)
    store_unvalidated_forms(project, forms)
    assert (list_forms(project), get_training_forms(project)) == ([], training_forms)
    assert [item.cell for item in list_offered_items(project)] == CELLS[:1]
    assert f'data-answer="{expected}"' in client.get("/p/toy/sheet/answers?sheet=1").text
    assert "1 answer to type again" in client.get("/p/toy/elicit").text

    submit_answer(project, 1, "nakinmu")
    assert list_forms(project) == ["nakinmu"]
    assert get_snapshot(project).sheets_by_number[1].invalid_entries == []


def test_valid_form_beside_stored_non_form_still_counts(project):
    store_unvalidated_forms(project, ["nakinmu", "n", "a", "1ka2", "1ko2"])
    assert sorted(list_forms(project)) == ["1ka2", "1ko2", "nakinmu"]


def test_newly_typed_forms_are_not_taken_for_split_not_available(project):
    submit_answer(project, 1, "n, a")
    assert sorted(list_forms(project)) == ["a", "n"]
