"""Answers, corrections and later edits keep their meaning through renames, undo and new schemes."""

import json

import pytest

from app.events.log import load_event_log, set_event_undone
from app.events.scheme import SchemeChangeEvent
from app.events.texts import TextUse
from app.grammar.lexicon.operations import (
    MarkImpossibleOperation,
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
    UpdateLexemeOperation,
)
from app.grammar.scheme.components import ValueJoin
from app.grammar.scheme.operations.dimension_merge import MergeDimensionsOperation
from app.grammar.scheme.operations.dimensions import (
    AddValueOperation,
    DimensionValueRow,
    EditDimensionOperation,
)
from app.grammar.scheme.operations.lists import build_add_operation
from app.services.editing.scheme_changes import accept_draft
from app.services.elicitation.answers import AnswerInput, record_answer
from app.services.imports.text_commands import set_text_use
from app.state.snapshot import get_snapshot
from app.store import events
from tests.state.evidence import (
    CELL,
    POLARITY_YAML,
    add_evidence,
    list_orphaned_ids,
    locate_evidence,
)
from tests.support import toy
from tests.support.editing_actions import (
    answer_cell,
    change_lexeme,
    change_scheme,
    get_last_event_id,
    get_scheme,
    locate_form,
    submit_class_form,
    submit_dimension_form,
)

FOUR_TENSE_YAML = toy.SCHEME_YAML.replace("PST, FUT", "PST, FUT, IMP, HAB")
RENAMED_YAML = toy.SCHEME_YAML.replace("tam", "tense").replace("plain", "regular")


@pytest.fixture
def drafted_project(empty_project):
    sentences = toy.STORY_SENTENCES + toy.SONG_SENTENCES
    toy.upload_files(empty_project, {"story.eaf": toy.build_eaf(sentences)})
    return empty_project


def test_undoing_long_name_takes_effect_after_merge_of_other_values(project):
    change_scheme(project, yaml=FOUR_TENSE_YAML)
    event_id = submit_dimension_form(project, "tam", long_names={"PST": "yesterday"})
    submit_dimension_form(project, "tam", renames={"HAB": "IMP"})
    assert "yesterday" not in load_event_log(project).rows[-1].body
    set_event_undone(project, event_id, True)
    dimension = get_scheme(project).dimensions["tam"]
    assert (dimension.values, dimension.long_names) == (("PST", "FUT", "IMP"), {})


def test_whole_forms_that_were_stored_earlier_are_undone_independently(project):
    for name in "FUT", "LATER":
        rows = [
            DimensionValueRow(was="PST", name="PST", long_name="yesterday"),
            DimensionValueRow(was="FUT", name=name),
        ]
        event = SchemeChangeEvent(
            amendment=EditDimensionOperation(was="tam", name="tam", values=rows)
        )
        with project.store.begin_write() as db:
            events.insert_event(db, project.id, event.kind, "", "", event.model_dump_json())
    assert get_scheme(project).dimensions["tam"].long_names == {"PST": "yesterday"}
    set_event_undone(project, get_last_event_id(project) - 1, True)
    dimension = get_scheme(project).dimensions["tam"]
    assert (dimension.values, dimension.long_names) == (("PST", "LATER"), {})


def test_undoing_reorder_takes_effect_after_value_is_added(project):
    event_id = submit_dimension_form(project, "tam", order=["FUT", "PST"])
    submit_dimension_form(project, "tam", order=["IMP", "FUT", "PST"])
    set_event_undone(project, event_id, True)
    assert get_scheme(project).dimensions["tam"].values == ("IMP", "PST", "FUT")


def test_undoing_class_edit_takes_effect_after_another(project):
    event_id = submit_class_form(project, "plain", absent={"tam": "PST"}, name="regular")
    submit_class_form(project, "regular", values={"subject": ["1SG"], "tam": ["PST", "FUT"]})
    set_event_undone(project, event_id, True)
    verb_class = get_scheme(project).classes["plain"]
    assert (verb_class.absent, verb_class.values) == ({}, {"subject": ("1SG",)})


@pytest.mark.parametrize("fixture_name", ["project", "drafted_project"])
def test_undoing_dimension_rename_keeps_later_edits(request, fixture_name):
    project = request.getfixturevalue(fixture_name)
    (verb_class,), (person, _) = get_scheme(project).classes, get_scheme(project).dimensions
    event_id = submit_dimension_form(project, "tam", name="tense")
    submit_dimension_form(project, "tense", long_names={"PST": "yesterday"})
    change_scheme(project, AddValueOperation(dimension="tense", value="IMP", classes=[verb_class]))
    region = {person: ("1SG",), "tense": ("IMP",)}
    change_scheme(project, build_add_operation(("classes", verb_class, "exclude"), region))
    add_evidence(project, cell=f"{person}=2SG;tense=IMP")
    set_event_undone(project, event_id, True)
    scheme = get_scheme(project)
    assert scheme.dimensions["tam"].long_names == {"PST": "yesterday"}
    assert scheme.classes[verb_class].exclude == ({person: ("1SG",), "tam": ("IMP",)},)
    assert locate_evidence(project) == [("go", verb_class, f"{person}=2SG;tam=IMP")]
    assert (list_orphaned_ids(project), get_snapshot(project).analysis.is_drafted) == ([], False)


def test_draft_can_be_accepted_beneath_edits_and_they_can_still_be_undone(project):
    scheme_event_id = get_last_event_id(project)
    event_id = submit_dimension_form(project, "tam", long_names={"PST": "yesterday"})
    set_event_undone(project, scheme_event_id, True)
    assert get_snapshot(project).analysis.is_drafted
    accept_draft(get_snapshot(project))
    assert not get_snapshot(project).analysis.is_drafted
    assert get_scheme(project).dimensions["tam"].long_names["PST"] == "yesterday"
    set_event_undone(project, event_id, True)
    assert "yesterday" not in get_scheme(project).dimensions["tam"].long_names.values()


def test_rename_to_name_that_undo_restores_is_orphaned_and_merges_nothing(project):
    event_id = submit_dimension_form(project, "tam", renames={"PST": "OLD"})
    later_id = submit_dimension_form(project, "tam", renames={"FUT": "PST"})
    add_evidence(project, cell="subject=3SG;tam=PST")
    set_event_undone(project, event_id, True)
    assert (locate_evidence(project), list_orphaned_ids(project)) == (
        [("go", "plain", CELL)],
        [later_id],
    )


def test_evidence_of_removed_value_does_not_pass_to_value_that_takes_its_name(project):
    add_evidence(project)
    submit_dimension_form(project, "tam", renames={"FUT": "", "PST": "FUT"})
    assert (locate_evidence(project), len(list_orphaned_ids(project))) == ([], 1)


@pytest.mark.parametrize("renames", [{"FUT": "LATER"}, {"FUT": "PST", "PST": "FUT"}])
@pytest.mark.parametrize("is_answered_first", [True, False])
def test_starting_again_from_draft_keeps_cells(drafted_project, renames, is_answered_first):
    project = drafted_project
    (verb_class,), (person, _) = get_scheme(project).classes, get_scheme(project).dimensions
    if is_answered_first:
        add_evidence(project, cell=f"{person}=3SG;tam=FUT")
    submit_dimension_form(project, "tam", name="tense", renames=renames)
    submit_class_form(project, verb_class, name="regular")
    if not is_answered_first:
        add_evidence(project, cell=f"{person}=3SG;tense={renames['FUT']}")
    change_scheme(project, start_from="draft")
    assert locate_evidence(project) == [("go", verb_class, f"{person}=3SG;tam=FUT")]


def test_starting_again_from_draft_separates_merged_values(drafted_project):
    project = drafted_project
    (verb_class,), (person, _) = get_scheme(project).classes, get_scheme(project).dimensions
    add_evidence(project, cell=f"{person}=3SG;tam=FUT")
    submit_dimension_form(project, "tam", renames={"FUT": "PST"})
    change_scheme(project, start_from="draft")
    assert locate_evidence(project) == [("go", verb_class, f"{person}=3SG;tam=FUT")]


@pytest.mark.parametrize(
    ("scheme_yaml", "expected"),
    [
        (RENAMED_YAML, [("go", "regular", "subject=3SG;tense=FUT")]),
        (
            RENAMED_YAML.replace("FUT", "LATER").replace("subject", "who")
            + "rules: [{labels: [FUT], gives: {tense: LATER}}]",
            [("go", "regular", "who=3SG;tense=LATER")],
        ),
        (toy.SCHEME_YAML.replace("FUT", "IMP"), []),
        (
            toy.SCHEME_YAML.replace("FUT", "NEAR, FAR")
            + "rules: [{labels: [FUT], lexemes: [go], gives: {tam: NEAR}},"
            + " {labels: [FUT], lexemes: [eat], gives: {tam: FAR}}]",
            [],
        ),
    ],
    ids=["dimension and class", "everything", "replaced value", "ambiguous"],
)
def test_evidence_follows_rename_in_yaml_only_if_it_is_certain(project, scheme_yaml, expected):
    add_evidence(project)
    event_id = change_scheme(project, yaml=scheme_yaml)
    assert locate_evidence(project) == expected
    set_event_undone(project, event_id, True)
    assert locate_evidence(project) == [("go", "plain", CELL)]


def test_evidence_on_draft_follows_rename_in_yaml(drafted_project):
    person, _ = get_scheme(drafted_project).dimensions
    add_evidence(drafted_project, cell=f"{person}=3SG;tam=FUT")
    rules = "rules: [{labels: [FUT], gives: {tense: LATER}}]"
    change_scheme(drafted_project, yaml=RENAMED_YAML.replace("FUT", "LATER") + rules)
    assert locate_evidence(drafted_project) == [("go", "regular", "subject=3SG;tense=LATER")]


@pytest.mark.parametrize("dimension", ["tam", "tense"])
def test_evidence_follows_yaml_rename_of_value_that_has_another_label_as_name(project, dimension):
    def build_yaml(name, past, future):
        rules = {"PST": past, "FUT": future}.items()
        lines = (f"- {{labels: [{label}], gives: {{{name}: {value}}}}}\n" for label, value in rules)
        text = toy.SCHEME_YAML.replace("PST, FUT", f"{past}, {future}").replace("tam", name)
        return text + "rules:\n" + "".join(lines)

    change_scheme(project, yaml=build_yaml("tam", "OLD", "PST"))
    add_evidence(project, cell="subject=3SG;tam=PST")
    change_scheme(project, yaml=build_yaml(dimension, "EARLY", "LATE"))
    assert locate_evidence(project) == [("go", "plain", f"subject=3SG;{dimension}=LATE")]


def test_value_with_no_tokens_is_followed_by_its_long_name(project):
    scheme_yaml = toy.SCHEME_YAML.replace("FUT]", "FUT, IMP], long_names: {IMP: command}")
    change_scheme(project, yaml=scheme_yaml)
    add_evidence(project, cell="subject=2SG;tam=IMP")
    change_scheme(project, yaml=scheme_yaml.replace("IMP", "JUSS"))
    assert locate_evidence(project) == [("go", "plain", "subject=2SG;tam=JUSS")]


def test_evidence_under_yaml_names_returns_when_yaml_is_undone(project):
    event_id = change_scheme(project, yaml=RENAMED_YAML)
    add_evidence(project, cell="subject=3SG;tense=FUT")
    set_event_undone(project, event_id, True)
    assert locate_evidence(project) == [("go", "plain", CELL)]


def test_evidence_in_merged_dimension_returns_when_merge_is_undone(project):
    change_scheme(project, yaml=POLARITY_YAML)
    event_id = change_scheme(project, MergeDimensionsOperation(first="tam", second="polarity"))
    add_evidence(project, cell=f"{CELL}.NEG")
    set_event_undone(project, event_id, True)
    assert locate_evidence(project) == [("go", "plain", f"{CELL};polarity=NEG")]


def test_evidence_follows_join_and_rename_of_its_member(project):
    add_evidence(project)
    join = ValueJoin(dimension="tam", values=["PST", "FUT"], when={"subject": "3SG"})
    change_scheme(project, build_add_operation(("classes", "plain", "joins"), join))
    assert locate_evidence(project) == [("go", "plain", "subject=3SG;tam=PST|FUT")]
    add_evidence(project, "eat", cell="subject=3SG;tam=PST|FUT")
    submit_dimension_form(project, "tam", renames={"FUT": "LATER"})
    assert sorted(locate_form(project, "answered")) == [
        (lexeme, "plain", "subject=3SG;tam=PST|LATER") for lexeme in ("eat", "go")
    ]


@pytest.mark.parametrize(
    ("classes", "expected_class"),
    [
        ("plain: {dimensions: [subject, tam, way]}", None),
        ("plain: {dimensions: [subject, tam], exclude: [{subject: 3SG}]}", None),
        ("plain: {dimensions: [subject, tam]}\n  other: {dimensions: [subject, tam]}", "plain"),
        (
            "plain: {dimensions: [tam], closed: true}\n  other: {dimensions: [subject, tam]}",
            "other",
        ),
    ],
)
def test_answer_has_cell_only_if_match_is_unique(project, classes, expected_class):
    answer_cell(project, "go", "plain", CELL, "answered")
    header = toy.SCHEME_YAML.partition("classes:")[0]
    change_scheme(project, yaml=f"{header}  way: {{values: [UP, DOWN]}}\nclasses:\n  {classes}")
    assert locate_form(project, "answered") == [("go", expected_class, CELL)] * bool(expected_class)


def test_answer_keeps_cell_when_sheet_is_undone_after_rename(project):
    sheet_id = answer_cell(project, "go", "plain", CELL, "first") - 1
    submit_dimension_form(project, "tam", renames={"FUT": "PST", "PST": "FUT"})
    set_event_undone(project, sheet_id + 1, True)
    record_answer(get_snapshot(project), 1, 1, AnswerInput("answered", "EF"))
    set_event_undone(project, sheet_id, True)
    assert locate_form(project, "answered") == [("go", "plain", "subject=3SG;tam=PST")]


def test_undoing_verb_rename_keeps_later_edits(project):
    event_id = change_lexeme(project, RenameLexemeOperation(lexeme="go", name="walk"))
    change_lexeme(project, UpdateLexemeOperation(lexeme="walk", citation="kinan"))
    region = {"subject": "2SG", "tam": "PST"}
    change_lexeme(
        project, MarkImpossibleOperation(lexeme="walk", verb_class="plain", region=region)
    )
    add_evidence(project, "walk")
    set_event_undone(project, event_id, True)
    snapshot = get_snapshot(project)
    assert (snapshot.lexemes["go"].citation, list_orphaned_ids(project)) == ("kinan", [])
    assert len(snapshot.get_possible_cells(snapshot.find_paradigm_keys("go")[0])) == 5
    assert locate_evidence(project) == [("go", "plain", CELL)]


def test_answer_follows_its_root_through_merge_and_split(project):
    answer_cell(project, "run", "plain", CELL, "answered")
    change_lexeme(project, MergeLexemeOperation(lexeme="run", into="go"))
    change_lexeme(project, SplitLexemeOperation(lexeme="go", roots=[("run", "fal")], name="hurry"))
    assert locate_form(project, "answered") == [("hurry", "plain", CELL)]


def test_undoing_split_returns_evidence_and_orphans_edits_of_new_verb(project):
    change_lexeme(project, MergeLexemeOperation(lexeme="run", into="go"))
    split = SplitLexemeOperation(lexeme="go", roots=[("run", "fal")], name="hurry")
    event_id = change_lexeme(project, split)
    later_id = change_lexeme(project, RenameLexemeOperation(lexeme="hurry", name="rush"))
    add_evidence(project, "rush")
    set_event_undone(project, event_id, True)
    assert (locate_evidence(project), list_orphaned_ids(project)) == (
        [("go", "plain", CELL)],
        [later_id],
    )


@pytest.mark.parametrize(("old", "new"), [(b"kin", b"pul"), (b">go<", b">shoot<")])
def test_answer_does_not_pass_to_homonym_or_homophone(project, old, new):
    answer_cell(project, "go", "plain", CELL, "answered")
    toy.upload_files(project, {"more.eaf": toy.build_eaf(["go 1SG PST"]).replace(old, new)})
    set_text_use(project, ["story.eaf", "song.eaf"], TextUse.LEFT_OUT)
    assert locate_form(project, "answered") == []


@pytest.mark.parametrize(
    ("old", "new", "lexeme"), [(b">sit<", b">stay<", "stay"), (b"rus", b"ruus", "sit")]
)
def test_answer_follows_verb_that_is_glossed_or_spelled_anew(project, old, new, lexeme):
    answer_cell(project, "sit", "plain", CELL, "answered")
    toy.upload_files(project, {"story.eaf": toy.build_eaf(toy.STORY_SENTENCES).replace(old, new)})
    assert locate_form(project, "answered") == [(lexeme, "plain", CELL)]


@pytest.mark.parametrize(
    ("stem", "expected"),
    [(b"pul", {"walk": ("kin",), "walk (pul)": ("pul",)}), (b"kin", {"walk": ("kin",)})],
)
def test_later_verb_with_given_name_is_homonym_unless_stem_is_same(project, stem, expected):
    change_lexeme(project, RenameLexemeOperation(lexeme="go", name="walk"))
    add_evidence(project, "walk")
    text = toy.build_eaf(["go 1SG PST"]).replace(b"kin", stem).replace(b">go<", b">walk<")
    toy.upload_files(project, {"more.eaf": text})
    lexemes = get_snapshot(project).lexemes
    assert {name: lexemes[name].stems for name in lexemes if "walk" in name} == expected
    assert locate_evidence(project) == [("walk", "plain", CELL)]


def test_event_records_undone_events_by_index_in_log(project):
    set_event_undone(project, submit_dimension_form(project, "tam", name="tense"), True)
    add_evidence(project)
    assert json.loads(load_event_log(project).rows[-1].body)["undone_before"] == [1]
