"""Scheme editing and corrections, end to end in a browser."""

from lxml import etree
from playwright.sync_api import expect

from app.grammar.lexicon.operations import UpdateLexemeOperation
from app.services.editing.lexemes import edit_lexeme
from app.services.projects import create_project
from app.state.snapshot import get_snapshot
from tests.support import toy


def click_control(container, name, role="button"):
    container.get_by_role(role, name=name, exact=True).first.click()


def check_dimension_value(form, dimension, value):
    form.get_by_role("group", name=dimension).get_by_label(value, exact=True).first.check()


def remove_first_unit(eaf):
    root = etree.fromstring(eaf)
    annotations_to_remove = root.xpath("(//ALIGNABLE_ANNOTATION)[1]")
    for annotation in annotations_to_remove:
        annotations_to_remove += root.xpath(
            "//*[@ANNOTATION_REF = $id]", id=annotation.get("ANNOTATION_ID")
        )
        annotation.getparent().getparent().remove(annotation.getparent())
    return etree.tostring(root, encoding="utf-8")


def test_komnzo_counts_stay_consistent_through_review_edits_and_reimport(
    store, shared_directory, page
):
    files = {
        path.name: path.read_bytes() for path in shared_directory.glob("corpora/elan/komnzo/*.eaf")
    }
    toy.upload_files(create_project(store, "Komnzo"), dict(sorted(files.items())))

    def get_json(route, **query):
        return page.request.get(f"/api/projects/Komnzo/{route}", params=query).json()

    def count_transitive_cells():
        return next(
            verb_class["cells"]
            for verb_class in get_json("scheme")["classes"]
            if verb_class["name"] == "transitive"
        )

    initial_counts = get_json("counts")
    assert initial_counts["unplaced"] > 20

    # Correct one token of the most frequent gloss error individually, then the rest in bulk.
    page.goto("/p/Komnzo/")
    click_control(page, "Review", "link")
    token_position = get_json("review/causes")["items"][0]["samples"][0]["place"]
    page.locator(".cause .samples a").first.click()
    gloss = page.get_by_role("textbox", name="Gloss").input_value().replace("NPST", "PST")
    page.get_by_role("textbox", name="Gloss").fill(gloss)
    click_control(page, "Save for this token")
    expect(page.get_by_text("This has been corrected")).to_be_visible()
    click_control(page, "Review", "link")
    cause_element = page.locator(".cause").first
    cause_element.get_by_label("A slip in the gloss").select_option("NPST")
    cause_element.get_by_label("should be").fill("PST")
    click_control(cause_element, "Correct")
    expect(page.get_by_role("dialog")).to_contain_text("tokens would move")
    click_control(page, "Apply")
    expect(page.locator("#saved")).to_contain_text("Glossed NPST as PST")
    while page.locator(".cause").count():
        previous_action = page.locator("#saved form").get_attribute("action")
        page.locator(".cause button").first.click()
        click_control(page, "Apply")
        expect(page.locator("#saved form")).not_to_have_attribute("action", previous_action)
    expect(page.get_by_text("Nothing is unplaced.")).to_be_visible()
    reviewed_counts = get_json("counts")
    assert reviewed_counts["placed"] + reviewed_counts["set_aside"] == initial_counts["verb_tokens"]
    assert reviewed_counts["placed"] > initial_counts["placed"] + 20

    cell_count = count_transitive_cells()
    click_control(page, "Scheme", "link")
    click_control(page, "transitive", "link")
    page.get_by_text("Exclude a combination").click()
    for dimension, value in ("actor", "1DU"), ("undergoer", "3SG.F"), ("tam", "RPST.DUR"):
        check_dimension_value(page.locator("details[open]"), dimension, value)
    click_control(page, "Preview the exclusion")
    assert "No token would move." in page.get_by_role("dialog").inner_text()
    click_control(page.get_by_role("dialog"), "Save")
    # The exclusion removes one cell for each of the three directions.
    expect(page.locator(".lead")).to_contain_text(f"{cell_count - 3:,} cells")

    walk_token_count, come_token_count = (
        sum(get_json("lexeme", name=name)["tokens"].values()) for name in ("walk", "come")
    )
    page.goto("/p/Komnzo/paradigm?lexeme=come")
    click_control(page, "edit", "link")
    page.get_by_label("It is the same verb as").fill("walk")
    click_control(page, "Merge")
    expect(page.locator(".lead")).to_contain_text("It includes what was ‘come’")
    assert (
        sum(get_json("lexeme", name="walk")["tokens"].values())
        == walk_token_count + come_token_count
    )
    click_control(page, "History", "link")
    click_control(page.get_by_role("listitem").filter(has_text="Merged ‘come’ into ‘walk’"), "Undo")
    expect(page.get_by_role("button", name="Redo")).to_be_visible()
    assert sum(get_json("lexeme", name="walk")["tokens"].values()) == walk_token_count

    name = token_position["text"]
    removed_example = get_json("word", text=name, unit=0, position=0)["example"]
    removed_verb_count = len(list(filter(None, removed_example["verbs"])))
    click_control(page, "Texts", "link")
    edited_file = {"name": name, "mimeType": "text/xml", "buffer": remove_first_unit(files[name])}
    page.get_by_label("Choose files").set_input_files(edited_file)
    expect(page.locator("#texts")).to_contain_text(f"{initial_counts['units'] - 1:,} units")
    moved_word = get_json("word", **token_position | {"unit": token_position["unit"] - 1})
    assert (moved_word["lines"]["gloss"], moved_word["verb"]["status"]) == (gloss, "placed")
    assert get_json("counts") == reviewed_counts | {
        "units": initial_counts["units"] - 1,
        "words": initial_counts["words"] - len(removed_example["unit"]["words"]),
        "verb_tokens": initial_counts["verb_tokens"] - removed_verb_count,
        "placed": reviewed_counts["placed"] - removed_verb_count,
    }
    assert (count_transitive_cells(), get_json("review/leftovers")) == (cell_count - 3, [])


def test_word_page_updates_after_correction_and_undo(project, page):
    page.goto("/p/toy/word?text=story.eaf&unit=0&position=1")
    page.get_by_text("plain", exact=True).click()
    page.get_by_label("subject").select_option("3SG")
    click_control(page, "Put this token there")
    expect(page.locator(".lead")).to_contain_text("Placed by hand as ‘go’, plain, 3SG")
    click_control(page, "Undo")
    expect(page.locator(".lead")).to_contain_text("Read as ‘go’, plain, 1SG")


def test_dimension_edit_is_saved_and_stale_page_is_rejected(project, page):
    stale_page = page.context.new_page()
    stale_page.goto("/p/toy/scheme/text")
    page.goto("/p/toy/scheme/dimension?name=tam")
    click_control(page, "Move FUT up")
    click_control(page, "Add a value")
    page.keyboard.type("IMP")
    click_control(page, "Preview the change")
    expect(page.get_by_role("row", name="Cells of plain 6 9")).to_be_visible()
    click_control(page, "Save")
    expect(page.get_by_role("row", name="tam FUT, PST, IMP")).to_be_visible()

    stale_page.get_by_role("textbox").fill(toy.SCHEME_YAML)
    click_control(stale_page, "Preview the change")
    expect(stale_page.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(stale_page.get_by_role("textbox")).to_have_value(toy.SCHEME_YAML)


def test_unsaved_form_survives_merge_and_saves_only_edited_fields(page, project):
    page.goto("/p/toy/lexeme?name=run")
    page.get_by_label("Citation form").fill("falan")
    page.get_by_label("It is the same verb as").fill("go")
    click_control(page, "Merge")
    expect(page.get_by_role("heading", level=1)).to_contain_text("‘go’")
    edit_lexeme(get_snapshot(project), UpdateLexemeOperation(lexeme="go", classes=["plain"]))
    click_control(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_contain_text("falan")
    assert get_snapshot(project).event_log.rows[-1].summary == "Described ‘go’: citation form falan"
