import pytest

from app.errors import ConflictError, UserError
from app.events.log import set_event_undone
from app.grammar.scheme.operations.dimensions import (
    AddValueOperation,
    DimensionValueRow,
    EditDimensionOperation,
)
from app.grammar.scheme.operations.lists import build_add_operation
from app.services.editing.history import list_history_entries
from app.services.editing.review import list_orphaned_events
from app.services.editing.scheme_changes import (
    SchemeChangeRequest,
    accept_draft,
    preview_scheme_change,
    save_scheme_change,
    set_verb_labels,
)
from app.services.editing.scheme_outline import get_scheme_outline
from app.services.queries.summary import compute_corpus_counts
from app.state.snapshot import get_snapshot
from tests.support import toy


def build_exclusion(**region):
    return build_add_operation(
        ("classes", "plain", "exclude"), {name: (value,) for name, value in region.items()}
    )


def save_amendment(project, amendment):
    """Save `amendment`, and return the id of its event."""
    save_scheme_change(get_snapshot(project), SchemeChangeRequest(amendment=amendment))
    return get_snapshot(project).event_log.rows[-1].id


def count_cells(project):
    return sum(len(space.cells) for space in get_snapshot(project).cell_spaces.values())


def test_preview_matches_saved_change_and_stores_nothing(project):
    amendment = build_exclusion(subject="1SG", tam="PST")
    preview = preview_scheme_change(get_snapshot(project), SchemeChangeRequest(amendment=amendment))
    assert (preview.cells, preview.statuses["unplaced"], preview.moved) == (
        {"plain": (6, 5)},
        (0, 3),
        3,
    )
    assert preview.moves[0].example == "nakinta 1SG-go-PST"
    assert count_cells(project) == 6
    save_amendment(project, amendment)
    assert (count_cells(project), compute_corpus_counts(get_snapshot(project)).unplaced) == (5, 3)


def test_renamed_cell_does_not_count_as_move(project):
    rename = EditDimensionOperation(
        was="tam", name="tense", values=[DimensionValueRow(was="PST", name="PAST")]
    )
    assert (
        preview_scheme_change(get_snapshot(project), SchemeChangeRequest(amendment=rename)).moved
        == 0
    )


def test_stale_scheme_version_raises_conflict_error(project):
    stale_snapshot = get_snapshot(project)
    version = get_scheme_outline(stale_snapshot).version
    save_amendment(project, build_exclusion(tam="FUT"))
    for snapshot in stale_snapshot, get_snapshot(project):
        with pytest.raises(ConflictError):
            save_scheme_change(snapshot, SchemeChangeRequest(yaml=toy.SCHEME_YAML, seen=version))
    assert count_cells(project) == 3


def test_undoing_earlier_change_preserves_later_changes(project):
    first_event_id = save_amendment(project, build_exclusion(tam="FUT"))
    save_amendment(project, build_exclusion(subject="2SG"))
    set_event_undone(project, first_event_id, True)
    assert count_cells(project) == 4


def test_change_that_depends_on_undone_change_is_orphaned(project):
    first_event_id = save_amendment(
        project, AddValueOperation(dimension="tam", value="IMP", classes=["plain"])
    )
    second_event_id = save_amendment(project, build_exclusion(tam="IMP", subject="1SG"))
    set_event_undone(project, first_event_id, True)
    assert (
        count_cells(project),
        [event.id for event in list_orphaned_events(get_snapshot(project))],
    ) == (
        6,
        [second_event_id],
    )


def test_history_marks_changes_superseded_by_complete_scheme(project):
    save_amendment(project, build_exclusion(tam="FUT"))
    save_scheme_change(get_snapshot(project), SchemeChangeRequest(start_from="nen"))
    assert [entry.is_replaced for entry in list_history_entries(get_snapshot(project)).items] == [
        False,
        True,
        True,
    ]
    assert list(get_snapshot(project).cell_spaces) == [
        "transitive",
        "middle",
        "copula",
        "positional",
    ]


def test_draft_reports_growth_and_is_frozen_once_accepted(empty_project):
    project = empty_project
    toy.upload_files(
        project, {"a.eaf": toy.build_eaf([f"go {person} PST" for person in toy.PERSONS])}
    )
    assert (count_cells(project), get_scheme_outline(get_snapshot(project)).growth) == (3, None)
    toy.upload_files(project, {"b.eaf": toy.build_eaf(toy.SONG_SENTENCES)})
    growth = get_scheme_outline(get_snapshot(project)).growth
    assert [sum(sizes.values()) for sizes in (growth.before, growth.after)] == [3, 6]
    accept_draft(get_snapshot(project))
    toy.upload_files(project, {"c.eaf": toy.build_eaf(["go 2SG IMP"])})
    assert (count_cells(project), compute_corpus_counts(get_snapshot(project)).unplaced) == (6, 1)


def test_draft_uses_configured_parts_of_speech(empty_project):
    toy.upload_files(empty_project, {"a.eaf": toy.build_eaf(toy.STORY_SENTENCES)})
    set_verb_labels(get_snapshot(empty_project), ["adverb"])
    assert list(get_snapshot(empty_project).lexemes) == ["today"]
    assert get_scheme_outline(get_snapshot(empty_project)).categories == {"adverb": 8, "verb": 8}


def test_class_over_cell_limit_raises_user_error(project):
    rows = [DimensionValueRow(name=f"V{n}") for n in range(200)]
    save_amendment(project, EditDimensionOperation(name="one", values=rows, classes=["plain"]))
    with pytest.raises(UserError, match=r"240,000 cells.*Take a dimension out"):
        save_amendment(project, EditDimensionOperation(name="two", values=rows, classes=["plain"]))
    assert count_cells(project) == 1200
