"""Evidence and edits stay with their verb through splits, corrected glosses and homonyms."""

import pytest

from app.corpus.models import Text, Unit, Word
from app.events.log import set_event_undone
from app.events.texts import TextUse
from app.formats.elan.writer import write_elan
from app.grammar.lexicon.operations import (
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
    UpdateLexemeOperation,
)
from app.services.editing.corrections import correct_words
from app.services.imports.text_commands import set_text_use
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from tests.state.evidence import CELL, add_evidence, list_orphaned_ids, locate_evidence
from tests.support import toy
from tests.support.editing_actions import (
    answer_cell,
    change_lexeme,
    change_scheme,
    get_last_event_id,
    locate_form,
    place_token,
)

RUN_SPLIT = SplitLexemeOperation(lexeme="go", roots=[("run", "fal")], name="hurry")


def merge_verbs(project, source, target):
    return change_lexeme(project, MergeLexemeOperation(lexeme=source, into=target))


def get_stems(project):
    return {name: lexeme.stems for name, lexeme in get_snapshot(project).lexemes.items()}


def build_verb(gloss, stem, person="1SG", tense="PST", is_segmented=True):
    prefix, root, suffix = toy.build_verb("go", person, tense).morphs
    form = prefix.form.strip("-") + stem + suffix.form.strip("-")
    if is_segmented:
        return Word(form, (prefix, root._replace(form=stem, gloss=gloss), suffix))
    return Word(form, gloss=f"{gloss}.{person}.{tense}", category="verb")


def upload_verbs(project, name, *verbs):
    units = tuple(
        Unit((Word(name + "a" * index), verb), speaker="AB") for index, verb in enumerate(verbs)
    )
    toy.upload_files(project, {f"{name}.eaf": write_elan(Text("", units))})


def correct_root(project, word, **changes):
    prefix, root, suffix = word.morphs
    new_word = word._replace(morphs=(prefix, root._replace(**changes), suffix))
    correct_words(get_snapshot(project), {word: new_word}, "Corrected")
    return get_last_event_id(project)


def test_evidence_of_split_verb_stays_with_its_root_when_merge_is_undone(project):
    event_id = merge_verbs(project, "run", "go")
    split_id = change_lexeme(project, RUN_SPLIT)
    add_evidence(project, "hurry")
    set_event_undone(project, event_id, True)
    assert (locate_evidence(project), list_orphaned_ids(project)) == (
        [("run", "plain", CELL)],
        [split_id],
    )
    change_lexeme(project, RenameLexemeOperation(lexeme="sing", name="hurry"))
    assert get_stems(project)["hurry"] == ("dom",)


def test_evidence_follows_split_that_applies_again(project):
    event_id = merge_verbs(project, "run", "go")
    change_lexeme(project, RUN_SPLIT)
    set_event_undone(project, event_id, True)
    add_evidence(project, "run")
    set_event_undone(project, event_id, False)
    assert locate_evidence(project) == [("hurry", "plain", CELL)]


def test_merge_into_verb_whose_split_is_undone_is_orphaned(project):
    merge_verbs(project, "run", "go")
    event_id = change_lexeme(project, RUN_SPLIT)
    merge_id = merge_verbs(project, "sing", "hurry")
    set_event_undone(project, event_id, True)
    assert (get_stems(project)["sing"], list_orphaned_ids(project)) == (("dom",), [merge_id])


def test_placed_word_follows_split_of_its_stem(project):
    change_lexeme(project, RenameLexemeOperation(lexeme="run", name="jog"))
    place_token(project, TokenPosition("story.eaf", 0, 0), "jog", "plain", CELL, "yofalmu")
    merge_verbs(project, "jog", "go")
    change_lexeme(project, RUN_SPLIT)
    assert locate_form(project, "yofalmu") == [("hurry", "plain", CELL)]


def test_evidence_does_not_follow_split_of_more_frequent_merged_root(project):
    merge_verbs(project, "go", "run")
    split = SplitLexemeOperation(lexeme="run", roots=[("go", "kin")], name="walk")
    event_id = change_lexeme(project, split)
    set_event_undone(project, event_id, True)
    add_evidence(project, "run")
    set_event_undone(project, event_id, False)
    assert locate_evidence(project) == [("run", "plain", CELL)]


def test_root_can_be_split_again_from_its_homonym(project):
    upload_verbs(project, "more", build_verb("go", "pul"))
    merge_verbs(project, "go", "see")
    change_lexeme(project, SplitLexemeOperation(lexeme="see", roots=[("go", "kin")], name="one"))
    merge_verbs(project, "one", "go (pul)")
    change_lexeme(project, UpdateLexemeOperation(lexeme="go (pul)", stems=["kin", "pul"]))
    split = SplitLexemeOperation(lexeme="go (pul)", roots=[("go", "kin")], name="two")
    change_lexeme(project, split)
    assert (get_stems(project)["two"], list_orphaned_ids(project)) == (("kin",), [])


@pytest.mark.parametrize("is_corrected_first", [True, False])
@pytest.mark.parametrize(
    ("changes", "new_name"), [({"gloss": "stay"}, "stay"), ({"form": "ondo"}, "sit")]
)
def test_edits_and_evidence_follow_corrected_root(project, changes, new_name, is_corrected_first):
    def edit_verb(name):
        change_lexeme(project, UpdateLexemeOperation(lexeme=name, citation="rusan"))
        add_evidence(project, name)

    if not is_corrected_first:
        edit_verb("sit")
    event_id = correct_root(project, toy.build_verb("sit", "2SG", "PST"), **changes)
    if is_corrected_first:
        edit_verb(new_name)
    for is_undone, name in (False, new_name), (True, "sit"):
        set_event_undone(project, event_id, is_undone)
        assert locate_evidence(project) == [(name, "plain", CELL)]
        assert get_snapshot(project).lexemes[name].citation == "rusan"


def test_answer_does_not_pass_to_verb_of_which_undone_correction_took_one_word(project):
    event_id = correct_root(project, toy.build_verb("go", "2SG", "FUT"), gloss="shoot")
    answer_cell(project, "shoot", "plain", CELL, "answered")
    set_event_undone(project, event_id, True)
    assert locate_form(project, "answered") == []


def test_answer_does_not_pass_to_unsegmented_homonym(project):
    answer_cell(project, "sit", "plain", CELL, "answered")
    upload_verbs(project, "more", build_verb("sit", "pol", is_segmented=False))
    set_text_use(project, ["story.eaf"], TextUse.LEFT_OUT)
    assert ("sit" in get_stems(project), locate_form(project, "answered")) == (True, [])


def test_answer_follows_respelled_homonym_that_has_lost_the_bare_name(empty_project):
    project = empty_project
    other_verbs = [build_verb(*pair) for pair in (toy.STEMS | {"go": "kalim"}).items()]
    upload_verbs(project, "one", *[build_verb("go", "kalun")] * 2, *other_verbs)
    change_scheme(project, yaml=toy.SCHEME_YAML)
    answer_cell(project, "go", "plain", CELL, "answered")
    upload_verbs(project, "one", *[build_verb("go", "kaluun")] * 2, *other_verbs)
    upload_verbs(project, "two", *[build_verb("go", "kalim", "2SG")] * 3)
    assert locate_form(project, "answered") == [("go (kaluun)", "plain", CELL)]


def test_answer_follows_its_own_forms_when_unsegmented_homonyms_are_glossed_anew(project):
    def build_verbs(gloss, stem):
        labels = ("1SG", "PST"), ("2SG", "FUT")
        return [build_verb(gloss, stem, *pair, is_segmented=False) for pair in labels]

    upload_verbs(project, "one", *build_verbs("hit", "polo"))
    answer_cell(project, "hit", "plain", CELL, "answered")
    upload_verbs(project, "two", *build_verbs("hit", "wex"))
    upload_verbs(project, "one", *build_verbs("slap", "polo"))
    assert locate_form(project, "answered") == [("slap", "plain", CELL)]
    upload_verbs(project, "two", *build_verbs("kick", "wex"))
    assert locate_form(project, "answered") == [("slap", "plain", CELL)]


def test_edit_under_name_from_orphaned_rename_does_not_pass_to_homonym(project):
    merge_verbs(project, "see", "sit")
    change_lexeme(project, RenameLexemeOperation(lexeme="sing", name="see"))
    merge_verbs(project, "see", "eat")
    set_text_use(project, ["song.eaf"], TextUse.DELETED)
    assert get_stems(project) == {"go": ("kin",), "eat": ("mol",), "sit": ("rus", "tep")}


def test_homonym_keeps_answer_when_its_merged_root_leaves_the_texts(project):
    upload_verbs(project, "more", *[build_verb("sit", "pul")] * 3)
    merge_verbs(project, "sit", "sit (rus)")
    change_lexeme(project, UpdateLexemeOperation(lexeme="sit (rus)", stems=["pul", "rus"]))
    answer_cell(project, "sit (rus)", "plain", CELL, "answered")
    set_text_use(project, ["more.eaf"], TextUse.DELETED)
    assert locate_form(project, "answered") == [("sit", "plain", CELL)]
