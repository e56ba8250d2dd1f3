"""Answers, manual placements and scheme edits when labels change the draft."""

import pytest

from app.errors import ConflictError
from app.events.log import append_event, set_event_undone
from app.events.scheme import SchemeChangeEvent
from app.grammar.scheme.operations.dimensions import DimensionValueRow, EditDimensionOperation
from app.services.editing.redrafting import (
    ApplyAction,
    apply_redraft,
    find_apply_action,
    preview_redraft,
)
from app.services.editing.scheme_changes import accept_draft
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from tests.support import labeled_corpus, toy
from tests.support.editing_actions import (
    answer_cell,
    change_scheme,
    get_last_event_id,
    get_scheme,
    locate_form,
    place_token,
    submit_dimension_form,
)
from tests.support.labeled_corpus import count_cells, set_label


@pytest.fixture
def project(empty_project):
    return labeled_corpus.populate_project(empty_project)


def answer_tense(project, tense):
    answer_cell(project, "sing", "verb", f"actor=1SG;tam={tense}", "nadomxa")


def place_in_tense(project, tense):
    cell = f"actor=1SG;tam={tense}"
    place_token(project, TokenPosition("story.eaf", 0, 0), "sing", "verb", cell, "nadomxa")


def list_form_cells(project):
    return [cell for _, _, cell in locate_form(project, "nadomxa")]


def apply_labels(project):
    apply_redraft(get_snapshot(project))
    return get_last_event_id(project)


def list_tenses(project):
    return set(get_scheme(project).dimensions["tam"].values)


parametrize_references = pytest.mark.parametrize("add_form", [answer_tense, place_in_tense])


@parametrize_references
@pytest.mark.parametrize(
    ("tense", "label", "fields", "expected_cells"),
    [
        ("ZPT", "ZPT", {"same_as": "PST"}, ["actor=1SG;tam=PST"]),
        ("KQ.FUT", "KQ", {"kind": "ignored"}, ["actor=1SG;tam=FUT"]),
        ("FUT", "KQ", {"dimension": "voice"}, ["actor=1SG;tam=FUT;voice=unmarked"]),
        # The form is no evidence for the plain future in any of these.
        ("KQ.FUT", "KQ", {"kind": "derivation"}, []),
        ("KQ.FUT", "KQ", {"dimension": "voice"}, []),
    ],
)
def test_form_follows_only_a_renamed_cell_and_undo_restores_it(
    project, add_form, tense, label, fields, expected_cells
):
    add_form(project, tense)
    event_id = set_label(project, label, **fields)
    assert list_form_cells(project) == expected_cells
    set_event_undone(project, event_id, True)
    assert list_form_cells(project) == [f"actor=1SG;tam={tense}"]


def test_answer_whose_cell_is_removed_stays_on_its_sheet(project):
    answer_tense(project, "KQ.FUT")
    set_label(project, "KQ", kind="derivation")
    (entry,) = get_snapshot(project).sheets_by_number[1].answered_entries
    assert (entry.pair, [evidence.form for evidence in entry.known_forms]) == (None, ["nadomxa"])
    set_label(project, "KQ", dimension="tam")
    assert list_form_cells(project) == ["actor=1SG;tam=KQ.FUT"]


def test_answer_for_a_derived_verb_is_no_form_of_its_base(project):
    event_id = set_label(project, "KQ", kind="derivation")
    answer_cell(project, "sing+KQ", "verb", "actor=1SG;tam=FUT", "nadomxa")
    set_event_undone(project, event_id, True)
    assert list_form_cells(project) == []
    set_event_undone(project, event_id, False)
    assert locate_form(project, "nadomxa") == [("sing+KQ", "verb", "actor=1SG;tam=FUT")]


@parametrize_references
def test_form_follows_label_changes_and_then_scheme_edits(project, add_form):
    add_form(project, "KQ.PST")
    set_label(project, "KQ", kind="ignored")
    event_id = set_label(project, "PST", same_as="ZPT")
    submit_dimension_form(project, "tam", name="tense", renames={"ZPT": "OLD"})
    assert list_form_cells(project) == ["actor=1SG;tense=OLD"]
    set_event_undone(project, event_id, True)
    assert list_form_cells(project) == ["actor=1SG;tense=OLD"]


def test_accepted_scheme_changes_only_when_the_labels_are_applied(project):
    accept_draft(get_snapshot(project))
    assert find_apply_action(get_snapshot(project).analysis) is None
    set_label(project, "KQ", kind="derivation")
    preview = preview_redraft(get_snapshot(project))
    assert (preview.action, preview.change.cells) == (ApplyAction.KEEP_EDITS, {"verb": (15, 9)})
    assert count_cells(project) == 15
    event_id = apply_labels(project)
    analysis = get_snapshot(project).analysis
    assert (count_cells(project), analysis.is_drafted) == (9, False)
    assert find_apply_action(analysis) is None
    set_event_undone(project, event_id, True)
    assert count_cells(project) == 15


def test_edits_are_replayed_on_the_new_draft_or_orphaned(project):
    rename_id = submit_dimension_form(project, "tam", renames={"FUT": "LATER"})
    orphaned_id = submit_dimension_form(project, "tam", renames={"KQ.PST": "SAID"})
    label_id = set_label(project, "KQ", kind="derivation")
    assert len(preview_redraft(get_snapshot(project)).orphaned_edits) == 1
    apply_labels(project)
    assert list_tenses(project) == {"PST", "LATER", "ZPT"}
    assert get_snapshot(project).analysis.orphaned_event_ids == [orphaned_id]

    submit_dimension_form(project, "tam", renames={"ZPT": "TODAY"})
    set_event_undone(project, rename_id, True)
    assert list_tenses(project) == {"PST", "FUT", "TODAY"}
    set_event_undone(project, label_id, True)
    apply_labels(project)
    assert list_tenses(project) == {"PST", "FUT", "TODAY", "SAID", "KQ.FUT"}


@parametrize_references
def test_edit_and_form_follow_a_value_that_the_new_draft_renames(project, add_form):
    set_label(project, "FUT", dimension="tam")
    submit_dimension_form(project, "tam", renames={"ZPT": "TODAY"})
    add_form(project, "TODAY")
    set_label(project, "ZPT", same_as="HOD")
    apply_labels(project)
    assert get_snapshot(project).analysis.orphaned_event_ids == []
    assert list_form_cells(project) == ["actor=1SG;tam=TODAY"]


def test_whole_form_that_0_4_0_stored_restores_no_dead_cells(project):
    scheme = get_scheme(project)
    dimension = scheme.dimensions["tam"]
    rows = [
        DimensionValueRow(was=value, name=value, long_name=dimension.long_names.get(value, ""))
        for value in dimension.values
    ]
    form = EditDimensionOperation(was="tam", name="tense", values=rows)
    append_event(project, SchemeChangeEvent(scheme=scheme, amendment=form, note="Changed tam"))
    set_label(project, "KQ", kind="derivation")
    apply_labels(project)
    assert set(get_scheme(project).dimensions["tense"].values) == {"PST", "FUT", "ZPT"}


def test_scheme_from_yaml_starts_again_and_then_retains_edits(project):
    change_scheme(project, yaml=toy.SCHEME_YAML)
    assert preview_redraft(get_snapshot(project)).action is ApplyAction.START_AGAIN
    apply_labels(project)
    assert count_cells(project) == 15
    submit_dimension_form(project, "tam", renames={"FUT": "LATER"})
    set_label(project, "KQ", kind="derivation")
    apply_labels(project)
    assert list_tenses(project) == {"PST", "LATER", "ZPT"}


def test_outdated_preview_is_not_applied(project):
    accept_draft(get_snapshot(project))
    set_label(project, "KQ", kind="derivation")
    version = preview_redraft(get_snapshot(project)).version
    set_label(project, "ZPT", same_as="PST")
    with pytest.raises(ConflictError, match="Preview it again"):
        apply_redraft(get_snapshot(project), version)
    assert count_cells(project) == 15
