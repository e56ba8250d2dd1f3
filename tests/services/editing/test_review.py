import pytest

from app.services.editing.review import apply_quick_fix, list_unplaced_groups, replace_in_glosses
from app.services.editing.scheme_changes import SchemeChangeRequest, save_scheme_change
from app.services.queries.summary import compute_corpus_counts
from app.state.snapshot import get_snapshot
from tests.services.editing.glossed_corpus import SCHEME_YAML, upload_glosses


@pytest.fixture
def project(empty_project):
    save_scheme_change(get_snapshot(empty_project), SchemeChangeRequest(yaml=SCHEME_YAML))
    return empty_project


def test_groups_are_sorted_by_frequency_and_cover_every_unplaced_token(project):
    upload_glosses(
        project, "go 1SG XX", "go SG PST", "go 2SG YY", "go 3SG YY", "go 3SG YY", "go 1SG PST"
    )
    groups = list_unplaced_groups(get_snapshot(project)).items
    assert [(group.tokens, group.words) for group in groups] == [(3, 2), (1, 1), (1, 1)]
    assert "YY" in groups[0].reason and groups[0].pieces == ["go", "YY"]
    assert (groups[0].samples[0].place.unit, groups[0].samples[0].translation) == (3, "So it went.")


@pytest.mark.parametrize(
    ("gloss", "quick_fix_text", "cell", "cells"),
    [
        ("go 1SG XX", "XX means tam FUT", "subject=1SG;tam=FUT", 8),
        ("go 1SG XX", "XX is a new value of tam", "subject=1SG;tam=XX", 11),
        ("go 1SG PST XX", "XX is outer material, stripped from the form", "subject=1SG;tam=PST", 8),
        ("go 1SG PST FUT", "PST.FUT means tam FUT", "subject=1SG;tam=FUT", 8),
        ("go 1SG HAB", "Give plain the tam HAB", "subject=1SG;tam=HAB", 11),
        ("go 1SG", "No label means PST", "subject=1SG;tam=PST", 8),
        ("go 1SG IMP", "It exists: allow it", "subject=1SG;tam=IMP", 9),
        ("go SG PST", "The subject is 3SG", "subject=3SG;tam=PST", 8),
        ("go SG PST", "Join them as SG in tam PST", "subject=SG;tam=PST", 6),
        ("go STAT", "‘go’ is fixed too", "", 8),
    ],
)
def test_quick_fix_places_token(project, gloss, quick_fix_text, cell, cells):
    upload_glosses(project, gloss)
    apply_quick_fix(
        get_snapshot(project),
        list_unplaced_groups(get_snapshot(project)).items[0].reason,
        quick_fix_text,
    )
    snapshot = get_snapshot(project)
    (verb,) = snapshot.analysis.verb_analysis.placements.values()
    assert (verb.status, verb.cell) == ("placed", cell)
    assert sum(len(space.cells) for space in snapshot.cell_spaces.values()) == cells


@pytest.mark.parametrize(
    ("quick_fix_text", "totals"),
    [("Set aside", (3, 2)), ("Set aside every word with XX", (3, 2)), ("Not a verb", (1, 0))],
)
def test_quick_fix_sets_tokens_aside_or_marks_them_as_non_verbs(project, quick_fix_text, totals):
    upload_glosses(project, "go 1SG XX", "go 2SG XX", "go 1SG PST")
    apply_quick_fix(
        get_snapshot(project),
        list_unplaced_groups(get_snapshot(project)).items[0].reason,
        quick_fix_text,
    )
    counts = compute_corpus_counts(get_snapshot(project))
    assert (counts.verb_tokens, counts.set_aside, counts.placed) == (*totals, 1)


def test_allow_fix_places_whole_group_and_preserves_other_exclusions(project):
    save_scheme_change(
        get_snapshot(project),
        SchemeChangeRequest(yaml=SCHEME_YAML.replace("exclude: [", "exclude: [{subject: 1SG}, ")),
    )
    upload_glosses(project, "go 1SG PST", "go 1SG FUT")
    (group,) = list_unplaced_groups(get_snapshot(project)).items
    apply_quick_fix(get_snapshot(project), group.reason, "It exists: allow it")
    snapshot = get_snapshot(project)
    assert (compute_corpus_counts(snapshot).unplaced, len(snapshot.cell_spaces["plain"].cells)) == (
        0,
        7,
    )


def test_gloss_replacement_affects_only_its_group(project):
    upload_glosses(project, "go 1SG IMP", "go 2SG IMP")
    replace_in_glosses(
        get_snapshot(project),
        list_unplaced_groups(get_snapshot(project)).items[0].reason,
        "IMP",
        "FUT",
    )
    cells = set(get_snapshot(project).known_paradigms["go", "plain"].forms)
    assert cells == {"subject=1SG;tam=FUT", "subject=2SG;tam=IMP"}
