from playwright.sync_api import expect

from app.coverage.attestation import ParadigmKey
from app.services.projects import create_project
from app.state.snapshot import get_snapshot
from tests.support import toy

CELL = "subject=3SG;tam=FUT"
TRANSCRIPTION = b"Nakinta wabo.\nYotepmu wabo.\nwabo yotepmu\n"


def test_suggestion_accepted_by_keyboard_attests_cell(page, project, store):
    page.goto("/p/toy/texts")
    file = {"name": "new.txt", "mimeType": "text/plain", "buffer": TRANSCRIPTION}
    page.get_by_label("Choose files").set_input_files(file)
    expect(page.locator("#texts")).to_contain_text("3 texts")
    grid_page = page.context.new_page()
    grid_page.goto("/p/toy/paradigm?lexeme=see&show=corpus")
    expect(grid_page.locator("main")).not_to_contain_text("yotepmu")

    page.get_by_role("link", name="Review the suggested analyses").click()
    first_card, second_card = (
        page.locator(".review-card").first,
        page.locator(".review-card").nth(1),
    )
    expect(first_card).to_be_focused()
    expect(first_card).to_contain_text("yotepmu")
    for key in ["r", "u", "a", "Enter"]:
        page.keyboard.press(key)
    expect(first_card).to_contain_text("Accepted everywhere")
    expect(second_card).to_be_focused()

    # After the live refresh, the cards and the focus are unchanged.
    expect(page.locator("#waiting")).to_contain_text("1 unglossed word")
    expect(first_card).to_contain_text("yotepmu")
    expect(second_card).to_be_focused()
    expect(grid_page.locator("td.attested", has_text="yotepmu")).to_be_visible()

    reimported_project = create_project(store, "copy")
    download = page.request.get("/api/projects/toy/text/elan?key=new.txt")
    toy.upload_files(reimported_project, {"new.eaf": download.body()})
    toy.populate_project(reimported_project)
    (known_form,) = (
        get_snapshot(reimported_project).known_paradigms[ParadigmKey("see", "plain")].forms[CELL]
    )
    assert (known_form.form, known_form.attested) == ("yotepmu", 2)
