"""Small files that use less common parts of their formats' specifications."""

import pytest

from app.formats.discovery import discover_local_sources
from app.formats.registry import read_source
from app.grammar.glossing.segments import segment_word
from tests.support.file_builders import STORY_DIRECTORY, list_units, list_words

VERB_FORMS = ["nipaleku", "mopaleku", "nitimasa", "motimeku"]
VERB_GLOSSES = ["3SG-run-PST", "1SG-run-PST", "3SG-sing-FUT", "1SG-sing-PST"]


def read_input(name):
    (candidate,) = discover_local_sources([STORY_DIRECTORY.parent / "inputs" / name])
    return read_source(candidate.source)


@pytest.mark.parametrize(
    ("name", "word_count"),
    [
        ("float-times.eaf", 7),
        ("pos-question-marks-cldf", 7),
        ("unknown-category.flextext", 7),
        ("morphs-as-range-parts.conllu", 4),
    ],
)
def test_verbs_have_their_forms_and_glosses(name, word_count):
    result = read_input(name)
    verbs = {word.form: word.gloss_line for word in list_words(result) if len(word.morphs) > 1}
    assert (len(list_units(result)), len(list_words(result))) == (4, word_count)
    assert verbs == dict(zip(VERB_FORMS, VERB_GLOSSES, strict=True))


def test_fractional_times_are_kept():
    times = [(unit.start_ms, unit.end_ms) for unit in list_units(read_input("float-times.eaf"))]
    assert times == [(500, 1500), (2500, 3500), (4500, 5500), (6500, 7500)]


def test_question_mark_is_no_part_of_speech():
    words = list_words(read_input("pos-question-marks-cldf"))
    assert {item.category for word in words for item in (word, *word.morphs)} == {""}


def test_hyphenated_infinitive_is_one_lexical_gloss():
    segmentations = list(map(segment_word, list_words(read_input("english-hyphen-gloss.conllu"))))
    assert [segmentation.gloss for segmentation in segmentations] == ["run", "run", "sing", "sing"]
    assert segmentations[0].segments[0].labels == ("3SG", "PST")


def test_sentence_id_ranges_give_one_text():
    texts = read_input("sent-id-letters.conllu").texts
    assert [(text.title, len(text.units)) for text in texts] == [("GOAT_T1", 12)]
