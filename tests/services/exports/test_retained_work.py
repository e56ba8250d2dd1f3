"""The user's work on the remaining texts survives an archive and the erasure of another text."""

import io

import pytest

from app.corpus.models import Morph, Text, Unit, Word
from app.events.anchors import AnchorResolver
from app.events.log import append_event, load_event_log, set_event_undone
from app.events.scheme import ReviewResolvedEvent
from app.events.settings import StudyRequestEvent
from app.events.suggestions import RejectionEvent
from app.events.texts import TextUse
from app.formats.elan.writer import write_elan
from app.grammar.lexicon.identity import LexemeReference
from app.grammar.lexicon.operations import (
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
    UpdateLexemeOperation,
)
from app.services.editing.corrections import correct_tokens, get_word_at
from app.services.exports.archive_export import write_archive
from app.services.exports.archive_import import import_archive
from app.services.exports.erasure import erase_text
from app.services.imports.text_commands import set_text_use
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from app.study.results import StudyOptions
from tests.services.imports.test_text_matching import build_story, upload_file
from tests.support import toy
from tests.support.editing_actions import answer_cell, change_lexeme, locate_form, place_token
from tests.support.withdrawn_text import KEY, MARKER, build_marked_eaf, build_marked_verb

CELL = "subject=2SG;tam=FUT"
MARKED_LEXEME = f"{MARKER}glossa"
CORRECTED_WORD = Word("takinra", gloss="went")


def copy_through_archive(project):
    archive = io.BytesIO()
    write_archive(project, archive)
    archive.seek(0)
    return import_archive(project.store, "toy.zip", archive)


@pytest.fixture(params=["archive", "erasure"])
def remove_text(request):
    """A function that returns the project without a text: an archive's copy, or itself."""

    def delete_and_remove_text(project, key):
        set_text_use(project, [key], TextUse.DELETED)
        if request.param == "archive":
            return copy_through_archive(project)
        erase_text(project, key, key)
        return project

    return delete_and_remove_text


def dump_events(project):
    return " ".join(row.summary + row.body for row in load_event_log(project).rows)


def add_marked_verb(project):
    """Add the text `KEY`, in which `MARKED_LEXEME` has more tokens than the toy verb "sit"."""
    toy.upload_files(project, {KEY: build_marked_eaf(["a", "a", "a"])})


def add_verb_text(project, gloss, stem):
    """Add the text `KEY`, with three tokens of a verb that has `gloss` and `stem`."""
    morphs = Morph("na-", "1SG"), Morph(stem, gloss, "verb"), Morph("-ta", "PST")
    units = (Unit((Word(f"ibo{index}"), Word(f"na{stem}ta", morphs))) for index in range(3))
    toy.upload_files(project, {KEY: write_elan(Text("", tuple(units)))})


def reanalyze_answered_verb(project):
    """Answer `CELL` of "sit", then upload a version of its text that glosses it as "stay"."""
    answer_cell(project, "sit", "plain", CELL, "kirusmu")
    units = list(map(toy.build_unit, toy.STORY_SENTENCES))
    adverb, verb = units[-1].words
    verb = verb._replace(morphs=(verb.morphs[0], Morph("rus", "stay", "verb"), verb.morphs[2]))
    units[-1] = Unit((adverb, verb), units[-1].transcription, units[-1].translation, "AB")
    toy.upload_files(project, {"story.eaf": write_elan(Text("", tuple(units)))})
    assert locate_form(project, "kirusmu") == [("stay", "plain", CELL)]


def test_correction_stays_in_fuller_copy(empty_project, remove_text):
    upload_file(empty_project, "a.csv", build_story(range(2, 10)))
    changes = {TokenPosition("a.csv", 2, 1): CORRECTED_WORD}
    correct_tokens(get_snapshot(empty_project), changes, "Corrected a.csv")
    upload_file(empty_project, "b.csv", build_story())
    position = TokenPosition("b.csv", 4, 1)
    assert get_word_at(get_snapshot(empty_project), position) == CORRECTED_WORD
    project = remove_text(empty_project, "a.csv")
    assert get_word_at(get_snapshot(project), position) == CORRECTED_WORD
    assert "a.csv" not in dump_events(project)


def test_correction_stays_in_copy_that_is_counted_later(empty_project, remove_text):
    upload_file(empty_project, "a.csv", build_story())
    upload_file(empty_project, "b.csv", build_story(range(11)), use=TextUse.LEFT_OUT)
    changes = {TokenPosition("a.csv", 2, 1): CORRECTED_WORD}
    correct_tokens(get_snapshot(empty_project), changes, "Corrected")
    project = remove_text(empty_project, "a.csv")
    assert get_snapshot(project).analysis.text_uses == {"b.csv": TextUse.LEFT_OUT}
    set_text_use(project, ["b.csv"], TextUse.NATURAL)
    assert get_word_at(get_snapshot(project), TokenPosition("b.csv", 2, 1)) == CORRECTED_WORD


def test_answer_to_reanalyzed_verb_survives_archive(project):
    reanalyze_answered_verb(project)
    assert locate_form(copy_through_archive(project), "kirusmu") == [("stay", "plain", CELL)]


def test_answer_to_reanalyzed_verb_survives_removal_of_other_text(project, remove_text):
    reanalyze_answered_verb(project)
    assert locate_form(remove_text(project, "song.eaf"), "kirusmu") == [("stay", "plain", CELL)]


def test_answer_follows_verb_that_fuller_copy_reanalyzes(project, remove_text):
    def build_copy(unit_count, gloss):
        verb = Word(
            "kipelta", (Morph("ki-", "2SG"), Morph("pel", gloss, "verb"), Morph("-ta", "PST"))
        )
        units = (
            Unit((*(Word(f"wabo{unit}x{index}") for index in range(7)), verb))
            for unit in range(unit_count)
        )
        return write_elan(Text("", tuple(units)))

    upload_file(project, "a.eaf", build_copy(10, "fall"))
    answer_cell(project, "fall", "plain", CELL, "kipelmu")
    upload_file(project, "b.eaf", build_copy(20, "drop"))
    assert get_snapshot(project).analysis.text_uses["a.eaf"] is TextUse.LEFT_OUT
    for checked_project in project, copy_through_archive(project):
        assert locate_form(checked_project, "kipelmu") == [("drop", "plain", CELL)]
    assert locate_form(remove_text(project, "a.eaf"), "kipelmu") == [("drop", "plain", CELL)]


def test_answer_does_not_pass_to_homophone_of_removed_verb(project, remove_text):
    add_verb_text(project, "sleep", "kin")
    answer_cell(project, "sleep", "plain", CELL, "kikinzo")
    assert locate_form(remove_text(project, KEY), "kikinzo") == []


@pytest.mark.parametrize(
    ("gloss", "stem"),
    [("sit", MARKER), (MARKER, "rus"), (f"PST\\{MARKER}gloss", f"ki\\{MARKER}/ta")],
    ids=["homonym", "homophone", "stem notation"],
)
def test_edit_to_removed_verb_is_redacted(project, remove_text, gloss, stem):
    add_verb_text(project, gloss, stem)
    (name,) = (name for name, verb in get_snapshot(project).lexemes.items() if MARKER in str(verb))
    change_lexeme(project, UpdateLexemeOperation(lexeme=name, citation=f"{MARKER}citation"))
    change_lexeme(project, RenameLexemeOperation(lexeme=name, name=f"{MARKER}name"))
    assert MARKER not in dump_events(remove_text(project, KEY))


def test_split_retains_only_roots_of_remaining_texts(project, remove_text):
    add_marked_verb(project)
    for name in MARKED_LEXEME, "sit":
        change_lexeme(project, MergeLexemeOperation(lexeme=name, into="go"))
    roots = [("sit", "rus"), (MARKED_LEXEME, f"{MARKER}a")]
    change_lexeme(project, SplitLexemeOperation(lexeme="go", roots=roots, name="rest"))
    project = remove_text(project, KEY)
    assert get_snapshot(project).lexemes["rest"].stems == ("rus",)
    assert MARKER not in dump_events(project)


def test_edit_stays_if_only_a_placed_token_has_the_verb(project, remove_text):
    add_verb_text(project, "fall", MARKER)
    place_token(project, TokenPosition("story.eaf", 0, 1), "fall", "plain", CELL, "nakinta")
    change_lexeme(project, UpdateLexemeOperation(lexeme="fall", citation="pela"))
    assert get_snapshot(remove_text(project, KEY)).lexemes["fall"].citation == "pela"


def test_rejected_token_stays_in_fuller_copy(empty_project, remove_text):
    upload_file(empty_project, "a.csv", build_story(range(2, 10)))
    resolver = AnchorResolver(get_snapshot(empty_project).analysis.full_corpus)
    word, anchor = resolver.create_anchor("a.csv", 2, 1)
    append_event(empty_project, RejectionEvent(word=word.form, token=(word, anchor)))
    upload_file(empty_project, "b.csv", build_story())
    (event,) = load_event_log(remove_text(empty_project, "a.csv")).list_events(RejectionEvent)
    assert (event.token[0], event.token[1].text, event.token[1].unit) == (word, "b.csv", 4)


def test_study_request_does_not_name_removed_verb(project, remove_text):
    add_marked_verb(project)
    append_event(project, StudyRequestEvent(options=StudyOptions(verbs=(MARKED_LEXEME, "go"))))
    request = load_event_log(remove_text(project, KEY)).get_latest_event(StudyRequestEvent)
    assert request.options.verbs == ("go",)


def test_edit_stays_if_most_frequent_root_is_removed(project, remove_text):
    add_marked_verb(project)
    change_lexeme(project, MergeLexemeOperation(lexeme=MARKED_LEXEME, into="sit"))
    change_lexeme(project, RenameLexemeOperation(lexeme="sit", name="rest"))
    change_lexeme(project, UpdateLexemeOperation(lexeme="rest", citation="rusa"))
    project = remove_text(project, KEY)
    assert get_snapshot(project).lexemes["rest"].citation == "rusa"
    assert MARKER not in dump_events(project)


def test_answer_stays_with_verb_that_was_merged_into_removed_one(project, remove_text):
    add_marked_verb(project)
    change_lexeme(project, MergeLexemeOperation(lexeme="sit", into=MARKED_LEXEME))
    answer_cell(project, MARKED_LEXEME, "plain", CELL, "kirusmu")
    set_text_use(project, [KEY], TextUse.DELETED)
    assert locate_form(project, "kirusmu") == [(MARKED_LEXEME, "plain", CELL)]
    assert locate_form(remove_text(project, KEY), "kirusmu") == [(MARKED_LEXEME, "plain", CELL)]


def test_edit_stays_if_only_a_correction_has_the_verb(project, remove_text):
    add_marked_verb(project)
    change_lexeme(project, UpdateLexemeOperation(lexeme=MARKED_LEXEME, citation="rusa"))
    changes = {TokenPosition("story.eaf", 0, 1): build_marked_verb("a")}
    correct_tokens(get_snapshot(project), changes, "Corrected")
    assert get_snapshot(remove_text(project, KEY)).lexemes[MARKED_LEXEME].citation == "rusa"


def test_answer_keeps_its_verb_after_split_and_undo(project, remove_text):
    add_marked_verb(project)
    change_lexeme(project, RenameLexemeOperation(lexeme=MARKED_LEXEME, name=f"{MARKER}name"))
    undone_id = change_lexeme(project, RenameLexemeOperation(lexeme="eat", name="rest"))
    set_event_undone(project, undone_id, True)
    change_lexeme(project, MergeLexemeOperation(lexeme="sit", into="go"))
    change_lexeme(project, SplitLexemeOperation(lexeme="go", roots=[("sit", "rus")], name="rest"))
    answer_cell(project, "rest", "plain", CELL, "kirusmu")
    project = copy_through_archive(remove_text(project, KEY))
    assert locate_form(project, "kirusmu") == [("rest", "plain", CELL)]
    assert MARKER not in dump_events(project)


def test_settled_question_about_removed_verb_is_redacted(project, remove_text):
    add_marked_verb(project)
    lexemes = (
        LexemeReference(name=MARKED_LEXEME, root=(MARKED_LEXEME, f"{MARKER}a")),
        LexemeReference(name="sit", root=("sit", "rus")),
    )
    append_event(project, ReviewResolvedEvent(settles="code", note="Kept apart", lexemes=lexemes))
    assert MARKER not in dump_events(remove_text(project, KEY))
