import pytest
from playwright.sync_api import expect

from app.events.elicitation import AnswersRecordedEvent
from app.events.log import load_event_log, set_event_undone
from app.services.elicitation.answers import AnswerInput, record_answer
from app.services.elicitation.ranking import RankingRequest, list_ranked_items
from app.services.elicitation.sheets import create_sheet
from app.services.models.predictions import get_active_model
from app.state.snapshot import get_snapshot
from benchmarks.support.processes import wait_until
from tests.support import toy
from tests.support.sheet_answers import fill_xlsx_sheet


def test_uploaded_sheet_updates_grid_model_and_elicitation_list(page, project, tmp_path):
    page.goto("/p/toy/elicit?n=4")
    expect(page.locator("#list")).not_to_contain_text("No model has been trained")
    expect(page.locator("#list")).not_to_contain_text("has yet to weigh")
    sheet_prompts = page.locator(".prompt").all_inner_texts()
    page.get_by_label("Put all of these on the sheet").uncheck()
    expect(page.locator("[name=item]:checked")).to_have_count(0)
    page.get_by_label("Put all of these on the sheet").check()
    page.get_by_role("button", name="Make a sheet").click()
    expect(page.get_by_role("heading", name="Sheet 1")).to_be_visible()
    expect(page.locator(".predicted")).to_have_count(0)
    assert sorted(page.locator(".prompt").all_inner_texts()) == sorted(sheet_prompts)

    grid_page = page.context.new_page()
    grid_page.goto(page.locator("a.labels").first.get_attribute("href"))
    expect(grid_page.locator("td.elicited")).to_have_count(0)

    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    sheet_path = tmp_path / "filled.xlsx"
    sheet_path.write_bytes(fill_xlsx_sheet(download.value.path().read_bytes()))
    page.get_by_label("Filled sheet").set_input_files(sheet_path)
    page.get_by_role("button", name="Record its answers").click()
    expect(page.get_by_role("status")).to_have_text("Recorded 4 answers.")
    expect(page.locator("#result")).to_contain_text("Finished")
    expect(page.locator("#result")).to_contain_text("of 4 right")
    expect(page.locator("#result")).to_contain_text("12 → 16")

    form = page.locator(".form.elicited").first.inner_text()
    expect(grid_page.locator("td.elicited", has_text=form)).to_be_visible()
    assert wait_until(lambda: get_active_model(project).forms == 16)
    page.goto("/p/toy/elicit?n=100")
    expect(page.locator(".prompt")).to_have_count(20)
    assert set(sheet_prompts).isdisjoint(page.locator(".prompt").all_inner_texts())


def test_cells_added_from_grid_are_answered_by_keyboard(page, project):
    toy.upload_files(
        project, {"odd.eaf": toy.build_eaf(["go 1SG PST"]).replace(b"wabo", "ŋabo".encode())}
    )
    for cell in ("subject=1SG;tam=FUT", "subject=2SG;tam=PST"):
        page.goto(f"/p/toy/paradigm?lexeme=go&cell={cell}")
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.locator("#cell")).to_contain_text("not answered yet")

    page.goto("/p/toy/sheet/answers?sheet=1")
    page.keyboard.type("EF")
    page.keyboard.press("Enter")
    page.keyboard.type("=na")
    page.keyboard.press("Alt+1")
    page.keyboard.press("Enter")
    page.keyboard.type("*")
    page.keyboard.press("Tab")
    page.keyboard.type("never said\n")
    expect(page.locator("#said-2")).to_contain_text("never said")
    expect(page.get_by_label("Note on item 2")).to_be_focused()

    answers = [entry.answers[0] for entry in get_snapshot(project).sheets_by_number[1].entries]
    assert [(answer.reply_notation, answer.speaker, answer.note) for answer in answers] == [
        ("=naŋ", "EF", ""),
        ("*", "EF", "never said"),
    ]


@pytest.fixture
def answer_inputs(page, project):
    """The answer inputs of a new sheet, with EF entered as the speaker."""
    snapshot = get_snapshot(project)
    items = list_ranked_items(snapshot, RankingRequest(n=3))
    create_sheet(snapshot, [item.model_copy(update={"guess": "tokin"}) for item in items])
    page.goto("/p/toy/sheet/answers?sheet=1")
    page.keyboard.type("EF")
    return page.locator("[name=answer]")


def list_stored_answers(project, item_number):
    answers = get_snapshot(project).sheets_by_number[1].entries[item_number - 1].answers
    return [(answer.speaker, answer.reply_notation, answer.note) for answer in answers]


def test_answer_is_saved_to_clicked_item_with_selected_speaker_and_date(
    page, project, answer_inputs
):
    page.get_by_label("Date").fill("2026-12-20")
    for speaker, form in [("EF", "takin"), ("GH", "tokin")]:
        page.get_by_label("Speaker").fill(speaker)
        answer_inputs.nth(2).click()
        page.keyboard.type(form)
        page.keyboard.press("Enter")
        expect(page.locator("#said-3")).to_contain_text(f"{speaker} · 2026-12-20")
    assert (list_stored_answers(project, 1), list_stored_answers(project, 3)) == (
        [],
        [("EF", "takin", ""), ("GH", "tokin", "")],
    )

    page.get_by_label("Speaker").fill("EF")
    page.keyboard.press("Enter")
    expect(answer_inputs.nth(2)).to_have_value("takin")
    page.reload()
    expect(page.get_by_label("Date")).to_have_value("2026-12-20")


def test_note_preserves_concurrently_recorded_answer(page, project, answer_inputs):
    page.keyboard.press("Enter")
    record_answer(get_snapshot(project), 1, 2, AnswerInput("takin", "EF"))
    expect(page.locator("#said-2")).to_contain_text("takin")
    page.get_by_label("Note on item 2").fill("slowly")
    page.keyboard.press("Enter")
    expect(page.locator("#said-2")).to_contain_text("slowly")
    assert list_stored_answers(project, 2) == [("EF", "takin", "slowly")]


def test_refused_answer_stores_nothing_and_stays_in_input(page, project, answer_inputs):
    page.keyboard.type("\ntakin?\n")
    expect(page.locator("output").first).to_contain_text("Not saved")
    assert list_stored_answers(project, 1) == []
    expect(answer_inputs.first).to_have_value("takin?")


def test_answer_with_pauses_and_note_is_one_event(page, project, answer_inputs):
    page.clock.install()
    page.keyboard.type("\nyakw")
    page.clock.fast_forward(60_000)
    page.get_by_role("heading", level=2).first.click()
    answer_inputs.first.press("End")
    page.keyboard.type("athé")
    page.keyboard.press("Tab")
    page.keyboard.type("slowly")
    answer_inputs.nth(1).click()
    expect(page.locator("#said-1")).to_contain_text("slowly")
    assert list_stored_answers(project, 1) == [("EF", "yakwathé", "slowly")]

    (event_id,) = load_event_log(project).get_events_by_id(AnswersRecordedEvent)
    set_event_undone(project, event_id, True)
    assert list_stored_answers(project, 1) == []


def test_draft_survives_closed_tab_and_is_recorded_only_by_enter(page, project, answer_inputs):
    page.keyboard.type("\nyakw")
    new_page = page.context.new_page()
    page.close()
    new_page.goto("/p/toy/sheet/answers?sheet=1")
    first_input = new_page.locator("[name=answer]").first
    expect(first_input).to_have_value("yakw")
    expect(new_page.locator("#drafts")).to_contain_text("item 1 (EF)")
    first_input.press("ArrowDown")
    new_page.keyboard.type("mo\n")
    expect(new_page.locator("#said-2")).to_contain_text("mo")
    assert list_stored_answers(project, 1) == []

    first_input.press("Enter")
    expect(new_page.locator("#said-1")).to_contain_text("yakw")
    assert list_stored_answers(project, 1) == [("EF", "yakw", "")]
    assert new_page.evaluate("localStorage.length") == 0


def test_escape_discards_draft(page, answer_inputs):
    page.keyboard.type("\nyakw")
    page.keyboard.press("Escape")
    expect(answer_inputs.first).to_have_value("")
    assert page.evaluate("localStorage.length") == 0


def test_bare_plus_is_refused_until_guess_is_shown(page, project, answer_inputs):
    page.keyboard.type("\n+\n")
    expect(page.locator("output").first).to_contain_text("No guess is shown")
    assert list_stored_answers(project, 1) == []
    page.get_by_text("The model's guess").first.click()
    answer_inputs.first.press("Enter")
    expect(answer_inputs.first).to_have_value("+tokin")
    assert list_stored_answers(project, 1) == [("EF", "+tokin", "")]


def test_typing_after_speaker_change_preserves_existing_answers(page, project, answer_inputs):
    record_answer(get_snapshot(project), 1, 1, AnswerInput("takin", "GH"))
    expect(page.locator("#said-1")).to_contain_text("takin")
    page.keyboard.press("Enter")
    page.keyboard.type("mo (rare)")
    page.get_by_label("Speaker").fill("GH")
    page.keyboard.press("Enter")
    page.keyboard.type("tokin")
    page.get_by_label("Note on item 1").fill("slowly")
    page.keyboard.press("Enter")
    expect(page.locator("#said-1")).to_contain_text("slowly")
    assert list_stored_answers(project, 1) + list_stored_answers(project, 2) == [
        ("GH", "takin", "slowly"),
        ("GH", "tokin", ""),
    ]

    page.get_by_label("Speaker").fill("EF")
    page.keyboard.press("Enter")
    expect(answer_inputs.first).to_have_value("mo (rare)")
    expect(page.locator("output").first).to_contain_text("Not saved")


def test_saved_input_updates_after_external_correction(page, project, answer_inputs):
    page.keyboard.press("Enter")
    page.keyboard.type("typo\n")
    expect(page.locator("#said-1")).to_contain_text("typo")
    record_answer(get_snapshot(project), 1, 1, AnswerInput("takin", "EF"))
    expect(answer_inputs.first).to_have_value("takin")
