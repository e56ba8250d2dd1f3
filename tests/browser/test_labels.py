"""The Labels page, edited by keyboard."""

from string import ascii_uppercase

import pytest
from playwright.sync_api import expect

from app.grammar.labeling.models import STANDARD_DIMENSIONS
from app.services.editing.labels import LabelInput, update_labels
from app.services.editing.scheme_changes import accept_draft
from app.state.snapshot import get_snapshot
from tests.support import labeled_corpus, toy
from tests.support.labeled_corpus import build_eaf, build_verb, get_entry, set_label

LIST_ROWS_SCRIPT = '() => [...document.querySelectorAll("#labels tbody")].map(({ id }) => id)'

LIST_VALUES_SCRIPT = """() => [...document.querySelectorAll("[data-slot='']")].map((row) => [
  row.dataset.label,
  Object.fromEntries([...row.querySelectorAll("select")].map(({ name, value }) => [name, value])),
])"""
MAX_ACTION_COUNT = 15
MATUKAR_LABELS = {
    "agreement": "1SG 2SG 3SG 1PL 2PL 3PL INCL EXCL S A P",
    "tam": "R IRR I D PFV IMPV HAB DESID SEQ ADD DISJ COND PROTASIS IMP",
    "derivation": "AGAIN TERM CONT REDUP NOM DIR AWAY",
    "outer": "NEG FOC EMPH CONJ APS",
    "ignored": "ZERO",
}
"""Model-labelled: the labels of each dimension or kind. The negator is a particle."""


@pytest.fixture
def project(empty_project):
    return labeled_corpus.populate_project(empty_project)


def open_labels_page(page):
    page.goto("/p/toy/labels")
    page.evaluate("window.neverReloaded = true")


def get_field(page, name):
    return page.get_by_label(name, exact=True)


def expect_cell_count(page, count):
    expect(page.locator(".size b")).to_have_text(str(count))


def wait_until_saved(page):
    expect(page.locator("#size-bar.saving, #labels [data-unsaved]")).to_have_count(0)


def test_typed_change_updates_sizes_without_moving_rows_or_focus(project, page):
    open_labels_page(page)
    row_ids, field = page.evaluate(LIST_ROWS_SCRIPT), get_field(page, "Kind of KQ")
    field.focus()
    top = field.bounding_box()["y"]
    page.keyboard.press("d")
    expect_cell_count(page, 9)
    expect(field).to_be_focused()
    expect(page.locator(".size")).to_have_attribute("data-previous", "was 15")
    expect(get_field(page, "Dimension of KQ")).to_have_value("")
    assert field.bounding_box()["y"] == pytest.approx(top, abs=1)

    field = get_field(page, "Kind of FUT")
    expect(field).to_have_class("guessed")
    field.press("Enter")
    expect(field).to_have_class("declared")
    expect(page.locator("#label-FUT + tbody [name=kind]")).to_be_focused()
    assert (get_entry(project, "FUT").kind, get_entry(project, "FUT").dimension) == (
        "inflection",
        "tam",
    )
    assert page.evaluate(LIST_ROWS_SCRIPT) == row_ids
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Delete")
    expect(field).to_have_class("guessed")

    page.get_by_role("button", name="Undo").click()
    expect(field).to_have_class("declared")
    page.get_by_role("button", name="Sort again").click()
    assert page.evaluate(LIST_ROWS_SCRIPT)[0] != "label-FUT"
    assert page.evaluate("window.neverReloaded")


def test_text_being_typed_survives_updates_and_errors(project, page):
    open_labels_page(page)
    field = get_field(page, "Meaning of KQ")
    field.focus()
    page.keyboard.type("so they")
    set_label(project, "KQ", kind="outer", meaning="from another tab")
    expect_cell_count(page, 9)
    page.keyboard.type(" say")
    page.keyboard.press("Tab")
    page.keyboard.type("kq\n")
    expect(page.get_by_role("alert")).to_contain_text("cannot be the same as itself")
    assert get_entry(project, "KQ").meaning == "so they say"
    field = get_field(page, "KQ is the same as")
    expect(field).to_have_value("kq")
    field.press("Escape")
    expect(field).to_have_value("")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_new_dimension_and_second_reading_are_added_in_place(project, page):
    open_labels_page(page)
    page.on("dialog", lambda dialog: dialog.accept("Voice"))
    get_field(page, "Dimension of KQ").select_option(label="new dimension…")
    expect(page.locator("#sizes")).to_contain_text("KQ: dimension ‘voice’")
    expect(get_field(page, "Dimension of KQ")).to_have_value("voice")

    menu = get_field(page, "Add a second reading of KQ")
    menu.focus()
    menu.select_option("prefix")
    expect(page.locator("#label-KQ + tbody [name=kind]")).to_be_focused()
    page.keyboard.press("o")
    expect(page.locator("#sizes")).to_contain_text("KQ (prefix): kind ‘outer’")
    page.get_by_role("button", name="Remove KQ as a prefix").click()
    expect(page.locator("[data-slot=prefix]")).to_have_count(0)
    expect(get_field(page, "Kind of KQ")).to_be_focused()


def test_pasted_list_is_applied_to_an_accepted_scheme_after_a_preview(project, page):
    set_label(project, "KQ", kind="", meaning="habitual")
    accept_draft(get_snapshot(project))
    open_labels_page(page)
    page.get_by_text("Add your list of abbreviations").click()
    page.get_by_label("Paste it").fill("KQ = causative\nSee page 4")
    page.get_by_role("button", name="Read the list").click()
    expect(page.locator("#list-report")).to_contain_text("line 2")
    expect(get_field(page, "Kind of KQ")).to_have_value("derivation")
    expect(page.locator("#standing")).to_contain_text("does not follow these labels yet")

    page.get_by_role("button", name="Apply the labels").click()
    expect(page.get_by_role("dialog")).to_contain_text("36 tokens would move")
    page.get_by_role("button", name="Apply", exact=True).click()
    expect(page.locator("#standing")).to_contain_text("The scheme follows these labels")
    assert labeled_corpus.count_cells(project) == 9


def test_last_of_400_labels_is_edited_from_its_anchor(project, page):
    labels = [f"Z{first}{second}Q" for first in ascii_uppercase for second in ascii_uppercase][:400]
    words = [build_verb("go", "1SG", "PST", label) for label in labels]
    toy.upload_files(project, {"more.eaf": build_eaf(words)})
    update_labels(get_snapshot(project), [LabelInput(label=x, kind="outer") for x in labels])
    page.goto(f"/p/toy/labels#label-{labels[-1]}")
    field = get_field(page, f"Kind of {labels[-1]}")
    expect(field).to_be_focused()
    page.keyboard.press("d")
    expect(page.locator("#sizes")).to_contain_text(f"{labels[-1]}: kind ‘derivation’")
    expect(field).to_be_in_viewport()
    expect(page.locator(".size").first).to_be_in_viewport()
    assert len(page.evaluate(LIST_ROWS_SCRIPT)) == 407


def test_matukar_reaches_its_class_sizes_in_15_actions(empty_project, page, shared_directory):
    page.goto("/p/toy/texts")
    paths = sorted((shared_directory / "corpora/elan/matukar").glob("*.eaf"))
    page.get_by_label("Choose files").set_input_files(paths)
    expect(page.get_by_role("heading", name="Labels")).to_be_visible()
    expected_values = {
        label: ("dimension" if value in STANDARD_DIMENSIONS else "kind", value)
        for value, labels in MATUKAR_LABELS.items()
        for label in labels.split()
    }

    def find_first_correction():
        for label, values in page.evaluate(LIST_VALUES_SCRIPT):
            name, value = expected_values.get(label, (None, None))
            if name and values[name] != value:
                return get_field(page, f"{name.capitalize()} of {label}"), value
        return None

    for _ in range(MAX_ACTION_COUNT):
        if correction := find_first_correction():
            field, value = correction
            field.select_option(value)
            wait_until_saved(page)
    assert find_first_correction() is None
    intransitive_count, transitive_count = (
        int(page.locator(f".size[data-class={name}]").get_attribute("data-cells"))
        for name in ("intransitive", "transitive")
    )
    assert 80 <= intransitive_count <= 100
    assert 300 <= transitive_count <= 650
