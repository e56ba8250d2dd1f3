"""Quick fixes and answers that say what a label is, and the order and previews of all fixes."""

import pytest

from app.events.log import set_event_undone
from app.grammar.analysis.models import Placement, PlacementFault, PlacementStatus
from app.grammar.labeling.models import LabelDeclaration
from app.services.editing.labels import declare_labels
from app.services.editing.questions import list_open_questions
from app.services.editing.quick_fixes import list_quick_fixes
from app.services.editing.review import apply_quick_fix, list_unplaced_groups, preview_quick_fix
from app.services.editing.scheme_changes import accept_draft
from app.services.queries.summary import compute_corpus_counts
from app.state.snapshot import get_snapshot
from tests.services.editing.glossed_corpus import SCHEME_YAML, upload_glosses
from tests.support import toy
from tests.support.editing_actions import (
    answer_cell,
    change_scheme,
    get_last_event_id,
    get_scheme,
    locate_form,
    submit_dimension_form,
)

API = "/api/projects/toy"


@pytest.fixture
def project(empty_project):
    change_scheme(empty_project, yaml=SCHEME_YAML)
    return empty_project


def list_fix_codes(project):
    (group,) = list_unplaced_groups(get_snapshot(project)).items
    return [quick_fix.code for quick_fix in group.quick_fixes]


def get_class_sizes(project):
    return {name: len(space.cells) for name, space in get_scheme(project).cell_spaces.items()}


@pytest.mark.parametrize("dimension", ["tam", "tense"])
def test_tense_or_aspect_fix_adds_each_attested_combination(project, dimension):
    upload_glosses(project, "go 1SG PST", "go 1SG XX", "go 2SG PST XX")
    submit_dimension_form(project, "tam", name=dimension)
    apply_quick_fix(get_snapshot(project), "unknown_label:XX", "XX is tense or aspect")
    assert get_scheme(project).dimensions[dimension].values[-2:] == ("PST.XX", "XX")
    assert compute_corpus_counts(get_snapshot(project)).unplaced == 0
    assert get_class_sizes(project)["plain"] == 7 + 2 * 3


@pytest.mark.parametrize("kind", ["derivation", "outer", "ignored"])
def test_classified_label_leaves_no_dead_cells_and_answers_follow(project, client, kind):
    upload_glosses(project, "go 1SG PST", "go 1SG PST XX", "go 2SG FUT XX")
    apply_quick_fix(get_snapshot(project), "unknown_label:XX", "classify_label:tam")
    answer_cell(project, "go", "plain", "subject=3SG;tam=PST.XX", "kinato")
    amendment = {"action": "classify_labels", "kinds": {"XX": kind}}
    assert client.post(f"{API}/scheme", json={"amendment": amendment}).status_code == 204
    assert get_class_sizes(project)["plain"] == 7
    assert compute_corpus_counts(get_snapshot(project)).unplaced == 0
    assert locate_form(project, "kinato") == [("go", "plain", "subject=3SG;tam=PST")]
    set_event_undone(project, get_last_event_id(project), True)
    assert locate_form(project, "kinato") == [("go", "plain", "subject=3SG;tam=PST.XX")]


FREQUENT_GLOSSES = ["go 1SG PST"] * 20 + ["go 3SG PST"] * 60 + ["go 3SG FUT"] * 120


@pytest.mark.parametrize(
    ("glosses", "expected_code"),
    [
        (["go 1SG PST CAUS"], "classify_label:derivation"),
        (["go 1SG PST QUOT"], "classify_label:outer"),
        (["go 1SG PRS"] * 3, "classify_label:tam"),
        (["go 1SG"], "set_default_value:tam:FUT"),
        (["go 1SG"] * 121, "set_default_value:tam:unmarked"),
        (["go SG PST"], "choose_value:subject:3SG"),
        (["go SG PST"] * 61, "join_values:subject"),
        (["go 1SG PST FUT"], "map_to_value:tam:FUT"),
        (["go 1SG PST FUT"] * 3, "add_value:tam:PST.FUT"),
        (["go 1SG IMP"], "set_aside"),
        (["go 1SG IMP"] * 3, "allow_cells"),
    ],
)
def test_likeliest_fix_is_first(project, glosses, expected_code):
    upload_glosses(project, *FREQUENT_GLOSSES, *glosses)
    assert list_fix_codes(project)[0] == expected_code


@pytest.mark.parametrize(
    "gloss", ["go 1SG XX", "go 1SG HAB", "go 1SG IMP", "go SG PST", "go STAT", "go 1SG"]
)
def test_preview_of_every_fix_stores_nothing_and_predicts_its_effect(project, gloss):
    upload_glosses(project, "go 1SG PST", gloss)
    (group,) = list_unplaced_groups(get_snapshot(project)).items
    for quick_fix in group.quick_fixes:
        last_event_id = get_last_event_id(project)
        preview = preview_quick_fix(get_snapshot(project), group.code, quick_fix.code)
        assert (get_last_event_id(project), preview.samples) == (last_event_id, group.samples)
        apply_quick_fix(get_snapshot(project), group.code, quick_fix.code)
        effect = preview.effect
        assert {name: after for name, (_, after) in effect.cells.items()} == get_class_sizes(
            project
        )
        status_counts = get_snapshot(project).analysis.verb_tokens.status_counts
        assert all(status_counts[key] == after for key, (_, after) in effect.statuses.items())
        set_event_undone(project, get_last_event_id(project), True)


def test_page_previews_fix_and_submits_it_from_dialog(project, client):
    upload_glosses(project, "go 1SG PRS")
    assert '"primary" name="remedy" value="classify_label:tam"' in client.get("/p/toy/review").text
    fields = {"reason": "unknown_label:PRS", "remedy": "classify_label:tam"}
    dialog = client.post("/p/toy/review/preview/remedy?p=2", data=fields).text
    for expected in "1 token would move", "So it went.", 'action="/p/toy/review/remedy?p=2"':
        assert expected in dialog
    preview = client.post(f"{API}/review/preview/remedy", json=fields).json()
    assert (preview["effect"]["cells"]["plain"], preview["accepts_draft"]) == ([7, 10], False)


def test_api_previews_gloss_replacement(project, client):
    upload_glosses(project, "go 1SG PSR")
    fields = {"reason": "unknown_label:PSR", "old": "PSR", "new": "PST"}
    effect = client.post(f"{API}/review/preview/glosses", json=fields).json()["effect"]
    assert effect["statuses"]["placed"] == [0, 1]
    assert compute_corpus_counts(get_snapshot(project)).placed == 0


@pytest.fixture
def drafted_project(empty_project):
    """A draft that is unsure of ZZ."""
    glosses = [f"go {person} {tense}" for person in toy.PERSONS for tense in toy.TENSES]
    upload_glosses(empty_project, *glosses * 6, *[f"{gloss} ZZ" for gloss in glosses[::2]] * 2)
    return empty_project


def list_label_questions(project):
    return [item for item in list_open_questions(get_snapshot(project)) if item.topic == "labels"]


def has_value_with_label(project, label):
    dimensions = get_scheme(project).dimensions.values()
    return any(label in value.split(".") for item in dimensions for value in item.values)


@pytest.mark.parametrize("is_accepted", [False, True])
@pytest.mark.parametrize("name", ["tam", "derivation", "outer", "inflection_class", "ignored"])
def test_answer_on_label_leaves_no_dead_cells_and_keeps_draft(
    drafted_project, client, name, is_accepted
):
    project = drafted_project
    if is_accepted:
        accept_draft(get_snapshot(project))
    fields = {"key": "label:ZZ", "answer": f"classify_label:{name}"}
    preview = client.post(f"{API}/review/preview/answer", json=fields).json()
    assert preview["samples"] and not preview["accepts_draft"]
    assert client.post(f"{API}/review/answer", json=fields).status_code == 204
    snapshot = get_snapshot(project)
    assert (snapshot.analysis.is_drafted, list_label_questions(project)) == (not is_accepted, [])
    assert compute_corpus_counts(snapshot).unplaced == 0
    assert has_value_with_label(project, "ZZ") == (name == "tam")
    sizes = {key: after for key, (_, after) in preview["effect"]["cells"].items() if after}
    assert sizes == get_class_sizes(project)
    if name != "tam":
        assert sum(sizes.values()) == len(toy.PERSONS) * len(toy.TENSES)
    set_event_undone(project, get_last_event_id(project), True)
    assert len(list_label_questions(project)) == 1


@pytest.mark.parametrize("is_accepted", [False, True])
def test_question_is_dropped_once_its_label_is_declared(drafted_project, is_accepted):
    if is_accepted:
        accept_draft(get_snapshot(drafted_project))
    assert len(list_label_questions(drafted_project)) == 1
    declare_labels(get_snapshot(drafted_project), [LabelDeclaration(label="zz", kind="outer")])
    assert list_label_questions(drafted_project) == []


@pytest.mark.parametrize(
    ("code", "expected_fields"),
    [
        ("classify_label:derivation", {"kind": "derivation"}),
        ("add_value:tam:ZZ", {"dimension": "tam"}),
        ("map_to_value:tam:FUT", {"same_as": "FUT"}),
    ],
)
def test_quick_fix_on_draft_declares_label(drafted_project, code, expected_fields):
    snapshot = get_snapshot(drafted_project)
    word = next(iter(snapshot.analysis.verb_analysis.placements))
    placement = Placement(
        PlacementStatus.UNPLACED, "", labels=("ZZ",), fault=PlacementFault("label")
    )
    (fix,) = [item for item in list_quick_fixes(snapshot, {word: placement}) if item.code == code]
    fix.change.apply()
    analysis = get_snapshot(drafted_project).analysis
    assert analysis.is_drafted
    assert [*analysis.user_declarations.values()] == [
        LabelDeclaration(label="ZZ", **expected_fields)
    ]
