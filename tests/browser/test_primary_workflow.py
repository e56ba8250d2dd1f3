"""The primary workflow (upload, paradigm grid, elicitation list) with a real browser and worker."""

from playwright.sync_api import expect

from tests.support import toy


def test_komnzo_upload_produces_grids_predictions_and_elicitation_list(page, shared_directory):
    *initial_paths, last_path = sorted((shared_directory / "corpora/elan/komnzo").glob("*.eaf"))
    page.goto("/")
    page.get_by_label("Name of the language").fill("Komnzo")
    page.get_by_role("button", name="Create").click()
    page.get_by_label("Choose files").set_input_files(initial_paths)
    expect(page.get_by_role("heading", name="Labels")).to_be_visible()
    expect(page.locator("#standing")).to_contain_text("13 texts")
    page.get_by_role("link", name="add more texts").click()
    page.get_by_label("Choose files").set_input_files(last_path)
    expect(page.locator("#texts")).to_contain_text("14 texts, 1,970 units")
    counts = page.request.get("/api/projects/Komnzo/counts").json()
    assert abs(counts["words"] - 10_114) < 10
    assert counts["verb_tokens"] == 2586 and counts["placed"] >= 0.95 * 2520

    page.get_by_role("link", name="Verbs", exact=True).click()
    page.get_by_role("link", name="‘hit’").first.click()
    expect(page.locator(".corner").first).to_contain_text("actor ↓ undergoer →")
    page.wait_for_load_state()  # The first table is visible before the last is parsed.
    assert 25 <= page.locator("td.attested").count() <= 32
    # This waits for a model to be trained on a real corpus.
    expect(page.locator("td.predicted").first).to_be_visible(timeout=300_000)
    page.locator("td.attested").first.click()
    expect(page.locator("#cell .word.focus").first).to_contain_text("hit")

    page.get_by_role("link", name="Elicit", exact=True).click()
    expect(page.locator("main tbody tr").nth(10)).to_be_visible()


def test_grid_updates_after_import_without_reload(project, page):
    page.goto("/p/toy/paradigm?lexeme=go")
    page.evaluate("window.neverReloaded = true")
    cell_element = page.locator('[data-cell="subject=1SG;tam=FUT"]')
    expect(cell_element).to_contain_text("?")
    toy.upload_files(project, {"new.eaf": toy.build_eaf(["go 1SG FUT"])})
    expect(cell_element).to_have_text("nakinmu 1")
    expect(page.locator("#summary")).to_contain_text("4 of 6 cells")
    assert page.evaluate("window.neverReloaded")


def test_grid_keyboard_selection_persists_in_url(project, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/p/toy/paradigm?lexeme=go&show=corpus")
    page.get_by_text("Arrange and filter").click()
    with page.expect_navigation():
        page.get_by_label("subject").select_option("rows")
    page.locator(".grid").focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#cell")).to_contain_text("Today: go 2SG FUT.")

    page.reload()
    expect(page.locator(".chosen")).to_have_text("kikinmu 1")
    page.get_by_role("button", name="gb4e").click()
    expect(page.locator("[data-done]")).to_be_visible()
    assert "{ki-kin-mu}" in page.evaluate("navigator.clipboard.readText()")

    page.route("**/example?*", lambda route: route.abort())
    page.get_by_role("button", name="ExPex").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was copied")
