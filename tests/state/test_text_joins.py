import pytest

from app.corpus.models import Word
from app.events.texts import TextUse
from app.services.editing.corrections import correct_tokens
from app.services.editing.review import list_orphaned_events
from app.services.imports.text_commands import set_text_use
from app.services.queries.examples import TokenPosition
from app.state.snapshot import get_snapshot
from tests.support import toy
from tests.support.resource_limits import run_with_limits


def upload_toolbox(project, texts_by_title):
    """Upload texts.txt. Each letter is a sentence of a word with that letter, then `kinta`."""
    records = (
        f"\\id {title}\n\n"
        + "".join(
            f"\\ref {title}.{index}\n\\tx {letter * 2} kinta\n\\mb {letter * 2} kin -ta\n"
            f"\\ge x  go  -PST\n\\ft Sentence {letter}.\n\n"
            for index, letter in enumerate(letters)
        )
        for title, letters in texts_by_title.items()
    )
    toy.upload_files(
        project, {"texts.txt": ("\\_sh v3.0  400  Text\n\n" + "".join(records)).encode()}
    )


def correct_verb(project, key, unit_index):
    correct_tokens(
        get_snapshot(project), {TokenPosition(key, unit_index, 1): Word("zubu")}, "Fixed"
    )


def get_outcome(project):
    """Return the counted units that have the corrected word, and the count of orphaned events."""
    snapshot = get_snapshot(project)
    corpus = snapshot.analysis.counted_corpus
    units = [
        (text.title, token_index // 2)
        for text in corpus.texts
        for token_index, word_id in enumerate(text.word_ids)
        if corpus.vocabulary[word_id].form == "zubu"
    ]
    return units, len(list_orphaned_events(snapshot))


@pytest.mark.parametrize(
    ("unit_index", "new_texts", "expected"),
    [
        (0, {"One": "abcdefghijbk"}, ([("One", 6)], 0)),
        (4, {"One": "abcdefghijbk"}, ([("One", 10)], 0)),
        (2, {"Both": "abcdefghijbk"}, ([("Both", 8)], 0)),
        (2, {"One": "abcdef", "Retitled": "ghijbk"}, ([("Retitled", 2)], 0)),
        (4, {"One": "abcdef", "Two": "ghi", "Three": "jbk"}, ([("Three", 1)], 0)),
        (2, {"One": "abcdefghjbk"}, ([], 1)),
        (4, {"One": "abcdef", "Two": "ghijk"}, ([], 1)),
    ],
    ids=["joined", "repeated", "joined and retitled", "retitled", "split", "cut", "only elsewhere"],
)
def test_correction_follows_its_sentence_or_is_orphaned(
    empty_project, unit_index, new_texts, expected
):
    upload_toolbox(empty_project, {"One": "abcdef", "Two": "ghijbk"})
    correct_verb(empty_project, "texts.txt: Two", unit_index)
    upload_toolbox(empty_project, new_texts)
    assert get_outcome(empty_project) == expected


@pytest.mark.parametrize("use", [TextUse.LEFT_OUT, TextUse.DELETED])
def test_correction_follows_text_into_another_file(project, use):
    correct_verb(project, "song.eaf", 2)
    sentences = toy.STORY_SENTENCES + toy.SONG_SENTENCES
    toy.upload_files(project, {"all.eaf": toy.build_eaf(sentences)})
    set_text_use(project, ["story.eaf", "song.eaf"], use)
    assert get_outcome(project) == ([("all", 10)], 0)


def test_correction_of_left_out_text_does_not_pass_to_same_sentence_elsewhere(project):
    correct_verb(project, "story.eaf", 0)
    set_text_use(project, ["story.eaf"], TextUse.LEFT_OUT)
    assert get_outcome(project) == ([], 0)


REPETITIVE_JOIN_CODE = """
from app.corpus.index import index_texts
from app.corpus.models import Text, Unit, Word
from app.state.text_joins import TokenLocator

refrain = Unit((Word("aa"), Word("kinta")))
old_units = [refrain] * 5000
new_units = [Unit((Word("bb"),))] * 7 + old_units
old_units[::10] = [Unit((Word("typo"),))] * 500
new_units[7::10] = [Unit((Word("fixed"),))] * 500
corpus = index_texts([Text("", tuple(old_units)), Text("", tuple(new_units))])
locator = TokenLocator(corpus, ["1"], {"0": 1, "1": 2})
for unit_index in range(5000):
    if unit_index % 10:
        old, new = locator.locate_tokens(*locator.resolver.create_anchor("0", unit_index, 1))
        assert new == ("1", old.token_index + 7)
"""


def test_corrections_follow_long_repetitive_text_under_resource_limits():
    process = run_with_limits(REPETITIVE_JOIN_CODE)
    assert (process.returncode, process.stderr) == (0, "")
