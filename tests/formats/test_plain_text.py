from pathlib import Path

import pytest

from tests.support.file_builders import STORY, list_interlinear_lines, list_units, read_content

EXAMPLE = "mäna ta-kin-ra\ndog 3SG-go-PST\n'The dog went.'\n"
SECOND_EXAMPLE = "nu-söl=me ibo\n1SG-see=Q tree\n'Do I see the tree?'\n"
INPUTS_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "inputs"


def test_plain_transcription_has_one_unit_per_line():
    result = read_content("1. Mäna takinra.\n2. Nusölme ibo?\n\nIbo tasöra.\n")
    assert [unit.label for unit in list_units(result)] == ["1", "2", ""]
    assert list_interlinear_lines(result)[1] == [("Nusölme", "Nusölme", ""), ("ibo", "ibo", "")]


def test_line_before_first_example_is_title():
    (text,) = read_content(f"The dog\n\n{EXAMPLE}").texts
    assert (text.title, text.units[0].translation) == ("The dog", "The dog went.")


def test_numbered_examples_need_no_blank_line_separator():
    assert list_interlinear_lines(read_content(f"(1) {EXAMPLE}(2) {EXAMPLE}")) == STORY[:1] * 2


def test_example_without_labels_uses_most_frequent_layout():
    assert list_interlinear_lines(read_content(f"{EXAMPLE}\nibo\ntree\n'A tree.'"))[1] == [
        ("ibo", "ibo", "tree")
    ]


def test_wrapped_example_with_lowercase_labels_is_read():
    content = "ta-kin-ra\nhe-go-pst\nnu-söl=me ibo\nI-see=q tree\nHe went. Do I see the tree?"
    assert [gloss for _, _, gloss in list_interlinear_lines(read_content(content))[0]] == [
        "he-go-pst",
        "I-see=q",
        "tree",
    ]


def test_tab_separated_words_are_read():
    assert list_interlinear_lines(read_content(EXAMPLE.replace(" ", "\t", 2))) == STORY[:1]


def read_fixture(name):
    return read_content((INPUTS_DIRECTORY / name).read_bytes(), name)


@pytest.mark.parametrize(
    "name", ["en-dash", "latex", "number-tab", "scription", "starred", "sub-examples"]
)
def test_fixture_has_four_glossed_examples(name):
    result = read_fixture(f"{name}.txt")
    assert list_interlinear_lines(result) == [
        [("dulo", "dulo", "goat"), ("nipaleku", "ni-pal-eku", "3SG-run-PST")],
        [("mopaleku", "mo-pal-eku", "1SG-run-PST")],
        [("wesi", "wesi", "girl"), ("nitimasa", "ni-tim-asa", "3SG-sing-FUT")],
        [("motimeku", "mo-tim-eku", "1SG-sing-PST"), ("haru", "haru", "today")],
    ]
    assert list_units(result)[3].translation == "I sang today."
    assert len(result.warnings) == (name == "starred")


def test_cp1251_is_detected():
    result = read_fixture("cyrillic-cp1251.txt")
    assert [unit.words[0].form for unit in list_units(result)] == ["кинра", "кинми", "тулра"]


def test_two_line_blocks_are_transcription_and_translation():
    units = list_units(read_fixture("two-line-blocks.txt"))
    assert [len(unit.words) for unit in units] == [2, 1, 2, 2]
    assert units[1].translation == "I ran."


@pytest.mark.parametrize(
    "content",
    [
        "Mäna takinra.\n‘The dog went.’\nNusölme ibo?\n‘Do I see the tree?’",
        "Mäna takinra. ‘The dog went.’\nNusölme ibo? ‘Do I see the tree?’",
        "1. Mäna takinra.\nThe dog went.\n2. Nusölme ibo?\nDo I see the tree?",
    ],
)
def test_unglossed_translations_are_not_words(content):
    assert [
        (unit.transcription, unit.translation) for unit in list_units(read_content(content))
    ] == [
        ("Mäna takinra.", "The dog went."),
        ("Nusölme ibo?", "Do I see the tree?"),
    ]


def test_couplets_are_not_translations():
    assert (
        len(list_units(read_content("Mäna takinra\nibo takinra\n\nIbo tasöra\nmäna tasöra"))) == 4
    )


@pytest.mark.parametrize(
    ("first_prefix", "second_prefix", "labels"),
    [
        ("", "", ["", ""]),
        ("(1) a. ", "    b. ", ["1a", "1b"]),
        ("(1)\na) ", "b) ", ["1a", "1b"]),
        ("(3.1a)\t", "(3.1b)\t", ["3.1a", "3.1b"]),
        ("[9] ", "[10] ", ["9", "10"]),
        ("9. ", "10. ", ["9", "10"]),
        ("9\t", "10\t", ["9", "10"]),
        ("001\n", "002\n", ["001", "002"]),
        ("# s1\n", "# s2\n", ["s1", "s2"]),
        ("Date: 2020\nVillage: Uli\n% checked\n", "Note: said twice\n", ["", ""]),
    ],
)
@pytest.mark.parametrize("separator", ["", "\n"])
def test_example_prefixes_are_not_words(first_prefix, second_prefix, labels, separator):
    result = read_content(first_prefix + EXAMPLE + separator + second_prefix + SECOND_EXAMPLE)
    assert (list_interlinear_lines(result), result.warnings) == (STORY[:2], ())
    assert [unit.label for unit in list_units(result)] == labels


@pytest.mark.parametrize(
    "content",
    [
        *(EXAMPLE.replace("-", dash) for dash in ("‐", "‑", "–", "—", "−", " - ", " – ")),
        EXAMPLE.replace("-", " - ", 2),
        EXAMPLE.replace("-", "–", 2),
        EXAMPLE.replace("-", " -", 2),
        EXAMPLE.replace("\n", "\n\n"),
        EXAMPLE.replace("\n'", "\n\n'"),
        EXAMPLE.replace("dog w", "dog\nw"),
        EXAMPLE.replace("SG-go-PST", "sɢ-go-ᴘsᴛ"),
        EXAMPLE.replace("ta-kin-ra", "*ta-kin-ra*"),
        EXAMPLE.replace("\ndog", "\nn v\ndog"),
        EXAMPLE.replace("PST", "PST\nN V"),
        "mäna\t\tta-kin-ra\ndog\t3SG-go-PST\t\n'The dog went.'",
        "Text: Mäna takinra.\nMorphemes: mäna ta-kin-ra\nGloss: dog 3SG-go-PST\n"
        "Translation: The dog went.",
    ],
)
def test_typing_variants_give_same_example(content):
    result = read_content(content)
    assert (list_interlinear_lines(result), result.warnings) == (STORY[:1], ())
    assert list_units(result)[0].translation == "The dog went."


def test_dash_between_words_is_punctuation():
    content = "Mäna – takinra.\nmäna – ta-kin-ra\ndog – 3SG-go-PST\n'The dog went.'"
    assert list_interlinear_lines(read_content(content)) == STORY[:1]


def test_person_gloss_is_not_example_number():
    content = "(1)\tni\tta-kin\n\t3\tPST-go\n\t'He went.'\n\nni\tta-kin\n1\tPST-go\n'I went.'"
    assert [words[0][2] for words in list_interlinear_lines(read_content(content))] == ["3", "1"]


@pytest.mark.parametrize(
    "line", ["*ibo ra-kin", "* ibo ra-kin", "??ibo ra-kin", "# ibo ra-kin", "ibo (*ra-kin)"]
)
def test_example_with_judgment_is_omitted_and_reported(line):
    result = read_content(f"(1) {EXAMPLE}(2) {line}\ntree PST-go\n'The tree went.'")
    assert list_interlinear_lines(result) == STORY[:1]
    assert "1 example marked as ungrammatical or doubtful (line 4)" in result.warnings[0]


def test_question_mark_as_letter_or_unknown_analysis_is_no_judgment():
    result = read_content("?ibo ta?a-ra\ntree go-PST\n\nUlu takin\n?? ta-kin\n?? 3SG-go")
    assert (len(list_units(result)), result.warnings) == (2, ())


def test_metadata_gives_titles_and_speakers():
    content = f"Title: Dog\nSpeaker: Ana\n\n{EXAMPLE}\nTitle: Tree\n\n{SECOND_EXAMPLE}"
    texts = read_content(content).texts
    assert [(text.title, text.units[0].speaker) for text in texts] == [
        ("Dog", "Ana"),
        ("Tree", "Ana"),
    ]


def test_initials_are_speakers():
    result = read_content(f"(1) A: {EXAMPLE}(2) B: {SECOND_EXAMPLE}")
    assert list_interlinear_lines(result) == STORY[:2]
    assert [unit.speaker for unit in list_units(result)] == ["A", "B"]


def test_prose_and_headings_are_omitted_and_reported():
    content = (
        "1. Tense\n\nThe past tense is shown in the example\nbelow, where we gloss it as PST.\n\n"
        f"(1) Wugish (Uli dialect)\n{EXAMPLE}The question is next.\n(2) {SECOND_EXAMPLE}"
    )
    result = read_content(content)
    assert list_interlinear_lines(result) == STORY[:2]
    assert "(line 1, line 3, line 4, line 6, line 10)" in result.warnings[0]


def test_unglossed_sentence_among_examples_is_read():
    units = list_units(read_content(f"{EXAMPLE}\nMäna tasöra.\nThe dog saw it."))
    assert (len(units[1].words), units[1].translation) == (2, "The dog saw it.")


def test_transcribed_word_without_analysis_is_retained():
    (words,) = list_interlinear_lines(read_content(f"Mäna takinra ulu.\n{EXAMPLE}"))
    assert words == [*STORY[0], ("ulu", "ulu", "")]


def test_missing_gloss_is_reported():
    result = read_content("mäna ibo ta-kin-ra\ndog 3SG-go-PST\n'The dog went.'")
    assert "words and glosses differ in 1 example (line 1)" in result.warnings[0]


def test_wrapped_prose_that_cites_labels_is_not_an_example():
    prose = "Here the dog went to the tree\nwith a-ra PST and ta-kin 3SG in\nthe usual order."
    assert list_interlinear_lines(read_content(f"{EXAMPLE}\n{prose}")) == STORY[:1]


def test_label_in_morph_line_does_not_make_it_gloss_line():
    result = read_content("Kikinra.\nRED-kin-ra\nPROG-go-past\nwas.going\nHe was going.")
    assert list_interlinear_lines(result)[0][0][1:] == ("RED-kin-ra", "PROG-go-past")
    assert list_units(result)[0].translation == "He was going."
