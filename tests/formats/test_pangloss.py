from hypothesis import given
from hypothesis import strategies as st

from app.formats.base import FieldRole
from tests.support.file_builders import (
    STORY,
    STORY_DIRECTORY,
    list_interlinear_lines,
    list_units,
    list_words,
    read_content,
)

DOCUMENT = (STORY_DIRECTORY / "pangloss.xml").read_text("utf-8")


def test_title_speaker_times_and_morph_class_are_read():
    result = read_content(DOCUMENT, "a.xml")
    unit = list_units(result)[0]
    assert (result.format_name, result.texts[0].title) == ("Pangloss", "The dog")
    assert (unit.label, unit.speaker, unit.start_ms, unit.end_ms) == ("S1", "Ana", 20, 2420)
    assert [morph.category for morph in unit.words[1].morphs] == ["", "v", ""]
    assert list_units(result)[1].transcription == "Nusölme ibo?"


def test_default_namespace_is_ignored():
    document = DOCUMENT.replace("<TEXT ", '<TEXT xmlns="urn:example:annotation" ')
    assert list_interlinear_lines(read_content(document)) == STORY


def test_override_selects_gloss_language():
    result = read_content(DOCUMENT, roles={"M-TRANSL-fr": FieldRole.GLOSS})
    assert list_words(result)[1].gloss_line == "3SG-aller-PST"


def test_word_list_entry_is_a_unit():
    entry = '<W><AUDIO start="1" end="2"/><FORM>kin-ra</FORM><TRANSL>go-PST</TRANSL></W>'
    result = read_content(f"<WORDLIST><HEADER/>{entry * 2}</WORDLIST>")
    assert list_interlinear_lines(result) == [[("kinra", "kin-ra", "go-PST")]] * 2
    assert list_units(result)[0].start_ms == 1000


def test_each_line_of_undivided_text_is_a_unit():
    result = read_content("<TEXT><HEADER/><FORM>mäna takinra\n\nibo</FORM></TEXT>")
    assert [unit.transcription for unit in list_units(result)] == ["mäna takinra", "ibo"]


def test_words_missing_from_partial_analysis_are_kept():
    word = "<W><FORM>ta-kin-ra</FORM><TRANSL>3SG-go-PST</TRANSL></W>"
    result = read_content(f"<TEXT><S><FORM>mäna takinra ibo</FORM>{word}</S></TEXT>")
    assert list_interlinear_lines(result) == [
        [("mäna", "mäna", ""), STORY[0][1], ("ibo", "ibo", "")]
    ]


WORD_TEMPLATES = (
    "<W><FORM>{0}</FORM></W>",
    "<W><FORM>{0}</FORM><TRANSL>go</TRANSL></W>",
    "<W><M><FORM>{0}</FORM><TRANSL>go</TRANSL></M></W>",
    "<W><FORM>{0}</FORM><M><TRANSL>go</TRANSL></M><NOTE message='x'/></W>",
)
WORDS = st.tuples(st.text("aikmnŋ", min_size=1, max_size=6), st.sampled_from(WORD_TEMPLATES))


@given(st.lists(st.tuples(st.lists(WORDS, min_size=1, max_size=4), st.booleans()), min_size=1))
def test_no_word_is_dropped(sentences):
    elements = []
    for words, is_transcribed in sentences:
        transcription = " ".join(form for form, _ in words) if is_transcribed else ""
        word_elements = "".join(template.format(form) for form, template in words)
        elements.append(f"<S><FORM>{transcription}</FORM>{word_elements}</S>")
    result = read_content(f"<TEXT>{''.join(elements)}</TEXT>")
    assert [word.form for word in list_words(result)] == [
        form for words, _ in sentences for form, _ in words
    ]
