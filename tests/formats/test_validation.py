import pytest

from tests.support.file_builders import (
    list_words,
    read_content,
)


def test_overlong_word_is_dropped_with_warning_that_names_unit():
    result = read_content(f"ibo\n{'a' * 201} kin {'a' * 200}\n")
    assert [len(word.form) for word in list_words(result)] == [3, 3, 200]
    assert "unit 2: a word longer than the limit of 200" in result.warnings[0]


@pytest.mark.parametrize(
    ("text", "expected_form"), [("takin ibo?", "ibo"), ("ta?kin ibo?", "ibo?")]
)
def test_question_mark_is_a_letter_if_it_occurs_word_internally(text, expected_form):
    assert list_words(read_content(text))[-1].form == expected_form


def read_example(transcription):
    rows = ["transcription,morphs,gloss", f"{transcription},ibo ta-kin-a mo,man PST-go-3SG here"]
    return read_content("\n".join(rows), "a.csv")


def test_analysis_without_transcribed_word_is_dropped_with_warning():
    result = read_example("ibo mo")
    assert [word.form for word in list_words(result)] == ["ibo", "mo"]
    assert "unit 1: the transcription has no word for ‘ta-kin-a’" in result.warnings[0]


@pytest.mark.parametrize("transcription", ["", "ibo takinamo", "mo ibo takina"])
def test_analysis_is_retained_if_transcription_has_it_elsewhere_or_is_empty(transcription):
    result = read_example(transcription)
    assert [word.morph_line for word in list_words(result)] == ["ibo", "ta-kin-a", "mo"]
    assert not result.warnings
