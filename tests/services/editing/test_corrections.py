import pytest

from app.corpus.models import Morph, Text, Unit, Word
from app.errors import ConflictError, UserError
from app.events.log import append_event, set_event_undone
from app.events.settings import LetterReplacementsEvent
from app.formats.elan.writer import write_elan
from app.grammar.scheme.operations.dimensions import DimensionValueRow, EditDimensionOperation
from app.services.editing.corrections import correct_tokens, correct_words, get_word_at
from app.services.editing.interlinear_lines import InterlinearLines
from app.services.editing.review import dismiss_orphaned_event, list_orphaned_events
from app.services.editing.scheme_changes import SchemeChangeRequest, save_scheme_change
from app.services.editing.words import CellAssignment, correct_word, get_word_detail
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from tests.support import toy

WRONG_WORD, CORRECT_WORD = toy.build_verb("go", "1SG", "PST"), toy.build_verb("go", "1SG", "FUT")
FIRST_VERB_POSITION = TokenPosition("story.eaf", 0, 1)
SHARED_SENTENCES = [letter * 12 for letter in "uvw"]


def upload_sentences(project, *sentences):
    """Upload a text with one word per letter: X is `WRONG_WORD`, and R is `CORRECT_WORD`.

    Every upload ends with the same sentences, which show that it is a version of the same text.
    """
    words = {"X": WRONG_WORD, "R": CORRECT_WORD}
    units = [
        Unit(
            tuple(
                words.get(letter, Word(letter * 2, (Morph(letter * 2, "and"),)))
                for letter in sentence
            )
        )
        for sentence in (*sentences, *SHARED_SENTENCES)
    ]
    toy.upload_files(project, {"tale.eaf": write_elan(Text("", tuple(units)))})


def find_units(project, word, key="tale.eaf"):
    corpus = get_snapshot(project).analysis.full_corpus
    text = next(text for text in corpus.texts if text.key == key)
    unit_words = [
        [corpus.vocabulary[word_id] for word_id in text.word_ids[text.get_unit_slice(unit_index)]]
        for unit_index in range(text.unit_count)
    ]
    return [
        unit
        for unit, words in enumerate(unit_words)
        if any(other.form == word.form for other in words)
    ]


@pytest.mark.parametrize(
    ("before", "after", "corrected"),
    [
        ("aX bcX dX", "e f dX aX bcX", [4]),
        ("aX bcX dX", "aX dX", []),
        ("aX bcdeX fX", "g aX hbcdkX fX", [2]),
        ("aX bcdeX fX", "aX bghkX fX", []),
        ("aX aX aX b", "c c aX aX aX b", [3]),
        ("b aX c aX d", "c aX d", []),
        ("b aX c", "d aX e b aX c", [4]),
        ("b aX c", "d aX e aX f", []),
    ],
    ids=[
        "moved",
        "deleted",
        "edited",
        "rewritten",
        "duplicates",
        "duplicate deleted",
        "duplicate added",
        "ambiguous",
    ],
)
def test_token_correction_follows_token_in_new_upload_or_is_orphaned(
    project, before, after, corrected
):
    upload_sentences(project, *before.split())
    position = TokenPosition("tale.eaf", 1, before.split()[1].index("X"))
    correct_tokens(get_snapshot(project), {position: CORRECT_WORD}, "Corrected")
    assert find_units(project, CORRECT_WORD) == [1]
    upload_sentences(project, *after.split())
    assert find_units(project, CORRECT_WORD) == corrected
    summaries = [event.summary for event in list_orphaned_events(get_snapshot(project))]
    assert summaries == ([] if corrected else ["Corrected"])


def test_dismissed_orphaned_correction_applies_when_token_returns(project):
    upload_sentences(project, "aX", "d")
    correct_tokens(
        get_snapshot(project), {TokenPosition("tale.eaf", 0, 1): CORRECT_WORD}, "Corrected"
    )
    upload_sentences(project, "bc", "d")
    dismiss_orphaned_event(
        get_snapshot(project), list_orphaned_events(get_snapshot(project))[0].key
    )
    assert list_orphaned_events(get_snapshot(project)) == []
    upload_sentences(project, "bc", "aX", "d")
    assert find_units(project, CORRECT_WORD) == [1]


def test_correction_adopted_by_source_is_not_orphaned(project):
    upload_sentences(project, "abcX")
    correct_tokens(
        get_snapshot(project), {TokenPosition("tale.eaf", 0, 3): CORRECT_WORD}, "Corrected"
    )
    upload_sentences(project, "abcR")
    assert list_orphaned_events(get_snapshot(project)) == []


def test_chained_corrections_are_not_orphaned_if_source_adopts_last(project):
    upload_sentences(project, "abcX")
    for word in (toy.build_verb("go", "2SG", "PST"), CORRECT_WORD):
        correct_tokens(get_snapshot(project), {TokenPosition("tale.eaf", 0, 3): word}, "Corrected")
    upload_sentences(project, "abcR")
    assert list_orphaned_events(get_snapshot(project)) == []


def test_token_correction_can_be_extended_to_all_tokens(project):
    lines = InterlinearLines("nakinmu", "na-kin-mu", "1SG-go-FUT", "verb")
    for apply_to_all in (False, True):
        correct_word(get_snapshot(project), FIRST_VERB_POSITION, lines, apply_to_all, None)
    assert WRONG_WORD not in get_snapshot(project).analysis.counted_corpus.word_frequencies


def test_word_correction_applies_to_later_texts_and_is_undone_as_one_event(project):
    correct_words(get_snapshot(project), {WRONG_WORD: CORRECT_WORD}, "Corrected")
    upload_sentences(project, "a", "bX")
    assert get_snapshot(project).analysis.counted_corpus.word_frequencies[CORRECT_WORD] == 4
    set_event_undone(project, get_snapshot(project).event_log.rows[-1].id, True)
    assert get_snapshot(project).analysis.counted_corpus.word_frequencies[WRONG_WORD] == 4


def test_apply_to_all_matches_corrected_and_respelled_word(project):
    correct_tokens(
        get_snapshot(project), {FIRST_VERB_POSITION: toy.build_verb("see", "3SG", "PST")}, "One"
    )
    append_event(project, LetterReplacementsEvent(pairs={"p": "b"}))
    lines = InterlinearLines("yotebmu", "yo-teb-mu", "3SG-see-FUT", "verb")
    correct_word(
        get_snapshot(project), FIRST_VERB_POSITION, lines, apply_to_all=True, expected_version=None
    )
    assert find_units(project, Word("yotebmu"), "story.eaf") == [0, 5]
    assert get_word_detail(get_snapshot(project), FIRST_VERB_POSITION).source == WRONG_WORD


@pytest.mark.parametrize("pairs", [{"k": "kh"}, {"k": "n", "n": "k"}])
def test_letter_replacements_apply_once_to_corrected_word(project, pairs):
    append_event(project, LetterReplacementsEvent(pairs=pairs))
    displayed_word = get_word_at(get_snapshot(project), FIRST_VERB_POSITION)
    lines = InterlinearLines(displayed_word.form, displayed_word.morph_line, "1SG-go-FUT", "verb")
    correct_word(get_snapshot(project), FIRST_VERB_POSITION, lines, False, None)
    corrected = get_word_at(get_snapshot(project), FIRST_VERB_POSITION)
    assert (corrected.form, corrected.morph_line) == (
        displayed_word.form,
        displayed_word.morph_line,
    )


def test_unanalyzed_word_can_be_glossed_as_verb(project):
    lines = InterlinearLines("wabo", "wa-b-o", "2SG-fly-FUT", "verb")
    correct_word(
        get_snapshot(project),
        TokenPosition("story.eaf", 0, 0),
        lines,
        apply_to_all=False,
        expected_version=None,
    )
    assert list(get_snapshot(project).known_paradigms["fly", "plain"].forms) == [
        "subject=2SG;tam=FUT"
    ]


def test_manual_placement_follows_renamed_value(project):
    assignment = CellAssignment("eat", "plain", {"subject": "3SG", "tam": "FUT"})
    correct_word(
        get_snapshot(project),
        FIRST_VERB_POSITION,
        assignment,
        apply_to_all=False,
        expected_version=None,
    )
    rename = EditDimensionOperation(
        was="tam", name="tense", values=[DimensionValueRow(was="FUT", name="LATER")]
    )
    save_scheme_change(get_snapshot(project), SchemeChangeRequest(amendment=rename))
    snapshot = get_snapshot(project)
    verb = snapshot.analysis.verb_analysis.placements[get_word_at(snapshot, FIRST_VERB_POSITION)]
    assert (verb.lexeme, verb.cell) == ("eat", "subject=3SG;tense=LATER")


def test_manual_placement_of_only_token_of_value_does_not_shrink_draft(empty_project):
    toy.upload_files(
        empty_project, {"story.eaf": toy.build_eaf(["go 1SG FUT", "go 1SG PST", "go 2SG PST"])}
    )
    before = get_snapshot(empty_project)
    ((name, space),) = before.cell_spaces.items()
    assignment = CellAssignment("go", name, {space.axes[0].name: "2SG", "tam": "FUT"})
    correct_word(before, FIRST_VERB_POSITION, assignment, apply_to_all=False, expected_version=None)
    snapshot = get_snapshot(empty_project)
    assert (snapshot.cell_spaces, snapshot.analysis.verb_tokens.status_counts["placed"]) == (
        before.cell_spaces,
        3,
    )


def test_stale_word_version_raises_conflict_error(project):
    version = get_word_detail(get_snapshot(project), FIRST_VERB_POSITION).version
    toy.upload_files(project, {"story.eaf": toy.build_eaf(["run 3SG FUT", *toy.STORY_SENTENCES])})
    with pytest.raises(ConflictError):
        correct_word(
            get_snapshot(project),
            FIRST_VERB_POSITION,
            InterlinearLines("x", "x", "go.1SG.FUT"),
            False,
            version,
        )


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        (InterlinearLines("nakinta", "na-kin-ta", "1SG-go"), "3 morphs, but 1SG-go has 2"),
        (InterlinearLines(" "), "must be given"),
        (InterlinearLines("nakinta", "na-kin-ta", "1SG-go-PST", "verb"), "has already"),
        (CellAssignment("go", "plain", {"tam": "PST"}), "could be 3 cells. Choose one subject"),
        (CellAssignment("", "plain", {"subject": "1SG", "tam": "PST"}), "Name the verb"),
    ],
)
def test_invalid_correction_raises_user_error(project, correction, message):
    with pytest.raises(UserError, match=message):
        correct_word(
            get_snapshot(project),
            FIRST_VERB_POSITION,
            correction,
            apply_to_all=False,
            expected_version=None,
        )
